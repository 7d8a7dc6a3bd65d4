"""One query from one clause: its measure, shape, period, currency and filters."""

from datetime import date

from msgspec.structs import replace

from beanchain.planners.builtin.reading.bookkeeping import with_bookkeeping
from beanchain.planners.builtin.reading.compounds import combine_names
from beanchain.planners.builtin.reading.context import Context
from beanchain.planners.builtin.reading.currencies import read_currency
from beanchain.planners.builtin.reading.doubts import doubt
from beanchain.planners.builtin.reading.filters import read_filters
from beanchain.planners.builtin.reading.measures import read_measure
from beanchain.planners.builtin.reading.names import FLOWS, HOLDINGS
from beanchain.planners.builtin.reading.refusals import cannot_place, require_all_used
from beanchain.planners.builtin.reading.shapes import Shape, read_shape
from beanchain.planners.builtin.reading.shapes.shape import CATEGORY, SUBCATEGORY
from beanchain.planners.builtin.reading.times import join_years, read_period
from beanchain.planners.builtin.reading.trips import read_trips
from beanchain.planners.builtin.terms import Clause, Unread
from beanchain.query.dimensions import (
    ACCOUNT,
    DAY,
    ITEM,
    PAYEE,
    TRANSACTION,
    WALLET,
    By,
    Dimension,
)
from beanchain.query.measures import Measure
from beanchain.query.tree import (
    Accounts,
    Aged,
    Alongside,
    Among,
    Dearer,
    During,
    Filter,
    Issued,
    Not,
    OfKind,
    PartPaid,
    Query,
    Rank,
    Repeated,
    Sized,
    Summary,
    rebuilt,
)

_UNWELCOME = (Measure.SPENT, Measure.OWED, Measure.PAYABLE)  # of these, less is better
_STATES: dict[str, Filter] = {"part_paid": PartPaid(), "duplicate": Repeated(), "dearer": Dearer()}


def read_query(clause: Clause, context: Context, default: Measure | None = None) -> Query:
    clause = clause.copy()
    if not clause.terms:
        raise Unread("A part of the question is missing.", "Ask for one figure at a time.")
    join_years(clause, context)
    combine_names(clause, context)
    measured = read_measure(clause, context, default)
    measure = measured.measure
    if measure.level and not measure.open_items:  # "how many shares" counts no rows
        clause.use(*(t for t in clause.all("stat.count") if clause.precedes(t, "units name")))
        clause.take("units")
    shape = read_shape(clause, context)
    period, other_periods = read_period(clause, context, measure.level)
    currency, of_currency = read_currency(clause, measure)
    filters = [*read_filters(clause, measured, context), *of_currency, *other_periods]
    filters += read_trips(clause, shape, context)
    groups = tuple(_placed(group, filters) for group in shape.groups)
    if shape.groups == [CATEGORY] and not clause.had("dim") and _is_one_leaf(filters, context):
        groups = (PAYEE,)  # there is nothing else to break it down by
    if measured.roots and not measure.kinds and not any(isinstance(f, Accounts) for f in filters):
        filters.insert(0, OfKind(measured.roots))
    filters += _states(clause, measure)
    if shape.sized:
        filters.append(Sized(tuple(shape.sized)))
    crossed = len(groups) == 2 and (shape.tabled or any(group.is_time for group in groups))
    timed = any(group.is_time or group == TRANSACTION for group in groups)
    query = Query(
        measure=Measure.NET_WORTH if measure is Measure.WORTH and not filters else measure,
        filters=tuple(dict.fromkeys(filters)),
        period=period,
        groups=groups,
        count=shape.count and _placed(shape.count, filters),
        summary=shape.average and replace(shape.average, per=_placed(shape.average.per, filters)),
        having=tuple(shape.having),
        rank=_rank(shape, measure, filters, context),
        currency=None if shape.count else currency,
        # The running total of a balance, or of one sum, is that figure itself.
        running=bool(clause.take("stat.running")) and timed and not measure.level,
        pivot=crossed and not (shape.rank or shape.having or TRANSACTION in groups),
        tally=shape.tally,
    )
    query = with_bookkeeping(query, clause, context)
    _take_echoes(clause, query)
    require_all_used(clause)
    query = _in_one_period_only(_with_wallets(query), context)
    if measure.open_items:
        query = _open_items(query, clause, context)
    elif measure.level:
        query = _levels(query, clause)
    doubt(query, clause)
    return query


def _states(clause: Clause, measure: Measure) -> list[Filter]:
    """ "Overdue", "partly paid", "entered twice", "at the higher price"."""
    said = {term.value for term in clause.take("only.part_paid only.duplicate only.dearer")}
    states: list[Filter] = [state for word, state in _STATES.items() if word in said]
    ages = [int(term.number or 0) for term in clause.take("age")] if measure.open_items else []
    if clause.take("only.overdue"):
        return [*states, Aged("due", *ages[:1])]
    return [*states, *(Aged("issue", days) for days in ages[:1])]


