"""A small HTTP library with a manual, tests and a history: enough to have topics."""


def _function(name, *statements, doc="", filler=8):
    body = [f'"""{doc}"""'] * bool(doc) + [f"part_{n} = len(item) + {n}" for n in range(filler)]
    return f"def {name}(item):\n" + "".join(f"    {line}\n" for line in [*body, *statements]) + "\n\n"


REDIRECTS = (
    _function(
        "follow_redirects",
        "# A browser gives up after thirty <script>hops</script>.",
        "while item:",
        "    item = strip_secrets(redirect_target(item))",
        "return item",
        doc="Follow each redirect to its end.",
        filler=100,
    )
    + _function("redirect_target", "return item.location", doc="Where the server points to.")
    + _function("strip_secrets", "del item.password", "return item", doc="Keep passwords from other hosts.")
)
_TEST = "\n\ndef test_{name}_{n}():\n    reply = {call}('a')\n    assert reply\n"
FILES = {
    "pyproject.toml": '[project]\nname = "fetcher"\n',
    "README.md": "# fetcher\n\nFetches things from the web for you.\n",
    "docs/guide.md": (
        "# Guide\n\n## Redirects\n\nEvery redirect is followed until a server gives an answer.\n\n"
        "```python\nfetcher.get('http://old.example', redirects=True)\n```\n\n"
        "## Cookies\n\nCookies are kept from one call to the next.\n\n"
        "## Helpers\n\nThe helpers are there to help everything else.\n"
    ),
    "fetcher/__init__.py": 'from fetcher.api import get\n\n__all__ = ["get"]\n',
    "fetcher/api.py": (
        "from fetcher.cookies import add_cookies\nfrom fetcher.redirects import follow_redirects\n"
        "from fetcher.wire import Wire\n\n\n"
        + _function("get", "return send(item, Wire())", doc="Fetch an address.", filler=0)
        + "def send(item, wire: Wire):\n    add_cookies(item)\n    reply = wire.transmit(item)\n"
        "    if reply:\n        reply = follow_redirects(reply)\n    return reply\n"
    ),
    "fetcher/wire.py": (
        "class Wire:\n    def transmit(self, item):\n        raise NotImplementedError\n\n\n"
        "class Socket(Wire):\n    def transmit(self, item):\n"
        + "".join(f"        item += {n}\n" for n in range(12))
    ),
    "fetcher/redirects.py": REDIRECTS,
    "fetcher/cookies.py": _function("add_cookies", "return cookie_header(live_cookies(item))")
    + _function("live_cookies", "return item")
    + _function("cookie_header", "return item"),
    "fetcher/helpers.py": "".join(_function(f"helper_{n}", "return item") for n in range(8)),
    "tests/test_redirects.py": "from fetcher import get\nfrom fetcher.redirects import follow_redirects\n"
    + "".join(_TEST.format(name="redirect", n=n, call="follow_redirects") for n in range(3))
    + "".join(_TEST.format(name="get", n=n, call="get") for n in range(3)),
}
REASON = "We drop the password because a redirect to another host would otherwise leak it to a stranger."


def fetcher(repo):
    repo.commit("Start", FILES | {"fetcher/redirects.py": REDIRECTS.replace("    del item.password\n", "")})
    repo.commit(f"Drop the password on a redirect instead of sending it\n\n{REASON}", FILES)
    repo.commit("Cache permanent redirects", {"fetcher/redirects.py": REDIRECTS + "CACHE = {}\n"})
    repo.commit('Revert "Cache permanent redirects"', FILES)
    repo.commit(
        "Add a limit on redirects",
        {
            "fetcher/redirects.py": REDIRECTS + "LIMIT = 30\n",
            "tests/test_redirects.py": FILES["tests/test_redirects.py"] + "\n\nLIMIT = 30\n",
        },
    )
    return repo
