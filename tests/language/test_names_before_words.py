"""A ledger's names that are everyday words too, and words that only look like them."""

import re

import pytest

from beanchain.planners import choice
from beanchain.settings import Settings
from beanchain.workspace import Workspace
from tests.conftest import TODAY

LEDGER = 'option "operating_currency" "EUR"\n'
for head, account, source in (
    ('"Total" ""', "Expenses:Fuel", "Liabilities:Card"),
    ('"Esso" ""', "Expenses:Fuel", "Assets:Bank"),
    ('"Gap" "" #work', "Expenses:Clothes", "Assets:Bank"),
    ('"Max" ""', "Expenses:Clothes", "Assets:Bank"),
    ('"Three" ""', "Expenses:Phone", "Assets:Bank"),
    ('"May Oduya" ""', "Expenses:Wages", "Assets:Bank"),
    ('"Pool" ""\n  child: "Will"', "Expenses:Swimming", "Assets:Bank"),
    ('"Acquirer" ""', "Expenses:Fees:Card", "Assets:Bank"),
    ('"Kit" "loan"', "Assets:Receivable:Kit", "Assets:Bank"),
    ('"Kit" "repaid"', "Assets:Bank", "Assets:Receivable:Kit"),
    ('"Till" ""', "Assets:Bank", "Income:Shop"),
    ('"Owner" ""', "Equity:Drawings", "Assets:Bank"),
):
    LEDGER += f"2024-05-06 * {head}\n  {account}  10.00 EUR\n  {source}\n"

READINGS = {
    "fuel at total": 'net expenses in Expenses:Fuel, for payee "Total", to date',
    "total fuel": "net expenses in Expenses:Fuel, to date",
    "what did we spend at Gap": 'net expenses for payee "Gap", to date',
    "wages paid to May in 2024": 'net expenses in Expenses:Wages, for payee "May Oduya", 2024',
    "wages in May 2024": "net expenses in Expenses:Wages, May 2024",
    "swimming for Will": 'net expenses in Expenses:Swimming, with child: "Will", to date',
    "the last three payments": "net expenses by transaction, to date, the 3 latest",
    "spending not tagged work": "net expenses not tagged #work, to date",
    "spending with fuel in 2024": "net expenses, 2024",
    "spending in 2024 with the fuel": "net expenses, 2024",
    "how much have we spent at Max": 'net expenses for payee "Max", to date',
    "how much is owed by customers": "open receivables, now",
    "did we make a profit in 2024, and how much": "net income, 2024",
    "the payee with the highest fuel costs": "net expenses in Expenses:Fuel, by payee, to date,"
    " the highest",
    "what did work cost with the clothes": "net expenses tagged #work, to date",
    "how much has Kit paid back": "credits in Assets:Receivable:Kit, to date",
    "bank activity in 2024": "net movement in Assets:Bank, by transaction, 2024",
    "what's the biggest purchase we ever made at Esso": 'net expenses for payee "Esso",'
    " by transaction, to date, the highest",
    "what was in the bank two months ago": "balance in Assets:Bank, today, two months ago"
    " (as of 2025-09-14)",
    "best month for the shop": "income in Income:Shop, by month, to date, the highest",
    "monthly net for 2024": "net income by month, 2024",
    "card spending": "net expenses with a posting in Liabilities:Card, to date",
    "card fees": "net expenses in Expenses:Fees:Card, to date",
    "how much did we lend Kit": "debits in Assets:Receivable:Kit, to date",
    "how much money went out of the bank": "credits in Assets:Bank, to date",
    "how much have I taken out": "debits in Equity:Drawings, to date",
    "fuel not between 5 and 8": "net expenses in Expenses:Fuel,"
    " not of amounts at least 5 and at most 8, to date",
}


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    path = tmp_path_factory.mktemp("names") / "main.beancount"
    path.write_text(LEDGER, encoding="utf-8")
    return Workspace.open(path, Settings(cache=False), TODAY)


@pytest.mark.parametrize("question", READINGS)
def test_the_place_of_a_word_tells_whether_it_is_a_name(workspace, question):
    trail = choice.ask(workspace, question)
    assert trail.answer, trail.reason
    reading = re.sub(r" \(\d{4}-[^)]*\)", "", trail.reading)
    assert reading[0].lower() + reading[1:] == READINGS[question]
