"""Steps for the figures that are not a sum of postings."""

from msgspec.structs import replace

from beanchain.errors import Declined
from beanchain.ops import (
    AddColumn,
    Aggregate,
    GroupBy,
    Join,
    SelectRow,
    SortBy,
    SortKey,
    Window,
)
from beanchain.query import tree as q
from beanchain.query.dating import as_of
from beanchain.query.dimensions import TRANSACTION
from beanchain.query.lowering.bench import Bench, Steps, add, choose, keep, total
from beanchain.query.lowering.conditions import condition, during, last_day_of
from beanchain.query.lowering.open_items import ITEM
from beanchain.query.lowering.pairing import unpaired
from beanchain.query.lowering.queries import query_steps
from beanchain.query.lowering.selection import selected
from beanchain.query.measures import Measure
from beanchain.store import Table
from beanchain.store.expressions import written

_ON_THE_BALANCE_SHEET = "kind IN ('assets', 'liabilities')"
_SHOWN = {
    "only_in_statement": ("statement_line", "statement_date", "description", "statement_amount"),
    "only_in_ledger": ("ledger_date", "payee", "ledger_amount", "source"),
}


def steps(figure: q.Figure, bench: Bench) -> Steps[Table]:
    match figure:
        case q.Directives(table):
            return (yield GroupBy([], [Aggregate("count", "count")], source=table))
        case q.Price():
            return (yield from latest_price(figure))
        case q.Register():
            return (yield from _register(figure, bench))
        case q.Unpaired(query, days):
            left = yield from unpaired(query, days, bench)
            return (yield choose(left, "date", "payee", "narration", amount="number"))
        case q.DaysToSettle():
            return (yield from _days_to_settle(figure, bench))
        case q.DaysOpen():
            return (yield from _days_open(figure, bench))
        case q.Remainder():
            return (yield from _remainder(figure, bench))
    assert isinstance(figure, q.AgainstStatement)
    return (yield from _against_statement(figure, bench))


def _register(register: q.Register, bench: Bench) -> Steps[Table]:
    """Accumulate from the very first posting, and only then keep the days asked for."""
    whole = q.Query(Measure.BALANCE, (register.accounts,), register.period, bookkeeping=True)
    rows = yield from selected(whole, bench)
    table = yield GroupBy([*TRANSACTION.columns, "currency"], [total("number")], source=rows.name)
    balance = Window("running_sum", "amount", ["currency"])
    table = yield AddColumn("balance", window=balance, source=table.name)
    return (yield from bench.only(table, during(register.period)))


def latest_price(price: q.Price) -> Steps[Table]:
    pair = f"base = {written(price.commodity)} AND quote = {written(price.currency)}"
    known = yield SelectRow(
        f"{pair} AND {during(as_of(price.period))}",
        source="rates",
    )
    if not known.row_count:
        raise Declined(
            f"There is no price of {price.commodity} in {price.currency} by then.",
            "Add a price directive.",
        )
    latest = yield SortBy([SortKey("date", descending=True)], 1, source=known.name)
    return (yield choose(latest, "date", commodity="base", price="rate", currency="quote"))


def _days_to_settle(asked: q.DaysToSettle, bench: Bench) -> Steps[Table]:
    invoices = yield from query_steps(asked.query, bench)
    book = [condition(found) for found in asked.query.filters if isinstance(found, q.AccountFilter)]
    if not bench.has_rows(bench.postings, " AND ".join([*book, _ON_THE_BALANCE_SHEET])):
        book = []  # an invoice may be found by its income, but is settled elsewhere
    linked = [*(book or ["item IS NOT NULL"]), during(None), "length(links) > 0"]
    rows = yield keep(bench.postings, " AND ".join(linked))
    rows = yield add(rows, "link", ITEM)
    parts = [
        Aggregate("txn_id", "min", "txn_id"),
        Aggregate("issued", "min", "date"),
        Aggregate("settled", "max", "date"),
        total("number", "open"),
    ]
    items = yield GroupBy(["link", "currency"], parts, source=rows.name)
    items = yield Join(invoices.name, "semi", ["txn_id"], source=items.name)
    items = yield keep(items, "open = 0")
    if not items.row_count:
        raise Declined(
            "No such invoice has been settled in full by linked payments.",
            "Ask what is still open on it.",
        )
    items = yield add(items, "days", "settled - issued")
    if not asked.average:
        return (yield choose(items, "link", "issued", "settled", "days"))
    bench.note("invoices that are still open are left out")
    average = yield GroupBy([], [Aggregate("days", "average", "days")], source=items.name)
    return (yield add(average, "days", "round(days, 2)"))


def _days_open(asked: q.DaysOpen, bench: Bench) -> Steps[Table]:
    query = replace(asked.query, filters=(*asked.query.filters, q.Aged(asked.since)))
    items = yield from selected(query, bench)
    start = "due_date" if asked.since == "due" else "date"
    items = yield add(items, "days", f"{last_day_of(query.period)} - {start}")
    items = yield add(items, "amount", query.measure.signed)
    return (yield choose(items, "link", "payee", start, "days", "amount"))


def _remainder(asked: q.Remainder, bench: Bench) -> Steps[Table]:
    table = yield from query_steps(asked.query, bench, single=True)
    if len(bench.currencies(table)) > 1:
        raise Declined("Some of that has no price, so it cannot be added up.", "Add a price.")
    if not table.row_count:
        raise Declined(f"Nothing matches, so all of the {asked.limit} is left.", "Check the names.")
    table = yield add(table, "limit", f"amount * 0 + {written(asked.limit)}")
    table = yield add(table, "remaining", '"limit" - amount')
    return (yield choose(table, "limit", "amount", "remaining"))


def _against_statement(asked: q.AgainstStatement, bench: Bench) -> Steps[Table]:
    from beanchain.reconcile import pairing

    paired = pairing(bench.workspace, bench.workspace.tables[asked.table], asked.account)
    covered = paired.period
    if asked.period and (days := bench.days(asked.period)).start and days.end:
        if abs((days.start - covered.start).days) > 9 or abs((days.end - covered.end).days) > 9:
            reason = f"The statement covers {covered.start} to {covered.end}, not {days}."
            raise Declined(reason, "Leave the period out, or give another statement.")
    for note in (paired.reading, *paired.assumptions):
        bench.note(note)
    bench.warnings += paired.warnings
    for operation in paired.operations:
        table = yield operation
    if asked.statuses:
        table = yield keep(table, f"status IN ({', '.join(map(written, asked.statuses))})")
    if asked.result == "sum":
        sums = [total("statement_amount", "statement"), total("ledger_amount", "ledger")]
        table = yield GroupBy(["currency"], sums, source=table.name)
        return (yield add(table, "difference", "statement - ledger"))
    if asked.result == "count":
        return (yield GroupBy([], [Aggregate("count", "count")], source=table.name))
    shown = _SHOWN.get(asked.statuses[0]) if len(asked.statuses) == 1 else None
    return (yield choose(table, *shown)) if shown else table
