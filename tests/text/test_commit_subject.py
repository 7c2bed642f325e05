import pytest

from wikigen.text.commit_subject import (
    change_kind,
    chosen_terms,
    dropped_terms,
    has_upkeep_type,
    headline,
    removes,
    says_it_adds,
)


@pytest.mark.parametrize(
    ("title", "kind"),
    [
        ("Release 2.0.1", "chore"),
        ("style: wrap long lines", "chore"),
        ("Bump lodash to 4.17.21", "chore"),
        ("Remove whitespace from foo.py", "chore"),
        ("Run black", "chore"),
        ("修正错别字", "chore"),
        ("docs: explain the cache", "upkeep"),
        ("fix(types): narrow the result", "upkeep"),
        ("fix: handle an empty cart", "repair"),
        ("Add an export", "change"),
        ("[core] Use one parser instead of two", "choice"),
    ],
)
def test_the_kind_of_a_change(title, kind):
    assert change_kind(title) == kind


@pytest.mark.parametrize(
    "title",
    [
        "Start using TLS 1.3 by default",
        "Use a PEG grammar instead of LL(1)",
        "Preserve whitespace in signed payloads",
        "Publish events with a schema version",
    ],
)
def test_a_word_that_chores_use_does_not_make_one(title):
    assert change_kind(title) != "chore"


@pytest.mark.parametrize(
    ("title", "shown"),
    [
        ("feat(cart): keep totals in `cents` (#12)", "cart: keep totals in cents"),
        ("[svn r12] don't sort keys.", "Don't sort keys"),
        ("`tojson` is safe by default", "tojson is safe by default"),
        (
            "Removed the handler cache because it gave wrong results for some hierarchies of errors",
            "Removed the handler cache",
        ),
    ],
)
def test_headline(title, shown):
    assert headline(title) == shown


@pytest.mark.parametrize(
    "title",
    [
        "Replace Kafka with a table",
        "Use a table instead of Kafka",
        "Move from Kafka to a table",
        "Drop Kafka",
    ],
)
def test_what_one_title_drops_another_chose(title):
    assert dropped_terms(title) == chosen_terms("Use Kafka for the queue") == {"kafka"}


@pytest.mark.parametrize("emoji", ["✨ ", "♻️ ", "🧑‍💻", ":sparkles: ", "⬆️ 🔒 "])
def test_an_emoji_does_not_hide_the_type(emoji):
    assert (
        headline(f"{emoji}feat: add an export") == headline(f"feat: {emoji}add an export") == "Add an export"
    )
    assert change_kind(f"{emoji}fix: an empty cart") == "repair"
    assert has_upkeep_type(f"{emoji}docs: the cache") and says_it_adds(f"{emoji}feat: an export")
    assert removes(f"{emoji}Remove the fax")


def test_a_role_is_not_an_emoji():
    assert headline(":func:`send` takes a list") == "send takes a list"
