"""A query taken apart into the things that each need a reason in the question."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal

from msgspec import Struct
from msgspec.structs import asdict

from beanchain.query import tree as q
from beanchain.query.dimensions import By, Dimension
from beanchain.query.measures import Measure, Side
from beanchain.query.statements import OnOneDay
from beanchain.query.text import OPERATOR, is_one_level

Sort = Literal["measure", "name", "period", "number", "currency", "shape", "detail"]
_ON_ONE_DAY = OnOneDay | q.Price | q.Lots | q.AccountList


@dataclass(frozen=True)
class Place:
    """Where in the tree a part stands."""

    query: q.Query | None = None
    negated: bool = False
    alongside: Side | Literal["posting"] | None = None  # on the transaction's other postings
    nested: bool = False  # its query only finds a set, a day or a number for another
    wrapped: bool = False  # its query is the subject of a budget, a "why" or the like


@dataclass(frozen=True)
class Part:
    """`label` is what senses.toml calls it. A "detail" can meet a word, but needs none."""

    sort: Sort
    label: str
    place: Place
    name: q.Filter | q.Event | None = None
    number: Decimal | None = None
    level: bool = False  # of a period: only its last day counts


def parts_of(question: q.Question) -> list[Part]:
    return list(dict.fromkeys(_of(question, Place())))


def single_names(found: q.Filter) -> list[q.Filter]:
    """One filter for each name. A holding and a currency of one code are the same name."""
    names: list[q.Filter] = []
    for leaf in q.leaves(found):
        if isinstance(leaf, q.Accounts):
            names += (q.Accounts((name,)) for name in leaf.names)
        elif isinstance(leaf, q.OneOf) and leaf.values:
            field = "currency" if leaf.field == "holding" else leaf.field
            names += (q.OneOf(field, (value,), leaf.key) for value in leaf.values)
        elif isinstance(leaf, q.Mentions):
            names.append(q.Mentions(leaf.text.lower()))
        else:
            names.append(leaf)
    return names


def _of(node: object, place: Place) -> Iterator[Part]:
    match node:
        case tuple():
            for item in node:
                yield from _of(item, place)
        case q.Query():
            yield from _of_query(node, replace(place, query=node, alongside=None))
        case q.Threshold(operator, value, currency):
            yield Part("shape", f"test {OPERATOR.words[operator]}", place)
            yield from _currency(currency, place)
            if isinstance(value, Decimal):
                yield _number(value, place)
            else:
                yield from _of(value, replace(place, nested=True))
        case q.Rank(end, limit, within, only_last):
            yield Part("shape", f"rank {end}", place)
            yield from (_dimension("by", dimension, place) for dimension in within)
            if limit not in (None, 1):
                yield _number(limit or 0, place)
            if only_last:
                yield Part("shape", "one place in a ranking", place)
        case q.Comparison(sides, outcome, percent, sign, rank):
            yield Part("shape", f"compare {outcome}", place)
            yield from _flags(place, {"in percent": percent, f"only {sign}": sign})
            yield from _of((sides, rank), place)
        case q.Verdict(figure, rows, tests, is_one_of):
            yield Part("shape", "verdict", place)
            yield Part("shape" if rows in ("none", "not all") else "detail", f"rows {rows}", place)
            yield from _of((figure, tests, is_one_of), place)
        case Struct() if isinstance(node, q.Filter | q.Event):
            yield from _of_filter(node, place)
        case Struct():
            yield from _of_other(node, place)


def _of_query(query: q.Query, place: Place) -> Iterator[Part]:
    counts_rows = query.measure is Measure.ACTIVITY and query.count
    yield Part("measure", "counted rows" if counts_rows else query.measure.words, place)
    yield Part("period", query.period or "", place, level=is_one_level(query))
    yield from _currency(query.currency, place)
    yield from (_dimension("by", dimension, place) for dimension in query.groups)
    if query.count and query.count.by is not By.TRANSACTION:
        yield _dimension("by", query.count, place)
    if query.summary:
        yield Part("shape", query.summary.function, place)
        yield _dimension("per", query.summary.per, place)
    if query.times != 1:
        yield _number(query.times, place)
    flags = {"count": query.counts, "cumulative": query.running, "bookkeeping": query.bookkeeping}
    yield from _flags(place, flags)
    if query.pivot:
        yield Part("detail", "table", place)
    yield from _of((query.filters, query.having, query.rank), place)


def _of_filter(found: q.Filter | q.Event, place: Place) -> Iterator[Part]:
    match found:
        case q.Not(inner):
            yield Part("shape", "not", place)
            yield from _of(inner, replace(place, negated=not place.negated))
        case q.AnyOf(filters) | q.AllOf(filters):
            yield from _of(filters, place)
        case q.Alongside(other, side):
            yield from _of(other, replace(place, alongside=side or "posting"))
        case q.Among(dimension, query):
            yield replace(_dimension("by", dimension, place), sort="detail")
            yield from _of(query, replace(place, nested=True, negated=False))
        case q.Around(relation, day, days):
            yield Part("shape", f"dated {relation}", place)
            yield from _of(day, replace(place, nested=True))
            yield from [_number(days, place)] if days else []
        case q.During(period) | q.Issued(period):
            yield Part("period", period, replace(place, query=None))
        case q.Sized(tests):
            grouped = place.query and any(g.by is not By.TRANSACTION for g in place.query.groups)
            # "Months over 500" tests each month, and "purchases over 500" each transaction.
            yield Part("shape" if grouped else "detail", "test of each transaction", place)
            yield from _of(tests, place)
        case q.Numbered(first, last):
            yield Part("detail", "numbered", place)
            yield from (_number(int(digits), place) for digits in filter(None, (first, last)))
        case q.OfKind(kinds):
            yield from (Part("name", "", place, q.OfKind((kind,))) for kind in kinds)
        case q.OneOf("weekday" | "flag" | "bookkeeping" as field, values) if values:
            yield from (Part("shape", f"{field} {value}", place) for value in values)
        case q.OneOf(field, (), key):
            yield Part("shape", f"any {key or field}", place)
        case q.Event():
            yield Part("name", "", place, found)
        case q.Accounts() | q.OneOf() | q.Mentions() | q.OfRole() | q.Matching():
            yield from (Part("name", "", place, name) for name in single_names(found))
        case _:
            yield from _of_other(found, place)


def _of_other(node: Struct, place: Place) -> Iterator[Part]:
    """A figure or filter of any other type goes by its tag, so a new type is checked too."""
    tag = str(node.__struct_config__.tag)
    yield Part("shape", tag, place)
    inner = place if isinstance(node, q.Share) else replace(place, wrapped=True)
    for field, value in asdict(node).items():
        if field == "period":
            level = isinstance(node, _ON_ONE_DAY) and getattr(node, "by", "none") == "none"
            yield Part("period", value or "", place, level=level)
        elif field == "currency":
            yield from _currency(value, place)
        elif field == "commodity":
            yield Part("name", "", place, q.OneOf("currency", (value,)))
        elif field in ("account", "accounts") and value and isinstance(value, str):
            name = q.Accounts((value,)) if field == "account" else q.Matching(value)
            yield Part("name", "", place, name)
        elif field == "by" and value != "none":
            yield Part("shape", f"by {value}", place)
        elif field == "by_holding" and value:
            yield Part("shape", "by holding", place)
        elif field == "only" and value not in (None, "all"):
            yield Part("shape", f"{tag} {value}", place)
        elif type(value) is int:
            yield replace(_number(value, place), sort="number" if tag == "aged" else "detail")
        elif isinstance(value, str) or value is True:
            yield Part("detail", f"{tag} {field if value is True else value}", place)
        else:
            yield from _of(value, inner)


def _dimension(word: str, dimension: Dimension, place: Place) -> Part:
    noun = f"key {dimension.key}" if dimension.key else dimension.by.noun
    if dimension.by is By.CATEGORY and dimension.depth > 2:
        scoped = place.query and any(isinstance(f, q.Accounts) for f in place.query.filters)
        noun = "category" if scoped else "subcategory"  # in an account, it is the level under it
    return Part("shape", f"{word} {noun}", place)


def _number(value: Decimal | int, place: Place) -> Part:
    return Part("number", f"{Decimal(value):f}", place, number=Decimal(value))


def _currency(code: str | None, place: Place) -> list[Part]:
    return [Part("currency", code, place)] if code else []


def _flags(place: Place, flags: Mapping[str, object]) -> list[Part]:
    return [Part("shape", label, place) for label, is_set in flags.items() if is_set]
