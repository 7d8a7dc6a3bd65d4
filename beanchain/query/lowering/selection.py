"""The postings that a query is about: a first step for its accounts and days, then its filters."""

from msgspec.structs import replace

from beanchain.ops import Join
from beanchain.query import tree as q
from beanchain.query.dating import as_of
from beanchain.query.lowering.bench import Bench, Steps, keep
from beanchain.query.lowering.bookkeeping import without_bookkeeping
from beanchain.query.lowering.conditions import SIDES, condition, during, is_among
from beanchain.query.lowering.open_items import open_items
from beanchain.query.lowering.relative import RelativeSieve
from beanchain.query.lowering.sieve import PostingSieve, inner_tables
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
    for each in filter(_is_absolute, filters):
        rows = yield from sieve.narrowed(rows, each)
    rows = yield from without_bookkeeping(rows, query, bench)
    if not rows.row_count:
        bench.empty.append(query)
    # The charge before the period's first is needed to tell whether that one was dearer.
    absolute = tuple(filter(_is_absolute, query.filters))
    history = selected(replace(query, filters=absolute, period=as_of(query.period)), bench)
    relative = RelativeSieve(sieve, rows, history)
    for each in (each for each in filters if each not in absolute):
        rows = yield from relative.narrowed(rows, each)
    return rows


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
