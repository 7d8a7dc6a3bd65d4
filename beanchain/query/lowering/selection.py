"""The postings that a query is about: a first step for its accounts and days, then its filters."""

from beanchain.ops import Join
from beanchain.query import tree as q
from beanchain.query.dating import as_of
from beanchain.query.dimensions import WALLET
from beanchain.query.lowering.bench import Bench, Steps, keep
from beanchain.query.lowering.bookkeeping import closed_next_day, without_bookkeeping
from beanchain.query.lowering.conditions import SIDES, condition, during, is_among
from beanchain.query.lowering.lots import IS_A_LOT
from beanchain.query.lowering.open_items import open_items
from beanchain.query.lowering.relative import RelativeSieve, whole_transactions
from beanchain.query.lowering.sales import lots_sold
from beanchain.query.lowering.sales_tax import on_sides
from beanchain.query.lowering.sieve import PostingSieve, inner_tables, with_paying_account
from beanchain.store import Table


def selected(query: q.Query, bench: Bench) -> Steps[Table]:
    found = yield from inner_tables(query, bench)
    rows = yield keep(bench.postings, " AND ".join(_first_conditions(query, bench)))
    filters = [f for f in query.filters if not isinstance(f, q.AccountFilter)]
    sieve = PostingSieve(query, bench, found)
    if query.measure.open_items:
        rows = yield from without_bookkeeping(rows, query, bench)
        return (yield from open_items(rows, filters, sieve))
    if kind := query.measure.taken_from:
        givers = yield keep(bench.postings, f"{is_among('kind', [kind])} AND {SIDES['credit']}")
        rows = yield Join(givers.name, "semi", ["txn_id"], source=rows.name)
    if sides := query.measure.tax_sides:
        rows = yield from on_sides(rows, sides, bench)
    absolute = tuple(filter(_is_absolute, query.filters))
    paying = _paying(query)
    last = list(filter(q.finds_a_day, filters)) if query.measure.level else []
    if paying and absolute == query.filters:
        filters.remove(paying)  # the join that names the paying account filters as well
    for each in (each for each in filters if each in absolute and each not in last):
        rows = yield from sieve.narrowed(rows, each)
    rows = yield from without_bookkeeping(rows, query, bench)
    if query.measure.level and (last or any(d.is_time for d in query.dimensions)):
        rows = yield from closed_next_day(rows, query, bench)
    for each in last:
        rows = yield from sieve.narrowed(rows, each)
    if query.measure.valuation in ("cost", "gain") and (query.count or absolute != query.filters):
        rows = yield from bench.only(rows, IS_A_LOT)
    if query.measure.of_sales:
        rows = yield from lots_sold(rows, bench)
    if not rows.row_count:
        bench.empty.append(query)
    # The charge before the period's first is needed to tell whether that one was dearer.
    earlier = q.Query(query.measure, absolute, as_of(query.period), query.bookkeeping)
    relative = RelativeSieve(sieve, rows, selected(earlier, bench))
    for each in (each for each in filters if each not in absolute):
        rows = yield from relative.narrowed(rows, each)
    if query.measure.whole_transactions and not query.count:
        rows = yield from whole_transactions(rows, bench)
    if paying:
        rows = yield from with_paying_account(rows, (yield from sieve.match(rows, paying)), bench)
    return rows


def _paying(query: q.Query) -> q.Alongside | None:
    """The filter that says which accounts pay, if rows are grouped or counted by those."""
    others = [found for found in query.filters if isinstance(found, q.Alongside)]
    return others[0] if WALLET in query.dimensions else None


def _is_absolute(found: q.Filter) -> bool:
    return not any(isinstance(leaf, q.RelativeFilter) for leaf in q.leaves(found))


def _first_conditions(query: q.Query, bench: Bench) -> list[str]:
    measure, catalog = query.measure, bench.workspace.catalog
    accounts = [found for found in query.filters if isinstance(found, q.AccountFilter)]
    if measure.roles and not accounts:
        accounts = [q.OfRole(measure.roles)]
        names = catalog.books.having(*measure.roles)
        if not measure.open_items:
            bench.note(f"the {measure.roles[0]} accounts are {', '.join(names)}")
    elif measure.kinds and not any(isinstance(found, q.Accounts) for found in accounts):
        accounts.insert(0, q.OfKind(measure.kinds))  # the check has seen to named accounts
    tests = list(map(condition, accounts))
    if measure.side:
        tests.append(SIDES[measure.side])
    if query.period is None and catalog.last_date and catalog.last_date > bench.workspace.today:
        bench.note("entries dated after today are left out")
    return [*tests, during(as_of(query.period) if measure.level else query.period)]
