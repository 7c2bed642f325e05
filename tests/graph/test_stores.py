"""One contract for both graph stores, and what only Neo4j has to get right."""

import re
import secrets
import shutil
import socket
import threading
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from urllib.parse import urlsplit

import neo4j
import pytest
from msgspec.structs import replace as with_fields

import wikigen
from tests.support.needs import free_port
from tests.support.neo4j import neo4j_server
from tests.support.repos import ROOT, cli
from tests.support.sample import PAUSE_LINE, differences, published, shop
from tests.support.webshop import webshop
from wikigen.graph.neo4j import reader, writer
from wikigen.graph.sqlite import SqliteGraph
from wikigen.graph.stores import graph_draft
from wikigen.model.graph import CODE_EDGES, CODE_LABELS, KNOWLEDGE_EDGES, KNOWLEDGE_LABELS, Edge, Node
from wikigen.storage.wiki_folder import Generation

ODD = "a b/'\"`}) DETACH DELETE n //$x 名.py"
NODES = [
    Node("a.py", "Module", "a", "a.py", (1, 9), {"role": "product"}),
    Node("a.py::f", "Function", "f", "a.py", (1, 2), {"signature": "def f()"}),
    Node("a.py::g", "Function", "g", "a.py", (4, 9)),
    Node(ODD, "Module", "odd", ODD, (1, 1)),
    Node("c0ffee", "Commit", "Add f", details={"date": "2024-01-01"}),
]
EDGES = [
    Edge("IMPORTS", ODD, "a.py", 1),
    Edge("CONTAINS", "a.py", "a.py::f", 1),
    Edge("CALLS", "a.py::g", "a.py::f", 5, ("a.py::g",)),
    Edge("CALLS", "a.py::g", "a.py::g", 6, ()),
    Edge("CHANGED", "c0ffee", "a.py::f"),
]


@pytest.fixture(scope="module")
def neo4j_url(tmp_path_factory):
    with neo4j_server(tmp_path_factory.mktemp("neo4j"), transaction_bytes=16 << 20) as url:
        yield url


class Graphs:
    """Successive builds of one wiki's graph."""

    def __init__(self, folder, url, opened):
        self.folder, self.opened = folder, opened
        self.place = {"url": url, "wiki": secrets.token_hex(4)} if url else {}

    @contextmanager
    def draft(self):
        name = secrets.token_hex(4)
        self.drafted = Generation(name, self.folder / name)
        self.drafted.folder.mkdir()
        with graph_draft(self.drafted, self.place) as draft:
            yield draft

    def publish(self, nodes, edges):
        with self.draft() as draft:
            draft.write("c0ffee", nodes, edges)
            draft.commit()
        self.current = self.drafted
        return self.read()

    def read(self):
        graph = (
            reader.open_published(self.place, self.current.id)
            if self.place
            else SqliteGraph(self.current.folder)
        )
        return self.opened.enter_context(closing(graph))


@pytest.fixture(params=["sqlite", "neo4j"])
def graphs(request, tmp_path):
    with ExitStack() as opened:
        yield Graphs(tmp_path, request.param == "neo4j" and request.getfixturevalue("neo4j_url"), opened)


only_neo4j = pytest.mark.parametrize("graphs", ["neo4j"], indirect=True)


def everything(graph):
    return graph.nodes_labelled(CODE_LABELS + KNOWLEDGE_LABELS), graph.edges_typed(
        CODE_EDGES + KNOWLEDGE_EDGES
    )


def by_id(nodes):
    return sorted(nodes, key=lambda node: node.id)


def run(url, query):
    with neo4j.GraphDatabase.driver(url) as driver:
        return [record.data() for record in driver.execute_query(query).records]


def test_what_was_written_is_read_back_in_order(graphs):
    assert everything(graphs.publish(NODES[::-1], EDGES[::-1])) == (by_id(NODES), EDGES)


def test_lookups(graphs):
    graph = graphs.publish(NODES, EDGES)
    assert graph.nodes(["a.py::f", ODD, "a.py::f", "unknown"]) == [NODES[3], NODES[1]]
    assert graph.nodes_labelled(["Commit"]) == [NODES[4]]
    assert graph.edges_from(["a.py::g", ODD], ["CALLS"]) == EDGES[2:4]
    assert graph.edges_to(["a.py::f"], ["CALLS", "CHANGED"]) == [EDGES[2], EDGES[4]]
    assert graph.nodes([]) == graph.edges_to([], ["CALLS"]) == graph.edges_from(["a.py"], []) == []


