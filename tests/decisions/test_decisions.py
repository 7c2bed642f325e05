import pytest

from tests.support.repos import Repo, corpus_of
from wikigen.git.forge import Forge
from wikigen.graph.stores import whole_graph, with_history
from wikigen.model.graph import KNOWLEDGE_EDGES

OLD_STORE = "def push_to_redis(job):\n    return redis_client.push(job)\n"
NEW_STORE = "def insert_row(job):\n    # Locked, because two workers may poll at once.\n"
NEW_STORE += "    return table.insert(job)\n"
RETRY = "\n\ndef retry_forever(job):\n    while not job.done:\n        job.run_again()\n"


def story(repo):
    """The ids of the commits that the tests look at."""
    made = {
        "start": repo.commit("Start", {"app/main.py": "import app.store\n", "CHANGELOG.md": "# Changelog\n"})
    }
    made["redis"] = repo.commit(
        "Use Redis for the queue\n\nA list in memory lost its jobs, because workers restart nightly.",
        {"app/store.py": OLD_STORE},
    )
    repo.git("switch", "-q", "-c", "table")
    made["table"] = repo.commit(
        "Replace Redis with a table\n\n"
        "A table commits with the order, so that no job exists without its order."
        "\n\nI considered a broker. It would be one more server to run.",
        {"app/store.py": NEW_STORE},
    )
    made["entry"] = repo.commit(
        "Update changelog", {"CHANGELOG.md": "# Changelog\n\n## 1.1.0\n\n- Jobs are kept in a table. (#7)\n"}
    )
    repo.git("switch", "-q", "main")
    made["merge"] = repo.merge("table", "Merge pull request #7 from someone/table\n\nJobs in a table")
    made["follow"] = repo.commit(
        f"Index the table\n\nFollow-up to {made['table'][:8]}.", {"app/schema.py": "INDEX = 'jobs_by_age'\n"}
    )
    made["retry"] = repo.commit(
        "Retry jobs without limit\n\nWe do this because the gateway fails now and then.",
        {"app/store.py": NEW_STORE + RETRY},
    )
    made["revert"] = repo.commit(
        f'Revert "Retry jobs without limit"\n\nThis reverts commit {made["retry"]}.\n\n'
        "It has to go because one poisoned job blocked all the workers.",
        {"app/store.py": NEW_STORE},
    )
    made["fax"] = repo.commit(
        "Send orders by fax\n\nThis is needed because one supplier has no other way to take them.",
        {"app/fax.py": "def send_fax(order):\n    return modem.dial(order)\n"},
    )
    made["no fax"] = repo.commit("Remove the fax sender", {"app/fax.py": None})
    made["cache"] = repo.commit(
        "Cache prices\n\nThey are cached because the price service is too slow.",
        {"app/prices.py": "TTL = 60\n"},
    )
    undo = repo.commit(
        f'Revert "Cache prices"\n\nThis reverts commit {made["cache"]}.', {"app/prices.py": None}
    )
    repo.commit(f"Reapply the cache\n\nThis reverts commit {undo}.", {"app/prices.py": "TTL = 60\n"})
    made["chinese"] = repo.commit(
        "改用幂等键防止重复扣款\n\n因为支付网关超时后会重试，所以每个请求都必须带上幂等键。",
        {"app/pay.py": "def charge(order):\n    return gateway.charge(order, key=order.id)\n"},
    )
    made["mode"] = repo.commit(
        "Add SHOP_MODE\n\nStaging needs it because it must not send mail to customers.",
        {"app/mode.py": "def is_live(settings):\n    return settings.get('SHOP_MODE') == 'live'\n"},
    )
    made["no mode"] = repo.commit(
        "Remove old settings", {"app/mode.py": "def is_live(settings):\n    return True\n"}
    )
    why = "\n\nThis is done because the old one was confusing to everyone."
    made["typo"] = repo.commit("Fix typo in a message" + why, {"app/text.py": "HELLO = 'hello'\n"})
    made["bump"] = repo.commit("Bump version to 1.2.0" + why, {"app/version.py": "VERSION = '1.2.0'\n"})
    made["format"] = repo.commit("Reformat with black" + why, {"app/text.py": 'HELLO = "hello"\n'})
    made["bot"] = repo.commit("Use a newer client" + why, {"app/pins.py": "A = 2\n"}, author="renovate[bot]")
    made["silent"] = repo.commit("Use a larger page", {"app/pages.py": "SIZE = 50\n"})
    fix = repo.commit("Cap the pool", {"app/pool.py": "def size():\n    return 20\n"})
    made["docs"] = repo.commit(
        "Write things down",
        {
            "docs/design.md": "# Design\n\n## One process\n\n"
            "It is one process, because the team is three people.\n",
            "docs/manual.md": "# Manual\n\n## Why write tests?\n\n"
            "You should, because they catch mistakes early.\n",
            "docs/postmortems/2024-01-10-outage.md": "# Checkout outage\n\n## Root cause\n\n"
            "The pool had no limit."
            f"\n\n## Fix\n\nThe pool is capped in {fix[:9]}.\n",
        },
    )
    return made | {"cap": fix}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("decisions") / "shop")
    repo.made = story(repo)
    repo.config = (repo.path / ".git/config").read_bytes()
    repo.found = repo.corpus()
    repo.knowledge = repo.found.knowledge
    return repo


