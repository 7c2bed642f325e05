"""The topics change little when the repository changes little."""

import pytest

from tests.pages.support import Written, function


def module(word, name, lines=20):
    steps = [f"{step}_{name}_{word}" for step in ("lift", "turn")]
    return function(f"drive_{name}_{word}", *steps, lines=lines) + "".join(
        function(step, lines=lines) for step in steps
    )


def documented(*words):
    return {
        f"docs/{word}.md": f"# {word.title()}\n\nThis page tells how the {word} work, and why.\n"
        for word in words
    }


def names(repo):
    return {topic.name for topic in Written(repo).outline.topics}


def test_a_loose_file_more_does_not_make_the_whole_package_one_family(repo):
    words = ("valves", "gauges", "burners", "flues")
    files = {f"boiler/{word}/{name}.py": module(word, name) for word in words for name in ("hot", "cold")}
    files |= {f"boiler/loose{n}.py": function(f"other{n}") for n in range(3)}
    repo.commit("Start", files | documented(*words))
    before = names(repo)
    assert before >= {word.title() for word in words}
    repo.commit("Add a shim", {"boiler/shim.py": function("patch")})
    assert names(repo) == before


@pytest.mark.parametrize("lines", [28, 36])
def test_a_wide_word_stays_when_a_topic_inside_it_grows_past_half_of_it(repo, lines):
    files = {
        "boiler/pipes/steam.py": module("steam", "hot", lines),
        "boiler/pipes/water.py": module("water", "cold", 30),
        "boiler/other.py": "".join(function(f"other{n}", lines=14) for n in range(15)),
        "tests/test_steam.py": "def test_steam():\n    pass\n",
        "docs/steam.md": "# Steam\n\nSteam carries the heat to the rooms upstairs.\n",
    }
    repo.commit("Start", files | documented("pipes"))
    assert names(repo) >= {"Steam", "Pipes"}
