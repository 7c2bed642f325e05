"""Drizzle."""

from wikigen.code.application.models import OrmModel, OrmRules
from wikigen.code.application.terms import Term
from wikigen.code.facts import HOLE
from wikigen.model.application import TableColumn

_MAKERS = ("pgTable", "mysqlTable", "sqliteTable", "singlestoreTable")
_CREATORS = tuple(f"{each}Creator" for each in _MAKERS)


class Drizzle(OrmRules):
    reads = frozenset({"findFirst", "findMany"})
    reads_argument = frozenset({"from", "innerJoin", "leftJoin", "rightJoin", "fullJoin", "$count"})
    writes_argument = frozenset({"insert", "update", "delete"})

    def declare(self) -> None:
        if not self.code.imports("drizzle-orm"):
            return
        prefixes = {self._variable(each): self._prefix(each) for each in self.code.calls(*_CREATORS)}
        in_schema = [
            each
            for each in self.code.calls("table")
            if any(o.name.endswith("Schema") for o in each.receiver.origins())
        ]
        calls = [
            each
            for each in (*self.code.calls(*_MAKERS, *filter(None, prefixes)), *in_schema)
            if each.argument(0).word
        ]
        for call in calls:
            self.add(call.site, self._variable(call), prefixes.get(call.name, "") + call.argument(0).word)
        for call in calls:
            given = call.argument(1)
            fields = (self._result(given) or given).fields
            columns = [self._column(name, value) for name, value in fields.items()]
            self.found.schema.declare(self.models[call.site].table, call.location, columns)

    def model_of(self, term: Term, depth: int = 0) -> OrmModel | None:
        """Only a table itself is ever given, so no row needs to be followed."""
        made = next((self.models[each.site] for each in term.origins() if each.site in self.models), None)
        is_listed = term.op == "member" and term.receiver.name in ("query", "schema", "tables", "table")
        return made or (self.named(term.name) if is_listed else None)

    def _variable(self, call: Term) -> str:
        ends = {call.index, *(each.index for each in self.code.followers(call))}
        return next((name for name, each in call.scope.scope.bindings.items() if each[0].value in ends), "")

    def _prefix(self, creator: Term) -> str:
        return self._result(creator.argument(0)).text.partition(HOLE)[0]

    def _result(self, function: Term) -> Term:
        returns = (
            function.entity.definition.returns if function.op == "definition" and function.entity else []
        )
        return function.at(returns[0]) if returns else function.nothing

    def _column(self, name: str, value: Term) -> TableColumn:
        chain = [link for each in value.origins()[:1] for link in each.chain if link.is_call] or [value]
        links = {each.name: each for each in chain}
        target = self.model_of(self._result(links.get("references", value.nothing).argument(0)).receiver)
        return TableColumn(
            chain[-1].argument(0).word or name,
            chain[-1].name,
            "primaryKey" in links,
            target.table if target else "",
        )
