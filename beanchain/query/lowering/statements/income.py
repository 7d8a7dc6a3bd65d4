"""The income statement, and spending against the period before."""

from beanchain.ops import FillPeriods, GroupBy, Pivot
from beanchain.query import statements as s
from beanchain.query.dimensions import By, Dimension
from beanchain.query.labels import side_labels
from beanchain.query.lowering.bench import Bench, Steps, add, choose, total
from beanchain.query.lowering.budgets import budget_by_day
from beanchain.query.lowering.columns import with_column
from beanchain.query.lowering.combining import comparison_steps
from beanchain.query.lowering.money import converted, rounded
from beanchain.query.lowering.selection import selected
from beanchain.query.lowering.statements.headings import flow_spans, layout_of, under_headings
from beanchain.query.lowering.statements.pieces import largest_first, stacked
from beanchain.query.lowering.statements.tree import handed_over, result
from beanchain.query.measures import Measure
from beanchain.query.tree import Comparison, Query
from beanchain.store import Table
from beanchain.store.expressions import written

_SECTION = "CASE WHEN kind = 'income' THEN 'Income' ELSE 'Less expenses' END"
_AMOUNT = f"CASE WHEN kind = 'income' THEN {Measure.EARNED.signed} ELSE {Measure.SPENT.signed} END"
_LINE = ["section", "category"]
_NET = "Net income"


def income_statement(statement: s.IncomeStatement, bench: Bench) -> Steps[Table]:
    if statement.layout == "list":
        return (yield from _as_a_list(statement, bench))
    income, expenses = (bench.workspace.catalog.roots[kind] for kind in Measure.PROFIT.kinds)
    section = f"CASE WHEN kind = 'income' THEN {written(income)} ELSE {written(expenses)} END"
    spans, tables = flow_spans(statement, bench), []
    for span in spans:
        if span.heading == "budget":
            rows = yield from _budget(statement, bench)
        else:
            rows = yield from _postings(statement, span.period, bench)
        rows = yield add(rows, "section", section)
        rows = yield add(rows, "line", Dimension(By.CATEGORY, statement.depth).expression)
        tables.append((yield from under_headings(rows, _AMOUNT, span)))
    lines = yield from stacked(*tables)
    gain = f"CASE WHEN section = {written(income)} THEN amount ELSE -amount END"
    net = yield from result(lines, _NET, gain)
    layout = layout_of(spans, [income, expenses, _NET], statement.currency, lines, bench)
    return (yield from handed_over(lines, [net], layout, bench))


def _postings(statement: s.IncomeStatement, period: str | None, bench: Bench) -> Steps[Table]:
    rows = yield from selected(Query(Measure.PROFIT, period=period), bench)
    return (yield from converted(rows, statement.currency, "date", bench))


def _budget(statement: s.IncomeStatement, bench: Bench) -> Steps[Table]:
    """Shaped like postings. Both columns cover the same days, even of a period under way."""
    days = yield from budget_by_day(Query(Measure.PROFIT), str(statement.period), bench)
    bench.note(f"the budget is spread by day, over {bench.days(statement.period)}")
    bench.note("the actual figures and their totals take in accounts that have no budget")
    return (yield from converted(days, statement.currency, "date", bench))


def _as_a_list(statement: s.IncomeStatement, bench: Bench) -> Steps[Table]:
    query = Query(Measure.PROFIT, period=statement.period)
    rows = yield from _postings(statement, statement.period, bench)
    for dimension in (Dimension(By.MONTH), Dimension(By.CATEGORY, statement.depth)):
        rows = yield from with_column(rows, dimension, query, bench)
    rows = yield add(rows, "section", _SECTION)
    lines = yield GroupBy([*_LINE, "month", "currency"], [total(_AMOUNT)], source=rows.name)
    net = yield GroupBy(["month", "currency"], [total(query.measure.signed)], source=rows.name)
    net = yield add(net, "section", written(_NET))
    table = yield from stacked(lines, net)
    months = FillPeriods("month", "month", query.period or "all dates", _LINE, source=table.name)
    if months.adds_rows(table, bench.workspace.scope()):
        table = yield months
    table = yield from rounded(table, bench)
    return (yield Pivot(_LINE, "month", "amount", source=table.name))


def spending_change(change: s.SpendingChange, bench: Bench) -> Steps[Table]:
    category = Dimension(By.CATEGORY, change.depth)
    sides = tuple(
        Query(Measure.SPENT, period=period, groups=(category,), currency=change.currency)
        for period in (change.period_before, change.period)
    )
    table = yield from comparison_steps(Comparison(sides, "side by side"), bench, single=False)
    before, now = side_labels(sides)
    table = yield choose(table, "category", previous=before, amount=now)
    table = yield add(table, "change", "amount - previous")
    table = yield add(table, "percent", "round(change * 100 / abs(previous), 1)")
    table = yield from rounded(table, bench)
    table = yield largest_first(table, "change")
    return (yield choose(table, "category", "previous", "amount", "change", "currency", "percent"))
