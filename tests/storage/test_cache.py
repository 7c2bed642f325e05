import pytest

from wikigen.storage import cache as cache_module
from wikigen.storage.cache import Cache


def read(folder, keys, version="1"):
    with Cache(folder) as cache:
        return cache.table("words", str, version).get_many(keys), cache.warnings


def fill(folder, **values):
    with Cache(folder) as cache:
        cache.table("words", str, "1").put_many(values)


def test_a_value_is_found_by_its_key_and_the_version_that_made_it(tmp_path):
    fill(tmp_path, a="alpha")
    assert read(tmp_path, ["a", "b"]) == ({"a": "alpha"}, [])
    assert read(tmp_path, ["a"], version="2") == ({}, [])


def test_a_sweep_leaves_no_trace_of_what_the_build_did_not_use(tmp_path):
    fill(tmp_path, a="alpha", b="bravo")
    with Cache(tmp_path) as cache:
        cache.table("words", str, "1").get_many(["a"])
        cache.sweep()
    assert read(tmp_path, ["a", "b"]) == ({"a": "alpha"}, [])
    assert b"bravo" not in (tmp_path / "words.sqlite").read_bytes()


def test_a_changed_byte_is_noticed(tmp_path):
    fill(tmp_path, a="alpha")
    file = tmp_path / "words.sqlite"
    file.write_bytes(file.read_bytes().replace(b"alpha", b"alphA"))
    found, [warning] = read(tmp_path, ["a"])
    assert found == {} and "damaged" in warning
    assert read(tmp_path, ["a"]) == ({}, [])


def test_only_what_is_missing_is_computed_and_a_killed_run_keeps_its_batches(tmp_path, monkeypatch):
    monkeypatch.setattr(cache_module, "SAVED_TOGETHER", 2)
    keys, asked = {word: word for word in "abcde"}, []

    def killed(words):
        yield from ((word, word.upper()) for word in words[:3])
        raise KeyboardInterrupt

    def whole(words):
        asked.extend(words)
        return ((word, word.upper()) for word in words)

    with pytest.raises(KeyboardInterrupt), Cache(tmp_path) as cache:
        cache.memoize("words", str, keys, killed)
    with Cache(tmp_path) as cache:
        assert list(cache.memoize("words", str, keys, whole).values()) == list("ABCDE")
    assert asked == list("cde")


def test_a_map_computes_again_only_the_run_that_has_changed(tmp_path):
    def shouted(words):
        computed = []

        def shout(word):
            computed.append(word)
            return word.upper()

        with Cache(tmp_path) as cache:
            assert list(cache.map("shouts", str, shout, iter(words))) == [word.upper() for word in words]
            cache.sweep()
        return computed

    words = [f"word {number}" for number in range(3000)]
    assert shouted(words) == words
    assert shouted(words) == []
    again = shouted([*words[:100], "newcomer", *words[100:]])
    assert "newcomer" in again and len(again) < len(words) / 5
    shouted(words)
    assert b"NEWCOMER" not in (tmp_path / "shouts.sqlite").read_bytes()


def test_a_table_that_builds_no_longer_use_is_dropped(repo):
    repo.commit("Start", {"a.py": "A = 1\n"})
    repo.build()
    fill(repo.wiki / "cache", a="since excluded")
    repo.commit(
        "Go on", {"README.md": "See ADR \uff11.\n", "a.py": "# As in ADR \uff11, because it is so.\nA = 2\n"}
    )
    repo.build()
    assert not (repo.wiki / "cache/words.sqlite").exists()
    assert (repo.wiki / "cache/code.sqlite").exists()