def test_a_rebuild_leaves_exactly_the_new_graph(graphs):
    graphs.publish(NODES, EDGES)
    nodes = [replace(NODES[0], details={}), replace(NODES[1], label="Class"), replace(NODES[2], lines=(5, 9))]
    edges = [EDGES[1], with_fields(EDGES[2], line=7)]
    assert everything(graphs.publish(nodes, edges)) == (nodes, edges)


def test_a_draft_is_not_seen_before_it_is_committed(graphs):
    graphs.publish(NODES, EDGES)
    with graphs.draft() as draft:
        draft.write("beef", NODES[:1], [])
        assert everything(graphs.read()) == (by_id(NODES), EDGES)
    assert everything(graphs.read()) == (by_id(NODES), EDGES)


@only_neo4j
def test_no_transaction_is_open_while_the_build_goes_on(graphs, neo4j_url):
    with graphs.draft() as draft:
        draft.write("beef", NODES, EDGES)
        listed = run(neo4j_url, "SHOW TRANSACTIONS YIELD currentQuery, activeLockCount")
        assert [row for row in listed if row["activeLockCount"]] == []


@only_neo4j
def test_a_graph_that_is_too_large_for_a_transaction_changes_nothing(graphs):
    graphs.publish(NODES, EDGES)
    heavy = [Node(f"{n}", "Commit", "x" * 100_000) for n in range(200)]
    with pytest.raises(wikigen.WikigenError, match="too little memory"):
        graphs.publish(heavy, [])
    assert everything(graphs.read()) == (by_id(NODES), EDGES)


@only_neo4j
def test_a_first_graph_may_be_larger_than_a_transaction(graphs, monkeypatch):
    nodes = [Node(f"{n:03}", "Function", "f") for n in range(200)]
    edges = [Edge("CALLS", a.id, b.id, 1) for a in nodes for b in nodes]
    with pytest.raises(wikigen.WikigenError, match="too little memory"):
        graphs.publish(nodes, edges)
    monkeypatch.setattr(writer, "_MOST_EDGES_AT_ONCE", 1000)
    assert everything(graphs.publish(nodes, edges)) == (nodes, edges)


@only_neo4j
@pytest.mark.parametrize("meanwhile", ["nothing", "a failure", "another build"])
def test_a_staged_graph_is_seen_whole_or_not_at_all(graphs, neo4j_url, monkeypatch, meanwhile):
    stage, wiki = writer.Neo4jDraft._stage, graphs.place["wiki"]

    def stage_and_look(*arguments):
        staged = stage(*arguments)
        monkeypatch.setattr(writer.Neo4jDraft, "_stage", stage)
        assert staged and run(neo4j_url, f"MATCH (n:Wikigen|Function {{wiki: '{wiki}'}}) RETURN n") == []
        if meanwhile == "a failure":
            raise OSError
        if meanwhile == "another build":
            drafted = graphs.drafted
            graphs.publish(NODES[:1], [])
            graphs.drafted = drafted
        return staged

    monkeypatch.setattr(writer, "_MOST_EDGES_AT_ONCE", 1)
    monkeypatch.setattr(writer.Neo4jDraft, "_stage", stage_and_look)
    if meanwhile == "a failure":
        with pytest.raises(OSError):
            graphs.publish(NODES, EDGES)
    assert everything(graphs.publish(NODES, EDGES)) == (by_id(NODES), EDGES)
    assert run(neo4j_url, "MATCH (n:WikigenStaged) RETURN n") == []


@only_neo4j
def test_a_rebuild_writes_only_the_difference(graphs):
    graphs.publish(NODES, EDGES)
    graph = graphs.publish([*NODES[:2], replace(NODES[2], lines=(5, 9)), *NODES[3:]], EDGES)
    written = f"WHERE x.generation = '{graphs.current.id}' RETURN x.id AS id"
    assert graph.cypher(f"MATCH (x:Wikigen) {written}") == [{"id": "a.py::g"}]
    assert graph.cypher(f"MATCH ()-[x]->() {written}") == []


