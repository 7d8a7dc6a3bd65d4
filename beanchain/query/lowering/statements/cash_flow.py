"""The cash flow statement: the other postings of each transaction that moves cash."""

from beanchain.ops import Aggregate, Convert, GroupBy, Join
from beanchain.query import statements as s
from beanchain.query.dimensions import By, Dimension
from beanchain.query.lowering.bench import Bench, Steps, add, choose
from beanchain.query.lowering.columns import with_column
from beanchain.query.lowering.conditions import during
from beanchain.query.lowering.money import converted, rounded
from beanchain.query.lowering.selection import selected
from beanchain.query.lowering.statements.pieces import (
    CONVERSIONS,
    chosen_accounts,
    largest_first,
    stacked,
)
from beanchain.query.measures import Measure
from beanchain.query.tree import Query
from beanchain.store import Table, quote
from beanchain.store.expressions import written

# A credit on the other side is money that came in.
_FLOWS = [
    Aggregate("inflow", "sum", "-number", "number < 0"),
    Aggregate("outflow", "sum", "number", "number > 0"),
    Aggregate("net", "sum", "-number"),
]


def cash_flow(statement: s.CashFlow, bench: Bench) -> Steps[Table]:
    measure, currency = Measure.CASH_FLOW, statement.currency
    accounts = chosen_accounts(statement.accounts, measure.roles, bench)
    query = Query(measure, (accounts,), statement.period)
    cash = yield from selected(query, bench)
    _name_the_accounts(cash, statement, bench)
    bench.note("all of a transaction that moves cash counts: pay is gross, and its taxes go out")
    others = yield Join(cash.name, "semi", ["txn_id"], source=bench.postings.name)
    others = yield Join(cash.name, "anti", ["posting_id"], source=others.name)
    others = yield from with_column(others, Dimension(By.CATEGORY, statement.depth), query, bench)
    # A posting's weight is what was paid for it.
    paid = yield choose(
        others, "date", "payee", "category", number="weight_number", currency="weight_currency"
    )
    bench.inexact = True
    if {*bench.currencies(paid), *bench.currencies(cash)} - {currency}:
        if bench.currencies(paid) not in ([], [currency]):
            paid = yield Convert(currency, source=paid.name)
        paid = yield from _with_conversions(paid, cash, currency, bench)
    table = yield GroupBy(["category", "currency"], _FLOWS, source=paid.name)
    table = yield from rounded(table, bench)
    return (yield largest_first(table, "net"))


def _name_the_accounts(cash: Table, statement: s.CashFlow, bench: Bench) -> None:
    """Those that count, and those that may be cash although nothing says so."""
    if statement.accounts:
        if names := bench.distinct(cash, "account"):
            bench.note(f"the cash accounts that moved are {', '.join(names)}")
        return
    moved = "kind = 'assets' AND role IS NULL AND holding IS NULL AND bookkeeping IS NULL"
    test = bench.workspace.scope().condition(
        f"{moved} AND {during(statement.period)}", bench.postings
    )
    if names := bench.distinct(bench.postings, f"CASE WHEN {test} THEN account END"):
        bench.note(f"not counted as cash, as they have no role: {', '.join(names)}")


def _with_conversions(paid: Table, cash: Table, currency: str, bench: Bench) -> Steps[Table]:
    """Cash may be exchanged at another rate than the day's. The lines must still add up to it."""
    cash = yield from converted(cash, currency, "date", bench)
    legs = " UNION ALL ".join(f"SELECT number, currency FROM {quote(t.name)}" for t in (paid, cash))
    uneven = f"SELECT currency FROM ({legs}) GROUP BY 1 HAVING abs(sum(number)) > 0.005"
    if not bench.workspace.database.query(uneven):
        return paid
    bench.note(f'"{CONVERSIONS}" is what the cash gained or lost by being exchanged')
    cash = yield choose(cash, "number")
    both = yield from stacked(paid, cash)
    rest = yield GroupBy(["currency"], [Aggregate("number", "sum", "-number")], source=both.name)
    rest = yield from bench.only(rest, "round_money(number, currency) <> 0")
    rest = yield add(rest, "category", written(CONVERSIONS))
    return (yield from stacked(paid, rest))
