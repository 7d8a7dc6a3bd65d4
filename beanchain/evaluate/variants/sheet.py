"""A statement as cells. It is read here anew, so that the product's reader is what is tested."""

import csv
import io
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from typing import Self

from beanchain.decoding import read_text

Rows = tuple[tuple[str, ...], ...]
_DATE = re.compile(r"(\d{1,4})([./-])(\d\d?)\2(\d{4}|\d\d)")
# Two decimal places, so that no reader has to guess at the marks.
_AMOUNT = re.compile(r"([-+]?)(\d{1,3}(?:[.,]\d{3})+|\d+)([.,])(\d\d)( ?[^\d\s.,]{1,3})?")


@dataclass(frozen=True)
class Sheet:
    before: Rows
    heading: tuple[str, ...]
    lines: Rows
    after: Rows
    separator: str
    encoding: str
    newline: str

    @classmethod
    def read(cls, path: Path) -> Self | None:
        """None unless there is a heading with dated lines under it."""
        decoded = read_text(path, "statement")
        separator = max(",;\t|", key=lambda each: sum(map(len, _cut(decoded.text, each)[-3:])))
        rows = _cut(decoded.text, separator)
        dated = [i for i, row in enumerate(rows) if len(row) > 2 and any(map(_DATE.fullmatch, row))]
        if not dated or not dated[0]:
            return None
        first, end = dated[0], dated[-1] + 1
        if len({len(row) for row in rows[first - 1 : end]}) > 1:
            return None
        parts = rows[: first - 1], rows[first - 1], rows[first:end], rows[end:]
        return cls(*parts, separator, decoded.encoding, "\r\n" if "\r\n" in decoded.text else "\n")

    def as_bytes(self) -> bytes:
        text = io.StringIO()
        writer = csv.writer(text, delimiter=self.separator, lineterminator=self.newline)
        writer.writerows([*self.before, self.heading, *self.lines, *self.after])
        try:
            return text.getvalue().encode(self.encoding)
        except UnicodeEncodeError:
            return text.getvalue().encode()

    def with_cells(self, edit: Callable[[str], str]) -> Self:
        """Every cell edited, but for the heading."""
        before, lines, after = (
            tuple(tuple(map(edit, row)) for row in rows)
            for rows in (self.before, self.lines, self.after)
        )
        return replace(self, before=before, lines=lines, after=after)

    def with_amounts(self, write: Callable[[Decimal, str], str]) -> Self | None:
        """`write` is given each amount and its decimal mark. None if some have no cents."""

        def edit(cell: str) -> str:
            if not (found := _AMOUNT.fullmatch(cell)):
                return cell
            sign, whole, mark, cents, unit = found.groups("")
            return write(Decimal(f"{sign}{re.sub('[.,]', '', whole)}.{cents}"), mark) + unit

        columns = [list(filter(None, cells)) for cells in zip(*self.lines, strict=True)]
        read = [[bool(_AMOUNT.fullmatch(cell)) for cell in cells] for cells in columns]
        money = [each for each in read if any(each)]
        return self.with_cells(edit) if money and all(map(all, money)) else None

    def with_dates(self, write: Callable[[date], str]) -> Self:
        return self.with_cells(lambda cell: write(day) if (day := self._day(cell)) else cell)

    def _day(self, cell: str) -> date | None:
        if not (found := _DATE.fullmatch(cell)):
            return None
        first, second, last = int(found[1]), int(found[3]), int(found[4])
        if len(found[1]) == 4:
            return date(first, second, last)
        day, month = (first, second) if self._day_first else (second, first)
        return date(last if last > 99 else 2000 + last, month, day)

    @cached_property
    def _day_first(self) -> bool:
        dates = filter(None, (_DATE.fullmatch(cell) for line in self.lines for cell in line))
        return any(found[2] == "." or 12 < int(found[1]) < 32 for found in dates)


def _cut(text: str, separator: str) -> Rows:
    return tuple(map(tuple, csv.reader(io.StringIO(text, newline=""), delimiter=separator)))
