"""From what a column's cells turned out to be, to the typed columns that hold them."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from beanchain.store import Cell, Column, ColumnType
from beanchain.tables.currencies import currency_in, currency_mark, resolve
from beanchain.tables.dates import ORDER_NAMES, ORDERS, Order, read_bare_day, read_day
from beanchain.tables.numbers import MARK_NAMES, Mark
from beanchain.tables.survey import Survey, number_in
from beanchain.tables.words import folded, plain, quoted

ROW_ID = "row_id"

_SIGNS_IN_NAMES = {"%": " percent ", "#": " number ", "±": " change ", "+/-": " change "}
_CURRENCY_HEADINGS = re.compile(r"currency|ccy|wahrung|whg|devise|divisa|moneda|munt|valuta")
_NOT_MONEY = re.compile(
    r"\b(id|no|nr|number|year|jahr|month|count|qty|quantity|anzahl|menge|rank|code|rate|kurs)\b"
)


@dataclass(frozen=True)
class Field:
    """A column of the loaded table, and how to get its value from the file's column `source`."""

    column: Column
    source: int
    read: Callable[[str], Cell]


@dataclass
class FieldMaker:
    """Names and types a file's columns, and keeps a record of each choice that it made."""

    surveys: list[Survey]
    semicolons: bool  # between the cells, as where the comma is the decimal mark
    date_order: Order
    currencies: Sequence[str]
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._taken = {ROW_ID}
        self.names = [self._name(survey, at) for at, survey in enumerate(self.surveys)]

    def fields(self) -> list[Field]:
        return [found for index in range(len(self.surveys)) for found in self._fields(index)]

    def _fields(self, index: int) -> Iterator[Field]:
        survey, name = self.surveys[index], self.names[index]
        if not (survey.heading or survey.filled or survey.placeholders):
            return
        typed = max(survey.numbers, survey.days)
        readable = survey.marks if survey.numbers > survey.days else survey.orders
        if typed * 2 <= survey.filled or not readable:
            if typed and not readable:
                self.warnings.append(f"{name} is kept as text: it is written in more than one way.")
            yield Field(Column(name, "text"), index, self._text_reader(index))
            return
        kind, build = ("number", self._numbers) if survey.numbers == typed else ("date", self._days)
        if typed < survey.filled:
            yield Field(Column(name, "text"), index, _text)
            text, name = name, self._unique(f"{name}_{kind}")
            example = f", such as {quoted(survey.first_word)}" if survey.first_word else ""
            self.warnings.append(
                f"{text} is text, since {survey.filled - typed:,} of its {survey.filled:,} cells "
                f"hold no {kind}{example}. {name} has the {kind}s, and is empty for those."
            )
        yield from build(index, name)
        if typed == survey.filled and survey.placeholders:
            written = self._unique(f"{name}_text")
            said = self.warnings if survey.unknowns else self.notes
            said.append(f"{name} is empty for a dash or n/a; {written} has it as written.")
            yield Field(Column(written, "text"), index, _text)

    def _numbers(self, index: int, name: str) -> Iterator[Field]:
        survey = self.surveys[index]
        mark = self.mark(index)
        if survey.ambiguous_number and len(self._marks(index)) > 1:
            value = _number_reader(mark, "decimal")(survey.ambiguous_number)
            self.warnings.append(
                f"In {name}, {quoted(survey.ambiguous_number)} is read as {value}: "
                "no number in the file shows whether it uses a decimal point or a decimal comma."
            )
        elif mark == "," and mark in survey.fraction_marks:
            self.notes.append(f"{name} has a {MARK_NAMES[mark]}.")
        if survey.percents:
            self.notes.append(f"{name} is in percent.")
        if survey.sided:
            self.notes.append(f"In {name}, an amount marked as a debit is negative.")
        unit, own = self._currency(index, name)
        kind: ColumnType = "decimal" if unit or mark in survey.fraction_marks else "integer"
        yield Field(Column(name, kind, unit), index, _number_reader(mark, kind))
        yield from own

    def mark(self, index: int) -> Mark:
        marks = self._marks(index)
        if len(marks) == 1:
            return marks.pop()
        # Three digits after the only mark are far more often thousands than thousandths.
        thousands_points = "." in self.surveys[index].ambiguous_number and self.semicolons
        return "," if thousands_points else "."

    def _marks(self, index: int) -> set[Mark]:
        """The marks that this column allows; where it allows both, those that the others do."""
        numeric = [survey for survey in self.surveys if survey.numbers * 2 > survey.filled]
        own = self.surveys[index].marks
        return set(own.intersection(*(other.marks for other in numeric if other.marks)) or own)

    def _currency(self, index: int, name: str) -> tuple[str | None, list[Field]]:
        """The name of the column that holds a number's currency, and that column if it is new."""
        survey = self.surveys[index]
        written = sorted(filter(None, survey.currencies))
        heading = None if survey.percents else currency_in(f"{survey.heading} {survey.unit}")
        shared = self._currency_column(index)
        if shared is not None and not heading and len(written) < 2:
            return self.names[shared], []
        if not (written or heading):
            return None, []
        usual = heading or (written[0] if len(written) == 1 else None)
        codes = {mark: resolve(mark, self.currencies) for mark in filter(None, [*written, heading])}
        self.notes += [
            f"In {name}, {mark} is {code}." for mark, code in codes.items() if mark != code
        ]

        def read(cell: str) -> Cell:
            number = number_in(cell)
            return codes.get((number.currency if number else None) or usual or "")

        unit = self._unique("currency" if "currency" not in self._taken else f"{name}_currency")
        return unit, [Field(Column(unit, "text"), index, read)]

    def _currency_column(self, index: int) -> int | None:
        survey = self.surveys[index]
        if survey.percents or _NOT_MONEY.search(folded(survey.heading)):
            return None
        found = [at for at in range(len(self.surveys)) if self._holds_currencies(at)]
        words = set(folded(survey.heading).split())

        def distance(at: int) -> tuple[int, int, bool]:
            common = words & set(folded(self.surveys[at].heading).split())
            return -len(common), abs(at - index), at < index

        return min(found, key=distance, default=None)

    def _holds_currencies(self, index: int) -> bool:
        survey = self.surveys[index]
        named = _CURRENCY_HEADINGS.search(folded(survey.heading))
        enough = survey.currency_codes * 2 > survey.filled if named else False
        return enough or survey.currency_codes == survey.filled > 0

    def _text_reader(self, index: int) -> Callable[[str], Cell]:
        if not self._holds_currencies(index):
            return _text
        return lambda cell: resolve(currency_mark(cell) or cell, self.currencies) or None

    def _days(self, index: int, name: str) -> Iterator[Field]:
        survey = self.surveys[index]
        dated = [
            other.orders for other in self.surveys if other.days > other.words and other.orders
        ]
        orders = survey.orders.intersection(*dated) or survey.orders
        preferred: Order = "dmy" if survey.dotted else self.date_order
        order = next(order for order in (preferred, *ORDERS) if order in orders)
        read = read_bare_day if survey.named_as_date else read_day

        def day_of(cell: str) -> Cell:
            return day.value(order) if (day := read(cell)) else None

        if {"dmy", "mdy"} <= orders and survey.ambiguous_day and not survey.dotted:
            self.warnings.append(
                f"In {name}, {quoted(survey.ambiguous_day)} is read as "
                f"{day_of(survey.ambiguous_day)}, by the setting date_order: "
                "no date in the file shows whether the day or the month comes first."
            )
        elif survey.ambiguous_day or len(survey.orders) < len(ORDERS):
            self.notes.append(f"{name} has the {ORDER_NAMES[order]}.")
        yield Field(Column(name, "date"), index, day_of)
        if survey.timed:
            yield Field(Column(self._unique(f"{name}_time"), "text"), index, _time)

    def _name(self, survey: Survey, index: int) -> str:
        heading = survey.heading
        for sign, word in _SIGNS_IN_NAMES.items():
            heading = heading.replace(sign, word)
        name = "_".join(re.findall(r"[^\W_]+", heading.lower()))[:60] or f"column_{index + 1}"
        name = self._unique(f"column_{name}" if name[0].isdigit() else name)
        if survey.heading and plain(name) != plain(survey.heading):
            self.notes.append(f"{name} is the column {quoted(survey.heading, 200)}.")
        return name

    def _unique(self, wanted: str) -> str:
        name, count = wanted, 1
        while name in self._taken:
            count += 1
            name = f"{wanted}_{count}"
        self._taken.add(name)
        return name


def _number_reader(mark: Mark, kind: ColumnType) -> Callable[[str], Cell]:
    def read(cell: str) -> Cell:
        number = number_in(cell)
        value = number.value(mark) if number else None
        if number is None or value is None:
            return None
        value = -abs(value) if number.side < 0 else value
        return int(value) if kind == "integer" else value

    return read


def _text(cell: str) -> Cell:
    return cell or None


def _time(cell: str) -> Cell:
    return (day.time or None) if (day := read_day(cell)) else None
