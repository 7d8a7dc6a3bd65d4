"""Turns a statement to the ledger's signs. A card's statement often counts spending as positive."""

from collections import Counter
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal

from beanchain.errors import Problem
from beanchain.reconcile.account import Book
from beanchain.reconcile.period import DAY, span
from beanchain.tables import Statement

_LOPSIDED = 0.7
_REVERSED = "Its signs are reversed to the ledger's"


def with_ledger_signs(statement: Statement, book: Book, told: str | None, window: int) -> Statement:
    if told:
        note = f"{_REVERSED}, as asked." if told == "reversed" else None
        turned = _noted(statement.with_signs_reversed(), note) if note else statement
    else:
        turned = _by_evidence(statement, book, window) if statement.lines else statement
    if statement.balances_signed:
        return turned
    as_printed = replace(turned, opening=statement.opening, closing=statement.closing)
    return _with_balances_as_booked(as_printed, book)


def _by_evidence(statement: Statement, book: Book, window: int) -> Statement:
    days = [line.date for line in statement.lines]
    booked = book.amounts(min(days) - timedelta(window), max(days) + timedelta(window))
    amounts = Counter(line.amount for line in statement.lines)
    as_written = (amounts & booked).total()
    turned = sum(min(count, booked.get(-amount, 0)) for amount, count in amounts.items())
    doubtful = book.account.kind == "liabilities" and not statement.directed
    if turned > 2 * as_written and turned >= (1 if doubtful else 2):
        note = f"{_REVERSED}: it has {turned:,} of the amounts so, {as_written:,} as written."
        return _noted(statement.with_signs_reversed(), note, warn=not doubtful)
    if as_written <= turned and (sign := _sign_of_opening(statement, book)):
        note = f"{_REVERSED}, as its opening balance shows."
        return statement if sign > 0 else _noted(statement.with_signs_reversed(), note)
    if doubtful and as_written <= turned:
        return _by_habit(statement, book, amounts)
    if min(amounts) > 0 and turned > max(as_written // 4, 1):
        note = "It has no negative amount. If a column says in or out, give --column direction=…."
        return _noted(statement, note, warn=True)
    return statement


def _sign_of_opening(statement: Statement, book: Book) -> int:
    """1 or -1 if the statement opens with the ledger's balance, as it is or negated."""
    if not (statement.opening and statement.balances_signed) or statement.directed:
        return 0
    booked = book.balance(span(statement)[0] - DAY)
    return (statement.opening == booked) - (statement.opening == -booked)


def _by_habit(statement: Statement, book: Book, amounts: Counter[Decimal]) -> Statement:
    """With no amount to go by: a card's lines are mostly purchases, and so are its postings."""
    ours, theirs = _usual_sign(amounts), _usual_sign(book.amounts(date.min, date.max))
    if not ours or not theirs:
        raise Problem(
            f"Nothing shows if a positive amount in {statement.name} is a charge or a payment.",
            "Give --signs reversed if charges are positive, --signs normal if they are negative.",
        )
    how = "are reversed" if ours != theirs else "are kept"
    note = (
        f"Its signs {how}, so that most lines go the way most postings do. Set them with --signs."
    )
    return _noted(statement if ours == theirs else statement.with_signs_reversed(), note, warn=True)


def _usual_sign(amounts: Counter[Decimal]) -> int:
    total = amounts.total()
    positive = sum(count for amount, count in amounts.items() if amount > 0)
    if total < 3:
        return 0
    return (positive >= total * _LOPSIDED) - (total - positive >= total * _LOPSIDED)


def _with_balances_as_booked(statement: Statement, book: Book) -> Statement:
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
    return _noted(turned, "Its balances are read with the sign that the ledger's has.")


def _noted(statement: Statement, note: str, warn: bool = False) -> Statement:
    warnings = (f"{statement.name}: {note}",) if warn else ()
    return replace(
        statement, notes=(*statement.notes, note), warnings=(*statement.warnings, *warnings)
    )
