import pytest

from wikigen.model.files import SourceFile
from wikigen.text.recipes import lists_all_recipes, read_ci_commands, read_recipes


def file(path, text):
    return SourceFile(path, "", text, "support")


@pytest.mark.parametrize(
    ("path", "text", "commands"),
    [
        ("Makefile", "CC := gcc\n.PHONY: a\na b: c\n\tcc\nX ::= 1\n", ["make a", "make b"]),
        (
            "justfile",
            "x := 'a:b'\nalias t := test\n@test *args='a': env\n  pytest\n",
            ["just t", "just test"],
        ),
        ("package.json", '{"test": 1, "scripts": {"test": "mocha"}}', ["yarn run test"]),
        ("tox.ini", "[testenv]\n[testenv:docs]\n", ["tox -e docs"]),
        ("pyproject.toml", "[tool.tox.env.style]\n", ["tox -e style"]),
        ("package.json", "{", []),
    ],
)
def test_recipes(path, text, commands):
    assert [one.command for one in read_recipes(file(path, text), ["yarn.lock"])] == commands


@pytest.mark.parametrize(
    ("text", "is_all"), [("a:\n\techo $x: 1\n", True), ("include x.mk\n", False), ("test-%:\n", False)]
)
def test_a_makefile_may_have_more_recipes_than_it_names(text, is_all):
    assert lists_all_recipes(file("Makefile", text)) == is_all


def test_ci_commands_come_with_their_step_and_line():
    text = "steps:\n- name: pytest\n  run: |\n    # First.\n    a \\\n      -b\n    c\n- run: 'd'\n"
    found = [(one.line, one.text, one.step) for one in read_ci_commands(file("ci.yml", text))]
    assert found == [(5, "a \\\n      -b", "pytest"), (7, "c", "pytest"), (8, "d", "")]
