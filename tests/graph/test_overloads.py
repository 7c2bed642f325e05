"""A name that has several definitions in one scope."""

import pytest

from tests.support.repos import Repo

REASON = "The text is stripped because the scanner pads every label with spaces that break the lookup."
RETRY = "Wait a second first, because the printer drops any job that arrives while it is warming up."
PLAIN = "def clean(text): return text\n\n\ndef parse(text):\n    return clean(text)\n"
STUBS = """import typing as t


def clean(text): return text


@t.overload
def parse(text: str) -> str: ...
@t.overload
def parse(text: bytes) -> bytes: ...
def parse(text):
    return clean(text)
"""
FILES = {
    "labels.py": STUBS.replace("    return clean(text)", f"    # {REASON}\n    return clean(text.strip())"),
    "use.py": "from labels import parse\n\n\ndef load(text):\n    return parse(text)\n",
    "box.py": f"""
        def check(size): return size

        class Box:
            @property
            def size(self): return self._size
            @size.setter
            def size(self, size):
                # {RETRY}
                self._size = check(size)
        """,
    "typed.py": """
        from typing import TYPE_CHECKING

        def draw(): return 1
        if TYPE_CHECKING:
            def paint() -> int: ...
        else:
            def paint(): return draw()
        """,
    "format.ts": """
        function pad(value: any) { return value; }
        /** Turns a value into the text on a label. */
        export function format(value: string): string;
        export function format(value: number): string;
        export function format(value: any) { return pad(value); }
        export function print() { return format(1); }
        """,
    "Till.java": """
        class Till {
            void add(String code) {}
            void add(int cents, int count) { round(); }
            void add(int cents, int count, int tax) { add(cents, count); }
            void round() {}
            void sell() { add(1, 2); }
        }
        """,
    "Cart.cs": """
        class Cart {
            void Put(string code) {}
            void Put(int cents, int count) { Sum(); }
            void Sum() {}
            void Fill() { Put(1, 2); }
            void Scan() { Put("a"); }
        }
        """,
    "shelf.kt": """
        fun stock(code: String) {}
        fun stock(row: Int, count: Int) { tally() }
        fun tally() {}
        fun deliver() { stock(1, 2) }
        """,
    "scale.cpp": """
        void tare() {}
        void weigh(int grams) {}
        void weigh(int grams, int count) { tare(); }
        void price() { weigh(1, 2); }
        """,
    "beep.c": """
        void beep(void);
        void tone(void) {}
        void scan(void) { beep(); }
        void beep(void) { tone(); }
        """,
    "door.rs": """
        fn latch() {}
        #[cfg(unix)]
        fn open() {}
        #[cfg(windows)]
        fn open() { latch(); }
        """,
}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("overloads") / "shop")
    repo.commit("Start", FILES)
    return repo, repo.build()


def ids(nodes):
    return [node["id"] for node in nodes]


@pytest.mark.parametrize(
    ("caller", "name", "callee"),
    [
        ("load", "parse", "clean"),
        ("load", "labels.py::parse", "clean"),
        ("print", "format.ts::format", "pad"),
        ("sell", "Till.add", "round"),
        ("Fill", "Cart.Put", "Sum"),
        ("deliver", "stock", "tally"),
        ("price", "weigh", "tare"),
        ("scan", "beep.c::beep", "tone"),
    ],
)
def test_a_plain_name_has_the_edges_of_all_its_definitions(shop, caller, name, callee):
    _, wiki = shop
    assert caller in [node["name"] for node in wiki.impact(name)["affected"]]
    assert f"{caller}`" in wiki.ask(f"What calls {name}?")["answer"]
    assert len(wiki.path(caller, name)["edges"]) == 1
    onwards = wiki.path(name, callee)
    assert [(edge["source"], edge["target"]) for edge in onwards["edges"]] == [tuple(ids(onwards["nodes"]))]
    assert wiki.ask(f"How does {name} reach {callee}?")["status"] == "answered"


def test_the_callers_of_overloads_are_not_given_as_complete(shop):
    _, wiki = shop
    for name in ("Till.add", "Till.add#2", "Cart.Put#1"):
        assert "cannot be resolved" in wiki.ask(f"What calls {name}?")["answer"]
    assert "cannot be resolved" not in wiki.ask("What calls Till.round?")["answer"]


def test_definitions_under_a_condition_are_all_followed(shop):
    _, wiki = shop
    assert ids(wiki.path("open", "latch")["nodes"]) == ["door.rs::open#2", "door.rs::latch"]
    assert ids(wiki.path("paint", "paint")["nodes"]) == ["typed.py::paint#2"]
    assert "`draw`" in wiki.ask("What does paint call?")["answer"]


def test_a_number_means_that_definition_alone(shop):
    _, wiki = shop
    for first in ("Till.java::Till.add#1", "Till.add#1", "labels.py::parse#2", "Till.add#3"):
        assert wiki.impact(first)["affected"] == []
    assert "Till.java::Till.add#3" in ids(wiki.impact("Till.java::Till.add#2")["affected"])
    assert ids(wiki.path("Till.add#3", "Till.add")["nodes"])[-1] == "Till.java::Till.add#2"


