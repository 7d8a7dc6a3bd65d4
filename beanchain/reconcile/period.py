"""The days that a statement covers, and which postings from outside them may belong on it."""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import Decimal

from beanchain.errors import Problem
from beanchain.matching import REFERENCE_DAYS
from beanchain.reconcile.book import Book, Posting
from beanchain.tables import Statement

DAY = timedelta(days=1)
_MOST_SUMS = 20_000


@dataclass(frozen=True)
class Period:
    """Postings from `start` to `end` must be on the statement, and so must those `carried` over.

    The others from `earliest` to `latest` may be: they can as well be on the statements around it.
    """

    start: date
    end: date
    earliest: date
    latest: date
    carried: tuple[int, ...] = ()


def within(statement: Statement, start: date | None, end: date | None) -> Statement:
    """The part of a statement between the days that the user asks for."""
    if start is None and end is None:
        return statement
    first, last = start or date.min, end or date.max
    before = sum(line.amount for line in statement.lines if line.posted < first)
    after = sum(line.amount for line in statement.lines if line.posted > last)
    lines = tuple(line for line in statement.lines if first <= line.posted <= last)
    if statement.lines and not lines and not (start and end):
        days = f"{statement.lines[0].posted} to {statement.lines[-1].posted}"
        raise Problem(f"{statement.name} has lines from {days} only.", "Check --from and --to.")
    outside = len(statement.lines) - len(lines)
    notes = [f"Left out as outside --from and --to: {outside:,} of its lines."] if outside else []
    return replace(
        statement,
        lines=lines,
        start=start or statement.start,
        end=end or statement.end,
        opening=None if statement.opening is None else statement.opening + before,
        closing=None if statement.closing is None else statement.closing - after,
        notes=(*statement.notes, *notes),
    )


def span(statement: Statement) -> tuple[date, date]:
    """The stated period, else the lines' own. A card's last days may have purchases yet to post."""
    posted = [line.posted for line in statement.lines]
    if not posted and not (statement.start and statement.end and statement.start <= statement.end):
        raise Problem(
            f"{statement.name} has no transactions, and names no period.",
            "Export it again; or, for a period in which nothing moved, give --from and --to.",
        )
    start = min(filter(None, [statement.start, *posted]))
    if statement.end:
        end = max([statement.end, *posted])
    else:
        end = max(start, *(min(line.date, line.posted) for line in statement.lines))
    days = [start, end, *(line.date for line in statement.lines)]
    if odd := next((day for day in days if not 1900 <= day.year < 2200), None):
        raise Problem(f"{statement.name} has a date in the year {odd.year}.", "Mend it.")
    return start, end


def find_period(statement: Statement, book: Book, window: int) -> Period:
    start, end = span(statement)
    days = [line.date for line in statement.lines] or [start + timedelta(window)]
    earliest = min(start, min(days) - timedelta(window))
    latest = max(end, max(days) + timedelta(window)) if statement.lines else end
    period = Period(start, end, earliest, latest)
    opening = statement.implied_opening
    checks = _outstanding_checks(statement, book, start)
    if opening is None:
        return replace(period, carried=_ids(checks))
    # What the ledger had and the bank had not, when the period began, is what was under way.
    under_way = book.balance(start - DAY) - opening - sum(check.amount for check in checks)
    if not under_way and opening == book.balance(start - DAY):
        return replace(period, earliest=start)
    recent = [posting for posting in book.postings(earliest, start - DAY) if posting not in checks]
    found = _adding_up_to(under_way, _on_early_lines(recent, statement, start, window))
    if found is None:
        return replace(period, carried=_ids(checks))
    return replace(period, earliest=start, carried=_ids([*checks, *found]))


def _outstanding_checks(statement: Statement, book: Book, start: date) -> list[Posting]:
    cashed = {(line.check_number, line.amount) for line in statement.lines if line.check_number}
    if not cashed or not book.check_keys:
        return []
    written = book.postings(start - timedelta(REFERENCE_DAYS), start - DAY, checks_only=True)
    return [check for check in written if (check.check_number, check.amount) in cashed]


def _on_early_lines(
    postings: list[Posting], statement: Statement, start: date, window: int
) -> list[Posting]:
    """The postings, latest first, that one of the statement's first lines could be."""
    early = [line for line in statement.lines if (line.date - start).days < window]
    left = Counter(line.amount for line in early)
    fitting = []
    for posting in reversed(postings):
        if left[posting.amount] and any(
            line.amount == posting.amount and abs((line.date - posting.date).days) <= window
            for line in early
        ):
            left[posting.amount] -= 1
            fitting.append(posting)
    return fitting


def _adding_up_to(target: Decimal, postings: list[Posting]) -> tuple[Posting, ...] | None:
    sums: dict[Decimal, tuple[Posting, ...]] = {Decimal(): ()}
    for posting in postings:
        if target in sums or len(sums) > _MOST_SUMS:
            break
        sums = {total + posting.amount: (*parts, posting) for total, parts in sums.items()} | sums
    return sums.get(target)


def _ids(postings: list[Posting]) -> tuple[int, ...]:
    return tuple(sorted(posting.posting_id for posting in postings))
