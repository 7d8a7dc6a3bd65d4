"""Is the measure the one that was meant, with the money going the way that was said?"""

from beanchain.language.en import wordings
from beanchain.language.meaning.doubts.register import check, is_level
from beanchain.language.meaning.names import account_kinds
from beanchain.language.senses import (
    Ask,
    Back,
    Cue,
    Extreme,
    Hint,
    Noun,
    Prep,
    Row,
    Stat,
    Verb,
)
from beanchain.language.terms import Clause, Term
from beanchain.query.dimensions import PAYEE, TRANSACTION
from beanchain.query.measures import Measure
from beanchain.query.tree import (
    AccountFilter,
    Accounts,
    Alongside,
    OneOf,
    Query,
    leaves,
)


@check
def _customers_as_shops(query: Query, clause: Clause) -> list[Term]:
    """The payees of our spending are not our customers."""
    of_payees = query.measure is Measure.SPENT and PAYEE in query.dimensions and not query.filters
    asked = [t for t in clause.hinted(Hint.CUSTOMER) if t.plural or t.role or t.prep is Prep.BY]
    asked = [term for term in asked if term.prep in (None, Prep.BY)]
    return asked if of_payees else []


@check
def _others_buying(query: Query, clause: Clause) -> list[Term]:
    """What "they bought" is not what we spent."""
    verbs = [term for term in clause.hinted(Hint.BUYING) if term.verbal]
    return [
        t for t in verbs if (who := clause.follows(t, Cue.FILTER, Back.THING)) and who.touches(t)
    ]


@check
def _whole_ledger(query: Query, clause: Clause) -> list[Term]:
    """All credits of all time are more likely a word misread, as in "my credit"."""
    narrowed = (
        query.measure.kinds or query.measure.roles or query.filters or query.groups or query.count
    )
    return [] if narrowed or clause.had(Stat.TOTAL, Cue.PERIOD) else clause.had(Verb)


@check
def _then_or_now(query: Query, clause: Clause) -> list[Term]:
    """In "he borrowed in May, what is still owed", May is not the day of the balance."""
    now, periods = clause.had(Cue.NOW), clause.had(Cue.PERIOD)
    apart = (
        now and periods and any(periods[0].start < t.start < now[0].start for t in clause.had(Ask))
    )
    if query.measure.level and query.period and apart:
        return now
    over_time = not query.period and any(group.is_time for group in query.groups)
    return now if over_time and not query.measure.level and not query.rank else []


@check
def _entries_of_a_level(query: Query, clause: Clause) -> list[Term]:
    """A balance has no entries to list, and a net worth no payee."""
    if not is_level(query):
        return []
    of_payees = any(isinstance(f, OneOf) and f.field == "merchant" for f in query.filters)
    if of_payees and clause.had(Verb.NET_WORTH):
        return clause.had(Cue.NAME)
    return [term for term in clause.had(Row.TRANSACTION) if term.plural and clause.had(Stat.LIST)]


@check
def _where_income_went(query: Query, clause: Clause) -> list[Term]:
    """Income comes from somewhere. Where it went is a question about spending."""
    named = query.measure is Measure.EARNED and clause.had(Cue.NAME)
    came = clause.had(Verb, Prep.FROM, Extreme) or any(t.prep is Prep.FROM for t in clause.terms)
    return clause.had(Ask.WHERE) if named and not came else []


@check
def _paying_is_no_balance(query: Query, clause: Clause) -> list[Term]:
    """Neither "hours used this year" nor "what we paid for our shares" is one."""
    of_units = query.measure is Measure.BALANCE and not query.groups
    return clause.had(Verb.PAID) if of_units and (query.period or clause.had(Cue.UNITS)) else []


@check
def _whole_root_by_a_word(query: Query, clause: Clause) -> list[Term]:
    """What moved in all the assets together is seldom what "assets" asks for."""
    roots = [n for f in query.filters if isinstance(f, Accounts) for n in f.names if ":" not in n]
    implied = query.measure is Measure.MOVEMENT and not clause.had(Verb, Row.TRANSACTION, Stat.LIST)
    return clause.had(Cue.NAME) if roots and implied else []


