"""Subsystems, entry points and diagrams."""

import pytest

from tests.pages.support import Written, function
from wikigen.pages.diagrams import MOST_BOXES


def test_a_flat_package_is_divided_around_its_leading_modules(repo):
    files = {
        "kit/router.py": "from kit.patterns import match\n" + function("route", "match", lines=300),
        "kit/patterns.py": function("match"),
        "kit/render.py": "from kit.escaping import escape\n" + function("draw", "escape", lines=300),
        "kit/escaping.py": function("escape"),
        "kit/fonts.py": function("load"),
        **{f"kit/{shell}_completion.py": function(shell, lines=40) for shell in ("bash", "fish", "zsh")},
        "scripts/release.py": function("release"),
    }
    repo.commit("Start", files)
    for turn in range(4):  # nothing imports the fonts, but they change with the renderer
        repo.commit(
            "Adjust", {path: files[path] + f"x = {turn}\n" for path in ("kit/render.py", "kit/fonts.py")}
        )
    assert Written(repo).parts() == {
        "router": ["kit/patterns.py", "kit/router.py"],
        "render": ["kit/escaping.py", "kit/fonts.py", "kit/render.py"],
        "completion": [f"kit/{shell}_completion.py" for shell in ("bash", "fish", "zsh")],
        "tooling": ["scripts/release.py"],
    }


def test_each_package_of_a_workspace_is_a_part_and_diagrams_stay_small(repo):
    files = {}
    for number in range(24):
        before = f"import {{ f{number - 1} }} from '../../p{number - 1}/src/index';\n" if number else ""
        files[f"packages/p{number}/package.json"] = f'{{\n  "description": "Does step {number}."\n}}\n'
        files[f"packages/p{number}/src/index.ts"] = (
            before + f"export function f{number}() {{ f{number - 1}(); }}\n"
        )
    repo.commit("Start", files)
    pages = Written(repo)
    assert set(pages.parts()) == {f"p{number}" for number in range(24)}
    assert "Does step 7." in pages.text("subsystem:p7")
    content = pages.pages["architecture"].content
    for diagram in (content["diagram"], *content["flows"]):
        assert 2 < len(diagram.boxes) <= MOST_BOXES
        assert all(box.link.address for box in diagram.boxes)


def test_folders_of_one_name_are_told_apart(repo):
    folders = ("shop/models", "shop/views", "admin/models", "admin/views")
    repo.commit("Start", {f"{folder}/{name}.py": function(name) for folder in folders for name in "ab"})
    assert set(Written(repo).parts()) == set(folders)


def test_a_part_of_a_monorepo_has_its_own_home(repo):
    files = {
        "README.md": "The whole company's code lives here.\n",
        "pay/README.md": "Pay moves money between the accounts.\n",
        "pay/Makefile": "test:\n\tpytest\n",
        "pay/ledger.py": function("post"),
        "mail/send.py": function("send"),
    }
    repo.commit("Start", files)
    pages = Written(repo, path="pay")
    home = pages.text("overview")
    assert home.startswith("# pay\n")
    assert "Pay moves money" in home
    assert "make test" in home
    assert list(pages.parts().values()) == [["pay/ledger.py"]]


@pytest.mark.parametrize(
    ("files", "entry"),
    [
        (
            {"main.go": "package main\n\nfunc main() {}\n"},
            "`main` · in `main.go`\n    A program starts here.",
        ),
        ({"site/urls.py": "urlpatterns = []\n"}, "`site/urls.py`\n    Requests are routed"),
        (
            {"lib/__init__.py": function("solve", "_a") + function("_a", "_b") + function("_b")},
            "`solve` · in `lib/__init__.py`\n    The library's users call it",
        ),
    ],
)
def test_entry_points(repo, files, entry):
    repo.commit("Start", files)
    assert entry in Written(repo).text("overview", "Entry points")


SCRIPT = function("main") + 'if __name__ == "__main__":\n    main()\n'
LIBRARY = function("solve", "_a") + function("_a", "_b") + function("_b")
JAVA = "src/main/java/org/sums"


