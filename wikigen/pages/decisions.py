"""The page of each decision, and the timeline of all."""

import math
from collections import Counter, defaultdict
from dataclasses import replace
from typing import Any

from wikigen.model.addresses import page_address
from wikigen.model.corpus import Corpus
from wikigen.model.evidence import Citation, Decision, Evidence
from wikigen.model.kinds import KINDS
from wikigen.model.pages import Diagram, Item, ModelSentence, Page, Quote, Text
from wikigen.model.walk import walk
from wikigen.pages.code_usage import ranked
from wikigen.pages.context import PageContext, said, standing_of
from wikigen.pages.diagrams import supersession
from wikigen.pages.former_decisions import MOST_FORMER, former_decision_ids
from wikigen.pages.linker import title_of
from wikigen.pages.phrases import code, count, first_items, lines, listed, say, sentence, with_rest, words_of
from wikigen.reasons.passages import opening
from wikigen.text.commit_subject import change_kind

_FEWEST_PAGES = 100
_MOST_EVIDENCE = 40
_MOST_FILES = 12
_MOST_CHAINS = 12
_WORTH_KNOWING = {"choice": 1.3, "change": 0.8}


def with_paged_decisions(corpus: Corpus) -> Corpus:
    """Every ADR gets a page, with the best of what was mined and whatever superseded one of those."""
    decisions = corpus.knowledge.decisions  # The most important come first.
    room = _FEWEST_PAGES + math.isqrt(len(corpus.history.commits)) // 25 * 25
    mined = [decision.id for decision in decisions if decision.origin != "adr"]
    successors = {decision.id: decision.superseded_by for decision in decisions}
    paged = successors.keys() - mined[room:]
    paged.update(*walk(paged, lambda level: ((later, one) for one in level if (later := successors[one]))))
    shown = [one for one in decisions if one.id in paged]
    former = [*corpus.knowledge.explained_ids, *mined[room : room + MOST_FORMER]]
    return replace(corpus, knowledge=replace(corpus.knowledge, decisions=shown, explained_ids=former))


def decision_page(context: PageContext, decision: Decision) -> Page:
    page_id = f"decision:{decision.id}"
    claims = context.claims(page_id)
    shown = {said(claim.quote) for found in claims.values() for claim in found}

    def topic(name: str, *citations: Citation | None) -> dict[str, list[ModelSentence] | list[Quote]]:
        """A quotation is given once: beside a model's sentence if there is one, and else alone."""
        quotes = []
        for quote in (
            context.quoter.citation(citation) for citation in citations if citation and citation.quote
        ):
            if said(quote) not in shown:
                shown.add(said(quote))
                quotes.append(quote)
        return {"claims": claims.get(name, []), "quotes": quotes} if quotes or name in claims else {}

    # An ADR's reason is mostly a sentence of its context or of its choice, and is not given twice.
    reason, background, choice = decision.reason, decision.context, decision.choice
    is_in_choice = bool(reason and choice and reason.quote in choice.quote)
    if reason and background and reason.quote in background.quote:
        reason, background = background, None
    topics = {
        "reason": topic("reason", None if is_in_choice else reason),
        "context": topic("context", background),
        "choice": topic("choice", choice if is_in_choice or _says_more(choice, decision.title) else None),
        "rejected": topic("rejected", *decision.rejected_options),
        "consequences": topic("consequences", decision.consequences),
        "standing": topic("standing", decision.reversal),
        "lead": topic("lead", decision.lead),
    }
    record = decision.id if decision.id in context.corpus.snapshot.files else None
    is_worded = decision.raw_status and not decision.raw_status.strip(" .*").lower().startswith(
        decision.status
    )
    content = {
        "trail": list(filter(None, [context.main_page("decisions")])),
        "status": standing_of(decision)
        or ("accepted" if decision.status == "accepted" else "status unknown"),
        "facts": lines(
            decision.date,
            say("ADR ", context.linker.source(record))
            if record
            else f"found in the {decision.origin_traits.collection}",
            say(
                "its status reads “", context.linker.text((decision.raw_status or "")[:200], decision.id), "”"
            )
            if is_worded
            else None,
            listed([context.subsystem(part) for part in context.subsystems_of(decision)], 3),
        ),
        "warning": _warning(context, decision),
        "model_summary": claims.get("summary", []),
        "has_reason": bool(decision.reason),
        "unexplained": next(iter(decision.affects), ""),
        "reason_is_in_choice": is_in_choice,
        **topics,
        "chain": supersession(context, decision),
        "affects": _affected(context, decision),
        "changed": sentence(
            "At the time, it changed", listed([_name(context, name) for name in decision.changed_methods], 12)
        ),
        "replaced": sentence("It did away with", listed([code(name) for name in decision.replaced], 12)),
        "evidence": _evidence(context, decision, shown),
    }
    quotes = [c.quote for c in (decision.reason, decision.choice) if c]
    summary = "\n".join(
        [words_of(_warning(context, decision)), *(" ".join(quote.split()) for quote in quotes)]
    ).strip()
    evidence = context.corpus.knowledge.evidence
    sources = sorted(
        (key for key in decision.evidence if key in evidence), key=lambda key: -evidence[key].strength
    )
    aliases = [
        page_address(f"decision:{alias}") for alias in decision.aliases if alias not in context.decisions
    ]
    return context.page(
        page_id, title_of(decision), summary, content, sources[:3], page_address("decisions"), aliases
    )


