"""A cell of the answer, followed back through every step to rows of the base tables."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from typing import Any

from beanchain.chain import Step
from beanchain.ops import Scope
from beanchain.ops.lineage import Term
from beanchain.store import quote

_SLACK = Fraction(1, 10**12)  # a product or a quotient is cut off far below this
Place = tuple[str, str | None]  # a table, and a column of it or its rows as such


@dataclass
class Share:
    """How much of a cell's value is in the figure, and at which rates it was converted."""

    weight: Fraction = Fraction(0)
    rates: set[Decimal | None] = field(default_factory=set)


@dataclass
class Trace:
    """Where a figure comes from. `amounts` is None unless it is a sum of those cells."""

    rows: dict[str, set[int]] = field(default_factory=lambda: defaultdict(set))
    amounts: dict[tuple[str, int], Fraction] | None = None
    rates: dict[tuple[str, int], set[Decimal | None]] = field(default_factory=dict)
    rounded: bool = False
    opaque: list[Step] = field(default_factory=list)  # the steps that could not be seen through


class _NoSum(Exception):
    pass


class Tracer:
    def __init__(self, steps: Sequence[Step], scope: Scope) -> None:
        self._steps, self._scope = steps, scope

    def sources(self, column: str | None, row: int) -> Trace:
        """Every row that a cell depends on."""
        trace = Trace()
        wanted: dict[Place, set[int]] = defaultdict(set, {(self._steps[-1].name, column): {row}})
        for step in reversed(self._steps):
            for place in [place for place in wanted if place[0] == step.name]:
                children = wanted.pop(place)
                for term in self._terms(step, place[1], trace) if children else []:
                    pairs = [pair for pair in self._pairs(term, children) if pair[2]]
                    wanted[term.link.table, term.column] |= {pair[1] for pair in pairs}
                    if place[1] is None:  # a joined row is its own side's, if it has one
                        children = children - {pair[0] for pair in pairs}
        for (table, _), rows in wanted.items():
            trace.rows[table] |= rows
        return trace

    def addends(self, column: str, row: int) -> Trace | None:
        """The cells that add up to a figure; None if it is no sum, as a ratio is not."""
        trace = Trace()
        wanted: dict[Place, dict[int, Share]] = defaultdict(lambda: defaultdict(Share))
        wanted[self._steps[-1].name, column][row] = Share(Fraction(1), {None})
        try:
            for step in reversed(self._steps):
                for place in [place for place in wanted if place[0] == step.name]:
                    self._split(step, str(place[1]), wanted.pop(place), wanted, trace)
        except _NoSum:
            return None
        trace.amounts = defaultdict(Fraction)
        for (table, name), shares in wanted.items():
            for parent, value in self._values(table, quote(str(name)), shares).items():
                trace.rows[table].add(parent)
                trace.amounts[table, parent] += shares[parent].weight * Fraction(value or 0)
                trace.rates.setdefault((table, parent), set()).update(shares[parent].rates)
        return trace

    def _split(
        self,
        step: Step,
        column: str,
        shares: dict[int, Share],
        wanted: dict[Place, dict[int, Share]],
        trace: Trace,
    ) -> None:
        """Hand each cell's share on to its terms, having checked that they do add up to it."""
        terms = self._terms(step, column, trace)
        if trace.opaque:
            raise _NoSum
        converts = any(term.how == "conversion" for term in terms)
        rates = self._values(step.name, '"rate"', shares) if converts else {}
        parts = self._parts(terms, shares, rates)
        rounded = any(term.rounded for term in terms)
        trace.rounded |= rounded
        for child, value in self._values(step.name, quote(column), shares).items():
            if value is None:
                continue
            scale = Fraction(1) if rounded else _scale(Fraction(value), parts[child])
            for place, parent, factor, _ in parts[child]:
                share = wanted[place][parent]
                share.weight += shares[child].weight * factor * scale
                share.rates |= {_product(r, rates.get(child)) for r in shares[child].rates}

    def _parts(
        self, terms: list[Term], children: Iterable[int], rates: dict[int, Any]
    ) -> dict[int, list[tuple[Place, int, Fraction, Fraction]]]:
        """For each cell, its terms: where each is, its factor and its value."""
        parts: dict[int, list[tuple[Place, int, Fraction, Fraction]]] = defaultdict(list)
        for term in terms:
            pairs = self._pairs(term, children)
            counts: dict[int, int] = defaultdict(int)
            for child, *_ in pairs:
                counts[child] += 1
            if pairs and term.how == "mention":
                raise _NoSum
            for child, parent, factor, value in pairs:
                if factor and value is not None:
                    weight = Fraction(factor) / (counts[child] if term.how == "mean" else 1)
                    weight *= 1 if rates.get(child) is None else Fraction(rates[child])
                    place = term.link.table, term.column
                    parts[child].append((place, parent, weight, Fraction(value)))
        return parts

    def _terms(self, step: Step, column: str | None, trace: Trace) -> list[Term]:
        links = step.operation.links(step.source, self._scope)
        if not links and step not in trace.opaque:
            trace.opaque.append(step)
        if column is None or not links:
            return [Term(link, None, "mention") for link in links]
        return step.operation.terms(column, step.source, self._scope)

    def _pairs(self, term: Term, children: Iterable[int]) -> list[tuple[Any, ...]]:
        value = quote(term.column) if term.column else "NULL"
        cells = f"SELECT rowid AS parent, {term.factor} AS factor, {value} AS cell"
        return self._scope.database.query(
            f"SELECT child, parent, factor, cell FROM ({term.link.pairs})"
            f" JOIN ({cells} FROM {quote(term.link.table)}) USING (parent)"
            f" WHERE child IN ({among(children)})"
        )

    def _values(self, table: str, value: str, rows: Iterable[int]) -> dict[int, Any]:
        sql = f"SELECT rowid, {value} FROM {quote(table)} WHERE rowid IN ({among(rows)})"
        return dict(self._scope.database.query(sql))


def among(numbers: Iterable[int]) -> str:
    """A SELECT of them. DuckDB reads one text far faster than many literals."""
    return f"SELECT unnest('[{','.join(map(str, numbers))}]'::BIGINT[])"


def _scale(value: Fraction, parts: list[tuple[Place, int, Fraction, Fraction]]) -> Fraction:
    """What makes a single term come to its cell's value, to the last digit that was kept."""
    amounts = [factor * each for *_, factor, each in parts]
    total = sum(amounts, Fraction(0))
    if abs(total - value) > _SLACK * (1 + sum(abs(each) for *_, each in parts)):
        raise _NoSum
    return value / total if len(amounts) == 1 and total else Fraction(1)


def _product(rate: Decimal | None, other: Decimal | None) -> Decimal | None:
    return rate * other if rate is not None and other is not None else other or rate
