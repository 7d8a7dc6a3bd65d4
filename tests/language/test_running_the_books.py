"""Sales tax, loans, reimbursements, grants and limits, with the figures worked out beside them."""

from decimal import Decimal

import pytest

from beanchain.planners import choice
from beanchain.settings import Settings
from beanchain.workspace import Workspace
from tests.conftest import TODAY

LEDGER = """
option "operating_currency" "EUR"
2024-01-01 open Expenses:Postage
2025-01-01 custom "budget" Expenses:Timber "monthly" 300.00 EUR
2025-03-03 event "chair" "Ines Maro"
2025-01-01 * "Opening"
  Assets:Bank  9000.00 EUR
  Liabilities:VAT:Output  -70.00 EUR
  Liabilities:Loan:Van  -5000.00 EUR
  Equity:Opening
2025-01-10 * "Holm" "Invoice 1" ^inv-1
  due: 2025-02-09
  Assets:Receivable  1200.00 EUR
  Income:Fees  -1000.00 EUR
  Liabilities:VAT:Output
2025-02-01 * "Holm" "paid" ^inv-1
  Assets:Bank  1200.00 EUR
  Assets:Receivable
2025-02-12 * "Holm" "refund"
  Assets:Bank  -120.00 EUR
  Income:Fees  100.00 EUR
  Liabilities:VAT:Output
2025-02-15 * "Sawmill" "planks"
  receipt: "1.pdf"
  Expenses:Timber  250.00 EUR
  Assets:VAT:Input  50.00 EUR
  Liabilities:Payable
2025-03-20 * "Customs" "import tax"
  Assets:VAT:Input  5.00 EUR
  Assets:Bank
2025-04-07 * "Revenue Office" "return"
  Liabilities:VAT:Output  250.00 EUR
  Assets:VAT:Input  -55.00 EUR
  Assets:Bank
2025-10-01 * "Holm" "Invoice 2" ^inv-2
  due: 2025-11-04
  Assets:Receivable  600.00 EUR
  Income:Fees  -500.00 EUR
  Liabilities:VAT:Output
2025-11-02 * "Sawmill" "battens"
  Expenses:Timber  40.00 EUR
  Assets:VAT:Input  8.00 EUR
  Assets:Bank
2025-05-01 * "Lendwell" "instalment"
  Liabilities:Loan:Van  400.00 EUR
  Expenses:Interest  25.00 EUR
  Assets:Bank
2025-05-02 * "Bank" "interest"
  Income:Interest  -3.00 EUR
  Assets:Bank
2025-06-01 * "Inn" "hotel" ^claim-1
  Assets:Reimbursable  90.00 EUR
  Assets:Bank
2025-06-20 * "Guild" "hotel repaid" ^claim-1
  Assets:Bank  60.00 EUR
  Assets:Reimbursable
2025-07-01 * "Larch Trust" "award"
  fund: "larch"
  Income:Grants  -2000.00 EUR
  Assets:Bank
2025-08-01 * "Sawmill" "beams"
  fund: "larch"
  receipt: "2.pdf"
  Expenses:Timber  450.00 EUR
  Assets:Bank
2025-02-01 * "to invest"
  Assets:Pension:Cash  1000.00 EUR
  Assets:Bank
2025-02-02 * "buy"
  Assets:Pension:ACME  10 ACME {80.00 EUR}
  Assets:Pension:Cash
2025-06-02 * "dividend"
  Assets:Pension:Cash  7.00 EUR
  Income:Dividends
2025-09-02 * "sell"
  Assets:Pension:ACME  -2 ACME {80.00 EUR} @ 90.00 EUR
  Assets:Pension:Cash  180.00 EUR
  Income:Gains
2025-02-02 price ACME 80.00 EUR
2025-09-02 price ACME 90.00 EUR
"""
FIGURES = {
    "VAT charged in Q1": [180],
    "how much VAT can we claim back for Q1": [55],
    "net VAT for Q1": [125],
    "VAT for Q1": [180, 55, 125],
    "input VAT in Q2": [0],
    "how much VAT did we pay over this year": [195],
    "how much VAT do we owe": [92],
    "what do we owe the Revenue Office": [92],
    "what do we owe the Revenue Office for VAT": [92],
    "Doing the return. How much VAT did we charge customers in Q1?": [180],
    "principal and interest on the van loan": [400, 25, 425],
    "how much do we owe Lendwell": [4600],
    "what is still to be reimbursed": [30],
    "how much did we get back for ^claim-1": [60],
    "how much of the Larch grant is left": [1550],
    "how much timber money is left this month": [300, 40, 260],
    "how much did we put in the pension this year": [1000],
    "the pension limit is 2500, how much room is left": [2500, 1000, 1500],
    "how much cash is uninvested": [387],
    "short-term gains this year": [20],
    "how many days overdue is inv-2": [10, 600],
    "how many of our invoices have been paid": [1],
    "missing receipts in November": [40],
    "timber not in the last 12 months": [40],
    "timber since Ines took over as chair": [490],
    "what were we billed in February": [300],
    "how much VAT did we pay": None,
    "income plus VAT in Q1": None,
    "where did the Larch Trust grant go": None,
    "how much is left of the pension limit": None,
}


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    path = tmp_path_factory.mktemp("running") / "main.beancount"
    path.write_text(LEDGER, encoding="utf-8")
    return Workspace.open(path, Settings(cache=False), TODAY)


@pytest.mark.parametrize("question", FIGURES)
def test_the_figures_are_right_or_there_are_none(workspace, question):
    trail = choice.ask(workspace, question)
    if FIGURES[question] is None:
        assert trail.status == "declined", trail.reading
        return
    assert trail.answer, trail.reason
    cells = [cell for row in trail.answer.rows for cell in row]
    assert [cell for cell in cells if isinstance(cell, Decimal | int)] == FIGURES[question]
    assert choice.ask(workspace, trail.reading).answer.rows == trail.answer.rows


def test_an_account_with_nothing_posted_is_found_under_any_root(workspace):
    rows = choice.ask(workspace, "accounts with nothing posted this year").answer.rows
    assert [row[0] for row in rows] == ["Expenses:Postage"]
