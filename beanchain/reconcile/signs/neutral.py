"""Takes from the ledger the direction of lines that a wallet marks as neither in nor out."""

from collections import Counter, defaultdict
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal

from beanchain.reconcile.book import Book
from beanchain.tables import Line, Statement
from beanchain.tables.statement.model import oldest_first
from beanchain.tables.words import listed


def with_neutral_lines_settled(statement: Statement, book: Book, window: int) -> Statement:
    """Such a line counts if the ledger has its amount one way only. The rest are left out."""
    if not statement.neutral:
        return statement
    margin, days = timedelta(window), [line.date for line in statement.neutral]
    booked: defaultdict[Decimal, Counter[date]] = defaultdict(Counter)
    for posting in book.postings(min(days) - margin, max(days) + margin):
        booked[posting.amount][posting.date] += 1

    def posting_day(line: Line) -> date | None:
        """The nearest day on which a posting of the line's amount is still free."""
        free = (day for day in +booked[line.amount] if abs(day - line.date) <= margin)
        return min(free, key=lambda day: abs(day - line.date), default=None)

    def claim(line: Line) -> None:
        if day := posting_day(line):
            booked[line.amount][day] -= 1

    for line in statement.lines:
        claim(line)
    settled, left = [], []
    for line in statement.neutral:
        ways = [way for way in (line, line._replace(amount=-line.amount)) if posting_day(way)]
        if len(ways) == 1:
            claim(ways[0])
            settled += ways
        else:
            left.append(line)
    statement = replace(statement, neutral=tuple(left))
    if settled:
        note = (
            f"Neither in nor out, and signed as in the ledger: {listed(n.line for n in settled)}."
        )
        lines = oldest_first([*statement.lines, *settled])
        statement = replace(statement, lines=lines).with_notes(note)
    return statement.without_neutral_lines()
