"""The measure of a clause that has only a loose verb, or none: it follows from the names."""

from collections import Counter

from beanchain.language.en import wordings
from beanchain.language.linking.evidence import touched
from beanchain.language.linking.link import Fit
from beanchain.language.meaning.measures.cues import Cues, Measured
from beanchain.language.meaning.names import (
    ASSETS,
    FLOWS,
    GROUPING,
    HOLDINGS,
    SHEET,
    account_kinds,
    best_links,
    is_a_payee,
    is_vague,
    may_be_a_commodity,
)
from beanchain.language.senses import (
    Ask,
    Cue,
    Extreme,
    Hint,
    Noun,
    Prep,
    Row,
    Sign,
    Stat,
    State,
    Verb,
)
from beanchain.language.terms import NOUNS, Kind, Term, Unfit, unfit
from beanchain.query.measures import Measure
from beanchain.query.tree import OneOf

_OF_KIND = {"expenses": Measure.SPENT, "income": Measure.EARNED}
_ROWS: tuple[Kind, ...] = (
    Row.TRANSACTION,
    Row.OCCASION,
    Row.PAYMENT,
    Stat.LIST,
    Stat.COUNT,
    Ask.WHEN,
)


def implied(cues: Cues) -> Measured:
    clause = cues.clause
    paying = Verb.PAID in cues.said or bool(clause.had(Row.BILL) or clause.hinted(Hint.COSTLY))
    held = Verb.HELD in cues.said and not paying
    held = held and not clause.had(Row.TRANSACTION, Row.OCCASION, Row.PAYMENT, State.FUTURE)
    had = any(map(is_vague, cues.names)) or (clause.had(Noun.PAYEE) and clause.had(Cue.PERIOD))
    if (held and not had) or clause.had(Cue.UNITS):
        if clause.had(Cue.UNITS) and cues.verb(Hint.BUYING) and cues.names_a("commodity"):
            clause.take(Cue.UNITS, Stat.COUNT)
            return Measured(Measure.DEBITS, roots=ASSETS)
        if all(best_links(term, HOLDINGS) for term in cues.names):
            told = clause.had(Cue.CURRENCY, Cue.FILTER, *NOUNS, Ask.AMOUNT, Cue.UNITS)
            if not cues.names and not told:
                raise Unfit("The question does not say what is held.", "Name an account.")
            return Measured(Measure.BALANCE, roots=HOLDINGS if cues.kinds else ASSETS)
    if cues.verb(Hint.BUYING) and cues.names_a("commodity"):  # its dividends have an account too
        return Measured(Measure.BOUGHT)
    if not cues.said and any(k.is_a_class for term in cues.names for k in best_links(term)):
        return Measured(Measure.WORTH)
    only_holdings = cues.names and all(map(may_be_a_commodity, cues.names))
    if only_holdings and clause.had(Stat.SHARE, Noun.HOLDING) and not cues.said:
        return _of_commodity(cues, paying)
    if flow := _of_flow_accounts(cues, paying):
        return Measured(flow)
    if cues.names_a("commodity"):
        return _of_commodity(cues, paying)
    if cues.kinds and not paying and cues.holders() == cues.names:
        measure = _of_holders(cues)
        return Measured(measure, roots=SHEET if measure is Measure.BALANCE else ())
    if clause.had(Noun.HOLDING) and not paying:
        if Verb.GOT in cues.said:
            unfit(*cues.terms)  # what was made on them may be a gain, income, or both
        measure = Measure.WORTH if clause.had(Extreme, Stat.SHARE) else Measure.BALANCE
        return Measured(measure, cues.accounts_with_holdings(), roots=ASSETS)
    if not cues.said and clause.had(Ask.AMOUNT) and any(map(_is_a_bank, cues.names)):
        raise Unfit("That may ask for a balance, or for what was spent.", "Say which.")
    return Measured(_by_evidence(cues, paying) if cues.names else _of_nothing(cues, paying))


def _is_a_bank(name: Term) -> bool:
    """As in "how much is at the Acme Bank": a payee whose name some assets bear too."""
    held = any(link.kind == "assets" and link.fit >= Fit.FRAGMENT for link in name.links)
    return held and name.prep is Prep.AT and is_a_payee(name)


def _of_flow_accounts(cues: Cues, paying: bool) -> Measure | None:
    fitting = {k.kind for term in cues.names for k in term.links if k.fit >= Fit.PART}
    for cue, kind in ((paying, "expenses"), (Verb.GOT in cues.said, "income")):
        if cue and cues.kinds and kind in fitting:
            return _OF_KIND[kind]
    for term in cues.names:
        options = [link for link in best_links(term) if link.kind in FLOWS]
        if len({link.kind for link in options}) > 1 and cues.default not in _OF_KIND.values():
            chosen = cues.context.settle(term.text, [link.label for link in options])
            return _OF_KIND[options[chosen].kind]
    if cues.kinds >= set(FLOWS) and cues.default:
        return cues.default
    return next((measure for kind, measure in _OF_KIND.items() if kind in cues.kinds), None)


def _of_commodity(cues: Cues, paying: bool) -> Measured:
    if paying or Verb.GOT in cues.said:
        return Measured(Measure.BOUGHT if paying else Measure.EARNED)
    listed = cues.clause.had(Row.TRANSACTION, Stat.LIST)
    return Measured(Measure.MOVEMENT if listed else Measure.BALANCE, roots=ASSETS)


