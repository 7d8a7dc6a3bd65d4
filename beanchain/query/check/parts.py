"""The check of a filter, a test, a ranking or a dimension by itself."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from msgspec import Struct

from beanchain.books import Bookkeeping
from beanchain.query import tree as q
from beanchain.query.dimensions import ITEM, PAYEE, TRANSACTION, By, Dimension

Fault = tuple[str, str]  # a reason, and a hint
_CURRENCY = Dimension(By.CURRENCY)


def of_part(node: Struct) -> Iterator[Fault]:
    match node:
        case q.Accounts(()) | q.OfKind(()) | q.OfRole(()) | q.Sized(()) | q.Mentions(""):
            yield "A filter is empty.", "Fill it in, or leave it out."
        case q.AnyOf(filters) | q.AllOf(filters) if len(filters) < 2:
            yield "Fewer than two filters are joined.", "Give the one filter by itself."
        case q.OneOf(field, _, key) if bool(key) != (field == "meta"):
            yield "Metadata, and nothing else, has a key.", "Give the key, or leave it out."
        case q.OneOf("bookkeeping", values) if not set(values) <= set(Bookkeeping):
            yield "That is no kind of bookkeeping.", f"The kinds are: {', '.join(Bookkeeping)}."
        case q.Alongside(other) if not q.is_plain(other):
            yield "The other posting can only be told by its own fields.", "Name its accounts."
        case q.Sized(tests):
            if any(isinstance(test.value, q.Query) and test.value.counts for test in tests):
                yield "A count cannot be compared with an amount.", "Compare like with like."
            yield from of_currencies([], False, tests)
        case q.Among():
            yield from _of_among(node)
        case q.Around(relation, day, days):
            if isinstance(day, q.Query) and ("date" not in columns(day.groups) or day.tally):
                yield "The inner query has no day.", "Group it by transaction or by day."
            if days is not None and relation not in ("since", "after", "before", "through"):
                yield "Days are counted only before or after a day.", "Leave the days out."
            if days == 0:
                yield "No day is within 0 days.", 'Say "on" that day.'
            if isinstance(day, q.Query) and day.pivot:
                yield "A table has no one day.", "Ask for plain rows."
        case q.Threshold(_, q.Query() as other) if other.groups and not other.tally:
            yield "A limit is one figure.", "Leave the inner query's groups out."
        case q.Threshold(_, Decimal() as value) if not fits(value):
            yield f"{value} is not a number that can be used.", "Give at most 18 digits."
        case q.Rank(_, limit, _, only_last) if not 0 < (1 if limit is None else limit) < 10**6 or (
            only_last and not limit
        ):
            yield "A ranking keeps at least one row.", "Give a number from 1 up."
        case Dimension(by, depth, key):
            if (depth > 0) != (by is By.CATEGORY) or depth < 0 or bool(key) == bool(by.column):
                yield f"That does not fit a {by.noun}.", "A category has a depth, metadata a key."


def fits(number: Decimal, digits: int = 18) -> bool:
    return number.is_finite() and abs(number.adjusted()) < digits


def columns(groups: tuple[Dimension, ...]) -> list[str]:
    return [column for group in groups for column in group.columns]


def _of_among(among: q.Among) -> Iterator[Fault]:
    inner = among.query if isinstance(among.query, q.Query) else among.query.sides[0]
    through_rows = among.dimension == PAYEE and {TRANSACTION, ITEM} & set(inner.groups)
    if inner.tally or inner.pivot or not (among.dimension in inner.groups or through_rows):
        noun = among.dimension.noun
        yield f"The inner query finds no {noun}.", f"Group it by {noun}, in plain rows."
    if isinstance(among.query, q.Comparison) and not (among.query.sign or among.query.rank):
        yield "The inner comparison picks no rows.", "Rank its result, or keep one sign of it."


def of_currencies(
    queries: Sequence[q.Query], converted: bool, tests: tuple[q.Threshold, ...] = ()
) -> Iterator[Fault]:
    """Of queries whose amounts, and tests of them, are set against each other."""
    named = q.currencies_of(tests).union(*(query.named_currencies for query in queries))
    if len(named) > 1:
        yield f"The figures are in {' and '.join(sorted(named))}.", "Give one currency."
    for query in (query for query in queries if not query.count):
        if query.per == _CURRENCY or (converted and _CURRENCY in query.groups):
            reason = "Amounts that are brought into one currency cannot be grouped by currency."
            yield reason, "Ask for the plain sums, which have a row for each currency."
