"""One query from one clause: its measure, shape, period, currency and filters."""

from collections.abc import Iterable
from decimal import Decimal
from math import prod

from msgspec.structs import replace

from beanchain.books import Bookkeeping
from beanchain.language.context import Context
from beanchain.language.en import wordings
from beanchain.language.en.spelling import PARTICIPLES
from beanchain.language.linking.evidence import footprint
from beanchain.language.meaning import shapes
from beanchain.language.meaning.compounds import combine_names
from beanchain.language.meaning.doubts import doubt
from beanchain.language.meaning.filters import read_filters
from beanchain.language.meaning.listing import listing
from beanchain.language.meaning.measures import read_measure
from beanchain.language.meaning.names import FLOWS, HOLDINGS
from beanchain.language.meaning.preparing import refuse
from beanchain.language.meaning.ranking import rank
from beanchain.language.meaning.shapes import CATEGORY, SUBCATEGORY, Shape
from beanchain.language.meaning.times import join_years, read_period
from beanchain.language.meaning.trips import the_trip
from beanchain.language.senses import (
    Ask,
    Back,
    Beyond,
    Cue,
    Extreme,
    Hint,
    Join,
    Mark,
    Noun,
    Prep,
    Role,
    Row,
    Stat,
    State,
    Tax,
    Unit,
    Verb,
)
from beanchain.language.terms import NOUNS, Clause, Kind, Term, Unfit, among, unfit
from beanchain.query import tree as q
from beanchain.query.dimensions import (
    ACCOUNT,
    DAY,
    ITEM,
    PAYEE,
    TRANSACTION,
    TRIP,
    WALLET,
    By,
    Dimension,
)
from beanchain.query.measures import Measure

# In this order, each takes the nouns that it has the better claim to.
_SHAPERS = (
    shapes.axes, shapes.groupings, shapes.average, shapes.focus, shapes.count, rank,
    shapes.plural_nouns, shapes.limits, listing,
)  # fmt: skip
# Terms that any plain query already says: it is a total, of transactions, through today.
_SAID_BY_ANY_QUERY: tuple[Kind, ...] = (
    Ask.WHAT, Ask.WHICH, Ask.AMOUNT, Ask.SHOW, Ask.FIND, Stat.TOTAL, Cue.TOGETHER, Cue.ALL, Cue.ANY,
    Cue.EVERYTHING, Cue.NOW, Cue.SO_FAR, Cue.EVER, Cue.HABIT, Cue.INVERTED, Cue.RELATIVE, Cue.EDGE,
    Cue.CONVERT, Row.TRANSACTION, Row.OCCASION, Row.PAYMENT, Row.BILL, Noun.ACCOUNT, Back.THING,
    Prep, Mark, Join.AND, Join.BUT,
)  # fmt: skip
_UNWELCOME = (Measure.SPENT, Measure.OWED, Measure.PAYABLE)  # of these, less is better
_NET = (Measure.SPENT, Measure.PROFIT, Measure.MOVEMENT, Measure.BALANCE, Measure.GAIN)
_BOOKKEEPING = {
    "closing": (Bookkeeping.CLOSING.value, Bookkeeping.CARRY_OVER.value),
    "split": (Bookkeeping.SPLIT.value,),
    "all": (),
}


