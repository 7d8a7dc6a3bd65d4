"""One query's table: select, group, then summarise, accumulate, test and rank."""

from beanchain.errors import Declined
from beanchain.ops import AddColumn, Aggregate, GroupBy, Join, SortBy, SortKey, Window
from beanchain.query.dimensions import PAYEE, TRANSACTION, By, Dimension
from beanchain.query.lowering.bench import Bench, Steps, add, keep, total
from beanchain.query.lowering.columns import with_column
from beanchain.query.lowering.flows import flows
from beanchain.query.lowering.levels import levels
from beanchain.query.lowering.outline import Outline, keys_in
from beanchain.query.lowering.selection import selected
from beanchain.query.lowering.thresholds import passing
from beanchain.query.tree import Query, Rank, Summary
from beanchain.store import Table, quote
from beanchain.store.expressions import written

_DATE_COLUMNS = [by.column for by in By if by.is_time]


def query_steps(
    query: Query, bench: Bench, single: bool = False, filled: bool = False
) -> Steps[Table]:
    """See `Outline` for `single` and `filled`."""
    outline = Outline(query, bench, single, filled)
    table = yield from _grouped(outline)
    _note_what_is_under_way(query, bench)
    value, of_money = ("count", []) if query.count else ("amount", ["currency"])
    if query.summary:
        table = yield from _summarised(table, value, query.summary, outline)
        if outline.summarises_others and outline.filled:
            table = yield from outline.with_empty_periods(table, summarised=True)
    if query.times != 1:
        bench.inexact = True
        for name in (name for name in (value, "value") if name in table.names):
            table = yield add(table, name, f"{name} * {written(query.times)}")
    if query.running:
        series = [g for g in query.groups if not g.is_time and g != TRANSACTION]
        window = Window("running_sum", value, list(dict.fromkeys(keys_in(series) + of_money)))
        table = yield AddColumn("cumulative", window=window, source=table.name)
    if query.having:
        table = yield from passing(table, value, query.having, outline.currency, bench)
    if query.count and bench.has_rows(table, "count <> round(count, 2)"):
        table = yield add(table, value, "round(count, 2)")
    if query.rank:
        if not table.row_count and not bench.claim:
            raise Declined("Nothing matches, so there is nothing to rank.", "Widen the period.")
        by = "value" if "value" in table.units else value
        table = yield from ranked(table, query.rank, by, bench)
    return (yield from _tallied(table, value, outline)) if query.tally else table


def _note_what_is_under_way(query: Query, bench: Bench) -> None:
    """A month that has only begun is easily the lowest, and pulls an average down."""
    lowest = query.rank and query.rank.end == "lowest"
    calendar = bench.workspace.calendar
    weighed = filter(None, (query.per, *(query.groups if lowest else ())))
    spans = [each for each in weighed if each.is_time and each.by not in (By.DAY, By.WEEK)]
    if not spans or query.measure.level or bench.days(query.period).end != calendar.today:
        return
    for span in spans:
        if calendar.containing(calendar.today, span.column)[1] > calendar.today:
            bench.note(f"this {span.noun} is not over, but counts as a whole one")


def _tallied(table: Table, value: str, outline: Outline) -> Steps[Table]:
    """A group counts once, in however many currencies it has a row."""
    query, bench, keys = outline.query, outline.bench, keys_in(outline.query.groups)
    if not query.having:
        table = yield from bench.only(table, f"{value} <> 0")
    if "currency" in table.names and len(bench.currencies(table)) > 1:
        table = yield GroupBy(keys, source=table.name)
    return (yield GroupBy([], [Aggregate("count", "count")], source=table.name))


def _grouped(outline: Outline) -> Steps[Table]:
    query, bench = outline.query, outline.bench
    rows = yield from selected(query, bench)
    for dimension in (*outline.dimensions, *filter(None, [query.count])):
        rows = yield from with_column(rows, dimension, query, bench)
    picks = query.rank or query.count or query.having or query.tally
    if PAYEE in (query.count, query.per) or (PAYEE in query.groups and picks):
        note = "transactions with no payee are left out"
        rows = yield from bench.only(rows, "payee IS NOT NULL", note)
    if not query.count:
        return (yield from (levels if query.measure.level else flows)(rows, outline))
    if query.measure.level and not query.measure.open_items:  # what is sold or paid off is gone
        rows = yield outline.summed(rows, "", query.count.column)
        rows = yield from bench.only(rows, "amount <> 0")
    counting = Aggregate("count", "count_distinct", query.count.column)
    table = yield GroupBy(outline.keys, [counting], source=rows.name)
    return (yield from outline.with_empty_periods(table))


def _summarised(table: Table, value: str, summary: Summary, outline: Outline) -> Steps[Table]:
    query, bench, per = outline.query, outline.bench, summary.per
    if not table.row_count:
        raise Declined("Nothing matches, so there is no average.", "Ask for the total instead.")
    bench.inexact = True
    for span in outline.spans:
        day = span.expression.replace("date", f"first_day({per.column})", 1)
        table = yield add(table, span.column, day)
    keys = list(dict.fromkeys(keys_in(query.groups) + ([] if query.count else ["currency"])))
    if summary == Summary(Dimension(By.WEEK)) and _is_whole_weeks_astride(outline):
        period = written(str(query.period))
        days = f"last_day({period}) - first_day({period}) + 1"
        table = yield GroupBy(keys, [total(value, value)], source=table.name)
        table = yield add(table, value, f"{value} * 7 / ({days})")
    else:
        if per.is_time:
            bench.note(f"the {summary.function} is over every {per.noun}, empty ones included")
        table = yield GroupBy(keys, [Aggregate(value, summary.function, value)], source=table.name)
    return table


def _is_whole_weeks_astride(outline: Outline) -> bool:
    """Four weeks that end today touch five calendar weeks, and are still four weeks."""
    days = outline.bench.days(outline.query.period)
    if outline.query.measure.level or not days.start or not days.end:
        return False
    return days.start.weekday() > 0 and ((days.end - days.start).days + 1) % 7 == 0


def ranked(table: Table, rank: Rank, value: str, bench: Bench) -> Steps[Table]:
    by = next(name for name in _DATE_COLUMNS if name in table.names) if rank.by_date else value
    descending, within = rank.end in ("highest", "latest"), keys_in(rank.within)
    table = yield SortBy([SortKey(by, descending)], rank.limit, within, source=table.name)
    if rank.only_last:
        table = yield from _with_enough_rows(table, by, rank, bench)
        table = yield SortBy([SortKey(by, not descending)], 1, within, source=table.name)
    return table


def _with_enough_rows(table: Table, by: str, rank: Rank, bench: Bench) -> Steps[Table]:
    """Of two rows, none is the third largest."""
    within, enough = keys_in(rank.within), f"places >= {rank.limit}"
    sizes = f"SELECT count({quote(by)}) AS places FROM {quote(table.name)}"
    sizes += f" GROUP BY {', '.join(map(quote, within))}" if within else ""
    if not bench.workspace.database.query(f"FROM ({sizes}) WHERE NOT {enough} LIMIT 1"):
        return table
    counts = yield GroupBy(within, [Aggregate("places", "count", by)], source=table.name)
    counts = yield keep(counts, enough)
    return (yield Join(counts.name, "semi", within, source=table.name))
