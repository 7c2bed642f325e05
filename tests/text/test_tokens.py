import pytest

from wikigen.text.tokens import code_terms, terms, topic_terms


@pytest.mark.parametrize("stems_of", [terms, topic_terms, code_terms])
@pytest.mark.parametrize(("one", "many"), [("retry", "retries"), ("process", "processes")])
def test_a_plural_has_the_stem_of_its_singular(stems_of, one, many):
    assert stems_of(one) and stems_of(one) == stems_of(many)
