"""Where wikigen's own files are, and a digest of them that versions every cache."""

import hashlib
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parent
# A wheel carries both folders inside the package; a checkout has them beside it.
_ASSETS = PACKAGE / "assets" if (PACKAGE / "assets").is_dir() else PACKAGE.parent
TEMPLATES = _ASSETS / "templates"
SITE = _ASSETS / "site"
_LIBRARIES = (
    "charset-normalizer detect-secrets jinja2 markdown-it-py mkdocs mkdocs-material pathspec pydriller "
    "pygments pygraphviz pystemmer tree-sitter tree-sitter-language-pack"
).split()


def digest_of(path: Path) -> str:
    """A digest of a file's content, or of the names and contents of all files in a folder."""
    digest = hashlib.sha256()
    for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
        if "__pycache__" not in file.parts and file.is_file():
            digest.update(file.relative_to(path).as_posix().encode() + b"\0" + file.read_bytes())
    return digest.hexdigest()[:16]


@cache
def build_version() -> str:
    """The version of every cache. It changes with wikigen's code and the libraries whose work it holds."""
    from importlib.metadata import version

    return " ".join([*map(digest_of, (PACKAGE, TEMPLATES, SITE)), *map(version, _LIBRARIES)])
