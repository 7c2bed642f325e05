"""What a question is about when it does not say: the page, the selection, or the last subject."""

from dataclasses import replace

from wikigen.answer.question import Query, read_question
from wikigen.answer.targets import target_of_name
from wikigen.model.answers import Question, Target
from wikigen.model.cards import SHORT_COMMIT
from wikigen.model.ids import NodeId, PartId
from wikigen.storage.catalog import Catalog
from wikigen.text.rest_roles import without_roles

_CARRIED = 0.7  # the emphasis of the last subject's words, beside the few of a follow-up


def in_conversation(question: Question, project: str) -> tuple[Query, Target | None]:
    """The question with the subject that it leaves unsaid, and the code that it points at, if any."""
    query = read_question(question.text, project)
    earlier = [(read_question(turn.question, project), turn.focus) for turn in reversed(question.earlier)]
    if query.is_follow_up and earlier:
        model = next((each for each, _ in earlier if not each.is_follow_up), query)
        query = replace(query, intent=model.intent)
        if model.intent in ("who", "when") and model is not query:
            # "What about coupons?" asks of the same event as the question before it.
            query = replace(query, own_words=f"{query.own_words} {model.without(list(model.names))}")
    if query.refers == "nothing":
        return query, None
    if question.focus and (query.refers == "page" or not earlier):
        return query, question.focus
    for last, focus in earlier:
        if last.refers == "nothing":
            return _joined(query, last), None
        if focus and (last.refers == "page" or last is earlier[-1][0]):
            return query, focus
    return query, question.focus


def subject_code(
    catalog: Catalog, question: Question, query: Query, pointed_at: Target | None
) -> Target | None:
    """What "it" is in "Who calls it?": the code that was last named, wherever the reader has gone since."""
    if pointed_at or query.refers == "nothing":
        return pointed_at or question.focus
    named = {symbol.id: symbol for name in query.names for symbol in catalog.resolver.symbols(name)}
    chosen = catalog.resolver.preferring_product({key: symbol.path for key, symbol in named.items()})
    return target_of_name(catalog, named[chosen[0]]) if len(chosen) == 1 else None


def _joined(query: Query, last: Query) -> Query:
    share = _CARRIED if query.terms else 1.0
    return replace(
        query,
        text=f"{query.text} {last.text}",
        subject=f"{last.subject} {query.subject}".strip(),
        terms={term: share * weight for term, weight in last.terms.items()} | query.terms,
        names=(*query.names, *last.names),
        proper_names=(*query.proper_names, *last.proper_names),
        is_about_the_project=last.is_about_the_project,
    )


def label_of(catalog: Catalog, target: Target) -> str:
    """What a reader calls the target."""
    if target.form == "lines" and target.lines:
        return target.name
    if target.form == "page":
        kind, _, name = target.node.partition(":")
        if page := catalog.pages.get(target.node):
            return page.title
        if kind == "thread":
            return next((without_roles(item.title) for item in catalog.evidence_from.get(name)), "") or name
        return f"commit {name[:SHORT_COMMIT]}" if kind == "commit" else target.node
    return part.name if (part := PartId.parse(target.node)) else NodeId.parse(target.node).short
