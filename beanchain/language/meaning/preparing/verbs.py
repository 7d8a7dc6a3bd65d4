"""Verbs whose sense depends on who does it, and to what."""

import re
from itertools import pairwise

from msgspec.structs import replace

from beanchain.language.context import Context
from beanchain.language.en import wordings
from beanchain.language.en.periods import OPEN_ENDED
from beanchain.language.meaning.names import (
    HOLDINGS,
    account_kinds,
    is_a_payee,
    may_be_a_commodity,
)
from beanchain.language.meaning.preparing.settling import refuse, settles
from beanchain.language.senses import (
    Ask,
    Back,
    Beyond,
    Change,
    Cue,
    Extreme,
    Hint,
    Join,
    Mark,
    Noun,
    Prep,
    Previous,
    Role,
    Row,
    Sign,
    Since,
    Stat,
    State,
    Unit,
    Verb,
)
from beanchain.language.terms import NOUNS, Clause, Term, among


def _is_a_verb(term: Term) -> bool:
    return term.verbal or term.says(wordings.SPEND)


@settles(Verb.REFUNDS)
def _tax_return(clause: Clause, term: Term, context: Context) -> None:
    """Beside sales tax, a return is a form and no refund."""
    taxed = any(name.is_about("vat") for name in clause.had(Cue.NAME))
    if term.says(wordings.RETURN) and taxed:
        clause.swap(term, replace(term.meaning(Cue.NET), hints=(Hint.TAX_RETURN,)))


@settles(Verb.PAID, Verb.SPENT)
def _customers_buying(clause: Clause, term: Term, context: Context) -> None:
    """What customers buy from us is our income."""
    buyers = [noun for noun in clause.hinted(Hint.CUSTOMER) if noun.start < term.start]
    buying = Hint.BUYING in term.hints or term.says(wordings.SPEND)
    if buying and _is_a_verb(term) and any(not noun.prep for noun in buyers):
        clause.swap(term, term.meaning(Verb.EARNED))
        for from_us in (t for t in clause.had(Verb.SPENT) if t.says(wordings.FROM_US)):
            clause.remove(from_us)


@settles(Verb.PAID)
def _who_pays(clause: Clause, term: Term, context: Context) -> None:
    """ "Who paid?" and "who do we charge?" ask about income, and "who did we pay?" does not."""
    run = [*clause.earlier(term), term]
    if not run[0].is_a(Ask.WHO) or clause.had(Cue.NAME, Row) or len(clause.had(Verb)) > 1:
        return
    is_the_subject = len(term.words) == 1 and all(a.touches(b) for a, b in pairwise(run))
    they_pay = is_the_subject and {Hint.PAYING, Hint.BUYING} & set(term.hints)
    if they_pay or term.says(wordings.WE_CHARGE):
        clause.swap(term, term.meaning(Verb.EARNED))


@settles(Verb.PAID)
def _paid_in(clause: Clause, term: Term, context: Context) -> None:
    """An "in" that governs nothing is a part of the verb: "savings: what did we pay in?"."""
    held = any(account_kinds(name) == {"assets"} for name in clause.had(Cue.NAME))
    particle, period = clause.precedes(term, Prep.IN), clause.precedes(term, Cue.PERIOD)
    in_since = period and period.prep is Prep.IN and re.match(OPEN_ENDED, period.value, re.I)
    if held and (particle or in_since):
        if particle:
            clause.remove(particle)
        clause.swap(term, term.meaning(Verb.INFLOW))


@settles(Verb.SPENT)
def _invoices_from_us(clause: Clause, term: Term, context: Context) -> None:
    if term.says(wordings.FROM_US) and clause.follows(term, Row.INVOICE, Row.BILL):
        clause.swap(term, term.meaning(Verb.INVOICED))


@settles(Verb.SPENT)
def _through_an_account(clause: Clause, term: Term, context: Context) -> None:
    """We go through money. What goes through a bank account moves in it, either way."""
    name = clause.precedes(term, Cue.NAME)
    if term.says(wordings.GO_THROUGH) and name and account_kinds(name) == {"assets"}:
        if clause.follows(term, Ask.WHAT, Cue.RELATIVE, Cue.EVERYTHING):
            clause.swap(term, term.meaning(Verb.MOVEMENT), term.meaning(Stat.LIST))


@settles(Ask.WHERE)
def _where_it_stands(clause: Clause, term: Term, context: Context) -> None:
    if clause.had(Verb.BALANCE, Verb.NET_WORTH, Verb.WORTH, Verb.OWED):
        clause.swap(term, term.meaning(Ask.WHAT))


