import pytest

from beanchain.planners.builtin import BuiltinPlanner

LEDGER = """
option "operating_currency" "EUR"
2025-01-01 open Expenses:Leisure:Sailing
  alias: "the dinghy, mooring"
2025-01-01 price CHF 1.10 EUR

2025-01-01 * "Opening"
  Assets:Giro  5000.00 EUR
  Equity:Opening
2025-01-25 * "Lumen Works" "Pay"
  Income:Salary  -3000.00 EUR
  Expenses:IncomeTax  600.00 EUR
  Assets:Giro
2025-02-03 * "Corner Larder" "Vegetables"
  Expenses:Food:Groceries  40.00 EUR
  Liabilities:Card
2025-02-10 * "CORNER LARDER 0042" "Bread"
  Expenses:Food:Groceries  10.00 EUR
  Assets:Giro
2025-02-14 * "Osteria Blu" "Dinner" #birthday
  Expenses:Food:Restaurants  90.00 EUR
  Liabilities:Card
2025-03-02 * "Bergstube" "Fondue" #trip-davos
  Expenses:Food:Restaurants  100.00 CHF
  Assets:Wallet
2025-03-08 * "Steam engine fair"
  Expenses:Leisure:Outings  25.00 EUR
  Assets:Giro
2025-03-09 * "Harbour Club" "Berth"
  Expenses:Leisure:Sailing  300.00 EUR
  Assets:Giro
2025-03-10 * "Northcover" "Policy"
  Expenses:Car:Insurance  200.00 EUR
  Expenses:Home:Insurance  80.00 EUR
  Assets:Giro
2025-03-11 * "Evening school" "Welding"
  Expenses:Training  150.00 EUR
  Assets:Giro
2025-12-01 * "Corner Larder" "Goose, ordered ahead"
  Expenses:Food:Groceries  70.00 EUR
  Assets:Giro
"""


@pytest.fixture
def small(books):
    return lambda **settings: books(LEDGER, **settings)


@pytest.fixture
def ask(small):
    workspace = small()

    def answer(question, choose=None, on=workspace):
        return on.run(question, BuiltinPlanner(question, on, choose))

    return answer
