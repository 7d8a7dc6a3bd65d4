"""The rows that count for one account and currency, with their dates and figures read."""

from collections.abc import Sequence
from datetime import date

from beanchain.tables.currencies import SIGNS
from beanchain.tables.grid import Record
from beanchain.tables.numbers import Mark
from beanchain.tables.statement.balances import Stated
from beanchain.tables.statement.model import Line, sound_period
from beanchain.tables.statement.source import Source
from beanchain.tables.statement.tabular.amounts import Figures, signed
from beanchain.tables.statement.tabular.columns import Columns
from beanchain.tables.statement.tabular.days import read_days
from beanchain.tables.statement.tabular.describer import Describer
from beanchain.tables.statement.tabular.rows import Rows
from beanchain.tables.statement.tabular.selecting import one_account, one_currency, stated_currency
from beanchain.tables.statement.tabular.summary import Summary


class Table:
    """`pending` are the rows that are not booked, but count all the same."""

    def __init__(
        self, source: Source, columns: Columns, rows: Rows, pending: list[Record], summary: Summary
    ) -> None:
        self.source, self.name, self.columns = source, source.name, columns
        self.rows, self.pending, self.summary = rows, pending, summary
        self.all_records = sorted([*rows.transactions, *pending])
        self.in_account = one_account(self.all_records, columns, summary.preamble, source)
        self.records, self.currency = one_currency(self.in_account, columns, source)
        self.days = read_days(self.records, columns, summary.days, source)
        self.figures = Figures(self.records, columns, self.name)
        self.describer = Describer(columns)

    def currency_of(self, column: int | None) -> str | None:
        """As the rows give it, else the column's heading, else the text around the table."""
        return self.currency or stated_currency(self.columns, column, self.summary)

    def stated(self, mark: Mark) -> list[Stated]:
        """An export in several currencies has balances for each."""
        mixed = len(self.records) < len(self.in_account)
        ours = {None, self.currency, *SIGNS.get(self.currency or "", ())}
        return [
            Stated(label, amount, self.days.value(day), line)
            for label, number, day, line, currency in self.summary.figures
            if (amount := signed(number, mark)) is not None and (currency in ours or not mixed)
        ]

    def period(self, lines: Sequence[Line]) -> tuple[date | None, date | None]:
        start, end = map(self.days.value, (self.summary.start, self.summary.end))
        return sound_period(start, end, lines)
