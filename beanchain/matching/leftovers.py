"""What may lie behind rows that found no equal: a mistyped amount, or one row split into a few."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import combinations

from beanchain.matching.flow import Network
from beanchain.matching.item import Item, Matching, Pair, Sum
from beanchain.matching.names import commonplace, likeness
from beanchain.matching.pairs import unpaired

_MOST_PARTS = 4
# Among more candidates than these, some few would add up to anything by chance.
_MOST_NAMED, _MOST_UNNAMED = 10, 7
_MOST_NEIGHBOURS = 60


def explain_leftovers(
    left: Sequence[Item], right: Sequence[Item], pairs: list[Pair], days: int
) -> Matching:
    """Sums within one name come first, then pairs within one name, then any other sums."""
    common = commonplace(item.name for item in left[:: len(left) // 500 + 1])
    search = _Search(*unpaired(left, right, pairs), days, common)
    sums = search.sums(named=True)
    typos = search.typos()
    return Matching(pairs + typos, sums + search.sums(named=False))


def is_slip(one: Decimal, other: Decimal) -> bool:
    """Whether a slip of the hand turns one into the other: a sign, a digit, a swap, a point."""
    if one == -other:
        return True
    a, b = (f"{abs(amount):.2f}".replace(".", "") for amount in (one, other))
    if a.strip("0") == b.strip("0"):
        return True
    differing = [(x, y) for x, y in zip(a, b, strict=False) if x != y]
    swapped = len(differing) == 2 and differing[0] == differing[1][::-1]
    return len(a) == len(b) and (len(differing) == 1 or swapped)


class _Side:
    """The rows of one side that are still unexplained, by date."""

    def __init__(self, items: list[Item]) -> None:
        self._items = sorted(items, key=lambda item: item.day)
        self._days = [item.day for item in self._items]
        self._taken: set[int] = set()

    def __iter__(self) -> Iterator[Item]:
        return (item for item in self._items if item.row not in self._taken)

    def near(self, item: Item, days: int) -> list[Item]:
        middle = bisect_left(self._days, item.day)
        start = max(bisect_left(self._days, item.day - days), middle - _MOST_NEIGHBOURS)
        end = min(bisect_right(self._days, item.day + days), middle + _MOST_NEIGHBOURS)
        return [
            other
            for other in self._items[start:end]
            if other.row not in self._taken and other.key == item.key
            if item.side is None or item.side != other.side
        ]

    def take(self, *items: Item) -> None:
        self._taken.update(item.row for item in items)


class _Search:
    def __init__(
        self, left: list[Item], right: list[Item], days: int, common: frozenset[str]
    ) -> None:
        self._left, self._right = _Side(left), _Side(right)
        self._days, self._common = days, common

    def sums(self, named: bool) -> list[Sum]:
        found = []
        for whole in self._left:
            near = self._right.near(whole, self._days)
            near = [
                o for o in near if (self._likeness(whole, o) > 0.5 if named else not o.optional)
            ]
            if parts := _parts(whole, near, named):
                found.append(self._taken(Sum((whole,), parts)))
        for whole in self._right:
            near = [] if whole.optional and not named else self._left.near(whole, self._days)
            near = [one for one in near if not named or self._likeness(one, whole) > 0.5]
            if parts := _parts(whole, near, named):
                found.append(self._taken(Sum(parts, (whole,))))
        return found

    def typos(self) -> list[Pair]:
        """An assignment again: as many pairs as can be, then the likeliest."""
        left, right = list(self._left), list(self._right)
        node = {item.row: at for at, item in enumerate(right, len(left) + 1)}
        edges: list[list[tuple[int, int]]] = [[] for _ in range(len(left) + len(right) + 1)]
        for at, one in enumerate(left, 1):
            costs = ((o, self._typo_cost(one, o)) for o in self._right.near(one, self._days))
            edges[at] = [(node[other.row], cost) for other, cost in costs if cost is not None]
            edges[at].append((0, 10**6))
        network = Network(edges.__getitem__, [len(left)] + [0] * len(left) + [1] * len(right))
        for at in range(1, len(left) + 1):
            network.send(at, 1)
        pairs = [(left[at - 1], o) for o in right for at, _ in network.arrivals(node[o.row])]
        for one, other in pairs:
            self._taken(Sum((one,), (other,)))
        return pairs

    def _typo_cost(self, one: Item, other: Item) -> int | None:
        if (one.amount < 0) != (other.amount < 0) and one.amount != -other.amount:
            return None
        alike = self._likeness(one, other)
        if not alike:
            return None
        slip = is_slip(one.amount, other.amount)
        if not slip and (alike <= 0.5 or other.optional):
            return None
        off = abs(one.amount - other.amount) / max(abs(one.amount), abs(other.amount))
        return int(1000 * (1 - alike)) + (0 if slip else 500 + int(500 * off)) + _gap(one, other)

    def _likeness(self, one: Item, other: Item) -> float:
        if one.reference and other.reference:
            return float(one.reference == other.reference)
        return likeness(other.name, one.name, self._common)

    def _taken(self, found: Sum) -> Sum:
        self._left.take(*found.left)
        self._right.take(*found.right)
        return found


def _gap(one: Item, other: Item) -> int:
    return min(10 * abs(one.day - other.day), 300)


def _parts(whole: Item, near: list[Item], named: bool) -> tuple[Item, ...]:
    """Under one name a part may go the other way, as a fee or a refund does."""
    if not named:
        near = [part for part in near if whole.amount and 0 < part.amount / whole.amount < 1]
        if len(near) > _MOST_UNNAMED:
            return ()
    near = sorted(near, key=lambda part: abs(part.day - whole.day))[:_MOST_NAMED]
    for size in range(2, _MOST_PARTS + 1):
        for parts in combinations(near, size):
            if sum(part.amount for part in parts) == whole.amount:
                return parts
    return ()
