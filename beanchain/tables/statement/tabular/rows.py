"""Tells the transactions below the header from totals, balances, remarks and pending items."""

import re
from dataclasses import dataclass, field

from beanchain.errors import Problem
from beanchain.tables.dates import days_in, read_bare_day
from beanchain.tables.grid import Record
from beanchain.tables.statement.descriptions import BLANKS
from beanchain.tables.statement.tabular.columns import TEXT_ROLES, Columns
from beanchain.tables.statement.tabular.labels import Labelled, label_of, may_name_a_figure
from beanchain.tables.statement.tabular.states import is_not_booked
from beanchain.tables.words import folded, quoted

_DIGIT = re.compile(r"\d")
_THOUSANDS = re.compile(r"[^0-9.,]{0,4}[0-9]{1,3},[0-9]{3}(?:\.[0-9]{2})?")


@dataclass
class Rows:
    """`doubtful` holds the lines of those transactions that may yet turn out to be totals."""

    transactions: list[Record] = field(default_factory=list)
    doubtful: set[int] = field(default_factory=set)
    summaries: list[Record] = field(default_factory=list)
    not_booked: list[Record] = field(default_factory=list)
    without_amount: list[Record] = field(default_factory=list)


def sort_rows(records: list[Record], columns: Columns, name: str) -> Rows:
    return _Sorter(records, columns, name).sort()


