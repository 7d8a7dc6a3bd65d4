"""Money that moved into or out of an account: transfers, deposits, withdrawals, repayments."""

from beanchain.planners.builtin.reading.measures.cues import LOOSE, Cues, Measured
from beanchain.planners.builtin.reading.names import account_kinds, best_links
from beanchain.planners.builtin.terms import Term, Unread
from beanchain.query.measures import Measure

_MOVES = ("transfer", "inflow", "outflow", "repaid")


def moved(cues: Cues) -> Measured | None:
    if cues.main not in _MOVES and not _implied_by_prepositions(cues):
        return None
    if cues.main == "repaid" and not cues.holders():  # "paid off the house"
        debts = [t for t in cues.names if any(k.kind == "liabilities" for k in t.links)]
        if debts:
            return Measured(Measure.DEBITS, subject=debts[0])
    if not cues.holders():
        return _with_no_account(cues)
    sources, targets = _ends(cues)
    if not targets:
        return Measured(Measure.CREDITS, subject=sources[0])
    debt = "liabilities" in account_kinds(targets[0])
    if debt and cues.main not in _MOVES and not cues.names_a_wallet():
        _refuse_loan_payments(targets[0], cues)
    sources += [term for term in cues.names if account_kinds(term) == {"income"}]
    from_anywhere = cues.main == "transfer" and not sources and not debt
    measure = Measure.TRANSFERS if from_anywhere else Measure.DEBITS
    if measure == Measure.DEBITS and not sources and not debt:
        cues.context.note(f"into {targets[0].text} = all that it received, interest included")
    return Measured(measure, subject=targets[0], sources=sources)


def _implied_by_prepositions(cues: Cues) -> bool:
    """ "Put into savings", "salary paid into checking", "paid on the loan"."""
    if cues.main == "earned" or "income" in cues.kinds:
        return bool(cues.holders("prep.into prep.in prep.to")) and "expenses" not in cues.kinds
    if cues.main == "saved":
        return bool(cues.holders() and (cues.clause.had("period") or cues.holders("prep.into")))
    loan = cues.kinds == {"liabilities"} and not cues.names_a_wallet()
    if cues.main == "spent" or cues.said - LOOSE - {"invested"}:
        return cues.main == "spent" and loan
    if cues.holders("prep.into"):
        return True
    if cues.holders() != cues.names or not cues.names:
        return False
    paid_a_card = (
        cues.kinds == {"liabilities"} and cues.verb("pay paid") and not cues.holders("prep")
    )
    return bool(cues.holders("prep.to prep.outof") or (loan and "paid" in cues.said) or paid_a_card)


def _with_no_account(cues: Cues) -> Measured | None:
    if cues.names:
        return None  # "contributed to charity"
    if cues.main == "inflow" and cues.verb("inflow incoming"):
        return Measured(Measure.EARNED)
    if cues.main == "outflow" and cues.verb("outflow"):
        return Measured(Measure.SPENT)
    raise Unread("The question names no account that the money moved to or from.", "Name one.")


def _ends(cues: Cues) -> tuple[list[Term], list[Term]]:
    """The names of where the money came from, and of where it went."""
    sources = cues.holders("prep.from prep.outof measure.outflow prep.using")
    targets = cues.holders("prep.to prep.into prep.in measure.inflow measure.repaid")
    others = [term for term in cues.holders() if term not in sources + targets]
    if targets and not sources:  # "checking to savings"
        return [term for term in others if term.start < targets[0].start], targets
    if cues.main == "outflow" and not sources:
        cash = [
            t for t in others if any(cues.accounts.is_a(k.label, "cash") for k in best_links(t))
        ]
        return ([], cash) if cash else (others, [])  # a cash withdrawal goes into the wallet
    return sources, targets or others


def _refuse_loan_payments(loan: Term, cues: Cues) -> None:
    if cues.accounts.of_concept("interest", "expenses"):
        raise Unread(
            f'A payment on "{loan.text}" may mean the principal, the interest, or both.',
            f'Ask "how much of the {loan.text} did we pay off", or for its interest.',
        )
