"""The last step of the action's review: Markdown from a file goes to the job's summary and the pull request.

Only `action.yml` runs this, and the two are released together, so it is not one of wikigen's commands.
"""

import hashlib
import json
import os
import sys
from pathlib import Path

from wikigen.cli.output import say
from wikigen.connectors.forge_client import AccessRefused, SyncStopped
from wikigen.connectors.github.client import GitHubClient, api_root
from wikigen.connectors.github.comment import PullRequestHead, keep_comment
from wikigen.model.cards import SHORT_COMMIT
from wikigen.render.inert_markdown import inert_text


def publish(review: str, wiki: str) -> None:
    """Each `wiki` of a monorepo has a comment of its own. Failing to comment does not fail the job."""
    event = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())["pull_request"]
    pull = PullRequestHead(os.environ["GITHUB_REPOSITORY"], event["number"], event["head"]["sha"])
    text = f"## What wikigen knows about this change\n\n{review}" if review else ""
    _summarise(text or "wikigen has nothing to say about this change.")
    if not (token := os.environ.get("GITHUB_TOKEN")):
        return
    marker = f"<!-- wikigen review {hashlib.sha256(os.fsencode(wiki)).hexdigest()[:8]} -->"
    try:
        with GitHubClient(api_root(os.environ["GITHUB_SERVER_URL"]), token) as client:
            keep_comment(
                client, pull, marker, text and f"{text}\n\n<sub>As of `{pull.commit[:SHORT_COMMIT]}`.</sub>"
            )
    except AccessRefused as error:
        _tell(f"{error}. Commenting needs `pull-requests: write`, which a fork's pull request does not get")
    except SyncStopped as error:
        _tell(str(error))


def _tell(cause: str) -> None:
    message = " ".join(f"The review is only in the job's summary: {cause}.".split())
    say(f"::notice::{message.replace('%', '%25')}")
    _summarise(inert_text(message))


def _summarise(markdown: str) -> None:
    with Path(os.environ["GITHUB_STEP_SUMMARY"]).open("a", encoding="utf-8") as summary:
        summary.write(f"{markdown}\n\n")


if __name__ == "__main__":
    publish(Path(sys.argv[1]).read_text("utf-8").strip(), sys.argv[2])
