"""Sums of postings: their filters, their shapes, and arithmetic between them.

Any measure goes with any filters, groups and shape. A query can be a set, a date or a number
inside another.
"""

from collections.abc import Iterator
from decimal import Decimal
from typing import Literal, TypeGuard

from beanchain.books import Role
from beanchain.query.dimensions import TRANSACTION, Dimension
from beanchain.query.measures import Kind, Measure, Side
from beanchain.query.node import Node, Part

Operator = Literal["<", "<=", ">", ">=", "=", "<>"]
Relation = Literal["on", "since", "after", "before", "through", "week", "month", "quarter", "year"]
Field = Literal[
    "merchant", "payee", "tags", "links", "currency", "holding", "flag", "weekday", "meta",
    "bookkeeping", "term",
]  # fmt: skip
End = Literal["highest", "lowest", "latest", "earliest"]
Place = Literal["narration", "payee", "payee or narration"]
Outcome = Literal["side by side", "change", "difference", "sum", "ratio", "higher", "lower"]


# Filters that choose accounts


class Accounts(Node, frozen=True, tag="accounts"):
    """These accounts and their sub-accounts."""

    names: tuple[str, ...]


class Numbered(Node, frozen=True, tag="numbered"):
    """Accounts whose number starts so, or lies in a range."""

    first: str
    last: str | None = None

    def takes(self, digits: str) -> bool:
        if self.last is None:
            return digits.startswith(self.first)
        return int(self.first) <= int(digits) <= int(self.last)


class OfKind(Node, frozen=True, tag="of_kind"):
    """Accounts under these roots, whatever the ledger calls them."""

    kinds: tuple[Kind, ...]


class OfRole(Node, frozen=True, tag="of_role"):
    """Accounts that have one of these roles."""

    roles: tuple[Role, ...]


class Matching(Node, frozen=True, tag="matching"):
    """Accounts in whose names a regular expression is found, in any letter case."""

    pattern: str


# Filters of a posting


class OneOf(Node, frozen=True, tag="one_of"):
    """A field has one of the values; with no values, it has any at all.

    A merchant takes in all of its spellings, and a payee is one of them as it is written.
    """

    field: Field
    values: tuple[str, ...] = ()
    key: str = ""  # of metadata


class Mentions(Node, frozen=True, tag="mentions"):
    """The text is found, in any letter case."""

    text: str
    as_word: bool = False  # with or without an ending, and not inside another word
    place: Place = "narration"


class During(Node, frozen=True, tag="during"):
    """It is dated in a period, given in words."""

    period: str


class Alongside(Node, frozen=True, tag="alongside"):
    """The same transaction has a posting that meets the filter: "paid with", "from A"."""

    other: "Filter"
    side: Side | None = None


class Among(Node, frozen=True, tag="among"):
    """Its month, payee or the like is one that another query found.

    A row of zero is not found, unless it was ranked or tested. A level stands at the end of the
    one period that was found.
    """

    dimension: Dimension
    query: "Query | Comparison"


class Event(Node, frozen=True, tag="event"):
    """An `event` line of the ledger."""

    name: str
    description: str


class Around(Node, frozen=True, tag="around"):
    """Its date stands so to the day of an event, or of a transaction that another query found.

    There must be one such day. A level stands at the end of it, or of its period; "before" is at
    the end of the day before.
    """

    relation: Relation
    day: "Query | Event"
    days: int | None = None  # so many days from it; "since" and "through" count the day itself


class Mean(Node, frozen=True, tag="mean"):
    """The average of the amounts that are being tested."""


class Threshold(Part, frozen=True):
    """A test of an amount against a number, or against the one figure of another query.

    With no currency, amounts that are all in one are tested in it, and others in the home currency.
    """

    operator: Operator
    value: "Decimal | Mean | Query"
    currency: str | None = None


class Sized(Node, frozen=True, tag="sized"):
    """What the rest of the query selects of its transaction adds up to an amount that passes.

    A net movement passes by its size, in or out. A whole transaction's size is all of its debits.
    """

    tests: tuple[Threshold, ...]


class Repeated(Node, frozen=True, tag="repeated"):
    """Another selected transaction has the same day, merchant, account and amount."""


class Dearer(Node, frozen=True, tag="dearer"):
    """Its transaction is larger than the same merchant's one before it, in any period."""


# Filters of an open invoice or bill. It meets a filter of postings if any of its postings does.


class Issued(Node, frozen=True, tag="issued"):
    """Its first posting is in a period."""

    period: str


class Aged(Node, frozen=True, tag="aged"):
    """More than so many days have passed since it was issued, or since it was due."""

    since: Literal["issue", "due"]
    days: int = 0


class PartPaid(Node, frozen=True, tag="part_paid"):
    """Something has been paid on it."""


# Filters of filters


class Not(Node, frozen=True, tag="not"):
    """The filter is not met. That is true of a missing value."""

    filter: "Filter"


class AnyOf(Node, frozen=True, tag="any_of"):
    filters: tuple["Filter", ...]


class AllOf(Node, frozen=True, tag="all_of"):
    filters: tuple["Filter", ...]


