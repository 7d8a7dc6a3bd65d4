"""A chart parser: every phrase that the rules allow, and the cheapest ways to cover a question."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import product
from typing import NamedTuple

from msgspec.structs import replace

from beanchain.language.terms import Terms, Unread

PHRASE = "Phrase"  # a question is a row of these, in any order
SPAN_COST = 10  # so that the longest phrase of the lexicon is read first
_PHRASE_COST = 2  # so that a word belongs to its neighbour where it can
_KEPT_IN_A_CELL = 6
_KEPT_COVERS = 24
_MOST_ITEMS = 12_000
Action = Callable[..., Terms | None]  # from the terms of each symbol; None if they do not fit


class Item(NamedTuple):
    """Some tokens in one category, with what they mean. A span of words is one, as is a phrase."""

    category: str
    start: int
    end: int
    terms: Terms
    cost: int


class Rule(NamedTuple):
    """`pattern` is symbols in a row. "a|b" is either, and "a?" is optional."""

    category: str
    pattern: str
    action: Action | None = None  # without one, the terms are kept as they are
    cost: int = 0


class Cover(NamedTuple):
    cost: int
    terms: Terms


class _Form(NamedTuple):
    """A rule with a choice made for each optional symbol."""

    rule: Rule
    symbols: tuple[tuple[str, ...], ...]
    present: tuple[bool, ...]


class Grammar:
    def __init__(self, rules: Iterable[Rule]) -> None:
        self.starting_with: dict[str, list[_Form]] = defaultdict(list)
        for rule in rules:
            written = rule.pattern.split()
            symbols = [tuple(symbol.rstrip("?").split("|")) for symbol in written]
            for present in product(*((True, False) if s[-1] == "?" else (True,) for s in written)):
                kept = tuple(s for s, there in zip(symbols, present, strict=True) if there)
                for first in kept[0] if kept else ():
                    self.starting_with[first].append(_Form(rule, kept, present))


def covers(spans: Sequence[Item], length: int, grammar: Grammar) -> list[Cover]:
    """The ways to read all the tokens as a row of phrases, cheapest first."""
    chart = _Chart(grammar, length)
    best: list[list[Cover]] = [[] for _ in range(length)] + [[Cover(0, ())]]
    for start in reversed(range(length)):
        chart.fill(start, [span for span in spans if span.start == start])
        ways = [
            Cover(phrase.cost + _PHRASE_COST + rest.cost, terms + rest.terms)
            for phrase in chart.items[start].get(PHRASE, ())
            for terms in [tuple(replace(term, phrase=start) for term in phrase.terms)]
            for rest in best[phrase.end]
        ]
        best[start] = _cheapest(ways)
    return best[0]


def outside_phrases(spans: Sequence[Item], length: int, grammar: Grammar) -> list[int]:
    """The tokens that no phrase takes in."""
    chart, outside = _Chart(grammar, length), set(range(length))
    for start in reversed(range(length)):
        chart.fill(start, [span for span in spans if span.start == start])
        for phrase in chart.items[start].get(PHRASE, ()):
            outside -= set(range(start, phrase.end))
    return sorted(outside)


def _cheapest(ways: list[Cover]) -> list[Cover]:
    kept: dict[Terms, Cover] = {}
    for way in sorted(ways, key=lambda way: way.cost):
        kept.setdefault(way.terms, way)
        if len(kept) == _KEPT_COVERS:
            break
    return list(kept.values())


class _Chart:
    """It is filled from the last token back, so all that follows an item is already known."""

    def __init__(self, grammar: Grammar, length: int) -> None:
        self._grammar, self._count = grammar, 0
        self.items: list[dict[str, list[Item]]] = [{} for _ in range(length + 1)]

    def fill(self, start: int, spans: list[Item]) -> None:
        agenda = sorted((span.cost, order, span) for order, span in enumerate(spans))
        cells: dict[tuple[str, int], list[Terms]] = defaultdict(list)
        while agenda:
            *_, item = heappop(agenda)
            cell = cells[item.category, item.end]
            if len(cell) == _KEPT_IN_A_CELL or item.terms in cell:
                continue
            cell.append(item.terms)
            self.items[start].setdefault(item.category, []).append(item)
            for form in self._grammar.starting_with.get(item.category, ()):
                for built in self._built(form, [item]):
                    self._count += 1
                    heappush(agenda, (built.cost, len(spans) + self._count, built))
            if self._count > _MOST_ITEMS:
                raise TooLong

    def _built(self, form: _Form, parts: list[Item]) -> Iterator[Item]:
        if len(parts) < len(form.symbols):
            following = self.items[parts[-1].end]
            for symbol in form.symbols[len(parts)]:
                for item in following.get(symbol, ()):
                    yield from self._built(form, [*parts, item])
            return
        rule, said = form.rule, iter(parts)
        given = [next(said).terms if there else () for there in form.present]
        terms = rule.action(*given) if rule.action else sum(given, ())
        if terms is not None:
            cost = rule.cost + sum(part.cost for part in parts)
            yield Item(rule.category, parts[0].start, parts[-1].end, terms, cost)


class TooLong(Unread):
    def __init__(self) -> None:
        super().__init__("The question is too long or tangled to read.", "Ask it in fewer words.")
