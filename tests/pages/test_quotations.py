"""A quotation is whole, is shown as it was written, and is credited to whoever wrote it."""

import pytest

from tests.pages.support import Written, function
from wikigen.git.forge import forge_of
from wikigen.pages.linker import Linker
from wikigen.pages.quotes import Quoter, opening_of
from wikigen.render.markup import html_of, markdown_of
from wikigen.sources.documents import tells_of_the_name
from wikigen.sources.markup import plain
from wikigen.text.sentences import sentence_start

README = """
    # Tram

    ## Why a queue?

    We use a queue because the relay drops bursts,
    so that no letter is lost.

    Each shop has its own queue.

    ## Why is it called “Tram”?

    We use this name because it runs on Rail, so that the two make a pair.
    """
CODE = """
    def load(text):
        # Replace $$ with __TRAM_DOLLAR_SIGN__ to prevent os.expandvars from treating "$$" as if it was an
        # environment variable. This is needed because passwords may have a literal "$" in them.
        return text.replace("$$", "__TRAM_DOLLAR_SIGN__")
    """
WIKI = "http://example.com/wiki/Tram_(vehicle)"


def quoting(repo):
    pages = Written(repo)
    linker = Linker(pages.corpus, pages.outline, forge_of(None, pages.settings))
    return pages, linker, Quoter(pages.corpus, linker)


@pytest.mark.parametrize(
    ("old", "new", "editor", "credit"),
    [
        ("its own queue", "its own mail queue", "Editor", " · Founder · 2024-01-01"),
        ("letter is lost", "letter or bill is lost", "Editor", ""),
        ("relay drops", "mail relay drops", "Editor", ""),
        ("letter is lost", "letter or bill is lost", "Founder", " · Founder"),
    ],
)
def test_a_quotation_is_credited_to_who_wrote_all_of_it(repo, old, new, editor, credit):
    repo.commit("Start", {"README.md": README}, author="Founder")
    repo.commit("Reword", {"README.md": README.replace(old, new)}, author=editor)
    pages, _, _ = quoting(repo)
    [decision] = pages.corpus.knowledge.decisions
    assert decision.title == "Why a queue?"
    assert f"— docs `README.md:5`{credit}\n" in pages.text(f"decision:{decision.id}")
    # Answers have only the record, from which they may quote any part of the section.
    assert decision.reason.author == ("Founder" if editor == "Founder" else None)


@pytest.mark.parametrize(("heading", "decisions"), [("Why a queue?", 1), ("Why is it called “Tram”?", 0)])
def test_the_origin_of_the_name_is_no_decision(repo, heading, decisions):
    text = f"# Tram\n\n## {heading}\n\nWe use a queue because the relay drops bursts, so that none is lost.\n"
    repo.commit("Start", {"README.md": text})
    assert len(repo.corpus().knowledge.decisions) == decisions


@pytest.mark.parametrize(
    ("heading", "is_on_the_name"),
    [
        ("Why is it called “Tram”?", True),
        ("Why is Tram called Tram?", True),
        ("Why is the project called Tram?", True),
        ("Why is the app called twice?", False),
        ("Why Is the App Called Twice?", False),
        ("Why Is It Called “Tram”?", True),
        ("Why call the library Tram?", True),
        ("Why name it tram?", True),
        ("Why is it called Firefly?", True),
        ("Why name the project tram?", True),
        ("Why name the package explicitly?", False),
        ('Why call the library "manually" in tests?', False),
        ("Why call this function?", False),
        ("Why is it called everywhere?", False),
        ("Why did you call it twice?", False),
        ("Why call the library directly?", False),
        ("Why Call the Library Directly?", False),
        ("Why call it twice?", False),
        ("Why the name?", True),
        ("Where does the name come from?", True),
        ("Origin of the name", True),
        ("Why is it called twice?", False),
        ("Why is the option named retries?", False),
        ("Why the name is part of the key", False),
    ],
)
def test_headings_on_the_name_of_the_project(heading, is_on_the_name):
    assert tells_of_the_name(heading) == is_on_the_name


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("A new {@code Path} is made.", "A new `Path` is made."),
        ("Takes {@code int\n * size} at most.", "Takes `int` `size` at most."),
        ("Takes {@code int\n /// size} at most.", "Takes `int` `size` at most."),
        ("Makes a {@link\n // Depot} anew.", "Makes a `Depot` anew."),
        ("Makes a {@link\n * Depot} anew.", "Makes a `Depot` anew."),
        ("See {@link Depot#open(int, String)} too.", "See `Depot#open(int, String)` too."),
        ("A table of {@linkplain Entry\n * directory\n * entries}.", "A table of directory entries."),
        ("See {@link https://example.org/a the plan}.", "See [the plan](https://example.org/a)."),
    ],
)
def test_javadoc_tags_are_markup(repo, written, shown):
    repo.commit("Start", {"tram.py": function("go")})
    text = quoting(repo)[1].text(written, comment=True)
    assert markdown_of(text, "") == shown
    parts = (getattr(part, "markup", None) or getattr(part, "text", part) for part in text.parts)
    assert "".join(parts) == written