class _Sorter:
    def __init__(self, records: list[Record], columns: Columns, name: str) -> None:
        self.name = name
        self.columns = columns
        self.dates = columns.dates
        self.amounts = columns.amounts
        self.texts = columns.all(*TEXT_ROLES)
        self.states = columns.all("status")
        self.posted = columns.first("posted")
        header = columns.header.cells if columns.header else None
        self.records = [record for record in records if record.cells != header]
        self.width = len(header) if header else max((len(r.cells) for r in records), default=0)
        self.usual_width = min(
            (len(r.cells) for r in records if len(r.cells) >= self.width and self._is_dated(r)),
            default=self.width,
        )
        # The lines of the first and the last transaction.
        self.ends = [
            next((r.line for r in records if self._is_dated(r) and self._is_priced(r)), 0)
            for records in (self.records, self.records[::-1])
        ]
        self.rows = Rows()

    def sort(self) -> Rows:
        for record in self.records:
            if self._awaits_booking(record):
                self.rows.not_booked.append(record)
            elif self._is_ordinary(record):
                self.rows.transactions.append(record)
            elif self.states and self._says_not_booked(record, self.states):
                self.rows.not_booked.append(record)
            elif self._is_dated(record):
                self._take_dated(record)
            elif self._says_not_booked(record, self.dates):
                self.rows.not_booked.append(record)
            else:
                self._take_undated(record)
        return self.rows

    def _awaits_booking(self, record: Record) -> bool:
        """Without a booking date, "Pending" in any cell is the row's status."""
        if self.posted is None or record.cell(self.posted):
            return False
        return any(is_not_booked(cell, "") for cell in record.filled) and self._is_priced(record)

    def _is_ordinary(self, record: Record) -> bool:
        """A quick test that nearly every row passes."""
        cells = record.cells
        return bool(
            len(cells) == self.width
            and not self.states
            and read_bare_day(record.cell(self.dates[0]))
            and record.cell(self.amounts[0]).lower() not in BLANKS
            and not may_name_a_figure(cells)
        )

    def _take_dated(self, record: Record) -> None:
        label = self._label(record)
        if all(record.cell(index).lower() in BLANKS for index in self.amounts):
            if not label:
                self._refuse_a_stray_amount(record)
            inside = self._is_among_transactions(record) or len(record.cells) >= self.width
            kept = self.rows.without_amount if inside and not label else self.rows.summaries
            kept.append(record)
        elif label and label.bare and self._is_summary(record, label):
            self.rows.summaries.append(record)
        else:
            if label and label.label in ("total", "turnover"):  # also the name of a petrol station
                self.rows.doubtful.add(record.line)
            self.rows.transactions.append(self._fitted(record))

    def _refuse_a_stray_amount(self, record: Record) -> None:
        """A figure in a column with no heading, beside the amounts, shows a header out of line."""
        for index in self.columns.unnamed if self.columns.header else ():
            beside = {index - 1, index + 1} & set(self.amounts)
            if beside and not self.columns.heading(index) and _DIGIT.search(record.cell(index)):
                raise Problem(
                    f"Line {record.line} of {self.name} has its amount, "
                    f"{quoted(record.cell(index))}, in a column with no heading.",
                    f"Give --column debit={index + 1} if that is money out, or "
                    f"--column credit={index + 1} if it is money in.",
                )

    def _is_summary(self, record: Record, label: Labelled) -> bool:
        """Shops have such names too, so the bare word counts only at the statement's ends."""
        if "new balance" in folded(" ".join(record.cells)):
            return False
        if label.label in ("balance", "turnover") and self._is_described_otherwise(record):
            return False
        if label.label == "balance":
            moves_a_balance = any(map(record.cell, self.columns.all("balance")))
            return record.line in self.ends and not moves_a_balance
        return label.label in ("opening", "closing", "turnover")

    def _is_described_otherwise(self, record: Record) -> bool:
        """Whether the label is only in a side column, such as "Repayment: balance" for a card."""
        main = self.columns.all("payee", "description", "details") or self.texts
        texts = [cell for index in main if (cell := record.cell(index))]
        return bool(texts) and not any(label_of(days_in(text)[1]) for text in texts)

    def _take_undated(self, record: Record) -> None:
        label = self._label(record)
        inside = self._is_among_transactions(record)
        written = next(filter(None, map(record.cell, self.dates)), "")
        if label and label.label == "total" and inside and self._is_text_alone(record):
            self._take_remark(record, inside)  # such as a foreign purchase's "Sum: 11.90 USD"
        elif label and (label.bare or not inside):
            self.rows.summaries.append(record)
        elif not self._is_priced(record):
            self._take_remark(record, inside)
        elif not written:
            self.rows.doubtful.add(record.line)
            self.rows.transactions.append(self._fitted(record))
        elif inside or any(map(record.cell, self.texts)) or _DIGIT.match(written):
            raise Problem(
                f"Line {record.line} of {self.name} has {quoted(written)} where a date should be.",
                "Write it with day, month and year, or name the column with --column date=HEADING.",
            )
        else:
            self.rows.summaries.append(record)

    def _take_remark(self, record: Record, inside: bool) -> None:
        """Text alone, in a column of text, goes on from the row above."""
        if not (inside and self.rows.transactions and self._is_text_alone(record)):
            self.rows.summaries.append(record)
            return
        above = self.rows.transactions[-1]
        size = max(len(above.cells), len(record.cells))
        cells = [f"{above.cell(index)} {record.cell(index)}".strip() for index in range(size)]
        self.rows.transactions[-1] = Record(above.line, cells)

    def _is_among_transactions(self, record: Record) -> bool:
        return self.ends[0] < record.line < self.ends[1]

    def _is_text_alone(self, record: Record) -> bool:
        return all(index in self.texts for index, cell in enumerate(record.cells) if cell)

    def _fitted(self, record: Record) -> Record:
        """A separator in a cell that has no quotes pushes the cells after it to the right."""
        last = self.width - 1
        if len(record.cells) > self.usual_width and self._has_a_split_amount(record):
            raise Problem(
                f"Line {record.line} of {self.name} has {len(record.cells)} cells, as a comma "
                "cuts its amount in two.",
                "Put quotes around the amount, or take the comma out.",
            )
        if len(record.cells) <= self.width or not any(record.cells[self.width :]):
            return record
        if last in self.texts and not _DIGIT.match(record.cells[last]):
            return Record(record.line, [*record.cells[:last], ", ".join(record.cells[last:])])
        raise Problem(
            f"Line {record.line} of {self.name} has {len(record.cells)} cells, "
            f"and the header has {self.width}.",
            "Put quotes around the cell that holds a separator, or give --separator.",
        )

    def _has_a_split_amount(self, record: Record) -> bool:
        pairs = (f"{record.cell(at)},{record.cell(at + 1)}" for at in self.amounts)
        return any(map(_THOUSANDS.fullmatch, pairs))

    def _label(self, record: Record) -> Labelled | None:
        if not may_name_a_figure(record.cells):
            return None
        texts = (days_in(cell)[1] for cell in record.filled)
        labels = [label for text in texts if (label := label_of(text))]
        return max(labels, key=lambda label: label.bare, default=None)

    def _is_dated(self, record: Record) -> bool:
        return any(read_bare_day(record.cell(index)) for index in self.dates)

    def _is_priced(self, record: Record) -> bool:
        return any(_DIGIT.search(record.cell(index)) for index in self.amounts)

    def _says_not_booked(self, record: Record, indexes: tuple[int, ...]) -> bool:
        return any(is_not_booked(record.cell(at), self.columns.heading(at)) for at in indexes)
