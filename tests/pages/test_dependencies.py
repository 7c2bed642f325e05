"""Who is said to use whom, and what the parts are called."""

import pytest

from tests.pages.support import Written, function
from tests.support.repos import Repo
from wikigen.graph.memory import MemoryGraph
from wikigen.graph.stores import whole_graph
from wikigen.llm.page_inputs import plan_inputs
from wikigen.model.pages import Statement
from wikigen.pages.dependencies import runtime_externals

HEADER = "// Kit is {} small toolbox for settings.\n// It reads them from anywhere.\n\npackage kit\n\n"


def go_function(name, *statements):
    body = [*statements, *(f"println({number})" for number in range(40))]
    return f"func {name}() {{\n" + "".join(f"\t{line}\n" for line in body) + "}\n"


def codec(package):
    method = 'type Codec struct{}\n\nfunc (Codec) Encode() string { return "" }\n\n'
    return f"package {package}\n\n{method}{go_function('pad')}"


@pytest.fixture(scope="module")
def kit_repo(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("kit") / "kit")
    imports = 'import (\n\t"x.io/kit/internal/codecs/json"\n\t"x.io/kit/internal/codecs/yaml"\n)\n\n'
    files = {
        "go.mod": "module x.io/kit\n",
        "kit.go": HEADER.format("a")
        + 'import "x.io/kit/internal/flags"\n\n'
        + go_function("Load", "Pick()", "tidy()", "println(flags.Fast)"),
        "util.go": HEADER.format("an") + go_function("tidy"),
        "encoding.go": f"package kit\n\n{imports}type Encoder interface {{\n\tEncode() string\n}}\n\n"
        + go_function("Pick", "_ = json.Codec{}", "_ = yaml.Codec{}"),
        "remote.go": "package kit\n\n" + go_function("Dial"),
        **{f"{name}.go": "package kit\n\n" + go_function(name) for name in ("east", "west", "up", "down")},
        "remote/remote.go": 'package remote\n\nimport "x.io/kit"\n\n'
        + 'type Wire struct{}\n\nfunc (Wire) Encode() string { return "" }\n\nvar _ kit.Encoder = Wire{}\n\n'
        + go_function("Start", "kit.Dial()"),
        "internal/codecs/json/codec.go": codec("json"),
        "internal/codecs/yaml/codec.go": codec("yaml"),
        "internal/flags/on.go": "//go:build fast\npackage flags\nconst Fast = true",
        "internal/flags/off.go": "package flags\nconst Fast = false",
        "internal/flags/doc.go": "package flags",
        "internal/testutil/paths.go": "package testutil\nfunc Temp() {}",
        "kit_test.go": 'package kit\n\nimport "x.io/kit/internal/testutil"\n\n'
        + go_function("TestLoad", "testutil.Temp()"),
    }
    repo.commit("Start", files)
    return repo


@pytest.fixture(scope="module")
def kit(kit_repo):
    return Written(kit_repo)


def test_a_type_does_not_use_an_interface_that_it_only_satisfies(kit):
    assert "- encoding uses codecs\n" in kit.text("overview")
    assert "codecs uses" not in kit.text("overview")
    page = kit.text("module:internal/codecs/json/codec.go")
    assert "What it uses" not in page
    # These are kit.go and remote/remote.go, and not the other codec.
    assert "1 module uses it directly, and 2 more through that one" in page
    impact = kit.text("module:encoding.go", "What a change would affect")
    assert "implemented in `json/codec.go` and `yaml/codec.go`." in impact
    assert "`remote/remote.go` · uses `Encoder`" in impact


def test_parts_have_names_of_their_own_at_the_addresses_that_they_had(kit):
    names = {part.slug: part.name for part in kit.outline.subsystems}
    assert {names["remote"], names["remote--2"]} == {"remote.go", "remote/"}
    assert names["core"] == "flags and testutil"