def read_query(terms: Iterable[Term], context: Context, default: Measure | None = None) -> q.Query:
    clause = Clause(terms)
    if not [term for term in clause if not term.is_a(Mark)]:
        raise Unfit("A part of the question is missing.", "Ask for one figure at a time.")
    join_years(clause, context)
    combine_names(clause, context)
    measured = read_measure(clause, context, default)
    measure = _before_refunds(measured.measure, clause)
    if measure.level and not measure.open_items and clause.had(Cue.UNITS, Cue.NAME):
        clause.take(Cue.UNITS)  # "how many shares" counts no rows
        if not any(noun.is_a(*NOUNS) for noun in clause.playing(Role.COUNTED)):
            clause.take(Stat.COUNT)
    shape = Shape(clause, context)
    for shaper in _SHAPERS:
        shaper(shape)
    period, other_periods = read_period(clause, context, measure.level)
    currency, of_currency = _currency(clause, measure, context)
    bookkeeping, of_bookkeeping = _bookkeeping(clause, measure)
    filters = [*read_filters(clause, measured, context), *of_currency, *other_periods]
    filters += [*_trips(shape), *of_bookkeeping, *_ages(clause, measure)]
    groups = tuple(placed(group, filters) for group in shape.groups)
    if shape.groups == [CATEGORY] and not clause.had(*NOUNS) and _is_one_leaf(filters, context):
        groups = (PAYEE,)  # there is nothing else to break it down by
    if (
        measured.roots
        and not measure.kinds
        and not any(isinstance(f, q.Accounts | q.OfKind) for f in filters)
    ):
        filters.insert(0, q.OfKind(measured.roots))
    if shape.sized:
        filters.append(q.Sized(tuple(shape.sized)))
    crossed = len(groups) == 2 and (shape.tabled or any(group.is_time for group in groups))
    timed = any(group.is_time or group == TRANSACTION for group in groups)
    query = q.Query(
        measure=Measure.NET_WORTH if measure is Measure.WORTH and not filters else measure,
        filters=tuple(dict.fromkeys(filters)),
        period=period,
        groups=groups,
        count=shape.count and placed(shape.count, filters),
        summary=shape.summary and replace(shape.summary, per=placed(shape.summary.per, filters)),
        times=prod(
            (term.number or Decimal(1) for term in clause.take(Cue.FACTOR)), start=Decimal(1)
        ),
        having=tuple(shape.having),
        rank=_rank(shape, measure, filters),
        currency=None if shape.count else currency,
        # The running total of a balance, or of one sum, is that figure itself.
        running=bool(clause.take(Stat.RUNNING)) and timed and not measure.level,
        pivot=crossed and not (shape.rank or shape.having or TRANSACTION in groups),
        tally=shape.tally,
    )
    query = replace(query, bookkeeping=bookkeeping or _counts_entries(query, clause, context))
    _take_echoes(clause, query)
    require_all_used(clause)
    query = _with_wallets(query)
    if measure.open_items:
        query = _open_items(query, clause, context)
    elif measure.level:
        query = _levels(query, clause, context)
    doubt(query, clause)
    return query


def require_all_used(clause: Clause) -> None:
    if left := [term for term in clause if not term.is_a(*_SAID_BY_ANY_QUERY)]:
        unfit(*left)


def _before_refunds(measure: Measure, clause: Clause) -> Measure:
    """Spending is net of refunds, and income is recorded before deductions."""
    for term in clause.hinted(Hint.AFTER_TAX):
        if clause.is_free(term):
            raise refuse(term.meaning(Beyond.RULE))
    if measure is Measure.SPENT and clause.free(Cue.GROSS) and not clause.had(Cue.NET):
        gross = clause.take(Cue.GROSS)
        if any(name.is_about("salary") for name in clause.had(Cue.NAME)):
            return measure
        return Measure.PURCHASES if gross[0].says(wordings.GROSS) else unfit(*gross)
    if measure is Measure.EARNED:
        clause.take(Cue.GROSS)
    if measure.kinds and set(measure.kinds) <= set(FLOWS):  # a transfer posts to none of these
        clause.take(Cue.OWN_TRANSFERS)
    if measure in _NET or (measure is Measure.EARNED and clause.had(Cue.NAME, Cue.FILTER)):
        clause.take(Cue.NET)
    return measure


def selects(clause: Clause, currency: Term) -> bool:
    """ "Billed in euros" keeps those postings, where "in euros" converts them all."""
    if currency.role is Role.ONLY or clause.follows(currency, Cue.DENOMINATED):
        return True
    verb = clause.follows(currency, Verb.INVOICED, Verb.PAID, Verb.HELD)
    done = verb is not None and verb.text.lower().endswith(PARTICIPLES)
    return done and not clause.had(Cue.CONVERT)


def _currency(
    clause: Clause, measure: Measure, context: Context
) -> tuple[str | None, list[q.Filter]]:
    """The currency to convert to, and filters for those that only select."""
    targets: dict[str, Term] = {}
    filters: list[q.Filter] = []
    for term in clause.take(Cue.CURRENCY):
        clause.use(clause.follows(term, Cue.DENOMINATED))
        # "How many yen did we spend" is no request to convert the rent.
        foreign = term.value != context.catalog.home_currency and not measure.level
        counted = foreign and clause.follows(term, Ask.AMOUNT) and not term.prep
        if counted or selects(clause, term) or not _converts(clause, term, measure):
            filters.append(q.OneOf("currency", (term.value,)))
        else:
            targets[term.value] = term
    if len(targets) > 1:
        unfit(*targets.values())
    return next(iter(targets), None), filters


def _converts(clause: Clause, term: Term, measure: Measure) -> bool:
    if clause.had(Verb.HELD):  # "how many euros do we have"
        return term.prep is Prep.IN or bool(clause.follows(term, Cue.CONVERT))
    told = term.prep in (Prep.IN, Prep.TO, Prep.INTO, Prep.BY)
    told = told or bool(clause.follows(term, Cue.CONVERT, Extreme, Ask.AMOUNT))
    trails = clause.later(term) == among(clause.later(term), Mark)
    trails = trails and bool(clause.follows(term, Mark, Cue.PERIOD))
    return told or bool(measure.valuation) or (trails and not measure.level)


