"""The best assignment between rows of one amount.

Best means, in this order: the most pairs; the most alike in their words; the fewest optional rows;
the nearest in date. Thousands of rows can share an amount, so no pair of rows is ever looked at.
Rows that nothing tells apart are one node, and a row reaches its candidates through junctions, one
for each word and day. Two rows are as alike as the rarest word that they share.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

from beanchain.matching.flow import Network
from beanchain.matching.item import Item, Pair
from beanchain.matching.names import clues

_ANY = ""  # the word that all rows share
_MOST_CLUES = 3
_MOST_RARITY = 64

# A day, a side, whether optional, and the telling words, the rarest first.
_Kind = tuple[int, str | None, bool, tuple[str, ...]]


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
        ours, theirs, self._rarity = _telling_words(left, right)
        self._left, self._right = _kinds(left, ours), _kinds(right, theirs)
        known = [kind[0] for kind, _ in self._left + self._right]
        days = min(days, max(known) - min(known))
        self._gaps = sorted((lateness(gap), gap) for gap in range(-days, days + 1))
        # Each aim outweighs all that the lesser ones can add up to.
        self._optional_cost = (lateness(-days) + 1) * len(left)
        self._word_cost = (self._optional_cost + 1) * (len(left) + 1)
        self._unpaired_cost = self._word_cost * (_MOST_RARITY + 1) * (len(left) + 1)
        self._first_right = 1 + len(self._left)
        self._edges: list[list[tuple[int, int]]] = [[] for _ in range(len(known) + 1)]
        self._junctions: defaultdict[str, dict[int, dict[str | None, int]]] = defaultdict(dict)
        for node, (kind, _) in enumerate(self._right, self._first_right):
            self._connect(node, kind)

    def pairs(self) -> Iterator[Pair]:
        room = [sum(len(items) for _, items in self._left)] + [0] * len(self._left)
        room += [len(items) for _, items in self._right]
        network = Network(self._edges_of, room + [0] * (len(self._edges) - len(room)))
        # Any order gives the best result, but going by date leaves no room behind, and so makes
        # each search long. This one is scattered, and the same on every run.
        for node in sorted(range(1, self._first_right), key=lambda node: f"{node:b}"[::-1]):
            kind, items = self._left[node - 1]
            network.send(node, len(items), self._cheapest_edge(kind))
        waiting = [iter(items) for _, items in self._left]
        passing: dict[int, list[int]] = {}
        for node, (_, items) in enumerate(self._right, self._first_right):
            for item, junction in zip(items, network.origins(node), strict=False):
                if junction not in passing:
                    passing[junction] = network.origins(junction)[::-1]
                yield next(waiting[passing[junction].pop() - 1]), item

    def _connect(self, node: int, kind: _Kind) -> None:
        day, side, optional, words = kind
        edge = (node, self._optional_cost if optional else 0)
        for word in words:
            sides = self._junctions[word].setdefault(day, {})
            if side in sides:
                self._edges[sides[side]].append(edge)
            else:
                sides[side] = len(self._edges)
                self._edges.append([edge])

    def _edges_of(self, node: int) -> list[tuple[int, int]]:
        edges = self._edges[node]
        if not edges and node < self._first_right:
            kind = self._left[node - 1][0]
            edges.append((0, self._unpaired_cost))
            for word in kind[3]:
                edges.extend(self._by_word(kind, word))
        return edges

    def _cheapest_edge(self, kind: _Kind) -> tuple[int, int] | None:
        """Found without listing the others, where one word is rarer than the rest."""
        words = kind[3]
        if len(words) > 1 and self._rarity[words[0]] == self._rarity[words[1]]:
            return None
        return next(self._by_word(kind, words[0]), None)

    def _by_word(self, kind: _Kind, word: str) -> Iterator[tuple[int, int]]:
        day, own_side, by_day = kind[0], kind[1], self._junctions[word]
        unlike = self._word_cost * (_MOST_RARITY - self._rarity[word])
        for cost, gap in self._gaps:
            if day - gap in by_day:
                for side, junction in by_day[day - gap].items():
                    if side is None or side != own_side:
                        yield junction, unlike + cost


def _kinds(items: Sequence[Item], words: list[tuple[str, ...]]) -> list[tuple[_Kind, list[Item]]]:
    kinds: defaultdict[_Kind, list[Item]] = defaultdict(list)
    for item, telling in zip(items, words, strict=True):
        kinds[item.day, item.side, item.optional, telling].append(item)
    return sorted(kinds.items(), key=lambda entry: entry[0][0])


def _telling_words(
    left: Sequence[Item], right: Sequence[Item]
) -> tuple[list[tuple[str, ...]], list[tuple[str, ...]], dict[str, int]]:
    """For each row its rarest words that the other side has too; and how much each word says."""
    ours, theirs = ([clues(item.name, item.text) for item in side] for side in (left, right))
    shared = frozenset().union(*ours) & frozenset().union(*theirs)
    ours, theirs = ([words & shared for words in side] for side in (ours, theirs))
    counts = Counter(chain.from_iterable(ours + theirs))
    total = len(left) + len(right)
    rarity = {
        word: 2 * (total // count).bit_length() + (" " in word)
        for word, count in counts.items()
        if count < total
    }
    best = {
        words: (*sorted(words & rarity.keys(), key=lambda w: (-rarity[w], w))[:_MOST_CLUES], _ANY)
        for words in {*ours, *theirs}
    }
    return [best[words] for words in ours], [best[words] for words in theirs], rarity | {_ANY: 0}
