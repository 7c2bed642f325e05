"""Whole builds, from the API and from files: each reason is given in one place, and found everywhere."""

import json
import shutil
from types import SimpleNamespace

import pytest

import wikigen
from tests.support import exports
from tests.support.exports import feishu_message, feishu_page, slack_message, write_json
from tests.support.github import GitHub, comment, inline
from tests.support.repos import Repo, cli

IN_ISSUE = "We wait 55 seconds because the gateway drops idle connections after a minute."
IN_REVIEW = "Amounts are rounded down because the bank rejects a refund that exceeds the charge by a cent."
IN_SLACK = "Batches hold 250 orders because the warehouse API truncates longer lists without an error."
IN_FEISHU = "因为海关接口每秒只允许三次请求，超过就会封禁一个小时。"
REFUSAL = "We will not cache prices in Redis because a stale price is a legal problem for a shop."
UNSAID = ["lunchtime", "layoffs", "stale-bot-words", "ada@example.com", "LGTM"]

PAY = "def charge(card):\n    timeout = {}\n    return send(card, timeout)\n"
REFUND = "def refund(amount):\n    cents = {}(amount * 100)\n    return send_back(cents)\n"
SHIP = "def ship_orders(orders):\n    size = {}\n    return chunks(orders, size)\n"
CUSTOMS = "def declare_parcel(parcel):\n    sleep(0.34)\n    return post(parcel)\n"


def make_shop(repo, github):
    repo.git("remote", "add", "origin", "https://github.com/acme/shop.git")
    files = {"pay.py": PAY.format(30), "refund.py": REFUND.format("round"), "ship.py": SHIP.format(1000)}
    repo.commit("Start", files | {"customs.py": CUSTOMS})
    tweak = repo.commit("tweak (#31)", {"pay.py": PAY.format(55)})
    floor = repo.commit("update (#32)", {"refund.py": REFUND.format("floor")})
    repo.commit("numbers (#33)", {"ship.py": SHIP.format(250)})
    repo.commit("Move", {"refund.py": None, "billing/returns.py": REFUND.format("floor")})
    repo.commit("Import", {"billing/returns.py": "from math import floor\n\n\n" + REFUND.format("floor")})

    noise = [comment("Closed because stale-bot-words.", "stale[bot]"), comment("LGTM", "mia", True)]
    asked = comment("I see it as well; write to ada@example.com for my logs.")
    github.issue(
        18, "Payments hang", "Some never return.", comments=[asked, comment(IN_ISSUE, "mia", True), *noise]
    )
    github.pull(31, "Wait longer for the gateway", "Resolves #18", merge=tweak, closes=[18], files=["pay.py"])
    hunk = "@@ -1,2 +1,2 @@\n def refund(amount):\n-    cents = round(amount * 100)\n"
    hunk += "+    cents = floor(amount * 100)"
    review = inline(
        "refund.py", 2, hunk, comment("Why floor?", "mia", True), comment(f"@mia {IN_REVIEW}", "ben")
    )
    github.pull(32, "Update refunds", author="ben", merge=floor, reviewThreads=[review])
    proposal = "It would be faster because prices seldom change."
    github.pull(
        40, "Cache prices in Redis", proposal, files=["pay.py"], comments=[comment(REFUSAL, "mia", True)]
    )


def chat_files(folder):
    eng = [
        slack_message(0, "Why the odd number in <https://github.com/acme/shop/pull/33|this PR>?"),
        slack_message(90000, f"<@U1> {IN_SLACK}", "U2", thread=0),
        slack_message(5, "Let us meet at lunchtime because the room is free then."),
    ]
    board = [slack_message(9, "We slow `ship_orders` down because of the layoffs.")]
    page = feishu_page(
        feishu_message("om_1", "请问declare_parcel里面为什么要等待？"),
        feishu_message("om_2", IN_FEISHU, "om_1", "ou_li"),
    )
    slack = exports.write_zip(folder / "slack.zip", exports.slack_files({"eng": eng}, {"board": board}))
    return [slack, write_json(folder / "feishu.json", page)]


