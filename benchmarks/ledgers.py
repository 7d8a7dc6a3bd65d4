"""Seeded ledgers of any size, with lots, prices, pads and balance assertions.

    python -m benchmarks.ledgers 100000 FOLDER

writes `main.beancount`, a file for each of ten years, and the same transactions for hledger.
"""

import argparse
import itertools
import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path

FIRST_DAY, LAST_DAY = date(2015, 1, 1), date(2024, 12, 31)
BANK, WALLET, ABROAD = "Assets:Bank:Current", "Assets:Wallet", "Assets:Bank:Abroad"
CARD, FUND, OPENING = "Liabilities:Card", "Assets:Pension:Fund", "Equity:Opening"
WAGES, GAINS, TAX = "Income:Wages", "Income:Gains", "Expenses:Tax"
SPENDING = [
    f"Expenses:{category}:{kind}"
    for category, kinds in {
        "Food": ("Market", "Lunch", "Dinner", "Tea"),
        "House": ("Power", "Heating", "Tools", "Cleaning"),
        "Transit": ("Tram", "Ferry", "Bicycle"),
        "Care": ("Medicine", "Haircut"),
        "Hobbies": ("Paint", "Concerts", "Climbing"),
        "Office": ("Paper", "Software", "Stamps"),
    }.items()
    for kind in kinds
]
TAGS = ("shared", "holiday", "deductible")
_SHOPS = [
    f"{name} {trade}"
    for name in ("Alder", "Birch", "Cedar", "Érable", "Hazel", "Larch", "Maple", "Rowan", "Yew")
    for trade in ("& Sons", "Corner", "Depot", "Direct", "Hall", "House", "Stores", "Works")
]


@dataclass(frozen=True)
class Leg:
    account: str
    number: Decimal | None = None  # None is left for the loader to fill in
    currency: str = "USD"
    lot: str = ""  # Beancount's cost, as in "{10 USD}"
    price: Decimal | None = None


@dataclass(frozen=True)
class Transaction:
    day: date
    payee: str
    narration: str
    legs: tuple[Leg, ...]
    tags: tuple[str, ...] = ()
    flag: str = "*"
    receipt: int | None = None

    def beancount(self) -> str:
        names = f'"{self.payee}" "{self.narration}"' if self.payee else f'"{self.narration}"'
        lines = [f"{self.day} {self.flag} {names}" + "".join(f" #{tag}" for tag in self.tags)]
        if self.receipt:
            lines.append(f'  receipt: "R{self.receipt}"')
        for leg in self.legs:
            amount = "" if leg.number is None else f"  {leg.number} {leg.currency} {leg.lot}"
            price = f" @ {leg.price} USD" if leg.price else ""
            lines.append(f"  {leg.account}{amount.rstrip()}{price}")
        return "\n".join(lines) + "\n\n"

    def hledger(self) -> str:
        """hledger keeps no lots, so a sale there has a price and no gain."""
        tags = "  ; " + ", ".join(f"{tag}:" for tag in self.tags) if self.tags else ""
        lines = [f"{self.day} {self.flag} {self.payee} | {self.narration}{tags}"]
        for leg in self.legs:
            amount = "" if leg.number is None else f"  {leg.number} {leg.currency}"
            price = f" @ {leg.price} USD" if leg.price else ""
            lines.append(f"  {leg.account}{amount}{price}")
        return "\n".join(lines) + "\n\n"


