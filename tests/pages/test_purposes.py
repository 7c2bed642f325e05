"""Each page says what its code is for, says it once, and counts what its links lead to."""

import re
from dataclasses import replace

import pytest

from tests.pages.support import Written, function
from tests.support.repos import Repo
from wikigen.model.pages import Statement

GUIDE = """
    # Layout

    - `shop/views/`: The pages that customers see.

    | file | job |
    |---|---|
    | `forms.py` | Checks what customers type. |

    Receipts are mailed. The `shop.core.tax` module handles each region's tax.
    `util.py` contains what fits nowhere else. See `shop/models/order.py` for an example.
    """


def uses(name, *targets, times=1):
    """A module with one function for each time that it calls the targets."""
    calls = [target.rpartition(".")[2] for target in targets]
    imports = "".join(f"from shop.{t.rpartition('.')[0]} import {t.rpartition('.')[2]}\n" for t in targets)
    return imports + "".join(function(f"{name}{at or ''}", *calls, lines=30) for at in range(times))


@pytest.fixture(scope="module")
def repo(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("purposes") / "shop")
    files = {
        "docs/layout.md": GUIDE,
        "shop/views/cart.py": uses("cart", "core.tax.tax", "models.order.order", times=2),
        "shop/views/forms.py": uses("form", "core.tax.tax"),
        "shop/views/a/util.py": function("tidy"),
        "shop/core/a/util.py": function("trim"),
        "shop/core/tax.py": uses("tax", "models.order.order", times=2),
        "shop/models/order.py": uses("order", times=3),
    }
    repo.commit("Start", files)
    return repo


@pytest.fixture(scope="module")
def shop(repo):
    return Written(repo, subsystems={name: [f"shop/{name}/"] for name in ("views", "core", "models")})


@pytest.mark.parametrize(
    ("page", "words"),
    [
        ("subsystem:views", "> The pages that customers see."),
        ("module:shop/views/forms.py", "> Checks what customers type."),
        ("module:shop/core/tax.py", "module handles each region's tax."),
        ("module:shop/models/order.py", "Offers `order` to `tax.py` and `cart.py`."),
        ("module:shop/core/a/util.py", "Defines `trim`."),
        ("subsystem:models", "Offers `order` to "),
    ],
)
def test_a_purpose_is_quoted_from_the_docs_or_computed(shop, page, words):
    assert words in shop.text(page).split("\n## ")[0]


def test_no_module_or_part_is_without_a_purpose(shop, written):
    for page in (*shop.pages.values(), *written.pages.values()):
        assert page.kind not in ("module", "subsystem") or page.content["purpose"], page.id


def test_a_part_of_one_module_leads_to_that_module(shop, tmp_path):
    site = shop.render(tmp_path)
    assert b"url=../modules/shop/models/order.py.html" in site["subsystems/models.html"]
    assert b"This part is one module" in site["subsystems/models.md"]
    assert "[models](modules/shop/models/order.py.md)" in shop.markdown("architecture")


def test_a_part_keeps_its_page_for_a_model_s_prose(repo, shop):
    prose = {"subsystem:models": (Statement("It holds orders.", "summary", ()),)}
    pages = Written(repo, shop.corpus, prose, subsystems=shop.settings.subsystems)
    assert "It holds orders." in pages.text("subsystem:models")


def test_a_main_arrow_is_drawn_though_a_longer_path_implies_it(shop):
    assert "- views uses core, models\n" in shop.text("architecture")


def test_two_small_calls_are_no_main_flow(shop):
    assert "Main flow" not in shop.text("subsystem:core") + shop.text("subsystem:views")


def test_two_files_never_share_a_label(shop):
    assert "`views/a/util.py`" in shop.text("subsystem:views")
    assert "`core/a/util.py`" in shop.text("subsystem:core")


def test_a_reason_for_two_runs_of_lines_is_counted_once(ledger_repo, written):
    path = "ledger/books/money.py"
    mark = written.corpus.marks[path][0]
    marks = {path: (replace(mark, start=1, end=1), mark)}
    pages = Written(ledger_repo, replace(written.corpus, marks=marks))
    assert "with 1 reason" in pages.text(f"module:{path}")
    assert "· 1 reason" in pages.text("subsystem:books")


def test_the_count_of_a_part_s_decisions_is_the_timeline_s(ledger_repo, written):
    knowledge = written.corpus.knowledge
    one = next(each for each in knowledge.decisions if each.origin == "commit")
    comment = replace(one.reason, kind="comment", ref="ledger/web/app.py")
    wide = replace(one, id="wide", reason=comment, affects=("ledger/web/app.py", "ledger/books/money.py"))
    decisions = [wide, *(replace(one, id=f"d{number}") for number in range(7))]
    pages = Written(ledger_repo, replace(written.corpus, knowledge=replace(knowledge, decisions=decisions)))
    assert re.findall(r"All (\d+) in the timeline", pages.text("subsystem:books")) == ["8"]
    assert "books (8)" in pages.html("decisions")


def test_only_migrations_are_said_to_migrate_the_database(repo):
    step = function("upgrade", "op.create_table", lines=40)
    repo.commit(
        "Start", {"shop/migrations/first.py": step, "kit/migrations/graph.py": function("order", lines=40)}
    )
    pages = Written(repo)
    assert "Migrates the database." in pages.text("package:shop/migrations")
    assert "Migrates the database." not in pages.text("package:kit/migrations")
