"""An account's role comes from its metadata, its name, or how money moves through it."""

import pytest

from beanchain.planners import choice

MOVEMENTS = """
2025-01-01 | Mill Co | Pay | Assets:Alder | 900 | Income:Pay
2025-01-02 | Deli | Bread | Expenses:Food | 5 | Assets:Alder
2025-01-03 | Deli | Bread | Expenses:Food | 6 | Liabilities:Birch
2025-01-04 | Kiosk | Paper | Expenses:News | 7 | Liabilities:Birch
2025-01-05 | Ash Ltd | Work ^a1 | Assets:Cedar | 100 | Income:Work
2025-01-06 | Elm Ltd | Work ^a2 | Assets:Cedar | 200 | Income:Work
2025-01-07 | Fir Ltd | Work ^a3 | Assets:Cedar | 50 | Income:Work
2025-01-20 | GROUP TREASURY 881 | Paid ^a1 | Assets:Alder | 100 | Assets:Cedar
2025-01-21 | Elm Ltd | Part ^a2 | Assets:Alder | 120 | Assets:Cedar
2025-01-22 | Insurer | Year | Assets:Dormant | 120 | Assets:Alder
2025-01-23 | Insurer | Month | Expenses:Cover | 10 | Assets:Dormant
"""


@pytest.mark.parametrize(
    ("account", "role"),
    [
        ("Assets:Maple:Chequing", "cash"),
        ("Assets:Bank:Chk", "cash"),
        ("Assets:Current:Prepaid", None),
        ("Assets:Broker:Cash", "investment cash"),
        ("Assets:Recv:Ines", "receivable"),
        ("Assets:VAT-Receivable", "sales tax"),
        ("Assets:Transfers", "clearing"),
        ("Liabilities:CC:Blue", "card"),
        ("Liabilities:Mtg", "loan"),
        ("Liabilities:2100-Creditors", "payable"),
        ("Liabilities:TaxPayable", None),
    ],
)
def test_a_name_tells_the_role(books, account, role):
    workspace = books(f'2025-01-01 * "x"\n  {account}  1 EUR\n  Equity:Opening\n')
    assert workspace.catalog.books.roles.get(account) == role


def test_movement_tells_the_role_where_the_name_says_nothing(books, entries):
    assert books(entries(MOVEMENTS)).catalog.books.roles == {
        "Assets:Alder": "cash",
        "Assets:Cedar": "receivable",
        "Liabilities:Birch": "card",
    }


def test_metadata_on_an_account_or_its_parent_comes_first(books, entries):
    stated = '2020-01-01 open Assets:Alder\n  role: "other"\n'
    stated += '2020-01-01 open Assets:Dormant\n  role: "cash"\n'
    child = '2025-02-01 * "x"\n  Assets:Dormant:Pot  1 EUR\n  Equity:Opening\n'
    found = books(entries(MOVEMENTS) + stated + child).catalog.books
    assert found.having("cash") == ("Assets:Dormant", "Assets:Dormant:Pot")


def test_a_payment_settles_its_invoice_whoever_the_bank_says_paid(books, entries):
    rows = choice.ask(books(entries(MOVEMENTS)), "who owes us").answer.rows
    assert [row[:2] for row in rows] == [("Elm Ltd", 80), ("Fir Ltd", 50)]


def test_one_payment_settles_several_invoices(books, entries):
    both = "2025-02-01 | Elm Ltd | Rest ^a2 ^a3 | Assets:Alder | {} | Assets:Cedar"
    assert (
        choice.ask(books(entries(MOVEMENTS + both.format(130))), "unpaid invoices").answer.rows
        == ()
    )
    unsure = choice.ask(books(entries(MOVEMENTS + both.format(100))), "unpaid invoices")
    assert "several links" in unsure.reason
