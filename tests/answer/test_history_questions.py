"""Who, when and what changed, where a near miss would mislead."""

import subprocess

import pytest

import wikigen
from tests.support.repos import Repo
from wikigen.api import WikiReader
from wikigen.errors import UsageError
from wikigen.model.answers import Question, Turn

PAY = """
TIMEOUT_MS = 500
MAX_RETRIES = 3


def refund(card):
    return {}
"""
CART = "def total(items):\n    return {}\n\n\ndef coupon(code):\n    return code\n"


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("history") / "shop")
    repo.commits = {}

    def commit(name, message, files, author, *tags):
        repo.commits[name] = repo.commit(message, files, author=author)
        for tag in tags:
            repo.git("tag", tag)

    start = {"README.md": "# Shop\n", "shop/pay.py": PAY.format(2), "node_modules/a/a.js": "a = 1\n"}
    commit("start", "Start the shop", start | {"helm/shop/Chart.yaml": "name: shop\n"}, "Ann", "v1.0.0")
    files = {"shop/cart.py": CART.format("sum(items)"), "shop/old.py": "def legacy_export():\n    return 1\n"}
    commit("cart", "Add a cart with coupons", files, "Bob")
    pod = {"helm/shop/templates/pod.yaml": "kind: Pod\nspec:\n  a: 1\n  b: 2\n"}
    commit("pod", "Deploy a pod", pod, "Flo", "v1.1.0")
    commit("export", "Remove legacy export", {"shop/old.py": None}, "Cy")
    commit("refund", "Fix the refund amount", {"shop/pay.py": PAY.format("-card.sum")}, "Cy", "v2.0.0-rc1")
    commit(
        "round", "Round totals", {"shop/cart.py": CART.format("round(sum(items))")}, "Di", "v2.0.0", "stable"
    )
    commit("wish", "Add a wishlist", {"shop/wish.py": "def wishlist():\n    return []\n"}, "Ed")
    repo.opened = repo.build()
    repo.reader = WikiReader(repo.wiki)
    return repo


def ask(shop, text, *earlier):
    return shop.reader.answer(Question(text, tuple(Turn(asked, "") for asked in earlier)))


def cited(shop, answer):
    names = {commit: name for name, commit in shop.commits.items()}
    return [names[each.ref] for each in answer.citations]


@pytest.mark.parametrize(
    ("question", "commit", "said"),
    [
        ("When was `legacy_export` added?", "cart", "v1.1.0"),
        ("When was `legacy_export` removed?", "export", "v2.0.0, after the pre-release v2.0.0-rc1"),
        ("When was shop/old.py added?", "cart", "Bob"),
        ("When was shop/old.py deleted?", "export", "Cy"),
        ("Who removed legacy_export?", "export", "Cy removed it"),
        ("Who wrote shop/old.py?", "cart", "deleted shop/old.py:\nBob: 100%"),
        ("Who wrote shop/pay.py:6?", "refund", "shop/pay.py:6:\nCy: 100%"),
        ("Who wrote line 6 of shop/pay.py?", "refund", "Cy: 100%"),
        ("Who should I ask about the Helm chart?", "pod", "helm/shop/:\nFlo: 80%"),
        ("Who are the main contributors?", "cart", "the repository"),
        ("When was the last release?", "round", "latest release is v2.0.0"),
        ("What is the current version?", "round", "latest release is v2.0.0"),
        ("When was v1.1.0 released?", "pod", "2024-01-03"),
        ("Who released 1.1.0?", "pod", "by Flo"),
        ("When did the Helm chart last change?", "pod", "Flo"),
        ("When was the first release?", "start", "v1.0.0"),
    ],
)
def test_the_commit_did_what_is_asked(shop, question, commit, said):
    answer = ask(shop, question)
    assert said in answer.answer and cited(shop, answer)[0] == commit