@settles(Verb.TRANSFER, Verb.MOVEMENT)
def _how_it_moved(clause: Clause, term: Term, context: Context) -> None:
    """Money moves between accounts. Spending that moves, changes."""
    if clause.had(Verb.SPENT, Verb.EARNED, Verb.PROFIT) or clause.had(Stat.SHARE):
        if clause.playing(Role.LY):
            clause.swap(term, term.meaning(Stat.TREND))
        elif clause.had(Cue.PERIOD) and not any(
            account_kinds(t) & set(HOLDINGS) for t in clause.terms
        ):
            clause.swap(term, term.meaning(Change.ANY))


@settles(Verb.SETTLED)
def _been_paid(clause: Clause, term: Term, context: Context) -> None:
    if clause.had(Ask.WHEN) or (term.says(wordings.BEEN_PAID) and clause.had(Ask.WHAT, Ask.AMOUNT)):
        clause.swap(term, replace(term, sense=Verb.PAID, hints=(Hint.PAYING,)))


@settles(Verb.BALANCE)
def _left_an_account(clause: Clause, term: Term, context: Context) -> None:
    """What "left checking" went out of it."""
    name = clause.precedes(term, Cue.NAME)
    if term.says(wordings.LEFT) and name and not name.prep and not clause.follows(term, Ask.WHAT):
        clause.swap(term, replace(term, sense=Verb.OUTFLOW, hints=()))


@settles(Since.UNTIL)
def _up_to(clause: Clause, term: Term, context: Context) -> None:
    if not [t for t in clause.later(term) if not t.is_a(Mark, Cue.NOW)]:  # "what is it up to?"
        clause.swap(term, term.meaning(Verb.BALANCE))


@settles(Extreme.LATEST)
def _latest_level(clause: Clause, term: Term, context: Context) -> None:
    """The latest balance is the balance."""
    if clause.precedes(term, Verb.BALANCE, Verb.WORTH, Verb.NET_WORTH):
        clause.swap(term, term.meaning(Cue.NOW))


@settles(Stat.COUNT)
def _busiest_for_sales(clause: Clause, term: Term, context: Context) -> None:
    """The busiest month has the most transactions, and the busiest for sales the highest sales."""
    sums = clause.had(Verb.EARNED, Verb.SPENT)
    sums += (name for name in clause.had(Cue.NAME) if name.says(wordings.SALE))
    if any(each.prep is Prep.FOR for each in sums) and term.says(wordings.BUSIEST):
        clause.remove(term)


@settles(Verb.SPENT, Verb.PAID)
def _spent_on_what(clause: Clause, term: Term, context: Context) -> None:
    """ "What did we spend it on?" asks for the categories, and "… most on?" for the top one."""
    if not (_is_a_verb(term) and clause.had(Ask.WHAT)) or clause.had(*NOUNS, Stat, Ask.AMOUNT):
        return
    spans = [t for t in clause.had(Cue.PERIOD) if context.days(t.value).unit not in ("day", "")]
    stranded = clause.had(Prep.ON) + [period for period in spans if period.prep is Prep.ON]
    if not stranded or any(name.prep is Prep.ON for name in clause.had(Cue.NAME)):
        return
    asked, most = clause.had(Ask.WHAT)[0], clause.first(Extreme)
    if most is None:
        clause.swap(term, term, term.meaning(Stat.BREAKDOWN))
    elif most.says(wordings.BARE_MOST) and asked.start < term.start:
        clause.swap(asked, asked, replace(asked.meaning(Noun.CATEGORY), role=Role.WHICH))


@settles(Verb.HELD)
def _held_and_worth(clause: Clause, term: Term, context: Context) -> None:
    """ "What do we hold, and what is each worth?" asks for the value of each holding."""
    worth = clause.first(Verb.WORTH)
    if worth and clause.follows(term, Ask.WHAT, Cue.HABIT) and clause.had(Join.AND):
        if context.catalog.holdings and not clause.had(Verb.OWED, Extreme):
            for echo in clause.had(Cue.EACH, Back.THING, Join.AND, Verb.BALANCE, Noun.HOLDING):
                clause.remove(echo)
            clause.swap(term, replace(term.meaning(Noun.HOLDING), role=Role.BY))


@settles(Change.ANY)
def _changed_period_by_period(clause: Clause, term: Term, context: Context) -> None:
    """How a figure "changed year by year" is told by its row for each year."""
    series = [unit for unit in clause.had(Unit) if unit.role is Role.LY]
    if series and clause.terms[0].says(wordings.HOW) and len(clause.had(Cue.PERIOD)) < 2:
        clause.swap(term, term.meaning(Stat.TREND))


