"""The measure of a clause that has only a loose verb, or none: it follows from the names."""

from collections import Counter

from beanchain.language.linking.evidence import touched
from beanchain.language.linking.link import Fit
from beanchain.planners.builtin.reading.measures.cues import Cues, Measured
from beanchain.planners.builtin.reading.names import (
    ASSETS,
    FLOWS,
    HOLDINGS,
    SHEET,
    account_kinds,
    best_links,
    is_vague,
)
from beanchain.planners.builtin.terms import Unread
from beanchain.query.measures import Measure

_OF_KIND = {"expenses": Measure.SPENT, "income": Measure.EARNED}
_ROWS = "dim.transaction dim.occasion dim.payment stat.list stat.count ask.when"


def implied(cues: Cues) -> Measured:
    clause = cues.clause
    paying = "paid" in cues.said or bool(clause.had("dim.bill costly"))
    held = "held" in cues.said and not clause.had("dim.transaction dim.occasion")
    had = any(map(is_vague, cues.names)) or (clause.had("dim.payee") and clause.had("period"))
    held = held and not had
    if (held or clause.had("units")) and all(best_links(t, HOLDINGS) for t in cues.names):
        if not cues.names and not clause.had("currency found dim ask.amount units"):
            raise Unread("The question does not say what is held.", "Name an account.")
        return Measured(Measure.BALANCE, roots=HOLDINGS if cues.kinds else ASSETS)
    if flow := _of_flow_accounts(cues, paying):
        return Measured(flow)
    if cues.names_a("commodity"):
        return _of_commodity(cues, paying)
    if cues.kinds and not paying and cues.holders() == cues.names:
        measure = _of_holders(cues)
        return Measured(measure, roots=SHEET if measure is Measure.BALANCE else ())
    if clause.had("dim.holding") and not paying:
        valued = clause.had("extreme stat.share")
        measure = Measure.WORTH if valued else Measure.BALANCE
        return Measured(measure, cues.accounts_with_holdings(), roots=ASSETS)
    return Measured(_by_evidence(cues, paying) if cues.names else _of_nothing(cues, paying))


def _of_flow_accounts(cues: Cues, paying: bool) -> Measure | None:
    fitting = {k.kind for term in cues.names for k in term.links if k.fit >= Fit.PART}
    for cue, kind in ((paying, "expenses"), ("got" in cues.said, "income")):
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
    if paying or "got" in cues.said:
        return Measured(Measure.BOUGHT if paying else Measure.EARNED)
    listed = cues.clause.had("dim.transaction stat.list")
    return Measured(Measure.MOVEMENT if listed else Measure.BALANCE, roots=ASSETS)


def _of_holders(cues: Cues) -> Measure:
    """An account of the balance sheet, with no verb."""
    clause, wallet = cues.clause, cues.names_a_wallet()
    card = wallet and cues.kinds == {"liabilities"}
    charges = (
        card and clause.had("dim.occasion extreme") and not clause.had("ask.which dim.payment")
    )
    inherits = cues.default == Measure.SPENT and not cues.holders("prep.in")
    if charges or (wallet and (inherits or clause.had("prep.using"))):
        return Measure.SPENT
    if clause.had("dim.payment") and cues.kinds == {"liabilities"}:
        return Measure.DEBITS
    spans = [
        t for t in clause.had("period") if t.period and t.period.start not in (None, t.period.end)
    ]
    if cues.kinds == {"equity"} and (spans or clause.had("by trend")):
        return Measure.MOVEMENT
    if clause.had(_ROWS) and not clause.had("dim.holding"):
        return Measure.MOVEMENT
    if spans and not clause.had("by.ly by.each trend stat.average limit test versus ask.what"):
        raise Unread(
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
    they_pay = earned and any(clause.precedes(term, "measure.paid") for term in cues.names)
    if they_pay and cues.verb("pay paid"):
        return Measure.EARNED
    if paying and (spent or not earned):
        return Measure.SPENT
    if clause.had("dim.transaction") and not cues.said:
        if clause.had("stat.count") or earned or not spent:
            return Measure.ACTIVITY
    from_them = "got" in cues.said or any(clause.follows(t, "prep.from") for t in cues.names)
    if clause.had("party.customer") or (earned and (not spent or from_them)):
        return Measure.EARNED
    if cues.default:
        return cues.default
    if earned and not clause.had("prep.at") and not clause.had(_ROWS):
        return _OF_KIND[FLOWS[cues.context.settle(cues.names[0].text, FLOWS)]]
    return Measure.SPENT if spent and (not earned or clause.had("prep.at")) else Measure.ACTIVITY


def _of_nothing(cues: Cues, paying: bool) -> Measure:
    clause = cues.clause
    if paying and not clause.had("party.customer"):
        return Measure.SPENT
    if clause.had("dim.transaction") and not cues.said and not clause.had("party"):
        return Measure.ACTIVITY
    if clause.had("party.customer") or (
        "got" in cues.said and not clause.had("dim.occasion dim.payee")
    ):
        return Measure.EARNED
    if cues.default:
        return cues.default
    if clause.had("flag future stat.list ask.show") and not clause.had("dim by"):
        return Measure.ACTIVITY
    nouns = [term for term in clause.had("dim") if term.plural or not term.is_a("dim.occasion")]
    if not (nouns or clause.had("key found breakdown ask.where only days flag")):
        raise Unread(
            "The question does not say what to add up.",
            'Name an account, or a measure such as "spending" or "income".',
        )
    cues.context.note("no measure was named, so this is spending")
    return Measure.SPENT
