"""A row's description, from its columns of text."""

from decimal import Decimal

from beanchain.tables.grid import Record
from beanchain.tables.statement.descriptions import BLANKS, check_number, joined, tidy
from beanchain.tables.statement.tabular.columns import Columns


class Describer:
    def __init__(self, columns: Columns) -> None:
        self._payees = columns.all("payee")
        self._payers = columns.all("payer")
        self._check = columns.first("check")
        main = columns.all("description") or columns.all("details")
        self._purposes = main + columns.all("memo")
        self._fallbacks = columns.all("details", "type")
        self.sources = (self._payees[:1] + self._payers[:1] + self._purposes) or self._fallbacks[:1]

    def party(self, row: Record, amount: Decimal) -> str:
        """The other side: whoever was paid, or whoever paid."""
        sides = self._payers + self._payees if amount > 0 else self._payees + self._payers
        for cell in map(row.cell, sides):
            if cell.lower() not in BLANKS:
                return tidy(cell)
        return ""

    def description(self, row: Record, party: str) -> str:
        text = party
        for cell in map(row.cell, self._purposes):
            text = joined(text, tidy(cell))
        return text or tidy(next(filter(None, map(row.cell, self._fallbacks)), ""))

    def check_number(self, row: Record, description: str) -> str | None:
        return check_number(row.cell(self._check), description)
