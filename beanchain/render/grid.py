"""A table as people read it, in any format: money beside its currency, and figures in parts."""

import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import repeat

from msgspec import Struct
from msgspec.structs import replace

from beanchain.render.lines import visible
from beanchain.store import Cell, Column, Row
from beanchain.store.packing import columns_of, packed

_MOST_UNITS_IN_A_ROW = 3  # with more, one column of currencies reads better
_LONGEST_PLACE = 36
_MOST_DECIMALS = 8
_KEPT_DIGITS = 4
_SIGILS = {"tags": "#", "links": "^"}
_IDENTIFIER = re.compile(r"(^|_)(id|line|year|code|no|number|row|rank)$")


class Figure(Struct, frozen=True):
    whole: str
    fraction: str = ""  # with its point
    unit: str = ""

    def __str__(self) -> str:
        return f"{self.whole}{self.fraction} {self.unit}".rstrip()

    @property
    def negative(self) -> bool:
        return self.whole.startswith("-")

    @property
    def zero(self) -> bool:
        return not any(digit in "123456789" for digit in self.whole + self.fraction)

    def brief(self) -> "Figure":
        """A quotient's endless digits cut short, and marked as such. It is never rounded."""
        if len(self.fraction) <= _MOST_DECIMALS + 1:
            return self
        lead = len(self.fraction) - len(self.fraction.lstrip(".0"))
        end = (lead if self.whole in ("0", "-0") else 1) + _KEPT_DIGITS
        return replace(self, fraction=self.fraction[:end] + "…") if self.fraction[end:] else self


DASH = Figure("–")  # a zero in a statement


class Field(Struct, frozen=True):
    """One column. Its texts have their control characters spelled out."""

    heading: str
    cells: Sequence[str | Figure]
    numeric: bool = False
    rigid: bool = False  # cutting it would change what it says
    spare: bool = False  # shown only where there is room
    minor: int = 0  # left out, the highest first, rather than have each row take two lines
    wrap: int | None = None  # the width at which its texts wrap, if they do

    def brief(self) -> "Field":
        cells = packed(cell.brief() if isinstance(cell, Figure) else cell for cell in self.cells)
        return replace(self, cells=cells)


def grid_of(
    columns: Sequence[Column], rows: Sequence[Row], shown: Sequence[str] | None = None
) -> list[Field]:
    """The named columns, or all of them, in the table's own order."""
    values = dict(zip((c.name for c in columns), columns_of(rows, len(columns)), strict=True))
    chosen = [column for column in columns if shown is None or column.name in shown]
    units = [column.unit for column in chosen if column.unit in values]
    beside = {unit for unit in units if units.count(unit) <= _MOST_UNITS_IN_A_ROW}
    return [
        _field(column, values[column.name], values[column.unit] if column.unit in beside else None)
        for column in columns
        if (column in chosen or column.name in units) and column.name not in beside
    ]


def is_identifier(column: Column) -> bool:
    """Whether it is a number that names a thing, and measures nothing."""
    return column.type == "integer" and bool(_IDENTIFIER.search(column.name))


def _field(column: Column, values: Sequence[Cell], units: Sequence[Cell] | None) -> Field:
    heading = visible(column.name)
    if column.type not in ("decimal", "integer"):
        texts = packed(visible(_words(value, column.name)) for value in values)
        # A whole file:line can be clicked or copied.
        place = column.name == "source" and all(len(text) <= _LONGEST_PLACE for text in texts)
        return Field(heading, texts, rigid=place or column.type in ("date", "boolean"))
    # Four digits may well be a year, whatever the column is called.
    large = any(isinstance(value, int) and abs(value) > 9999 for value in values)
    grouped = column.type == "decimal" or (large and not is_identifier(column))
    cells: Sequence[str | Figure] = packed(
        figure_of(value, str(unit or ""), grouped) if isinstance(value, Decimal | int) else ""
        for value, unit in zip(values, units or repeat(None), strict=False)
    )
    return Field(heading, cells, numeric=True, rigid=True)


def figure_of(number: Decimal | int, unit: str = "", grouped: bool = True) -> Figure:
    whole, point, fraction = format(Decimal(number), ",f" if grouped else "f").partition(".")
    return Figure(whole, point + fraction, visible(unit))


def _words(value: Cell, name: str) -> str:
    if isinstance(value, list):
        sigil = _SIGILS.get(name, "")
        return (" " if sigil else ", ").join(f"{sigil}{item}" for item in value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else str(value)
