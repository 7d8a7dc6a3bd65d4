"""The balance sheet. What is held stands at the day's prices, and equity as it came about."""

from msgspec.structs import replace

from beanchain.books import Bookkeeping
from beanchain.ops import GroupBy
from beanchain.query import statements as s
from beanchain.query import tree as q
from beanchain.query.dimensions import By, Dimension
from beanchain.query.lowering.bench import Bench, Steps, add, choose, keep, total
from beanchain.query.lowering.bookkeeping import without_bookkeeping
from beanchain.query.lowering.conditions import is_among, last_day_of
from beanchain.query.lowering.levels import levels
from beanchain.query.lowering.lots import can_gain
from beanchain.query.lowering.money import converted, rounded
from beanchain.query.lowering.outline import Outline
from beanchain.query.lowering.selection import selected
from beanchain.query.lowering.statements.headings import layout_of, level_spans
from beanchain.query.lowering.statements.pieces import CONVERSIONS, stacked
from beanchain.query.lowering.statements.tree import handed_over, result
from beanchain.query.measures import Measure
from beanchain.store import Table, literal, quote
from beanchain.store.expressions import written

_IS_HELD = is_among("kind", Measure.NET_WORTH.kinds)
_IS_EARNED = is_among("kind", Measure.PROFIT.kinds)
_LEFT_OVER = "CASE WHEN section = 'assets' THEN amount ELSE -amount END"
_SECTIONS = ("assets", "liabilities", "equity")
_LINE = ["section", "line", "currency"]
_CLAIMS = "Liabilities and equity"
_GAINS_AND_CONVERSIONS = "Unrealised gains and conversions"


def balance_sheet(sheet: s.BalanceSheet, bench: Bench) -> Steps[Table]:
    bench.note("liabilities and equity are shown positive, and add up to the assets")
    if sheet.layout == "tree":
        return (yield from _as_a_tree(sheet, bench))
    table = yield from rounded((yield from _on_one_day(sheet, bench)), bench)
    table = yield from _balanced(table, CONVERSIONS, bench)
    table = yield from bench.only(table, "amount <> 0")
    if list(table.names) == ["section", "line", "amount", "currency"]:
        return table
    return (yield choose(table, "section", "line", "amount"))


def _as_a_tree(sheet: s.BalanceSheet, bench: Bench) -> Steps[Table]:
    spans, tables = level_spans(sheet, bench), []
    for span in spans:
        if span.time:
            tables.append((yield from _at_each_end(sheet, span.time, bench)))
        else:
            table = yield from _on_one_day(replace(sheet, period=span.period), bench)
            tables.append((yield add(table, "heading", written(span.heading))))
    lines = yield from stacked(*tables)
    rest = CONVERSIONS if sheet.by == "none" else _GAINS_AND_CONVERSIONS
    lines = yield from _balanced(lines, rest, bench)
    claims = yield from result(lines, _CLAIMS, "CASE WHEN section <> 'assets' THEN amount END")
    roots = {kind: bench.workspace.catalog.roots[kind] for kind in _SECTIONS}
    names = " ".join(f"WHEN section = '{k}' THEN {written(root)}" for k, root in roots.items())
    lines = yield add(lines, "section", f"CASE {names} END")
    layout = layout_of(spans, [*roots.values(), _CLAIMS], sheet.currency, lines, bench)
    return (yield from handed_over(lines, [claims], layout, bench))


def _postings(sheet: s.BalanceSheet, bench: Bench) -> Steps[Table]:
    rows = yield from selected(q.Query(Measure.BALANCE, (), sheet.period, bookkeeping=True), bench)
    # An entry that net worth leaves out is left out whole, so that the rest still balances.
    rows = yield from without_bookkeeping(rows, q.Query(Measure.NET_WORTH, (), sheet.period), bench)
    if bench.has_rows(rows, is_among("bookkeeping", [Bookkeeping.CLOSING])):
        bench.note("earnings that a closing entry has moved stand in their equity account")
    account = Dimension(By.CATEGORY, sheet.depth).expression
    line = f"CASE WHEN {_IS_EARNED} THEN 'Earnings to date' ELSE {account} END"
    rows = yield add(rows, "line", line)
    return (yield add(rows, "section", f"CASE WHEN {_IS_HELD} THEN kind ELSE 'equity' END"))


def _on_one_day(sheet: s.BalanceSheet, bench: Bench) -> Steps[Table]:
    rows = yield from _postings(sheet, bench)
    held = yield from _at_market(rows, sheet, bench)
    equity = yield from _equity_postings(rows, sheet, bench)
    equity = yield GroupBy(_LINE, [total(Measure.PROFIT.signed)], source=equity.name)
    gains = yield from _unrealised_gains(rows, held, sheet, bench)
    return (yield from stacked(held, equity, *gains))