def decision(project, name):
    return project.knowledge.decision_of.get(project.made[name])


def test_the_evidence_of_one_choice_is_one_decision(project):
    table, evidence = decision(project, "table"), project.knowledge.evidence
    assert {project.made[name] for name in ("table", "merge", "follow")} <= set(table.evidence)
    assert {evidence[member].kind for member in table.evidence} == {"commit", "changelog", "comment"}
    dates = [evidence[member].date for member in table.evidence]
    assert dates == sorted(dates)


def test_it_says_what_was_chosen_why_what_it_replaced_and_what_it_affects(project):
    table = decision(project, "table")
    assert (table.title, table.status, table.origin) == ("Replace Redis with a table", "accepted", "commit")
    assert table.citations[0] == table.reason
    assert table.reason.quote == "A table commits with the order, so that no job exists without its order."
    assert table.replaced == ("push_to_redis",)
    assert table.changed_methods == ("insert_row", "push_to_redis")
    assert "app/store.py::insert_row" in table.affects
    assert [option.quote for option in table.rejected_options] == [
        "I considered a broker. It would be one more server to run."
    ]


def test_reading_methods_leaves_the_repository_alone(project):
    assert (project.path / ".git/config").read_bytes() == project.config
    assert not project.warnings


def test_the_id_is_that_of_the_earliest_evidence_and_the_others_are_aliases(project):
    table = decision(project, "table")
    assert table.id == f"decision-{project.made['table'][:12]}"
    assert f"decision-{project.made['follow'][:12]}" in table.aliases


def test_a_later_reversal_supersedes(project):
    redis, table = decision(project, "redis"), decision(project, "table")
    assert (redis.status, redis.superseded_by, table.supersedes) == ("superseded", table.id, (redis.id,))
    assert project.knowledge.evidence[project.made["redis"]].outdated_by == project.made["table"]
    assert project.knowledge.decisions.index(table) < project.knowledge.decisions.index(redis)


def test_a_revert_is_shown_with_its_own_reason(project):
    retry = decision(project, "retry")
    assert (retry.status, retry.code_gone) == ("superseded", True)
    assert retry.reversal.quote == "It has to go because one poisoned job blocked all the workers."
    assert decision(project, "revert").status == "accepted"


def test_a_removal_ends_a_decision(project):
    fax = decision(project, "fax")
    assert (fax.status, fax.code_gone, fax.reversal.ref) == ("deprecated", True, project.made["no fax"])


def test_a_feature_is_withdrawn_though_some_of_its_lines_remain(project):
    mode = decision(project, "mode")
    assert (mode.status, mode.reversal.ref) == ("deprecated", project.made["no mode"])


