"""The site's search in a real browser, and `wikigen check`, on a built wiki.

python -m benchmarks.site_search WIKI
"""

import argparse
import random
import statistics
import time
from pathlib import Path

import wikigen
from tests.support.browser import chromium, static_host, visit
from wikigen.api import WikiReader

QUERIES_OF_A_KIND = 30

# Each query starts with nothing loaded, as the first one on a page does.
_SEARCH = """async ([script, query]) => {
  (0, eval)(script);
  const before = document.head.querySelectorAll("script").length;
  const start = performance.now();
  const { results } = await wikigen.search(query, 10);
  const milliseconds = performance.now() - start;
  const loaded = [...document.head.querySelectorAll("script")].slice(before).map(({ src }) => src);
  return [milliseconds, loaded, results.map(({ title }) => title)];
}"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wiki", type=Path)
    wiki = parser.parse_args().wiki
    site, catalog = wiki / "site", WikiReader(wiki).store().catalog
    names = {
        "symbols": [symbol.qualified_name for symbol in catalog.symbols.all() if symbol.label != "Module"],
        "decisions": [decision.title for decision in catalog.decisions.all()],
        "files": list(catalog.roles),
    }
    script = (site / "assets/wikigen/search-index.js").read_text(encoding="utf-8")
    size_of = {file.name: file.stat().st_size for file in (site / "search").iterdir()}
    index = sum(size_of.values())
    pages = len(list(site.rglob("*.html")))
    print(f"{pages:,} pages, {len(names['symbols']):,} symbols, an index of {index / 1e6:.1f} MB")
    with chromium() as browser, static_host(site) as url, visit(browser, url) as page:
        devtools = page.context.new_cdp_session(page)
        devtools.send("Network.enable")
        devtools.send("Network.setCacheDisabled", {"cacheDisabled": True})
        for kind, every in names.items():
            asked = random.Random(0).sample(every, min(len(every), QUERIES_OF_A_KIND))
            if not asked:
                continue
            times, loaded, titles = zip(
                *(page.evaluate(_SEARCH, [script, name]) for name in asked), strict=True
            )
            sizes = [
                sum(size_of[address.partition("?")[0].rpartition("/")[2]] for address in each)
                for each in loaded
            ]
            first = sum(found[:1] == [name] for name, found in zip(asked, titles, strict=True))
            print(
                f"{kind}: first for its own name {first}/{len(asked)}; "
                f"median {statistics.median(times):.0f} ms and {statistics.median(sizes) / 1000:.0f} KB, "
                f"at most {max(times):.0f} ms and {max(sizes) / 1000:.0f} KB"
            )
    start = time.process_time()
    report = wikigen.Wiki(wiki).check()
    print(
        f"check: {report['links']:,} links, {report['citations']:,} citations, "
        f"{len(report['broken'])} broken, {time.process_time() - start:.1f} CPU s"
    )


if __name__ == "__main__":
    main()
