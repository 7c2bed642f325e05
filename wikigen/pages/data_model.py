"""The data model, and the page of each table."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from msgspec.structs import replace as with_fields

from wikigen.model import distinct, grouped
from wikigen.model.addresses import page_address
from wikigen.model.application import DatabaseTable, Location
from wikigen.model.history import Commit
from wikigen.model.ids import NodeId, part_id
from wikigen.model.pages import Box, Diagram, Item, Link, Page, Row, Text
from wikigen.pages.application import marks_on
from wikigen.pages.code_usage import ranked
from wikigen.pages.context import MAIN_PAGES, PageContext, said
from wikigen.pages.part_lists import UNTRACED, reason_of, unresolved_note
from wikigen.pages.phrases import code, count, first_items, joined, lines, listed, say, sentence, words_of

_MOST_BOXES = 14
_MOST_NEIGHBOURS = 8
_MOST_KEYS = 5  # in one box
_MOST_FILES = 30
_MOST_CHANGES = 40
_MOST_REASONS = 4


class DataModel:
    def __init__(self, context: PageContext) -> None:
        self._context, self._usage = context, context.application
        self.tables = {table.name: table for table in self._usage.parts.tables}
        self._pairs = distinct(
            (t.name, c.references) for t in self.tables.values() for c in t.columns if c.references
        )
        links = Counter(name for pair in self._pairs for name in set(pair))
        self._weights = {
            name: 2 * links[name] + len(self._users(table, "WRITES")) + len(self._users(table, "READS")) / 2
            for name, table in self.tables.items()
        }
        entries = [*self._usage.parts.routes, *self._usage.parts.jobs]
        self._entries = grouped(
            (table, each.id) for each in entries for table in self._usage.tables_of(each.id)[0]
        )

    def overview(self) -> Page:
        related = [
            name
            for name in ranked(self._weights)
            if any(name in pair and pair[0] != pair[1] for pair in self._pairs)
        ]
        drawn = self._connected(related[:_MOST_BOXES])
        title = (
            "The tables and their foreign keys"
            if len(related) <= _MOST_BOXES
            else f"The {len(drawn)} most used tables and their foreign keys"
        )
        content = {
            "offer": f"{count(len(self.tables), 'table')}, with their writers and readers.",
            "facts": lines(count(len(self.tables), "table"), count(len(self._pairs), "relation")),
            "diagram": self._diagram(title, drawn),
            "sections": [("", Text(), [self._row(table) for table in self.tables.values()])],
            "unresolved": unresolved_note(self._context, "Table", "make or write a table whose name"),
        }
        summary = words_of(sentence("The database's main tables are", listed(ranked(self._weights), 30)))
        return self._context.page("data-model", MAIN_PAGES["data-model"], summary, content)

    def page(self, table: DatabaseTable) -> Page:
        context, place = self._context, table.declared
        near = distinct(
            name for pair in self._pairs if table.name in pair for name in pair if name != table.name
        )
        shown = sorted(near, key=lambda name: ((table.name, name) not in self._pairs, -self._weights[name]))
        purpose = next(
            filter(None, (context.quoter.doc(each) for each in table.models if each in context.symbols)), None
        )
        quote = context.quoter.if_any(purpose)
        referring = [self._link(source) for source, target in self._pairs if target == table.name != source]
        content = {
            "trail": list(filter(None, [context.main_page("data-model")])),
            "facts": lines(
                count(len(table.columns), "column"),
                say("declared in ", context.linker.source(place.path, (place.start, place.start))),
                say("model ", context.names(table.models, 3)) if table.models else None,
            ),
            "purpose": quote,
            "reasons": self._reasons(table, said(quote)),
            "columns": [
                ("", Text(), [self._column(table, position) for position in range(len(table.columns))])
            ]
            if table.columns
            else [],
            "referring": sentence("Foreign keys lead here from", listed(referring, 30)),
            "diagram": self._diagram(
                f"{table.name} and its nearest tables", [table.name, *shown[:_MOST_NEIGHBOURS]], table.name
            ),
            "writers": self._by_file(table, "WRITES"),
            "entries": sentence(
                "A write can start from",
                listed([context.linker.part(each) for each in self._entries.get(table.id, ())], 12),
            ),
            "limits": UNTRACED,
            "readers": self._by_file(table, "READS"),
            "history": self._history(table),
        }
        columns = words_of(
            sentence(f"The table {table.name} has the columns", listed([c.name for c in table.columns], 30))
        )
        return context.page(
            table.id,
            table.name,
            "\n".join(filter(None, [said(quote), columns])),
            content,
            section=page_address("data-model"),
        )

    def _users(self, table: DatabaseTable, edge_type: str) -> tuple[str, ...]:
        return distinct(edge.source for edge in self._usage.edges_to(table.id, edge_type))

    def _link(self, name: str) -> Link:
        return self._context.linker.part(part_id("Table", name))

    def _row(self, table: DatabaseTable) -> Row:
        writers, readers = (self._users(table, each) for each in ("WRITES", "READS"))
        references = [self._link(target) for source, target in self._pairs if source == table.name]
        uses = [
            count(len(users), noun) for users, noun in ((writers, "writer"), (readers, "reader")) if users
        ]
        return Row(
            (
                say(self._link(table.name)),
                say(str(len(table.columns) or "")),
                listed(references, 6),
                joined(uses, ", "),
            )
        )

    def _column(self, table: DatabaseTable, position: int) -> Row:
        column = table.columns[position]
        keys = [
            "primary key" if column.is_key else None,
            say("→ ", self._link(column.references)) if column.references else None,
        ]
        return Row((say(code(column.name)), say(column.type), joined(keys, ", ")))

    def _connected(self, names: Sequence[str]) -> list[str]:
        inside = [pair for pair in self._pairs if pair[0] != pair[1] and set(pair) <= set(names)]
        return [name for name in names if any(name in pair for pair in inside)]

    def _diagram(self, title: str, names: Sequence[str], centre: str = "") -> Diagram | None:
        pairs = [
            pair
            for pair in self._pairs
            if pair[0] != pair[1] and set(pair) <= set(names) and centre in ("", *pair)
        ]
        boxes = []
        for table in (self.tables[name] for name in names):
            keys = [each.name for each in table.columns if each.is_key or each.references in names][
                :_MOST_KEYS
            ]
            more = len(table.columns) - len(keys)
            rows = (*keys, count(more, "more column")) if more and keys else tuple(keys)
            boxes.append(Box(self._link(table.name), emphasised=table.name == centre, rows=rows))
        arrows = tuple((names.index(source), names.index(target)) for source, target in pairs)
        return Diagram(title, tuple(boxes), arrows, "refers to", "BT") if arrows else None

    def _by_file(self, table: DatabaseTable, edge_type: str) -> list[Item]:
        linker = self._context.linker
        files = grouped(
            (NodeId.parse(edge.source).path, edge) for edge in self._usage.edges_to(table.id, edge_type)
        )
        items = []
        for path in ranked({path: len(edges) for path, edges in files.items()}):
            edges = sorted(files[path], key=lambda edge: edge.line or 0)
            links = [
                with_fields(
                    linker.source(path, (edge.line or 1,) * 2),
                    text=NodeId.parse(edge.source).name or f"line {edge.line}",
                )
                for edge in edges
            ]
            items.append(Item(say(linker.file(path)), notes=lines(listed(links, 12))))
        return first_items(items, _MOST_FILES, "file")

    def _reasons(self, table: DatabaseTable, shown: str) -> list[Item]:
        """Those for a whole declaration or migration come before those for one of its lines."""
        named = [(table.declared, "its declaration")]
        named += [(each.location, f"the migration that {each.summary}") for each in table.changes]
        marks = [
            (mark, place, name) for place, name in named for mark in marks_on(place, self._context.corpus)
        ]
        items: dict[str, Item] = {}
        for mark, place, name in sorted(
            marks, key=lambda each: (each[0].confidence < 1, each[0].start > each[1].start)
        ):
            head = name if mark.start <= place.start else f"line {mark.start} of {name}"
            link = with_fields(self._source(replace(place, start=max(mark.start, place.start))), code=False)
            quote = reason_of(self._context, place.path, mark)
            if said(quote) not in shown:
                items.setdefault(
                    mark.reasons[0][0],
                    Item(say(with_fields(link, text=head[0].upper() + head[1:])), quote=quote),
                )
        return list(items.values())[:_MOST_REASONS]

    def _history(self, table: DatabaseTable) -> list[Item]:
        """Its migrations, each with the commit that wrote it. Without any, the commits behind its model."""
        linker, items = self._context.linker, []
        steps = grouped(((each.location.path, self._origin(each.location)), each) for each in table.changes)
        ordered = sorted(steps.items(), key=lambda pair: pair[0][1].time if pair[0][1] else 0)
        for (_, commit), changes in ordered:
            summary = "; ".join(each.summary for each in changes[:6]) + ("; …" if changes[6:] else "")
            head = with_fields(
                self._source(changes[0].location), text=summary[0].upper() + summary[1:], code=False
            )
            facts = lines(linker.commit(commit.id), commit.author, commit.date) if commit else ()
            items.append(
                Item(say(head), facts, notes=lines(linker.text(commit.subject[:200]) if commit else None))
            )
        for commit in () if items else self._commits(table.declared):
            items.append(
                Item(
                    linker.text(commit.subject[:200]),
                    lines(linker.commit(commit.id), commit.author, commit.date),
                )
            )
        # The latest changes say most about the table as it is.
        earlier = len(items) - _MOST_CHANGES
        return (
            [items[0], Item(Text(), lines(f"and {earlier} more")), *items[earlier + 1 :]]
            if earlier > 0
            else items
        )

    def _source(self, place: Location) -> Link:
        return self._context.linker.source(place.path, (place.start, place.end))

    def _commits(self, place: Location) -> list[Commit]:
        history = self._context.corpus.history
        runs = [
            run
            for run in history.lineage.get(place.path, ())
            if run.start <= place.end and run.end >= place.start
        ]
        keys = distinct(key for run in runs if not run.older for key in run.commits)
        return sorted(
            (history.commits[key] for key in keys if key in history.commits),
            key=lambda commit: (commit.time, commit.id),
        )

    def _origin(self, place: Location) -> Commit | None:
        return next(iter(self._commits(replace(place, end=place.start))), None)
