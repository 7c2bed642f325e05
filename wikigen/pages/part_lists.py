"""The pages that list an application's routes, its settings, and its jobs and services."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from msgspec.structs import replace as with_fields

from wikigen.model import distinct, grouped
from wikigen.model.addresses import part_anchor
from wikigen.model.application import ApplicationPart, Location, Route, Setting
from wikigen.model.corpus import Mark
from wikigen.model.pages import Item, Link, Page, Quote, Row, Text
from wikigen.model.targets import Target
from wikigen.pages.application import marks_on
from wikigen.pages.code_usage import ranked
from wikigen.pages.context import MAIN_PAGES, PageContext
from wikigen.pages.phrases import code, count, joined, lines, listed, say, sentence, words_of

_MOST_TABLES = 5
_MOST_USERS = 3
_MOST_GUARDS = 20
_LEAST_COMMON = 4
_LEAST_GROUP = 3
_LARGEST_GROUP = 25
_SAFE_METHODS = ("GET", "HEAD", "OPTIONS")
UNTRACED = (
    "Not every read and write can be traced: a change to an object that is already loaded, for one, "
    "may be missed."
)


def routes_page(context: PageContext) -> Page:
    routes = context.application.parts.routes
    # A long chain of middleware would open every section, and hide what sets that section apart.
    common = _shared_guards(routes)
    common = common if len(common) >= _LEAST_COMMON else []
    sections = []
    for prefix, members in route_groups(routes).items():
        shared = _shared_guards(members) if members[1:] else common
        is_of_all = all(guard in each.guards for each in members for guard in shared)
        opening = "Each" if is_of_all else "Unless it says otherwise, each"
        told = [
            say(verb, _guards(names))
            for verb, names in (
                (
                    "also passes through " if common else "passes through ",
                    [each for each in shared if each not in common],
                ),
                ("does not pass through ", [each for each in common if each not in shared]),
            )
            if names
        ]
        note = sentence(opening, joined(told, ", but "))
        sections.append((prefix, note, [_route_row(context, each, shared) for each in members]))
    frameworks = listed(ranked(Counter(route.framework for route in routes)))
    content = {
        "offer": f"{count(len(routes), 'route')}{_handled(routes)}.",
        "facts": lines(count(len(routes), "route"), frameworks),
        "common": sentence("Unless it says otherwise, each route passes through", _guards(common)),
        "sections": sections,
        "limits": UNTRACED if context.application.parts.tables else "",
        "filters": {"method": [(each, each) for each in sorted({route.method for route in routes})]},
        "unresolved": unresolved_note(context, "Route", "declare a route whose path"),
    }
    summary = words_of(sentence("The application serves", listed([prefix for prefix, _, _ in sections], 20)))
    return context.page("routes", MAIN_PAGES["routes"], summary, content)


def _handled(routes: Sequence[Route]) -> str:
    known = sum(bool(route.handlers) for route in routes)
    if known == len(routes):
        return ", each with its handler"
    return f", {known:,} of them with a known handler" if known else ""


def _shared_guards(routes: Sequence[Route]) -> list[str]:
    guards = Counter(guard for each in routes for guard in each.guards)
    return [guard for guard, times in guards.items() if 2 * times > len(routes) > 1]


def _guards(names: Sequence[str]) -> Text:
    return listed([code(each) for each in names], _MOST_GUARDS)


def route_groups(routes: Sequence[Route], depth: int = 1) -> dict[str, list[Route]]:
    """By the start of their paths. A large group is split further, and very small ones are put together."""

    def start(route: Route) -> str:
        return "/" + "/".join(route.pattern.strip("/").split("/")[:depth])

    found: dict[str, list[Route]] = {}
    rest: list[Route] = []
    for prefix, members in grouped((start(route), route) for route in routes).items():
        if len(members) > _LARGEST_GROUP and any(start(each) != each.pattern.rstrip("/") for each in members):
            found |= route_groups(members, depth + 1)
        elif len(members) >= _LEAST_GROUP:
            found[prefix] = members
        else:
            rest += members
    above = "/" + "/".join(routes[0].pattern.strip("/").split("/")[: depth - 1])
    return {above: rest + found.pop(above, [])} | found if rest else found


def _route_row(context: PageContext, route: Route, shared: Sequence[str]) -> Row:
    guards = [code(guard) for guard in route.guards if guard not in shared]
    spared = [code(guard) for guard in shared if guard not in route.guards]
    told = [
        say(verb, listed(names, 4)) for verb, names in (("behind ", guards), ("not behind ", spared)) if names
    ]
    if not route.guards and len(spared) >= _LEAST_COMMON:
        told = [say("no guard was found")]
    handlers = listed([context.linker.handler(each) for each in route.handlers], _MOST_USERS)
    cells = (
        say(code(route.method), " ", with_fields(_declaration(context, route), text=route.pattern)),
        handlers,
        _tables(context, route),
    )
    return Row(cells, part_anchor(route.id), {"method": route.method}, joined(told, "; "))


def settings_page(context: PageContext) -> Page:
    settings = context.application.parts.settings
    items = [_setting_item(context, each) for each in settings]
    content = {
        "offer": f"{count(len(settings), 'setting')}, with defaults and readers.",
        "facts": lines(count(len(settings), "setting"), "a secret's value is never shown"),
        "items": items,
        "unresolved": unresolved_note(context, "Setting", "read a setting whose name"),
    }
    summary = words_of(sentence("It is configured by", listed([each.name for each in settings], 40)))
    return context.page("settings", MAIN_PAGES["settings"], summary, content)


def _setting_item(context: PageContext, setting: Setting) -> Item:
    readers = distinct(edge.source for edge in context.application.edges_to(setting.id, "READS"))
    places = [context.linker.source(each.path, (each.start, each.start)) for each in setting.mentions]
    used = sentence("Read by", context.names(readers, _MOST_USERS)) or sentence(
        "Also named in", listed(places, 2)
    )
    quote = _reason_at(context, replace(setting.declared, end=setting.declared.start))
    is_said = quote and " ".join(words_of(quote.text).split()[:6]) in setting.description
    return Item(
        say(_declaration(context, setting)),
        lines(say("default ", code(setting.default)) if setting.default else None),
        None if is_said or _is_former_description(quote, setting) else quote,
        lines(context.linker.text(setting.description) if setting.description else None, used),
        status="secret" if setting.is_secret else "",
        anchor=part_anchor(setting.id),
    )


def _is_former_description(quote: Quote | None, setting: Setting) -> bool:
    """What a setting does can change while its line stays, so today's description overrules an older one.

    Words that give today's default are about the line itself, and still hold.
    """
    if not quote or not setting.description or quote.kind in ("comment", "docstring", "doc", "note", "adr"):
        return False
    words, default = words_of(quote.text), setting.default.strip("\"'")
    return setting.name in words and not (default and re.search(rf"(?<!\w){re.escape(default)}(?!\w)", words))


def jobs_page(context: PageContext) -> Page:
    parts = context.application.parts
    kinds = {"scheduled": "Scheduled", "queued": "Queued", "command": "Commands"}
    jobs = grouped(
        (
            job.kind,
            Item(
                say(_declaration(context, job)),
                lines(
                    code(job.schedule) if job.schedule else None,
                    say("runs ", context.linker.handler(job.handler)) if job.handler else None,
                ),
                context.quoter.brief_doc(job.handler) if job.handler in context.symbols else None,
                lines(_tables(context, job)),
                anchor=part_anchor(job.id),
            ),
        )
        for job in parts.jobs
    )
    services = [
        Item(
            say(_declaration(context, service)),
            lines(service.kind),
            notes=lines(
                sentence(
                    "Used by",
                    context.names(
                        distinct(e.source for e in context.application.edges_to(service.id, "REQUESTS")),
                        _MOST_USERS,
                    ),
                )
            ),
            anchor=part_anchor(service.id),
        )
        for service in sorted(parts.services, key=lambda service: service.kind == "host")
    ]
    counts = [
        count(len(found), noun)
        for found, noun in ((parts.jobs, "job"), (services, "outside service"))
        if found
    ]
    content = {
        "offer": " and ".join(counts) + ".",
        "facts": lines(*counts),
        "jobs": [(title, jobs[kind]) for kind, title in kinds.items() if kind in jobs],
        "services": services,
        "unresolved": unresolved_note(context, "Job", "declare a job whose name"),
    }
    names = listed([each.name for each in (*parts.services, *parts.jobs)], 40)
    return context.page(
        "jobs", MAIN_PAGES["jobs"], words_of(sentence("Its services and jobs are", names)), content
    )


def part_notes(context: PageContext, path: str) -> tuple[Text, ...]:
    """For a module's page."""
    usage, link = context.application, context.linker.part
    if not usage.exists:
        return ()
    written = usage.used_in(path, "WRITES")
    read = [each for each in usage.used_in(path, "READS", "table:") if each not in written]
    rows = (
        ("Handles", usage.handled_in(path)),
        ("Writes", written),
        ("Reads", read),
        ("Is configured by", usage.used_in(path, "READS", "setting:")),
        ("Requests", usage.used_in(path, "REQUESTS")),
    )
    templates = listed([context.linker.file(each, short=True) for each in usage.used_in(path, "USES")], 8)
    return lines(
        *(sentence(verb, listed([link(each) for each in parts], 8)) for verb, parts in rows),
        sentence("Renders", templates),
    )


