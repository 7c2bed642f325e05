from wikigen.storage.cache import Cache


def read(folder, keys, version="1"):
    with Cache(folder) as cache:
        return cache.shelf("words", version, str).get_many(keys), cache.warnings


def fill(folder, **values):
    with Cache(folder) as cache:
        cache.shelf("words", "1", str).put_many(values)


def test_a_value_is_found_by_its_key_and_the_version_that_made_it(tmp_path):
    fill(tmp_path, a="alpha")
    assert read(tmp_path, ["a", "b"]) == ({"a": "alpha"}, [])
    assert read(tmp_path, ["a"], version="2") == ({}, [])


def test_a_sweep_leaves_no_trace_of_what_the_build_did_not_use(tmp_path):
    fill(tmp_path, a="alpha", b="bravo")
    with Cache(tmp_path) as cache:
        cache.shelf("words", "1", str).get("a")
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
