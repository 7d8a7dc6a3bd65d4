"""The trial balance: every account at book value, with as much debit as credit."""

from beanchain.books import Bookkeeping
from beanchain.ops import GroupBy
from beanchain.query import statements as s
from beanchain.query.dimensions import By, Dimension
from beanchain.query.lowering.bench import Bench, Steps, add, choose, keep, total
from beanchain.query.lowering.bookkeeping import without_bookkeeping
from beanchain.query.lowering.conditions import last_day_of
from beanchain.query.lowering.money import converted
from beanchain.query.lowering.selection import selected
from beanchain.query.lowering.statements.pieces import CONVERSIONS, stacked
from beanchain.query.lowering.statements.tree import Layout, handed_over, result, summed
from beanchain.query.measures import Measure
from beanchain.query.tree import Query
from beanchain.store import Table, quote
from beanchain.store.expressions import written

_KINDS = ("assets", "liabilities", "equity", "income", "expenses")
_TOTAL = "Total"


def trial_balance(trial: s.TrialBalance, bench: Bench) -> Steps[Table]:
    roots = bench.workspace.catalog.roots
    rows = yield from _at_book_value((yield from _postings(trial, bench)), trial.currency, bench)
    table = yield GroupBy(["account", "currency"], [total("number")], source=rows.name)
    table = yield add(table, "section", "cut(account, 1)")
    table = yield add(table, "line", Dimension(By.CATEGORY, trial.depth).expression)
    table = yield from _balanced(table, roots["equity"], bench)
    table = yield from bench.only(table, "amount <> 0")
    table = yield add(table, "heading", "CASE WHEN amount > 0 THEN 'debit' ELSE 'credit' END")
    lines = yield summed(table, "CASE WHEN amount > 0 THEN amount ELSE -amount END")
    totals = yield from result(lines, _TOTAL)
    layout = Layout(
        [*(roots[kind] for kind in _KINDS), _TOTAL], ["debit", "credit"], trial.currency
    )
    return (yield from handed_over(lines, [totals], layout, bench))


def _postings(trial: s.TrialBalance, bench: Bench) -> Steps[Table]:
    """A closing entry on the last day is left out whole, so that the rest still balances."""
    rows = yield from selected(Query(Measure.BALANCE, (), trial.period, bookkeeping=True), bench)
    rows = yield from without_bookkeeping(rows, Query(Measure.BALANCE, (), trial.period), bench)
    last_day = last_day_of(trial.period)
    closing = f"bookkeeping = '{Bookkeeping.CLOSING}' AND date = {last_day}"
    return (yield from bench.only(rows, f"NOT ({closing})"))


def _at_book_value(rows: Table, currency: str, bench: Bench) -> Steps[Table]:
    """A posting's weight is what was paid for it."""
    is_foreign = f"currency <> {written(currency)}"
    if not bench.has_rows(rows, is_foreign):
        return rows
    bench.note("holdings stand at cost, and foreign money as paid, else at its own day's price")
    home = yield keep(rows, f"NOT ({is_foreign})")
    home = yield choose(home, "date", "account", "number")
    foreign = yield keep(rows, is_foreign)
    paid = {"number": "weight_number", "currency": "weight_currency"}
    foreign = yield choose(foreign, "date", "account", **paid)
    foreign = yield from converted(foreign, currency, "date", bench)
    return (yield from stacked(home, foreign))


def _balanced(table: Table, equity: str, bench: Bench) -> Steps[Table]:
    uneven = f"SELECT currency FROM {quote(table.name)} GROUP BY 1 HAVING sum(amount) <> 0"
    if not bench.workspace.database.query(uneven):
        return table
    rest = yield GroupBy(["currency"], [total("-amount")], source=table.name)
    if bench.has_rows(rest, "round_money(amount, currency) <> 0"):
        bench.note(f'"{CONVERSIONS}" is what the entries leave out of balance')
    bench.inexact = True
    rest = yield add(rest, "section", written(equity))
    rest = yield add(rest, "line", written(CONVERSIONS))
    return (yield from stacked(table, rest))
