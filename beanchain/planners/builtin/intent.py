"""What a question asks, as typed values. Reading makes one, and steps are made from it.

Any measure goes with any filters, groups and shape, and a query can be another's filter.
"""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

Operator = Literal["<", "<=", ">", ">=", "=", "<>"]
GRAINS = ("day", "week", "month", "quarter", "year", "fiscal_year")


@dataclass(frozen=True)
class Measure:
    """Which postings count, and how their sum is shown."""

    name: str
    kinds: tuple[str, ...] = ()  # the roots to read when no account is named; none for all
    flipped: bool = False  # shown with the opposite of the ledger's sign
    side: Literal["", ">", "<"] = ""  # only postings on that side of zero
    stock: bool = False  # a level on a date, and not a flow during a period
    valuation: Literal["", "market", "cost", "gain"] = ""
    open_items: bool = False  # first reduced to what is still open on each invoice or bill


SPENT = Measure("net expenses", ("expenses",))
EARNED = Measure("income", ("income",), flipped=True)
PROFIT = Measure("net income", ("income", "expenses"), flipped=True)
REFUNDS = Measure("refunds", ("expenses",), flipped=True, side="<")
PURCHASES = Measure("expenses before refunds", ("expenses",), side=">")
DEBITS = Measure("debits", side=">")
CREDITS = Measure("credits", flipped=True, side="<")
TRANSFERS = Measure("transfers in", side=">")  # debits that came from another asset
MOVEMENT = Measure("net movement")
ACTIVITY = Measure("transactions")  # whole transactions, whatever their accounts
BALANCE = Measure("balance", ("assets",), stock=True)
OWED = Measure("amount owed", ("liabilities",), flipped=True, stock=True)
WORTH = Measure("market value", ("assets", "liabilities"), stock=True, valuation="market")
COST_BASIS = Measure("cost basis", ("assets",), stock=True, valuation="cost")
GAIN = Measure("unrealised gain", ("assets",), stock=True, valuation="gain")
BOUGHT = Measure("purchases at cost", ("assets",), side=">", valuation="cost")
RECEIVABLE = Measure("open receivables", ("assets",), stock=True, open_items=True)
PAYABLE = Measure("open payables", ("liabilities",), flipped=True, stock=True, open_items=True)


@dataclass(frozen=True)
class Dimension:
    """What rows are grouped by. `name` is also the column's name."""

    name: str  # a grain, or account, category, payee, tag, link, currency, weekday, transaction …
    depth: int = 0  # of a category: how many parts of the account's name are kept
    key: str = ""  # of metadata
    of_account: bool = False  # the metadata stands on the account's open line

    @property
    def is_time(self) -> bool:
        return self.name in GRAINS and not self.key


TRANSACTION = Dimension("transaction")
ITEM = Dimension("item")  # an open invoice or bill
PAYEE = Dimension("payee")
ACCOUNT = Dimension("account")


@dataclass(frozen=True)
class Accounts:
    names: tuple[str, ...]


@dataclass(frozen=True)
class Numbered:
    """Accounts whose number starts so, or lies in a range."""

    first: str
    last: str | None = None

    def takes(self, digits: str) -> bool:
        if self.last is None:
            return digits.startswith(self.first)
        return int(self.first) <= int(digits) <= int(self.last)

    def __str__(self) -> str:
        return f"{self.first} to {self.last}" if self.last else f"starting with {self.first}"


@dataclass(frozen=True)
class OneOf:
    """A column has one of the values; with no values, it has any at all."""

    column: Literal["payee", "tags", "links", "currency", "flag", "weekday", "meta"]
    values: tuple[str, ...]
    key: str = ""  # of metadata


@dataclass(frozen=True)
class Narration:
    text: str


@dataclass(frozen=True)
class During:
    period: str


@dataclass(frozen=True)
class Not:
    filter: "Filter"