def _placed(dimension: Dimension, filters: list[Filter]) -> Dimension:
    """A category is the level under the root, or under the account that is named."""
    if dimension not in (CATEGORY, SUBCATEGORY):
        return dimension
    depths = [n.count(":") + 1 for f in filters if isinstance(f, Accounts) for n in f.names]
    depths = depths or [
        f.dimension.depth for f in filters if isinstance(f, Among) and f.dimension.depth
    ]
    below = len(depths) == 1 or dimension == SUBCATEGORY
    return Dimension(By.CATEGORY, max(depths, default=2) + below)


def _is_one_leaf(filters: list[Filter], context: Context) -> bool:
    names = [name for found in filters if isinstance(found, Accounts) for name in found.names]
    return len(names) == 1 and not context.linker.accounts.children(names[0])


def _rank(shape: Shape, measure: Measure, filters: list[Filter], context: Context) -> Rank | None:
    if shape.rank is None:
        return None
    rank = replace(shape.rank, within=tuple(_placed(group, filters) for group in shape.rank.within))
    if shape.judged:
        highest = (shape.judged == "best") != (measure in _UNWELCOME)
        rank = replace(rank, end="highest" if highest else "lowest")
        of_periods = shape.focus and shape.focus.is_time
        if shape.judged == "best" and measure in _UNWELCOME and not of_periods:
            cannot_place(shape.clause, *shape.clause.had("extreme"))
        context.note(f"{shape.judged} = {rank.end} {measure.words}")
    return rank


def _take_echoes(clause: Clause, query: Query) -> None:
    """Nouns that only repeat what the measure or a name has said."""
    if query.measure != Measure.ACTIVITY:
        clause.take("dim.invoice")
    if set(query.measure.kinds) & set(FLOWS):  # sales tax is booked apart from these
        clause.take("tax.without")
    if query.groups or query.measure.open_items:
        clause.take("by.each")
    if Repeated() in query.filters:
        clause.take("anaphor.day only.same")
    if query.measure.level or query.count == TRANSACTION:
        clause.take("dim.holding")
    for term in clause.all("dim.payee dim.holding dim.category dim.link units"):
        beside = clause.follows(term, "name") or clause.precedes(term, "name party", past="prep.of")
        ours = term.says("shop store") and clause.follows(term, "prep.of")
        anyone = term.is_a("dim.payee") and (term.plural or ours or clause.precedes(term, "party"))
        where = anyone and clause.follows(term, "prep", past="all")
        clause.use(term if beside or where else None)


def _with_wallets(query: Query) -> Query:
    """ "Which card" groups balances by account, and spending by the account that paid."""
    if WALLET not in query.dimensions or any(isinstance(f, Alongside) for f in query.filters):
        return query
    if query.measure.kinds != ("expenses",):
        return rebuilt(query, lambda part: ACCOUNT if part == WALLET else part)
    return replace(query, filters=(*query.filters, Alongside(OfKind(HOLDINGS), "credit")))


def _in_one_period_only(query: Query, context: Context) -> Query:
    """ "Who paid in May but not in June" leaves out June's payers, and not June's days."""
    own = context.days(query.period or "all dates")
    for found in query.filters:
        if isinstance(found, Not) and isinstance(found.filter, During) and len(query.groups) == 1:
            other = context.days(found.filter.period)
            apart = (own.start or date.min) > (other.end or date.max) or (
                other.start or date.min
            ) > (own.end or date.max)
            if apart and not query.groups[0].is_time and query.groups != (TRANSACTION,):
                rest = tuple(f for f in query.filters if f != found)
                then = Query(query.measure, rest, found.filter.period, groups=query.groups)
                return replace(query, filters=(*rest, Not(Among(query.groups[0], then))))
    return query


def _open_items(query: Query, clause: Clause, context: Context) -> Query:
    summed = clause.had("ask.amount stat.total together") or query.count or query.summary
    listed = not query.groups and not summed and clause.had("dim.invoice dim.bill only")
    groups = tuple(ITEM if g in (TRANSACTION, Dimension(By.LINK)) else g for g in query.groups)
    query = replace(query, groups=(ITEM,) if listed else groups)
    # "Unpaid invoices from March" are open today; those "at the end of March" were open then.
    days = context.days(query.period) if query.period else None
    if query.period and days and days.start not in (None, days.end):
        if ITEM in query.groups or query.count:
            return replace(query, filters=(*query.filters, Issued(query.period)), period=None)
    return query


def _levels(query: Query, clause: Clause) -> Query:
    """A balance has no transactions: its rows are accounts, or the days on which it stood so."""
    sized = [found for found in query.filters if isinstance(found, Sized)]
    filters = tuple(found for found in query.filters if found not in sized)
    having = (*query.having, *(test for found in sized for test in found.tests))
    named = any(isinstance(found, Accounts) for found in filters) or clause.had("measure.net_worth")
    by_day = named and (query.rank or having or clause.had("ask.when"))
    rows = DAY if by_day else ACCOUNT
    groups = tuple(rows if group == TRANSACTION else group for group in query.groups)
    average = query.summary
    if average and average.per == TRANSACTION:
        average = Summary(DAY, average.function)
    return replace(query, filters=filters, having=having, groups=groups, summary=average)