@only_neo4j
def test_other_wikis_and_other_data_are_not_touched(graphs, neo4j_url):
    run(neo4j_url, "CREATE (:Module {id: 'a.py', owner: 'them'})-[:CALLS]->(:Function {owner: 'them'})")
    other = Graphs(graphs.folder, neo4j_url, graphs.opened).publish(NODES, EDGES)
    graphs.publish(NODES, EDGES)
    assert everything(graphs.publish([], [])) == ([], [])
    assert everything(other) == (by_id(NODES), EDGES)
    assert run(neo4j_url, "MATCH ({owner: 'them'})-[r]->() RETURN count(r) AS kept") == [{"kept": 1}]


@only_neo4j
@pytest.mark.parametrize(
    "query",
    [
        "MATCH (n) DETACH DELETE n",
        "CREATE (:Note)",
        "MATCH (n:Function) SET n.name = 'x' RETURN n",
        "CALL db.createLabel('Note')",
        "DROP INDEX wikigen_wiki",
        "CREATE USER reader SET PASSWORD 'long enough'",
    ],
)
def test_cypher_refuses_to_write(graphs, query):
    graph = graphs.publish(NODES, EDGES)
    with pytest.raises(wikigen.UsageError, match="read-only"):
        graph.cypher(query)
    assert everything(graph) == (by_id(NODES), EDGES)


@only_neo4j
def test_cypher_names_a_syntax_error_and_has_a_time_limit(graphs, monkeypatch):
    graph = graphs.publish(NODES, EDGES)
    with pytest.raises(wikigen.UsageError, match="Invalid input"):
        graph.cypher("METCH (n)")
    monkeypatch.setattr(reader, "CYPHER_SECONDS", 1)
    with pytest.raises(wikigen.WikigenError, match="time limit"):
        graph.cypher("UNWIND range(1, 100000) AS a UNWIND range(1, 100000) AS b RETURN sum(a % b)")


@pytest.fixture(scope="module")
def shop_on_neo4j(tmp_path_factory, neo4j_url):
    project = shop(tmp_path_factory.mktemp("on-neo4j") / "shop")
    project.opened = project.build(neo4j=neo4j_url)
    return project


def test_both_stores_give_the_same_site_and_answers(built_shop, shop_on_neo4j):
    def answers(wiki):
        return [
            wiki.export(),
            wiki.unused(),
            wiki.impact("with_retries"),
            wiki.impact("PAUSE"),
            wiki.path("shop/main.py::main", "with_retries"),
            wiki.why(PAUSE_LINE),
            wiki.ask("What calls charge?"),
        ]

    assert differences(published(built_shop.wiki), published(shop_on_neo4j.wiki)) == []
    assert answers(shop_on_neo4j.opened) == answers(built_shop.opened)
    users = shop_on_neo4j.opened.cypher(
        "MATCH (f)-[:USES]->(:Constant {name: 'PAUSE'}) RETURN DISTINCT f.name AS name"
    )
    assert users == [{"name": "with_retries"}]


def test_a_folder_is_never_mixed_with_the_graph_of_another_build(tmp_path, neo4j_url):
    project = shop(tmp_path / "shop")
    project.build(neo4j=neo4j_url, neo4j_wiki="mixed")
    older = shutil.copytree(project.wiki, tmp_path / "older", symlinks=True)
    project.commit("Add a report", {"shop/report.py": "def report(): ...\n"})
    assert project.build(neo4j=neo4j_url, neo4j_wiki="mixed").impact("with_retries")["affected"]
    with pytest.raises(wikigen.WikigenError, match="holds another build of mixed"):
        wikigen.Wiki(older).impact("with_retries")


def test_queries_really_read_from_neo4j(tmp_path, neo4j_url):
    wiki = shop(tmp_path / "shop").build(neo4j=neo4j_url, neo4j_wiki="cut")
    assert wiki.impact("with_retries")["affected"]
    run(neo4j_url, "MATCH ()-[r]->(:Function {wiki: 'cut', name: 'with_retries'}) DELETE r")
    assert wiki.impact("with_retries")["affected"] == []


def test_the_documented_queries_find_something(tmp_path, neo4j_url):
    project = shop(tmp_path / "shop")
    project.git("remote", "add", "origin", "https://github.com/example/shop.git")
    project.commit("Import checkout lazily", {"shop/retry.py": _with_cycle(project)})
    wiki = project.build(neo4j=neo4j_url, imports=_pull_request_and_issue(tmp_path, project.pause))
    queries = re.findall(r"```cypher\n(.*?)```", (ROOT / "docs/graph.md").read_text(), re.DOTALL)
    assert len(queries) >= 10
    assert [query for query in queries if not wiki.cypher(query)] == []


