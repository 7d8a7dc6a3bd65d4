"""One query from one clause: its shape, measure, filters, period and currency."""

from dataclasses import replace

from beanchain.planners.builtin import intent
from beanchain.planners.builtin.intent import (
    ACCOUNT,
    ITEM,
    TRANSACTION,
    Accounts,
    Alongside,
    Average,
    Dimension,
    Filter,
    Measure,
    Not,
    OneOf,
    Query,
    Sized,
)
from beanchain.planners.builtin.reading.context import Context
from beanchain.planners.builtin.reading.dimensions import placed, trip_filter
from beanchain.planners.builtin.reading.filters import combine_names, read_filters
from beanchain.planners.builtin.reading.measures import read_measure
from beanchain.planners.builtin.reading.negation import negated
from beanchain.planners.builtin.reading.refusals import cannot_place, require_all_used
from beanchain.planners.builtin.reading.shapes import Shape, read_shape
from beanchain.planners.builtin.reading.times import join_years, read_period
from beanchain.planners.builtin.terms import Clause, Term


def read_query(clause: Clause, context: Context, default: Measure | None = None) -> Query:
    clause = clause.without(())
    join_years(clause, context)
    combine_names(clause, context)
    measured = read_measure(clause, context, default)
    measure = measured.measure
    if measure.stock and not measure.open_items:  # "how many shares" counts no rows
        for cue in clause.all("stat.count"):
            clause.use(cue if clause.precedes(cue, "units", "name", "currency") else None)
        clause.take("units")
    shape = read_shape(clause, context)
    period, filters = read_period(clause, context, measure.stock)
    currency, kept = _currency(clause, measure)
    filters = [*read_filters(clause, measured, context), *kept, *filters]
    filters += _trips(clause, shape, context)
    only = tuple(dict.fromkeys(term.value for term in clause.take("only")))
    if "duplicate" in only:
        clause.take("anaphor.day", "number")
    _spare_nouns(clause, measure)
    if shape.groups or measure.open_items:
        clause.take("by.each")
    require_all_used(clause)
    groups = [placed(group, filters, context) for group in shape.groups]
    rank = shape.rank and replace(shape.rank, within=tuple(placed(g, filters, context) for g in shape.rank.within))
    if rank and shape.judged:
        good_when_high = measure not in (intent.SPENT, intent.OWED, intent.PAYABLE)
        rank = replace(rank, highest=(shape.judged == "best") == good_when_high)
        context.note(f"{shape.judged} = {'highest' if rank.highest else 'lowest'} {measure.name}")
    query = Query(
        measure=measure,
        filters=(*filters, *([Sized(tuple(shape.sized))] if shape.sized else [])),
        period=period,
        groups=tuple(groups),
        count=shape.count and placed(shape.count, filters, context),
        average=shape.average,
        having=tuple(shape.having),
        rank=rank,
        currency=currency,
        running=shape.running,
        pivot=shape.pivot,
        only=tuple(name for name in only if name != "same"),
        tally=shape.tally,
    )
    return _for_stocks(_for_wallets(query), clause) if measure.stock else _for_wallets(query)


def selects(clause: Clause, currency: Term) -> bool:
    """ "Billed in euros" picks the postings in euros; a plain "in euros" converts them all."""
    verb = clause.follows(currency, "denominated", "measure.invoiced", "measure.paid", "measure.held", skipping=("prep.in",))
    return verb is not None and (verb.is_a("denominated") or verb.text.lower().endswith(("ed", "paid", "held")) and not clause.had("convert"))


def _currency(clause: Clause, measure: Measure) -> tuple[str | None, list[Filter]]:
    """The currency to convert to, and filters for those that only select."""
    target: str | None = None
    filters: list[Filter] = []
    for term in clause.all("currency"):
        cue = negated(clause, term)
        converts = clause.follows(term, "prep.in", "prep.to", "prep.into", "convert", "extreme", "change", "worth")
        converts = converts or not measure.stock and clause.after(term, "break") is None and clause.follows(term, "break", "period")
        held_in = selects(clause, term)
        clause.use(term, cue, clause.follows(term, "denominated", skipping=("prep.in",)))
        if (converts or measure.valuation and not clause.had("measure.held")) and not held_in and not cue:
            if target not in (None, term.phrase):
                cannot_place(clause, term)
            target = term.phrase
        else:
            found = OneOf("currency", (term.phrase,))
            filters.append(Not(found) if cue else found)
    return target, filters