def _at_each_end(sheet: s.BalanceSheet, time: Dimension, bench: Bench) -> Steps[Table]:
    rows = yield from _postings(sheet, bench)
    rows = yield add(rows, time.column, time.expression)
    held = yield keep(rows, _IS_HELD)
    equity = yield from _equity_postings(rows, sheet, bench)
    tables = []
    for postings, currency in ((held, sheet.currency), (equity, None)):
        query = q.Query(Measure.BALANCE, (), sheet.period, groups=(time,), currency=currency)
        outline = Outline(query, bench, single=False, filled=False)
        outline.keys = ["section", "line", time.column]
        tables.append((yield from levels(postings, outline)))
    table = yield from stacked(*tables)
    table = yield add(table, "amount", _LEFT_OVER)  # the ledger has the claims as negative
    return (yield choose(table, "section", "line", "amount", heading=time.column))


def _at_market(rows: Table, sheet: s.BalanceSheet, bench: Bench) -> Steps[Table]:
    rows = yield keep(rows, _IS_HELD)
    shown = f"CASE WHEN kind = 'assets' THEN number ELSE {Measure.OWED.signed} END"
    hop = ["cost_currency"] if bench.has_rows(rows, "cost_currency IS NOT NULL") else []
    units = yield GroupBy([*_LINE, *hop], [total(shown)], source=rows.name)
    units = yield from bench.only(units, "amount <> 0")
    day = last_day_of(sheet.period)
    values = yield from converted(units, sheet.currency, day, bench)
    if values is units and not hop:
        return units
    return (yield GroupBy(_LINE, [total("amount")], source=values.name))


def _equity_postings(rows: Table, sheet: s.BalanceSheet, bench: Bench) -> Steps[Table]:
    rows = yield keep(rows, is_among("kind", ("equity", *Measure.PROFIT.kinds)))
    values = yield from converted(rows, sheet.currency, "date", bench)
    if values is not rows:
        bench.note("earnings and equity convert as paid, else at the prices of their own days")
    return values


def _unrealised_gains(
    rows: Table, held: Table, sheet: s.BalanceSheet, bench: Bench
) -> Steps[list[Table]]:
    """The answer to the question "unrealised gain", as a line; none where nothing can gain."""
    currency = sheet.currency
    if not can_gain(rows, currency, bench):
        return []
    rows = yield keep(rows, is_among("kind", Measure.GAIN.kinds))
    unpriced = {*bench.currencies(held), *_without_a_cost(rows, currency, bench)} - {currency}
    if unpriced:
        note = f"unrealised gains leave out what lacks a price: {', '.join(sorted(unpriced))}"
        rows = yield from bench.only(rows, f"NOT {is_among('currency', sorted(unpriced))}", note)
    if not can_gain(rows, currency, bench):
        return []
    gain = q.Query(Measure.GAIN, period=sheet.period, currency=currency)
    table = yield from levels(rows, Outline(gain, bench, single=False, filled=False))
    return [(yield from _as_equity(table, "Unrealised gains"))]


def _without_a_cost(rows: Table, target: str, bench: Bench) -> list[str]:
    """Foreign money that moved before its first price, and lots bought in an unpriced currency."""
    to = literal(target)
    found = bench.workspace.database.query(
        f"""SELECT DISTINCT currency FROM {quote(rows.name)} AS moved
        WHERE holding IS NULL AND price_currency IS DISTINCT FROM {to}
            AND date < (SELECT min(date) FROM rates WHERE base = moved.currency AND quote = {to})
        OR cost_currency <> {to}
            AND cost_currency NOT IN (SELECT base FROM rates WHERE quote = {to})"""
    )
    return [currency for (currency,) in found]


def _balanced(lines: Table, line: str, bench: Bench) -> Steps[Table]:
    keys = ["heading", "currency"] if "heading" in lines.names else ["currency"]
    uneven = f"FROM {quote(lines.name)} GROUP BY {', '.join(keys)} HAVING sum({_LEFT_OVER}) <> 0"
    if not bench.workspace.database.query(f"SELECT currency {uneven}"):
        return lines
    causes = "exchange rates, missing prices" if line == CONVERSIONS else "prices, exchange rates"
    bench.note(f'"{line}" is what {causes} and rounding leave over')
    rest = yield GroupBy(keys, [total(_LEFT_OVER)], source=lines.name)
    return (yield from stacked(lines, (yield from _as_equity(rest, line))))


def _as_equity(amounts: Table, line: str) -> Steps[Table]:
    amounts = yield add(amounts, "section", "'equity'")
    return (yield add(amounts, "line", written(line)))
