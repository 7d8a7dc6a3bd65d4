"""Which of the ways to read a table's amounts is the right one."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from beanchain.errors import Problem
from beanchain.tables.currencies import resolve
from beanchain.tables.numbers import Mark
from beanchain.tables.statement import conventions
from beanchain.tables.statement.balances import Run, follow_balance, newest_first
from beanchain.tables.statement.model import Line, Undecided
from beanchain.tables.statement.tabular.amounts import Amounts
from beanchain.tables.statement.tabular.days import Dates
from beanchain.tables.statement.tabular.directions import Signer
from beanchain.tables.statement.tabular.table import Table


@dataclass(frozen=True)
class Reading:
    """`totals` are the lines that turn out to repeat the sum of the others."""

    mark: Mark
    amounts: Amounts
    run: Run
    totals: list[int]


def choose_reading(table: Table) -> Reading:
    """The reading that the running balance bears out; else the only one that is sure."""
    around = [figure.number for figure in table.summary.figures]
    told = table.source.options.decimal_mark
    stated = table.currency_of(table.columns.first("amount", "debit", "credit"))
    held = table.source.account.currencies
    currencies = (resolve(stated, held),) if stated else held
    marks = conventions.decimal_marks(table.figures.cells, around, told, table.name, currencies)
    best = [reading for mark in marks if (reading := _best_reading(table, mark))]
    best = [reading for reading in best if reading.run.proven] or best
    if len(best) > 1:
        raise conventions.undecided_mark(table.figures.cells, table.name)
    if not best:
        candidates = table.columns.all("amount") or table.columns.unnamed
        raise Undecided(
            f"The amounts in {table.name} could be in "
            f"{' or '.join(map(table.columns.name, candidates))}.",
            "Choose with --column amount=HEADING, or --column debit=… --column credit=….",
            "columns",
            [f"amount={index + 1}" for index in candidates],
        )
    return best[0]


def _best_reading(table: Table, mark: Mark) -> Reading | None:
    readings = []
    for amounts in table.figures.readings(mark, _signer(table, mark)):
        readings.append(reading := reading_of(table, mark, amounts))
        if reading.run.proven or (amounts.sure and reading.run.closing is None):
            return reading
    sure = [reading for reading in readings if reading.amounts.sure]
    if not sure and len({tuple(reading.amounts.values) for reading in readings}) == 1:
        return readings[0]
    if not sure:
        return None
    # One wrong balance does not undo what the others show of the fees.
    net = [each for each in readings if each.amounts.less_fees]
    return max([sure[0], *net], key=lambda each: each.run.steps)


def reading_of(table: Table, mark: Mark, amounts: Amounts) -> Reading:
    totals = _totals(table, amounts.values)
    return Reading(mark, amounts, follow_balance(list(_lines(table, amounts, totals))), totals)


def _signer(table: Table, mark: Mark) -> Signer:
    ends = {figure.label: figure.amount for figure in table.stated(mark)}
    both = "opening" in ends and "closing" in ends
    change = ends["closing"] - ends["opening"] if both else None
    order = newest_first([dates[0] for dates in table.days.by_row if dates])
    return Signer(table.records, table.columns, table.source, order, change)


def _totals(table: Table, values: list[Decimal]) -> list[int]:
    """The doubtful rows that repeat the sum of the others, and so are no transactions."""
    if not table.rows.doubtful:
        return []
    pairs = [(row.line, value) for row, value in zip(table.records, values, strict=True)]
    others = [value for line, value in pairs if line not in table.rows.doubtful]
    received = sum(value for value in others if value > 0)
    paid = sum(value for value in others if value < 0)
    sums = {received, paid, received + paid} if len(others) > 1 else set()
    return [line for line, value in pairs if line in table.rows.doubtful and value in sums]


def _lines(table: Table, amounts: Amounts, totals: list[int]) -> Iterator[Line]:
    previous: Dates = None
    for row, days, amount, balance in zip(
        table.records, table.days.by_row, amounts.values, amounts.balances, strict=True
    ):
        if row.line in totals or not amount:
            continue
        party = table.describer.party(row, amount)
        text = table.describer.description(row, party)
        # Printed statements date only a day's first line; their balances then vouch for it.
        days = days or (previous if text and table.columns.all("balance") else None)
        if days is None:
            raise Problem(
                f"Line {row.line} of {table.name} has an amount but no date.",
                "Give it its date, or delete it if it is no transaction.",
            )
        previous = days
        check = table.describer.check_number(row, text)
        yield Line(row.line, *days, text, amount, party, check, balance)
