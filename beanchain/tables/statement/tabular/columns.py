"""A table's columns by their roles, of which a statement needs a date and an amount."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from beanchain.errors import Problem
from beanchain.tables.grid import Record
from beanchain.tables.statement.tabular.headings import Role, roles_of
from beanchain.tables.words import quoted

DATE_ROLES: tuple[Role, ...] = ("date", "posted", "value_date")
MONEY_ROLES: tuple[Role, ...] = ("amount", "debit", "credit", "balance", "fee")
TEXT_ROLES: tuple[Role, ...] = ("payee", "payer", "description", "memo", "details", "type")

_NO_YEAR = re.compile(r"'?[0-9]{1,2}[-/. ](?:[0-9]{1,2}|[^\W\d]{3,9})\.?")


@dataclass(frozen=True)
class Columns:
    """The positions of the columns in each role, the likeliest first.

    `unnamed` are columns of amounts whose headings say nothing, for the balance to tell apart.
    `tied` says that two headings name the amount equally well.
    """

    header: Record | None
    roles: Mapping[Role, tuple[int, ...]]
    unnamed: tuple[int, ...] = ()
    tied: bool = False

    def all(self, *roles: Role) -> tuple[int, ...]:
        return tuple(index for role in roles for index in self.roles.get(role, ()))

    def first(self, *roles: Role) -> int | None:
        return next(iter(self.all(*roles)), None)

    @property
    def dates(self) -> tuple[int, ...]:
        return self.all(*DATE_ROLES)

    @property
    def named_amounts(self) -> tuple[int, ...]:
        return self.all("amount", "debit", "credit")

    @property
    def amounts(self) -> tuple[int, ...]:
        """Those that may hold a row's amount."""
        return self.named_amounts or self.unnamed

    def heading(self, index: int | None) -> str:
        return self.header.cell(index) if self.header else ""

    def name(self, index: int) -> str:
        return quoted(self.heading(index)) if self.heading(index) else f"column {index + 1}"


def require_columns(columns: Columns, rows: list[Record], name: str) -> None:
    headings = ", ".join(map(quoted, columns.header.filled[:20])) if columns.header else ""
    known = f" Its headings are {headings}." if headings else ""
    if not columns.dates:
        _refuse_dates_without_a_year(columns, rows, name)
        raise Problem(
            f"{name} has no column of dates with day, month and year.{known}",
            "Name it with --column date=HEADING (or its number), or give --separator.",
        )
    if not columns.amounts:
        raise Problem(
            f"{name} has no column of amounts.{known}",
            "Name it with --column amount=HEADING (or its number), or give --separator.",
        )


def _refuse_dates_without_a_year(columns: Columns, rows: list[Record], name: str) -> None:
    for index, heading in enumerate(columns.header.cells if columns.header and rows else ()):
        cell = rows[0].cell(index)
        if "date" in roles_of(heading) and _NO_YEAR.fullmatch(cell):
            raise Problem(
                f"The dates in {name} have no year: line {rows[0].line} has {quoted(cell)}.",
                "Add the year to each, or export the statement in another format.",
            )
