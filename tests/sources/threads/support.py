"""A small project whose threads are joined to its code."""

from tests.support.exports import (
    gh_list,
    gh_review_comments,
    slack_files,
    write_json,
    write_zip,
)
from tests.support.github import GitHub
from tests.support.keeping import Keeper

REASON = "We wait 55 seconds because the gateway drops idle connections after a minute."
PAY = """
def charge_card(card):
    timeout = {}
    return send(card, timeout)


def refund_card(card):
    timeout = 30
    return send(card, timeout)
"""


class Shop(Keeper):
    """Its threads are imported as `gh` exports them."""

    def __init__(self, repo):
        super().__init__(repo)
        self.github = GitHub()
        repo.git("remote", "add", "origin", "https://github.com/acme/shop.git")
        self.start = repo.commit("Start", {"pay.py": PAY.format(30), "README.md": "A shop.\n"})

    def tweak(self, message="tweak (#31)", timeout=55):
        return self.repo.commit(message, {"pay.py": PAY.format(timeout)})

    def join(self, *imports, **settings):
        pages = [
            gh_list(self.github, "PullRequest"),
            gh_list(self.github, "Issue"),
            gh_review_comments(self.github),
        ]
        self.result = self.joined(write_json(self.repo.path.parent / "gh.json", *pages), *imports, **settings)
        return {item.id: item for item in self.result.evidence}

    def chat(self, *messages, **settings):
        export = write_zip(self.repo.path.parent / "slack.zip", slack_files({"eng": messages}))
        return [item for item in self.join(export, **settings).values() if item.kind == "chat"]

    def edges(self, kind):
        return {(edge.source, edge.target) for edge in self.result.edges if edge.type == kind}

    def reasons(self, ref):
        found = [item for item in self.result.evidence if item.ref == ref and item.reason]
        return sorted(found, key=lambda item: -item.strength)
