"""Whether an answer can be drawn, and as what. Two currencies never share a scale."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from msgspec import Struct

from beanchain.chain import Answer
from beanchain.chain.statement_rows import RowKind
from beanchain.render.grid import figure_of, is_identifier
from beanchain.render.lines import visible
from beanchain.render.sheet import is_statement
from beanchain.store import Cell, Column
from beanchain.store.packing import columns_of

_MOST_BARS = 100
_MOST_SERIES = 4
_LEAST_POINTS = 3


class Bar(Struct, frozen=True):
    length: Decimal  # from -1 to 1, of the longest in its currency
    scale: int  # which currency, counted from the one with the most rows


class Bars(Struct, frozen=True):
    rows: list[Bar | None]

    @property
    def reach(self) -> tuple[Decimal, Decimal]:
        """How far they go to the left of zero, and to the right."""
        lengths = [Decimal(0), *(bar.length for bar in self.rows if bar)]
        return -min(lengths), max(lengths)

    @property
    def note(self) -> str:
        several = any(bar and bar.scale for bar in self.rows)
        return "Each currency's bars have their own scale." if several else ""


class Series(Struct, frozen=True):
    name: str
    unit: str
    points: dict[int, Decimal]  # by the number of periods since the first

    @property
    def low(self) -> Decimal:
        return min(Decimal(0), *self.points.values())

    @property
    def high(self) -> Decimal:
        return max(Decimal(0), *self.points.values())

    @property
    def title(self) -> str:
        return ", ".join(part for part in (self.name, self.unit) if part)

    def label(self, value: Decimal) -> str:
        return str(figure_of(value).brief())


class Trend(Struct, frozen=True):
    labels: dict[int, str]
    series: list[Series]
    note: str = ""

    @property
    def span(self) -> int:
        return max(self.labels) + 1


def chart_of(answer: Answer) -> Bars | Trend | None:
    units = {column.unit for column in answer.columns}
    numbers = [c for c in answer.columns if c.type in ("decimal", "integer") and c.name != "year"]
    labels = [c for c in answer.columns if c not in numbers and c.name not in units]
    values = [column for column in numbers if not is_identifier(column)]
    values = [column for column in values if column.unit] or values
    if len(answer.rows) < 2 or not values or not 1 <= len(labels) <= 2:
        return None
    names = [column.name for column in answer.columns]
    cells = dict(zip(names, columns_of(answer.rows, len(names)), strict=True))
    for column in labels:
        positions = [_position(cell) for cell in cells[column.name]]
        # A date beside a payee is a listing, which has no shape to draw.
        if column.type == "date" and len(labels) > 1:
            return None
        if None not in positions and len(set(positions)) >= _LEAST_POINTS:
            others = [other for other in labels if other != column]
            if trend := _trend(column, others, values, cells):
                return trend
    main = [column for column in values if column.name == "amount"] or values
    return _bars(main[0], cells) if len(main) == 1 and len(answer.rows) <= _MOST_BARS else None


def chart_across(answer: Answer) -> Trend | None:
    """Of a table with a column for each period: a statement's totals, or else its largest rows."""
    positions = _period_columns(answer.columns)
    names = [column.name for column in answer.columns]
    if len(positions) < _LEAST_POINTS or not answer.rows:
        return None
    first, unit = min(positions.values()), names.index(str(answer.columns[min(positions)].unit))
    rows, labels = list(answer.rows), [i for i, c in enumerate(answer.columns) if c.type == "text"]
    if statement := is_statement(answer):
        rows = [row for row in rows if row[names.index("kind")] == RowKind.TOTAL]
        labels = [names.index("line")]
    series = [
        Series(
            visible(", ".join(str(row[i]) for i in labels if i != unit and row[i])),
            visible(str(row[unit])),
            {p - first: cell for i, p in positions.items() if isinstance(cell := row[i], Decimal)},
        )
        for row in rows
        if any(row[index] for index in positions)
    ]
    if not series:
        return None
    main = series[0].unit if statement else Counter(s.unit for s in series).most_common(1)[0][0]
    drawn = [each for each in series if each.unit == main]
    if not statement:
        drawn.sort(key=lambda each: -sum(map(abs, each.points.values())))
    elif len(drawn) > 1 and drawn[-1].points == drawn[0].points:
        drawn.pop()  # a balance sheet ends with a total that equals its first
    drawn, note = drawn[:_MOST_SERIES], ""
    if not statement and len(drawn) < len(series):
        note = f"Drawn: the largest {len(drawn)} in {main}, of {len(series):,} rows."
    return Trend({p - first: names[i] for i, p in positions.items()}, drawn, note)