def timeline_page(context: PageContext) -> Page:
    decisions = context.corpus.knowledge.decisions
    years: dict[str, list[dict[str, Any]]] = defaultdict(list)
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for decision in sorted(decisions, key=lambda decision: decision.date or "", reverse=True):
        parts, item = context.subsystems_of(decision), context.decision_item(decision)
        marks: dict[str, list[str]] = {
            "subsystem": [part.slug for part in parts],
            "status": [decision.status, "code-gone"] if decision.code_gone else [decision.status],
            "source": [decision.origin],
        }
        for name, values in marks.items():
            counts[name].update(values)
        item = replace(item, facts=item.facts + lines(listed([context.subsystem(part) for part in parts], 2)))
        years[decision.date[:4] if decision.date else "Undated"].append({"item": item, **marks})
    labels = {part.slug: part.name for part in context.outline.subsystems} | {"code-gone": "code gone"}
    kinds = {kind: traits.label for kind, traits in KINDS.items()}
    kinds |= {
        each.kind: each.traits.label for one in decisions for each in one.citations if each.traits.is_thread
    }
    filters = {
        name: [
            (value, f"{(kinds if name == 'source' else labels).get(value, value)} ({found[value]})")
            for value in ranked(found)
        ]
        for name, found in counts.items()
    }
    offer = (
        f"{count(len(decisions), 'decision')} in order of time, with their sources."
        if decisions
        else "None is recorded."
    )
    if unpaged := context.outline.decisions - len(decisions):
        offer += f" The command “wikigen decisions” lists {unpaged:,} more, of less weight and with no page."
    content = {
        "offer": offer,
        "total": len(decisions),
        "filters": filters,
        "years": list(years.items()),
        "chains": _chains(context),
    }
    taken = {name for decision in context.decisions.values() for name in (decision.id, *decision.aliases)}
    taken.update(page.removeprefix("decision:") for page in context.former_prose)
    former = (name for name in former_decision_ids(context.corpus) if name not in taken)
    aliases = [page_address(f"decision:{name}") for name in former]
    return context.page("decisions", "Decisions", offer, content, aliases=aliases)


def key_decisions(context: PageContext, most: int) -> list[Decision]:
    """The most important decisions that still hold and give a reason, spread over the code."""
    standing = [
        decision
        for decision in context.corpus.knowledge.decisions
        if decision.standing == "holds" and decision.reason
    ]
    seen: Counter[str] = Counter()
    merits = {}
    for position, decision in enumerate(standing):
        path = next(iter(context.paths_of(decision)), "")
        centrality = context.outline.importance.get(path, 0.7 if decision.origin in ("adr", "doc") else 0.1)
        is_designed = decision.origin in ("adr", "doc")
        worth = 1.6 if is_designed else _WORTH_KNOWING.get(change_kind(decision.title), 0.5)
        breadth = 1 + len(context.subsystems_of(decision)) / 5
        merits[decision.id] = (
            (0.3 + centrality)
            * worth
            * breadth
            / (20 + position / (5 if is_designed else 1))
            * (0.7 ** seen[path] if path else 1)
        )
        seen[path] += 1
    return [context.decisions[key] for key in ranked(merits)[:most]]


