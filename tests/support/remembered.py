"""A project with things to remember, and what a search for each must give first."""

from types import SimpleNamespace

from tests.support.repos import Repo
from tests.support.shop import pull_request_file

SECRET = "ghp_" + "z9Y8x7W6v5" * 3 + "z9Y8x7"
FILES = {
    "app/client.py": """
        MOST_REDIRECTS = 30
        OWN_MOST_REDIRECTS = 6667


        def fetch(url, count, timeout):
            if count > MOST_REDIRECTS:
                raise OverflowError(f"Exceeded {count} redirects.")
            if not url:
                raise ValueError(
                    f"Invalid URL {url!r}: No scheme supplied. "
                    f"Perhaps you meant https://{url}?"
                )
            if timeout:
                raise ValueError("Timeout of %.1f s is over the limit for %s" % (timeout, url))
            raise RuntimeError(
                "Please check the proxy. It is malformed "
                "and can't be reached."
            )


        def other(url):
            # The gateway drops the first request
            # after it has been idle.
            raise ValueError(f"Invalid URL {url!r}: No host supplied")
    """,
    "app/store.go": """
        package app

        func load(id int, err error) error {
            log.Print("usage:\\nreload the \\"main\\" shelf")
            return fmt.Errorf("failed to load bookmark %d: %w", id, err)
        }
    """,
    "app/body.rb": 'raise ArgumentError, "Body yielded #{part.inspect} of the wrong kind"\n',
    "app/keys.rb": 'raise KeyError, "missing required key #{key}" unless found\n',
    "app/view.js": """
        throw new Error('Unknown view ' + view.name + ' in this layout');
        alert('支付网关超时了');
    """,
    "app/alerts.py": '"""Please check the proxy. It is malformed, says the client."""\n',
    "app/long.txt": "filler line of no interest\n" * 1000 + "a needle far down the haystack\n",
    "tests/test_client.py": 'EXPECTED = "Exceeded 30 redirects."\n',
    "CHANGES.md": "# Changes\n\n## 1.1\n\n- Keep the header private (CVE-2023-32681).\n- See GH-6667.\n",
    "settings.cfg": f"token = {SECRET}\n",
    "private/plan.py": "unmentionable = 1\n",
}

# The query, how it matches, and where: a file with its line, or the name of a commit or thread.
FIRST_HITS = [
    ("Exceeded 30 redirects.", "message", "app/client.py:7"),
    ("builtins.OverflowError: Exceeded 12 redirects.", "message", "app/client.py:7"),
    ("Invalid URL 'no': No scheme supplied. Perhaps you meant https://no?", "message", "app/client.py:10"),
    ("Invalid URL 'http://': No host supplied", "message", "app/client.py:24"),
    ("Timeout of 2.5 s is over the limit for http://a.example/b", "message", "app/client.py:14"),
    ("It is malformed and can't be reached.", "full", "app/client.py:16"),
    ("RuntimeError: Please check the proxy. It is malformed", "message", "app/client.py:16"),
    ("12:00:03 [worker] Please check the proxy. It is malformed and", "partial", "app/client.py:16"),
    ("Please check the proxy. It is on fire.", "partial", "app/alerts.py:1"),
    ("failed to load bookmark twice in a row", "partial", "app/store.go:5"),
    ("in some frame " * 20 + "It is malformed and can't be reached", "partial", "app/client.py:16"),
    ('"drops the first request after it has been idle"', "full", "app/client.py:22"),
    ("failed to load bookmark 7: sql: no rows in result set", "message", "app/store.go:5"),
    ('reload the "main" shelf', "full", "app/store.go:4"),
    ("Body yielded nil of the wrong kind", "message", "app/body.rb:1"),
    ("missing required key PATH", "message", "app/keys.rb:1"),
    ("Unknown view home in this layout", "message", "app/view.js:1"),
    ("网关超时", "full", "app/view.js:2"),
    ("needle far down", "full", "app/long.txt:1001"),
    ("MOST_REDIRECTS", "full", "app/client.py:1"),
    ("CVE-2023-32681", "full", "CHANGES.md:5"),
    ("#6667", "full", "certificates"),
    ("https://github.com/example/shop/issues/6667", "full", "certificates"),
    ("Load the certificates once", "full", "certificates"),
    ("once certificates load", "partial", "certificates"),
    ("slow under many threads", "full", "certificates"),
    ("Bump a library", "full", "bump"),
    ("#7", "full", "example/shop#7"),
    ("The auditors asked for this", "full", "example/shop#7"),
]  # fmt: skip
NOT_FOUND = ["#666", "unmentionable", SECRET, "what is the weather today", "abcdef1234", "(*[\\"]


def built_project(folder):
    repo = Repo(folder / "remembered")
    repo.git("remote", "add", "origin", "https://github.com/example/shop.git")
    start = repo.commit("Start", FILES)
    commits = {
        "certificates": repo.commit(
            "Load the certificates once (#6667)\n\nIt was slow under\nmany threads.", {"app/a.txt": "a\n"}
        ),
        "bump": repo.commit("Bump a library", {"app/a.txt": "b\n"}, author="dependabot[bot]"),
    }
    repo.commit("Bump a library again", {"app/a.txt": "c\n"})
    opened = repo.build(exclude=["private/"], imports=[pull_request_file(folder, start)])
    return SimpleNamespace(opened=opened, wiki=repo.wiki, site=repo.wiki / "site", commits=commits)
