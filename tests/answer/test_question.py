import pytest

from wikigen.answer.question import read_question


@pytest.mark.parametrize(
    ("text", "asks_why"),
    [
        ("What is the entry point of the CLI?", False),
        ("How is the HTTP reason phrase set?", False),
        ("What is the point of the cache?", True),
        ("What is the reason for the pause?", True),
        ("What is the reason retries are capped?", True),
    ],
)
def test_a_word_inside_a_term_does_not_ask_why(text, asks_why):
    assert (read_question(text, "shop").intent == "why") == asks_why


def test_a_language_that_is_spelt_with_signs_keeps_its_name():
    assert "cpp" in read_question("Where is the C++ parser?", "shop").terms
