"""Gives the search for topics what the other pages know already: the product's code and its entry points."""

import re

from wikigen.model import Staged
from wikigen.model.topics import Topics
from wikigen.pages.context import PageContext
from wikigen.pages.entry_points import find_entries
from wikigen.pages.subsystems import is_example, is_tool, is_utility
from wikigen.pages.topic_definitions import with_declared_types
from wikigen.topics.build_topics import find_topics
from wikigen.topics.product import ProductCode

_ASIDE = re.compile(r"(^|/)(migrations|mocks?|fakes?|seeds?|fixtures)[/.]")


def plan_topics(context: PageContext) -> Staged[Topics]:
    structure = context.structure
    paths = [
        path
        for path in structure.product
        if not is_tool(path, context.root) and not is_example(path, context.root)
    ] or list(structure.product)
    by_path = context.corpus.code.by_path
    symbols = (symbol for path in paths if not _ASIDE.search(path) for symbol in by_path[path][1:])
    product = ProductCode(
        context.corpus,
        list(filter(structure.is_outer, symbols)),  # Overloads are among them: each has calls of its own.
        structure.calls,
        structure.tested_by,
        [entry.node for entry in find_entries(context)],
        context.outline.title,
        context.application.exists,
        context.outline.importance,
        structure.ties_from,
        structure.users,
        set(filter(is_utility, paths)),
        structure.deprecated,
    )
    topics, warnings = find_topics(product, context.linker.resolver, context.settings)
    return with_declared_types(context, topics), warnings
