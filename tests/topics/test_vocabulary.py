import pytest

from wikigen.topics.vocabulary import Spellings, all_terms, key_of, prominence


@pytest.mark.parametrize("words", [["handlers"], ["get", "data"], ["after", "login"], ["a", "b", "c"], []])
def test_words_that_any_program_has_name_nothing(words):
    assert key_of(words) == ()


def test_code_and_prose_meet():
    assert key_of(["auth"]) == key_of(["Authentication"])
    assert key_of(["refresh", "feeds"]) == key_of(["Feed", "refresh"])
    assert all_terms("GoogleReaderHandler").issuperset(key_of(["googlereader"]))


def test_a_name_is_about_its_last_noun():
    user = key_of(["user"])
    assert prominence("CreateUser", user) > prominence("UserMetrics", user) > prominence("CountByUser", user)


def test_a_topic_is_spelt_as_the_project_spells_it():
    spellings = Spellings(
        ["Refresh feeds sooner", "Refresh feeds at night", "Log each feed refresh", "Add OPML"]
    )
    assert spellings.best(key_of(["refresh", "feed"]), [], "refresh") == "feed refresh"
    assert spellings.best(key_of(["opml"]), ["opml"]) == "OPML"
