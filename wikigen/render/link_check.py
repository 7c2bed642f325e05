"""Whether a build is undamaged, every link of its site leads somewhere, and every quotation is true."""

import html
import posixpath
import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import msgspec

from wikigen.errors import WikigenError
from wikigen.model.addresses import commits_page, page_address, source_address
from wikigen.render.markup import visible
from wikigen.render.views.search_index import FOLDER as SEARCH_FOLDER
from wikigen.storage.catalog import Catalog
from wikigen.storage.checksums import checksum, damaged_parts
from wikigen.storage.wiki_folder import Generation

# An HTML parser takes minutes over a large site. Mined text has no "<", so these find only real tags.
_VALUE = r"""(?:"([^"]*)"|'([^']*)'|([^\s"'<>]+))"""
_LINE = re.compile(r'<span id="(L\d+)">')
_TAG_WITH_PLACE = re.compile(r'<(?!i class=.>|span id="L\d+">)[a-zA-Z][^<>=]*+=[^<>]*+>')
_PLAIN_LINK = re.compile(r'<a href="([^"&]*)">')
_ATTRIBUTE = re.compile(rf"\s([\w:-]+)={_VALUE}")
_INERT = re.compile(r"<(?:(script\b[^<>]*>).*?</script>|!--.*?-->)", re.DOTALL)
_QUOTATION = re.compile(r"(<blockquote\b[^<>]*\sdata-ref=[^<>]*>)(.*?)</blockquote>", re.DOTALL)
_TAG = re.compile(r"<[^<>]*>")
_ELSEWHERE = re.compile(r"https?://|mailto:|data:image/", re.IGNORECASE)
_LINE_RANGE = re.compile(r"(L\d+)-(L\d+)")
_MARKDOWN_LINK = re.compile(r"\]\(([^\s()]+)\)")
# A fenced block, an indented line, an escaped sign or a code span.
_MARKDOWN_CODE = re.compile(
    r"^ *(`{3,}|~{3,})[^`\n]*\n.*?^ *\1|^(?:> ?)* {4}[^\n]*|\\.|(`+)[^`\n]+\2", re.DOTALL | re.MULTILINE
)
_QUOTE_SHOWN = 60


def check_build(site: Path, generation: Generation, catalog: Catalog) -> dict[str, Any]:
    """What `wikigen check --json` prints. Damage that no broken link reports is an error."""
    damaged = damaged_parts(generation)
    # Broken links say more about a damaged site than its checksum does, but only a sound catalog finds them.
    if set(damaged) <= {generation.site}:
        report = _check_site(site, catalog)
        # `site` is a copy of the build's own, and may have been damaged alone.
        if damaged or (report["broken"] and checksum(site) != checksum(generation.site)):
            report["damaged"] = _cut_files(site, generation.site) or [str(site)]
        if report["broken"] or not damaged:
            return report
    names, verb = ", ".join(map(str, damaged)), "is" if len(damaged) == 1 else "are"
    raise WikigenError(f"{names} {verb} damaged; run `wikigen build` again.")


def _cut_files(site: Path, published: Path) -> list[str]:
    """The pages that break off, and the files that are shorter than the build's own copy."""

    def is_cut(file: Path) -> bool:
        own = published / file.relative_to(site)
        if not own.is_file():
            return False
        is_open = file.suffix == ".html" and b"</html>" not in file.read_bytes()
        return is_open or file.stat().st_size < own.stat().st_size

    return [str(file) for file in sorted(site.rglob("*")) if file.is_file() and is_cut(file)]


def _check_site(site: Path, catalog: Catalog) -> dict[str, Any]:
    checker = _LinkChecker(site, catalog)
    for address in sorted(checker.files):
        if address.endswith(".html"):
            checker.read_page(address)
        elif address.endswith(".md") or address == "llms.txt":
            checker.read_markdown(address)
    checker.read_other_links()
    broken = sorted(checker.broken_links() | checker.faults)
    return {
        "links": checker.link_count,
        "citations": checker.citation_count,
        "broken": [{"page": page, "target": target} for page, target in broken],
    }


