"""One query's table: select, group, then average, accumulate, test and rank."""

from beanchain.errors import Declined
from beanchain.ops import AddColumn, Aggregate, GroupBy, SortBy, SortKey, Window
from beanchain.planners.builtin.intent import (
    GRAINS,
    PAYEE,
    TRANSACTION,
    Average,
    Dimension,
    Query,
    Rank,
)
from beanchain.planners.builtin.steps.bench import Bench, Steps, add, keep, total
from beanchain.planners.builtin.steps.columns import column_of, with_column
from beanchain.planners.builtin.steps.flows import flows
from beanchain.planners.builtin.steps.levels import levels
from beanchain.planners.builtin.steps.money import tests_in_words
from beanchain.planners.builtin.steps.outline import Outline, keys_in, value_of
from beanchain.planners.builtin.steps.selection import Builder, selected
from beanchain.planners.builtin.steps.unusual import unusual
from beanchain.planners.builtin.terms import Unread
from beanchain.store import Table
from beanchain.store.expressions import written


def query_steps(
    query: Query, bench: Bench, build: Builder, single: bool = False, filled: bool = False
) -> Steps[Table]:
    """See `Outline` for `single` and `filled`."""
    outline = Outline(query, bench, single, filled)
    table = yield from _grouped(outline, build)
    value = "count" if query.count else "amount"
    if query.average:
        table = yield from _averaged(table, value, query.average, outline)
    if query.running and not query.measure.stock and (outline.time or TRANSACTION in query.groups):
        series = [column_of(g) for g in query.groups if not g.is_time and g != TRANSACTION]
        window = Window("running_sum", value, series + ["currency"] * (not query.count))
        table = yield AddColumn("cumulative", window=window, source=table.name)
    if any(test.value is None for test in query.having):
        bench.inexact = True
        table = yield AddColumn("average", window=Window("average", value), source=table.name)
    if query.having:
        table = yield keep(table, tests_in_words(value, query.having))
    if query.rank:
        if not table.row_count and not bench.context.claim:
            raise Declined("Nothing matches, so there is nothing to rank.", "Widen the period.")
        table = yield from ranked(table, query.rank, "value" if "value" in table.names else value)
    if query.tally:
        table = yield GroupBy([], [Aggregate(value_of(query), "count")], source=table.name)
    return table


def _grouped(outline: Outline, build: Builder) -> Steps[Table]:
    query, bench = outline.query, outline.bench
    rows = yield from selected(query, bench, build)
    if {"duplicate", "dearer"} & set(query.only):
        rows = yield from unusual(rows, query, bench, build)
    for dimension in (*outline.dimensions, *filter(None, [query.count])):
        rows = yield from with_column(rows, dimension, query, bench)
    picks = query.rank or query.count or query.having
    among_payees = query.count == PAYEE or (PAYEE in query.groups and picks)
    if among_payees and bench.has_rows(rows, "payee IS NULL"):
        bench.note("transactions with no payee are left out")
        rows = yield keep(rows, "payee IS NOT NULL")
    if not query.count:
        return (yield from (levels if query.measure.stock else flows)(rows, outline))
    of = "txn_id" if query.count == TRANSACTION else column_of(query.count)
    table = yield GroupBy(
        outline.keys, [Aggregate("count", "count_distinct", of)], source=rows.name
    )
    return (yield from outline.with_empty_periods(table))


def _averaged(table: Table, value: str, average: Average, outline: Outline) -> Steps[Table]:
    query, bench = outline.query, outline.bench
    if not table.row_count:
        raise Declined("Nothing matches, so there is no average.", "Ask for the total instead.")
    bench.inexact = True
    keys = list(dict.fromkeys(keys_in(query.groups) + ["currency"] * (not query.count)))
    if average == Average(Dimension("week")) and _is_whole_weeks_astride(outline):
        period = written(str(query.period))
        days = f"last_day({period}) - first_day({period}) + 1"
        table = yield GroupBy(keys, [total(value, value)], source=table.name)
        table = yield add(table, value, f"{value} * 7 / ({days})")
    else:
        if average.per.is_time:
            bench.note(f"the average is over every {average.per.name}, empty ones included")
        table = yield GroupBy(keys, [Aggregate(value, average.function, value)], source=table.name)
    return (yield add(table, value, "round(count, 2)")) if query.count else table


def _is_whole_weeks_astride(outline: Outline) -> bool:
    """Four weeks that end today touch five calendar weeks, and are still four weeks."""
    query = outline.query
    days = outline.bench.context.days(query.period or "all dates")
    if query.measure.stock or not days.start or not days.end:
        return False
    return days.start.weekday() > 0 and ((days.end - days.start).days + 1) % 7 == 0


def ranked(table: Table, rank: Rank, value: str) -> Steps[Table]:
    dates = (name for name in table.names if name in ("date", *GRAINS))
    if not (by := next(dates, None) if rank.by == "date" else value):
        reason = "I can put only transactions and periods in order of date."
        raise Unread(reason, "Ask for the first or last transaction.")
    within = keys_in(rank.within)
    table = yield SortBy([SortKey(by, rank.highest)], rank.limit, within, source=table.name)
    if rank.skip:
        table = yield SortBy([SortKey(by, not rank.highest)], 1, within, source=table.name)
    return table