def _bookkeeping(clause: Clause, measure: Measure) -> tuple[bool, list[q.Filter]]:
    """Whether closing entries and their like are asked for, and a filter that tells them."""
    for term in clause.take(Cue.BOOKKEEPING):
        return True, [q.OneOf("bookkeeping", _BOOKKEEPING[term.value])]
    for cue in clause.free(Cue.NOT, Cue.INCLUDING):
        for term in among(cue.inner, Cue.BOOKKEEPING) if not among(cue.inner, Join) else ():
            clause.use(cue)  # a flow leaves them out anyway
            such = q.OneOf("bookkeeping", _BOOKKEEPING[term.value])
            is_left_out = cue.is_a(Cue.NOT)
            return not is_left_out, [q.Not(such)] if is_left_out and measure.level else []
    return False, []


def _counts_entries(query: q.Query, clause: Clause, context: Context) -> bool:
    """A list or a count of the ledger's entries has them all. So has a name that has no others."""
    left_out = any(among(cue.inner, Cue.BOOKKEEPING) for cue in clause.had(Cue.NOT))
    if left_out or not context.catalog.books.bookkeeping:
        return False
    if query.measure is Measure.ACTIVITY and not query.rank:
        return True
    named = [found for found in query.filters if q.is_plain(found)]
    kinds, linker = query.measure.kinds, context.linker
    if not named or footprint([*named, q.Not(q.OneOf("bookkeeping"))], kinds, linker).postings:
        return False
    return footprint(named, kinds, linker).postings > 0


def _trips(shape: Shape) -> list[q.Filter]:
    clause, terms = shape.clause, shape.clause.had(Noun.TRIP)
    grouped = TRIP in (*shape.groups, shape.count, shape.summary and shape.summary.per)
    if not terms or not (grouped or clause.is_free(terms[0])):
        return []
    place = clause.precedes(terms[0], Cue.NAME)
    if not grouped and (clause.beside(terms[0], Cue.NAME) or (place and place.prep is Prep.TO)):
        unfit(terms[0])  # the place is no tag
    clause.use(terms[0])
    return [the_trip(terms[0], shape.context, grouped)]


def _ages(clause: Clause, measure: Measure) -> list[q.Filter]:
    ages = [int(term.number or 0) for term in clause.take(Cue.AGE)] if measure.open_items else []
    if clause.take(State.NOT_DUE):
        return [q.Not(q.Aged("due"))]
    if clause.take(State.OVERDUE):
        return [q.Aged("due", *ages[:1])]
    return [q.Aged("issue", days) for days in ages]


def placed(dimension: Dimension, filters: list[q.Filter]) -> Dimension:
    """A category is the level under the root, or under the account that is named."""
    if dimension not in (CATEGORY, SUBCATEGORY):
        return dimension
    depths = [n.count(":") + 1 for f in filters if isinstance(f, q.Accounts) for n in f.names]
    depths = depths or [
        f.dimension.depth for f in filters if isinstance(f, q.Among) and f.dimension.depth
    ]
    below = len(depths) == 1 or dimension == SUBCATEGORY
    return Dimension(By.CATEGORY, max(depths, default=2) + below)


def _is_one_leaf(filters: list[q.Filter], context: Context) -> bool:
    names = [name for found in filters if isinstance(found, q.Accounts) for name in found.names]
    return len(names) == 1 and not context.linker.accounts.children(names[0])


def _rank(shape: Shape, measure: Measure, filters: list[q.Filter]) -> q.Rank | None:
    if shape.rank is None:
        return None
    order = replace(shape.rank, within=tuple(placed(g, filters) for g in shape.rank.within))
    if shape.judged:
        best = shape.judged.is_a(Extreme.BEST)
        order = replace(order, end="highest" if best != (measure in _UNWELCOME) else "lowest")
        if best and measure in _UNWELCOME and not (shape.focus and shape.focus.is_time):
            unfit(shape.judged)
        shape.context.note(f"{shape.judged.sense.value} = {order.end} {measure.words}")
    return order


