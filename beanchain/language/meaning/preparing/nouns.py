"""Nouns and names that lean on their neighbours."""

from dataclasses import replace as changed

from msgspec.structs import replace

from beanchain.books import Role as AccountRole
from beanchain.books.vocabulary import names
from beanchain.language.context import Context
from beanchain.language.en import wordings
from beanchain.language.linking.link import Fit
from beanchain.language.meaning.names import (
    HOLDINGS,
    account_kinds,
    best_links,
    is_a_fund,
    is_vague,
)
from beanchain.language.meaning.preparing.settling import settles
from beanchain.language.senses import (
    Ask,
    Back,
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
    Unit,
    Verb,
)
from beanchain.language.terms import Clause, Term, Unfit, among, unfit
from beanchain.query.tree import OneOf

_ASKED_OF = {wordings.DEBTOR: Verb.RECEIVABLE, wordings.CREDITOR: Verb.OWED}
_OWING = (Verb.OWED, Verb.RECEIVABLE, Verb.OPEN, Verb.INVOICED)


@settles(Cue.TOPIC)
def _a_share_of_the_budget(clause: Clause, term: Term, context: Context) -> None:
    if term.value == "budget" and clause.had(Stat.SHARE):
        if not context.has_budgets:
            context.note(f'this ledger has no budget, so "{term.text}" is what was spent')
            clause.swap(
                term, *([] if clause.follows(term, Cue.NAME) else [term.meaning(Verb.SPENT)])
            )


@settles(Cue.NAME)
def _interest_on_a_debt(clause: Clause, term: Term, context: Context) -> None:
    """Beside a loan or a card, interest is an expense."""
    debts = [name for name in clause.had(Cue.NAME) if account_kinds(name) == {"liabilities"}]
    costs = [link for link in term.links if link.kind != "income"]
    if term.is_about("interest") and costs and debts:
        clause.swap(term, term.linked(costs))


@settles(Row.OCCASION)
def kind_of_purchase(clause: Clause, term: Term, context: Context) -> None:
    """ "Train tickets" are transactions of a name. "Tickets" alone would have to be the name."""
    named = clause.beside(term, Cue.NAME)
    owners = [name for name in named if name.is_possessive]
    if Hint.SPECIFIC in term.hints and named and named == owners:  # "Sam's lessons"
        if all(link.sort == "meta" for name in owners for link in best_links(name)):
            unfit(term)
    if Hint.SPECIFIC in term.hints and not named:
        placed = term.role or term.prep or term.definite or term.plural or clause.had(Stat.AVERAGE)
        if term.prep is Prep.ON or not placed or not clause.had(Cue.NAME, Back):
            unfit(term)
    if Hint.SPECIFIC in term.hints and term.role is Role.BY:
        unfit(term)
    if term.prep is Prep.ON and term.plural and not named:
        if not clause.had(Cue.LIMIT, State, Verb.OPEN, Cue.NAME):
            unfit(term)


@settles(Noun.PAYEE, Noun.TRIP)
def _a_visit(clause: Clause, term: Term, context: Context) -> None:
    """After a name, "shops" and "trips" are visits to it."""
    if not {Hint.SHOPPING, Hint.JOURNEY} & set(term.hints) or term.role in (Role.WHICH, Role.BY):
        return
    following = clause.precedes(term, Cue.NAME)
    if clause.precedes(term, Cue.RELATIVE) and not term.plural:
        return
    place = clause.beside(term, Cue.NAME) or (following and following.prep is Prep.TO)
    several = term.plural or term.role is Role.ANY or clause.had(Stat.AVERAGE, Stat.COUNT, Extreme)
    if place and several and (Hint.JOURNEY in term.hints or not term.says(wordings.STORE)):
        clause.swap(term, replace(term, sense=Row.OCCASION))


@settles(Cue.NUMBER)
def _all_of_so_many(clause: Clause, term: Term, context: Context) -> None:
    """ "The two cards" are all the cards, if there are two. So are "the four quarters"."""
    if term.role is not Role.HOW_MANY or clause.had(Extreme):
        return
    unit = clause.precedes(term, Unit.QUARTER, Unit.MONTH)
    years = [t for t in clause.had(Cue.PERIOD) if context.days(t.value).unit.endswith("year")]
    if unit and years and term.number == (4 if unit.is_a(Unit.QUARTER) else 12):
        clause.remove(term)
        clause.swap(unit, replace(unit, role=Role.EACH))
    elif key := clause.precedes(term, Noun.KEY):
        if term.number == len(context.catalog.meta.get(key.value, ())):
            clause.remove(term)
    elif name := clause.precedes(term, Cue.NAME):
        found = [link.label for link in best_links(name) if link.sort == "account"]
        below = [child for label in found for child in context.linker.accounts.children(label)]
        if term.number in (len(found), len(below)):
            clause.swap(term, term.meaning(Cue.ALL))


