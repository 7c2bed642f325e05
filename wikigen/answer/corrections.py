"""What is true, where a question takes for granted something that the repository contradicts."""

import math
import re

from wikigen.answer.code_search import Place, cite_place
from wikigen.answer.retrieval import Retrieval
from wikigen.model.answers import Answer, Line
from wikigen.model.evidence import Citation
from wikigen.model.graph import Node
from wikigen.text.commit_subject import withdraws
from wikigen.text.tokens import terms

_NUMBER = re.compile(r"(?<![\w.-])\d+(?:\.\d+)?(?![\w.]*\w)")
# A number is claimed as the value only if such words alone tie it to the name, and it counts nothing else.
_LINK = r"(?:is|be|to|of|at|=|only|just|exactly|set|still|now|equals?|default\w*|value|capped|fixed)"
_CLAIM = (
    rf"`?(?: {_LINK})* (\d+(?:,\d{{3}})*(?:\.\d+)?)(?= ?(?:ms|s|(?:milli)?sec\w*|min\w*|hours?|days?|bytes"
    r"|[kmg]i?b|by|and|but|rather|instead|when|if|in|for|here)\b|[,?!.]*(?:$| not\b)|[,?!] )"
)
# "30 seconds" may be written as 30000, and "two hours" as 120.
_UNITS = (1, 24, 60, 1000, 1024, 1440, 3600, 60_000, 86_400, 10**6, 1 << 20, 3_600_000, 86_400_000, 1 << 30)
_REMOVAL = re.compile(
    r"(?i)\b(?:was|were|did \w+|got|get|been) (?:\S+ ){0,3}(?:removed?|deleted?|dropp?(?:ed)?)\b"
)
_USE = re.compile(
    r"(?i)\b(?:us(?:e|es|ing|ed)|chose|choose|pick(?:ed)?|stor(?:e|ed)|connect\w*"
    r"|built on|runs? on|our|the)\b"
)
# Systems that do the same job. The names are those of services.
_RIVALS = (
    ("PostgreSQL", "MySQL", "SQLite", "SQL Server", "MongoDB", "Oracle", "DynamoDB", "Cassandra"),
    ("Redis", "Memcached"),
    ("Kafka", "RabbitMQ", "NATS"),
    ("Elasticsearch", "Meilisearch", "Solr"),
)
_SPELLINGS = {"PostgreSQL": "postgres(?:ql)?", "MongoDB": "mongo(?:db)?", "MySQL": "(?:mysql|mariadb)"}


def corrected(found: Retrieval) -> Answer | None:
    """None unless the premise is surely false."""
    for check in (_other_value, _still_there, _other_system):
        if told := check(found):
            return Answer("not_recorded", [Line.of(told[0])], leads=(told[1],), lacks_its_subject=True)
    return None


def _other_value(found: Retrieval) -> tuple[str, Citation] | None:
    query = found.query
    text = query.own_words.partition(query.alternative or "\0")[0]
    if query.proposes or query.intent != "why" or re.search(r"(?i)\b(?:was|did|used to|from)\b", text):
        return None
    for node, value in _values(found):
        stated = re.search(rf"(?:{re.escape(node.name)}|\bit){_CLAIM}", text, re.IGNORECASE)
        if not stated or not _NUMBER.fullmatch(value) or value in _NUMBER.findall(query.own_words):
            continue
        smaller, larger = sorted([float(value), float(stated[1].replace(",", ""))])
        if not any(math.isclose(smaller * unit, larger) for unit in _UNITS):
            return f"`{node.name}` is {value}, not {stated[1]}.", _declaration(found, node)
    return None


def _values(found: Retrieval) -> list[tuple[Node, str]]:
    """The settings and constants that the question names, with their values."""
    names = [name for name in found.query.names if name.isupper() or "_" in name]
    settings = found.graph.nodes([f"setting:{name}" for name in names])
    constants = found.graph.nodes(
        [key for name in names if (key := found.catalog.resolver.only_constant(name))]
    )
    written = [(each, each.details.get("signature", "").rpartition("=")[2].strip(" ;")) for each in constants]
    values = [(each, each.details.get("default", "")) for each in settings] or written
    return values if len(values) == 1 else []


def _still_there(found: Retrieval) -> tuple[str, Citation] | None:
    query = found.query
    if (
        not _REMOVAL.search(query.own_words)
        or len(query.names) != 1
        or len(query.terms_beyond([*query.names, "remove delete drop"])) > 0
    ):
        return None
    keys = [
        *found.named,
        f"setting:{query.names[0]}",
        found.catalog.resolver.only_constant(query.names[0]) or "",
    ]
    nodes = [
        each for each in found.graph.nodes(keys) if each.path and found.catalog.roles[each.path] == "product"
    ]
    # Of a name that several things have, one may well have been removed.
    if len(nodes) != 1 or any(_says_removed(found, nodes[0].name)):
        return None
    return f"`{nodes[0].name}` has not been removed: it is in {nodes[0].path}.", _declaration(found, nodes[0])


def _says_removed(found: Retrieval, name: str) -> list[bool]:
    texts = found.catalog.evidence.many(found.said.best(20)).values()
    return [name in each.title and withdraws(each.title) for each in texts if each.tells_of_a_change]


def _other_system(found: Retrieval) -> tuple[str, Citation] | None:
    query = found.query
    if (
        query.proposes
        or query.misses
        or query.alternative
        or not _USE.search(query.text)
        or re.search(r"(?i)\b(?:not|no|n't|support\w*|did|was)\b", query.text)
    ):
        return None
    for rivals in _RIVALS if query.intent in ("why", "where", "how") else ():
        asked = [name for name in rivals if re.search(rf"(?i)\b{_SPELLINGS.get(name, name)}\b", query.text)]
        used = found.graph.nodes([f"service:{name}" for name in rivals]) if asked else []
        if used and not any(each.name in asked for each in used) and not _is_in_product(found, asked[0]):
            names = " and ".join(each.name for each in used)
            return f"The code uses {names}, not {asked[0]}.", _declaration(found, used[0])
    return None


def _is_in_product(found: Retrieval, name: str) -> bool:
    keys = found.search.keywords.best(
        "code", terms(name)[:1] + terms(name.lower().removesuffix("ql"))[:1], 20
    )
    return any(found.catalog.roles.get(re.split("::|:", key)[0]) == "product" for key in keys)


def _declaration(found: Retrieval, node: Node) -> Citation:
    start, end = node.lines or (1, 1)
    return cite_place(
        found.catalog, Place(node.path or "", start, min(end, start + 3), None, 1.0), found.code
    )