@settles(Change, Ask.WHAT)
def _how_a_holding_did(clause: Clause, term: Term, context: Context) -> None:
    """A holding that "goes up" does so in price, and how it "did" is its return."""
    named = clause.had(Cue.NAME)
    held = len(named) == 1 and may_be_a_commodity(named[0])
    if not held or clause.had(Verb, Cue.UNITS, Cue.TOPIC, Noun, Row, Stat.COUNT):
        return
    if term.is_a(Change):
        ours = clause.had(Ask.AMOUNT) and term.says(wordings.EITHER_WAY)
        clause.swap(
            term, *([term.meaning(Verb.GAIN)] if ours else [term, term.meaning(Verb.PRICE)])
        )
    elif term.says(wordings.HOW) and not clause.had(Change):
        clause.swap(term, term.meaning(Cue.TOPIC, "return_on"))


@settles(Cue.CURRENCY)
def _a_rate_of_exchange(clause: Clause, term: Term, context: Context) -> None:
    """ "EUR to GBP", with nothing else, is a price."""
    other = clause.precedes(term, Cue.CURRENCY)
    rest = [t for t in clause.terms if not t.is_a(Cue.CURRENCY, Cue.PERIOD, Ask.WHAT, Mark)]
    if other and not rest:
        clause.swap(term, term.meaning(Verb.PRICE), term)


@settles(Verb.INFLOW)
def _money_that_was_lent(clause: Clause, term: Term, context: Context) -> None:
    """In "what is left of what I lent Sam", the lending only says which money it is."""
    if Hint.LENDING in term.hints and len(clause.had(Verb)) > 1:
        clause.remove(term)


@settles(Verb.EARNED)
def _sales_of_a_holding(clause: Clause, term: Term, context: Context) -> None:
    held = any(map(may_be_a_commodity, clause.had(Cue.NAME)))
    if held and term.says(wordings.PROCEEDS) and not clause.had(Cue.TOPIC):
        clause.swap(term, term.meaning(Cue.TOPIC, "sold"), term)


@settles(Verb.SPENT)
def _which_costs_changed(clause: Clause, term: Term, context: Context) -> None:
    """It is categories that go up and down, and not single purchases."""
    if term.plural and clause.follows(term, Ask.WHICH, Ask.WHAT) and clause.had(Change):
        if not clause.had(Noun, Cue.NAME, Cue.TOPIC):
            clause.swap(term, replace(term.meaning(Noun.CATEGORY), role=Role.WHICH), term)


@settles(Cue.TOPIC)
def _when_payments_stopped(clause: Clause, term: Term, context: Context) -> None:
    if term.value == "stopped" and clause.had(Ask.WHEN) and clause.had(Cue.NAME):
        clause.swap(term, term.meaning(Extreme.LATEST), term.meaning(Verb.PAID))


@settles(Change.UP)
def _when_it_went_up(clause: Clause, term: Term, context: Context) -> None:
    """It is a price that goes up on a day, or at a firm with no periods to compare."""
    named = clause.had(Cue.NAME)
    at_a_firm = named and all(map(is_a_payee, named))
    ever = at_a_firm and clause.had(Cue.INVERTED) and not clause.had(Cue.PERIOD, Previous)
    if named and (ever or clause.had(Ask.WHEN)) and not clause.had(Verb, Extreme):
        clause.swap(term, term.meaning(State.DEARER))


@settles(Sign)
def _and_how_much(clause: Clause, term: Term, context: Context) -> None:
    """ "Did we make a profit, and how much?" is answered by the figure, whatever its sign."""
    asked = among(clause.later(term), Ask.AMOUNT, Ask.WHAT)
    if asked and clause.had(Cue.INVERTED) and clause.follows(term, Verb.PROFIT):
        clause.remove(term)


@settles(Cue.OBLIGED)
def _obliged(clause: Clause, term: Term, context: Context) -> None:
    """What "should be listed" is a request. What "should be paid" has not been."""
    verbs = clause.precedes(term, Verb)
    costs = [name for name in clause.had(Cue.NAME) if account_kinds(name) != {"assets"}]
    of_things = clause.had(Ask.AMOUNT, Ask.WHAT) and any(name.prep for name in costs)
    if (verbs or (of_things and not clause.had(Verb))) and not clause.had(Verb.OPEN):
        raise refuse(term.meaning(Beyond.DUTY))
    clause.remove(term)


@settles(Cue.ALLOTTED)
def _allotted(clause: Clause, term: Term, context: Context) -> None:
    """Where there are budgets, what was "allocated to food" may be its budget."""
    if context.has_budgets and context.settle(term.text, ["the budget", "what was booked"]) == 0:
        clause.swap(term, term.meaning(Cue.TOPIC, "budget"))
    else:
        clause.remove(term)


@settles(Verb.HELD)
def _available(clause: Clause, term: Term, context: Context) -> None:
    """What is available in a bank account is its balance. On a card it is not."""
    owed = any("liabilities" in account_kinds(name) for name in clause.had(Cue.NAME))
    if Hint.AVAILABLE in term.hints and owed:
        raise refuse(term.meaning(Beyond.CREDIT_LIMIT))
