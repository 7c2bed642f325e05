"""Prisma: its schema files, and the calls of its client."""

import re
from collections.abc import Iterator

from wikigen.code.application.models import OrmModel, OrmRules
from wikigen.code.application.terms import Term
from wikigen.model.application import Location, TableColumn

_MODEL = re.compile(r"^model[^\S\n]+(\w+)[^\S\n]*\{(.*?)^\}", re.MULTILINE | re.DOTALL)
_FIELD = re.compile(r"^[^\S\n]*(\w+)[^\S\n]+(\w+)(\[\]|\?)?(.*)", re.MULTILINE)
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
        for name, body, location in blocks:
            self.found.schema.declare(tables[name].table, location, _columns(body, tables))
            self.found.schema.supersede(
                re.sub(r"(schema/|models/)?[^/]*$", "migrations/", location.path, count=1)
            )
            for field in (each for each in _FIELD.finditer(body) if each[2] in tables):
                relation = _relation(field)
                is_joined = field[3] == "[]" and all(
                    each[3] == "[]" for each in self._other_sides(name, field, blocks)
                )
                first, second = sorted([name, field[2]])
                joining = f"_{relation or f'{first}To{second}'}" if is_joined else ""
                tables[name].relations[field[1]] = field[2], joining
                if joining:
                    keys = [
                        TableColumn(key, "", False, tables[each].table)
                        for key, each in (("A", first), ("B", second))
                    ]
                    self.found.schema.declare(joining, location, keys)

    def _other_sides(
        self, name: str, field: re.Match[str], blocks: list[tuple[str, str, Location]]
    ) -> list[re.Match[str]]:
        fields = [each for model, body, _ in blocks if model == field[2] for each in _FIELD.finditer(body)]
        return [each for each in fields if each[2] == name and _relation(each) == _relation(field)]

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

    def subject(self, call: Term) -> OrmModel | None:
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

    def _nested(self, call: Term, model: OrmModel, given: Term, kind: str, depth: int = 4) -> None:
        """`data: {posts: {create: ...}}` writes posts too, and `include: {posts: true}` reads them."""
        for name, value in given.fields.items() if depth else ():
            other = self.related(model.relations[name][0]) if name in model.relations else None
            inner = value.fields if other else {}
            if other and kind == "WRITES":
                self.touch(call.scope, kind, model.relations[name][1], value.expr.line or call.expr.line)
            if other and (kind == "READS" or _NESTED_WRITES & inner.keys()):
                self.touch(call.scope, kind, other.table, value.expr.line or call.expr.line)
                for each in inner.values():
                    self._nested(call, other, each, kind, depth - 1)


def _relation(field: re.Match[str]) -> str:
    named = re.search(r'@relation\((?:.*name: *)?"([^"]+)"', field[4].partition("map:")[0])
    return named[1] if named else ""


def _columns(body: str, tables: dict[str, OrmModel]) -> list[TableColumn]:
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
