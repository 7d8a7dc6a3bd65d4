"""What a question asks, as typed values. Reading makes one, and steps are made from it.

Any measure goes with any filters, groups and shape, and a query can be another's filter.
"""

from decimal import Decimal
from typing import Literal, cast

from msgspec import Struct

from beanchain.periods import Grain

Operator = Literal["<", "<=", ">", ">=", "=", "<>"]
Quantifier = Literal["any", "all", "none", "not all"]
Relation = Literal["on", "since", "after", "before", "through", "week", "month", "quarter", "year"]
GRAINS = ("day", "week", "month", "quarter", "year", "fiscal_year")


class Measure(Struct, frozen=True):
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


class Dimension(Struct, frozen=True):
    """What rows are grouped by. `name` is also the column's name."""

    name: str  # a grain, or account, category, payee, tag, link, currency, weekday, transaction …
    depth: int = 0  # of a category: how many parts of the account's name are kept
    key: str = ""  # of metadata
    of_account: bool = False  # the metadata stands on the account's open line

    @property
    def is_time(self) -> bool:
        return self.name in GRAINS and not self.key

    @property
    def grain(self) -> Grain:
        return cast(Grain, self.name)


TRANSACTION = Dimension("transaction")
ITEM = Dimension("item")  # an open invoice or bill
PAYEE = Dimension("payee")
ACCOUNT = Dimension("account")


class Accounts(Struct, frozen=True):
    names: tuple[str, ...]


class Numbered(Struct, frozen=True):
    """Accounts whose number starts so, or lies in a range."""

    first: str
    last: str | None = None

    def takes(self, digits: str) -> bool:
        if self.last is None:
            return digits.startswith(self.first)
        return int(self.first) <= int(digits) <= int(self.last)

    def __str__(self) -> str:
        return f"{self.first} to {self.last}" if self.last else f"starting with {self.first}"


class OneOf(Struct, frozen=True):
    """A column has one of the values; with no values, it has any at all."""

    column: Literal["payee", "tags", "links", "currency", "flag", "weekday", "meta"]
    values: tuple[str, ...]
    key: str = ""  # of metadata


class Narration(Struct, frozen=True):
    text: str


class During(Struct, frozen=True):
    period: str


class Not(Struct, frozen=True):
    filter: "Filter"


class AnyOf(Struct, frozen=True):
    filters: tuple["Filter", ...]


class Alongside(Struct, frozen=True):
    """The same transaction also posts to these accounts: "paid with", "from A"."""

    accounts: "Filter"
    side: Literal["", ">", "<"] = ""


class Among(Struct, frozen=True):
    """The row's month, payee or the like is one that another query found."""

    dimension: Dimension
    query: "Query | Comparison"


class Around(Struct, frozen=True):
    """The date stands so to the day of a transaction that another query found."""

    relation: Relation
    query: "Query"
    days: int | None = None


class Threshold(Struct, frozen=True):
    """A test of an amount. With no value, the test is against the average of the amounts."""

    operator: Operator
    value: Decimal | None
    currency: str | None = None


class Sized(Struct, frozen=True):
    """The transaction's selected postings add up to an amount that passes the tests."""

    tests: tuple[Threshold, ...]


Filter = (
    Accounts
    | Numbered
    | OneOf
    | Narration
    | During
    | Not
    | AnyOf
    | Alongside
    | Among
    | Around
    | Sized
)


class Rank(Struct, frozen=True):
    highest: bool = True
    limit: int | None = 1  # None sorts and keeps all
    by: Literal["value", "date"] = "value"
    within: tuple[Dimension, ...] = ()
    skip: int = 0  # "the second largest" skips one


class Average(Struct, frozen=True):
    per: Dimension
    function: Literal["average", "median"] = "average"


class Query(Struct, frozen=True):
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
    days_old: int | None = None  # of open items: over so many days since issue, or overdue
    tally: bool = False  # the answer is how many groups are left


class Comparison(Struct, frozen=True):
    """Two or more queries side by side. The difference is the second minus the first."""

    sides: tuple[tuple[str, Query], ...]
    percent: bool = False
    added: bool = False  # their sum, in place of a difference
    backwards: bool = False  # the first minus the second
    winner: Literal["", "higher", "lower"] = ""
    rank: Rank | None = None  # of the groups, by their difference
    moved: Literal["", ">", "<"] = ""  # only the groups whose difference is so


class Share(Struct, frozen=True):
    part: Query
    whole: Query
    name: str = ""  # such as "savings rate"
    rank: Rank | None = None


class Unpaired(Struct, frozen=True):
    """The postings of a clearing account that no opposite amount cancels."""

    query: Query
    days: int


class AgainstStatement(Struct, frozen=True):
    table: str
    account: str | None  # None: the one that the statement's amounts fit
    period: str | None
    statuses: tuple[str, ...]
    result: Literal["rows", "count", "sum"] = "rows"


class DaysToSettle(Struct, frozen=True):
    """From an invoice or bill to the payment that closed it."""

    query: Query
    average: bool = False


class Price(Struct, frozen=True):
    commodity: str
    currency: str
    period: str | None


class Directives(Struct, frozen=True):
    """How many rows a base table has, such as prices."""

    table: str


Figure = (
    Query | Comparison | Share | Unpaired | AgainstStatement | DaysToSettle | Price | Directives
)


class Verdict(Struct, frozen=True):
    """A yes-or-no question: whether any, all or none of a figure's rows pass the tests."""

    figure: Figure
    rows: Quantifier
    tests: tuple[Threshold, ...] = ()
    is_one_of: Filter | None = None  # or: the row is this account, payee or month


Intent = Figure | Verdict
