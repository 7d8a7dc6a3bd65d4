"""Where a table sits in its file: titles above it, its header, and totals or remarks below it."""

import re
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from beanchain.tables.dates import read_day
from beanchain.tables.grid import Grid, Record
from beanchain.tables.numbers import read_number
from beanchain.tables.words import TOTAL, plain

_SEARCHED_ROWS = 60
_FOOTER_ROWS = 10
_UNIT = re.compile(r"[(\[][^\d()\[\]]{1,12}[)\]]|[^\d\s]{1,4}")
_TOTAL_LABEL = re.compile(TOTAL + r"(?: .+)?")


@dataclass(frozen=True)
class Layout:
    """`header` is None for a file that starts with its data."""

    grid: Grid
    above: tuple[Record, ...]
    header: Record | None
    below: tuple[Record, ...]
    units: Record | None = None

    def body(self) -> Iterator[Record]:
        """The data rows."""
        skipped = len(self.above) + (self.header is not None) + (self.units is not None)
        records = islice(self.grid.records(), skipped, None)
        end = self.below[0].line if self.below else None
        for record in records:
            if record.line == end:
                return
            yield record


def find_layout(grid: Grid) -> Layout:
    records = grid.records()
    top = list(islice(records, _SEARCHED_ROWS))
    if not top:
        return Layout(grid, (), None, ())
    start = find_start(top)
    header = None if is_data(top[start:]) else top[start]
    last = deque(top[start + 1 :], maxlen=_FOOTER_ROWS)
    last.extend(records)
    units = top[start + 1] if header and _gives_units(top[start + 1 :]) else None
    return Layout(grid, tuple(top[:start]), header, _remarks(list(last), top[start]), units)


def find_start(top: list[Record]) -> int:
    """The position of the table's first row, past any titles and export details."""
    width = Counter(len(record.cells) for record in top[len(top) // 2 :]).most_common(1)[0][0]
    usual = max(len(record.filled) for record in top)
    for position, record in enumerate(top[:-1]):
        if not _is_title(record, top[position + 1 :], min(width, usual)):
            return position
    return len(top) - 1 if len(top[-1].filled) > len(top[0].filled) and _is_words(top[-1]) else 0


def is_data(records: list[Record]) -> bool:
    """Whether the first row is like the second, with a date or an amount where a name would be."""
    first, second = ([_kind(cell) for cell in record.cells] for record in (records * 2)[:2])
    pairs = [pair for pair in zip(first, second, strict=False) if all(pair)]
    alike = all(upper == lower or {upper, lower} == {"whole", "fraction"} for upper, lower in pairs)
    named_across = first[0] == "text" and first.count("date") > 1
    return alike and not named_across and bool({"date", "fraction"} & set(first))


def total_label(record: Record) -> re.Match[str] | None:
    """The row's first words, if they call it a total."""
    label = next((cell for cell in record.cells if plain(cell)), "")
    return _TOTAL_LABEL.fullmatch(plain(label))


def _is_title(record: Record, after: list[Record], width: int) -> bool:
    filled = record.filled
    if width <= 1:
        return after[0].line > record.line + 1 and _is_words(after[0]) and len(after) > 1
    if len(filled) == 1 and (record.cells[0] or width > 2):
        return any(len(later.filled) > 1 and _is_words(later) for later in after)
    if filled[0].startswith("# ") or (filled[0].endswith(":") and not filled[-1].endswith(":")):
        return True
    fuller = next((later for later in after if len(later.filled) > len(filled)), None)
    if fuller is not None and _is_words(fuller) and after.index(fuller) < 20:
        short = len(record.cells) < width - 1 or len(filled) * 2 <= width
        return short or _follows_gap(fuller, [record, *after])
    return False


def _gives_units(rows: list[Record]) -> bool:
    """Whether the first row only has marks such as "EUR" or "(kg)", each above a number."""
    if len(rows) < 2:
        return False
    marks = [(cell, rows[1].cell(index)) for index, cell in enumerate(rows[0].cells) if cell]
    return all(_UNIT.fullmatch(mark) and read_number(below) for mark, below in marks)


def _follows_gap(record: Record, records: list[Record]) -> bool:
    previous = records[records.index(record) - 1]
    breaks = sum(cell.count("\n") for cell in previous.cells)
    return record.line > previous.line + breaks + 1


def _is_words(record: Record) -> bool:
    """Whether the row could be a header: names, or the years and dates that head a report."""
    kinds = [_kind(cell) for cell in record.filled if not re.fullmatch(r"(19|20)\d\d", cell)]
    return "whole" not in kinds and "fraction" not in kinds


def _remarks(last: list[Record], header: Record) -> tuple[Record, ...]:
    """The lone lines of text that close a file, such as "Source: …"."""
    count = 0
    while count < len(last) - 1 and len(last[-1 - count].filled) == 1 < len(header.filled):
        count += 1
    for position in range(len(last) - count, len(last)):
        if _follows_gap(last[position], last) and _kind(last[position].filled[0]) == "text":
            return tuple(last[position:])
    return ()


def _kind(cell: str) -> str:
    if not cell:
        return ""
    if read_day(cell):
        return "date"
    if read_number(cell):
        return "fraction" if re.search(r"[.,]\d", cell) else "whole"
    return "text"
