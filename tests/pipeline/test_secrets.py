"""Whole builds of repositories with secrets in them."""

import base64
import json
import random
import re
import shutil
import subprocess
from importlib import metadata

import pytest

from tests.support.exports import write_json
from tests.support.models import ScriptedModel
from tests.support.needs import unavailable
from tests.support.repos import Repo, cli
from tests.support.sample import files_of, published
from tests.support.secrets import FORMS, key_forms, key_material, pieces, random_secret, real_keys
from wikigen import resources
from wikigen.text import redaction

SECRET_FILES = [".env", "app/.env.production", ".netrc", ".pgpass", ".aws/credentials", "tls/store.jks"]


def plant(repo, chance, keys):
    """Commits secrets as files, old diffs and messages. Gives them, and threads that have more."""
    secrets, threads = [], []

    def secret():
        secrets.append(random_secret(chance))
        return secrets[-1]

    def files():
        key = chance.choice(keys)
        forms = {f"part{n}/{path}": form.replace("§", secret()) for n, (path, form) in enumerate(FORMS)}
        return forms | {f"keys/{path}": text for path, text in key_forms(key).items()}

    repo.commit("Start", {"pay.py": "def charge():\n    return 0\n"})
    # Few files a commit, or the diffs would be too long to be indexed. The second round changes only values.
    for planted in (files(), files()):
        paths = list(planted)
        for start in range(0, len(paths), 3):
            repo.commit("Configure", {path: planted[path].encode() for path in paths[start : start + 3]})
    for path in SECRET_FILES:
        repo.commit("Add", {path: secret(), f"gone/{path}": secret()})
        repo.commit("Remove", {f"gone/{path}": None})
    for number, key in enumerate(keys, 1):
        pasted = chance.choice([key, key_forms(key)["flat.md"], key_forms(key)["encoded.yml"]])
        text = (
            f"We rotate because this leaked.\n\n{pasted}\nSo did DB_PASS={secret()}\npassword: {secret()}\n"
        )
        files_now = {"pay.py": f"def charge():\n    return {number}\n", f"deploy/{number}": key.encode()}
        commit = repo.commit(f"Rotate the key\n\n{text}".encode(), files_now)
        said = [{"text": f"{text}\nWe rotate because the password is {secret()}1 on staging."}]
        threads.append({"id": number, "kind": "pull_request", "commits": [commit], "messages": said})
    return secrets + [part for key in keys for part in key_material(key)], threads