@pytest.mark.parametrize(
    ("files", "first"),
    [
        ({"lib/__init__.py": LIBRARY, "lib/report.py": SCRIPT}, "solve"),
        ({"lib/__init__.py": LIBRARY, "lib/cli.py": SCRIPT}, "main"),
        (
            {
                f"{JAVA}/Sum.java": "package org.sums;\npublic class Sum {\n"
                "public static void solve() { a(); }\nstatic void a() { b(); }\nstatic void b() {}\n}\n",
                f"{JAVA}/examples/Main.java": "package org.sums.examples;\n"
                "public class Main {\npublic static void main(String[] words) {}\n}\n",
            },
            "Sum.solve",
        ),
    ],
)
def test_a_library_is_not_entered_by_an_example_or_a_module_that_happens_to_run(repo, files, first):
    repo.commit("Start", files)
    assert Written(repo).text("overview", "Entry points").split("`")[1] == first


def test_a_symbol_lists_what_a_change_to_it_reaches(written):
    html = written.html("module:ledger/storage/stores.py")
    assert "<summary>A change reaches 2 places within two steps</summary>" in html
    assert "Through its users: <a" in html


def test_code_that_is_not_parsed_is_owned_up_to(repo):
    repo.commit("Start", {"src/core.zig": "const a = 1;\n" * 50, "tool.py": function("only")})
    assert "The structure of 1 file (`.zig`) was not read" in Written(repo).text("overview", "Its parts")


def test_the_doc_of_a_variant_is_not_given_as_its_type_s(repo):
    code = "pub enum Step {\n  /// Jumps ahead.\n  Goto,\n}\n\n/// A run of steps.\npub struct Block;\n"
    repo.commit("Start", {"src/mir.rs": code})
    page = Written(repo).text("module:src/mir.rs")
    assert "A run of steps." in page
    assert "Jumps" not in page


def test_a_flow_follows_a_function_that_is_handed_on(repo):
    code = "package main\n\nfunc main() { spawn(serve) }\nfunc spawn(f func()) {}\nfunc serve() { read() }\n"
    code += "func read() {}\n"
    repo.commit("Start", {"main.go": code})
    (flow,) = Written(repo).pages["architecture"].content["flows"]
    assert {box.link.text for box in flow.boxes} == {"main", "spawn", "serve", "read"}


def test_class_hierarchies_are_inline_svg_with_links(written):
    html = written.html("module:ledger/storage/stores.py")
    assert 'aria-label="The family of Store"' in html
    assert '<a href="../../../source/ledger/storage/stores.py.html#L13" aria-label="MemoryStore">' in html


def test_a_module_joins_no_part_that_it_has_nothing_particular_to_do_with(repo):
    files = {f"kit/{name}.py": function(name, lines=200) for name in ("android", "unix", "windows")}
    files |= {
        "kit/unix.py": "from kit.users import home\n" + function("unix", "home", lines=200),
        "kit/users.py": "from kit.passwd import read\n" + function("home", "read"),
        "kit/passwd.py": function("read"),
        "kit/__main__.py": '"""Prints a report."""\n' + function("main", lines=9),
        "kit/version.py": function("number"),
        "kit/colours.py": function("red"),
    }
    repo.commit("Start", files)
    for turn in range(4):
        swept = ("kit/__main__.py", "kit/android.py", "kit/unix.py", "kit/windows.py")
        repo.commit("Add a folder", {path: files[path] + f"x = {turn}\n" for path in swept})
    pages = Written(repo)
    assert pages.parts() == {
        "android": ["kit/android.py"],
        "unix": ["kit/passwd.py", "kit/unix.py", "kit/users.py"],
        "windows": ["kit/windows.py"],
        "other kit modules": ["kit/__main__.py", "kit/colours.py", "kit/version.py"],
    }
    assert "Prints a report" not in pages.text("subsystem:other-kit-modules").partition("## Modules")[0]


@pytest.mark.parametrize(("imports", "name"), [("", "billing and mail"), ("import shop.mail\n", "billing")])
def test_a_few_loose_modules_go_by_the_largest_only_if_they_work_with_it(repo, imports, name):
    files = {"shop/web/views.py": function("show", lines=40), "shop/mail.py": function("send")}
    repo.commit("Start", files | {"shop/billing.py": imports + function("bill", lines=30)})
    pages = Written(repo)
    assert pages.parts()[name] == ["shop/billing.py", "shop/mail.py"]
    assert pages.pages["subsystem:billing"].title == name
