"""Every dimension: what rows can be grouped or counted by."""

from enum import Enum
from typing import NamedTuple, Self, cast

from msgspec import Struct

from beanchain.periods import Grain
from beanchain.store.expressions import written

# A key of metadata with one of these names would take the place of a column that steps need.
_TAKEN = frozenset(
    "amount count percent number date flag kind file line meta rate account payee currency"
    " narration tags links txn_id posting_id bookkeeping value cumulative average limit whole"
    " side difference ratio total gain".split()
)


class Definition(NamedTuple):
    noun: str  # its name in the canonical text and in JSON
    plural: str
    column: str  # of the answer; for metadata, the key takes its place
    expression: str = ""  # of a posting; {depth} and {key} are filled in
    is_time: bool = False
    sparse: bool = False  # postings that have none are left out
    more_columns: tuple[str, ...] = ()  # all that a row shows, if that is not just the column


class By(Enum):
    DAY = Definition("day", "days", "date", "date", is_time=True)
    WEEK = Definition("week", "weeks", "week", "period(date, 'week')", is_time=True)
    MONTH = Definition("month", "months", "month", "period(date, 'month')", is_time=True)
    QUARTER = Definition("quarter", "quarters", "quarter", "period(date, 'quarter')", is_time=True)
    YEAR = Definition("year", "years", "year", "period(date, 'year')", is_time=True)
    FISCAL_YEAR = Definition(
        "fiscal year", "fiscal years", "fiscal_year", "period(date, 'fiscal_year')", is_time=True
    )
    WEEKDAY = Definition("weekday", "weekdays", "weekday", "dayname(date)")
    ACCOUNT = Definition("account", "accounts", "account", "account")
    CATEGORY = Definition("category", "categories", "category", "cut(account, {depth})")
    PAYEE = Definition("payee", "payees", "payee", "merchant")
    CURRENCY = Definition("currency", "currencies", "currency", "currency")
    HOLDING = Definition("holding", "holdings", "holding", "holding", sparse=True)
    TAG = Definition("tag", "tags", "tag", "each(tags)", sparse=True)
    TRIP = Definition("trip", "trips", "trip", "each(tags)")  # the tags that the query names
    LINK = Definition("link", "links", "link", "each(links)", sparse=True)
    METADATA = Definition("metadata", "values of metadata", "", "meta[{key}]", sparse=True)
    ACCOUNT_METADATA = Definition(
        "account metadata", "values of account metadata", "", "meta[{key}]", sparse=True
    )
    HOLDING_METADATA = Definition(
        "commodity metadata", "values of commodity metadata", "", "meta[{key}]", sparse=True
    )
    TERM = Definition(
        "term", "terms", "term",
        "CASE WHEN date > add_months(cost_date, 12) THEN 'long term' ELSE 'short term' END",
    )  # fmt: skip
    WALLET = Definition("paying account", "paying accounts", "paid_with")
    TRANSACTION = Definition(
        "transaction", "transactions", "txn_id", "txn_id",
        more_columns=("date", "txn_id", "payee", "narration"),
    )  # fmt: skip
    ITEM = Definition("invoice", "invoices", "link", more_columns=("link", "payee", "date"))

    noun: str
    plural: str
    column: str
    expression: str
    is_time: bool
    sparse: bool
    more_columns: tuple[str, ...]

    def __new__(cls, *fields: object) -> Self:
        """A member's value is its noun, and its attributes are those of its definition."""
        member = object.__new__(cls)
        vars(member).update(zip(Definition._fields, fields, strict=True))
        member._value_ = member.noun
        return member


class Dimension(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    by: By
    depth: int = 0  # of a category: how many parts of the account's name are kept
    key: str = ""  # of metadata

    @property
    def is_time(self) -> bool:
        return self.by.is_time

    @property
    def grain(self) -> Grain:
        return cast(Grain, self.by.name.lower())

    @property
    def noun(self) -> str:
        return self.key or self.by.noun

    @property
    def column(self) -> str:
        return self.by.column or (f"{self.key}_meta" if self.key in _TAKEN else self.key)

    @property
    def columns(self) -> list[str]:
        return list(self.by.more_columns) or [self.column]

    @property
    def expression(self) -> str:
        return self.by.expression.format(depth=self.depth, key=written(self.key))


ACCOUNT, PAYEE, DAY = Dimension(By.ACCOUNT), Dimension(By.PAYEE), Dimension(By.DAY)
TRANSACTION, ITEM = Dimension(By.TRANSACTION), Dimension(By.ITEM)
TRIP, WALLET = Dimension(By.TRIP), Dimension(By.WALLET)
