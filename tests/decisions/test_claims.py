"""What a decision claims: only code that it changed, and only a reason that is one."""

import pytest

from wikigen.history.changed_symbols import symbols_of_commits

QUEUE = "".join(f"def queue_mail_{n}(queue):\n    queue.put({n})\n" for n in range(20))
TITLE = "Use a queue instead of direct mail"
WHY = f"{TITLE}\n\nWe queue letters because the relay drops bursts."
STOCK = "    loop.run_until_complete(shutdown_generators(loop))\n"
SERVE = "def serve(loop):\n    sockets = bind_all(loop.addresses)\n    accept_forever(sockets, backlog)\n"
LATER = "def run_main(main):\n" + "".join(f"    main.prepare_stage_{n}()\n" for n in range(8))


def page_of(repo, commit):
    name = repo.corpus().knowledge.decision_of[commit].id
    repo.build()
    return (repo.wiki / "markdown" / "decisions" / f"{name}.md").read_text()


@pytest.mark.parametrize("line", [STOCK, "    loop.run_until_complete(main, timeout)\n"])
def test_a_later_function_with_one_line_like_its_own_is_not_affected(repo, line):
    first = repo.commit(WHY, {"server.py": SERVE + STOCK})
    repo.commit("Add a runner", {"server.py": SERVE, "compat.py": LATER + line})
    assert repo.corpus().knowledge.decision_of[first].affects == ("server.py::serve", "server.py")


def test_a_function_that_moved_keeps_the_commits_that_changed_it(repo):
    first = repo.commit("Start", {"main.py": QUEUE + LATER})
    edit = repo.commit("Shut down", {"main.py": QUEUE + LATER + STOCK})
    repo.commit("Move the runner", {"main.py": QUEUE, "runner.py": LATER + STOCK})
    corpus = repo.corpus()
    changed = symbols_of_commits(corpus.history, corpus.code).changed
    assert changed[edit] == ("runner.py::run_main",) and "runner.py::run_main" in changed[first]


def test_a_function_with_a_new_decorator_keeps_the_commits_that_removed_its_lines(repo):
    repo.commit("Start", {"main.py": LATER.replace(":\n", ":\n    main.lock_everything()\n")})
    removal = repo.commit("Drop the lock", {"main.py": LATER})
    repo.commit("Trace it", {"main.py": f"@traced\n{LATER}"})
    corpus = repo.corpus()
    assert symbols_of_commits(corpus.history, corpus.code).changed[removal] == ("main.py::run_main",)


def test_a_name_that_is_defined_twice_is_listed_once(repo):
    twice = "if OLD:\n    def send(a):\n        return a\nelse:\n    def send(a):\n        return [a]\n"
    repo.commit("Start", {"main.py": "A = 1\n"})
    commit = repo.commit(WHY, {"mail.py": twice})
    affects = page_of(repo, commit).partition("## What it affects")[2].strip().partition("\n")[0]
    assert affects.count("`send`") == 1


@pytest.mark.parametrize(("path", "is_reason"), [("tests/test_mail.py", False), ("relay.py", True)])
def test_a_comment_in_a_test_is_not_why_the_product_changed(repo, path, is_reason):
    repo.commit("Start", {"main.py": "A = 1\n"})
    text = "def check():\n    # Fill the mail queue first, because the relay drops bursts.\n    fill()\n"
    commit = repo.commit(TITLE, {"mail.py": QUEUE, path: text})
    decision = repo.corpus().knowledge.decision_of[commit]
    assert bool(decision.reason) == is_reason and len(decision.evidence) == 2


@pytest.mark.parametrize(
    ("subject", "is_reason"),
    [
        ("Use {} imports and nicer import-from-name handling", False),
        ("Use {} imports to avoid slow starts", True),
    ],
)
def test_the_title_again_is_a_reason_only_if_it_states_an_aim(repo, subject, is_reason):
    repo.commit("Start", {"main.py": "A = 1\n"})
    message = f"{subject.format('deffered')} (#4)\n\n* {subject.format('defered')}\n\n* Black formatting"
    commit = repo.commit(message, {"mail.py": QUEUE})
    knowledge = repo.corpus().knowledge
    assert knowledge.evidence[commit].reason
    assert bool(knowledge.decision_of[commit].reason) == is_reason


def test_a_new_page_of_the_manual_is_no_decision_and_explains_no_configuration(repo):
    repo.commit("Start", {"main.py": "A = 1\n", "mkdocs.yml": "nav:\n  - index.md\n"})
    page = (
        "Since the shop is a web server, it has hooks. This allows you to run code at startup.\n\n"
        "## Hook Architecture\n\nHooks run in a task.\n\n## Usage\n\nName them in the settings.\n"
    )
    files = {"docs/hooks.md": page, "mkdocs.yml": "nav:\n  - index.md\n  - hooks.md\n"}
    commit = repo.commit("docs: add hooks page", files)
    corpus = repo.corpus()
    top = corpus.knowledge.evidence["docs/hooks.md#top"]
    assert top.reason and (top.title, top.explains) == ("hooks.md", ())
    assert not corpus.knowledge.decisions and not corpus.marks
    # The first release made a decision of the two, and its address must still lead somewhere.
    assert f"decision-{commit[:12]}" in corpus.knowledge.explained_ids


def test_the_background_under_a_heading_that_asks_why_is_not_what_was_chosen(repo):
    text = (
        "# Shop\n\n## Why a queue?\n\nMost shops started out with direct mail.\n\n"
        "We use a queue because the relay drops bursts, so that no letter is lost.\n"
    )
    repo.commit("Start", {"README.md": text})
    [decision] = repo.corpus().knowledge.decisions
    assert decision.choice is None and "drops bursts" in decision.reason.quote


@pytest.mark.parametrize(("heading", "is_offered"), [("The mail queue", True), ("Mail", False)])
def test_a_later_section_on_its_subject_is_offered_where_it_has_no_reason(repo, heading, is_offered):
    repo.commit("Start", {"main.py": "A = 1\n"})
    title = "Use a mail queue instead of threads"
    commit = repo.commit(f"{title} (#4)", {"mail.py": QUEUE})
    repo.commit("Release 1.0", {"CHANGELOG.md": f"# Changelog\n\n## 1.0\n\n- {title} (#4)\n"})
    why = "Since the relay drops bursts, we had to put letters in a table."
    repo.commit("Write a manual", {"docs/mail.md": f"# Manual\n\n## {heading}\n\n{why}\n"})
    page = page_of(repo, commit)
    assert "## Why" not in page
    assert (why in page, "The reason is not recorded" not in page) == (is_offered, is_offered)
