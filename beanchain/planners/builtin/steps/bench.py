"""What every builder of steps shares."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import TypeVar

from beanchain.errors import Declined
from beanchain.ops import AddColumn, Aggregate, Operation, SelectColumn, SelectRow
from beanchain.ops.select_column import Rename
from beanchain.planners.builtin.reading import Context
from beanchain.store import Table, quote
from beanchain.workspace import Workspace

Result = TypeVar("Result")
Steps = Generator[Operation, Table, Result]


@dataclass
class Bench:
    workspace: Workspace
    context: Context
    warnings: list[str]
    inexact: bool = False  # something was converted or divided, so the answer is to be rounded

    def note(self, text: str) -> None:
        self.context.note(text)

    def distinct(self, table: Table, expression: str) -> list[str]:
        sql = f"SELECT DISTINCT {expression} FROM {quote(table.name)} ORDER BY 1"
        return [value for (value,) in self.workspace.database.query(sql) if value is not None]

    def currencies(self, table: Table, column: str = "currency") -> list[str]:
        return self.distinct(table, quote(column))

    def has_rows(self, table: Table, condition: str) -> bool:
        sql = f"SELECT EXISTS (FROM {quote(table.name)} WHERE {condition})"
        return bool(self.workspace.database.value(sql))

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