@settles(Cue.NAME)
def _said_twice(clause: Clause, term: Term, context: Context) -> None:
    """ "Debtors (1400)" names one thing. So does "legal fees"."""
    mine = {link.filter for link in best_links(term)}
    earlier = among(clause.earlier(term), Cue.NAME)
    same = [name for name in earlier if mine & {link.filter for link in name.links}]
    marks = among(clause.earlier(term), Mark)
    in_brackets = bool(marks) and marks[-1].is_a(Mark.BRACKET)
    if same and ((in_brackets and same[0].start < marks[-1].start) or same[0].touches(term)):
        if joint := clause.follows(term, Join.AND):
            clause.remove(joint)
        links = tuple(link for link in same[0].links if link.filter in mine)
        clause.swap(same[0], replace(same[0], links=links, role=same[0].role or term.role))
        clause.remove(term)
    elif term.says(wordings.FEE) and earlier and earlier[-1].touches(term):
        if account_kinds(earlier[-1]) == {"expenses"}:
            clause.swap(earlier[-1], replace(earlier[-1], role=term.role, plural=term.plural))
            clause.remove(term)


@settles(Noun.CATEGORY)
def _the_category_of_that_name(clause: Clause, term: Term, context: Context) -> None:
    name = clause.follows(term, Cue.NAME)
    if (
        name
        and name.touches(term)
        and not term.plural
        and term.role is None
        and not name.says(wordings.EXPENSE)
    ):
        clause.remove(term)


@settles(Cue.TAGGED)
def _tagged_event(clause: Clause, term: Term, context: Context) -> None:
    if clause.precedes(term, Noun.TAG, Noun.TRIP):
        clause.remove(term)


@settles(Cue.NAME)
def _all_of_a_tax_return(clause: Clause, term: Term, context: Context) -> None:
    """ "VAT for Q1", or that "on sales and on purchases", is the one less the other."""
    links, others = best_links(term), clause.had(Verb, Cue.NET, Row, Stat.LIST, Join, Cue.VERSUS)
    both_sides = clause.had(Verb.EARNED) and clause.hinted(Hint.RECEIPT) and clause.had(Join.AND)
    echoes = among(others, Verb.EARNED, Verb.PAID, Row.OCCASION, Join.AND) if both_sides else []
    accounts = context.linker.accounts
    taxed = links and all(accounts.has_role(link.label, AccountRole.SALES_TAX) for link in links)
    if not taxed or term.concepts != {"=vat"} or len(clause.had(Cue.NAME)) > 1:
        return
    days = [context.days(period.value) for period in clause.had(Cue.PERIOD)]
    if len(days) == 1 and days[0].is_a_stretch and others == echoes:
        for echo in echoes:
            clause.remove(echo)
        sales, purchases = (replace(term, words=(side, "vat")) for side in ("output", "input"))
        clause.swap(term, sales, term.meaning(Join.MINUS), purchases)


@settles(State.UNINVESTED)
def _uninvested_cash(clause: Clause, term: Term, context: Context) -> None:
    """The word "cash" beside it is no account of that name."""
    for name in clause.had(Cue.NAME):
        if name.says(wordings.CASH):
            clause.remove(name)
    for money in (verb for verb in clause.had(Verb.INFLOW) if verb.says(wordings.MONEY_IN)):
        clause.remove(money)
    if not clause.had(Verb):
        clause.swap(term, term, term.meaning(Verb.BALANCE))


@settles(Cue.NOT)
def _missing_receipts(clause: Clause, term: Term, context: Context) -> None:
    """It is purchases that lack a receipt."""
    keys = [key for key in among(term.inner, Noun.KEY) if names().listed("receipt_keys", key.value)]
    verbs = [verb for verb in clause.had(Verb) if not (verb.is_a(Verb.SPENT) and verb.plural)]
    if keys and not verbs and not clause.had(Row, Stat.TOTAL, Ask.AMOUNT, Noun, Unit):
        purchases = replace(term.meaning(Row.OCCASION), plural=True, hints=(Hint.RECEIPT,))
        counted = clause.had(Stat.COUNT)
        clause.swap(term, purchases, *([] if counted else [term.meaning(Stat.LIST)]), term)


