"""Settles from the ledger the signs that a statement leaves open, such as an unknown mark's."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal
from itertools import combinations

from beanchain.reconcile.book import Book, usual_sign
from beanchain.reconcile.period import DAY, span
from beanchain.tables import Line, Statement

_MOST_TRIED = 4
# An amount can be booked the other way by chance: as a refund, or by a slip.
_OUTWEIGHS = 4


def with_doubt_settled(statement: Statement, book: Book, window: int) -> Statement:
    """Raises the statement's own question where the ledger has no answer."""
    doubt = statement.doubt
    if doubt is None or not statement.lines:
        return replace(statement, doubt=None)
    start, _ = span(statement)
    days = [line.date for line in statement.lines]
    booked: defaultdict[Decimal, list[date]] = defaultdict(list)
    # To overrule the file, a posting must be this period's: last month's fee is no proof against
    # this month's refund of it.
    earliest = min(days) - timedelta(window) if doubt.question else min(start, *days)
    for posting in book.postings(earliest, max(days) + timedelta(window)):
        booked[posting.amount].append(posting.date)
    shown = [_sign_as_booked(group, booked, window) if group else 1 for group in doubt.groups]
    shown = _by_shared_marks(shown, doubt.marks) if doubt.marks else shown
    turned: Sequence[int] | None = [at for at, sign in enumerate(shown) if sign < 0]
    if not all(shown):
        turned = _by_balance(statement, shown, book, start)
    if turned is None:
        if doubt.question and doubt.warning and _both_mostly_spend(statement, book):
            statement = replace(statement, doubt=replace(doubt, question=None))
        return statement.without_doubt()
    settled = doubt.settle(turned)
    if turned and doubt.answered_by_signs:
        warning = (
            f"{statement.name}: some signs are reversed, as the ledger shows them to be wrong."
        )
        settled = settled.with_warnings(warning)
    return settled.with_notes("The ledger shows which lines are money out.")


def _both_mostly_spend(statement: Statement, book: Book) -> bool:
    return usual_sign(statement.amounts) == usual_sign(book.amounts()) == -1


def _sign_as_booked(lines: Sequence[Line], booked: dict[Decimal, list[date]], window: int) -> int:
    """1 if the ledger has the lines as they are, -1 if it has them turned round, else 0."""

    def is_booked(amount: Decimal, day: date) -> bool:
        return any(abs((day - other).days) <= window for other in booked.get(amount, ()))

    distinct = {(line.amount, line.date) for line in lines}
    votes = [is_booked(amount, day) - is_booked(-amount, day) for amount, day in distinct]
    kept, turned = votes.count(1), votes.count(-1)
    return (kept > _OUTWEIGHS * turned) - (turned > _OUTWEIGHS * kept)


def _by_shared_marks(shown: list[int], marks: Sequence[tuple[str, ...]]) -> list[int]:
    """An open group has a sign if each of its marks has that one, whichever column counts."""
    signs_of: defaultdict[tuple[int, str], set[int]] = defaultdict(set)
    for sign, group in zip(shown, marks, strict=True):
        for mark in enumerate(group) if sign else ():
            signs_of[mark].add(sign)

    def implied(group: tuple[str, ...]) -> int:
        signs = [signs_of[mark] for mark in enumerate(group)]
        return next((sign for sign in (1, -1) if all(each == {sign} for each in signs)), 0)

    return [sign or implied(group) for sign, group in zip(shown, marks, strict=True)]


def _by_balance(
    statement: Statement, shown: list[int], book: Book, start: date
) -> Sequence[int] | None:
    """The groups to turn, if just one choice leads from the ledger's balance to the closing one."""
    assert statement.doubt
    unknown = [at for at, sign in enumerate(shown) if not sign]
    if statement.closing is None or len(unknown) > _MOST_TRIED:
        return None
    known = [at for at, sign in enumerate(shown) if sign < 0]
    opening = book.balance(start - DAY)
    totals = [sum(line.amount for line in group) for group in statement.doubt.groups]
    choices = (
        [*known, *more] for size in range(len(unknown) + 1) for more in combinations(unknown, size)
    )
    # A debt's balance is printed with either sign, and from zero both would fit.
    either_sign = book.account.kind == "liabilities"
    closings = {statement.closing, -statement.closing} if either_sign else {statement.closing}
    fitting = [
        turned
        for turned in choices
        if opening + statement.movements - 2 * sum(totals[at] for at in turned) in closings
    ]
    return fitting[0] if len(fitting) == 1 else None
