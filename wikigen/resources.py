"""Where wikigen's own files are, and a digest of them that versions every cache."""

import hashlib
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parent
# A wheel carries both folders inside the package; a checkout has them beside it.
_ASSETS = PACKAGE / "assets" if (PACKAGE / "assets").is_dir() else PACKAGE.parent
TEMPLATES = _ASSETS / "templates"
SITE = _ASSETS / "site"


@cache
def digest_of(path: Path) -> str:
    """A digest of a file's content, or of the names and contents of all files in a folder."""
    digest = hashlib.sha256()
    for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
        if "__pycache__" not in file.parts and file.is_file():
            digest.update(file.relative_to(path).as_posix().encode() + b"\0" + file.read_bytes())
    return digest.hexdigest()[:16]


def code_version(*parts: str) -> str:
    """Changes whenever the named parts of the package do, e.g. `code_version("code", "model/code.py")`."""
    missing = [part for part in parts if not (PACKAGE / part).exists()]
    if missing:
        raise ValueError(f"no such part of the package: {missing}")
    return "".join(digest_of(PACKAGE / part) for part in parts)


@cache
def library_version(*names: str) -> str:
    """Changes whenever one of the installed distributions does."""
    from importlib.metadata import version

    return " ".join(map(version, names))
