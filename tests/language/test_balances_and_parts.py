"""What stands with a payee, and figures that are only a part of what was asked for."""

import pytest

from beanchain.planners import choice
from beanchain.settings import Settings
from beanchain.workspace import Workspace
from tests.conftest import TODAY

LEDGER = 'option "operating_currency" "EUR"\n'
for line in """
2024-01-01 |          | Equity:Opening     | 9000 | Liabilities:Mortgage |         |
2024-01-01 |          | Assets:Reserve     | 700  | Equity:Opening       |         |
2024-02-01 | Homelend | Liabilities:Mortgage | 400 | Assets:Bank         |         |
2024-02-03 | Grocer   | Expenses:Food      | 60   | Liabilities:Card     |         |
2024-02-04 | Depot    | Expenses:Food      | 25   | Liabilities:Card     |         |
2024-02-05 | Depot    | Expenses:Tools     | 15   | Liabilities:Card     | ladder  |
2024-02-20 | Cardco   | Liabilities:Card   | 70   | Assets:Bank          |         |
2024-02-21 | Cardco   | Expenses:Fees      | 2    | Assets:Bank          |         |
2024-03-01 | Ann      | Assets:Bank        | 300  | Liabilities:Loans    |         |
2024-03-02 | Bob      | Assets:Bank        | 200  | Liabilities:Loans    |         |
2024-03-09 | Ann      | Liabilities:Loans  | 50   | Assets:Bank          |         |
2024-03-10 | Depot    | Assets:Bank        | 5    | Expenses:Tools       | ladder  |
2024-04-01 | Garage   | Expenses:Repairs   | 80   | Assets:Bank          | tractor | #fair
2024-05-01 | Garage   | Expenses:Repairs   | 30   | Assets:Bank          | mower   |
2024-05-02 | Stall    | Assets:Bank        | 11   | Income:Sales         |         | #fair
2024-05-03 | Stall    | Assets:Bank        | 12   | Income:Sales         |         |
2024-06-01 | Mutual   | Expenses:Insurance:Dental | 9 | Assets:Bank     |         |
2024-12-31 | Stall    | Assets:Bank        | 500  | Income:Sales         |         |
""".strip().splitlines():
    day, payee, debit, amount, credit, narration, tag = (part.strip() for part in line.split("|"))
    who = f'"{payee}" ' if payee else ""
    LEDGER += f'{day} * {who}"{narration}" {tag}\n  {debit}  {amount} EUR\n  {credit}\n'

FIGURES = {
    "what do we owe Homelend": 8600,
    "how much do we still owe Homelend on the mortgage": 8600,
    "mortgage balance with Homelend": -8600,
    "what do we owe Cardco": 30,
    "how much do we owe Ann": 250,
    "how much do we owe Bob": 200,
    "what had we saved in the reserve at the end of June 2024": 700,
    "income on the last day of 2024": 500,
    "food minus Depot": 60,
    "food minus tools": 75,
    "repairs in the 3 months to April 2024": 80,
    "repairs in the 12 months from May 2024": 30,
    "which month was the busiest for sales": 500,
    "That tractor is a money pit. What have we spent on fixing it?": 80,
    "what has food added up to this year": 0,
    "how much did we pay Homelend": 400,
    "what was the final damage on repairs": 110,
    "what do we spend the most on": 110,
    "who paid in December 2024": 500,
    "where does our money come from": 523,
    "where did the money come from last year": 523,
    "who bought the most": 523,
    "who do we charge the most": 523,
    "top 1 month from January to June 2024 for income": 23,
    "food, please and thanks": 85,
}


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    path = tmp_path_factory.mktemp("parts") / "main.beancount"
    path.write_text(LEDGER, encoding="utf-8")
    return Workspace.open(path, Settings(cache=False), TODAY)


@pytest.mark.parametrize("question", FIGURES)
def test_the_figure_is_the_whole_of_what_was_asked(workspace, question):
    trail = choice.ask(workspace, question)
    assert trail.answer, trail.reason
    [row] = trail.answer.rows
    assert [cell for cell in row if cell != "EUR"][-1] == FIGURES[question], trail.reading


@pytest.mark.parametrize(
    "question",
    [
        "how much do we owe Grocer",
        "how much do we owe Grocer on the mortgage",
        "what is our balance at Grocer",
        "food and bills in 2024",
        "food and things",
        "what did we pay the bank",
        "how much did we refund customers",
        "how much did we get in tools",
        "how much is our food bill",
        "I think we cancelled it. Has Garage charged us since April 2024?",
        "what does the card owe us",
        "how much have we paid Stall",
        "how much did we save on food",
        "how much did we lose in 2024",
        "how many cards do we have",
        "how much did we pay Cardco",
        "when was our last dentist visit",
        "The form wants a date. When did we get the mower?",
        "tools, after the money back on that ladder",
        "what did we make on the fair once its costs were paid",
        "I never look at my reserve. It is worth how much?",
    ],
)
def test_a_part_is_not_passed_off_as_the_whole(workspace, question):
    assert choice.ask(workspace, question).status == "declined"


@pytest.mark.parametrize("end", ["the end of 2024", "year end 2024"])
def test_a_flow_at_the_end_of_a_period_offers_all_of_it_first(workspace, end):
    trail = choice.ask(workspace, f"profit at {end}")
    assert (trail.status, trail.suggestions[0]) == ("declined", "Net income, 2024")


@pytest.mark.parametrize(
    ("question", "is_noted"),
    [
        ("cheapest month for food", True),
        ("average monthly food", True),
        ("cheapest month for food in 2024", False),
    ],
)
def test_a_month_that_is_not_over_is_named_where_it_could_mislead(workspace, question, is_noted):
    notes = choice.ask(workspace, question).assumptions
    assert any("month is not over" in note for note in notes) is is_noted
