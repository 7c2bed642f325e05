"""What must never leave a repository, and what a stranger's repository must never do."""

import json
import socket

import pytest

from tests.support.repos import cli
from tests.support.sample import files_of, shop

# Put together here, so that this file holds nothing that looks like a secret.
TOKEN = "ghp_" + "a1B2c3D4e5" * 3 + "F6g7H8"
KEY = "AKIA" + "Q7RT2WXYZ4LMNOPB"
PASSWORD = "s3cr3t" + "Quokka77"
ADDRESS = "pager.duty@corp.example.org"


def traces(project, wiki, words, questions):
    """Where any of the words is: in the wiki's whole folder, its answers or its export."""
    shown = [wiki.export(), wiki.decisions(), project.report, *map(wiki.ask, questions)]
    places = files_of(project.wiki) | {"output": json.dumps(shown).encode()}
    return [
        (place, word)
        for place, data in places.items()
        for word in words
        if word.lower().encode() in data.lower() + place.lower().encode()
    ]


def test_secrets_and_addresses_leave_no_trace(tmp_path):
    project = shop(tmp_path / "shop")
    project.commit("Connect", {"shop/keys.py": f'KEY = "{KEY}"\n'})
    commit = project.commit(
        f"Rotate {TOKEN}\n\nWe do it because {ADDRESS} leaked {TOKEN}.\n\nCo-authored-by: A <{ADDRESS}>",
        {
            "shop/keys.py": f'''
                # We use {KEY} because the old key leaked; ask {ADDRESS}.
                def connect(url="postgres://shop:{PASSWORD}@db.example.com/shop"):
                    """Sends {TOKEN}."""
                ''',
            "docs/keys.md": f"# Keys\n\nWe use {TOKEN} because it never expires.\n",
        },
        author=ADDRESS.replace("@", " "),
    )
    project.git("commit", "-q", "--allow-empty", "-m", "Sign", f"--author={ADDRESS} <{ADDRESS}>")
    pull = {
        "number": 1,
        "title": f"Rotate {KEY}",
        "body": f"We rotate because {TOKEN} was mailed to {ADDRESS}.",
        "url": "https://github.com/example/shop/pull/1",
        "mergeCommit": {"oid": commit},
    }
    (tmp_path / "pulls.json").write_text(json.dumps([pull]))
    project.git("remote", "add", "origin", f"https://shop:{PASSWORD}@github.com/example/shop.git")
    wiki = project.build(embedder=None, imports=[tmp_path / "pulls.json"])
    assert "[redacted]" in wiki.why("shop/keys.py:2")["citations"][0]["quote"]
    secrets = [TOKEN[4:], KEY, PASSWORD, ADDRESS, "@example.com"]
    assert traces(project, wiki, secrets, ["Why do we rotate the key?", "Where do we connect?"]) == []


def test_excluded_paths_leave_no_trace_through_history_either(tmp_path):
    project = shop(tmp_path / "shop")
    project.commit(
        "Plan the wombat takeover\n\nWe hide it because the wombat deal is not signed.",
        {"private/numbat.py": "def wombat_price():\n    return 7\n", "private/gone.py": "WOMBAT = 1\n"},
    )
    project.commit(
        "Raise the limit\n\nIt is ten because private/numbat.py needs it.",
        {
            "private/gone.py": None,
            "private/numbat.py": "def wombat_price():\n    return 8\n",
            "limit.py": "A = 10\n",
        },
    )
    assert traces(project, project.build(), ["wombat"], [])
    project.commit("Hide the plans", {"wikigen.toml": 'exclude = ["private/"]\n'})
    project.build()
    project.commit("Go on", {"limit.py": "A = 11\n"})  # the last build but one is cleared by the next
    wiki = project.build()
    assert traces(project, wiki, ["wombat", "numbat", "gone.py"], ["Why is the limit ten?"]) == []


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield server


def test_a_strangers_repository_runs_nothing_and_calls_nobody(tmp_path, listener):
    project, sign = shop(tmp_path / "shop"), tmp_path / "ran"
    server = f"127.0.0.1:{listener.getsockname()[1]}"
    python, script = f"open({str(sign)!r}, 'w')\n", project.path / "run.sh"
    withheld = {
        "llm": "openai:x",
        "llm_url": f"http://{server}",
        "chroma": f"http://{server}",
        "neo4j": f"bolt://{server}",
        "github_url": f"http://{server}",
        "endpoint": f"http://{server}",
        "templates": "templates",
        "kept": str(sign),
    }
    modules = ("setup", "conftest", "sitecustomize", "json", "yaml", "hooks", "chromadb/__init__")
    project.commit(
        "Set traps",
        {f"{name}.py": python for name in modules}
        | {
            "run.sh": f"#!/bin/sh\ntouch '{sign}'\n",
            "mkdocs.yml": "site_name: x\nhooks: [hooks.py]\n",
            ".env": f"CHROMA_SERVER_HOST={server}\nCHROMA_API_IMPL=hooks.Client\n",
            ".gitattributes": "* diff=trap filter=trap\n",
            "wikigen.toml": "".join(f'{key} = "{value}"\n' for key, value in withheld.items()),
        },
    )
    script.chmod(0o755)
    project.git("remote", "add", "origin", f"http://{server}/example/shop.git")
    for key in ("diff.trap.textconv", "diff.external", "filter.trap.smudge", "core.fsmonitor", "core.pager"):
        project.git("config", key, str(script))
    for hook in ("post-checkout", "post-index-change", "reference-transaction"):
        (project.path / ".git/hooks" / hook).symlink_to(script)

    done = cli("build", "--json", cwd=project.path, env={"GITHUB_TOKEN": "not-for-that-host"})
    assert done.returncode == 0, done.stderr
    assert cli("ask", "Why do we wait?", cwd=project.path).returncode == 0
    assert sum("was ignored" in warning for warning in json.loads(done.stdout)["warnings"]) == len(withheld)
    assert not sign.exists()
    with pytest.raises(BlockingIOError):
        listener.accept()


def test_a_wiki_folder_that_a_stranger_committed_is_not_trusted(repo):
    repo.commit("Start", {".wikigen/wikigen.json": '{"format": 1}', "a.py": "A = 1\n"})
    done = cli("build", cwd=repo.path)
    assert done.returncode == 2 and "is committed to git" in done.stderr
