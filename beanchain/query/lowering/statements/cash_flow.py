"""The cash flow statement: the other postings of each transaction that moves cash."""

from msgspec.structs import replace

from beanchain.books import Role
from beanchain.ops import Aggregate, Convert, GroupBy, Join
from beanchain.periods.calendar import DAY
from beanchain.query import statements as s
from beanchain.query.dimensions import By, Dimension
from beanchain.query.lowering.bench import Bench, Steps, add, choose
from beanchain.query.lowering.columns import with_column
from beanchain.query.lowering.conditions import during, is_among
from beanchain.query.lowering.levels import levels
from beanchain.query.lowering.money import converted, rounded
from beanchain.query.lowering.outline import Outline
from beanchain.query.lowering.selection import selected
from beanchain.query.lowering.statements.headings import (
    Span,
    flow_spans,
    layout_of,
    through,
    under_headings,
)
from beanchain.query.lowering.statements.pieces import (
    CONVERSIONS,
    chosen_accounts,
    largest_first,
    stacked,
)
from beanchain.query.lowering.statements.tree import handed_over, result
from beanchain.query.measures import Measure
from beanchain.query.tree import AccountFilter, OfKind, Query
from beanchain.store import Table, quote
from beanchain.store.expressions import written

# A credit on the other side is money that came in.
_FLOWS = [
    Aggregate("inflow", "sum", "-number", "number < 0"),
    Aggregate("outflow", "sum", "number", "number > 0"),
    Aggregate("net", "sum", "-number"),
]
_OPERATING, _INVESTING = "Operating activities", "Investing activities"
_FINANCING, _NET = "Financing activities", "Net cash flow"
_OPENING, _REVALUED, _CLOSING = "Cash at the start", "Revaluation of cash", "Cash at the end"
_SECTIONS = [_OPERATING, _INVESTING, _FINANCING, _NET, _OPENING, _REVALUED, _CLOSING]
_WORKING_CAPITAL = (Role.RECEIVABLE, Role.PAYABLE, Role.CLEARING, Role.SALES_TAX)
_SECTION = (
    f"CASE WHEN kind = 'equity' OR role = '{Role.LOAN}' THEN '{_FINANCING}'"
    f" WHEN kind = 'assets' AND NOT ({is_among('role', _WORKING_CAPITAL)}) THEN '{_INVESTING}'"
    f" ELSE '{_OPERATING}' END"
)


def cash_flow(statement: s.CashFlow, bench: Bench) -> Steps[Table]:
    accounts = chosen_accounts(statement.accounts, Measure.CASH_FLOW.roles, bench)
    if statement.layout == "tree":
        return (yield from _as_a_tree(statement, accounts, bench))
    paid = yield from _other_sides(statement, accounts, bench)
    table = yield GroupBy(["category", "currency"], _FLOWS, source=paid.name)
    table = yield from rounded(table, bench)
    return (yield largest_first(table, "net"))


def _as_a_tree(statement: s.CashFlow, accounts: AccountFilter, bench: Bench) -> Steps[Table]:
    bench.note(
        "financing is loans and equity; investing is assets, but for receivables, clearing"
        " accounts and sales tax; the rest is operating"
    )
    spans, tables = flow_spans(statement, bench), []
    for span in spans:
        rows = yield from _other_sides(replace(statement, period=span.period), accounts, bench)
        rows = yield add(rows, "section", _SECTION)
        rows = yield add(rows, "line", "category")
        tables.append((yield from under_headings(rows, "-number", span)))
    lines = yield from stacked(*tables)
    results = [(yield from result(lines, _NET))]
    if statement.by == "none":
        results += yield from _balances(spans, results[0], accounts, statement.currency, bench)
    layout = layout_of(spans, _SECTIONS, statement.currency, lines, bench)
    return (yield from handed_over(lines, results, layout, bench))


def _balances(
    spans: list[Span], net: Table, accounts: AccountFilter, currency: str, bench: Bench
) -> Steps[list[Table]]:
    """The cash at both ends of each period, and what the flows do not explain of the difference."""
    ends = []
    for span in spans:
        period = bench.days(span.period)
        opening = [(_OPENING, period.start - DAY)] if period.start else []
        for name, day in (*opening, (_CLOSING, period.end)):
            held = (OfKind(Measure.CASH_FLOW.kinds), accounts)
            query = Query(Measure.BALANCE, held, through(day, bench), currency=currency)
            rows = yield from selected(query, bench)
            if rows.row_count:
                table = yield from levels(rows, Outline(query, bench, single=False, filled=False))
                table = yield add(table, "heading", written(span.heading))
                ends.append((yield add(table, "section", written(name))))
    if not ends or len(bench.workspace.catalog.currencies) < 2:
        return ends
    unexplained = f"CASE WHEN section = '{_CLOSING}' THEN amount ELSE -amount END"
    rest = yield from result((yield from stacked(net, *ends)), _REVALUED, unexplained)
    return [*ends, (yield from bench.only(rest, "round_money(amount, currency) <> 0"))]


def _other_sides(statement: s.CashFlow, accounts: AccountFilter, bench: Bench) -> Steps[Table]:
    query, currency = Query(Measure.CASH_FLOW, (accounts,), statement.period), statement.currency
    cash = yield from selected(query, bench)
    _name_the_accounts(cash, statement, bench)
    bench.note("all of a transaction that moves cash counts: pay is gross, and its taxes go out")
    others = yield Join(cash.name, "semi", ["txn_id"], source=bench.postings.name)
    others = yield Join(cash.name, "anti", ["posting_id"], source=others.name)
    others = yield from with_column(others, Dimension(By.CATEGORY, statement.depth), query, bench)
    # A posting's weight is what was paid for it.
    kept = ("date", "payee", "kind", "role", "category")
    paid = yield choose(others, *kept, number="weight_number", currency="weight_currency")
    bench.inexact = True
    if {*bench.currencies(paid), *bench.currencies(cash)} - {currency}:
        if bench.currencies(paid) not in ([], [currency]):
            paid = yield Convert(currency, source=paid.name)
        paid = yield from _with_conversions(paid, cash, statement, bench)
    return paid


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


def _with_conversions(
    paid: Table, cash: Table, statement: s.CashFlow, bench: Bench
) -> Steps[Table]:
    """Cash may be exchanged at another rate than the day's. The lines must still add up to it."""
    cash = yield from converted(cash, statement.currency, "date", bench)
    dated = [] if statement.by == "none" else ["date"]  # so that it falls into a column
    keys = ", ".join([*dated, "currency"])
    legs = " UNION ALL ".join(f"SELECT number, {keys} FROM {quote(t.name)}" for t in (paid, cash))
    uneven = f"SELECT currency FROM ({legs}) GROUP BY {keys} HAVING abs(sum(number)) > 0.005"
    if not bench.workspace.database.query(uneven):
        return paid
    bench.note(f'"{CONVERSIONS}" is what the cash gained or lost by being exchanged')
    cash = yield choose(cash, *dated, "number")
    both = yield from stacked(paid, cash)
    left_over = Aggregate("number", "sum", "-number")
    rest = yield GroupBy([*dated, "currency"], [left_over], source=both.name)
    matters = "number <> 0" if dated else "round_money(number, currency) <> 0"
    rest = yield from bench.only(rest, matters)
    rest = yield add(rest, "category", written(CONVERSIONS))
    return (yield from stacked(paid, rest))