def test_the_revert_of_a_revert_puts_it_back_in_force(project):
    cache = decision(project, "cache")
    assert (cache.status, cache.code_gone, cache.reversal) == ("accepted", False, None)


@pytest.mark.parametrize("name", ["typo", "bump", "format", "bot", "silent", "start"])
def test_what_is_no_decision(project, name):
    assert decision(project, name) is None


def test_a_decision_in_chinese(project):
    found = decision(project, "chinese")
    assert found.title == "改用幂等键防止重复扣款"
    assert found.reason.quote == "因为支付网关超时后会重试，所以每个请求都必须带上幂等键。"


def test_a_design_document_decides_and_a_manuals_advice_does_not(project):
    assert [one.title for one in project.knowledge.decisions if one.origin == "doc"] == ["One process"]


def test_a_postmortem_joins_its_remedy(project):
    outage = decision(project, "cap")
    assert (outage.title, outage.reason.quote) == ("Checkout outage", "The pool had no limit.")
    assert outage.choice.quote.startswith("The pool is capped") and "app/pool.py::size" in outage.affects


def test_every_quotation_is_in_its_source(project):
    citations = [citation for one in project.knowledge.decisions for citation in one.citations]
    assert {citation.kind for citation in citations} == {
        "commit",
        "changelog",
        "comment",
        "doc",
        "postmortem",
    }
    for citation in citations:
        if citation.kind == "commit":
            source = project.git("show", "-s", "--format=%B", citation.ref)
        else:
            lines = (project.path / citation.ref).read_text().split("\n")
            source = "\n".join(lines[citation.lines[0] - 1 : citation.lines[1]])
        assert citation.quote in source


def test_the_graph(project):
    table, commit = decision(project, "table"), project.made["table"]
    nodes, every = map(list, with_history(*whole_graph(project.found), project.found, Forge()))
    labels = {node.id: node.label for node in nodes}
    edges = [(edge.type, edge.source, edge.target) for edge in every]
    assert len(labels) == len(nodes) and len(set(edges)) == len(edges)
    assert all({source, target} <= labels.keys() for _, source, target in edges)
    assert all(edge.type in KNOWLEDGE_EDGES for edge in project.knowledge.edges)
    assert [labels[node] for node in (commit, table.id, "docs/design.md", "person:Author One")] == [
        "Commit", "Decision", "Document", "Person",
    ]  # fmt: skip
    assert {
        ("AUTHORED", "person:Author One", commit),
        ("CHANGED", commit, "app/store.py::insert_row"),
        ("MENTIONS", project.made["follow"], commit),
        ("AFFECTS", table.id, "app/store.py"),
        ("SUPPORTED_BY", table.id, commit),
        ("SUPPORTED_BY", table.id, "CHANGELOG.md"),
        ("SUPERSEDES", table.id, decision(project, "redis").id),
    } <= set(edges)


def test_warm_caches_give_the_same(project):
    assert project.corpus().knowledge == project.knowledge


def test_hidden_decisions(project):
    table, fax = decision(project, "table"), decision(project, "fax")
    misspelt = fax.id[:-1]
    corpus, warnings = corpus_of(project.path, project.wiki, hidden_decisions=[table.aliases[0], misspelt])
    left = {one.id: one for one in corpus.knowledge.decisions}
    assert table.id not in left and table.id not in {node.id for node in corpus.knowledge.nodes}
    redis = left[decision(project, "redis").id]
    assert (redis.status, redis.superseded_by) == ("deprecated", None)
    assert warnings == [
        f"`hidden_decisions` names `{misspelt}`, which is no decision; did you mean `{fax.id}`?"
    ]


def test_a_shallow_clone_keeps_what_files_record(project, tmp_path):
    project.git("clone", "-q", "--depth=1", project.path.as_uri(), str(tmp_path / "shallow"))
    corpus, warnings = corpus_of(tmp_path / "shallow", tmp_path / "wiki")
    assert {"One process", "Checkout outage"} <= {one.title for one in corpus.knowledge.decisions}
    assert not [warning for warning in warnings if "methods" in warning]
