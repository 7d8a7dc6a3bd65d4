"""The measures that a word names outright."""

from msgspec.structs import replace

from beanchain.books import Role
from beanchain.books.naming import is_under
from beanchain.books.words import name_stems
from beanchain.language.context import Context
from beanchain.language.en import wordings
from beanchain.language.linking.link import Fit, Link
from beanchain.language.meaning.measures.cues import Cues, Measured
from beanchain.language.meaning.names import ASSETS, FLOWS, GROUPING, HOLDINGS, SHEET, best_links
from beanchain.language.senses import Ask, Cue, Extreme, Hint, Noun, Row, Stat, State, Verb
from beanchain.language.terms import Clause, Term, Unfit, unfit
from beanchain.query.measures import Measure
from beanchain.query.tree import Accounts, Alongside, Filter

# What pay puts into these is a deduction, though they hold cash.
_SET_ASIDE = frozenset({"hsa", "fsa", "401k", "ira", "pension"})
_PLAIN = {
    Verb.GAIN: Measure.GAIN,
    Verb.COST_BASIS: Measure.COST_BASIS,
    Verb.NET_WORTH: Measure.WORTH,
    Verb.PROFIT: Measure.PROFIT,
    Verb.REFUNDS: Measure.REFUNDS,
    Verb.PURCHASES: Measure.PURCHASES,
    Verb.DEBITS: Measure.DEBITS,
    Verb.CREDITS: Measure.CREDITS,
    Verb.MOVEMENT: Measure.MOVEMENT,
    Verb.SPENT: Measure.SPENT,
    Verb.EARNED: Measure.EARNED,
    Verb.OWED: Measure.OWED,
}


def of_pay(cues: Cues) -> Measured | None:
    """Take-home pay is what the transactions of a salary put into the cash accounts."""
    salaries = cues.accounts.of_concept("salary", "income")

    def of_salary(term: Term) -> list[Link]:
        return [
            link
            for link in term.links
            if link.kind == "income" and link.fit >= Fit.PART
            if any(is_under(link.label, s) or is_under(s, link.label) for s in salaries)
        ]

    paid = [term for term in cues.names if of_salary(term)]
    if cues.main is not Verb.TAKE_HOME and not (paid and cues.clause.take(Cue.NET)):
        return None
    cash = cues.context.catalog.books.having(Role.CASH)
    spendable = [name for name in cash if not _SET_ASIDE & set(name_stems(name))]
    if not salaries or not spendable:
        raise Unfit("This ledger has no account for a salary or for cash.", "Name the accounts.")
    sources = [replace(term, links=tuple(of_salary(term))) for term in paid]
    for old, new in zip(paid, sources, strict=True):
        cues.clause.swap(old, new)
    filters: tuple[Filter, ...] = (Accounts(tuple(spendable)),)
    if not sources:
        filters += (Alongside(Accounts(tuple(salaries)), "credit"),)
    cues.context.note("take-home pay = what the salary's transactions put into cash accounts")
    return Measured(Measure.MOVEMENT, sources=sources, filters=filters)


def named(cues: Cues) -> Measured | None:
    main, clause = cues.main, cues.clause
    commodity = cues.names_a("commodity") and not cues.only_flows
    holdings = commodity or bool(clause.had(Noun.HOLDING, Cue.UNITS))
    if main in (Verb.SPENT, Verb.INVESTED) and commodity:
        return Measured(Measure.BOUGHT)
    if main is Verb.EARNED and "income" not in cues.kinds and _is_paid_to_others(cues):
        return Measured(Measure.SPENT)
    if main is Verb.NET_WORTH:
        cues.context.note("net worth = assets plus liabilities, at market value")
    if main is Verb.CASH_FLOW:
        return Measured(Measure.MOVEMENT if cues.kinds else Measure.CASH_FLOW)
    if main is Verb.COST_BASIS and cues.verb(Hint.IN_THE_BOOKS) and _is_kept_in_money(cues):
        cues.context.note("book value = the balance, as nothing there is held at cost")
        return Measured(Measure.BALANCE, roots=ASSETS)
    if main is Verb.REFUNDS:
        if holdings or any(is_our_return(term, clause, cues.context) for term in cues.terms):
            unfit(*cues.terms)
    if main in _PLAIN:
        return Measured(_PLAIN[main])
    if main is Verb.GAINED and (holdings or "assets" in cues.kinds):
        return Measured(Measure.GAIN)
    if main is Verb.WORTH:
        return _worth(cues, holdings)
    if main is Verb.BALANCE:
        return _balance(cues)
    if main is Verb.SAVED:
        if cues.kinds == {"expenses"}:
            unfit(*cues.terms)  # what is saved on groceries is in no ledger
        kept = Measured(Measure.BALANCE, roots=ASSETS)
        return kept if cues.holders() else Measured(Measure.PROFIT)
    if main in (Verb.GAINED, Verb.INVESTED, Verb.SETTLED):
        unfit(*cues.terms)
    return None


def is_our_return(word: Term, clause: Clause, context: Context) -> bool:
    """Where there are investments, "my return" is theirs. Goods are "returns", or are named."""
    singular = word.says(wordings.RETURN) and not (word.plural or word.verbal)
    return singular and bool(context.catalog.holdings) and not clause.had(Cue.NAME, Row)


def _is_kept_in_money(cues: Cues) -> bool:
    named = [link.label for term in cues.holders() for link in best_links(term)]
    lots = cues.accounts_with_holdings()
    return bool(named) and not any(is_under(account, name) for account in lots for name in named)


def _is_paid_to_others(cues: Cues) -> bool:
    """ "Did the rent get paid"."""
    verbs = [term for term in cues.terms if Hint.PASSIVE in term.hints]
    return any(cues.clause.follows(verb, Cue.NAME, Row) for verb in verbs)


def _worth(cues: Cues, holdings: bool) -> Measured | None:
    if cues.clause.had(Row.OCCASION, Row.TRANSACTION, Row.PAYMENT):
        return None  # "the value of our purchases" is their sum
    if not cues.names and not holdings:
        cues.context.note("worth = assets plus liabilities, at market value")
    some = holdings and not cues.kinds and not cues.names
    return Measured(Measure.WORTH, cues.accounts_with_holdings() if some else ())


def _balance(cues: Cues) -> Measured | None:
    clause = cues.clause
    if cues.only_flows and not any(best_links(term, HOLDINGS) for term in cues.names):
        if cues.verb(Hint.LEFT):
            unfit(*cues.terms)  # only a budget has something left of an expense
        stands = all(term.verbal for term in cues.terms) and clause.had(Cue.PERIOD)
        stands = stands or (clause.had(Row.TRANSACTION) and clause.had(Stat.LIST))
        return None if stands else Measured(Measure.BALANCE, roots=FLOWS)
    each = clause.playing(*GROUPING) or clause.had(
        State.UNINVESTED,
        Extreme,
        Cue.ALL,
        Ask.WHICH,
        Cue.FILTER,
        Cue.CURRENCY,
        Stat.BREAKDOWN,
        Stat.LIST,
    )
    if not cues.names and not each and not any(term.plural for term in cues.terms):
        raise Unfit("The question names no account to take the balance of.", "Name one.")
    held = [best_links(term, HOLDINGS)[:1] for term in cues.names]
    debts = held and all(links and links[0].kind == "liabilities" for links in held)
    if debts and all(Hint.LEFT in term.hints for term in clause.had(Verb.BALANCE)):
        return Measured(Measure.OWED)
    return Measured(Measure.BALANCE, roots=SHEET if cues.names else HOLDINGS)
