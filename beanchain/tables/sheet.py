"""A spreadsheet's typed cells as the text that every table is read from."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from math import isfinite

from beanchain.errors import Problem
from beanchain.tables.grid import MOST_COLUMNS, PADDING, Record
from beanchain.tables.numbers import without_float_noise
from beanchain.tables.words import quoted

Value = str | bool | int | float | date | time | timedelta

_WITH_CENTS = re.compile(r"\W{0,3}[0-9][0-9.,' ]*([.,])[0-9]{1,2}\W{0,3}")
_NOISE = 1e-9


@dataclass(frozen=True)
class Sheet:
    """A grid whose lines are the sheet's row numbers."""

    name: str
    title: str
    rows: list[Record]

    def records(self) -> Iterator[Record]:
        return iter(self.rows)

    def describe(self) -> str:
        return f"a spreadsheet, read from {quoted(self.title)}"


def sheet_of(name: str, title: str, rows: Sequence[Sequence[Value]]) -> Sheet:
    if any(len(row) > MOST_COLUMNS for row in rows):
        reason = f"{quoted(title)} in {name} has over {MOST_COLUMNS:,} columns."
        raise Problem(reason, "Remove the columns that you don't need.")
    mark = _decimal_mark(rows)
    records = (
        Record(line, [_text(value, mark) for value in row]) for line, row in enumerate(rows, 1)
    )
    return Sheet(name, title, [record for record in records if any(record.cells)])


def _decimal_mark(rows: Sequence[Sequence[Value]]) -> str:
    """Numbers are written like those that the sheet holds as text, so that both read alike."""
    texts = (value for row in rows for value in row if isinstance(value, str))
    marks = [found[1] for text in texts if (found := _WITH_CENTS.fullmatch(text))]
    return max(".,", key=marks.count)


def _text(value: Value, mark: str) -> str:
    match value:
        case str():
            text = unicodedata.normalize("NFC", value).replace("\xa0", " ").strip(PADDING)
            return without_float_noise(text)
        case bool():
            return "TRUE" if value else "FALSE"
        case float() if isfinite(value):
            return _number(value).replace(".", mark)
        case datetime():
            return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    return str(value)


def _number(value: float) -> str:
    """The decimal that was meant. A sheet stores a binary fraction, which is good for 15 digits.

    A formula's result can be further off: 1234.56 - 1234.5 is stored as 0.0599999999999454.
    """
    if value.is_integer() and abs(value) < 2**53:
        return str(int(value))  # exact, even as a card's number of 16 digits
    if abs(value - round(value, 4)) < _NOISE:
        value = round(value, 4)
    text = f"{Decimal(f'{value or 0:.15g}'):f}"
    # With a fourth decimal, 1.250 cannot be taken for 1,250.
    return f"{text}0" if len(text.partition(".")[2]) == 3 else text
