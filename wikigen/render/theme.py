"""MkDocs with Material: it builds the shapes of pages, and only those that no earlier build has."""

import re
import shutil
import tempfile
from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache
from pathlib import Path

from wikigen import resources
from wikigen.storage.cache import Cache, content_key

OWN_ASSETS = "assets/wikigen"

# A value that stands alone may be a block, which no paragraph can hold. A heading's id is in lower case.
_PLACEHOLDER = re.compile(r"<p>WIKIGEN(\d+|BODY)X</p>|WIKIGEN(\d+|[A-Z]+?)X|wikigen(\d+)x")
_BLOCKS = ("<figure", "<div", "<ol", "<ul", "<form", "<nav", "<p")


class Theme:
    """The built shapes of one site."""

    def __init__(self, shapes: Collection[str], cache: Cache) -> None:
        run_mkdocs = lru_cache(1)(lambda new: _run_mkdocs({content_key(shape): shape for shape in new}))
        last_built: tuple[str, ...] = ()

        def build(new: list[str]) -> Iterator[tuple[str, str]]:
            nonlocal last_built
            last_built = tuple(new)
            return ((shape, run_mkdocs(last_built)[0][content_key(shape)]) for shape in new)

        self._built = cache.memoize("shapes", str, {shape: content_key(shape) for shape in shapes}, build)
        # Any run of MkDocs gives the assets too, so the one that built the shapes is used again.
        self._assets = cache.memoize_one(
            "theme", dict[str, bytes], "assets", lambda: run_mkdocs(last_built)[1]
        )

    def copy_assets(self, site: Path) -> None:
        for name, content in self._assets.items():
            (site / name).parent.mkdir(parents=True, exist_ok=True)
            (site / name).write_bytes(content)
        for file in (resources.SITE / "assets").rglob("*"):
            if file.is_file():
                copy = site / OWN_ASSETS / file.relative_to(resources.SITE / "assets")
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, copy)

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

        return _PLACEHOLDER.sub(value_of, self._built[shape])


def _run_mkdocs(shapes: Mapping[str, str]) -> tuple[dict[str, str], dict[str, bytes]]:
    """Each shape as a whole page, and the theme's own files."""
    from mkdocs.commands.build import build
    from mkdocs.config import load_config

    own = sorted(file.name for file in (resources.SITE / "assets").iterdir())
    with tempfile.TemporaryDirectory(prefix="wikigen-") as scratch:
        docs, site = Path(scratch, "docs"), Path(scratch, "site")
        (docs / "shapes").mkdir(parents=True)
        for key, shape in shapes.items():
            (docs / "shapes" / f"{key}.md").write_text(shape, encoding="utf-8")
        config = load_config(
            str(resources.SITE / "mkdocs.yml"),
            docs_dir=str(docs),
            site_dir=str(site),
            nav=[{"Home": "https://localhost"}],  # keeps MkDocs from linking each shape to its neighbours
            extra_css=[f"{OWN_ASSETS}/{name}" for name in own if name.endswith(".css")],
            extra={"scripts": [f"{OWN_ASSETS}/{name}" for name in own if name.endswith(".js")]},
        )
        config.theme.static_templates.clear()  # the sitemap would hold the time of the build
        build(config)
        pages = {
            key: _portable((site / "shapes" / f"{key}.html").read_text(encoding="utf-8")) for key in shapes
        }
        files = sorted(file for file in (site / "assets").rglob("*") if file.is_file())
        return pages, {file.relative_to(site).as_posix(): file.read_bytes() for file in files}


def _portable(html: str) -> str:
    """Fit for any depth in the site, and without the blank lines that the theme's templates leave."""
    html = re.sub(r'"\.\.(?:/|(?="))', '"WIKIGENROOTX', html)
    pieces = re.split(r"(<pre\b.*?</pre>)", html, flags=re.DOTALL)
    return "".join(
        piece if piece.startswith("<pre") else re.sub(r"\n\s+", "\n", piece) for piece in pieces
    ).lstrip()