def test_links_with_parentheses_and_blank_code_are_kept(repo):
    repo.commit("Start", {"tram.py": function("go")})
    _, linker, _ = quoting(repo)
    address = WIKI.replace("(", "%28").replace(")", "%29")
    assert markdown_of(linker.text(f"A [tram]({WIKI}) (big)."), "") == f"A [tram]({address}) (big)."
    assert markdown_of(linker.text(f"A [`car`]({WIKI})."), "") == "A `car`."
    assert markdown_of(linker.text(f"(See {WIKI})."), "").endswith(f"]({address})).")
    assert markdown_of(linker.text("(See http://example.com/a)."), "").endswith("(http://example.com/a)).")
    assert plain(f"A [tram]({WIKI}) runs") == "A tram runs"
    blank = linker.text("Both ` ` and `/` go.")
    assert markdown_of(blank, "") == "Both ` ` and `/` go."
    assert "<code>&nbsp;</code>" in html_of(blank, "")


def test_a_comment_is_quoted_from_the_start_of_its_sentence(repo):
    repo.commit("Start", {"tram.py": CODE})
    pages, _, quoter = quoting(repo)
    [comment] = (item for item in pages.corpus.knowledge.evidence.values() if item.kind == "comment")
    shown = markdown_of(quoter.reason(comment), "")
    assert shown.startswith("> Replace $$ with") and "as if it was an environment variable." in shown
    assert "`tram.py:2`" in shown


def test_a_description_does_not_begin_in_the_middle_of_a_sentence():
    doc = '"""Warning: this is slow, so for many stops do\n    it differently.\n    """'
    start, end = opening_of(doc, 200)
    assert doc[start:end] == "Warning: this is slow, so for many stops do\n    it differently."
    assert opening_of('"""\n:param stop: the stop at which the\n    tram is awaited\n"""', 200) is None


@pytest.mark.parametrize(
    "above", ["for stop in all_stops or none", "# stops = all of the stops", "# It is all done here.", ""]
)
def test_code_and_finished_sentences_are_not_drawn_into_a_quotation(above):
    text = f"{above}\n# skipped, because it is closed"
    assert sentence_start(text, text.index("skipped")) == text.index("skipped")


def test_the_item_above_is_not_drawn_into_a_quotation_but_the_start_of_a_starred_comment_is(repo):
    items = "* add a page for the timetable\n* use a queue because the relay drops bursts of letters\n"
    repo.commit("Start", {"CHANGELOG.md": f"## 1.0.0 - 2024-01-01\n\n{items}", "tram.py": function("go")})
    pages, _, quoter = quoting(repo)
    [entry] = (item for item in pages.corpus.knowledge.evidence.values() if item.reason)
    assert markdown_of(quoter.reason(entry), "").startswith("> use a queue because")
    comment = "/**\n" + " * Done.\n" * 20 + " * The tram goes past a stop that is\n * skipped.\n */"
    assert sentence_start(comment, comment.index("skipped")) == comment.index("The tram")
