"""What may lie behind rows that found no equal: a mistyped amount, or one row split into a few."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import combinations

from beanchain.matching.flow import Network
from beanchain.matching.item import Item, Matching, Pair, Sum
from beanchain.matching.names import SAME_NAME, commonplace, letters, likeness
from beanchain.matching.pairs import unpaired

_MOST_PARTS = 4
_MOST_TIP = 35  # percent
# Among more candidates than these, some few would add up to anything by chance.
_MOST_NAMED, _MOST_UNNAMED = 10, 7
# With thousands of leftovers, each is compared with fewer of its neighbours in time.
_MOST_NEIGHBOURS, _FEWEST_NEIGHBOURS, _MOST_COMPARISONS = 60, 2, 15_000
_UNPAIRED_COST = 10**6  # far above that of any pair


def explain_leftovers(
    left: Sequence[Item], right: Sequence[Item], pairs: list[Pair], days: int
) -> Matching:
    """Sums within one name come first, then pairs within one name, then any other sums."""
    common = commonplace(item.name for item in left[:: len(left) // 500 + 1])
    ours, theirs = unpaired(left, right, pairs)
    names = {item.name for item in theirs}
    known = {(letters(one.name), other.name) for one, other in pairs if other.name in names}
    search = _Search(ours, theirs, days, common, {alias for alias in known if all(alias)})
    sums = search.sums(named=True)
    typos = search.typos()
    return Matching(pairs + typos, sums + search.sums(named=False))


def is_slip(one: int, other: int) -> bool:
    """Whether a slip of the hand turns one into the other: a sign, a digit, a swap, a point."""
    if one == -other:
        return True
    a, b = str(abs(one)), str(abs(other))
    if a.strip("0") == b.strip("0"):
        return True
    differing = [(x, y) for x, y in zip(a, b, strict=False) if x != y]
    swapped = len(differing) == 2 and differing[0] == differing[1][::-1]
    return len(a) == len(b) and (len(differing) == 1 or swapped)


def is_tip(one: int | Decimal, other: int | Decimal) -> bool:
    """Whether one payment could be the other with a tip added."""
    small, large = sorted((abs(Decimal(one)), abs(Decimal(other))))
    return (one < 0) == (other < 0) and small < large and large * 100 <= small * (100 + _MOST_TIP)


class _Side:
    """The rows of one side that are still unexplained, by date."""

    def __init__(self, items: list[Item], asking: int) -> None:
        self._items = sorted(items, key=lambda item: item.day)
        self._days = [item.day for item in self._items]
        self._taken: set[int] = set()
        self._reach = min(
            max(_MOST_COMPARISONS // (asking + 1), _FEWEST_NEIGHBOURS), _MOST_NEIGHBOURS
        )

    def __iter__(self) -> Iterator[Item]:
        return (item for item in self._items if item.row not in self._taken)

    def near(self, item: Item, days: int) -> list[Item]:
        middle = bisect_left(self._days, item.day)
        start = max(bisect_left(self._days, item.day - days), middle - self._reach)
        end = min(bisect_right(self._days, item.day + days), middle + self._reach)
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
        self,
        left: list[Item],
        right: list[Item],
        days: int,
        common: frozenset[str],
        aliases: set[tuple[tuple[str, ...], str]],
    ) -> None:
        """`aliases` are the wordings and names that go together in the pairs already made."""
        self._left, self._right = _Side(left, len(right)), _Side(right, len(left))
        self._days, self._common, self._aliases = days, common, aliases

    def sums(self, named: bool) -> list[Sum]:
        found = []
        for whole in self._left:
            near = self._right.near(whole, self._days)
            if named:
                near = [other for other in near if self._likeness(whole, other) > SAME_NAME]
            else:
                near = [other for other in near if not other.optional]
            if parts := _parts(whole, near, named):
                found.append(self._taken(Sum((whole,), parts)))
        for whole in self._right:
            if whole.optional and not named:
                continue
            near = self._left.near(whole, self._days)
            if named:
                near = [one for one in near if self._likeness(one, whole) > SAME_NAME]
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
            edges[at].append((0, _UNPAIRED_COST))
        network = Network(edges.__getitem__, [len(left)] + [0] * len(left) + [1] * len(right))
        for at in range(1, len(left) + 1):
            network.send(at, 1)
        pairs = [(left[at - 1], o) for o in right for at in network.origins(node[o.row])]
        self._left.take(*(one for one, _ in pairs))
        self._right.take(*(other for _, other in pairs))
        return pairs

    def _typo_cost(self, one: Item, other: Item) -> int | None:
        if (one.amount < 0) != (other.amount < 0) and one.amount != -other.amount:
            return None
        alike = self._likeness(one, other)
        slip = is_slip(one.amount, other.amount)
        if not alike and not (slip and likeness(other.text, one.name, self._common) > SAME_NAME):
            return None
        tip = _one_party(one, other) and one.day == other.day and is_tip(one.amount, other.amount)
        if not (slip or tip) and (alike <= SAME_NAME or other.optional):
            return None
        size = max(abs(one.amount), abs(other.amount), 1)
        off = 0 if slip or tip else 500 + 500 * abs(one.amount - other.amount) // size
        return int(1000 * (1 - alike)) + off + _gap(one, other)

    def _likeness(self, one: Item, other: Item) -> float:
        if one.reference and other.reference:
            return float(one.reference == other.reference)
        if _one_party(one, other) or (letters(one.name), other.name) in self._aliases:
            return 1
        return likeness(other.name, one.name, self._common)

    def _taken(self, found: Sum) -> Sum:
        self._left.take(*found.left)
        self._right.take(*found.right)
        return found


def _one_party(one: Item, other: Item) -> bool:
    return one.party is not None and one.party == other.party


def _gap(one: Item, other: Item) -> int:
    return min(10 * abs(one.day - other.day), 300)


def _parts(whole: Item, near: list[Item], named: bool) -> tuple[Item, ...]:
    """Under one name a part may go the other way, as a fee or a refund does."""
    if not named:
        near = [part for part in near if 0 < part.amount * whole.amount < whole.amount**2]
        if len(near) > _MOST_UNNAMED:
            return ()
    near = sorted(near, key=lambda part: abs(part.day - whole.day))[:_MOST_NAMED]
    for size in range(2, _MOST_PARTS + 1):
        for parts in combinations(near, size):
            if sum(part.amount for part in parts) == whole.amount:
                return parts
    return ()
