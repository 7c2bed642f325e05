"""Where wikigen's own files are, and a digest of them that versions every cache."""

import hashlib
import os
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
    digest, files = hashlib.sha256(), [] if path.is_dir() else [str(path)]
    # Paths stay strings, because every build begins with this and `pathlib` would take most of its time.
    for folder, folders, names in os.walk(path):
        folders[:] = sorted(set(folders) - {"__pycache__"})
        files += [os.path.join(folder, name) for name in sorted(names)]
    for file in filter(os.path.isfile, files):
        with open(file, "rb") as stream:
            digest.update(os.fsencode(file.removeprefix(str(path))) + b"\0" + stream.read())
    return digest.hexdigest()[:16]


@cache
def build_version() -> str:
    """The version of every cache. It changes with wikigen's code and the libraries whose work it holds."""
    from importlib.metadata import version

    return " ".join([*map(digest_of, (PACKAGE, TEMPLATES, SITE)), *map(version, _LIBRARIES)])
