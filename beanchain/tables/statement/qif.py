"""A statement from a QIF file: records of one-letter fields, each record closed by a "^"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from beanchain.errors import Problem
from beanchain.tables.dates import Day, Order, read_bare_day
from beanchain.tables.numbers import Mark, Number, read_number
from beanchain.tables.statement import conventions
from beanchain.tables.statement.descriptions import check_number, joined, tidy
from beanchain.tables.statement.model import Line, Signs, Statement, oldest_first
from beanchain.tables.statement.source import Source
from beanchain.tables.words import left_out, quoted

_LISTS = ("cat", "class", "tag", "memorized", "security", "prices", "budget", "template", "payee")
_DEBTS = ("ccard", "oth l")
# What an investment action does to the cash. Those that end in X are paid from another account.
_CASH_IN = "sell shtsell div intinc cglong cgmid cgshort miscinc rtrncap xin contribx cash".split()
_CASH_OUT = "buy cvrshrt miscexp margint xout withdrwx".split()
_NO_CASH = re.compile(r".*x|reinv.*|shrsin|shrsout|stksplit|reminder|grant|vest|expire")


@dataclass
class _Record:
    line: int
    account: str
    section: str
    fields: dict[str, str] = field(default_factory=dict)

    def get(self, *codes: str) -> str:
        return next(filter(None, map(self.fields.get, codes)), "")


class _Values(NamedTuple):
    """A record's date and amount, before the file's conventions are known."""

    record: _Record
    sign: int
    day: Day
    number: Number


def read(text: str, source: Source) -> Statement:
    records = [record for record in _records(text, source) if record.section not in _LISTS]
    if not records:
        raise Problem(f"{source.name} has no transactions.", "Export it again.")
    fitting = source.fitting(records, lambda record: record.section in _DEBTS)
    account = source.choose_account({record.account for record in fitting})
    ours = [record for record in records if record.account == account]
    signs = [(record, _cash_effect(record, source)) for record in ours]
    values = [_values(record, sign, source) for record, sign in signs if sign]
    order, mark = _conventions(values, source)
    lines = [_line(each, order, mark) for each in values]
    opening = lines.pop(0) if values and _is_opening(values[0].record) else None
    notes = ["It is QIF" + (f", for the account {quoted(account)}." if account else ".")]
    notes += left_out(
        {
            "other accounts'": [record.line for record in records if record.account != account],
            "moving no cash": [record.line for record, sign in signs if not sign],
            "zero": [line.line for line in lines if not line.amount],
        }
    )
    # Quicken counts spending as negative on a card too, but not every bank does.
    spent = sum(line.amount < 0 for line in lines)
    return Statement(
        source.name,
        oldest_first(lines),
        opening=opening.amount if opening else None,
        signs=Signs.DIRECTED if spent * 2 >= len(lines) else Signs.AS_WRITTEN,
        notes=tuple(notes),
    )


def _records(text: str, source: Source) -> Iterator[_Record]:
    account, section = "", ""
    record: _Record | None = None
    for number, row in enumerate([*text.split("\n"), "^"], 1):
        row = row.strip()
        if row.startswith(("^", "!")):
            if record and section == "account":
                account = record.get("N")
            elif record and section:
                yield record
            record = None
            section = _section(row) or section
        elif row:
            record = record or _Record(number, account, section)
            code = row[0].upper()
            if code in "DT" and code in record.fields and section not in (*_LISTS, "account", ""):
                raise source.unreadable(
                    number, "starts a transaction, but no ^ ends the one before"
                )
            record.fields.setdefault(code, tidy(row[1:]))


def _section(row: str) -> str | None:
    found = re.match(r"!(?:type\s*:\s*(.+)|(account))", row.lower())
    return (found[1] or found[2]).strip() if found else None


def _cash_effect(record: _Record, source: Source) -> int:
    """What to multiply the record's amount by."""
    action = record.get("N").lower()
    if record.section not in ("invst", "port") or action in _CASH_IN:
        return 1
    if action in _CASH_OUT:
        return -1
    if _NO_CASH.fullmatch(action):
        return 0
    raise source.unreadable(record.line, f"has the unknown action {quoted(record.get('N'))}")


def _values(record: _Record, sign: int, source: Source) -> _Values:
    day, number = _day(record.get("D")), read_number(record.get("T", "U"))
    if day is None:
        raise source.unreadable(record.line, f"has {quoted(record.get('D'))} as its date")
    if number is None or number.side or number.percent:
        raise source.unreadable(record.line, f"has {quoted(record.get('T', 'U'))} as its amount")
    return _Values(record, sign, day, number)


def _day(text: str) -> Day | None:
    """Quicken pads with spaces, and puts an apostrophe before a year of this century: 3/ 2' 4."""
    if found := re.fullmatch(r"([0-9]+) ?([-/.]) ?([0-9]+) ?' ?([0-9]+)", text):
        first, gap, second, year = found.groups()
        text = gap.join((first, second, year if len(year) > 2 else f"20{year:0>2}"))
    return read_bare_day(text)


def _conventions(values: list[_Values], source: Source) -> tuple[Order, Mark]:
    if not values:
        return "mdy", "."
    days = {each.record.get("D"): (each.record.line, each.day) for each in reversed(values)}
    numbers = {each.record.get("T", "U"): (each.record.line, each.number) for each in values}
    options, name = source.options, source.name
    order, *_ = conventions.date_orders(
        days, [each.day for each in values], [], options.date_order, name
    )
    marks = conventions.decimal_marks(
        numbers, [], options.decimal_mark, name, source.account.currencies
    )
    if len(marks) > 1:
        raise conventions.undecided_mark(numbers, name)
    return order, marks[0]


def _line(values: _Values, order: Order, mark: Mark) -> Line:
    record, day = values.record, values.day.value(order)
    assert day is not None  # the order fits every date
    amount = (values.number.value(mark) or Decimal()) * values.sign
    party = record.get("P")
    if record.section in ("invst", "port"):
        text = joined(
            joined(party, f"{record.get('N')} {record.get('Y')}".strip()), record.get("M")
        )
        return Line(record.line, day, day, text, amount, party)
    text = joined(party, record.get("M")) or record.get("L", "N")
    return Line(record.line, day, day, text, amount, party, check_number(record.get("N"), text))


def _is_opening(record: _Record) -> bool:
    return record.get("P").lower() == "opening balance"