@pytest.mark.parametrize(
    ("question", "earlier", "commit"),
    [
        ("When was it added?", "When was `legacy_export` removed?", "cart"),
        ("Who added it?", "When was `legacy_export` removed?", "cart"),
        ("Who did that?", "When was `legacy_export` removed?", "export"),
        ("When was it removed?", "When was `legacy_export` added?", "export"),
        ("What about shop/old.py?", "When was the coupon removed?", "export"),
    ],
)
def test_a_follow_up_has_its_own_verb(shop, question, earlier, commit):
    assert cited(shop, ask(shop, question, earlier))[0] == commit


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("When was the coupon removed?", "No commit"),
        ("Who removed the coupon?", "No commit"),
        ("When was shop/cart.py removed?", "shop/cart.py"),
        ("Who wrote shop/nope.py?", "no file or folder `shop/nope.py`"),
        ("What changed in nope.py?", "no file or folder `nope.py`"),
        ("Who wrote shop/pay.py:99?", "has no line 99"),
        ("Who wrote node_modules/a/a.js?", "skipped as vendored"),
        ("When was v7.0 released?", "no version 7.0"),
        ("Were there any security fixes lately?", "no commit's message says"),
    ],
)
def test_nothing_else_is_given_in_its_place(shop, question, said):
    answer = ask(shop, question)
    assert answer.status == "not_recorded" and said in answer.answer


def test_a_shallow_clone_without_tags_says_what_it_lacks(shop, tmp_path):
    clone = ["git", "clone", "-q", "--depth=2", "--no-tags", shop.path.as_uri(), tmp_path / "shop"]
    subprocess.run(clone, check=True)
    wikigen.build(tmp_path / "shop", tmp_path / "wiki", embedder="none")
    wiki = wikigen.Wiki(tmp_path / "wiki")
    for question in ("When was shop/pay.py added?", "When was `refund` added?", "When was the cart added?"):
        assert "older than the history" in wiki.ask(question)["answer"]
    assert "2024-01-07" in wiki.ask("When was the wishlist added?")["answer"]
    assert "no tag of a release" in wiki.ask("What changed in the last release?")["answer"]


@pytest.mark.parametrize(
    ("question", "commits"),
    [
        ("between 2024-01-02 and 2024-01-04", "cart pod export"),
        ("from January 2 to January 3, 2024", "cart pod"),
        ("from v1.1.0 to 2024-01-05", "export refund"),
        ("in v1.0.0..v1.1.0", "cart pod"),
        ("before v1.1.0", "start"),
        ("before 2024-01-03", "start cart"),
        ("in v1.1.0 after the parser refactor", "cart pod"),
        ("in the last commit", "wish"),
        ("in the last 2 commits", "round wish"),
        ("in the last two commits to shop/cart.py", "cart round"),
        ("in shop/pay.py in the last ten days", "start refund"),
        ("in shop/pay.py since 2023-06", "start refund"),
        ("in 2.0.0", "export refund round"),
        ("in v2.0.0-rc1", "export refund"),
        ("in shop/old.py", "cart export"),
    ],
)
def test_the_period_is_the_one_that_is_named(shop, question, commits):
    assert set(cited(shop, ask(shop, f"What changed {question}?"))) == set(commits.split())


@pytest.mark.parametrize("time", ["in aprıl", "in the laſt weeK", "in the last 999 years", "on February 31"])
def test_odd_times_do_not_crash(shop, time):
    assert ask(shop, f"What changed {time}?").answer


@pytest.mark.parametrize(
    ("question", "is_corrected"),
    [
        ("Why does MAX_RETRIES apply to 429 responses?", False),
        ("Why is MAX_RETRIES ignored in Python 2?", False),
        ("Why is TIMEOUT_MS set to 0.5 seconds?", False),
        ("Why is TIMEOUT_MS set to 2 seconds?", True),
        ("Why does MAX_RETRIES default to 5?", True),
    ],
)
def test_only_a_number_that_is_claimed_as_the_value_is_corrected(shop, question, is_corrected):
    assert (", not " in ask(shop, question).answer) == is_corrected


def test_since_takes_any_tag_a_short_id_and_a_month(shop):
    counts = {"stable": 1, "stable~1": 2, shop.commits["refund"][:5]: 2, "2024-01": 7, "2024": 7}
    assert {since: shop.opened.changes(since)["commits"] for since in counts} == counts


@pytest.mark.parametrize(
    ("since", "path", "said"),
    [
        ("main", None, "no branches"),
        ("HEAD" + "~999999" * 300, None, "has no"),
        (None, "templates", "from the repository's root"),
        (None, "node_modules/a", "skipped as vendored"),
    ],
    ids=["branch", "far back", "not from the root", "vendored"],
)
def test_changes_says_why_it_refuses(shop, since, path, said):
    with pytest.raises(UsageError, match=said):
        shop.opened.changes(since, path)


