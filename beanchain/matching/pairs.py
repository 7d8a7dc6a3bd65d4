"""Pairs rows of equal amount: by reference, then by assignment, then across the edges."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence

from beanchain.matching.assignment import assign
from beanchain.matching.item import Item, Pair

# A check is good for about half a year, and may be cashed on any day of it.
REFERENCE_DAYS = 185
_EDGE_WINDOWS = 3


def pair_equal_amounts(left: Sequence[Item], right: Sequence[Item], days: int) -> list[Pair]:
    """Rows pair when their amounts and keys are equal and they are at most `days` apart."""
    pairs = _by_reference(left, right, max(days, REFERENCE_DAYS))
    ours, theirs = map(_by_amount, unpaired(left, right, pairs))
    for amount, items in ours.items():
        others = theirs.get(amount, [])
        contested = len(items) > 1 or len(others) > 1
        pairs += _pair_group(items, others, days) if contested else assign(items, others, days)
    return pairs


def unpaired(
    left: Iterable[Item], right: Iterable[Item], pairs: Sequence[Pair]
) -> tuple[list[Item], list[Item]]:
    ours, theirs = {one.row for one, _ in pairs}, {other.row for _, other in pairs}
    return [i for i in left if i.row not in ours], [i for i in right if i.row not in theirs]


def _by_amount(items: Iterable[Item]) -> dict[tuple[str, int], list[Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[item.key, item.amount].append(item)
    return groups


def _by_reference(left: Sequence[Item], right: Sequence[Item], days: int) -> list[Pair]:
    """A reference that each side has once, with one amount, names the same payment."""
    ours, theirs = (
        _by_amount(i._replace(key=f"{i.key}\0{i.reference}") for i in side if i.reference)
        for side in (left, right)
    )
    return [
        pair
        for key, items in ours.items()
        if len(items) == len(theirs.get(key, ())) == 1
        for pair in assign(items, theirs[key], days)
    ]


def _pair_group(left: list[Item], right: list[Item], days: int) -> list[Pair]:
    """Optional rows are offered only to the rows near them.

    Offered to all, last month's coffee could stand in for one that is missing in the middle of
    this month, by shifting every coffee in between by a day.
    """
    pairs = assign(left, [item for item in right if not item.optional], days)
    edges = sorted({item.day for item in right if item.optional})
    if not edges:
        return pairs
    reach = days * _EDGE_WINDOWS

    def is_near(item: Item) -> bool:
        nearest = bisect_left(edges, item.day - reach)
        return nearest < len(edges) and edges[nearest] <= item.day + reach

    settled = [pair for pair in pairs if not is_near(pair[0])]
    open_left, open_right = unpaired(filter(is_near, left), right, settled)
    return settled + assign(open_left, open_right, days)
