"""The best assignment between rows of one amount.

Best means, in this order: the most pairs; the most alike in their words; the fewest optional rows;
the nearest in date. Thousands of rows can share an amount, so no pair of rows is ever looked at.
Rows that nothing tells apart are one node, and a row reaches its candidates through junctions, one
for each word and day. Two rows are as alike as the rarest word that they share.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from beanchain.matching.flow import Network
from beanchain.matching.item import Item, Pair
from beanchain.matching.names import clues

_ANY = ""  # the word that all rows share
_MOST_CLUES = 3
_MOST_RARITY = 64


class _Kind(NamedTuple):
    day: int
    side: str | None
    optional: bool
    clues: tuple[str, ...]


def assign(left: Sequence[Item], right: Sequence[Item], days: int) -> list[Pair]:
    if not left or not right:
        return []
    if len(left) == len(right) == 1:
        near = abs(left[0].day - right[0].day) <= days
        apart = left[0].side is None or left[0].side != right[0].side
        return [(left[0], right[0])] if near and apart else []
    return list(_Assignment(left, right, days).pairs())


def lateness(gap: int) -> int:
    """The cost of a gap in days. Squaring keeps twins in order; the left row tends to be later."""
    return 2 * gap * gap + (3 * -gap if gap < 0 else 0)


class _Assignment:
    """Node 0 takes the unpaired; then come the left kinds, the right kinds and the junctions."""

    def __init__(self, left: Sequence[Item], right: Sequence[Item], days: int) -> None:
        self._rarity = _rarities(left, right)
        self._left, self._right = self._kinds(left), self._kinds(right)
        span = max(item.day for item in chain(left, right)) - min(i.day for i in chain(left, right))
        days = min(days, span)
        self._gaps = [(gap, lateness(gap)) for gap in range(-days, days + 1)]
        # Each aim outweighs all that the lesser ones can add up to.
        self._optional_cost = (lateness(-days) + 1) * len(left)
        self._word_cost = (self._optional_cost + 1) * (len(left) + 1)
        self._unpaired_cost = self._word_cost * (_MOST_RARITY + 1) * (len(left) + 1)
        self._first_right = 1 + len(self._left)
        self._edges: list[list[tuple[int, int]] | None] = [None] * self._first_right
        self._edges += [[] for _ in self._right]
        self._junctions: defaultdict[str, dict[int, dict[str | None, int]]] = defaultdict(dict)
        for node, (kind, _) in enumerate(self._right, self._first_right):
            self._connect(node, kind)

    def pairs(self) -> Iterator[Pair]:
        room = [sum(len(items) for _, items in self._left)] + [0] * len(self._left)
        room += [len(items) for _, items in self._right]
        network = Network(self._edges_of, room + [0] * (len(self._edges) - len(room)))
        for node, (_, items) in enumerate(self._left, 1):
            network.send(node, len(items))
        waiting = [iter(items) for _, items in self._left]
        passing: dict[int, Iterator[int]] = {}
        for node, (_, items) in enumerate(self._right, self._first_right):
            for item, junction in zip(items, _each(network, node), strict=False):
                if junction not in passing:
                    passing[junction] = _each(network, junction)
                yield next(waiting[next(passing[junction]) - 1]), item

    def _kinds(self, items: Sequence[Item]) -> list[tuple[_Kind, list[Item]]]:
        kinds: defaultdict[_Kind, list[Item]] = defaultdict(list)
        rarity = self._rarity
        for item in sorted(items, key=lambda item: item.day):
            shared = sorted((-rarity[clue], clue) for clue in _clues(item) if clue in rarity)
            best = tuple(clue for _, clue in shared[:_MOST_CLUES])
            kinds[_Kind(item.day, item.side, item.optional, best)].append(item)
        return list(kinds.items())

    def _connect(self, node: int, kind: _Kind) -> None:
        for clue in (*kind.clues, _ANY):
            sides = self._junctions[clue].setdefault(kind.day, {})
            if kind.side not in sides:
                sides[kind.side] = len(self._edges)
                self._edges.append([])
            edges = self._edges[sides[kind.side]]
            assert edges is not None
            edges.append((node, self._optional_cost * kind.optional))

    def _edges_of(self, node: int) -> list[tuple[int, int]]:
        edges = self._edges[node]
        if edges is None:
            kind = self._left[node - 1][0]
            edges = self._edges[node] = [(0, self._unpaired_cost)]
            for clue in (*kind.clues, _ANY):
                by_day = self._junctions[clue]
                unlike = self._word_cost * (_MOST_RARITY - self._rarity.get(clue, 0))
                edges += [
                    (junction, unlike + cost)
                    for gap, cost in self._gaps
                    if kind.day - gap in by_day
                    for side, junction in by_day[kind.day - gap].items()
                    if side is None or side != kind.side
                ]
        return edges


def _clues(item: Item) -> frozenset[str]:
    return clues(item.name, item.text)


def _rarities(left: Sequence[Item], right: Sequence[Item]) -> dict[str, int]:
    """The words that both sides have, and not every row, each with how much it says."""
    ours, theirs = (Counter(chain.from_iterable(map(_clues, side))) for side in (left, right))
    total = len(left) + len(right)
    return {
        clue: 2 * (total // (ours[clue] + theirs[clue])).bit_length() + (" " in clue)
        for clue in ours.keys() & theirs.keys()
        if ours[clue] + theirs[clue] < total
    }


def _each(network: Network, node: int) -> Iterator[int]:
    """The origin of each unit of flow into a node."""
    return (origin for origin, flow in network.arrivals(node) for _ in range(flow))