def test_a_path_has_the_history_of_its_deleted_files(shop):
    assert shop.opened.changes(None, "shop/old.py")["commits"] == 2
    assert shop.opened.changes("v1.1.0", "./shop/")["commits"] == 4


def test_an_area_is_named_by_its_purpose_and_its_keeper_by_recent_work(tmp_path):
    repo = Repo(tmp_path / "app")
    code = "".join(f"def f{number}():\n    return {number}\n" for number in range(8))
    repo.commit("Start", {"app/core.py": code}, author="Ann")
    repo.commit("Check pushes", {".github/workflows/main.yml": "on: push\n"}, author="Bob")
    repo.commit("Show a greeting", {"examples/hello.py": "print(1)\n"}, author="Cy")
    for name in "gh":
        code += f"def {name}():\n    return None\n"
        repo.commit(f"Offer {name}", {"app/core.py": code}, author="Di")
    wiki = repo.build()
    for question, first in [
        ("Who should I ask about CI?", "Bob"),
        ("Who wrote the sample apps?", "Cy"),
        ("Who knows app/core.py?", "Ann"),
        ("Who looks after app/core.py these days?", "Di"),
    ]:
        assert wiki.ask(question)["citations"][0]["author"] == first, question
    assert wiki.ask("It broke today. Has the CI setup changed lately?")["answer"].startswith(
        "1 commit in the CI"
    )


def test_history_runs_on_through_a_commit_that_is_excluded(tmp_path):
    repo = Repo(tmp_path / "app")
    for number, folder in enumerate(["app", "private", "app", "app", "private", "app"]):
        repo.commit(f"Step {number}", {f"{folder}/m{number}.py": f"def f{number}():\n    return 1\n"})
        if number == 2:
            repo.git("tag", "v1.0")
    wiki = repo.build(exclude=["private/**"])
    assert wiki.changes("v1.0")["commits"] == 2
    assert "had it is v1.0" in wiki.ask("When was app/m0.py added?")["answer"]


def test_a_backport_is_neither_the_latest_release_nor_the_base_of_the_next(repo):
    def release(message, path, tag):
        commit = repo.commit(message, {path: "size = 1\n"})
        repo.git("tag", tag)
        return commit

    release("Start", "a.py", "v1.0.0")
    repo.git("branch", "old")
    release("Add a cart", "cart.py", "v2.0.0")
    repo.git("checkout", "-q", "old")
    fix = release("Fix a crash", "fix.py", "v1.0.1")
    repo.git("checkout", "-q", "main")
    repo.merge("old", "Merge the fix")
    assert "v2.0.0" in repo.build().ask("When was the last release?")["answer"]
    feature = release("Add a wishlist", "wish.py", "v2.1.0")
    assert {each["ref"] for each in repo.build().ask("What changed in 2.1.0?")["citations"]} == {fix, feature}


def test_a_count_of_releases_and_today_are_times(shop):
    assert "from v1.0.0 to v2.0.0" in shop.opened.ask("What changed in the last 2 releases?")["answer"]
    assert "Add a wishlist" in shop.opened.ask("What changed between 2024-01-05 and today?")["answer"]


def test_a_name_that_starts_with_last_does_not_ask_for_the_last_change(repo):
    added = repo.commit("Add last_login", {"user.py": "def last_login(user):\n    return 1\n"})
    repo.commit("Fix an off-by-one", {"user.py": "def last_login(user):\n    return 2\n"})
    assert repo.build().ask("When was last_login added?")["citations"][0]["ref"] == added


@pytest.mark.parametrize("path", ["docs/whatsnew.md", "docs/CHANGELOG.md"])
def test_every_changelog_is_read_whatever_its_name_and_its_neighbours(repo, path):
    log = "# Log\n\n## 1.2.0\n\n- Refunds go back to the card that paid.\n\n## 1.1.0\n\n- Receipts.\n"
    repo.commit("Start", {path: log} | {f"app/change_{n}.py": "def run():\n    pass\n" for n in range(20)})
    answer = repo.build(embedder="none").ask("What changed in version 1.2.0?")
    assert [one["quote"] for one in answer["citations"]] == ["Refunds go back to the card that paid."]
