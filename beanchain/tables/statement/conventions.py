"""The order of day and month, and the decimal mark: settled by all the values, or not at all."""

from collections.abc import Collection, Mapping, Sequence
from datetime import date
from itertools import pairwise

from beanchain.errors import Problem
from beanchain.tables.currencies import PLACES
from beanchain.tables.dates import ORDER_NAMES, ORDERS, Day, Order
from beanchain.tables.numbers import MARK_NAMES, MARKS, Mark, Number, possible_marks
from beanchain.tables.statement.model import Undecided
from beanchain.tables.words import quoted

# Each distinct cell with its readings, and the first line that has it.
Cells = Mapping[str, tuple[int, Day]]
Numbers = Mapping[str, tuple[int, Number]]

# In days: what a statement is likely to span, what it surely does not, and the longest wait for a
# line to be booked.
_LIKELY_SPAN, _UNLIKELY_SPAN, _LONGEST_LAG = 200, 800, 14


def date_orders(
    cells: Cells,
    in_sequence: Sequence[Day],
    around: Sequence[Day],
    told: Order | None,
    name: str,
    pairs: Sequence[tuple[Day, Day]] = (),
) -> list[Order]:
    """The orders that fit. Several are left only if they give each line the same date.

    `in_sequence` are the lines' dates from top to bottom; `around` those in the preamble.

    `pairs` are two dates of one line, such as when it was made and when it was booked.
    """
    orders = _possible_orders(cells, told, name)
    days = [day for _, day in cells.values()]
    orders = [order for order in orders if all(day.value(order) for day in around)] or orders
    readings: dict[tuple[date | None, ...], Order] = {}
    for order in orders:
        readings.setdefault(tuple(day.value(order) for day in [*days, *around]), order)
    orders = _without_unlikely(list(readings.values()), days)
    if len(orders) > 1:
        orders = _by_sequence(_by_lag(orders, pairs), in_sequence, around)
    for text, (line, day) in cells.items():
        if len({day.value(order) for order in orders}) > 1:
            raise _undecided_order(f"{quoted(text)} on line {line} of {name}", day, orders)
    return orders


def decimal_marks(
    cells: Numbers,
    around: Sequence[Number],
    told: Mark | None,
    name: str,
    currencies: Collection[str],
) -> list[Mark]:
    """The marks that fit every figure. Two are left only if they give different amounts.

    `currencies` are those that the amounts may be in.
    """
    marks = [told] if told else list(MARKS)
    settled_by = "--decimal-mark says"
    for text, (line, number) in cells.items():
        fitting = [mark for mark in marks if number.value(mark) is not None]
        if not fitting:
            raise Problem(
                f"{quoted(text)} on line {line} of {name} is not a number with a "
                f"{MARK_NAMES[marks[0]]}, as {settled_by}.",
                "Write every amount in the same way.",
            )
        if len(fitting) < len(marks):
            marks, settled_by = fitting, f"{quoted(text)} on line {line} is"
    marks = [mark for mark in marks if mark in possible_marks(around)] or marks
    numbers = [*(number for _, number in cells.values()), *around]
    if currencies and all(PLACES.get(currency) == 0 for currency in currencies):
        figures = [number.with_point for number in numbers if number.ambiguous]
        # Of "35,000" and "35.000", only the reading without decimals can be an amount in yen.
        with_point = all(f is not None and f.as_tuple().exponent == 0 for f in figures)
        return marks if len(marks) == 1 else ["." if with_point else ","]
    return marks if any(number.ambiguous for number in numbers) else marks[:1]


def undecided_mark(cells: Numbers, name: str) -> Problem:
    examples = (
        f"{quoted(text)} on line {line} of {name} could be "
        f"{number.with_point} or {number.with_comma}"
        for text, (line, number) in cells.items()
        if number.ambiguous
    )
    example = next(examples, f"A balance in {name} has two readings")
    return Undecided(
        f"{example}, and no other figure settles it.",
        "Give --decimal-mark point or --decimal-mark comma.",
        "decimal_mark",
        ("point", "comma"),
    )


def _possible_orders(cells: Cells, told: Order | None, name: str) -> list[Order]:
    orders = [told] if told else list(ORDERS)
    settled_by = "--date-order says"
    for text, (line, day) in cells.items():
        fitting = [order for order in orders if day.value(order)]
        if not fitting:
            raise Problem(
                f"{quoted(text)} on line {line} of {name} is not a date with the "
                f"{ORDER_NAMES[orders[0]]}, as {settled_by}.",
                "Write every date in the same way.",
            )
        if len(fitting) < len(orders):
            orders, settled_by = fitting, f"{quoted(text)} on line {line} is"
    return orders


def _without_unlikely(orders: list[Order], days: list[Day]) -> list[Order]:
    """Dots put the day before the month. Days mistaken for years scatter a month over decades."""
    if "dmy" in orders and any(day.dotted for day in days):
        orders = [order for order in orders if order != "mdy"]
    if "ymd" in orders and len(orders) > 1:
        year_last = min(_span(days, order) for order in orders if order != "ymd")
        if year_last <= max(_span(days, "ymd"), _LIKELY_SPAN):
            return [order for order in orders if order != "ymd"]
        if _span(days, "ymd") <= _LIKELY_SPAN and year_last > _UNLIKELY_SPAN:
            return ["ymd"]
    return orders


def _by_sequence(orders: list[Order], days: Sequence[Day], around: Sequence[Day]) -> list[Order]:
    """A bank lists by date. But a spreadsheet may sort dates as text, so the span must agree."""
    in_order = [order for order in orders if _is_sorted(_dates(days, order))]
    shortest = min(orders, key=lambda order: _span([*days, *around], order))
    return in_order if in_order == [shortest] else orders


def _by_lag(orders: list[Order], pairs: Sequence[tuple[Day, Day]]) -> list[Order]:
    """A line is booked within days. With day and month swapped, those become months."""
    prompt = [
        order for order in orders if all(_span(pair, order) <= _LONGEST_LAG for pair in pairs)
    ]
    return prompt or orders


def _is_sorted(dates: list[date]) -> bool:
    pairs = list(pairwise(dates))
    return all(a <= b for a, b in pairs) or all(a >= b for a, b in pairs)


def _span(days: Sequence[Day], order: Order) -> int:
    dates = _dates(days, order)
    return (max(dates) - min(dates)).days if dates else 0


def _dates(days: Sequence[Day], order: Order) -> list[date]:
    return [value for day in days if (value := day.value(order))]


def _undecided_order(cell: str, day: Day, orders: list[Order]) -> Undecided:
    return Undecided(
        f"{cell} could be "
        f"{' or '.join(str(day.value(order)) for order in orders)}, and no other date settles it.",
        "Give "
        + " or ".join(f"--date-order {order} ({ORDER_NAMES[order]})" for order in orders)
        + ".",
        "date_order",
        orders,
    )
