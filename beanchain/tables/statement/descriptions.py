"""A line's description, from the columns of text that a bank spreads it over."""

import re
from decimal import Decimal

from beanchain.tables.grid import Record
from beanchain.tables.statement.columns import Columns
from beanchain.tables.statement.vocabulary import BLANKS

_CHECK = re.compile(
    r"\b(?:check|cheque|chèque|chq|chk|scheck)\b\W{0,3}(?:(?:no|nr|n|number|paid)\b\W{0,3})?(\d+)\b",
    re.IGNORECASE,
)
_TERMINAL_CODE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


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


def joined(text: str, more: str) -> str:
    if more == text or more.lower() in BLANKS:
        return text
    return f"{text} / {more}" if text else more


def check_number(cell: str, description: str = "") -> str | None:
    """The number in its own column, or in words such as "CHECK #1042"; without leading zeros."""
    found = re.fullmatch(r"#?(\d+)(?:[.,]0+)?", cell) if cell else None
    found = found or ("ch" in description.lower() and _CHECK.search(description)) or None
    return (found[1].lstrip("0") or None) if found else None


def tidy(text: str) -> str:
    """On one line, and without the padding and control codes of a bank's mainframe."""
    if not text.isprintable():
        text = _CONTROL.sub(" ", _TERMINAL_CODE.sub("", text))
    return " ".join(text.split())
