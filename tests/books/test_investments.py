"""Holdings give no false zeros and leave no stray costs."""

import pytest

from beanchain.planners import choice

FUNDS = """
option "operating_currency" "EUR"
2020-01-01 commodity YEW
  name: "Yew Bond Fund"
2024-01-02 * "Buy"
  Assets:Depot  10 OAK {10 EUR}
  Assets:Depot  10 YEW {10 EUR}
  Assets:Bank
"""


@pytest.mark.parametrize(
    "paid",
    [
        '"Paid"\n  Income:Dividends:{code}',
        '"Dividend {code}"\n  Income:Dividends',
        '"{name}"\n  Income:Dividends',
        '"Paid"\n  security: "{code}"\n  Income:Dividends',
    ],
)
def test_a_dividend_belongs_to_the_holding_that_its_entry_names(books, paid):
    text = FUNDS
    for code, name, amount in (("OAK", "OAK", 3), ("YEW", "Yew Bond Fund", 5)):
        text += f"2024-06-01 * {paid.format(code=code, name=name)}  -{amount} EUR\n  Assets:Bank\n"
    rows = choice.ask(books(text), "dividends by fund").answer.rows
    assert rows == (("OAK", 3, "EUR"), ("YEW", 5, "EUR"))


def test_dividends_that_name_no_holding_are_not_zero(books, said):
    workspace = books(FUNDS + '2024-06-01 * "Paid"\n  Income:Dividends  -3 EUR\n  Assets:Bank\n')
    assert said(workspace, "dividends by fund").startswith("declined")


def test_a_fund_that_was_sold_out_under_none_leaves_no_cost(books, said):
    workspace = books("""
        option "operating_currency" "EUR"
        2020-01-01 open Assets:Depot "NONE"
        2024-01-02 * "Buy"
          Assets:Depot  10 OAK {10 EUR}
          Assets:Bank
        2024-02-02 * "Sell"
          Assets:Depot  -10 OAK {14 EUR}
          Assets:Bank
        2024-03-02 * "Buy again"
          Assets:Depot  2 OAK {15 EUR}
          Assets:Bank
        2024-04-01 price OAK 16 EUR
    """)
    assert said(workspace, "Cost basis in Assets:Depot, 2024-02-28") == "0 EUR"
    assert said(workspace, "cost basis") == "30 EUR"
    assert said(workspace, "unrealised gain") == "2 EUR"


def test_foreign_money_has_an_unrealised_gain(books, said):
    workspace = books("""
        option "operating_currency" "EUR"
        2024-01-02 * "Change"
          Assets:Francs  100 CHF @ 1.00 EUR
          Assets:Bank
        2024-04-01 price CHF 1.40 EUR
    """)
    assert said(workspace, "unrealised gain") == "40.00 EUR"
