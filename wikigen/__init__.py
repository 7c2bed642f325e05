"""Turn a git repository into a wiki that explains why the code is the way it is.

Only the names in `__all__` are offered to other programs.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from wikigen.errors import UsageError, WikigenError

if TYPE_CHECKING:
    from wikigen.api import Wiki
    from wikigen.pipeline.build import build

__all__ = ["UsageError", "Wiki", "WikigenError", "build"]

# Loaded on first use, so that workers and quick commands do not pay for the whole pipeline.
_LAZY = {"build": "wikigen.pipeline.build", "Wiki": "wikigen.api"}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'wikigen' has no attribute {name!r}")
    return getattr(import_module(_LAZY[name]), name)