def _with_cycle(project):
    return (project.path / "shop/retry.py").read_text() + "\n\ndef report():\n    import shop.gateway\n"


def _pull_request_and_issue(folder, commit):
    home = "https://github.com/example/shop"
    (folder / "pulls.json").write_text(
        f'[{{"number": 31, "title": "Wait longer", "body": "Resolves #18", "url": "{home}/pull/31",'
        f' "state": "MERGED", "mergeCommit": {{"oid": "{commit}"}}}}]'
    )
    (folder / "issues.json").write_text(
        f'[{{"number": 18, "title": "We were banned", "url": "{home}/issues/18", "state": "CLOSED",'
        ' "body": "The provider banned us because we retried too quickly."}]'
    )
    return [folder / "pulls.json", folder / "issues.json"]


def test_cypher_on_the_command_line(shop_on_neo4j, built_shop):
    query = "MATCH (f:Function {wiki: $wiki, name: 'charge'}) RETURN f.id AS id"
    done = cli("cypher", query, "--wiki", shop_on_neo4j.wiki, "--json")
    assert done.stdout.strip() == '[{"id": "shop/checkout.py::charge"}]'
    refused = cli("cypher", query, "--wiki", built_shop.wiki)
    assert refused.returncode == 2 and "--neo4j" in refused.stderr


def test_a_server_that_is_down_fails_the_build_and_the_last_one_stands(tmp_path):
    project = shop(tmp_path / "shop")
    project.build()
    before = published(project.wiki)
    done = cli("build", project.path, "--wiki", project.wiki, "--neo4j", f"bolt://127.0.0.1:{free_port()}")
    assert done.returncode == 1 and "check that it is running" in done.stderr
    assert "Traceback" not in done.stderr
    assert published(project.wiki) == before


def test_wrong_credentials_are_named_and_never_printed(tmp_path):
    project = shop(tmp_path / "shop")
    with neo4j_server(tmp_path / "neo4j", auth=True) as url:
        done = cli(
            "build",
            project.path,
            "--wiki",
            project.wiki,
            "--neo4j",
            url,
            env={"NEO4J_PASSWORD": "not-this-one"},
        )
    assert done.returncode == 1 and "NEO4J_PASSWORD" in done.stderr
    assert "not-this-one" not in done.stdout + done.stderr


class Relay:
    """Passes bytes to a server, and hangs up on a client that sends `cut_at`."""

    def __init__(self, url):
        self.cut_at = None
        self._server = ("127.0.0.1", urlsplit(url).port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"bolt://127.0.0.1:{self._listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self):
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                ends = (self._listener.accept()[0], socket.create_connection(self._server))
                for pair in (ends, ends[::-1]):
                    threading.Thread(target=self._copy, args=pair, daemon=True).start()

    def _copy(self, source, target):
        with suppress(OSError), source:
            while (data := source.recv(65536)) and not (self.cut_at and self.cut_at in data):
                target.sendall(data)
            target.shutdown(socket.SHUT_RDWR)


def test_a_connection_lost_in_the_middle_of_a_build_changes_nothing(tmp_path, neo4j_url):
    project = shop(tmp_path / "shop")
    with closing(Relay(neo4j_url)) as relay:
        settings = {"neo4j": relay.url, "neo4j_wiki": "relayed"}
        before = project.build(**settings).export(), published(project.wiki)
        project.commit("Add tax", {"shop/tax.py": "def tax():\n    return 0\n"})
        relay.cut_at = b"CREATE (a)-["  # the new nodes are written by then
        with pytest.raises(wikigen.WikigenError, match="connection to Neo4j"):
            project.build(**settings)
        assert (wikigen.Wiki(project.wiki).export(), published(project.wiki)) == before
        relay.cut_at = None
        assert project.build(**settings).export() != before[0]


def test_the_parts_of_an_application_are_in_neo4j(tmp_path, neo4j_url):
    wiki = webshop(tmp_path / "webshop").build(neo4j=neo4j_url, neo4j_wiki=secrets.token_hex(4))
    rows = wiki.cypher(
        "MATCH (r:Route {wiki: $wiki})-[:HANDLED_BY]->()-[:CALLS|OVERRIDDEN_BY*]->()-[:WRITES]->(t:Table) "
        "RETURN r.name AS route, t.name AS name"
    )
    assert rows == [{"route": "POST /orders/{number}", "name": "orders"}]
    assert "route:GET /me" in [node["id"] for node in wiki.impact("table:users")["affected"]]