def _trips(clause: Clause, shape: Shape, context: Context) -> list[Filter]:
    """Grouping by trip keeps to the trips' tags. "The trip" must be the only one."""
    dimensions = (*shape.groups, shape.count, shape.average and shape.average.per)
    terms = [term for term in clause.terms if term.is_a("dim.trip")]
    if Dimension("trip") in dimensions:
        return [trip_filter(terms[0], context)]
    filters: list[Filter] = []
    for term in clause.take("dim.trip"):
        if clause.follows(term, "name") or clause.precedes(term, "prep.to"):
            if term.plural or shape.count or shape.average or shape.rank:
                continue  # a trip to a shop is a transaction
            cannot_place(clause, term)
        travel = context.linker.accounts.of_concept("travel", "expenses")
        cue = negated(clause, term)
        clause.use(cue)
        if travel and (term.plural or not context.linker.trips()) and term.words != ("trip",):
            found: Filter = Accounts(tuple(travel))
            context.note(f"{term.text} = {', '.join(travel)}")
        else:
            found = trip_filter(term, context)
            assert isinstance(found, OneOf)
            tags = [f"#{tag}" for tag in found.values]
            if not term.plural and len(tags) > 1:
                found = OneOf("tags", (found.values[context.settle(term.text, tags)],))
            context.note(f"{term.text} = {', '.join(f'#{tag}' for tag in found.values)}")
        filters.append(Not(found) if cue else found)
    return filters


def _spare_nouns(clause: Clause, measure: Measure) -> None:
    """Nouns that only repeat what the measure or a name has said."""
    clause.take("dim.invoice", "tax.without") if measure != intent.ACTIVITY else None
    for term in clause.all("dim.payee"):
        clause.use(term if clause.follows(term, "prep", skipping=("all", "party")) else None)
    for term in clause.all("dim.payee", "dim.holding", "dim.category", "dim.link", "units", "stat.share"):
        beside = clause.follows(term, "name") or clause.precedes(term, "name", skipping=("prep.of",))
        if term.is_a("stat.share") and not (term.plural and beside):
            continue
        if beside or clause.precedes(term, "party") or term.is_a("dim.holding") and measure.stock:
            clause.use(term)


def _for_wallets(query: Query) -> Query:
    """ "Which card" groups balances by account, and spending by the account that paid."""
    wallet = Dimension("wallet")
    if wallet in query.groups and not any(isinstance(f, Alongside) for f in query.filters):
        return replace(query, groups=tuple(ACCOUNT if g == wallet else g for g in query.groups))
    return query


def _for_stocks(query: Query, clause: Clause) -> Query:
    """A level has no transactions: its rows are open items, or the days on which it stood so."""
    if query.measure.open_items:
        listed = not query.groups and not clause.had("ask.amount", "stat.total", "together")
        listed = listed and not query.count and not query.average and clause.had("dim.invoice", "dim.bill", "only")
        groups = tuple(ITEM if g in (TRANSACTION, Dimension("link")) else g for g in query.groups)
        return replace(query, groups=(ITEM,) if listed else groups)
    sized = [f for f in query.filters if isinstance(f, Sized)]
    filters = tuple(f for f in query.filters if f not in sized)
    having = (*query.having, *(test for found in sized for test in found.tests))
    timeless = query.rank or having or clause.had("ask.when")
    rows = Dimension("day") if timeless and any(isinstance(f, Accounts) for f in filters) else ACCOUNT
    groups = tuple(rows if group == TRANSACTION else group for group in query.groups)
    average = query.average
    if average and average.per == TRANSACTION:
        average = Average(Dimension("day"), average.function)
    return replace(query, filters=filters, having=having, groups=groups, average=average)
