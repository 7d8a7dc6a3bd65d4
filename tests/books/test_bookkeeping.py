"""Bookkeeping is known by its shape, and is no activity."""

from datetime import date

import pytest

from beanchain.planners import choice

YEAR = """
option "operating_currency" "EUR"
2023-03-01 * "Sale"
  Assets:Bank  900 EUR
  Income:Sales
2023-04-01 * "Rent"
  Expenses:Rent  200 EUR
  Liabilities:Card
"""
CLOSING = """
{} * "x"
  Income:Sales  {} EUR
  Expenses:Rent  -200 EUR
  Equity:Kept
"""
CARRIED = """
2023-12-31 * "x"
  Assets:Bank  -900 EUR
  Liabilities:Card  200 EUR
  Equity:Old
2024-01-01 * "y"
  Assets:Bank  900 EUR
  Equity:New
2024-01-01 * "z"
  Liabilities:Card  -200 EUR
  Equity:New
"""
LOTS = """
option "operating_currency" "EUR"
2023-01-02 * "Buy"
  Assets:Depot:OAK  10 OAK {80 EUR}
  Assets:Bank
2023-05-31 price OAK 100 EUR
"""


def kinds(workspace):
    return {kind.value: count for kind, count in workspace.catalog.books.bookkeeping.items()}


@pytest.mark.parametrize(
    ("day", "closed"), [("2023-12-31", 900), ("2024-01-01", 900), ("2023-12-31", 880)]
)
def test_a_closing_entry_is_left_out_whatever_it_is_called(books, said, day, closed):
    workspace = books(YEAR + CLOSING.format(day, closed))
    assert said(workspace, "profit in 2023") == "700 EUR"
    assert said(workspace, "profit in 2024") == "0 EUR"


def test_the_answer_says_what_it_left_out_and_can_be_asked_for_it(books, said):
    workspace = books(YEAR + CLOSING.format("2023-12-31", 900))
    assumptions = choice.ask(workspace, "rent in 2023").assumptions
    assert "left out as bookkeeping: 1 closing entry" in assumptions
    assert said(workspace, "profit in 2023, including the closing entry") == "0 EUR"
    assert said(workspace, "balance of Equity:Kept") == "-700 EUR"
    assert said(workspace, "Balance in Expenses:Rent, 2023-12-31") == "200 EUR"
    assert said(workspace, "Balance in Expenses:Rent, 2024-01-01") == "0 EUR"


def test_what_an_owner_pays_or_gets_back_is_activity(books, said):
    owner = """
2023-06-30 * "Paid privately"
  Expenses:Tools  50 EUR
  Equity:Owner
2023-07-11 * "Returned"
  Expenses:Tools  -50 EUR
  Equity:Owner
"""
    workspace = books(YEAR + owner)
    assert kinds(workspace) == {}
    assert said(workspace, "tools in June 2023") == "50 EUR"


def test_balances_that_are_closed_and_reopened_stand_through_the_year_end(books, said):
    workspace = books(YEAR + CARRIED)
    assert kinds(workspace) == {"carry-over": 3}
    assert said(workspace, "net worth at the end of 2023") == "700 EUR"
    assert said(workspace, "bank balance") == "900 EUR"
    assert said(workspace, "Debits in Assets:Bank, 2024") == "0 EUR"


def test_an_account_that_is_written_off_stays_empty(books, said):
    workspace = books(YEAR + '2023-12-31 * "Given up"\n  Assets:Bank  -900 EUR\n  Equity:Old\n')
    assert said(workspace, "bank balance") == "0 EUR"


@pytest.mark.parametrize(
    "split",
    [
        "Assets:Depot:OAK  -10 OAK {80 EUR}\n  Assets:Depot:OAK  40 OAK {20 EUR}",
        "Assets:Depot:OAK  30 OAK {0 EUR}\n  Equity:Splits  0 EUR",
    ],
)
def test_a_split_is_no_purchase_and_outdates_the_last_price(books, said, split):
    workspace = books(f'{LOTS}2023-06-12 * "x"\n  {split}\n')
    assert said(workspace, "Purchases at cost, 2023") == "800 EUR"
    assert said(workspace, "Market value in Assets:Depot, 2023-06-30") == "1,000 EUR"
    assert said(workspace, "Balance in Assets:Depot, now") == "40 OAK"


def test_lots_that_move_to_another_account_are_no_split(books):
    moved = (
        '2023-06-12 * "x"\n  Assets:Depot:OAK  -10 OAK {80 EUR}\n  Assets:Vault  10 OAK {80 EUR}\n'
    )
    assert kinds(books(LOTS + moved)) == {}


def test_a_gain_that_was_booked_is_known_by_its_amount_and_not_counted_twice(books, said):
    workspace = books(LOTS + '2023-06-30 * "x"\n  Assets:Depot:Extra  200 EUR\n  Income:Other\n')
    assert said(workspace, "Market value in Assets:Depot, now") == "1,000 EUR"
    assert said(workspace, "income in 2023") == "0 EUR"


@pytest.mark.parametrize("account", ["Assets:Depot:Extra", "Assets:House"])
def test_a_dividend_or_a_house_written_up_still_counts(books, said, account):
    workspace = books(LOTS + f'2023-06-30 * "x"\n  {account}  35 EUR\n  Income:Other\n')
    assert said(workspace, "net worth") == "235 EUR"


def test_metadata_overrides_the_shape(books, said):
    stated = CLOSING.format("2023-12-31", 900).replace('"x"', '"x"\n  bookkeeping: FALSE')
    assert said(books(YEAR + stated), "profit in 2023") == "0 EUR"
    marked = YEAR.replace('"Rent"', '"Rent"\n  bookkeeping: "closing"')
    assert said(books(marked, today=date(2024, 1, 1)), "profit in 2023") == "900 EUR"
