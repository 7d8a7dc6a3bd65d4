"""What the cells of a column turn out to be, gathered in one pass and in little memory."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import islice, zip_longest

from beanchain.tables.currencies import currency_mark
from beanchain.tables.dates import ORDERS, Order, read_bare_day, read_day
from beanchain.tables.grid import Record
from beanchain.tables.numbers import MARKS, Mark, Number, read_number
from beanchain.tables.words import plain

_BATCH_CELLS = 50_000
_ENOUGH_WORDS = 200
_NOTHING = re.compile(r"[-–—−.?]+|n/?a|n\.a\.?|k\.a\.?|nan|null|none|#n/a", re.IGNORECASE)
_IDENTIFIER = re.compile(r"0[0-9]+|\+?[0-9]{16,}|[0-9]+[eE][0-9]+")
_DATE_WORD = re.compile(r"date|datum|fecha|\bday\b|tag\b")


@dataclass
class Survey:
    """Counts are of cells. `marks` and `orders` are the readings that every cell allows."""

    heading: str
    unit: str = ""  # from a row of units under the header
    numbers: int = 0
    days: int = 0
    words: int = 0
    placeholders: int = 0
    unknowns: int = 0  # the placeholders that say "n/a" rather than "nothing"
    first_word: str = ""
    marks: set[Mark] = field(default_factory=lambda: set(MARKS))
    orders: set[Order] = field(default_factory=lambda: set(ORDERS))
    ambiguous_number: str = ""
    ambiguous_day: str = ""
    fraction_marks: set[Mark] = field(default_factory=set)
    sums: dict[Mark, Decimal] = field(default_factory=lambda: dict.fromkeys(MARKS, Decimal()))
    currencies: set[str | None] = field(default_factory=set)
    percents: int = 0
    sided: bool = False
    dotted: bool = False
    timed: bool = False
    currency_codes: int = 0

    @property
    def filled(self) -> int:
        return self.numbers + self.days + self.words

    @property
    def named_as_date(self) -> bool:
        return bool(_DATE_WORD.search(plain(self.heading)))

    def add(self, cells: Iterable[str]) -> None:
        if self.words > _ENOUGH_WORDS and not (self.numbers or self.days or self.currency_codes):
            return
        named_as_date = self.named_as_date
        for cell, count in Counter(cells).items():
            if cell:
                self._add_cell(cell, count, named_as_date)

    def _add_cell(self, cell: str, count: int, named_as_date: bool) -> None:
        bare = named_as_date and len(cell) in (5, 8) and read_bare_day(cell)
        if not bare and (number := number_in(cell)):
            self._add_number(cell, number, count)
        elif day := bare or read_day(cell):
            self.days += count
            self.orders &= day.orders
            self.dotted |= day.dotted
            self.timed |= bool(day.time)
            if day.dmy != day.mdy and day.dmy and day.mdy:
                self.ambiguous_day = self.ambiguous_day or cell
        elif _NOTHING.fullmatch(cell):
            self.placeholders += count
            self.unknowns += count * any(map(str.isalpha, cell))
        else:
            self.words += count
            self.first_word = self.first_word or cell
            self.currency_codes += count * (len(cell) < 5 and currency_mark(cell) is not None)

    def _add_number(self, cell: str, number: Number, count: int) -> None:
        self.numbers += count
        self.currencies.add(number.currency)
        self.percents += count * number.percent
        self.sided |= bool(number.side)
        if number.ambiguous:
            self.ambiguous_number = self.ambiguous_number or cell
        for mark in MARKS:
            value = number.value(mark)
            if value is None:
                self.marks.discard(mark)
                continue
            self.sums[mark] += value * count
            if mark in cell or value != value.to_integral_value():
                self.fraction_marks.add(mark)


def number_in(cell: str) -> Number | None:
    """The cell as a number, unless it is a code whose zeros or length a number would lose."""
    return None if _IDENTIFIER.fullmatch(cell) else read_number(cell)


def survey_columns(
    headings: list[str], units: list[str], records: Iterable[Record]
) -> list[Survey]:
    """One survey a column. A row that is longer than the header adds columns with no heading."""
    surveys = [Survey(*named) for named in zip_longest(headings, units, fillvalue="")]
    rows = (record.cells for record in records)
    while batch := list(islice(rows, _BATCH_CELLS // max(len(surveys), 25))):
        for index, cells in enumerate(zip_longest(*batch, fillvalue="")):
            if index == len(surveys):
                surveys.append(Survey(""))
            surveys[index].add(cells)
    return surveys
