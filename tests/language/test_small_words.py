"""Words that are easy to take for others, on a ledger whose names are everyday words."""

import re

import pytest

from beanchain.planners import choice
from beanchain.settings import Settings
from beanchain.workspace import Workspace
from tests.conftest import TODAY

LEDGER = 'option "operating_currency" "EUR"\n'
for line in """
2023-02-01 | Acme   | Assets:Receivable   | 100 | Income:Signs        |
2024-02-01 | Acme   | Assets:Receivable   | 200 | Income:Posters      | ^inv-2
2024-03-01 | Acme   | Assets:Bank         | 200 | Assets:Receivable   | ^inv-2
2024-04-01 | Birch  | Assets:Receivable   | 300 | Income:Signs        |
2024-04-02 |        | Assets:Cash         | 40  | Income:Signs        |
2024-04-03 | Kim    | Assets:Bank         | 25  | Income:ClubDues     |
2024-05-02 | Mill   | Expenses:Paper      | 30  | Assets:Bank         | #fair-oslo-2024
2025-05-20 | Mill   | Expenses:Paper      | 70  | Assets:Bank         | #fair-oslo-2025
2025-06-01 | Vet    | Expenses:Pets:Max   | 60  | Assets:Bank         |
2025-06-02 | Broker | Assets:Broker:Cash  | 500 | Assets:Bank         |
""".strip().splitlines():
    day, payee, debit, amount, credit, marks = (part.strip() for part in line.split("|"))
    who = f'"{payee}" ' if payee else ""
    LEDGER += f'{day} * {who}"x" {marks}\n  {debit}  {amount} EUR\n  {credit}\n'

ANSWERS = {
    "dues in 2024": ["25"],
    "what did we spend on paper": ["100"],
    "spent on Max at Vet": ["60"],
    "cash in hand": ["40"],
    "how much cash is available": ["40"],
    "how much did we have to pay for paper": ["100"],
    "a rough total for paper": ["100"],
    "the final payment to Mill": ["2025-05-20 Mill x 70"],
    "income from named customers in 2024": ["525"],
    "paper should be totalled": ["100"],
    "the 2025 Oslo fair": ["70"],
    "just checking, what did we spend at Mill": ["100"],
    "paper in the first 10 days of May 2024": ["30"],
    "paper in the last 12 days of May 2025": ["70"],
    "paper in the last 11 days of May 2025": ["0"],
    "which customers never bought posters from us": ["Birch 300", "Kim 25"],
    "bank: how much have we paid in since 2024": ["225"],
    "how much came in through Kim in 2024": ["25"],
    "customers that ordered posters": ["Acme 200"],
    "who did we invoice in each of 2023 and 2024": ["Acme 100"],
    "which clients got at least 2 invoices from us": ["Acme 2"],
    "show me everything on ^inv-2": ["2024-02-01 Acme x 200", "2024-03-01 Acme x -200"],
    "what has gone through the bank account in March 2024": ["2024-03-01 Acme x 200"],
    "what went through the bank in March 2024": ["2024-03-01 Acme x 200"],
}


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    path = tmp_path_factory.mktemp("words") / "main.beancount"
    path.write_text(LEDGER, encoding="utf-8")
    return Workspace.open(path, Settings(cache=False), TODAY)


@pytest.mark.parametrize("question", ANSWERS)
def test_each_word_has_its_own_meaning(workspace, question):
    trail = choice.ask(workspace, question)
    assert trail.answer, trail.reason
    rows = [" ".join(str(cell) for cell in row if cell != "EUR") for row in trail.answer.rows]
    assert [re.sub(r"\.0+\b", "", row) for row in rows] == ANSWERS[question], trail.reading


@pytest.mark.parametrize(
    "question",
    [
        "what needs to be paid this month",
        "what do we have to pay this year",
        "how much do I need for paper",
        "expenses with a receipt attached",
        "which expenses have a receipt",
        "how much did we pay in advance",
        "regular income in 2024",
        "closing costs in 2024",
        "how much did we spend on little things",
        "estimate our income for 2025",
    ],
)
def test_a_small_word_that_would_change_the_figure_stops_the_answer(workspace, question):
    assert choice.ask(workspace, question).status == "declined"


def test_what_is_available_on_a_card_is_not_its_balance(books):
    text = '2024-01-01 * "x"\n  Expenses:Paper  5 EUR\n  Liabilities:CreditCard\n'
    assert "limit" in choice.ask(books(text), "how much is available on the credit card").reason


def test_an_average_per_customer_has_two_readings(workspace):
    assert len(choice.ask(workspace, "average invoiced per customer").suggestions) == 2


def test_a_total_and_a_largest_are_not_the_total_of_the_largest(workspace):
    trail = choice.ask(workspace, "Mill: total spent and largest order")
    assert not trail.answer or {100, 70} <= {cell for row in trail.answer.rows for cell in row}


def test_a_category_is_one_of_accounts_beside_a_key_of_that_name(books):
    text = '2024-01-01 * "x"\n  category: "fun"\n  Expenses:Paper  5 EUR\n  Assets:Bank\n'
    trail = choice.ask(books(text), "expenses by category")
    assert trail.answer.rows[0][:2] == ("Expenses:Paper", 5)


BUSINESS = """
option "operating_currency" "GBP"
2024-01-01 price EUR 0.8 GBP
2024-02-01 * "Acme" "x" ^inv-7001
  Assets:Receivable  100 GBP
  Income:Design
2024-02-09 * "Acme" "x" ^inv-7001
  Assets:Bank  100 GBP
  Assets:Receivable
2024-03-01 * "Roux" "x" ^inv-7002
  Assets:Receivable  50 EUR
  Income:Print
2024-03-09 * "Swift" "x" ^inv-7002
  Assets:Swift-EUR  50 EUR
  Assets:Receivable
2024-04-01 * "x"
  Equity:Dividends  30 GBP
  Assets:Bank
2024-05-01 * "x" #oslo
  Expenses:Flights  10 GBP
  Expenses:Hotel  20 GBP
  Assets:Bank
"""


@pytest.mark.parametrize(
    ("question", "cell"),
    [
        ("how many euros did we invoice in 2024", "50"),
        ("what day did the money for invoice 7001 turn up", "2024-02-09"),
        ("how much did I take out in dividends", "30"),
        ("what is the Swift balance worth in pounds", "40"),
        ("hotel for the whole of 2024", "20"),
    ],
)
def test_a_business_question_is_not_taken_for_its_neighbour(books, question, cell):
    [row] = choice.ask(books(BUSINESS), question).answer.rows
    assert cell in [re.sub(r"\.0+$", "", str(found)) for found in row]


@pytest.mark.parametrize(
    "question",
    [
        "Oslo, flights and everything",
        "current account at each month end",
        "who has had both design and print off us",
        "who still has to cough up",
    ],
)
def test_a_word_with_no_effect_on_the_query_stops_the_answer(books, question):
    assert choice.ask(books(BUSINESS), question).status == "declined"
