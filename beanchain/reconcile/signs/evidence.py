"""What the ledger's postings and balance show about the signs of a whole statement."""

from collections import Counter
from datetime import timedelta
from decimal import Decimal
from typing import NamedTuple

from beanchain.reconcile.book import Book
from beanchain.reconcile.period import DAY, span
from beanchain.tables import Signs, Statement


class Booked(NamedTuple):
    """How many of the statement's amounts the ledger has with the same sign, and with the other."""

    as_written: int
    turned: int


def booked_either_way(statement: Statement, book: Book, window: int) -> Booked:
    amounts, booked = statement.amounts, _booked(statement, book, window)
    turned = sum(min(count, booked.get(-amount, 0)) for amount, count in amounts.items())
    return Booked((amounts & booked).total(), turned)


def booked_the_other_way(statement: Statement, book: Book, window: int) -> int:
    """How many lines the ledger lacks as they are, and has with the other sign."""
    amounts, booked = statement.amounts, _booked(statement, book, window)
    spare = booked - amounts
    return sum(min(count, spare[-amount]) for amount, count in (amounts - booked).items())


def sign_of_balances(statement: Statement, book: Book) -> int:
    """1 or -1 if the ledger's balance is where the lines start from, as they are or turned round.

    A debt is often booked with the wrong sign, so its balance does not overrule a file's own marks.
    """
    is_debt = book.account.kind == "liabilities"
    if is_debt and (statement.signs is Signs.DIRECTED or not statement.balances_signed):
        return 0
    booked = book.balance(span(statement)[0] - DAY)
    if statement.balances_signed:
        opening = statement.opening
        return (opening == booked) - (opening == -booked) if opening else 0
    if statement.closing is None:
        return 0
    change = statement.closing - booked
    return (change == statement.movements) - (change == -statement.movements)


def _booked(statement: Statement, book: Book, window: int) -> Counter[Decimal]:
    days = [line.date for line in statement.lines]
    return book.amounts(min(days) - timedelta(window), max(days) + timedelta(window))
