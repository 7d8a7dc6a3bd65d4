"""Make a statement from a ledger, plant faults in the ledger, and find exactly those."""

import random
from collections import Counter
from datetime import date, timedelta
from decimal import Decimal

import pytest

from beanchain.reconcile import pairing, reconcile
from beanchain.reconcile.entries import propose
from tests.sampling import sampled

START, END = date(2025, 3, 1), date(2025, 3, 31)
SHOPS = ["Alder Books", "Birch Garage", "Café Érable", "Hazel & Sons", "Larch Market"]
RARE = ["Maple Dental", "Rowan Florist", "Yew Cinema", "Poplar Tailor", "Spruce Pets", "Olive Gym"]


class Month:
    """`booked` has (day, amount, payee); `banked` has (day, amount, text)."""

    def __init__(self, seed):
        self.pick = pick = random.Random(seed)
        self.booked, self.banked, self.expected = [], [], Counter()
        amounts = iter(Decimal(-cents) / 100 for cents in pick.sample(range(1001, 90000, 20), 80))
        for _ in range(40):  # from before the month until after it, each up to three days late
            day, amount, shop = self.day(-6, 36), next(amounts), pick.choice(SHOPS)
            for twin in range(pick.choice([1, 1, 1, 2, 3])):
                self.both(day + timedelta(twin * pick.randrange(3)), amount, shop)
        rare = iter(pick.sample(RARE, 6))
        for _ in range(pick.randrange(3)):
            self.forget(self.day(0, 31), next(amounts), next(rare))
        for _ in range(pick.randrange(3)):
            day, amount = self.day(0, 31), next(amounts)
            self.booked.append((day, amount, next(rare)))
            self.expected["only_in_ledger", None, amount] += 1
        for _ in range(pick.randrange(3)):
            day, amount = self.day(0, 28), next(amounts)
            typed = amount - Decimal(pick.choice(["0.09", "9", "36"])) - Decimal("0.02")
            self.both(day, amount, next(rare), typed)
            self.expected["amount_differs", amount, typed] += 1
        day, amount = self.day(8, 20), next(amounts)  # one of two equal coffees was not booked
        self.both(day, amount, "Willow Coffee")
        self.forget(day, amount, "Willow Coffee")

    def day(self, first, last):
        return START + timedelta(self.pick.randrange(first, last))

    def both(self, day, amount, payee, typed=None):
        cleared = day + timedelta(self.pick.randrange(4))
        self.booked.append((day, typed or amount, payee))
        self.banked.append((cleared, amount, f"POS {payee.upper()} {self.pick.randrange(9999)}"))
        if day <= END < cleared:
            self.expected["only_in_ledger", None, amount] += 1

    def forget(self, day, amount, payee):
        self.banked.append((day, amount, payee.upper()))
        self.expected["only_in_statement", amount, None] += 1

    def statement(self):
        gap, mark, spelling = self.pick.choice(
            [(",", ".", "%m/%d/%Y"), (";", ",", "%d.%m.%y"), ("\t", ".", "%d %b %Y")]
        )
        balance = sum(amount for day, amount, _ in self.banked if day < START)
        rows = []
        for day, amount, text in sorted(line for line in self.banked if START <= line[0] <= END):
            balance += amount
            figures = (f"{figure:.2f}".replace(".", mark) for figure in (amount, balance))
            rows.append(gap.join([f"{day:{spelling}}", text, *figures]))
        rows = rows[:: self.pick.choice([1, -1])]
        period = f"Period{gap}{START:{spelling}} - {END:{spelling}}"
        return "\n".join([period, gap.join(["Date", "Text", "Amount", "Balance"]), *rows])


@pytest.mark.parametrize("seed", sampled(range(20), every=7))
def test_exactly_the_planted_faults_are_found(seed, books, spend, write_statement):
    month = Month(seed)
    ledger = spend(*(f"{day} {amount:.2f} {payee}" for day, amount, payee in month.booked))
    workspace, statement = books(ledger), write_statement(month.statement())
    result = reconcile(workspace, pairing(workspace, statement, "Assets:Bank"))
    found = Counter(
        (row.status, row.statement_amount, row.ledger_amount) for row in result.leftovers
    )
    assert found == month.expected
    assert (result.proof.unexplained, result.proof.opening_difference) == (0, 0)
    for status, _, _, text, _, _, payee, *_ in result.trail.answer.rows:
        assert status.startswith("only") or payee.upper() in text

    if seed % 5 == 0:
        mended = books(ledger + propose(workspace, result).text)
        again = reconcile(mended, pairing(mended, statement, "Assets:Bank"))
        assert "only_in_statement" not in {row.status for row in again.leftovers}
        assert propose(mended, again).text == ""