def unresolved_note(context: PageContext, label: str, doing: str) -> Text:
    places = context.application.parts.unresolved.get(label, ())
    links = [context.linker.source(each.path, (each.start, each.start)) for each in places]
    return sentence(
        f"These places {doing} could not be worked out without running the code:", listed(links, 8)
    )


def _reason_at(context: PageContext, place: Location) -> Quote | None:
    for mark in marks_on(place, context.corpus)[:1]:
        return reason_of(context, place.path, mark)
    return None


def reason_of(context: PageContext, path: str, mark: Mark) -> Quote:
    key, passage = mark.reasons[0]
    quote = context.quoter.reason(with_fields(context.corpus.knowledge.evidence[key], reason=passage))
    return replace(quote, target=Target(path, path, (mark.start, mark.end), "lines").name)


def _declaration(context: PageContext, part: ApplicationPart) -> Link:
    place = part.declared
    return with_fields(context.linker.source(place.path, (place.start, place.start)), text=part.name)


def _tables(context: PageContext, entry: ApplicationPart) -> Text:
    written, read = (
        [context.linker.part(each) for each in tables] for tables in context.application.tables_of(entry.id)
    )
    told = [
        say(verb, listed(tables, _MOST_TABLES))
        for verb, tables in (("writes ", written), ("reads ", read))
        if tables
    ]
    # Such an entry is there to change something, so reads alone are seldom the whole story.
    if read and not written and not (isinstance(entry, Route) and entry.method in _SAFE_METHODS):
        told.append(say("may write too"))
    return joined(told, "; ")
