"""Lines that found no partner, though the ledger may well have them already."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal

from beanchain.matching.names import is_nameless, likeness
from beanchain.reconcile.leftovers import Leftover

_LATE_DAYS = 14
_NEIGHBOURS = 10


def suspected_duplicates(
    leftovers: list[Leftover], window: int
) -> Iterator[tuple[Leftover, Leftover]]:
    """Each line with a posting of the same amount a little too far off, or of the other sign."""
    waiting: defaultdict[Decimal, list[Leftover]] = defaultdict(list)
    for row in leftovers:
        if row.status == "only_in_ledger" and not row.sum_group:
            waiting[row.ledger_amount].append(row)
    for postings in waiting.values():
        postings.sort(key=lambda posting: posting.ledger_date)
    for row in leftovers:
        if row.status != "only_in_statement" or row.sum_group:
            continue
        same = _near(waiting[row.statement_amount], row, window + _LATE_DAYS)
        found = [posting for posting in same if _may_be_one_party(posting.payee, row.description)]
        if found := found or _near(waiting[-row.statement_amount], row, window):
            waiting[found[0].ledger_amount].remove(found[0])
            yield row, found[0]


def _near(postings: list[Leftover], row: Leftover, days: int) -> list[Leftover]:
    """The nearest in date first."""

    def gap(posting: Leftover) -> int:
        return abs((posting.ledger_date - row.statement_date).days)

    middle = bisect_left(postings, row.statement_date, key=lambda posting: posting.ledger_date)
    around = postings[max(middle - _NEIGHBOURS, 0) : middle + _NEIGHBOURS]
    return sorted((posting for posting in around if gap(posting) <= days), key=gap)


def _may_be_one_party(payee: str, description: str) -> bool:
    """A line such as "CHECK 1062" could be anyone's."""
    return is_nameless(description) or is_nameless(payee) or likeness(payee, description) > 0.5
