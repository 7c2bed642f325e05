"""The `topics` setting: the team adds, renames and hides topics."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from pathspec import GitIgnoreSpec

from wikigen.config import Settings
from wikigen.errors import UsageError
from wikigen.model import Staged
from wikigen.model.addresses import anchor_of
from wikigen.model.topics import Topic, Topics
from wikigen.text.hints import did_you_mean
from wikigen.text.resolver import Resolver
from wikigen.topics.product import ProductCode

_LEAST_LIKENESS = 0.3  # of a name that a warning offers


class AddedTopic(NamedTuple):
    name: str
    members: dict[str, float]
    start: str  # the function at which its flow starts, if the team named one


def slug_of(name: str) -> str:
    return anchor_of(re.sub(r"[./]", " ", name))


def added_topics(product: ProductCode, resolver: Resolver, settings: Settings) -> Staged[list[AddedTopic]]:
    added: list[AddedTopic] = []
    warnings = []
    paths = sorted({symbol.path for symbol in product.symbols.values()})
    for name, entries in settings.topics.items():
        if not isinstance(entries, tuple):
            continue
        named: list[str] = []
        patterns = []
        for entry in entries:
            exact = product.symbols.get(entry)
            found = [exact.meant_id] if exact else [one.id for one in resolver.symbols(entry)]
            found = [node for node in found if node in product.symbols]
            if len(found) == 1:
                named += found
            elif entry.startswith("!") or _matching(name, [entry], paths):
                patterns.append(entry)
            elif found:
                warnings.append(
                    f"`topics.{name}` names `{entry}`, which is ambiguous; did you mean `{found[0]}`?"
                )
            else:
                known = [*paths, *(symbol.qualified_name for symbol in product.symbols.values())]
                hint = did_you_mean(entry, known, _LEAST_LIKENESS)
                warnings.append(f"`topics.{name}` names `{entry}`, which is none of the product's code{hint}")
        files = _matching(name, patterns, paths)
        members = {node: 0.6 for node, symbol in product.symbols.items() if symbol.path in files}
        members |= {method: 0.6 for node in named for method in product.methods.get(node, ())}
        members |= dict.fromkeys(named, 1.0)
        if earlier := next((one.name for one in added if slug_of(one.name) == slug_of(name)), None):
            warnings.append(f"`topics.{name}` is left out, because it would have the address of `{earlier}`.")
        elif members:
            start = next(filter(product.is_function, named), "")
            added.append(AddedTopic(name.strip() or "Topic", members, start))
        elif not entries:
            warnings.append(f"`topics.{name}` names no code; to hide the topic, set it to `false`.")
    return added, warnings


def renamed_and_hidden(topics: Sequence[Topic], settings: Settings) -> Staged[Topics]:
    """A renamed topic keeps its address."""
    by_slug, warnings = {topic.slug: topic for topic in topics}, []
    for name, value in settings.topics.items():
        if isinstance(value, tuple):
            continue
        if (slug := slug_of(name)) not in by_slug:
            hint = did_you_mean(name, (one.name for one in topics), _LEAST_LIKENESS)
            warnings.append(f"`topics.{name}` names no topic{hint}")
        elif value is False:
            del by_slug[slug]
        elif value.strip():
            by_slug[slug] = replace(by_slug[slug], name=value.strip())
    return tuple(by_slug.values()), warnings


def _matching(name: str, patterns: Sequence[str], paths: Sequence[str]) -> set[str]:
    try:
        return set(map(str, GitIgnoreSpec.from_lines(patterns).match_files(paths)))
    except (ValueError, re.error) as error:
        raise UsageError(f"Wrong setting `topics.{name}`: {error}; use gitignore patterns.") from error
