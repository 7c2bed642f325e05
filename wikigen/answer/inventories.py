"""Which routes, tables, settings, jobs or services there are, and where they are declared."""

from collections import Counter

from inflection import pluralize

from wikigen.answer.graph_answers import CONFIDENCE, AnswerBuilder
from wikigen.answer.published_build import PublishedBuild
from wikigen.answer.question import Query
from wikigen.model import grouped
from wikigen.model.answers import Answer, Piece
from wikigen.model.graph import Node
from wikigen.text.tokens import terms

# By label: the page that lists them, the words that name them, and those that only go with these.
_SORTS = {
    "Route": ("Routes", "route endpoint url framework", "http api rest web router expose register"),
    "Table": ("Data model", "table schema", "database db sql data model main"),
    "Job": ("Jobs and services", "job task cron cronjob worker", "background scheduled periodic queued run"),
    "Service": (
        "Jobs and services",
        "service database integration",
        "external outside third party depend call",
    ),
    "Setting": ("Settings", "setting variable config configuration configure", "environment env option app"),
}
_LISTING = frozenset(terms("list available exist define defined declare declared many every set application"))
_MOST_NAMED = 20
_MOST_FILES = 3


def answer_inventory(store: PublishedBuild, query: Query, limit: int) -> Answer | None:
    """None unless the question names a sort of part, and no more than that."""
    asked = set(query.terms) - _LISTING
    if query.intent not in ("what", "where", "run", "how") or query.refers != "nothing":
        return None
    for label, (page, names, companions) in _SORTS.items():
        if not asked & set(terms(names)) or asked - set(terms(f"{names} {companions}")):
            continue
        nodes = [each for each in store.graph.nodes_labelled([label]) if each.path and each.lines]
        if label == "Service" and asked == set(terms("database")):
            nodes = [each for each in nodes if each.details.get("kind") == "database"]
        if nodes and _wants_a_list(query, label):
            return _listed(AnswerBuilder(store, limit), label, page, nodes, limit)
    return None


def _wants_a_list(query: Query, label: str) -> bool:
    """ "What is a job?" asks for a definition, and "How do jobs run?" for steps."""
    words = query.text.lower().split()
    if label == "Setting" and query.intent == "run":
        return True
    return not {"a", "an"}.intersection(words[:4]) and ("how" not in words or "many" in words)


def _listed(reply: AnswerBuilder, label: str, page: str, nodes: list[Node], limit: int) -> Answer:
    in_file = sorted(
        grouped((each.path or "", each) for each in nodes).items(), key=lambda pair: -len(pair[1])
    )
    frameworks = Counter(kind for each in nodes if label == "Route" and (kind := each.details.get("kind")))
    noun = label.lower() if len(nodes) == 1 else pluralize(label.lower())
    served = (
        f", served with {' and '.join(name for name, _ in frameworks.most_common(2))}" if frameworks else ""
    )
    places: list[Piece] = []
    for path, own in in_file[: min(limit, _MOST_FILES)]:
        first = min(own, key=lambda each: each.lines or ())
        reply.citations.append(reply.line(path, first.lines[0] if first.lines else 1, first.name))
        places += [", " if places else "", f"{len(own):,} in {path} ", len(reply.citations)]
    elsewhere = sum(len(own) for _, own in in_file[len(reply.citations) :])
    reply.say(
        f"wikigen found {len(nodes):,} {noun}{served}: ",
        *places,
        f", {elsewhere:,} elsewhere." if elsewhere else ".",
    )
    names = [_named(each) for each in sorted(nodes, key=lambda each: each.name)]
    if len(names) <= _MOST_NAMED:
        reply.say(f"{', '.join(names)}.")
    else:
        reply.say(f"The page “{page}” lists them all.")
    return Answer("answered", reply.lines, tuple(reply.citations), confidence=CONFIDENCE, subject=noun)


def _named(node: Node) -> str:
    remark = node.details.get("schedule") or (node.label != "Route" and node.details.get("kind"))
    return f"`{node.name}` ({remark})" if remark else f"`{node.name}`"