def _says_more(citation: Citation | None, title: str) -> bool:
    words = citation.quote.lower() if citation else ""
    return len(words) > len(title) + 20 or title.lower()[:30] not in words


def _name(context: PageContext, name: str) -> Text:
    return context.linker.text(f"`{name}`")


def _warning(context: PageContext, decision: Decision) -> Text:
    gone = " None of the code that it brought is left." if decision.code_gone else ""
    if decision.superseded_by:
        return say(
            "This no longer holds: it was superseded by ",
            context.linker.decision(decision.superseded_by),
            ".",
            gone,
        )
    if decision.reversal:
        return say(
            "This no longer holds: it was undone in ", context.quoter.place(decision.reversal), ".", gone
        )
    warnings = {
        "superseded": "This no longer holds: it was superseded.",
        "deprecated": "This no longer holds: it is deprecated.",
        "rejected": "This was proposed and turned down.",
        "proposed": "This is a proposal, and is not recorded as accepted.",
    }
    return say((warnings.get(decision.status, "") + gone).strip())


def _affected(context: PageContext, decision: Decision) -> list[Item]:
    """Overloads, and the definitions in the branches of a condition, have one name and are listed once."""
    by_file: dict[str, dict[str, str]] = defaultdict(dict)
    for node, path in zip(decision.affects, context.paths_of(decision), strict=True):
        names = by_file[path]
        if node != path:
            names.setdefault(context.symbols[node].qualified_name, node)
    items = [
        Item(say(context.linker.file(path)), lines(context.names(list(names.values()), 6)))
        for path, names in by_file.items()
    ]
    return first_items(items, _MOST_FILES, "file")


def _evidence(context: PageContext, decision: Decision, shown: set[str]) -> list[Item]:
    """In order of time. The sections of one document are one entry; of a long thread, what argues is kept."""
    known = context.corpus.knowledge.evidence
    members: list[Evidence] = []
    met: set[str] = set()
    for item in (known[key] for key in decision.evidence if key in known):
        if item.kind == "commit" and not item.reason and change_kind(item.title) == "chore":
            continue
        if item.ref not in met or (item.reason and item.kind != "adr"):
            members.append(item)
        met.add(item.ref)
    if len(members) == 1 and members[0].kind == "adr":
        return []
    kept = {item.id for item in sorted(members, key=lambda item: -item.strength)[:_MOST_EVIDENCE]}
    items = []
    for item in members:
        if item.id not in kept:
            continue
        words = item.reason or ("" if item.kind in ("commit", "adr") else opening(item.text))
        citation = item.cite(words or item.text)
        quote = context.quoter.citation(citation, "brief") if words else None
        # A changelog entry's title is its release and then the entry itself.
        is_entry = item.kind == "changelog" and ": " in item.title
        title = f"In the changelog of {item.title.partition(': ')[0]}" if is_entry else item.title
        head = context.linker.text(title, item.ref if item.traits.in_file else "")
        is_new = quote and not any(said(quote) in earlier for earlier in (*shown, words_of(head)))
        shown.add(said(quote))
        status = "no longer holds" if item.standing == "outdated" else item.fate
        items.append(
            Item(head, lines(context.quoter.origin(citation)), quote if is_new else None, status=status)
        )
    more = len(members) - len(items)
    return with_rest(items, more, f"{more:,} more that explain less")


def _chains(context: PageContext) -> list[Diagram]:
    chains: list[Diagram] = []
    drawn: set[str] = set()
    for decision in context.corpus.knowledge.decisions:
        is_new = context.linker.decision(decision.id).address not in drawn
        if is_new and (chain := supersession(context, decision, marked=False)):
            chains.append(chain)
            drawn.update(box.link.address for box in chain.boxes)
    return chains[:_MOST_CHAINS]
