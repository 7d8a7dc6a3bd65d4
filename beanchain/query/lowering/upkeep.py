"""What the ledger holds besides transactions: its accounts, assertions, notes and events."""

from beanchain.ops import AddColumn, Aggregate, GroupBy, Join, SelectRow, SortBy, SortKey, Window
from beanchain.query import tree as q
from beanchain.query.lowering.bench import Bench, Steps, add, choose, keep
from beanchain.query.lowering.conditions import condition, during, last_day_of
from beanchain.store import Table
from beanchain.store.expressions import written

_SHOWN = {
    "balances": ("date", "account", "number"),
    "notes": ("date", "account", "comment"),
    "documents": ("date", "account", "path"),
    "events": ("date", "type", "description"),
}


def upkeep_steps(figure: q.Upkeep, bench: Bench) -> Steps[Table]:
    match figure:
        case q.AccountList():
            return (yield from _accounts(figure))
        case q.Records():
            return (yield from _records(figure))
    return (yield from _days(figure, bench))


def _accounts(asked: q.AccountList) -> Steps[Table]:
    end = last_day_of(asked.period)
    state = f"open_date <= {end} AND (close_date IS NULL OR close_date > {end})"
    if asked.state == "closed":
        state = f"during(close_date, {written(asked.period or 'all dates')})"
    chosen = [condition(asked.accounts)] if asked.accounts else []
    table = yield SelectRow(" AND ".join([*chosen, state]), source="accounts")
    if asked.state in ("unused", "dormant"):  # a parent is in use if a sub-account is
        postings = "postings"  # with no period, one that is dated ahead is a use too
        if asked.state == "dormant":
            active = f"{during(asked.period)} AND bookkeeping IS NULL"
            postings = (yield SelectRow(active, source=postings)).name
        elif asked.period:
            postings = (yield SelectRow(f"date <= {end}", source=postings)).name
        used = yield GroupBy(["account"], source=postings)
        below = "starts_with(other.account || ':', account || ':')"
        table = yield Join(used.name, "anti", where=below, source=table.name)
    closed = {"closed": "close_date"} if asked.state == "closed" else {}
    return (yield choose(table, "account", opened="open_date", **closed))


def _records(asked: q.Records) -> Steps[Table]:
    tests = [during(asked.period), *([_is_event(asked.event)] if asked.event else [])]
    table = yield SelectRow(" AND ".join(tests), source=asked.table)
    if asked.accounts:
        chosen = yield SelectRow(condition(asked.accounts), source="accounts")
        table = yield Join(chosen.name, "semi", ["account"], source=table.name)
    shown = _SHOWN[asked.table]
    if asked.latest:
        table = yield SortBy([SortKey("date", descending=True)], 1, [shown[1]], source=table.name)
    return (yield choose(table, *shown))


def _is_event(event: q.Event) -> str:
    return f"type = {written(event.name)} AND description = {written(event.description)}"


def _days(asked: q.DaysOfEvent, bench: Bench) -> Steps[Table]:
    end = last_day_of(asked.period)
    events = yield SelectRow(f"type = {written(asked.event.name)}", source="events")
    latest_first = [SortKey("date", descending=True), SortKey("line", descending=True)]
    following = Window("previous", "date", order=latest_first)
    events = yield AddColumn("next_date", window=following, source=events.name)
    stays = yield keep(events, _is_event(asked.event))
    if bench.has_rows(stays, f"next_date IS NULL AND date <= {end}"):
        bench.note("the latest event of its type holds to the end of the period")
    start = "date"
    if bench.days(asked.period).start:
        start = f"greatest(date, first_day({written(str(asked.period))}))"
    bench.note("the day of the event counts, and the day of the next one does not")
    days = f"greatest(least(coalesce(next_date, {end} + 1), {end} + 1) - {start}, 0)"
    stays = yield add(stays, "days", days)
    return (yield GroupBy([], [Aggregate("days", "sum", "days")], source=stays.name))
