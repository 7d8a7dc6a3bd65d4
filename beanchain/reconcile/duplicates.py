"""Lines that found no partner, though the ledger may well have them already."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal

from beanchain.books.merchants import name_words
from beanchain.matching.leftovers import is_tip
from beanchain.matching.names import SAME_NAME, likeness
from beanchain.reconcile.leftovers import Leftover

_LATE_DAYS = 14
_NEIGHBOURS = 10


def suspected_duplicates(
    leftovers: list[Leftover], window: int
) -> Iterator[tuple[Leftover, Leftover]]:
    """Each such line with its posting.

    That has the same amount and is a little too far off; or the other sign; or it lacks just a tip,
    under a name that is too unlike the bank's for the two to be paired.
    """
    loose = [row for row in leftovers if not row.sum_group]
    postings = [row for row in loose if row.status == "only_in_ledger"]
    postings.sort(key=lambda posting: posting.ledger_date)
    by_amount: defaultdict[Decimal, list[Leftover]] = defaultdict(list)
    for posting in postings:
        by_amount[posting.ledger_amount].append(posting)
    for row in loose:
        if row.status != "only_in_statement":
            continue
        late = _near(by_amount[row.statement_amount], row, window + _LATE_DAYS)
        found = (
            [posting for posting in late if _may_be_one_party(row, posting)]
            or _near(by_amount[-row.statement_amount], row, window)
            or [posting for posting in _near(postings, row, 0) if _may_lack_a_tip(row, posting)]
        )
        if found:
            by_amount[found[0].ledger_amount].remove(found[0])
            postings.remove(found[0])
            yield row, found[0]


def _near(postings: list[Leftover], row: Leftover, days: int) -> list[Leftover]:
    """The nearest in date first."""

    def gap(posting: Leftover) -> int:
        return abs((posting.ledger_date - row.statement_date).days)

    middle = bisect_left(postings, row.statement_date, key=lambda posting: posting.ledger_date)
    around = postings[max(middle - _NEIGHBOURS, 0) : middle + _NEIGHBOURS]
    return sorted((posting for posting in around if gap(posting) <= days), key=gap)


def _may_be_one_party(row: Leftover, posting: Leftover) -> bool:
    """A line such as "CHECK 1062" could be anyone's."""
    if row.merchant and row.merchant == posting.merchant:
        return True
    return likeness(posting.payee, row.description) > SAME_NAME or not name_words(row.description)


def _may_lack_a_tip(row: Leftover, posting: Leftover) -> bool:
    is_near = is_tip(row.statement_amount, posting.ledger_amount)
    return is_near and likeness(posting.payee, row.description) > 0
