"""What a prompt may hold. With `private`, nothing that was read from a row of the ledger.

Nothing is filtered out of a text here. Each part of a private prompt is made without the rows.
"""

import json
import re
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from beanchain.chain import Chain
from beanchain.chain.guards import Tripped
from beanchain.errors import Problem
from beanchain.ops import Bql, Operation, Scope
from beanchain.planners.model.drafts import texts_in
from beanchain.store import Column, Database, Table, quote
from beanchain.workspace import Workspace

S = TypeVar("S", bound=Struct)
_PERIOD_LABEL = re.compile(r"(FY)?(19|20)\d\d(-Q\d|-W\d\d|-\d\d|-\d\d-\d\d)?")
_MADE_BY_OPERATIONS = {"rate", "part", "status", "sum_group"}
_ADVICE = {
    "unknown value": "The ledger has no such name. Use one from the list, or mentions().",
    "cancelling legs": "Whole transactions add up to zero. Select accounts first.",
    "fan-out": "A join has repeated amounts. Use a semi join, or group the other table first.",
    "mixed currency": "Keep currencies apart (by, within, on), or convert first.",
}


class Privacy:
    def __init__(self, workspace: Workspace) -> None:
        self.private = workspace.settings.private
        self._workspace = workspace
        self._stand_ins: dict[str, str] = {}
        self._open_names = {*_MADE_BY_OPERATIONS, *workspace.catalog.currencies}
        self._accounts = {
            ":".join(parts[first:last])
            for account in workspace.catalog.accounts
            if self.private
            for parts in [account.name.split(":")]
            for last in range(1, len(parts) + 1)
            for first in (0, last - 1)
        }

    def stand_in(self, kind: str, value: str) -> str:
        """What the model writes for a name that it may not see."""
        if not self.private:
            return value
        return self._stand_ins.setdefault(value, f"<{kind} {len(self._stand_ins) + 1}>")

    def unmasked(self, query: str) -> str:
        """A canonical text with the real names in place of their stand-ins."""
        real = {v: json.dumps(k, ensure_ascii=False) for k, v in self._stand_ins.items()}
        return re.sub(r'"(<\w+ \d+>)"', lambda found: real.get(found[1], found[0]), query)

    def filled(self, move: S) -> S:
        """The move with the real names in place of their stand-ins."""
        if not self._stand_ins:
            return move
        return msgspec.convert(self._filled(msgspec.to_builtins(move)), type(move))

    def _filled(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: self._filled(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self._filled(item) for item in value]
        if not isinstance(value, str):
            return value
        mark = "''" if "'" in value else "'"  # within an expression, a quote is doubled
        real = {stand_in: name.replace("'", mark) for name, stand_in in self._stand_ins.items()}
        return re.sub(r"<\w+ \d+>", lambda found: real.get(found[0], found[0]), value)

    def heard(self, operation: Operation) -> None:
        """A name that the model wrote can be said back to it."""
        for text in texts_in(operation):
            self._open_names |= {text, *re.findall(r"\w+", text)}

    def may_send(self, values: Iterable[str]) -> bool:
        return not self.private or all(value in self._accounts for value in values)

    def columns(self, table: Table) -> Sequence[Column]:
        """Those whose names may be sent. A pivot makes names out of payees, or out of anything."""
        if not self.private or not re.fullmatch(r"t\d+", table.name):
            return table.columns
        database = self._workspace.database
        given = [name for name in database.table_names() if not re.fullmatch(r"t\d+", name)]
        known = {column for name in given for column in database.table(name).names}
        known |= self._open_names | self._accounts

        def is_open(name: str) -> bool:
            stem = re.sub(r"^(other_)+|_currency$", "", name)
            return name in known or stem in known or bool(_PERIOD_LABEL.fullmatch(stem))

        return [column for column in table.columns if is_open(column.name)]

    def told(self, problem: Problem, operation: Operation, chain: Chain) -> str:
        """Why a step was rejected. Errors quote cells, totals and the nearest payees."""
        if not self.private:
            return str(problem)
        if isinstance(problem, Tripped):
            return f'The check "{problem.guard}" failed. {_ADVICE.get(problem.guard, "")}'.strip()
        rehearsed = None if isinstance(operation, Bql) else self._rehearse(operation, chain)
        return str(rehearsed or "It failed, and the error may quote the rows, which are private.")

    def _rehearse(self, operation: Operation, chain: Chain) -> Problem | None:
        """Run the step on empty copies of the tables: what goes wrong there knows no row."""
        real, empty = chain.scope.database, Database.open(None, self._workspace.settings)
        try:
            for table in map(real.table, real.table_names()):
                types = {name: kind for name, kind, *_ in real.query(f"DESC {quote(table.name)}")}
                nulls = [f"NULL::{types[c.name]} AS {quote(c.name)}" for c in self.columns(table)]
                select = f"SELECT {', '.join(nulls) or '1 AS private'} LIMIT 0"
                empty.create_as(table.name, select, table.units)
            scope = Scope(database=empty, calendar=chain.scope.calendar)
            step = operation.select(empty.table(operation.source or chain.latest.name), scope)
            empty.create_as(f"t{len(chain.steps) + 1}", step.sql, step.units)
        except Problem as problem:
            return problem
        finally:
            empty.close()
        return None
