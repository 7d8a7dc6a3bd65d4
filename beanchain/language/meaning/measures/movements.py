"""Money that moved into or out of an account: transfers, deposits, withdrawals, repayments."""

from beanchain.books import Role
from beanchain.books.holdings import is_of_investing
from beanchain.books.naming import is_under
from beanchain.books.vocabulary import names
from beanchain.language.linking.evidence import posted_beside
from beanchain.language.linking.link import Fit
from beanchain.language.meaning.measures.cues import LOOSE, Cues, Measured
from beanchain.language.meaning.names import account_kinds, best_links
from beanchain.language.meaning.times import ended_by
from beanchain.language.senses import Cue, Hint, Join, Prep, Verb
from beanchain.language.terms import Term, Unfit, unfit
from beanchain.query.measures import Measure
from beanchain.query.tree import Accounts, Alongside, Not

_INVESTED = (Role.INVESTMENT, Role.INVESTMENT_CASH)
_MOVES = (Verb.TRANSFER, Verb.INFLOW, Verb.OUTFLOW, Verb.REPAID)


def moved(cues: Cues) -> Measured | None:
    if cues.main not in _MOVES and not _implied_by_prepositions(cues):
        return None
    lent = [term for term in cues.names if _owes_us(term, cues)]
    if cues.main is Verb.REPAID and lent:
        return Measured(Measure.CREDITS, subject=lent[0])
    if cues.main is Verb.REPAID and not cues.holders():  # "paid off the house"
        debts = [t for t in cues.names if any(k.kind == "liabilities" for k in t.links)]
        if debts:
            return Measured(Measure.DEBITS, subject=debts[0])
    if not cues.holders():
        return _with_no_account(cues)
    sources, targets = _ends(cues)
    if not targets:  # what an owner takes out is debited to equity
        drawn = account_kinds(sources[0]) == {"equity"}
        return Measured(Measure.DEBITS if drawn else Measure.CREDITS, subject=sources[0])
    debt = "liabilities" in account_kinds(targets[0])
    if debt and cues.main not in _MOVES and not cues.names_a_wallet():
        _refuse_loan_payments(targets[0], cues)
    sources += [term for term in cues.names if account_kinds(term) == {"income"}]
    if _has_role(targets[0], cues, *_INVESTED):  # an employer's income holds our own pay too
        if firms := [t for t in sources if not t.prep and not t.concepts]:
            unfit(*firms)
    if added := [t for t in sources if not t.prep and cues.clause.follows(t, Join.AND)]:
        unfit(*added)  # "contributions and the match" are not just the match
    from_anywhere = cues.main is Verb.TRANSFER and not sources and not debt
    measure = Measure.TRANSFERS if from_anywhere else Measure.DEBITS
    if not sources and (contributed := _contributed(targets[0], cues)):
        return contributed
    if measure == Measure.DEBITS and not sources and not debt and len(cues.names) == 1:
        cues.context.note(f"into {targets[0].text} = all that it received, interest included")
    return Measured(measure, subject=targets[0], sources=sources)


def _owes_us(name: Term, cues: Cues) -> bool:
    """A borrower may be a payee too, but is no lender."""
    accounts, links = cues.accounts, [link for link in name.links if link.fit >= Fit.PART]
    assets = [link.label for link in links if link.kind == "assets"]
    lent = any(accounts.has_role(a, Role.RECEIVABLE) or accounts.is_a(a, "loan") for a in assets)
    return lent and not any(link.kind == "liabilities" for link in links)


def _has_role(name: Term, cues: Cues, *roles: Role) -> bool:
    return any(cues.accounts.has_role(link.label, *roles) for link in best_links(name))


def _contributed(target: Term, cues: Cues) -> Measured | None:
    """What is put into investments comes from outside them: trades and dividends are not."""
    catalog = cues.context.catalog
    links = [link for link in best_links(target, ("assets",)) if link.sort == "account"]
    if len(links) != 1 or not cues.accounts.has_role(links[0].label, *_INVESTED):
        return None
    inside = [account for account in catalog.accounts if is_under(account.name, links[0].label)]
    currencies = {code for account in inside for code in account.currencies}
    if not currencies & {*catalog.holdings}:
        return None
    yields = [
        name
        for name in posted_beside(links[0].filter, cues.context.linker)
        if cues.accounts.kinds[name] == "income"
        and is_of_investing(name, catalog.books.shortened, {*catalog.holdings}, widely=True)
    ]
    cues.context.note(f"into {target.text} = from outside it, so not its trades or dividends")
    from_outside = Not(Alongside(Accounts((links[0].label, *sorted(yields))), "credit"))
    measure = Measure.DEBITS if currencies - {*catalog.holdings} else Measure.BOUGHT
    return Measured(measure, subject=target, left_out=(from_outside,))