@check
def _converted_of_a_count(query: Query, clause: Clause) -> list[Term]:
    return (
        clause.had(Cue.CONVERT)
        if not query.currency and not query.measure.valuation and not clause.had(Cue.FILTER)
        else []
    )


@check
def _someone_elses_doing(query: Query, clause: Clause) -> list[Term]:
    """What "my employer put in" is not all that came in."""
    doers = [t for t in clause.had(Noun.PAYEE) if not t.plural and clause.precedes(t, Verb.INFLOW)]
    return [term for term in doers if not term.role and not clause.beside(term, Cue.NAME)]


@check
def _raising_is_no_spending(query: Query, clause: Clause) -> list[Term]:
    raised = [verb for verb in clause.had(Verb.SENT) if verb.says(wordings.RAISE)]
    return raised if query.measure is Measure.SPENT else []


@check
def _making_is_no_spending(query: Query, clause: Clause) -> list[Term]:
    """We make payments and get bills, but how much we make or get is not what something cost."""
    if query.measure is not Measure.SPENT:
        return []
    got = clause.had(Verb.GOT)
    if clause.had(Verb.SPENT):
        return [verb for verb in got if verb.says(wordings.MAKE) and clause.follows(verb, Ask)]
    alone = len(clause.had(Verb)) == 1 and not clause.had(Row)
    return [verb for verb in got if alone and clause.follows(verb, Ask.AMOUNT)]


@check
def _one_of_many_bills(query: Query, clause: Clause) -> list[Term]:
    """ "How much is my phone bill" asks for the usual one, and not for all that there ever were."""
    rows = [row for row in clause.had(Row.BILL, Row.PAYMENT) if not row.plural]
    of_an_account = query.filters and all(isinstance(f, Accounts) for f in query.filters)
    shaped = query.period or query.groups or query.summary or query.count
    told = clause.had(Verb, Stat, Cue.EVER, Cue.SO_FAR, Cue.TOGETHER) or any(r.prep for r in rows)
    return rows if of_an_account and not (shaped or told or query.measure.level) else []


@check
def _losing_is_no_spending(query: Query, clause: Clause) -> list[Term]:
    """Money is lost to fees, but not all that is spent is lost."""
    lost = [verb for verb in clause.had(Verb.PAID) if verb.says(wordings.LOSE)]
    return lost if not query.filters else []


@check
def _things_that_we_have(query: Query, clause: Clause) -> list[Term]:
    """How many cards or children we have is neither a balance nor a number of payments."""
    counted = [t for t in clause.had(Cue.NAME) if t.plural and clause.follows(t, Stat.COUNT)]
    counted = [name for name in counted if account_kinds(name) & {"liabilities", "expenses"}]
    if not clause.had(Verb.HELD) or query.period:
        return []
    return counted if query.count in (None, TRANSACTION) and not clause.had(Row, Cue.UNITS) else []


@check
def _paying_the_bank(query: Query, clause: Clause) -> list[Term]:
    """What we "pay the bank" is not all that we pay from it."""
    paid_from = all(isinstance(found, Alongside) for found in query.filters)
    if query.measure is not Measure.SPENT or not paid_from:
        return []
    paid = [name for name in clause.had(Cue.NAME) if clause.follows(name, Verb.PAID)]
    return [name for name in paid if name.definite and not name.prep and clause.hinted(Hint.PAYING)]


@check
def _price_of_an_asset(query: Query, clause: Clause) -> list[Term]:
    """What we "paid for the house" may be its price, and not what it has cost to run."""
    if query.measure is not Measure.SPENT or query.period or not clause.hinted(Hint.PAYING):
        return []
    things = [name for name in clause.had(Cue.NAME) if name.prep is Prep.FOR]
    return things if all(account_kinds(name) == {"assets"} for name in things) else []


@check
def _one_side_of_any_account(query: Query, clause: Clause) -> list[Term]:
    """Every transaction has debits, so money moves "in" or "back" only in a named account."""
    placed = any(isinstance(leaf, AccountFilter) for f in query.filters for leaf in leaves(f))
    moved = clause.had(Verb.INFLOW, Verb.OUTFLOW, Verb.REPAID, Verb.TRANSFER)
    nested = clause.had(Cue.FILTER) or query.groups
    return moved if query.measure.side and not (query.measure.kinds or placed or nested) else []
