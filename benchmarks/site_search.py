"""Search in a real browser and through the command, and `wikigen check`, on a built wiki.

python -m benchmarks.site_search WIKI [--seed N] [--misses]
"""

import argparse
import random
import re
import statistics
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import wikigen
from tests.support.browser import chromium, static_host, visit
from wikigen.api import WikiReader
from wikigen.model import grouped
from wikigen.model.addresses import commit_address, page_address, source_address
from wikigen.storage.catalog import Catalog

QUERIES_OF_A_KIND = 30
_FIRST_FEW = 5
_ONLY_IN_THE_SITE = "decisions"

# These share nothing with the patterns that search itself uses.
_STRING = re.compile(r'"((?:[^"\\]|\\.)*)"|\'((?:[^\'\\]|\\.)*)\'')
_RAISES = re.compile(r"(?i)raise|throw|error|panic|fatal|warn|fail|abort")
_PLACEHOLDER = re.compile(r"[#$]?\{[^{}]*\}|%[-+#.\d]*[a-zA-Z]")
_VALUES = ("42", "/var/data/report.csv", "'alice'", "https://example.org/a?b=1", "connection reset by peer")

# Each query starts with nothing loaded, as the first one on a page does.
_SEARCH = """async ([script, query]) => {
  (0, eval)(script);
  const before = document.head.querySelectorAll("script").length;
  const start = performance.now();
  const { results } = await wikigen.search(query, 10);
  const milliseconds = performance.now() - start;
  const loaded = [...document.head.querySelectorAll("script")].slice(before).map(({ src }) => src);
  return [milliseconds, loaded, results.map(({ address, fit }) => [address, fit])];
}"""

Queries = dict[str, list[str]]  # the addresses that are right for each


@dataclass(frozen=True)
class Outcome:
    query: str
    found: list[tuple[str, str]]  # the address of each result, and how it matches
    right: list[str]
    milliseconds: float
    size: int = 0

    def is_among(self, count: int) -> bool:
        places = (_places(address) for address, fit in self.found[:count] if fit != "partial")
        return any(each.intersection(self.right) for each in places)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wiki", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--misses", action="store_true", help="List the queries whose first hit is wrong.")
    options = parser.parse_args()
    site, wiki = options.wiki / "site", wikigen.Wiki(options.wiki)
    script = (site / "assets/wikigen/search-index.js").read_text(encoding="utf-8")
    size_of = {file.name: file.stat().st_size for file in (site / "search").iterdir()}
    whole = sum(file.stat().st_size for file in site.rglob("*") if file.is_file())
    print(f"Site {whole / 1e6:.1f} MB; index {sum(size_of.values()) / 1e6:.2f} MB in {len(size_of):,} files")
    with chromium() as browser, static_host(site) as url, visit(browser, url) as page:
        devtools = page.context.new_cdp_session(page)
        devtools.send("Network.enable")
        devtools.send("Network.setCacheDisabled", {"cacheDisabled": True})

        def in_site(query: str, right: list[str]) -> Outcome:
            milliseconds, loaded, found = page.evaluate(_SEARCH, [script, query])
            size = sum(size_of[address.partition("?")[0].rpartition("/")[2]] for address in loaded)
            return Outcome(query, found, right, milliseconds, size)

        def by_command(query: str, right: list[str]) -> Outcome:
            start = time.perf_counter()
            found = [(hit["page"], hit["match"]) for hit in wiki.search(query)]
            return Outcome(query, found, right, 1000 * (time.perf_counter() - start))

        for kind, every in _queries(WikiReader(options.wiki).store().catalog).items():
            asked = random.Random(options.seed).sample(sorted(every), min(len(every), QUERIES_OF_A_KIND))
            ways = {"site": in_site} | ({} if kind == _ONLY_IN_THE_SITE else {"command": by_command})
            for way, search in ways.items() if asked else ():
                _report(f"{kind}, {way}", [search(query, every[query]) for query in asked], options.misses)
    start = time.process_time()
    report = wiki.check()
    print(
        f"check: {report['links']:,} links, {report['citations']:,} citations, "
        f"{len(report['broken'])} broken, {time.process_time() - start:.1f} CPU s"
    )