def test_why_is_about_the_implementation_or_else_an_overload(shop):
    _, wiki = shop
    for answer in (wiki.why("parse"), wiki.why("labels.py::parse"), wiki.ask("Why does `parse` exist?")):
        assert answer["citations"][0]["quote"] == REASON
        assert "definition of that name" not in answer["answer"]
    of_setter = wiki.why("Box.size")
    assert of_setter["citations"][0]["quote"] == RETRY
    assert "definition of that name at box.py:" in of_setter["answer"]
    assert wiki.why("Box.size#1")["status"] == "not_recorded"


def test_a_page_shows_the_implementation_with_the_users_of_all(shop):
    repo, _ = shop
    pages = {name: (repo.wiki / f"site/modules/{name}.md").read_text() for name in ("labels.py", "format.ts")}
    assert "def parse(text)`" in pages["labels.py"] and "text: str" not in pages["labels.py"]
    assert "value: any" in pages["format.ts"] and "the text on a label" in pages["format.ts"]
    till = next(repo.wiki.glob("site/modules/Till.java*.md")).read_text()
    assert "Used here by [`Till.sell`]" in till


def test_a_note_stays_with_the_body_when_stubs_take_its_id(repo):
    notes = '[[notes]]\ntarget = "labels.py::parse"\ntext = "Before the stubs."\n'
    repo.commit("Start", {"labels.py": PLAIN, "wikigen.toml": notes})
    repo.commit(
        "Type it", {"labels.py": STUBS.replace("(text):\n    return clean(text)", "(raw):\n    pass")}
    )
    notes += '[[notes]]\ntarget = "labels.py::parse"\ntext = "After the stubs."\n'
    notes += '[[notes]]\ntarget = "labels.py::parse#2"\ntext = "On a stub."\n'
    repo.commit("Add notes", {"wikigen.toml": notes})
    assert {note.text: note.target.name for note in repo.corpus().knowledge.notes} == {
        "Before the stubs.": "labels.py::parse#3",
        "After the stubs.": "labels.py::parse#3",
        "On a stub.": "labels.py::parse#2",
    }


def test_an_abstract_overload_is_no_stub_of_another(repo):
    sink = """
        public abstract class Sink {
            /** Writes exactly one byte and never blocks the caller. */
            public abstract void write(int one);
            public void write(byte[] all, long timeout) { for (byte one : all) write(one); }
        }
        """
    repo.commit("Start", {"Sink.java": sink})
    symbols = repo.corpus().code.symbols
    assert not symbols["Sink.java::Sink.write"].is_repeat
    assert symbols["Sink.java::Sink.write#2"].doc == ""


def test_a_body_that_ends_in_an_ellipsis_is_no_stub(repo):
    body = "    try:\n        return clean(text)\n    except (KeyError, ValueError):\n        ..."
    repo.commit("Start", {"labels.py": STUBS.replace("    return clean(text)", body)})
    assert repo.corpus().code.symbols["labels.py::parse"].implementation == "labels.py::parse#3"


def test_a_retracted_reason_does_not_return_through_an_overload(repo):
    box = "class Box:\n    def other(self):\n        return 1\n"
    repo.commit("Start", {"box.py": box})
    box += "\n    @property\n    def size(self):\n        return self._cached_size\n"
    box += "\n    @size.setter\n    def size(self, size):\n        self._cached_size = size\n"
    reason = "The size is cached because the scanner would otherwise time out on every read."
    wrong = repo.commit(f"Add Box.size\n\n{reason}", {"box.py": box})
    repo.commit("Note", {"wikigen.toml": f'[[notes]]\ntarget = "Box.size"\nretracts = ["{wrong}"]\n'})
    wiki = repo.build()
    assert wiki.why("Box.size#2")["citations"][0]["ref"] == wrong
    for answer in (wiki.why("Box.size"), wiki.ask("Why does `Box.size` exist?")):
        assert answer["status"] == "not_recorded"


def test_a_retraction_of_something_else_leaves_an_overloads_reason(repo):
    repo.commit("Start", {"box.py": FILES["box.py"]})
    other = repo.commit(f"Add a lid\n\n{REASON}", {"box.py": FILES["box.py"] + "def lid(): return 1\n"})
    repo.commit("Note", {"wikigen.toml": f'[[notes]]\ntarget = "box.py"\nretracts = ["{other}"]\n'})
    assert repo.build().why("Box.size")["citations"][0]["quote"] == RETRY


@pytest.mark.parametrize("rest", ["  # pragma: no cover", '\n        """Paints it."""'])
def test_a_stub_may_have_a_comment_or_a_docstring(repo, rest):
    code = f"if TYPE_CHECKING:\n    def paint():{rest}\n        ...\nelse:\n    def paint(): return 1\n"
    repo.commit("Start", {"typed.py": code})
    assert repo.corpus().code.symbols["typed.py::paint"].implementation == "typed.py::paint#2"


def test_an_abstract_property_is_no_stub_of_its_setter(repo):
    code = "class Box:\n    @property\n    def size(self): ...\n"
    repo.commit("Start", {"box.py": code + "    @size.setter\n    def size(self, size): check(size)\n"})
    assert not repo.corpus().code.symbols["box.py::Box.size"].is_repeat