def _period_columns(columns: Sequence[Column]) -> dict[int, int]:
    """The place in time of each, up to the total. A period after that is only for comparison."""
    positions: dict[int, int] = {}
    for index, column in enumerate(columns):
        position = _position(column.name) if column.unit else None
        if position is not None and position > max(positions.values(), default=0):
            positions[index] = position
        elif positions:
            break
    return positions


def _bars(column: Column, cells: dict[str, Sequence[Cell]]) -> Bars | None:
    groups: dict[str, dict[int, Decimal]] = {}
    for index, value in enumerate(cells[column.name]):
        if isinstance(value, Decimal | int):
            groups.setdefault(_unit(column, cells, index), {})[index] = Decimal(value)
    rows: list[Bar | None] = [None] * len(cells[column.name])
    for scale, group in enumerate(sorted(groups.values(), key=len, reverse=True)):
        longest = max(map(abs, group.values()))
        if longest and len(group) > 1:  # one alone has nothing to be compared with
            for index, value in group.items():
                rows[index] = Bar(value / longest, scale)
    return Bars(rows) if any(rows) else None


def _trend(
    periods: Column,
    others: Sequence[Column],
    values: Sequence[Column],
    cells: dict[str, Sequence[Cell]],
) -> Trend | None:
    positions = [_position(cell) or 0 for cell in cells[periods.name]]
    first = min(positions)
    found: dict[tuple[str, str], dict[int, Decimal]] = {}
    for column in values:
        for index, value in enumerate(cells[column.name]):
            if isinstance(value, Decimal | int):
                name = [str(cells[other.name][index] or "(none)") for other in others]
                name += [column.name] if len(values) > 1 or not others else []
                points = found.setdefault((" ".join(name), _unit(column, cells, index)), {})
                if points and positions[index] - first <= next(reversed(points)):
                    return None  # ranked, or listed: not one value a period in order of time
                points[positions[index] - first] = Decimal(value)
    series = [
        Series(visible(name), visible(unit), points)
        for (name, unit), points in found.items()
        if any(points.values())
    ]
    # Everyday money has more different values than an allowance or a holiday's currency has.
    variety = Counter(each.unit for each in series for value in {*each.points.values()} if value)
    series.sort(key=lambda each: (-variety[each.unit], each.unit))
    main = [each for each in series if each.unit == series[0].unit]
    drawn = (series if len(series) <= _MOST_SERIES or len(main) == 1 else main)[:_MOST_SERIES]
    labels = {p - first: str(cell) for p, cell in zip(positions, cells[periods.name], strict=True)}
    note = f"Drawn: {len(drawn)} of {len(series):,} series." if len(drawn) < len(series) else ""
    return Trend(labels, drawn, note) if drawn else None


def _unit(column: Column, cells: dict[str, Sequence[Cell]], index: int) -> str:
    # A count or a share for each currency is told apart by it too.
    units = cells.get(column.unit or "currency")
    return str(units[index] or "") if units else ""


def _position(label: Cell) -> int | None:
    """A period's place in time, counted in periods of its own length."""
    if isinstance(label, date):
        return label.toordinal()
    found = re.fullmatch(r"(?:FY)?((?:19|20)\d\d)(?:-(Q|W|)(\d\d?))?", str(label))
    if not found:
        return None
    year, grain, part = int(found[1]), found[2], int(found[3] or 0)
    if grain == "W":
        return date.fromisocalendar(year, 1, 1).toordinal() // 7 + part
    return year * {None: 1, "Q": 4, "": 12}[grain] + part
