"""A budget, spread by day as Fava does, and what was really spent or earned against it."""

from msgspec.structs import replace

from beanchain.books.naming import is_under
from beanchain.chain.number_text import in_a_list
from beanchain.errors import Declined
from beanchain.ops import FillPeriods, GroupBy, Join, SelectRow, Union
from beanchain.query import tree as q
from beanchain.query.dating import to_its_end
from beanchain.query.lowering.bench import Bench, Steps, add, keep, total
from beanchain.query.lowering.columns import with_column
from beanchain.query.lowering.conditions import condition, during
from beanchain.query.lowering.money import converted, rounded
from beanchain.query.lowering.outline import keys_in
from beanchain.query.lowering.selection import selected
from beanchain.store import Table, quote
from beanchain.store.expressions import written

_IN_FORCE = "date >= other.date AND date <= coalesce(other.last_date, date)"
_DAYS_IN = "last_day(period(date, '{0}')) - first_day(period(date, '{0}')) + 1"
_DAYS = {"day": "1", "week": "7"} | {g: _DAYS_IN.format(g) for g in ("month", "quarter", "year")}
_EXAMPLE = '2025-01-01 custom "budget" Expenses:Food "monthly" 400.00 USD'


def budget_steps(asked: q.Budget, bench: Bench) -> Steps[Table]:
    query, whole = asked.query, _whole_period(asked.query, bench)
    lines = yield from _lines_in_force(query, whole, bench)
    days = yield from _by_day(lines, whole, bench)
    table = yield from _summed(days, query, query.measure.signed, "budget", bench)
    if asked.show == "budget":
        return table
    postings = yield from _budgeted_postings(query, lines, bench)
    actual = yield from _summed(postings, query, query.measure.signed, "actual", bench)
    table = yield Union([actual.name], source=table.name)
    sums = [total("budget", "budget"), total("actual", "actual")]
    table = yield GroupBy([*keys_in(query.groups), "currency"], sums, source=table.name)
    table = yield from rounded(table, bench)
    table = yield add(table, "remaining", "budget - actual")
    if asked.show == "against":
        return table
    return (yield keep(table, "remaining < 0" if asked.show == "over" else "remaining > 0"))


def budget_by_day(query: q.Query, period: str, bench: Bench) -> Steps[Table]:
    """A row for each day of each budget, with the sign that its postings would have."""
    return (yield from _by_day((yield from _lines_in_force(query, period, bench)), period, bench))


def _whole_period(query: q.Query, bench: Bench) -> str:
    whole = to_its_end(query.period, bench.workspace.calendar)
    if whole != (query.period or "all dates"):
        bench.note(f"the budget is for the whole of {bench.days(whole)}")
    return whole


def _lines_in_force(query: q.Query, period: str, bench: Bench) -> Steps[Table]:
    database = bench.workspace.database
    stated = database.value("SELECT count(*) FROM custom_directives WHERE type = 'budget'")
    if unread := stated - database.table("budgets").row_count:
        bench.warnings.append(f"Budget lines that could not be read: {unread}. Like: {_EXAMPLE}")
    if stated == unread:
        raise Declined("This ledger has no budget.", f"Add a line as Fava has it: {_EXAMPLE}")
    budgeted = bench.distinct(database.table("budgets"), "kind")
    kinds = tuple(kind for kind in query.measure.kinds if kind in budgeted) or query.measure.kinds
    tests = [*map(condition, (q.OfKind(kinds), *query.filters))]
    tests.append(f"date <= last_day({written(period)})")
    if bench.days(period).start:
        tests.append(f"(last_date IS NULL OR last_date >= first_day({written(period)}))")
    lines = yield SelectRow(" AND ".join(tests), source="budgets")
    if not lines.row_count:
        known = database.query("SELECT account, min(date) FROM budgets GROUP BY 1 ORDER BY 1")
        listed = ", ".join(f"{account} from {day}" for account, day in known[:8])
        more = f" and {len(known) - 8} more" if len(known) > 8 else ""
        raise Declined("There is no budget for that.", f"There are budgets for {listed}{more}.")
    return lines


def _by_day(lines: Table, period: str, bench: Bench) -> Steps[Table]:
    days = yield GroupBy(["date"], source=lines.name)
    days = yield FillPeriods("date", "day", period, source=days.name)
    days = yield Join(lines.name, where=f"{during(period)} AND {_IN_FORCE}", source=days.name)
    lengths = {every: _DAYS[every] for every in bench.distinct(lines, "every")}
    cases = " ".join(f"WHEN every = '{every}' THEN {length}" for every, length in lengths.items())
    length = f"CASE {cases} END" if len(lengths) > 1 else f"({lengths.popitem()[1]})"
    # Fava wants a budget for income to be negative, and people write it either way.
    amount = "number"
    if "income" in bench.distinct(lines, "kind"):
        amount = "CASE WHEN kind = 'income' THEN -abs(number) ELSE number END"
    bench.inexact = True
    return (yield add(days, "number", f"{amount} / {length}"))


def _budgeted_postings(query: q.Query, lines: Table, bench: Bench) -> Steps[Table]:
    """Each posting goes to the nearest account above it that has a budget by its day."""
    firsts = f"SELECT account, min(date) FROM {quote(lines.name)} GROUP BY 1 ORDER BY 1 DESC"
    begun = dict(bench.workspace.database.query(firsts))  # a child comes before its parent
    rows = yield from selected(replace(query, groups=()), bench)
    inside = condition(q.Accounts(tuple(sorted(begun))))
    rows = yield from bench.only(rows, inside, "accounts with no budget are left out")
    if parents := [a for a in begun if any(b != a and is_under(b, a) for b in begun)]:
        bench.note(f"{in_a_list(parents)}: without the sub-accounts that have their own budget")
    early = bench.has_rows(rows, f"date < DATE '{max(begun.values())}'")
    if early or not set(bench.distinct(rows, "account")) <= set(begun):
        cases = []
        for account, day in begun.items():
            since = f" AND date >= DATE '{day}'" if early else ""
            cases.append(f"WHEN under(account, {written(account)}){since} THEN {written(account)}")
        rows = yield add(rows, "account", f"CASE {' '.join(cases)} END")
        note = "postings from before their budget began are left out"
        rows = yield from bench.only(rows, "account IS NOT NULL", note)
    if len(currencies := bench.currencies(lines)) == 1:
        rows = yield from converted(rows, currencies[0], "date", bench)
    return rows


def _summed(rows: Table, query: q.Query, value: str, name: str, bench: Bench) -> Steps[Table]:
    for dimension in query.groups:
        rows = yield from with_column(rows, dimension, query, bench)
    keys = [*keys_in(query.groups), "currency"]
    return (yield GroupBy(keys, [total(value, name)], source=rows.name))