@dataclass(frozen=True)
class AnyOf:
    filters: tuple["Filter", ...]


@dataclass(frozen=True)
class Alongside:
    """The same transaction also posts to these accounts: "paid with", "from A"."""

    accounts: "Filter"
    side: Literal["", ">", "<"] = ""


@dataclass(frozen=True)
class Among:
    """The row's month, payee or the like is one that another query found."""

    dimension: Dimension
    query: "Query | Comparison"


@dataclass(frozen=True)
class Around:
    """The date stands so to the day of a transaction that another query found."""

    relation: Literal["on", "since", "after", "before", "through"]
    query: "Query"
    days: int | None = None


@dataclass(frozen=True)
class Threshold:
    """A test of an amount. With no value, the test is against the average of the amounts."""

    operator: Operator
    value: Decimal | None
    currency: str | None = None


@dataclass(frozen=True)
class Sized:
    """The transaction's selected postings add up to an amount that passes the tests."""

    tests: tuple[Threshold, ...]


Filter = (
    Accounts | Numbered | OneOf | Narration | During | Not | AnyOf | Alongside | Among | Around | Sized
)


@dataclass(frozen=True)
class Rank:
    highest: bool = True
    limit: int | None = 1  # None sorts and keeps all
    by: Literal["value", "date"] = "value"
    within: tuple[Dimension, ...] = ()
    skip: int = 0  # "the second largest" skips one


@dataclass(frozen=True)
class Average:
    per: Dimension
    function: Literal["average", "median"] = "average"


@dataclass(frozen=True)
class Query:
    measure: Measure
    filters: tuple[Filter, ...] = ()
    period: str | None = None  # in words; None is everything through today
    groups: tuple[Dimension, ...] = ()
    count: Dimension | None = None  # count these, where otherwise amounts are summed
    average: Average | None = None
    having: tuple[Threshold, ...] = ()  # tests of each group's value
    rank: Rank | None = None
    currency: str | None = None
    running: bool = False
    pivot: bool = False
    # Of open items: "overdue", "part_paid", "untouched"; of transactions: "duplicate", "dearer" …
    only: tuple[str, ...] = ()
    tally: bool = False  # the answer is how many groups are left


@dataclass(frozen=True)
class Comparison:
    """Two or more queries side by side. The difference is the second minus the first."""

    sides: tuple[tuple[str, Query], ...]
    percent: bool = False
    winner: Literal["", "higher", "lower"] = ""
    rank: Rank | None = None  # of the groups, by their difference
    moved: Literal["", ">", "<"] = ""  # only the groups whose difference is so


@dataclass(frozen=True)
class Share:
    part: Query
    whole: Query
    name: str = ""  # such as "savings rate"
    rank: Rank | None = None


@dataclass(frozen=True)
class Unpaired:
    """The postings of a clearing account that no opposite amount cancels."""

    query: Query


@dataclass(frozen=True)
class AgainstStatement:
    table: str
    account: str | None  # None: the one that the statement's amounts fit
    period: str | None
    statuses: tuple[str, ...]
    result: Literal["rows", "count", "difference"] = "rows"


@dataclass(frozen=True)
class DaysToSettle:
    """From an invoice or bill to the payment that closed it."""

    query: Query
    average: bool = False


@dataclass(frozen=True)
class Price:
    commodity: str
    currency: str
    period: str | None


@dataclass(frozen=True)
class Directives:
    """How many rows a base table has, such as prices."""

    table: str


Figure = Query | Comparison | Share | Unpaired | AgainstStatement | DaysToSettle | Price | Directives


@dataclass(frozen=True)
class Verdict:
    """A yes-or-no question: whether any, all or none of a figure's rows pass the tests."""

    figure: Figure
    rows: Literal["any", "all", "none", "not all"]
    tests: tuple[Threshold, ...] = ()
    is_one_of: Filter | None = None  # or: the row is this account, payee or month


Intent = Figure | Verdict
