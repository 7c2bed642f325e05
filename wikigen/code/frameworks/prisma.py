"""Prisma: its schema files, and the calls of its client."""

import re
from collections.abc import Iterator

from wikigen.code.application.models import Model, OrmRules
from wikigen.code.application.terms import Term
from wikigen.model.application import Location, TableColumn

_MODEL = re.compile(r"^model[ \t]+(\w+)[ \t]*\{(.*?)^\}", re.MULTILINE | re.DOTALL)
_FIELD = re.compile(r"^[ \t]*(\w+)[ \t]+(\w+)(\[\]|\?)?(.*)", re.MULTILINE)
_MAPPED = r'map\((?:name: *)?"([^"]+)"'
_LISTED = r"\[([^\]]*)\]"
_NESTED_WRITES = frozenset(
    "create createMany connectOrCreate update updateMany upsert delete deleteMany".split()
)


class Prisma(OrmRules):
    reads = frozenset(
        "findUnique findUniqueOrThrow findFirst findFirstOrThrow findMany count aggregate groupBy".split()
    )
    writes = _NESTED_WRITES - {"connectOrCreate"} | {"createManyAndReturn", "updateManyAndReturn"}

    def declare(self) -> None:
        blocks = list(self._blocks())
        for name, body, _ in blocks:
            mapped = re.search("@@" + _MAPPED, body)
            self.add(name[0].lower() + name[1:], name, mapped[1] if mapped else name)
        tables = {name: self.models[name[0].lower() + name[1:]] for name, _, _ in blocks}
        lists = {
            (name, each[2]) for name, body, _ in blocks for each in _FIELD.finditer(body) if each[3] == "[]"
        }
        for name, body, location in blocks:
            self.found.schema.declare(tables[name].table, location, _columns(body, tables))
            self.found.schema.supersede(
                re.sub(r"(schema/|models/)?[^/]*$", "migrations/", location.path, count=1)
            )
            for field in (each for each in _FIELD.finditer(body) if each[2] in tables):
                tables[name].relations[field[1]] = field[2], ""
                relation = re.search(r'@relation\((?:name: *)?"([^"]+)"', field[4])
                if (
                    field[3] == "[]"
                    and self._is_many_to_many(name, field[2], relation[1] if relation else "", blocks)
                    and (field[2], name) in lists
                ):
                    first, second = sorted([name, field[2]])
                    keys = [
                        TableColumn("A", "", False, tables[first].table),
                        TableColumn("B", "", False, tables[second].table),
                    ]
                    self.found.schema.declare(
                        f"_{relation[1] if relation else f'{first}To{second}'}", location, keys
                    )

    def _is_many_to_many(
        self, name: str, other: str, relation: str, blocks: list[tuple[str, str, Location]]
    ) -> bool:
        """Whether the other side of a list holds no key either."""
        fields = [
            each
            for model, body, _ in blocks
            if model == other
            for each in _FIELD.finditer(body)
            if each[2] == name
        ]
        same = [
            each
            for each in fields
            if (f'"{relation}"' in each[4] if relation else '"' not in each[4].partition("fields")[0])
        ]
        return bool(same) and all(each[3] == "[]" for each in same)

    def _blocks(self) -> Iterator[tuple[str, str, Location]]:
        for path, file in self.code.files.items():
            if path.endswith(".prisma") and file.role in ("product", "support"):
                for found in _MODEL.finditer(file.text):
                    line = file.text.count("\n", 0, found.start()) + 1
                    yield (
                        found[1],
                        re.sub(r"//.*", "", found[2]),
                        Location(path, line, line + found[0].count("\n")),
                    )

    def subject(self, call: Term) -> Model | None:
        """`prisma.user.create(...)`, whatever the client is called."""
        receivers = [call.receiver, *call.receiver.origins(from_callers=False)]
        return next(
            (
                self.models[each.name]
                for each in receivers
                if each.op == "member" and each.name in self.models
            ),
            None,
        )

    def read_accesses(self) -> None:
        super().read_accesses()
        for call in self.code.calls(*self.writes, *self.reads) if self.models else ():
            if model := self.subject(call):
                for name in ("data", "create", "update", "include", "select"):
                    self._nested(
                        call, model, call.option(name), "READS" if name in ("include", "select") else "WRITES"
                    )

    def _nested(self, call: Term, model: Model, given: Term, kind: str, depth: int = 4) -> None:
        """`data: {posts: {create: ...}}` writes posts too, and `include: {posts: true}` reads them."""
        for name, value in given.fields.items() if depth else ():
            other = self.related(model.relations[name][0]) if name in model.relations else None
            inner = value.fields if other else {}
            if other and (kind == "READS" or _NESTED_WRITES & inner.keys()):
                self.touch(call.scope, kind, other.table, value.expr.line or call.expr.line)
                for each in inner.values():
                    self._nested(call, other, each, kind, depth - 1)


def _columns(body: str, tables: dict[str, Model]) -> list[TableColumn]:
    fields = list(_FIELD.finditer(body))
    keys = re.findall(r"\w+", "".join(re.findall(r"@@id\((?:fields: *)?" + _LISTED, body)))
    references = {
        key: tables[each[2]].table
        for each in fields
        if each[2] in tables
        for key in re.findall(r"\w+", "".join(re.findall("fields: *" + _LISTED, each[4])))
    }
    return [
        TableColumn(
            mapped[1] if (mapped := re.search("@" + _MAPPED, rest)) else name,
            written + (suffix or ""),
            "@id" in rest or name in keys,
            references.get(name, ""),
        )
        for name, written, suffix, rest in (each.groups() for each in fields)
        if written not in tables
    ]
