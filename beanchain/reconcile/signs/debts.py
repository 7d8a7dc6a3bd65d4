"""A card's or a loan's statement, which may count a charge, and what is owed, with either sign."""

from dataclasses import replace
from datetime import date

from beanchain.errors import Problem
from beanchain.reconcile.book import Book, usual_sign
from beanchain.reconcile.signs.messages import NAME_THE_DIRECTION, noted
from beanchain.reconcile.signs.wording import COLLECTION, REPAYMENT, is_charge
from beanchain.tables import Statement
from beanchain.tables.words import listed


def with_charges_negative(statement: Statement, book: Book) -> Statement:
    """For a statement of which the ledger has no amount yet."""
    signed = _by_repayments(statement) or _by_habit(statement, book) or _by_other_words(statement)
    if signed:
        return signed
    flags = "--signs reversed if charges are positive, --signs normal if they are negative"
    unsigned = min(statement.amounts) > 0
    raise Problem(
        f"Nothing shows if a positive amount in {statement.name} is a charge or a payment.",
        f"{NAME_THE_DIRECTION} If not, give {flags}." if unsigned else f"Give {flags}.",
    )


def with_balances_as_booked(statement: Statement, book: Book) -> Statement:
    """A debt is printed with either sign. Where the file cannot show which, the ledger does."""
    ends = (statement.opening, statement.closing)
    known = next((end for end in reversed(ends) if end), None)
    if known is None or book.account.kind != "liabilities":
        return statement
    last = statement.end or max((line.posted for line in statement.lines), default=date.max)
    if (known > 0) == (book.balance(last) > 0):
        return statement
    opening, closing = (end and -end for end in ends)
    turned = replace(statement, opening=opening, closing=closing)
    return noted(turned, "Its balances are read with the sign that the ledger's has.")


def _by_repayments(statement: Statement) -> Statement | None:
    """On a card, the lines that call themselves a repayment or a refund are money in."""
    repaid = {line.amount > 0 for line in statement.lines if REPAYMENT.search(line.description)}
    others = [n.amount > 0 for n in statement.lines if not REPAYMENT.search(n.description)]
    if len(repaid) != 1 or others.count(positive := repaid.pop()) * 2 >= len(others):
        return None
    note = f"Its signs are {'kept' if positive else 'reversed'}, so that repayments are money in."
    return noted(statement if positive else statement.with_signs_reversed(), note)


def _by_habit(statement: Statement, book: Book) -> Statement | None:
    """With no amount to go by: a card's lines are mostly purchases, and so are its postings."""
    ours, theirs = usual_sign(statement.amounts), usual_sign(book.amounts())
    if not ours or not theirs:
        return None
    how = "are reversed" if ours != theirs else "are kept"
    note = (
        f"Its signs {how}, so that most lines go the way most postings do. Set them with --signs."
    )
    return noted(statement if ours == theirs else statement.with_signs_reversed(), note, warn=True)


def _by_other_words(statement: Statement) -> Statement | None:
    """Most lines are charges, if those that say so go their way, or those that pay go the other."""
    usual = usual_sign(statement.amounts)
    charges = [line for line in statement.lines if is_charge(line.description)]
    against = [line for line in statement.lines if line.amount * usual < 0]
    payments = [line for line in against if COLLECTION.search(line.description)]
    if any(line.amount * usual <= 0 for line in charges) or not (charges or payments):
        return None
    what = "purchases and fees are money out" if charges else "payments to the card are money in"
    note = (
        f"Its signs are {'kept' if usual < 0 else 'reversed'}, so that {what}: "
        f"{listed(line.line for line in charges or payments)}. Set them with --signs."
    )
    return noted(statement if usual < 0 else statement.with_signs_reversed(), note, warn=True)
