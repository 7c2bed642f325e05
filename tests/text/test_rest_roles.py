import pytest

from wikigen.text.rest_roles import without_roles


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("Use :meth:`~flask.Flask.run` or :py:attr:`.debug`.", "Use `run` or `debug`."),
        ("See :ref:`the factory\n  <app-factory>` and :doc:`cli`.", "See the factory and cli."),
        ("Fixed. :issue:`12`, :pr:`13`, :pep:`8`", "Fixed. #12, #13, PEP 8"),
        ("Read `the FAQ <https://example.com>`_ and `Click`_.", "Read the FAQ and Click."),
        ("It was cut in :class:`~flask.Requ", "It was cut in `Requ`"),
        ("Write ``:class:`` or `a` and `_b`, at 10:30:`now`.", None),
    ],
)
def test_a_role_is_shown_as_its_words(written, shown):
    assert without_roles(written) == (shown or written)