def _implied_by_prepositions(cues: Cues) -> bool:
    """ "Put into savings", "salary paid into checking", "paid on the loan"."""
    if cues.main is Verb.EARNED or "income" in cues.kinds:
        return bool(cues.holders(Prep.INTO, Prep.IN, Prep.TO)) and "expenses" not in cues.kinds
    if cues.main is Verb.SAVED:
        spans = [t for t in cues.clause.had(Cue.PERIOD) if not ended_by(t, cues.context)]
        return bool(cues.holders() and (spans or cues.holders(Prep.INTO)))
    loan = cues.kinds == {"liabilities"} and not cues.names_a_wallet()
    if cues.main is Verb.SPENT or cues.said - LOOSE - {Verb.INVESTED}:
        return cues.main is Verb.SPENT and loan
    if cues.holders(Prep.INTO):
        return True
    senders = [t for t in cues.names if t.prep is Prep.FROM and not account_kinds(t)]
    if senders and cues.holders(Prep.IN) and cues.names_a_wallet():  # "in the bank from Acme"
        return Verb.HELD not in cues.said
    if cues.holders() != cues.names or not cues.names:
        return False
    if cues.clause.hinted(Hint.CHARGING) and cues.names_a_wallet():
        return False  # "charged to the card" is spent with it
    direct = not any(term.prep for term in cues.names)
    paid_a_card = cues.kinds == {"liabilities"} and cues.verb(Hint.PAYING) and direct
    paid_a_loan = loan and Verb.PAID in cues.said
    return bool(cues.holders(Prep.TO, Prep.OUT_OF) or paid_a_loan or paid_a_card)


def _with_no_account(cues: Cues) -> Measured | None:
    machines = [term for term in cues.names if names().listed("cash_machines", *term.words)]
    if machines and cues.main is Verb.OUTFLOW:  # the word is on its fees too
        cues.clause.use(*machines)
        wallets = [
            n
            for n in cues.accounts.of_concept("cash", "assets")
            if cues.accounts.has_role(n, Role.CASH)
        ]
        cues.context.note("taken out = what went into the cash in hand")
        return Measured(Measure.DEBITS, tuple(wallets or unfit(*machines)))
    if cues.names and cues.main is not Verb.REPAID:
        return None  # "contributed to charity"
    if cues.verb(Hint.OF_THE_LEDGER) and cues.main in (Verb.INFLOW, Verb.OUTFLOW):
        return Measured(Measure.EARNED if cues.main is Verb.INFLOW else Measure.SPENT)
    drawings = cues.accounts.of_concept("drawings", "equity")
    if drawings and cues.main is Verb.OUTFLOW and not cues.clause.had(Verb.INFLOW):
        cues.context.note("taken out = the owner's drawings")
        return Measured(Measure.DEBITS, tuple(drawings))
    raise Unfit("The question names no account that the money moved to or from.", "Name one.")


def _ends(cues: Cues) -> tuple[list[Term], list[Term]]:
    """The names of where the money came from, and of where it went."""
    sources = cues.holders(Prep.FROM, Prep.OUT_OF, Verb.OUTFLOW, Prep.USING)
    targets = cues.holders(Prep.TO, Prep.INTO, Verb.INFLOW, Verb.REPAID)
    if cues.main is not Verb.OUTFLOW:
        targets += cues.holders(Prep.IN)
    others = [term for term in cues.holders() if term not in sources + targets]
    if targets and not sources:  # "checking to savings"
        return [term for term in others if term.start < targets[0].start], targets
    if cues.main is Verb.OUTFLOW and not sources:
        cash = [
            t for t in others if any(cues.accounts.is_a(k.label, "cash") for k in best_links(t))
        ]
        withdrawn = cash and not cues.verb(Hint.OF_THE_LEDGER)  # it goes into the wallet
        return ([], cash) if withdrawn else (others, [])
    return sources, targets or others


def _refuse_loan_payments(loan: Term, cues: Cues) -> None:
    if cues.accounts.of_concept("interest", "expenses"):
        raise Unfit(
            f'A payment on "{loan.text}" may mean the principal, the interest, or both.',
            f'Ask "how much of the {loan.text} did we pay off", or for its interest.',
        )