@pytest.fixture(scope="module", params=["api", "files"])
def shop(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    repo = Repo(folder / "shop")
    with GitHub() as github:
        make_shop(repo, github)
        (folder / "exports").mkdir()
        files = chat_files(folder / "exports")
        build = ["build", repo.path, "--wiki", repo.wiki, "--embedder", "none", "--json"]
        if request.param == "api":
            build += github.flags
        else:
            lists = [exports.gh_list(github, kind) for kind in ("PullRequest", "Issue")]
            files += [write_json(folder / "exports" / "gh.json", *lists, exports.gh_review_comments(github))]
        environment = github.environment if request.param == "api" else {}
        first = cli(*build, *(f"--import={file}" for file in files), env=environment)
        assert first.returncode == 0, first.stderr
        shutil.rmtree(folder / "exports")
        second = cli(*build, env=environment)
    reports = [json.loads(run.stdout) for run in (first, second)]
    return SimpleNamespace(repo=repo, github=github, wiki=wikigen.Wiki(repo.wiki), reports=reports)


def test_a_later_build_needs_no_files_and_finds_nothing_to_do(shop):
    assert [(report["changed"], report["warnings"]) for report in shop.reports] == [(True, []), (False, [])]


@pytest.mark.parametrize(
    ("target", "reason", "ref", "author", "address"),
    [
        ("pay.py:2", IN_ISSUE, "acme/shop#18", "mia", "/issues/18#issuecomment-"),
        ("billing/returns.py:5", IN_REVIEW, "acme/shop#32", "ben", "/pull/32#discussion_r"),
        ("refund", IN_REVIEW, "acme/shop#32", "ben", "/pull/32#discussion_r"),
        ("ship.py:2", IN_SLACK, "eng/1709251200.000100", "Ben Okoro", "/archives/CENG/p1709341200000100"),
        ("customs.py:2", IN_FEISHU, "oc_pay/om_1", "Feishu user ou_li", "om_2"),
        ("declare_parcel", IN_FEISHU, "oc_pay/om_1", "Feishu user ou_li", "om_2"),
    ],
)
def test_why(shop, target, reason, ref, author, address):
    answer = shop.wiki.why(target)
    best = answer["citations"][0]
    assert reason in best["quote"] and reason in answer["answer"]
    assert (best["ref"], best["author"]) == (ref, author) and best["date"] and address in best["url"]


@pytest.mark.parametrize(
    ("question", "reason"),
    [
        ("Why is the timeout in charge 55 seconds?", IN_ISSUE),
        ("Why are refund amounts rounded down?", IN_REVIEW),
        ("Why are orders shipped in batches of 250?", IN_SLACK),
        ("为什么调用海关接口之前要等待？", IN_FEISHU),
        ("Why does declare_parcel sleep?", IN_FEISHU),
        ("Why don't we just cache prices in Redis?", REFUSAL),
    ],
)
def test_ask(shop, question, reason):
    answer = shop.wiki.ask(question)
    assert answer["status"] == "answered" and reason in answer["citations"][0]["quote"]


def test_decisions(shop):
    def holding(reason):
        [found] = [d for d in shop.wiki.decisions() if any(reason in c["quote"] for c in d["citations"])]
        return found

    assert [holding(reason)["status"] for reason in (IN_ISSUE, IN_SLACK, REFUSAL)] == ["accepted"] * 2 + [
        "rejected"
    ]
    assert "pay.py::charge" in holding(IN_ISSUE)["affects"]


def test_export(shop):
    graph = shop.wiki.export()
    labels = {node["id"]: node["label"] for node in graph["nodes"]}
    edges = {(edge["source"], edge["type"], edge["target"]) for edge in graph["edges"]}
    assert [labels[name] for name in ("acme/shop#31", "acme/shop#18", "oc_pay/om_1")] == [
        "PullRequest",
        "Issue",
        "Thread",
    ]
    assert {
        (shop.github.threads[31]["mergeCommit"]["oid"], "MERGED_IN", "acme/shop#31"),
        ("acme/shop#31", "CLOSES", "acme/shop#18"),
        ("acme/shop#32", "MENTIONS", "billing/returns.py::refund"),
        ("oc_pay/om_1", "MENTIONS", "customs.py::declare_parcel"),
        ("person:ben", "AUTHORED", "acme/shop#32"),
    } <= edges


def test_pages(shop):
    pages = {file: file.read_text() for file in (shop.repo.wiki / "markdown").rglob("*.md")}
    for module, reason in [
        ("pay", IN_ISSUE),
        ("returns", IN_REVIEW),
        ("ship", IN_SLACK),
        ("customs", IN_FEISHU),
    ]:
        assert any(file.name.startswith(module) and reason in text for file, text in pages.items()), module
    assert any(REFUSAL in text for text in pages.values())
    assert shop.wiki.check()["broken"] == []


def test_what_is_private_or_noise_is_nowhere_outside_what_is_kept(shop):
    for file in shop.repo.wiki.rglob("*"):
        if file.is_file():
            is_kept = file.parent.name == "kept"
            words = ["layoffs", "ada@example.com"] if is_kept else UNSAID
            assert not [word for word in (*words, shop.github.token) if word.encode() in file.read_bytes()], (
                file
            )
