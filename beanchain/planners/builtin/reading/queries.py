"""One query from one clause: its measure, shape, period, currency and filters."""

from msgspec.structs import replace

from beanchain.planners.builtin import intent
from beanchain.planners.builtin.intent import (
    ACCOUNT,
    ITEM,
    TRANSACTION,
    Accounts,
    Alongside,
    Among,
    Average,
    Dimension,
    Filter,
    Measure,
    Query,
    Rank,
    Sized,
)
from beanchain.planners.builtin.reading.compounds import combine_names
from beanchain.planners.builtin.reading.context import Context
from beanchain.planners.builtin.reading.currencies import read_currency
from beanchain.planners.builtin.reading.doubts import doubt
from beanchain.planners.builtin.reading.filters import read_filters
from beanchain.planners.builtin.reading.measures import read_measure
from beanchain.planners.builtin.reading.names import FLOWS, HOLDINGS
from beanchain.planners.builtin.reading.refusals import cannot_place, require_all_used
from beanchain.planners.builtin.reading.shapes import Shape, read_shape
from beanchain.planners.builtin.reading.shapes.shape import CATEGORY, SUBCATEGORY, WALLET
from beanchain.planners.builtin.reading.times import join_years, read_period
from beanchain.planners.builtin.reading.trips import read_trips
from beanchain.planners.builtin.terms import Clause, Unread

_UNWELCOME = (intent.SPENT, intent.OWED, intent.PAYABLE)  # of these, less is better


def read_query(clause: Clause, context: Context, default: Measure | None = None) -> Query:
    clause = clause.copy()
    if not clause.terms:
        raise Unread("A part of the question is missing.", "Ask for one figure at a time.")
    join_years(clause, context)
    combine_names(clause, context)
    measured = read_measure(clause, context, default)
    measure = measured.measure
    if measure.stock and not measure.open_items:  # "how many shares" counts no rows
        clause.use(*(t for t in clause.all("stat.count") if clause.precedes(t, "units name")))
        clause.take("units")
    shape = read_shape(clause, context)
    period, other_periods = read_period(clause, context, measure.stock)
    currency, of_currency = read_currency(clause, measure)
    filters = [*read_filters(clause, measured, context), *of_currency, *other_periods]
    filters += read_trips(clause, shape, context)
    groups = tuple(_placed(group, filters) for group in shape.groups)
    if shape.groups == [CATEGORY] and not clause.had("dim") and _is_one_leaf(filters, context):
        groups = (intent.PAYEE,)  # there is nothing else to break it down by
    only = {
        term.value for term in clause.take("only.overdue only.part_paid only.duplicate only.dearer")
    }
    crossed = len(groups) == 2 and (shape.tabled or any(group.is_time for group in groups))
    query = Query(
        measure=measure,
        filters=(*filters, *[Sized(tuple(shape.sized))] * bool(shape.sized)),
        period=period,
        groups=groups,
        count=shape.count and _placed(shape.count, filters),
        average=shape.average,
        having=tuple(shape.having),
        rank=_rank(shape, measure, filters, context),
        currency=currency,
        running=bool(clause.take("stat.running")),
        pivot=crossed and not shape.rank and not shape.having,
        only=tuple(sorted(only)),
        days_old=next((int(t.number or 0) for t in clause.take("age" * measure.open_items)), None),
        tally=shape.tally,
    )
    _take_echoes(clause, query)
    require_all_used(clause)
    query = _with_wallets(query, context)
    if measure.stock:
        query = (_open_items if measure.open_items else _levels)(query, clause)
    doubt(query, clause)
    return query


def _placed(dimension: Dimension, filters: list[Filter]) -> Dimension:
    """A category is the level under the root, or under the account that is named."""
    if dimension not in (CATEGORY, SUBCATEGORY):
        return dimension
    depths = [n.count(":") + 1 for f in filters if isinstance(f, Accounts) for n in f.names]
    depths = depths or [
        f.dimension.depth for f in filters if isinstance(f, Among) and f.dimension.depth
    ]
    below = len(depths) == 1 or dimension == SUBCATEGORY
    return Dimension("category", max(depths, default=2) + below)