AccountFilter = Accounts | Numbered | OfKind | OfRole | Matching
ItemFilter = Issued | Aged | PartPaid
RelativeFilter = Sized | Repeated | Dearer  # these compare the postings that the others select
Filter = (
    AccountFilter | OneOf | Mentions | During | Alongside | Among | Around | RelativeFilter
    | ItemFilter | Not | AnyOf | AllOf
)  # fmt: skip


class Summary(Part, frozen=True):
    """One figure for all the values of a dimension. Periods with no postings count as zero.

    With no first day, periods count from the first that has a posting.
    """

    per: Dimension
    function: Literal["average", "median", "min", "max"] = "average"


class Rank(Part, frozen=True):
    """An order, and how many rows to keep. Ties at the cut are all kept.

    A period with no postings takes no part in the ranking of a flow, unless the flow is tested.
    """

    end: End = "highest"
    limit: int | None = None  # None keeps all
    within: tuple[Dimension, ...] = ()
    only_last: bool = False  # "the second largest" is the last of two; one row has none

    @property
    def by_date(self) -> bool:
        return self.end in ("latest", "earliest")


class Query(Node, frozen=True, tag="query"):
    """One figure for each group. Its parts take effect in this order.

    Postings with no payee are left out where payees are counted, tested or ranked.
    """

    measure: Measure
    filters: tuple[Filter, ...] = ()
    period: str | None = None  # in words; None is everything through today
    bookkeeping: bool = False  # closing entries and their like count too
    groups: tuple[Dimension, ...] = ()
    count: Dimension | None = None  # count these in place of a sum; of a level, those not at zero
    currency: str | None = None
    summary: Summary | None = None
    times: Decimal = Decimal(1)
    running: bool = False
    having: tuple[Threshold, ...] = ()  # tests of each group's own figure, not the running one
    rank: Rank | None = None
    tally: bool = False  # the answer is how many groups are left; untested, those not at zero
    pivot: bool = False

    @property
    def per(self) -> Dimension | None:
        return self.summary.per if self.summary else None

    @property
    def dimensions(self) -> list[Dimension]:
        return [*self.groups, *filter(None, (self.per, self.count))]

    @property
    def value(self) -> str:
        """The column of its figure."""
        return "count" if self.counts else "amount"

    @property
    def counts(self) -> bool:
        """Whether its figure is a number of things, and no amount."""
        return bool(self.count or self.tally)

    @property
    def drops_rows(self) -> bool:
        """Whether a group that has a figure may be missing from its rows."""
        return not self.tally and bool(self.having or (self.rank and self.rank.limit))

    @property
    def named_currencies(self) -> set[str]:
        """Those that it, or one of its tests, asks for its amounts in."""
        return currencies_of(self.having) | set(filter(None, [self.currency]))


class Comparison(Node, frozen=True, tag="comparison"):
    """Several figures in one answer, with arithmetic between them.

    A change is the second minus the first, and a difference the first minus the second.
    """

    sides: tuple[Query, ...]
    outcome: Outcome
    percent: bool = False  # of the side that is taken away
    sign: Literal["positive", "negative"] | None = None  # only the rows whose result is so
    rank: Rank | None = None  # of the rows, by their result

    @property
    def shares_rows(self) -> bool:
        """Whether the sides can stand in columns, with a row for each group."""
        groups, *others = {() if side.tally else side.groups for side in self.sides}
        apart = len({side.period for side in self.sides}) > 1 and any(g.is_time for g in groups)
        cut = any(side.drops_rows for side in self.sides)  # a missing row would show as zero
        return not others and TRANSACTION not in groups and not apart and not cut

    @property
    def in_one_currency(self) -> bool:
        """Whether its sides are divided or ranked, which cannot be done currency by currency."""
        return self.outcome in ("higher", "lower", "ratio") or bool(self.rank or self.percent)


class Share(Node, frozen=True, tag="share"):
    """A part as a percentage of a whole."""

    part: Query
    whole: Query
    rank: Rank | None = None


def selects_by(found: Filter, field: Field) -> TypeGuard[OneOf]:
    return isinstance(found, OneOf) and found.field == field


def leaves(found: Filter) -> Iterator[Filter]:
    """The filters that a filter negates or joins; else itself."""
    if isinstance(found, Not):
        yield from leaves(found.filter)
    elif isinstance(found, AnyOf | AllOf):
        for part in found.filters:
            yield from leaves(part)
    else:
        yield found


def finds_a_day(leaf: Filter) -> bool:
    """Whether it gives a level its date."""
    return isinstance(leaf, Around) or (isinstance(leaf, Among) and leaf.dimension.is_time)


def currencies_of(tests: tuple[Threshold, ...]) -> set[str]:
    limits = [test.value.currency for test in tests if isinstance(test.value, Query)]
    return set(filter(None, [*limits, *(test.currency for test in tests)]))


def is_plain(found: Filter) -> bool:
    """Whether a posting's own fields decide it."""
    return all(isinstance(f, AccountFilter | OneOf | Mentions | During) for f in leaves(found))
