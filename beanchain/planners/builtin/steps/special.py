"""Steps for the figures that are not a sum of postings."""

from beanchain.errors import Declined
from beanchain.ops import Aggregate, GroupBy, Join, Match, SelectRow, SortBy, SortKey
from beanchain.planners.builtin import intent
from beanchain.planners.builtin.conditions import as_of, condition, during
from beanchain.planners.builtin.steps.bench import Bench, Steps, add, choose, keep, total
from beanchain.planners.builtin.steps.queries import query_steps
from beanchain.planners.builtin.steps.selection import Builder, selected
from beanchain.store import Table
from beanchain.store.expressions import written

_SHOWN = {
    "only_in_statement": ("statement_line", "statement_date", "description", "statement_amount"),
    "only_in_ledger": ("ledger_date", "payee", "ledger_amount", "source"),
}


def steps(figure: intent.Figure, bench: Bench, build: Builder) -> Steps[Table]:
    match figure:
        case intent.Directives(table):
            return (yield GroupBy([], [Aggregate("count", "count")], source=table))
        case intent.Price():
            return (yield from _price(figure))
        case intent.Unpaired(query, days):
            rows = yield from selected(query, bench, build)
            rows = yield choose(rows, "date", "payee", "narration", amount="number")
            pairs = yield Match(days=days, differing=None, source=rows.name)
            left = yield keep(pairs, "status = 'unmatched'")
            return (yield choose(left, "date", "payee", "narration", "amount"))
        case intent.DaysToSettle():
            return (yield from _days_to_settle(figure, bench, build))
    assert isinstance(figure, intent.AgainstStatement)
    return (yield from _against_statement(figure, bench))


def _price(price: intent.Price) -> Steps[Table]:
    pair = f"base = {written(price.commodity)} AND quote = {written(price.currency)}"
    known = yield SelectRow(
        f"{pair} AND {during(as_of(intent.Query(intent.WORTH, period=price.period)))}",
        source="rates",
    )
    if not known.row_count:
        raise Declined(
            f"There is no price of {price.commodity} in {price.currency} by then.",
            "Add a price directive.",
        )
    latest = yield SortBy([SortKey("date", descending=True)], 1, source=known.name)
    return (yield choose(latest, "date", commodity="base", price="rate", currency="quote"))


def _days_to_settle(asked: intent.DaysToSettle, bench: Bench, build: Builder) -> Steps[Table]:
    invoices = yield from query_steps(asked.query, bench, build)
    book = next(found for found in asked.query.filters if isinstance(found, intent.Accounts))
    rows = yield SelectRow(
        f"{condition(book)} AND {during(None)} AND length(links) = 1", source="postings"
    )
    rows = yield add(rows, "link", "each(links)")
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


def _against_statement(asked: intent.AgainstStatement, bench: Bench) -> Steps[Table]:
    from beanchain.reconcile import pairing

    paired = pairing(bench.workspace, bench.workspace.tables[asked.table], asked.account)
    covered = paired.period
    if asked.period and (days := bench.context.days(asked.period)).start and days.end:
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
