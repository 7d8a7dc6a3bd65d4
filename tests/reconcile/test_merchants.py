"""A merchant is one party, however the bank and the ledger spell it."""

from datetime import date

import pytest

from beanchain.reconcile import pairing, reconcile
from beanchain.reconcile.entries import propose

HEAD = "Period,2025-03-01 to 2025-03-31\nDate,Description,Amount\n"
STATED = """2025-01-04 * "KRL HOSP GRP 0042" ""
  merchant-as: "Alder Grill"
  Assets:Bank  -5.00 USD
  Expenses:Food
"""


def statuses(result):
    return sorted(row.status for row in result.leftovers)


@pytest.mark.parametrize(
    ("payee", "text"),
    [
        ("Alder Grill", "TST* ALDER GRILL 12 OAKTON OH"),
        ("POS DEBIT 0311 ALDERS #12 OAKTON OH", "CHECKCARD 0312 ALDERS 5550100 WA"),
        ("Alder Grill", "KRL HOSP GRP 0077 OAKTON OH"),
    ],
)
def test_a_tip_is_another_amount_and_no_second_purchase(check, spend, payee, text):
    ledger = STATED + spend(f"2025-03-12 -42.10 {payee}")
    assert statuses(check(ledger, f"{HEAD}2025-03-12,{text},-50.52")) == ["amount_differs"]


def test_so_it_is_if_the_day_is_just_before_the_period(check, spend):
    statement = "Date,Posted,Description,Amount\n2025-02-28,2025-03-02,ALDER GRILL,-50.52\n"
    result = check(spend("2025-02-28 -42.10 Alder Grill"), statement, end=date(2025, 3, 31))
    assert statuses(result) == ["amount_differs"]


def test_another_merchant_on_that_day_is_not(check, spend):
    result = check(spend("2025-03-12 -42.10 Alder Grill"), f"{HEAD}2025-03-12,BIRCH BAR,-50.52")
    assert statuses(result) == ["only_in_ledger", "only_in_statement"]


def test_the_merchant_decides_between_equal_amounts(check, spend):
    ledger = STATED + spend("2025-03-11 -9.00 Alder Grill", "2025-03-12 -9.00 Birch Bar")
    [missing] = check(ledger, f"{HEAD}2025-03-12,KRL HOSP GRP 0077,-9.00").leftovers
    assert missing.payee == "Birch Bar"


@pytest.fixture
def proposed(books, write_statement):
    def run(ledger, rows):
        workspace = books(ledger)
        paired = pairing(workspace, write_statement(HEAD + rows), "Assets:Bank")
        return propose(workspace, reconcile(workspace, paired))

    return run


def test_an_entry_has_the_merchants_name_and_account(proposed):
    text = proposed(STATED, "2025-03-12,KRL HOSP GRP 0077,-9.00").text
    assert '! "Alder Grill" "KRL HOSP GRP 0077"' in text
    assert "  Expenses:Food " in text


def test_a_tip_under_a_name_that_is_only_partly_alike_is_commented_out(proposed, spend):
    found = proposed(spend("2025-03-12 -42.10 Alder Grill"), "2025-03-12,ALDER HOSPITALITY,-50.52")
    assert (found.count, found.suspected) == (0, 1)
    assert "but for a tip" in found.text
