"""The main figures of a period, beside those of the same days a year before."""

from msgspec.structs import replace

from beanchain.ops import Aggregate, GroupBy, Join, SortBy, SortKey, Union
from beanchain.periods import Period
from beanchain.periods.calendar import DAY
from beanchain.query import insights as i
from beanchain.query import tree as q
from beanchain.query.lowering.bench import Bench, Steps, add, choose, keep
from beanchain.query.lowering.columns import with_column
from beanchain.query.lowering.conditions import is_among
from beanchain.query.lowering.insights import history
from beanchain.query.lowering.money import rounded
from beanchain.query.lowering.queries import query_steps
from beanchain.query.measures import Measure
from beanchain.store import Table, literal

_MOST_CATEGORIES = 5
_FLOWS = {"Income": Measure.EARNED, "Expenses": Measure.SPENT, "Net income": Measure.PROFIT}
_RATES = {"percent": "amount", "previous_percent": "previous"}
Lines = dict[str, Table]  # each table has `amount` and `previous`


def overview(asked: i.Overview, bench: Bench) -> Steps[Table]:
    now, before = bench.days(asked.period), history.earlier(asked.period, 1, "year", bench)
    bench.note(f"previous = {before}")
    history.warn_of_unrecorded_days(now, before, bench)
    currency = asked.currency or bench.home
    query = q.Query(Measure.PROFIT, _priced(currency, now, bench), asked.period, currency=currency)
    rows = yield from history.now_and_before(query, replace(query, period=str(before)), bench)
    lines: Lines = {}
    for line, measure in _FLOWS.items():
        sums = history.both_sums(measure.signed, is_among("kind", measure.kinds))
        lines[line] = yield GroupBy([], sums, source=rows.name)
    lines["Savings rate"] = yield from _savings_rate(lines["Net income"], lines["Income"])
    lines |= yield from _levels(query, {"now": now, "before": before}, bench)
    lines["category"] = yield from _largest_categories(rows, query, bench)
    first, *others = (table.name for table in lines.values())
    table = yield Union(others, list(lines), "line", source=first)
    table = yield add(table, "line", "coalesce(category, line)")
    table = yield from rounded(table, bench)
    table = yield add(table, "change", "amount - previous")
    bench.warnings[:] = dict.fromkeys(bench.warnings)  # each day's value warns of the same prices
    return (yield choose(table, "line", "amount", "previous", "change", "currency", *_RATES))


def _priced(currency: str, days: Period, bench: Bench) -> tuple[q.Filter, ...]:
    """Units with no price at all, such as hours of leave, get one warning for all the lines."""
    found = bench.workspace.database.query(
        f"SELECT DISTINCT currency FROM postings WHERE currency <> {literal(currency)}"
        f" AND date <= {literal(days.end or bench.workspace.today)}"
        " AND currency NOT IN (SELECT base FROM rates) ORDER BY 1"
    )
    if not (units := tuple(unit for (unit,) in found)):
        return ()
    bench.warnings.append(f"Left out, with no price in {currency}: {', '.join(units)}.")
    return (q.Not(q.OneOf("currency", units)),)


def _savings_rate(saved: Table, income: Table) -> Steps[Table]:
    table = yield Join(income.name, source=saved.name)
    for name, of in _RATES.items():
        rate = f"CASE WHEN other_{of} > 0 THEN round({of} * 100 / other_{of}, 2) END"
        table = yield add(table, name, rate)
    return (yield choose(table, *_RATES))


def _levels(flow: q.Query, periods: dict[str, Period], bench: Bench) -> Steps[Lines]:
    worth = q.Query(Measure.NET_WORTH, flow.filters, currency=flow.currency)
    roles = Measure.CASH_FLOW.roles
    cash = q.Query(Measure.WORTH, (q.OfRole(roles), *flow.filters), currency=flow.currency)
    if names := bench.workspace.catalog.books.having(*roles):
        bench.note(f"the cash accounts are {', '.join(names)}")
    else:
        bench.note("no account has the role cash, so there is no line for it")
    values = {}
    for side, days in periods.items():
        assert days.start
        end = days.end or bench.workspace.today
        asked = {"closing": (worth, end), "opening": (worth, days.start - DAY)}
        for name, (query, day) in (asked | ({"cash": (cash, end)} if names else {})).items():
            on_the_day = replace(query, period=f"through {day}")
            values[f"{name} {side}"] = yield from query_steps(on_the_day, bench, single=True)
    first, *others = (table.name for table in values.values())
    table = yield Union(others, list(values), "figure", source=first)
    change = "CASE WHEN starts_with(figure, 'opening') THEN -amount ELSE amount END"
    wanted = {"Net worth": ["closing"], "Change in net worth": ["closing", "opening"]}
    lines = {}
    for line, figures in (wanted | ({"Cash": ["cash"]} if names else {})).items():
        of = change if "opening" in figures else "amount"
        sums = [
            Aggregate(name, "sum", of, is_among("figure", [f"{f} {side}" for f in figures]))
            for name, side in (("amount", "now"), ("previous", "before"))
        ]
        lines[line] = yield GroupBy([], sums, source=table.name)
    return lines


def _largest_categories(rows: Table, query: q.Query, bench: Bench) -> Steps[Table]:
    rows = yield keep(rows, is_among("kind", Measure.SPENT.kinds))
    rows = yield from with_column(rows, history.category_of(query), query, bench)
    sums = history.both_sums(Measure.SPENT.signed)
    table = yield GroupBy(["category", "currency"], sums, source=rows.name)
    table = yield from bench.only(table, "amount > 0")
    return (yield SortBy([SortKey("amount", descending=True)], _MOST_CATEGORIES, source=table.name))