def _is_one_leaf(filters: list[Filter], context: Context) -> bool:
    names = [name for found in filters if isinstance(found, Accounts) for name in found.names]
    return len(names) == 1 and not context.linker.accounts.children(names[0])


def _rank(shape: Shape, measure: Measure, filters: list[Filter], context: Context) -> Rank | None:
    if shape.rank is None:
        return None
    rank = replace(shape.rank, within=tuple(_placed(group, filters) for group in shape.rank.within))
    if shape.judged:
        rank = replace(rank, highest=(shape.judged == "best") != (measure in _UNWELCOME))
        of_periods = shape.focus and shape.focus.is_time
        if shape.judged == "best" and measure in _UNWELCOME and not of_periods:
            cannot_place(shape.clause, *shape.clause.had("extreme"))
        context.note(f"{shape.judged} = {'highest' if rank.highest else 'lowest'} {measure.name}")
    return rank


def _take_echoes(clause: Clause, query: Query) -> None:
    """Nouns that only repeat what the measure or a name has said."""
    if query.measure != intent.ACTIVITY:
        clause.take("dim.invoice")
    if set(query.measure.kinds) & set(FLOWS):  # sales tax is booked apart from these
        clause.take("tax.without")
    if query.groups or query.measure.open_items:
        clause.take("by.each")
    if "duplicate" in query.only:
        clause.take("anaphor.day only.same")
    if query.measure.stock or query.count == TRANSACTION:
        clause.take("dim.holding")
    for term in clause.all("dim.payee dim.holding dim.category dim.link units"):
        beside = clause.follows(term, "name") or clause.precedes(term, "name party", past="prep.of")
        ours = term.says("shop store") and clause.follows(term, "prep.of")
        anyone = term.is_a("dim.payee") and (term.plural or ours or clause.precedes(term, "party"))
        where = anyone and clause.follows(term, "prep", past="all")
        clause.use(term if beside or where else None)


def _with_wallets(query: Query, context: Context) -> Query:
    """ "Which card" groups balances by account, and spending by the account that paid."""
    if WALLET not in query.groups or any(isinstance(f, Alongside) for f in query.filters):
        return query
    if query.measure.kinds != ("expenses",):
        return replace(query, groups=tuple(ACCOUNT if g == WALLET else g for g in query.groups))
    roots = tuple(root for kind, root in context.catalog.roots.items() if kind in HOLDINGS)
    known = Accounts(tuple(root for root in roots if root in context.linker.accounts.kinds))
    return replace(query, filters=(*query.filters, Alongside(known, "<")))


def _open_items(query: Query, clause: Clause) -> Query:
    summed = clause.had("ask.amount stat.total together") or query.count or query.average
    listed = not query.groups and not summed and clause.had("dim.invoice dim.bill only")
    groups = tuple(ITEM if g in (TRANSACTION, Dimension("link")) else g for g in query.groups)
    return replace(query, groups=(ITEM,) if listed else groups)


def _levels(query: Query, clause: Clause) -> Query:
    """A balance has no transactions: its rows are accounts, or the days on which it stood so."""
    sized = [found for found in query.filters if isinstance(found, Sized)]
    filters = tuple(found for found in query.filters if found not in sized)
    having = (*query.having, *(test for found in sized for test in found.tests))
    named = any(isinstance(found, Accounts) for found in filters) or clause.had("measure.net_worth")
    by_day = named and (query.rank or having or clause.had("ask.when"))
    rows = Dimension("day") if by_day else ACCOUNT
    groups = tuple(rows if group == TRANSACTION else group for group in query.groups)
    average = query.average
    if average and average.per == TRANSACTION:
        average = Average(Dimension("day"), average.function)
    return replace(query, filters=filters, having=having, groups=groups, average=average)
