"""Finds the total rows that close a table, since a sum would count their figures twice."""

from collections.abc import Iterable, Iterator
from decimal import Decimal

from beanchain.tables.grid import Record
from beanchain.tables.layout import total_label
from beanchain.tables.numbers import MARKS
from beanchain.tables.survey import Survey, number_in
from beanchain.tables.words import quoted

_MOST_HELD = 4


class Totals:
    """Watches the rows go by, and keeps the last from the survey while they look like totals."""

    def __init__(self) -> None:
        self.seen = 0
        self._held: list[Record] = []
        self._kept: Record | None = None

    def hold_back(self, records: Iterable[Record]) -> Iterator[Record]:
        for record in records:
            self.seen += 1
            if self.seen > 2 and len(self._held) < _MOST_HELD and _looks_like_total(record):
                self._held.append(record)
                continue
            if self._held:
                self._note_kept(self._held)
                yield from self._held
                self._held = []
            yield record

    def settle(self, surveys: list[Survey]) -> list[Record]:
        """The held rows, if one of them does add a column up. Otherwise they are data after all."""
        width = max((len(record.cells) for record in self._held), default=0)
        surveys += [Survey("") for _ in range(width - len(surveys))]
        if any(_adds_up(record, surveys) for record in self._held):
            return self._held
        self._note_kept(self._held)
        for record in self._held:
            for survey, cell in zip(surveys, record.cells, strict=False):
                survey.add([cell])
        return []

    def warnings(self) -> Iterator[str]:
        if self._kept:
            yield (
                f"Line {self._kept.line} ({quoted(self._kept.filled[0])}) may be a total. "
                "It is kept as a row, so leave it out of any sum."
            )

    def _note_kept(self, records: list[Record]) -> None:
        self._kept = self._kept or next(filter(total_label, records), None)


def _looks_like_total(record: Record) -> bool:
    """It has figures, and either the label of a total or no label at all."""
    first = record.filled[0]
    if not first[0].isalpha() and record.cells[0] and any(map(str.isdigit, first)):
        return False
    unlabelled = not record.cells[0] and all(map(number_in, record.filled))
    return unlabelled or bool(total_label(record) and any(map(number_in, record.filled)))


def _adds_up(record: Record, surveys: list[Survey]) -> bool:
    for survey, cell in zip(surveys, record.cells, strict=False):
        number = number_in(cell)
        if number and survey.numbers > 1:
            sums: list[tuple[Decimal | None, Decimal]] = [
                (number.value(mark), survey.sums[mark]) for mark in MARKS if mark in survey.marks
            ]
            if any(value and value == total for value, total in sums):
                return True
    return False
