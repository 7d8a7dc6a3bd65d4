"""The columns of a statement: the periods that it covers, and the heading of each."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from beanchain import limits
from beanchain.chain.statement_rows import TOTAL
from beanchain.errors import Declined
from beanchain.ops import GroupBy
from beanchain.periods import Period
from beanchain.periods.calendar import DAY, shift_end
from beanchain.periods.phrases import FUTURE
from beanchain.query import statements as s
from beanchain.query.dating import as_of, period_before
from beanchain.query.dimensions import By, Dimension
from beanchain.query.lowering.bench import Bench, Steps, add, total
from beanchain.query.lowering.statements.pieces import stacked
from beanchain.query.lowering.statements.tree import Layout, summed
from beanchain.store import Table, labels, literal
from beanchain.store.expressions import written


@dataclass(frozen=True)
class Span:
    """A period in one column, or divided by `time` into several."""

    period: str | None
    heading: str  # of its one column, or of the total after its several; empty for no total
    time: Dimension | None = None


def flow_spans(statement: s.IncomeStatement | s.CashFlow, bench: Bench) -> list[Span]:
    period, time = statement.period, _time(statement)
    if statement.against == "none":
        return [Span(period, TOTAL if time else "amount", time)]
    if statement.against == "budget":
        return [Span(period, TOTAL if time else "actual", time), Span(period, "budget")]
    before = period_before(str(period), statement.against)
    return [
        Span(period, TOTAL if time else _in_short(bench.days(period)), time),
        Span(before, _in_short(bench.days(before))),
    ]


def level_spans(sheet: s.BalanceSheet, bench: Bench) -> list[Span]:
    if time := _time(sheet):
        return [Span(sheet.period, "", time)]
    if sheet.against == "none":
        return [Span(sheet.period, "amount")]
    last = bench.days(as_of(sheet.period)).end or bench.workspace.today
    before = _day_before(sheet, last, bench)
    return [Span(sheet.period, str(last)), Span(through(before, bench), str(before))]


def through(day: date | None, bench: Bench) -> str:
    """The words for all entries up to a day, which may be yet to come. None has no end."""
    if day is None:
        return f"all dates{FUTURE}"
    return f"through {day}{FUTURE if day > bench.workspace.today else ''}"


def _day_before(sheet: s.BalanceSheet, last: date, bench: Bench) -> date:
    if sheet.against == "year before":
        return shift_end(last, -1, "year")
    start = bench.days(sheet.period).start
    if start is None or start >= last:
        bench.note("the period before a single day ends with the last fiscal year")
        start = bench.workspace.calendar.containing(last, "fiscal_year")[0]
    return start - DAY


def _time(statement: s.Periodic) -> Dimension | None:
    return None if statement.by == "none" else Dimension(By(statement.by))


def _in_short(days: Period) -> str:
    start, end = days.start, days.end
    if start and end and start.day == 1 and (end + DAY).day == 1 and start.year == end.year:
        if start.month == end.month:
            return f"{start:%Y-%m}"
        if (start.month, end.month) == (1, 12):
            return str(start.year)
    return str(days)


def under_headings(rows: Table, amount: str, span: Span) -> Steps[Table]:
    """The postings of a flow, which have their section and line, added up for each column."""
    rows = yield add(rows, "heading", span.time.expression if span.time else written(span.heading))
    lines = yield summed(rows, amount)
    return (yield from with_total(lines)) if span.time else lines


def with_total(lines: Table) -> Steps[Table]:
    totals = yield GroupBy(["section", "line", "currency"], [total("amount")], source=lines.name)
    totals = yield add(totals, "heading", written(TOTAL))
    return (yield from stacked(lines, totals))


def layout_of(
    spans: Sequence[Span], sections: Sequence[str], currency: str, lines: Table, bench: Bench
) -> Layout:
    named = [span.heading for span in spans if span.heading]
    found = [heading for heading in bench.distinct(lines, "heading") if heading not in named]
    headings = [*_periods(spans[0], min(found, default=None), bench), *named]
    return Layout(sections, headings, currency, (named[0], named[1]) if len(spans) > 1 else None)


def _periods(span: Span, first_found: str | None, bench: Bench) -> list[str]:
    """Every period of the span, empty ones too. An open start is at the first one with a figure."""
    days, calendar = bench.days(span.period), bench.workspace.calendar
    if span.time is None or not (days.start or first_found):
        return []
    start = (
        literal(days.start) if days.start else labels.edge(literal(first_found), "first", calendar)
    )
    end = literal(days.end or max(calendar.today, bench.workspace.catalog.last_date or date.min))
    found = bench.workspace.database.query(
        f"SELECT DISTINCT {labels.label('day::DATE', span.time.grain, calendar)}"
        f" FROM generate_series({start}, {end}, INTERVAL 1 DAY) AS days(day) ORDER BY 1"
    )
    if len(found) > limits.PIVOT_COLUMNS:
        reason = f"That would be {len(found):,} columns."
        raise Declined(reason, "Take a shorter period, or longer columns.")
    return [heading for (heading,) in found]
