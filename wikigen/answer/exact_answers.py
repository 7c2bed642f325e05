"""The answers that are read off the graph or a record, and need neither a search nor a model."""

from dataclasses import replace

from wikigen.answer.conversation import in_conversation, label_of, subject_code
from wikigen.answer.graph_answers import answer_structure
from wikigen.answer.inventories import answer_inventory
from wikigen.answer.part_answers import answer_about_parts
from wikigen.answer.published_build import PublishedBuild
from wikigen.answer.record_answers import answer_about_record
from wikigen.model.answers import Answer, Question


def answer_exactly(store: PublishedBuild, question: Question, limit: int) -> Answer | None:
    """None when the question is of another kind."""
    catalog = store.catalog
    query, pointed_at = in_conversation(question, catalog.name)
    code = subject_code(catalog, question, query, pointed_at)
    aimed = replace(question, focus=code)
    answer = (
        answer_about_parts(store, aimed, limit)
        or answer_structure(store, aimed, limit)
        or answer_inventory(store, query, limit)
        or answer_about_record(catalog, query, pointed_at, limit)
    )
    if answer is None or answer.subject:
        return answer
    if code and query.refers != "nothing":
        return replace(answer, subject=label_of(catalog, code))
    return replace(answer, subject=" ".join(query.names) or query.subject)