def _take_echoes(clause: Clause, query: q.Query) -> None:
    """Words that only repeat what the measure or a name has said."""
    if query.measure != Measure.ACTIVITY:
        clause.take(Row.INVOICE)
    if set(query.measure.kinds) & set(FLOWS):  # sales tax is booked apart from these
        clause.take(Tax.WITHOUT)
    if query.groups or query.measure.open_items or query.per == TRANSACTION:
        clause.take(Cue.EACH, Cue.DISTINCT)
    if clause.had(Cue.NAME, Cue.FILTER) or query.groups:
        clause.take(Back.THERE)
    if q.Repeated() in query.filters:
        clause.take(Back.DAY, State.SAME, Cue.CLAIM)
    if query.measure.level or query.count == TRANSACTION:
        clause.take(Noun.HOLDING)
    if any(isinstance(found, q.OneOf) and found.field == "flag" for found in query.filters):
        clause.take(Cue.TAGGED)
    for term in clause.free(Noun, Unit):
        if shapes.dimension_of(term) in query.dimensions if not term.is_a(Noun.KEY) else False:
            clause.use(term)
    for term in clause.free(Noun.PAYEE, Noun.HOLDING, Noun.CATEGORY, Noun.LINK, Cue.UNITS):
        named = clause.beside(term, Cue.NAME) or clause.precedes(term, Cue.NAME)
        party = {Hint.CUSTOMER, Hint.SUPPLIER} & set(term.hints)
        anyone = term.is_a(Noun.PAYEE) and (party or (term.plural and term.prep))
        clause.use(term if (named or anyone) and term.role in (None, Role.ALL, Role.ANY) else None)
    for term in clause.free(Cue.ONLY):  # it says no more than a filter does
        if (
            query.filters
            and not query.groups
            and clause.later(term) == among(clause.later(term), Mark)
        ):
            clause.use(term)


def _with_wallets(query: q.Query) -> q.Query:
    """ "Which card" groups balances by account, and spending by the account that paid."""
    if WALLET not in query.dimensions or any(isinstance(f, q.Alongside) for f in query.filters):
        return query
    if query.measure.kinds != ("expenses",):
        return q.rebuilt(query, lambda part: ACCOUNT if part == WALLET else part)
    return replace(query, filters=(*query.filters, q.Alongside(q.OfKind(HOLDINGS), "credit")))


def _open_items(query: q.Query, clause: Clause, context: Context) -> q.Query:
    summed = (
        clause.had(Ask.AMOUNT, Stat.TOTAL, Cue.TOGETHER, Verb.WORTH) or query.count or query.summary
    )
    listed = not query.groups and not summed and clause.had(Row.INVOICE, Row.BILL, State)
    groups = tuple(ITEM if g in (TRANSACTION, Dimension(By.LINK)) else g for g in query.groups)
    query = replace(query, groups=(ITEM,) if listed else groups)
    # "Unpaid invoices from March" are open today; those "at the end of March" were open then.
    days = context.days(query.period) if query.period else None
    if query.period and days and days.is_a_stretch:
        due = [verb for verb in clause.had(Verb.OPEN) if verb.says(wordings.DUE)]
        if due and clause.precedes(due[0], Cue.PERIOD):
            unfit(*due)  # "due in March" is not issued in March
        if ITEM in query.groups or query.count:
            return replace(query, filters=(*query.filters, q.Issued(query.period)), period=None)
    return query


def _levels(query: q.Query, clause: Clause, context: Context) -> q.Query:
    """A balance has no transactions: its rows are accounts, or the days on which it stood so."""
    sized = [found for found in query.filters if isinstance(found, q.Sized)]
    filters = tuple(found for found in query.filters if found not in sized)
    having = (*query.having, *(test for found in sized for test in found.tests))
    named = any(isinstance(found, q.Accounts) for found in filters) or clause.had(Verb.NET_WORTH)
    by_day = named and (query.rank or having or clause.had(Ask.WHEN))
    rows = DAY if by_day else ACCOUNT
    groups = tuple(rows if group == TRANSACTION else group for group in query.groups)
    summary = query.summary
    if summary and summary.per == TRANSACTION:
        summary = q.Summary(DAY, summary.function)
    accounts = [name for f in filters if isinstance(f, q.Accounts) for name in f.names]
    debts = {context.linker.accounts.kinds[name] for name in accounts} == {"liabilities"}
    if debts and query.measure is Measure.BALANCE and query.rank and not query.rank.by_date:
        query = replace(query, measure=Measure.OWED)  # a card's highest balance is the most owed
    of_kinds = any(group.by is By.HOLDING_METADATA for group in groups)  # units would not add up
    of_kinds |= any(q.selects_by(f, "holding") and f.values for f in filters)
    measure = Measure.WORTH if of_kinds and query.measure is Measure.BALANCE else query.measure
    return replace(
        query, measure=measure, filters=filters, having=having, groups=groups, summary=summary
    )
