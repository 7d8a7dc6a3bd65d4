"""Reads a statement, and lets the ledger choose where the file can be read in several ways."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from beanchain.errors import Problem
from beanchain.ledger.catalog import Account, Catalog
from beanchain.reconcile.account import ledger_account, open_book
from beanchain.reconcile.book import Book
from beanchain.reconcile.options import Options
from beanchain.reconcile.period import DAY, span, within
from beanchain.store import Database
from beanchain.tables import Signs, Statement, Undecided, read_draft

_MOST_TRIED = 12


class Draft(NamedTuple):
    """A statement whose signs are yet to be checked, and the ledger's side of it."""

    statement: Statement
    book: Book


class _Support(NamedTuple):
    """What the ledger has of one reading: amounts on their days, and the opening balance."""

    booked: dict[Decimal, date]
    opens_alike: bool


@dataclass(frozen=True)
class DraftReader:
    database: Database
    catalog: Catalog
    account: Account
    path: Path

    def read(self, options: Options) -> Draft:
        account = ledger_account(self.database, self.catalog, self.account)
        try:
            statement = read_draft(self.path, options.reading, account)
        except Undecided as question:
            return self._as_the_ledger_shows(question, options)
        span(within(statement, options.start, options.end))  # refuses dates too extreme to count on
        currency = options.reading.currency
        book = open_book(self.database, self.catalog, self.account, statement, currency)
        return Draft(statement, book)

    def _as_the_ledger_shows(self, question: Undecided, options: Options) -> Draft:
        """Raises the question unless the ledger bears out just one of its answers."""
        if question.option in options.given or len(question.answers) > _MOST_TRIED:
            raise question
        drafts = {}
        for answer in question.answers:
            try:
                drafts[answer] = self.read(options.with_given(question.option, answer))
            except Undecided:
                raise question from None
            except Problem:
                continue  # such as an account in another currency
        supports = {answer: _support(draft, options.window) for answer, draft in drafts.items()}
        chosen = _best_supported(supports)
        if chosen is None:
            raise question
        statement, book = drafts[chosen]
        note = f"It is read as with {Options.flag(question.option)} {chosen}, as the ledger shows."
        return Draft(statement.with_notes(note), book)


def _best_supported(supports: dict[str, _Support]) -> str | None:
    """The only answer that has any evidence of its own, if that is enough."""
    times_found = Counter(size for each in supports.values() for size in each.booked)
    one_opens_alike = sum(each.opens_alike for each in supports.values()) == 1
    own = {
        answer: _Support(
            {size: day for size, day in each.booked.items() if times_found[size] == 1},
            each.opens_alike and one_opens_alike,
        )
        for answer, each in supports.items()
    }
    supported = [answer for answer, each in own.items() if each.booked or each.opens_alike]
    if len(supported) != 1:
        return None
    booked, opens_alike = own[supported[0]]
    # Two bills of one day could be those of the month before.
    enough = opens_alike or len(booked) > 2 or len(set(booked.values())) > 1
    return supported[0] if enough else None


def _support(draft: Draft, window: int) -> _Support:
    statement, book = draft
    if not statement.lines:
        return _Support({}, False)
    start, end = span(statement)
    margin = timedelta(window)
    ever = book.amounts()
    # An amount that comes up again and again, such as the rent, would fit a wrong month too.
    once = {
        posting.amount: posting.date
        for posting in book.postings(start - margin, end + margin)
        if ever[posting.amount] == 1
    }
    # A transfer has the other sign in the other account, so a sign that is known must agree.
    is_signed = statement.signs in (Signs.DIRECTED, Signs.FINAL) and not statement.doubt
    booked = {
        abs(line.amount): line.date
        for line in statement.lines
        for amount in ([line.amount] if is_signed else [line.amount, -line.amount])
        if amount in once and abs(once[amount] - line.date) <= margin
    }
    opening = statement.implied_opening if is_signed else statement.opening
    opens_alike = bool(opening and abs(opening) == abs(book.balance(start - DAY)))
    return _Support(booked, opens_alike)