def _of_holders(cues: Cues) -> Measure:
    """An account of the balance sheet, with no verb."""
    clause, wallet = cues.clause, cues.names_a_wallet()
    card = wallet and cues.kinds == {"liabilities"}
    charges = card and clause.had(Row.OCCASION, Extreme) and not clause.had(Ask.WHICH, Row.PAYMENT)
    inherits = cues.default == Measure.SPENT and not cues.holders(Prep.IN)
    if charges or (wallet and (inherits or cues.holders(Prep.USING) or clause.had(Prep.USING))):
        return Measure.SPENT
    if clause.had(Row.PAYMENT) and cues.kinds == {"liabilities"}:
        return Measure.DEBITS
    days = {term: cues.context.days(term.value) for term in clause.had(Cue.PERIOD)}
    spans = [term for term, period in days.items() if period.is_a_stretch]
    in_rows = clause.playing(*GROUPING) or clause.had(Stat.TREND)
    if cues.kinds == {"equity"} and (spans or in_rows):
        return Measure.MOVEMENT
    shown = spans and clause.had(Cue.EVERYTHING) and clause.had(Ask.SHOW)
    if (clause.had(*_ROWS) or shown) and not clause.had(Noun.HOLDING):
        return Measure.MOVEMENT
    if (
        spans
        and not in_rows
        and not clause.had(Stat.AVERAGE, Cue.LIMIT, Sign, Cue.VERSUS, Ask.WHAT)
    ):
        raise Unfit(
            f"That may ask for the balance at the end of {spans[0].text}, or for what moved in it.",
            'Add "balance", "movement" or "spent".',
        )
    return Measure.BALANCE


def _by_evidence(cues: Cues, paying: bool) -> Measure:
    """For a payee, a tag or a narration: what the ledger has under that name."""
    clause, postings = cues.clause, Counter[str]()
    for term in (term for term in cues.names if not account_kinds(term)):
        for link in best_links(term)[:3]:
            postings.update(touched("kind", link.filter, cues.context.linker))
    spent, earned = postings["expenses"], postings["income"]
    preps = {term.prep for term in cues.names}
    they_pay = earned and any(clause.precedes(t, Verb.PAID) and not t.prep for t in cues.names)
    if they_pay and cues.verb(Hint.PAYING):
        return Measure.EARNED
    paid_out = clause.had(Row.PAYMENT) and Prep.OUT_OF in preps
    we_pay = any(clause.follows(t, Verb.PAID) and t.prep in (None, Prep.TO) for t in cues.names)
    we_pay = we_pay and cues.verb(Hint.PAYING) and all(map(is_a_payee, cues.names))
    if (paying or paid_out) and (spent or not earned or we_pay or cues.verb(Hint.BUYING)):
        return Measure.SPENT
    if clause.had(Row.TRANSACTION) and not cues.said:
        if clause.had(Stat.COUNT) or earned or not spent:
            return Measure.ACTIVITY
    from_them = Verb.GOT in cues.said or Prep.FROM in preps
    came_in = clause.had(Ask.AMOUNT) and any(t.says(wordings.COME_IN) for t in clause.had(Verb.GOT))
    if came_in or clause.hinted(Hint.CUSTOMER) or (earned and (not spent or from_them)):
        return Measure.EARNED
    if cues.default:
        return cues.default
    if earned and Prep.AT not in preps and not clause.had(*_ROWS):
        return _OF_KIND[FLOWS[cues.context.settle(cues.names[0].text, FLOWS)]]
    return Measure.SPENT if spent and (not earned or Prep.AT in preps) else Measure.ACTIVITY


def _of_nothing(cues: Cues, paying: bool) -> Measure:
    clause, customers = cues.clause, cues.clause.hinted(Hint.CUSTOMER)
    for key in (key for key in clause.had(Noun.KEY) if key.value in cues.context.catalog.meta):
        kinds = touched("kind", OneOf("meta", (), key.value), cues.context.linker)
        if "income" in kinds and "expenses" not in kinds:  # "what did each member pay"
            return Measure.EARNED
    if paying and not customers:
        return Measure.SPENT
    counted = clause.had(Stat.COUNT) and clause.had(Noun.ACCOUNT) and not cues.default
    if (counted or clause.had(Row.TRANSACTION)) and not cues.said and not cues.has_a_party:
        return Measure.ACTIVITY
    if customers or (Verb.GOT in cues.said and not clause.had(Row.OCCASION, Noun.PAYEE)):
        return Measure.EARNED
    if cues.default:
        return cues.default
    listed = clause.had(State.PENDING, State.CLEARED, State.FUTURE, Stat.LIST, Ask.SHOW)
    if listed and not clause.had(*NOUNS):
        return Measure.ACTIVITY
    if clause.had(Cue.NET) and not cues.said:
        return Measure.PROFIT
    if judged := clause.had(Extreme.BEST, Extreme.WORST):
        ways = (Measure.PROFIT, Measure.EARNED, Measure.SPENT)
        return ways[cues.context.settle(judged[0].text, [f"by {way.words}" for way in ways])]
    nouns = [term for term in clause.had(*NOUNS) if term.plural or not term.is_a(Row.OCCASION)]
    if not (nouns or clause.had(Cue.FILTER, Stat.BREAKDOWN, Ask.WHERE, State, Cue.DAYS)):
        raise Unfit(
            "The question does not say what to add up.",
            'Name an account, or a measure such as "spending" or "income".',
        )
    cues.context.note("no measure was named, so this is spending")
    return Measure.SPENT