@settles(Noun.PAYEE)
def _payers_of_one_kind(clause: Clause, term: Term, context: Context) -> None:
    """Donors are those who paid donations, and members those who paid dues."""
    concept = wordings.PAYERS_OF.get(term.words[-1])
    if not concept or any(account_kinds(name) for name in clause.had(Cue.NAME)):
        return
    accounts = context.linker.accounts
    if len(found := accounts.of_concept(concept, "income")) == 1 and not clause.had(*_OWING):
        link = accounts.link(found[0], Fit.SYNONYM)
        clause.swap(term, replace(term.meaning(Cue.NAME), links=(link,)), term)


@settles(Noun.KEY)
def _their_key(clause: Clause, term: Term, context: Context) -> None:
    """In "Oak's fund" and "Oak … their fund", the key only says what the name is."""
    for name in clause.had(Cue.NAME) if term.role is None and not term.plural else ():
        own = [link for link in name.links if getattr(link.filter, "key", "") == term.value]
        if own and name.start <= term.start:
            clause.swap(name, name.linked(own))
            clause.remove(term)
            return


@settles(Cue.NAME)
def _cash_in_the_bank(clause: Clause, term: Term, context: Context) -> None:
    """With no account of that name, we "have" cash in the bank, and do not "pay in cash" there."""
    if not term.is_about("cash"):
        return
    accounts = context.linker.accounts
    banks = [k for k in term.links if k.kind == "assets" and not accounts.is_a(k.label, "cash")]
    if not banks or accounts.of_concept("cash", *HOLDINGS):
        return
    if all(verb.is_a(Verb.HELD, Verb.BALANCE) for verb in clause.had(Verb)) and not clause.had(Row):
        clause.swap(term, term.linked(changed(link, fit=Fit.SPELLED_OUT) for link in banks))
    else:
        clause.swap(term, term.linked([k for k in term.links if k not in banks] or unfit(term)))


@settles(Row.OCCASION, Noun.PAYEE)
def _having_one(clause: Clause, term: Term, context: Context) -> None:
    """Expenses that "have a receipt", or are "with a payee", are those for which one is given."""
    if term.plural or term.definite or not among(clause.earlier(term), Row, Verb.SPENT, Cue.NAME):
        return
    key = context.linker.meta_key(term.words) if term.is_a(Row) else None
    if key in context.catalog.meta and not clause.beside(term, Cue.NAME, Stat, Extreme):
        clause.swap(term, replace(term.meaning(Cue.FILTER), filter=OneOf("meta", (), str(key))))
    elif names().listed("receipt_keys", *term.words) and not clause.beside(term, Cue.NAME, Extreme):
        reason = f'No posting has metadata for a "{term.text}".'
        raise Unfit(reason, 'Ask for the "list of documents".')
    elif term.says(wordings.PAYEE) and term.prep is Prep.WITH and not clause.had(Cue.NAME, Extreme):
        clause.swap(term, replace(term.meaning(Cue.FILTER), filter=OneOf("payee")))


@settles(Cue.NAME)
def _spending_of_a_grant(clause: Clause, term: Term, context: Context) -> None:
    """What is "charged to the Oak grant", and where it "went", is the spending with that mark."""
    fund = clause.follows(term, Cue.NAME)
    if not (fund and term.is_about("grants") and is_a_fund(fund, context)):
        return
    went = clause.had(Prep.ON, Ask.WHERE) and not clause.had(Verb)
    if went or clause.had(Verb.SPENT, Verb.PAID):
        clause.swap(fund, fund.linked(k for k in fund.links if k.sort in ("meta", "tag")))
        clause.swap(
            term, *([term.meaning(Verb.SPENT), term.meaning(Stat.BREAKDOWN)] if went else [])
        )
        for where in clause.had(Ask.WHERE) if went else ():
            clause.remove(where)


@settles(Cue.NAME)
def _savings_with_no_account(clause: Clause, term: Term, context: Context) -> None:
    """With no such account, our savings are what we saved, and no word of a narration."""
    if term.says(wordings.SAVINGS) and is_vague(term) and not term.prep and not clause.had(Verb):
        clause.swap(term, term.meaning(Verb.SAVED))


@settles(Noun.PAYEE)
def _debtors_and_creditors(clause: Clause, term: Term, context: Context) -> None:
    """With no verb, they are asked about for what is owed."""
    verb = next((verb for wording, verb in _ASKED_OF.items() if term.says(wording)), None)
    if verb and not clause.had(Verb, Cue.TOPIC, Cue.NAME) and len(clause.had(Noun.PAYEE)) == 1:
        clause.swap(term, term, term.meaning(verb))
