"""A decision is accepted only if today's code bears it out, and is outdated only if it was undone."""

import pytest

from tests.support.repos import Repo

SEND = "def send(request, verify):\n    pool = open_pool(request.host)\n    return pool.fetch(request)\n"
SHARED = """_shared_context = create_context()
_shared_context.load_roots(DEFAULT_BUNDLE)


def send(request, verify):
    pool = open_pool(request.host, context=_shared_context)
    if isinstance(verify, str):
        pool.trust(verify)
    return pool.fetch(request)
"""
UNSHARED = SEND.replace(
    "    return", "    if isinstance(verify, str):\n        pool.trust(verify)\n    return"
)
SAVE = "def save(entry):\n    table.insert(entry.title, entry.content)\n"
CUT = """def save(entry):
    title, content = cut_for_index(entry.title), cut_for_index(entry.content)
    table.insert(title, content)


def cut_for_index(text):
    limit = 1024 * 1024
    return text.encode()[:limit].decode(errors="ignore")
"""
CUT_APART = CUT.replace(
    "table.insert(title, content)", "table.insert(entry.title, entry.content, title, content)"
)
UPLOAD = "def upload(file):\n    return store.put(file)\n"
CHECKED = """def upload(file):
    check_not_uploaded(file)
    return store.put(file)


def check_not_uploaded(file):
    if store.has(file.digest):
        raise AlreadyUploaded(file.name)
"""
REDIRECT = "def redirect(url):\n    return Response(302, location={})\n"
ENTRY = "- Escape the address of a redirect, because a backslash got past the list of allowed hosts.\n"
HOOK = "- Added `before_first_job`, because pools must not be opened before the worker forks.\n"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("standing") / "shop")
    start = {"send": SEND, "save": SAVE, "upload": UPLOAD, "redirect": REDIRECT.format("url")}
    repo.commit("Start", {f"app/{name}.py": text for name, text in start.items()})
    made = repo.made = {}
    made["shared"] = repo.commit(
        "Use one TLS context for all requests\n\nWe keep `_shared_context` because loading roots is slow.",
        {"app/send.py": SHARED},
    )
    made["unshared"] = repo.commit("Revert caching a default TLS context", {"app/send.py": UNSHARED})
    made["cut"] = repo.commit(
        "Truncate strings in the application\n\nWe do it because the index refuses more than a megabyte.",
        {"app/save.py": CUT},
    )
    repo.commit("Don't truncate the stored title", {"app/save.py": CUT_APART})
    made["check"] = repo.commit(
        "Refuse files that are already uploaded\n\nWe check because a second copy confuses the reviewers.",
        {"app/upload.py": CHECKED},
    )
    made["no check"] = repo.commit("Remove the check for uploaded files", {"app/upload.py": UPLOAD})
    made["crc"] = repo.commit(
        "Use crc for tags\n\nWe chose it because the other generator's licence does not suit us.",
        {"app/tags.py": "def tag(body):\n    checksum = crc.signed(body)\n    return quote(checksum)\n"},
    )
    repo.commit(
        "Stronger tags",
        {"app/tags.py": "def tag(body):\n    checksum = sha1(body).hex()\n    return quote(checksum)\n"},
    )
    escape = "Escape the address of a redirect\n\nWe do so because a backslash got past the allowed hosts."
    made["escape"] = repo.commit(escape, {"app/redirect.py": REDIRECT.format("escape_address(url)")})
    made["again"] = repo.commit(
        escape, {"app/redirect.py": REDIRECT.format("escape_address(str(url))")}, author="Other Author"
    )
    releases = f"## 2.0.0 (2021-01-01)\n\n- Removed `before_first_job`.\n{ENTRY}\n## 1.0.0 (2020-01-01)\n\n"
    repo.commit("Write a changelog", {"CHANGELOG.md": f"# Changelog\n\n{releases}{ENTRY}{HOOK}"})
    repo.knowledge = repo.corpus().knowledge
    return repo


@pytest.mark.parametrize(("name", "later"), [("shared", "unshared"), ("check", "no check")])
def test_a_reversal_need_not_name_its_commit_or_take_out_every_line(project, name, later):
    commit = project.made[name]
    assert project.knowledge.evidence[commit].outdated_by == project.made[later]
    assert project.knowledge.decision_of[commit].status in ("deprecated", "superseded")


def test_a_correction_leaves_the_reason_in_force(project):
    assert project.knowledge.evidence[project.made["cut"]].outdated_by is None
    assert project.knowledge.decision_of[project.made["cut"]].status == "accepted"


def test_what_it_chose_is_gone_though_nobody_said_so(project):
    assert project.knowledge.decision_of[project.made["crc"]].status == "unknown"


def test_a_later_entry_takes_back_an_earlier_one(project):
    evidence = project.knowledge.evidence
    [added] = [item for item in evidence.values() if item.text.startswith("Added `before_first_job`")]
    removed = evidence[added.outdated_by]
    assert (removed.text, removed.outdated_by) == ("Removed `before_first_job`.", None)


def test_one_change_is_one_decision_however_many_tell_of_it(project):
    [escape] = [one for one in project.knowledge.decisions if one.title.startswith("Escape")]
    kinds = [project.knowledge.evidence[member].kind for member in escape.evidence]
    assert (sorted(kinds), escape.status) == (["changelog", "changelog", "commit", "commit"], "accepted")
    assert {f"decision-{project.made[name][:12]}" for name in ("escape", "again")} <= {
        escape.id,
        *escape.aliases,
    }
