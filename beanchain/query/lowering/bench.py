"""What every builder of steps shares."""

from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from typing import TypeVar

from beanchain.errors import Declined
from beanchain.ops import AddColumn, Aggregate, Operation, SelectColumn, SelectRow
from beanchain.ops.select_column import Rename
from beanchain.periods import Period, read_period
from beanchain.query.tree import Comparison, Query
from beanchain.store import Table, quote
from beanchain.workspace import Workspace

Result = TypeVar("Result")
Steps = Generator[Operation, Table, Result]


@dataclass
class Bench:
    workspace: Workspace
    inner: Callable[[Query | Comparison, "Bench"], Steps[Table]]  # for a query inside another
    notes: list[str]
    warnings: list[str]
    claim: bool = False  # a yes or a no is asked for, so finding nothing is an answer
    inexact: bool = False  # something was converted or divided, so the answer is to be rounded
    empty: list[Query] = field(default_factory=list)  # those that selected no posting

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def days(self, period: str | None) -> Period:
        return read_period(period or "all dates", self.workspace.calendar)

    @property
    def postings(self) -> Table:
        return self.workspace.database.table("postings")

    def distinct(self, table: Table, expression: str) -> list[str]:
        sql = f"SELECT DISTINCT {expression} FROM {quote(table.name)} ORDER BY 1"
        return [value for (value,) in self.workspace.database.query(sql) if value is not None]

    def currencies(self, table: Table, column: str = "currency") -> list[str]:
        return self.distinct(table, quote(column))

    def has_rows(self, table: Table, condition: str) -> bool:
        """The condition is an expression, as a step would have it."""
        test = self.workspace.scope().condition(condition, table)
        sql = f"SELECT EXISTS (FROM {quote(table.name)} WHERE {test})"
        return bool(self.workspace.database.value(sql))

    def only(self, table: Table, condition: str, note: str = "") -> Steps[Table]:
        """The rows that meet a condition, in a step of its own only if some do not."""
        if not self.has_rows(table, f"NOT ({condition})"):
            return table
        if note:
            self.note(note)
        return (yield keep(table, condition))

    @property
    def home(self) -> str:
        if not self.workspace.catalog.operating_currencies:  # the one that prices are given in
            sql = "SELECT quote_currency FROM prices GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT 1"
            for (quoted,) in self.workspace.database.query(sql):
                return str(quoted)
        if currency := self.workspace.catalog.home_currency:
            return currency
        raise Declined("This ledger has no currency to convert to.", "Set an operating_currency.")


def keep(table: Table, where: str) -> SelectRow:
    return SelectRow(where, source=table.name)


def add(table: Table, name: str, expression: str) -> AddColumn:
    return AddColumn(name, expression, source=table.name)


def choose(table: Table, *columns: str, **renamed: str) -> SelectColumn:
    """Keep the columns. Each keyword is a new name, with the column that gets it."""
    renames = [Rename(old, new) for new, old in renamed.items()]
    return SelectColumn(
        list(dict.fromkeys([*columns, *renamed.values()])), renames, source=table.name
    )


def total(of: str, name: str = "amount") -> Aggregate:
    return Aggregate(name, "sum", of)