def _queries(catalog: Catalog) -> dict[str, Queries]:
    """Where several places have the same text, name or subject, any of them is right."""
    strings, commits = list(_strings(catalog)), catalog.commits.all()
    # A definition may start with its decorators, so any of its lines is right.
    symbols = [
        (each, source_address(each.path, (line, line)))
        for each in catalog.symbols.all()
        for line in ([] if each.is_file else range(each.start, each.end + 1))
    ]
    pages = set(catalog.pages.keys())
    return {
        "strings": grouped((text, place) for text, place, _ in strings if not _PLACEHOLDER.search(text)),
        "errors with values": grouped(
            (_filled(text), place) for text, place, raises in strings if raises and _PLACEHOLDER.search(text)
        ),
        "constants": grouped((each.name, place) for each, place in symbols if each.is_constant),
        "subjects": grouped((each.subject, commit_address(each.id)) for each in commits if each.subject),
        "commit ids": {each.id[:8]: [commit_address(each.id)] for each in commits},
        "tickets": grouped(
            (ticket, commit_address(each.id))
            for each in commits
            for ticket in re.findall(r"(?<![\w&])#[1-9]\d*\b", each.subject if each.bot else each.message)
        ),
        "symbols": grouped((each.qualified_name, place) for each, place in symbols if each.is_definition),
        _ONLY_IN_THE_SITE: grouped(
            (each.title, page_address(page))
            for each in catalog.decisions.all()
            if (page := f"decision:{each.id}") in pages
        ),
    }


def _strings(catalog: Catalog) -> Iterator[tuple[str, str, bool]]:
    """The product's strings of three words or more, each with its address and whether it is an error."""
    for file in catalog.files.many(
        path for path, role in catalog.roles.items() if role == "product"
    ).values():
        lines = file.text.split("\n")
        for at, line in enumerate(lines):
            for found in () if line.lstrip().startswith(("#", "//", "*")) else _STRING.finditer(line):
                text = re.sub(r"\\(.)", lambda sign: " " if sign[1] in "nrt" else sign[1], found[0][1:-1])
                if len(text) < 200 and len(re.findall(r"(?<!\S)[A-Za-z]{2,}[:,.]?(?!\S)", text)) >= 3:
                    raises = bool(_RAISES.search(lines[at - 1] + line))
                    yield text.strip(), source_address(file.path, (at + 1, at + 1)), raises


def _filled(template: str) -> str:
    chance = random.Random(template)
    return _PLACEHOLDER.sub(lambda _: chance.choice(_VALUES), template)


def _places(address: str) -> set[str]:
    """A result for several lines leads to each of them."""
    if lines := re.fullmatch(r"(.*#L)(\d+)-L(\d+)", address):
        return {f"{lines[1]}{number}" for number in range(int(lines[2]), int(lines[3]) + 1)}
    return {address}


def _report(name: str, outcomes: list[Outcome], lists_misses: bool) -> None:
    first, few = (sum(each.is_among(count) for each in outcomes) for count in (1, _FIRST_FEW))
    times, sizes = [each.milliseconds for each in outcomes], [each.size / 1000 for each in outcomes]
    loaded = f"; median {statistics.median(sizes):.0f} KB, at most {max(sizes):.0f} KB" if any(sizes) else ""
    print(
        f"{name}: of {len(outcomes)}, {first} first and {few} among {_FIRST_FEW}; "
        f"median {statistics.median(times):.0f} ms, at most {max(times):.0f} ms{loaded}"
    )
    for each in outcomes if lists_misses else ():
        if not each.is_among(1):
            print(f"    {each.query!r} is at {each.right[0]}, and gave {each.found[:2]}")


if __name__ == "__main__":
    main()