def test_prose_stays_with_a_part_that_is_renamed(kit_repo, kit):
    prose = {"subsystem:core": (Statement("It holds the flags.", "summary", ()),)}
    assert "It holds the flags." in Written(kit_repo, kit.corpus, prose).pages["subsystem:core"].summary
    tiers = plan_inputs(kit.corpus, MemoryGraph(*whole_graph(kit.corpus)), kit.outline)
    # A kept sentence holds only while the names in it are known.
    assert "core" in next(one.names for tier in tiers for one in tier if one.page == "subsystem:core")


def test_a_helper_of_the_tests_does_not_describe_its_part(kit):
    assert "Sets `Fast`; imported by `kit.go`." in kit.text("subsystem:core")
    assert "Defines `Temp`; imported by tests." in kit.text("module:internal/testutil/paths.go")


def test_a_repeated_header_describes_only_the_module_that_it_names(kit):
    assert "small toolbox" in kit.text("module:kit.go")
    assert "small toolbox" not in kit.text("module:util.go")


def test_a_decorator_does_not_use_what_it_is_put_on(repo):
    guard = "def admin(view):\n    def check():\n        return view()\n\n    return check\n"
    views = f"from shop.guard import admin\n\n\n@admin\n{function('create')}{function('home', 'create')}"
    repo.commit("Start", {"shop/guard.py": guard, "shop/views.py": views})
    pages = Written(repo)
    edges = {(edge.source, edge.target) for edge in pages.corpus.code.edges}
    assert ("shop/guard.py::admin.check", "shop/views.py::create") in edges
    assert "Used here by `home`." in pages.text("module:shop/views.py")
    assert "Used elsewhere" not in pages.text("module:shop/views.py")
    assert "What it uses" not in pages.text("module:shop/guard.py")


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (
            "src/go.ts",
            "import type {\n  A,\n} from '@checks/types';\nimport type {B} from 'wire';\n"
            "import {send} from 'wire/http';\nexport function go(a: A, b: B) { send(a, b); }\n",
        ),
        (
            "go.py",
            "import typing\nimport wire\n\nif typing.TYPE_CHECKING:\n    import wire.http\n\n"
            f"    from checks import A\n\n{function('go', 'wire.send')}",
        ),
    ],
)
def test_a_package_that_gives_only_types_is_not_used(repo, path, text):
    repo.commit("Start", {path: text})
    pages = Written(repo)
    assert len(pages.corpus.code.externals[path]) == 2
    assert "From outside, the product uses `wire`." in pages.text("architecture")


def test_long_lists_of_imports_are_read_to_their_end(repo):
    names = ", ".join(f"part{number}" for number in range(60))
    text = f"import {names}, wire\n\nif TYPE_CHECKING:\n    import checks, wire\n\n{function('go')}"
    # The word makes the imports be searched for a name that is not among them, which must not backtrack.
    text += "\n# No checks are run here.\n"
    repo.commit("Start", {"go.py": text})
    found = runtime_externals(repo.corpus(), "go.py")
    assert "wire" in found and "checks" not in found


def test_a_caller_that_has_the_name_of_a_decorator_is_still_a_user(repo):
    view = "from api import items\n\n\nclass View:\n    def get(self):\n        return items()\n"
    repo.commit("Start", {"api.py": f'import app\n\n\n@app.get("/")\n{function("items")}', "view.py": view})
    assert "Used elsewhere by `View" in Written(repo).text("module:api.py")


def test_a_repeated_tag_or_heading_is_no_repeated_header(repo):
    script = "/**\n * @file\n *\n * Reads the {} from disk.\n */\n\nexport function go() {{}}\n"
    repo.commit("Start", {"one.js": script.format("timetable"), "two.js": script.format("fares")})
    assert "Reads the fares from disk." in Written(repo).text("module:two.js")


def test_a_header_that_a_folder_with_a_longer_name_repeats_describes_neither(repo):
    text = f'"""A small toolbox for settings."""\n\n\n{function("go")}'
    files = {
        f"kit/{folder}/{name}.py": text if name == "__init__" else function(name)
        for folder in ("store", "store_sql")
        for name in ("__init__", "read", "write")
    }
    repo.commit("Start", files)
    assert "small toolbox" not in Written(repo).text("package:kit/store")