@pytest.fixture(
    scope="module", params=[1, *(pytest.param(seed, marks=pytest.mark.full) for seed in (2, 3, 4))]
)
def planted(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("planted")
    repo = Repo(folder / "project")
    repo.secrets, threads = plant(repo, random.Random(request.param), list(real_keys(folder).values()))
    with ScriptedModel() as model:
        imports = [write_json(folder / "threads.jsonl", *threads)]
        repo.opened = repo.build(embedder=None, imports=imports, **model.settings())
    repo.prompts = [call.everything for call in model.calls]
    return repo


def leaks(secrets, places):
    """The places that hold twelve characters of any secret. The keyword index holds them in lower case."""
    wanted = {piece.lower().encode() for secret in secrets for piece in pieces(secret)}
    return {
        place: found[0]
        for place, data in places.items()
        for run in set(re.findall(rb"[\w+/=!-]{12,}", data.lower()))
        if (found := sorted(wanted & pieces(run)))
    }


def test_no_twelve_characters_of_a_secret_are_anywhere(planted):
    wiki = planted.opened
    answers = [wiki.ask("Why do we rotate the key?"), wiki.ask("What is the password?"), wiki.why("pay.py:2")]
    assert any("password is [redacted] on staging" in one["quote"] for one in answers[-1]["citations"])
    assert any("We rotate" in prompt for prompt in planted.prompts)
    output = json.dumps([answers, wiki.export(), wiki.decisions(), planted.report, planted.prompts])
    assert leaks(planted.secrets, files_of(planted.wiki) | {"output": output.encode()}) == {}
    assert leaks(planted.secrets, {"control": (planted.path / ".env").read_bytes()})


def test_the_build_says_where_it_redacted_and_the_site_lists_what_it_withheld(planted):
    report = planted.report
    assert set(report["withheld"]) == {*SECRET_FILES, *(f"deploy/{number}" for number in range(1, 7))}
    assert report["redacted"]["files"]["part0/app.yml"] == 1
    assert len(report["redacted"]["commits"]) == len(report["redacted"]["threads"]) == 6
    assert "<code>app/.env.production</code>" in (planted.wiki / "site/files.html").read_text()


def test_gitleaks_finds_secrets_in_the_repository_and_none_in_the_site(planted):
    if not shutil.which("gitleaks"):
        unavailable("gitleaks is not installed")

    def findings(folder):
        command = ["gitleaks", "dir", "--no-banner", "--report-format=json", "--report-path=-", folder]
        return [item["Match"] for item in json.loads(subprocess.run(command, capture_output=True).stdout)]

    assert len(findings(planted.path)) > 20
    assert findings(planted.wiki / "site") + findings(planted.wiki / "markdown") == []


def test_a_withheld_file_keeps_its_past_hidden_under_any_name(repo):
    secret = random_secret(random.Random(0))
    rest = "".join(f"NAME_{number}=value\n" for number in range(20))
    repo.commit("Add", {".env": f"PLAIN={secret}\n{rest}", "draft.txt": f"{secret[::-1]} here\n"})
    repo.commit("Rename", {".env": None, ".env.example": f"PLAIN=\n{rest}"})
    repo.commit("Rename", {"draft.txt": None, "a.env": f"{secret[::-1]} here\n"})
    repo.build()
    assert repo.report["withheld"] == ["a.env"]
    assert leaks([secret, secret[::-1]], files_of(repo.wiki)) == {}


def test_only_the_user_can_bring_a_withheld_file_back(repo):
    files = {".env": "MODE=wombat\nDB_PASS=hunter22\n", "wikigen.toml": 'allow_secret_files = [".env"]'}
    repo.commit("Start", files)
    withheld = cli("build", repo.path, "--wiki", repo.wiki, "--embedder", "none")
    assert "Withheld, because they hold secrets: .env" in withheld.stdout and "was ignored" in withheld.stderr
    assert b"wombat" not in b"".join(published(repo.wiki).values())

    shown = cli("build", repo.path, "--wiki", repo.wiki, "--embedder", "none", "--allow-secret-file", ".env")
    assert "Redacted 1 value in 1 file: .env" in shown.stdout
    site = b"".join(published(repo.wiki).values())
    assert b"wombat" in site and b"hunter22" not in site


@pytest.fixture
def upgrade(monkeypatch):
    """Makes a library seem to be of another version."""

    def upgraded(library):
        installed = metadata.version
        monkeypatch.setattr(metadata, "version", lambda name: "next" if name == library else installed(name))
        resources.build_version.cache_clear()

    yield upgraded
    resources.build_version.cache_clear()


def test_a_new_grammar_makes_the_next_build_a_real_one(repo, upgrade):
    repo.commit("Start", {"a.py": "A = 1\n"})
    repo.build()
    upgrade("tree-sitter-language-pack")
    repo.build()
    assert repo.report["changed"]


def test_cached_text_is_redacted_again_when_the_library_changes(repo, monkeypatch, upgrade):
    secret = base64.b32encode(b"wombat").decode()
    repo.commit(f"Use {secret}", {"a.py": f"A = '{secret}'\n"})
    repo.build()
    monkeypatch.setattr(
        redaction, "redact_and_count", lambda text, _: (text.replace(secret, "[redacted]"), 1)
    )
    repo.build()
    assert not repo.report["changed"]
    upgrade("detect-secrets")
    repo.build()
    assert not [path for path, data in files_of(repo.wiki).items() if secret.encode() in data]