class _LinkChecker:
    def __init__(self, site: Path, catalog: Catalog) -> None:
        self._site, self._catalog = site, catalog
        self.files = {file.relative_to(site).as_posix() for file in site.rglob("*") if file.is_file()}
        self.link_count = self.citation_count = 0
        self.faults: set[tuple[str, str]] = set()
        self._anchors: dict[str, set[str]] = {}
        self._links: dict[str, set[str]] = defaultdict(set)  # by the page that has them
        self._sources = lru_cache(maxsize=512)(self._read_sources)

    def read_page(self, address: str) -> None:
        page = _INERT.sub(lambda found: f"<{found[1]}" if found[1] else "", self._text(address))
        self._anchors[address] = anchors = set(map(sys.intern, _LINE.findall(page)))
        links: list[str] = []
        for anchor, named in map(_places, _TAG_WITH_PLACE.findall(page)):
            anchors.add(anchor)
            links += named
        self._add(address, links)
        for tag, content in _QUOTATION.findall(page):
            self._check_quotation(address, _attributes(tag), html.unescape(_TAG.sub("", content)))

    def read_markdown(self, address: str) -> None:
        prose = _MARKDOWN_CODE.sub("", self._text(address))
        self._add(address, tuple(_inside(_MARKDOWN_LINK.findall(prose))))

    def read_other_links(self) -> None:
        """Those of search; and what must be there even if nothing links to it."""
        home, index = page_address("overview"), f"{SEARCH_FOLDER}/index.js"
        self._links[home].update([home, index, *(page.address for page in self._catalog.pages.all())])
        self._links[home].update(map(source_address, self._catalog.roles))
        try:
            self._add(index, tuple(self._search_links()) if index in self.files else ())
        except (ValueError, LookupError, TypeError):
            self.faults.add((index, "the search index is damaged"))

    def broken_links(self) -> set[tuple[str, str]]:
        resolve = cache(_resolved)
        broken = set()
        for page, links in self._links.items():
            folder = posixpath.dirname(page)
            for link in links:
                path, _, anchor = link.partition("#")
                file = resolve(folder, path) or page
                if file not in self.files or not self._has_anchor(file, anchor):
                    broken.add((page, link))
        return broken

    def _add(self, page: str, links: Sequence[str]) -> None:
        self._links[page].update(links)
        self.link_count += len(links)

    def _search_links(self) -> Iterator[str]:
        index = self._shard("index")
        yield from (f"terms-{number}.js" for number in range(len(index["starts"])))
        yield from (f"keys-{number}.js" for number in range(index["texts"]["shards"]))
        counts = {"entries": -(-index["count"] // index["chunk"]), "texts": index["texts"]["chunks"]}
        for name in (f"{kind}-{number}" for kind, count in counts.items() for number in range(count)):
            yield f"{name}.js"
            if f"{SEARCH_FOLDER}/{name}.js" in self.files:
                yield from (f"../{row[-1]}" for row in self._shard(name))

    def _shard(self, name: str) -> Any:
        script = self._text(f"{SEARCH_FOLDER}/{name}.js")
        return msgspec.json.decode(script[script.index("[") : script.rindex("]") + 1])[-1]

    def _has_anchor(self, file: str, anchor: str) -> bool:
        anchors = self._anchors.get(file)
        if anchors is None or not anchor or anchor in anchors or unquote(anchor) in anchors:
            return True
        if file.startswith("commits/"):  # In a very long history, it forwards to a page that it lists.
            starts = (anchor[:digits] for digits in range(1, len(anchor)))
            onward = (page for page in map(commits_page, starts) if f"../{page}" in self._links[file])
            return any(anchor in self._anchors.get(page, ()) for page in onward)
        ends = _LINE_RANGE.fullmatch(anchor)
        return bool(ends and anchors.issuperset(ends.groups()))

    def _check_quotation(self, page: str, attributes: dict[str, str], quote: str) -> None:
        self.citation_count += 1
        kind, ref, wanted = attributes.get("data-kind", ""), attributes.get("data-ref", ""), _squeezed(quote)
        if not (wanted and any(wanted in source for source in self._sources(kind, ref))):
            shown = " ".join(quote.split())[:_QUOTE_SHOWN]
            self.faults.add((page, f"{kind} {ref}: “{shown}”"))

    def _read_sources(self, kind: str, ref: str) -> list[str]:
        """Commits and files are compared with the original, not with the evidence that was cut from it."""
        if kind == "commit":
            commit = self._catalog.commits.get(ref)
            texts = [commit.message, *(note.text for note in commit.notes)] if commit else []
            return list(map(_squeezed, texts))
        if kind != "note" and (file := self._catalog.files.get(ref)):  # TOML may spell a note with escapes.
            return [_squeezed(file.text)]
        messages = self._catalog.evidence_from.get(ref)
        return [_squeezed(text) for item in messages if item.kind == kind for text in (item.text, item.title)]

    def _text(self, address: str) -> str:
        return (self._site / address).read_bytes().decode(errors="replace")


@lru_cache(maxsize=1 << 16)
def _places(tag: str) -> tuple[str, tuple[str, ...]]:
    """The tag's id, and its links within the site."""
    if plain := _PLAIN_LINK.fullmatch(tag):
        return "", tuple(_inside([plain[1]]))
    attributes = _attributes(tag)
    links = [attributes[name] for name in ("href", "xlink:href", "src") if name in attributes]
    if attributes.get("http-equiv") == "refresh":
        links.append(attributes.get("content", "").partition("url=")[2])
    return sys.intern(attributes.get("id", "")), tuple(_inside(links))


def _attributes(tag: str) -> dict[str, str]:
    return {name.lower(): html.unescape("".join(value)) for name, *value in _ATTRIBUTE.findall(tag)}


def _inside(links: list[str]) -> Iterator[str]:
    return (link for link in links if not _ELSEWHERE.match(link))


def _resolved(folder: str, link: str) -> str:
    """The file that a link from this folder names; empty for the page that it is on.

    A link from the host's root names no file of ours, since the site may stand under a sub-path.
    """
    path = unquote(link.partition("?")[0])
    if path.endswith("/") or posixpath.basename(path) in (".", ".."):
        path = posixpath.join(path, "index.html")
    return path and posixpath.normpath(posixpath.join(folder, path))


def _squeezed(text: str) -> str:
    return "".join(visible(text).replace("\ufffd", "").split())