class _Household:
    """Makes one day's entries after another, and keeps the balances that it asserts."""

    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)
        self._euro, self._share = Decimal("1.1500"), Decimal("40.00")
        self._in_bank = self._shares = Decimal(0)

    def directives(self, day: date) -> Iterator[str]:
        if day.weekday() == FIRST_DAY.weekday():
            self._euro += self._cents(-80, 80) / 100
            self._share += self._cents(-40, 60)
            yield f"{day} price EUR {self._euro} USD\n{day} price WORLD {self._share} USD\n\n"
        if day.day == 1 and day != FIRST_DAY:
            yield f"{day} balance {BANK} {self._in_bank:.2f} USD\n\n"
        if (day.month, day.day) == (6, 29):
            yield f"{day} pad {WALLET} {OPENING}\n"
            yield f"{day + timedelta(1)} balance {WALLET} {day.year}.37 USD\n\n"

    def transaction(self, day: date, first_of_day: bool) -> Transaction:
        roll = self._random.random()
        if first_of_day and day.day in (10, 25):
            made = self._trade(day)
        elif roll < 0.04:
            gross, tax = self._cents(200_000, 300_000), self._cents(40_000, 70_000)
            legs = (Leg(BANK, gross - tax), Leg(TAX, tax), Leg(WAGES))
            made = Transaction(day, "Northwind Mills", "Wages", legs)
        elif roll < 0.08:
            legs_out = (Leg(BANK, -self._cents(50_000, 120_000)), Leg(CARD))
            made = Transaction(day, "", "Card repayment", legs_out)
        elif roll < 0.09:
            euros = Decimal(self._random.randint(1, 9) * 100)
            bought = Leg(ABROAD, euros, "EUR", price=self._euro)
            made = Transaction(day, "", "Exchange", (bought, Leg(BANK, -euros * self._euro)))
        else:
            made = self._purchase(day)
        self._in_bank += sum(leg.number or 0 for leg in made.legs if leg.account == BANK)
        return made

    def _purchase(self, day: date) -> Transaction:
        pick = self._random
        currency, payer = pick.choices(
            [("USD", CARD), ("USD", WALLET), ("EUR", ABROAD)], [7, 2, 1]
        )[0]
        sign = -1 if pick.random() < 0.02 else 1
        accounts = pick.sample(SPENDING, pick.choice([1, 1, 1, 2, 3]))
        legs = [Leg(account, sign * self._cents(100, 9_000), currency) for account in accounts]
        return Transaction(
            day,
            pick.choice(_SHOPS),
            f"Order {pick.randrange(100_000)}",
            (*legs, Leg(payer)),
            tags=tuple(tag for tag in TAGS if pick.random() < 0.05),
            flag="!" if pick.random() < 0.03 else "*",
            receipt=pick.randrange(1, 10**6) if pick.random() < 0.05 else None,
        )

    def _trade(self, day: date) -> Transaction:
        units = Decimal(-7 if self._shares > 30 and self._random.random() < 0.3 else 4)
        self._shares += units
        lot = f"{{{self._share} USD}}" if units > 0 else "{}"
        legs = (Leg(FUND, units, "WORLD", lot, self._share), Leg(BANK, -units * self._share))
        return Transaction(
            day, "Pension Office", "Trade", legs if units > 0 else (*legs, Leg(GAINS))
        )

    def _cents(self, low: int, high: int) -> Decimal:
        return Decimal(self._random.randint(low, high)).scaleb(-2)


@dataclass(frozen=True)
class Generated:
    main: Path
    last_file: Path
    journal: Path
    totals: dict[tuple[str, int, str], Decimal]  # by account, year and currency, as written


def generate(count: int, folder: Path, seed: int = 1) -> Generated:
    """Write `count` transactions, spread evenly over the ten years."""
    folder.mkdir(parents=True, exist_ok=True)
    household = _Household(seed)
    days = [FIRST_DAY + timedelta(n) for n in range((LAST_DAY - FIRST_DAY).days + 1)]
    totals: defaultdict[tuple[str, int, str], Decimal] = defaultdict(Decimal)
    with (folder / "main.journal").open("w", encoding="utf-8") as journal:
        for year, numbered in itertools.groupby(enumerate(days), lambda pair: pair[1].year):
            with (folder / f"{year}.beancount").open("w", encoding="utf-8") as file:
                for index, day in numbered:
                    file.writelines(household.directives(day))
                    for n in range(count * (index + 1) // len(days) - count * index // len(days)):
                        made = household.transaction(day, first_of_day=n == 0)
                        file.write(made.beancount())
                        journal.write(made.hledger())
                        for leg in made.legs:
                            totals[leg.account, year, leg.currency] += leg.number or 0
    main = folder / "main.beancount"
    main.write_text(_main_file(), encoding="utf-8")
    return Generated(main, folder / f"{LAST_DAY.year}.beancount", Path(journal.name), dict(totals))


def _main_file() -> str:
    accounts = [BANK, WALLET, ABROAD, CARD, OPENING, WAGES, GAINS, TAX, *SPENDING]
    lines = [
        'option "operating_currency" "USD"',
        f'{FIRST_DAY} open {FUND} WORLD "FIFO"',
        *(f"{FIRST_DAY} open {account}" for account in accounts),
        *(f'include "{year}.beancount"' for year in range(FIRST_DAY.year, LAST_DAY.year + 1)),
    ]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Write a seeded ledger.")
    parser.add_argument("transactions", type=int)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    print(generate(arguments.transactions, arguments.folder).main)
