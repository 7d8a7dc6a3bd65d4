"""Finds the header among a statement's first rows, past its titles and balances."""

from beanchain.tables.dates import read_bare_day, read_day
from beanchain.tables.grid import Record
from beanchain.tables.layout import find_start, is_data
from beanchain.tables.numbers import read_number
from beanchain.tables.statement.tabular.columns import DATE_ROLES
from beanchain.tables.statement.tabular.headings import roles_of

_SEARCHED_ROWS = 100


def split_at_header(records: list[Record]) -> tuple[list[Record], Record | None, list[Record]]:
    """The rows above the header, the header if there is one, and the rows below it."""
    top = records[:_SEARCHED_ROWS]
    scores = [_header_score(record) for record in top]
    if max(scores):
        start = scores.index(max(scores))
        return records[:start], records[start], records[start + 1 :]
    start = next((at for at, record in enumerate(top) if _is_transaction(record, top)), -1)
    if start < 0:
        start = find_start(top)
        if not is_data(top[start:]):
            start += 1
    while start and _is_dated_like(records[start - 1], records[min(start, len(records) - 1)]):
        start -= 1  # a first line with a faulty amount must be reported, not taken for a title
    above = records[start - 1] if start else None
    if above and len(above.filled) > 1 and not any(map(_is_value, above.filled)):
        return records[: start - 1], above, records[start:]
    return records[:start], None, records[start:]


def _header_score(record: Record) -> int:
    if any(map(_is_value, record.filled)):
        return 0
    roles = [roles_of(cell).keys() for cell in record.filled]
    dated = any(named & set(DATE_ROLES) for named in roles)
    priced = any(named & {"amount", "debit", "credit"} for named in roles)
    return sum(map(bool, roles)) if dated and priced and len(roles) > 1 else 0


def _is_value(cell: str) -> bool:
    return bool(read_day(cell) or read_number(cell))


def _is_transaction(record: Record, others: list[Record]) -> bool:
    widest = max(len(other.filled) for other in others)
    dated = any(read_day(cell) or (len(cell) == 8 and read_bare_day(cell)) for cell in record.cells)
    return dated and any(map(read_number, record.filled)) and len(record.filled) * 2 > widest


def _is_dated_like(record: Record, below: Record) -> bool:
    pairs = zip(record.cells, below.cells, strict=False)
    as_full = len(record.filled) + 1 >= len(below.filled)
    same_shape = len(record.cells) == len(below.cells) and as_full
    return same_shape and any(read_day(upper) and read_day(lower) for upper, lower in pairs)
