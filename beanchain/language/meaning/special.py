"""Figures that are not a sum of postings: prices, days to pay, unpaired legs."""

from msgspec.structs import replace

from beanchain.books import Role
from beanchain.errors import Declined
from beanchain.language.context import Context
from beanchain.language.meaning.bank_statements import against_statement
from beanchain.language.meaning.names import best_links
from beanchain.language.meaning.queries import read_query, require_all_used
from beanchain.language.meaning.times import read_period
from beanchain.language.senses import (
    Ask,
    Bank,
    Change,
    Cue,
    Extreme,
    Hint,
    Noun,
    Row,
    Since,
    Stat,
    State,
    Unit,
    Verb,
)
from beanchain.language.terms import Clause, Term, unfit
from beanchain.query.dimensions import TRANSACTION
from beanchain.query.measures import Measure
from beanchain.query.tree import (
    DaysToSettle,
    Figure,
    OfRole,
    Price,
    PriceChange,
    Query,
    Unpaired,
)

PAIRING_DAYS = 7


def read_special(terms: list[Term], context: Context) -> Figure | None:
    for cue, reader in (
        (Bank.STATEMENT, against_statement),
        (State.UNPAIRED, _unpaired),
        (Ask.DURATION, _days_to_settle),
        (Verb.PRICE, _price),
    ):
        clause = Clause(terms)
        if clause.had(cue) and (figure := reader(clause, context)):
            return figure
    return None


def _unpaired(clause: Clause, context: Context) -> Unpaired:
    cue = clause.take(State.UNPAIRED)[0]
    clause.take(Verb.TRANSFER, Verb.GOT, Verb.SENT, Stat.LIST, Ask.WHICH)
    if not clause.had(Cue.NAME) and not context.catalog.books.having(Role.CLEARING):
        raise Declined("The question names no account to look for unpaired legs in.", "Name one.")
    query = read_query([*clause, cue.meaning(Verb.MOVEMENT), cue.meaning(Stat.LIST)], context)
    filters = query.filters if clause.had(Cue.NAME) else (OfRole((Role.CLEARING,)), *query.filters)
    context.note(f"a leg is paired by the opposite amount, at most {PAIRING_DAYS} days apart")
    return Unpaired(Query(Measure.MOVEMENT, filters, query.period), PAIRING_DAYS)


def _days_to_settle(clause: Clause, context: Context) -> DaysToSettle:
    cue = clause.take(Ask.DURATION)[0]
    if not clause.had(Row.INVOICE, Row.BILL, Cue.NAME) + clause.hinted(
        Hint.CUSTOMER, Hint.SUPPLIER
    ):
        unfit(cue)
    average = bool(clause.take(Stat.AVERAGE))
    clause.take(
        Verb.SETTLED, Verb.PAID, Verb.EARNED, Since.UNTIL, Since.AFTER, Unit.DAY, Row.PAYMENT
    )
    query = read_query([*clause, cue.meaning(Row.INVOICE)], context)
    if query.measure not in (Measure.DEBITS, Measure.CREDITS):
        unfit(cue)
    return DaysToSettle(replace(query, groups=(TRANSACTION,)), average)


def _price(clause: Clause, context: Context) -> Price | PriceChange | None:
    names = clause.take(Cue.NAME)
    held = [k.label for term in names for k in best_links(term) if k.sort == "commodity"]
    codes = [*held, *(term.value for term in clause.take(Cue.CURRENCY))]
    if len(held) != len(names) or len(held) > 1 or len(codes) not in (1, 2):
        return None
    clause.take(Verb.PRICE, Extreme.LATEST, Cue.UNITS, Noun.HOLDING)
    changed = clause.take(Change)
    clause.take(*((Stat.SHARE, Verb.TRANSFER) if changed else ()))
    period, others = read_period(clause, context, level=not changed)
    require_all_used(clause)
    quote = codes[1] if len(codes) > 1 else context.catalog.home_currency
    if others or quote in (None, codes[0]):
        return None
    return (PriceChange if changed else Price)(codes[0], str(quote), period)
