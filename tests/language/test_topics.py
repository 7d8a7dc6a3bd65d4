"""Figures that are asked for by name, each with the canonical text that it must give."""

import re

import pytest

from beanchain.planners import choice
from beanchain.settings import Settings
from beanchain.workspace import Workspace
from tests.conftest import TODAY
from tests.sampling import sampled

LEDGER = """
option "operating_currency" "EUR"
2023-01-01 commodity ACME
  sector: "tools"
2023-01-01 open Assets:Unused
2024-01-01 custom "budget" Expenses:Food "monthly" 300.00 EUR
2024-03-01 event "job" "Left the mill"
2024-05-01 event "location" "Graz"
2024-05-09 event "location" "Linz"
2024-06-01 note Assets:Savings "Rate cut"
2023-02-01 * "buy"
  Assets:Depot  10 ACME {10.00 EUR}
  Assets:Savings
2024-06-01 * "sell"
  Assets:Depot  -4 ACME {10.00 EUR} @ 12.00 EUR
  Assets:Savings  48.00 EUR
  Income:Gains
2023-02-01 price ACME 10.00 EUR
2024-06-01 price ACME 12.00 EUR
"""
for month in (f"{year}-{month:02}" for year in (2024, 2025) for month in range(1, 12)):
    for payee, account, amount in (
        ("Mill", "Income:Salary", "-900.00"),
        ("Grocer", "Expenses:Food", "250.00"),
        ("Filmbox", "Expenses:Subscriptions", "9.00"),
    ):
        LEDGER += f'{month}-03 * "{payee}" ""\n  {account}  {amount} EUR\n  Assets:Savings\n'

FOOD, SPENT = "net expenses in Expenses:Food", "net expenses"
AVERAGE = "net expenses, last 12 months, in EUR, averaged per month"
READINGS = {
    "what is the food budget": f"budget for {FOOD}, this month",
    "how much is left in the food budget": f"{FOOD}, this month; against the budget",
    "am I over budget": f"{SPENT} by account, this month; against the budget;"
    " yes if any row is under 0",
    "did we keep within budget on food in May": f"{FOOD}, May; against the budget;"
    " yes if no row is under 0",
    "which months of 2024 were over budget": f"{SPENT} by month, 2024; against the budget;"
    " only those over it",
    "burn rate": AVERAGE,
    "how long would our savings last": f"balance in Assets:Savings, now, in EUR; and {AVERAGE};"
    " the first divided by the second",
    "my return in 2024": "annual money-weighted return, 2024, in EUR",
    "returns in 2024": "refunds, 2024",
    "time-weighted return on ACME": "annual time-weighted return of the holding ACME, to date,"
    " in EUR",
    "which lots are at a loss": "cost and value of each lot, now, in EUR, only those at a loss",
    "average cost of ACME": "cost and value of each holding of the holding ACME, now, in EUR",
    "what shares did I sell in 2024": "each lot sold, 2024",
    "how much did I get for selling ACME": "proceeds of sales of the holding ACME, to date",
    "short term and long term gains in 2024": "gain on lots sold by term, 2024",
    "allocation by sector": "market value of any holding, by commodity metadata sector, now;"
    " as a percentage of market value of any holding, now",
    "how much did the price of ACME change in 2024": "change in the price of ACME in EUR, 2024",
    "how did ACME do in 2024": "annual money-weighted return of the holding ACME, 2024, in EUR",
    "how much has ACME gone up in 2024": "change in the price of ACME in EUR, 2024",
    "sale proceeds in 2024": "proceeds of sales, 2024",
    "is ACME worth less than I paid": "cost and value of each holding of the holding ACME, now,"
    " in EUR, only those at a loss; yes if there is any row",
    "which months were over budget": f"{SPENT} by month, to date; against the budget;"
    " only those over it",
    "income statement for 2024 vs budget": "income statement against the budget, 2024, in EUR",
    "what did we spend it all on last month": f"{SPENT} by category, last month",
    "how much did I take out of savings in 2024": "credits in Assets:Savings, 2024",
    "what we own and what we owe": "balance sheet, now, in EUR",
    "unused accounts": "accounts that are open and never used, now",
    "notes on savings": "list of notes in Assets:Savings, to date",
    "how many days was I in Graz": 'days under the event "location": "Graz", to date',
    "food since I left the mill": f'{FOOD}, since the event "job": "Left the mill", to date',
    "quarterly income statement for 2024": "income statement by quarter, 2024, in EUR",
    "income statement for 2025 against 2024": "income statement against the period before, 2025,"
    " in EUR",
    "balance sheet": "balance sheet, now, in EUR",
    "trial balance at the end of 2024": "trial balance, end of 2024, in EUR",
    "why was food higher than usual in May": f"what changed in {FOOD}, May; against the usual",
    "why was May so expensive": f"what changed in {SPENT}, May; against the period before",
    "anything odd in May": f"anything unusual in {SPENT}, May",
    "how are we doing": "summary against a year before, this year",
    "what subscriptions do we have": f"regular payments in {SPENT} in Expenses:Subscriptions,"
    " to date; only those still running",
    "how much on subscriptions in 2024": f"{SPENT} in Expenses:Subscriptions, 2024",
    "who stopped paying": "regular payments in income, to date; only those that stopped",
    "who did we stop paying": f"regular payments in {SPENT}, to date; only those that stopped",
}
DECLINED = [
    "why did we buy ACME",
    "why was May higher than January",
    "food budget at Grocer",
    "income statement for Grocer",
    "balance sheet by payee",
    "which lots did Grocer buy",
    "how much did I make selling ACME",
    "how many days was food in Graz",
]


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    path = tmp_path_factory.mktemp("topics") / "main.beancount"
    path.write_text(LEDGER, encoding="utf-8")
    return Workspace.open(path, Settings(cache=False), TODAY)


@pytest.mark.parametrize("question", sampled(READINGS, every=4))
def test_a_topic_is_read_whole(workspace, question):
    trail = choice.ask(workspace, question)
    assert trail.answer, trail.reason
    reading = re.sub(r" \((as of )?\d{4}-[^)]*\)", "", trail.reading)
    assert reading[0].lower() + reading[1:] == READINGS[question]


@pytest.mark.parametrize("question", DECLINED)
def test_a_word_that_the_topic_has_no_use_for_stops_the_answer(workspace, question):
    assert choice.ask(workspace, question).status == "declined"
