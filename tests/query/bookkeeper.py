"""The untidy ledger as Beancount loads it, with its prices and its calendar in plain Python."""

from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from functools import cache

from beancount import loader
from beancount.core import data, prices

from tests.query import untidy
from tests.query.untidy import TODAY

PERIODS = {
    None: (None, TODAY),
    "2024": (date(2024, 1, 1), date(2024, 12, 31)),
    "2025": (date(2025, 1, 1), TODAY),  # a period that is under way stops at today
    "this year": (date(2025, 1, 1), TODAY),
    "last month": (date(2025, 10, 1), date(2025, 10, 31)),
    "Q1 2025": (date(2025, 1, 1), date(2025, 3, 31)),
    "FY2025": (date(2024, 4, 6), date(2025, 4, 5)),
    "last 90 days": (TODAY - timedelta(89), TODAY),
    "since June 2024": (date(2024, 6, 1), TODAY),
    "before 2025": (None, date(2024, 12, 31)),
    "from 2024-02-15 to 2025-04-20": (date(2024, 2, 15), date(2025, 4, 20)),
    "2022": (date(2022, 1, 1), date(2022, 12, 31)),
}
WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
SPLIT_DAY, SPLIT_RATIO = date(2025, 3, 10), 2


@dataclass(eq=False)
class Transaction:
    number: int
    date: date
    payee: str | None
    narration: str
    merchant: str | None
    flag: str
    tags: frozenset
    links: frozenset
    bookkeeping: str | None
    postings: list


@dataclass(eq=False)
class Posting:
    transaction: Transaction
    account: str
    number: Decimal
    currency: str
    cost: object
    price: object
    meta: dict

    @property
    def date(self):
        return self.transaction.date

    @property
    def holding(self):
        closes = self.transaction.bookkeeping == "closing"
        return "FUND" if self.account in untidy.OF_THE_FUND and not closes else None

    @property
    def kind(self):
        return self.account.partition(":")[0].lower()


class Books:
    def __init__(self, text):
        self.entries, errors, _ = loader.load_string(text)
        assert not errors
        self._prices = prices.build_price_map(self.entries)
        self.transactions = [_transaction(*t) for t in enumerate(data.filter_txns(self.entries))]
        self.postings = [posting for t in self.transactions for posting in t.postings]

    def price(self, commodity, currency, day):
        """The day and the rate of the latest price. One from before the split is scaled."""
        since, rate = prices.get_price(self._prices, (commodity, currency), day)
        if rate and since and since < SPLIT_DAY <= day and "FUND" in (commodity, currency):
            return SPLIT_DAY, rate / SPLIT_RATIO if commodity == "FUND" else rate * SPLIT_RATIO
        return since, rate

    def converted(self, number, currency, wanted, day):
        """The number in the wanted currency; without a price, as it was."""
        rate = self.price(currency, wanted, day)[1]
        if rate is None and currency == "FUND":  # through the currency of its cost
            legs = self.price(currency, "USD", day)[1], self.price("USD", wanted, day)[1]
            rate = None if None in legs else legs[0] * legs[1]
        return (number, currency) if rate is None else (number * rate, wanted)


def _transaction(number, entry):
    transaction = Transaction(
        number, entry.date, entry.payee, entry.narration, untidy.MERCHANTS.get(entry.payee),
        entry.flag, entry.tags, entry.links, untidy.BOOKKEEPING.get(entry.narration), [],
    )  # fmt: skip
    for p in entry.postings:
        meta = {key: str(value) for key, value in (entry.meta | (p.meta or {})).items()}
        transaction.postings.append(
            Posting(transaction, p.account, *p.units, p.cost, p.price, meta)
        )
    return transaction


def within(day, period):
    first, last = PERIODS[period]
    return (first or day) <= day <= last


@cache
def label(day, grain):
    """The name of the day, week, month, quarter, year or fiscal year that a day is in."""
    return {
        "day": day,
        "weekday": WEEKDAYS[day.weekday()],
        "week": "{}-W{:02}".format(*day.isocalendar()),
        "month": f"{day.year}-{day.month:02}",
        "quarter": f"{day.year}-Q{(day.month + 2) // 3}",
        "year": str(day.year),
        "fiscal year": f"FY{day.year + ((day.month, day.day) >= untidy.FISCAL_YEAR_START)}",
    }[grain]


def days(first, last):
    return [first + timedelta(n) for n in range((last - first).days + 1)]
