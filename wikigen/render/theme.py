"""MkDocs with Material, or Zensical: it builds those shapes of pages that no earlier build has."""

import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache
from importlib import metadata
from pathlib import Path
from typing import Any

from wikigen import resources
from wikigen.errors import UsageError, WikigenError
from wikigen.render.files import FolderWriter
from wikigen.storage.atomic_files import remove
from wikigen.storage.cache import Cache, content_key

OWN_ASSETS = "assets/wikigen"

# A value that stands alone may be a block, which no paragraph can hold. A heading's id is in lower case.
_PLACEHOLDER = re.compile(r"<p>WIKIGEN(\d+|BODY)X</p>|WIKIGEN(\d+|[A-Z]+?)X|wikigen(\d+)x")
_BLOCKS = ("<figure", "<div", "<ol", "<ul", "<form", "<nav", "<p")


class Theme:
    """The built shapes of one site."""

    def __init__(self, shapes: Collection[str], cache: Cache, builder: str = "mkdocs") -> None:
        run = lru_cache(1)(lambda new: _build({content_key(shape): shape for shape in new}, builder))
        last_built: tuple[str, ...] = ()

        def build(new: list[str]) -> Iterator[tuple[str, str]]:
            nonlocal last_built
            last_built = tuple(new)
            return ((shape, run(last_built)[0][content_key(shape)]) for shape in new)

        version = _zensical_version() if builder == "zensical" else ""
        keys = {shape: content_key(shape) for shape in shapes}
        self._built = cache.memoize("shapes", str, keys, build, settings=version)
        # Any run of the builder gives the assets too, so the one that built the shapes is used again.
        self._assets = cache.memoize_one(
            "theme", dict[str, bytes], f"assets{version}", lambda: run(last_built)[1]
        )

    def write_assets(self, site: FolderWriter) -> None:
        for name, content in self._assets.items():
            site.write(name, content)
        own = resources.SITE / "assets"
        for file in own.rglob("*"):
            if file.is_file():
                site.write(f"{OWN_ASSETS}/{file.relative_to(own).as_posix()}", file.read_bytes())

    def fill(self, shape: str, values: Mapping[str, str], anchors: Mapping[int, str]) -> str:
        """In one pass, so that a value which looks like a placeholder stays as it is."""

        def value_of(found: re.Match[str]) -> str:
            if found[3]:
                return anchors.get(int(found[3]), found[0])
            value = values[found[1] or found[2]]
            return (
                f"<p>{value}</p>"
                if found[1] not in (None, "BODY") and not value.startswith(_BLOCKS)
                else value
            )

        pieces = _pieces(self._built[shape])
        return "".join([piece if isinstance(piece, str) else value_of(piece) for piece in pieces])


@lru_cache(16)  # Thousands of pages have the same few shapes.
def _pieces(built: str) -> list[str | re.Match[str]]:
    """The placeholders, and the text between them."""
    pieces: list[str | re.Match[str]] = []
    end = 0
    for found in _PLACEHOLDER.finditer(built):
        pieces += [built[end : found.start()], found]
        end = found.end()
    return [*pieces, built[end:]]


def _build(shapes: Mapping[str, str], builder: str) -> tuple[dict[str, str], dict[str, bytes]]:
    """Each shape as a whole page, and the theme's own files."""
    own = sorted(file.name for file in (resources.SITE / "assets").iterdir())
    options = {
        "nav": [{"Home": "https://localhost"}],  # This keeps each shape from being linked to its neighbours.
        "extra_css": [f"{OWN_ASSETS}/{name}" for name in own if name.endswith(".css")],
        "extra": {"scripts": [f"{OWN_ASSETS}/{name}" for name in own if name.endswith(".js")]},
    }
    with tempfile.TemporaryDirectory(prefix="wikigen-") as scratch:
        docs, site = Path(scratch, "docs"), Path(scratch, "site")
        (docs / "shapes").mkdir(parents=True)
        for key, shape in shapes.items():
            (docs / "shapes" / f"{key}.md").write_text(shape, encoding="utf-8")
        (_run_zensical if builder == "zensical" else _run_mkdocs)(Path(scratch), options)
        pages = {
            key: _portable((site / "shapes" / f"{key}.html").read_text(encoding="utf-8")) for key in shapes
        }
        files = sorted(file for file in (site / "assets").rglob("*") if file.is_file())
        return pages, {file.relative_to(site).as_posix(): file.read_bytes() for file in files}


def _run_mkdocs(project: Path, options: dict[str, Any]) -> None:
    from mkdocs.commands.build import build
    from mkdocs.config import load_config

    folders = {"docs_dir": str(project / "docs"), "site_dir": str(project / "site")}
    config = load_config(str(resources.SITE / "mkdocs.yml"), **folders | options)
    config.theme.static_templates.clear()  # the sitemap would hold the time of the build
    build(config)


def _run_zensical(project: Path, options: dict[str, Any]) -> None:
    """In a process of its own, because it prints as it works. It takes its options only from a file."""
    import yaml

    config = yaml.safe_load((resources.SITE / "mkdocs.yml").read_bytes()) | options
    config["theme"]["variant"] = "classic"  # Material's look, for which wikigen's styles are written
    (project / "mkdocs.yml").write_text(yaml.safe_dump(config), encoding="utf-8")
    shutil.copytree(resources.SITE / "overrides", project / "overrides")
    done = subprocess.run([sys.executable, "-P", "-m", "zensical", "build"], cwd=project, capture_output=True)
    for unused in ("stylesheets/modern", "javascripts/workers", "images"):  # No page loads these.
        remove(project / "site/assets" / unused)
    if done.returncode:
        cause = " ".join((done.stderr or done.stdout).decode(errors="replace").split())[-300:]
        raise WikigenError(f"Zensical could not build the theme ({cause}); set `site_builder` to `mkdocs`.")


def _zensical_version() -> str:
    try:
        return metadata.version("zensical")
    except metadata.PackageNotFoundError:
        raise UsageError(
            "The setting `site_builder` needs wikigen's extra `zensical`; install wikigen again from its "
            "clone or URL with that extra, as in `pip install '.[zensical]'`."
        ) from None


def _portable(html: str) -> str:
    """Fit for any depth in the site, and without the blank lines that the theme's templates leave."""
    html = re.sub(r'"\.\.(?:/|(?="))', '"WIKIGENROOTX', html)
    pieces = re.split(r"(<pre\b.*?</pre>)", html, flags=re.DOTALL)
    return "".join(
        piece if piece.startswith("<pre") else re.sub(r"\n\s+", "\n", piece) for piece in pieces
    ).lstrip()
