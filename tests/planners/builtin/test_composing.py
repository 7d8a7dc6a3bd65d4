"""Any measure goes with any filter, grouping and shape."""

import pytest

from beanchain.planners.builtin import mentions


@pytest.mark.parametrize(
    ("question", "rows"),
    [
        ("food in February paid by card", ["130.00 EUR"]),
        ("food in February without #birthday, by payee", ["Corner Larder 50.00 EUR"]),
        ("average monthly groceries in Q1", ["16.67 EUR"]),
        ("February spending minus groceries and sailing", ["90.00 EUR"]),
        ("restaurants in EUR", ["200.00 EUR"]),
        ("how many food purchases over 20 EUR in Q1", ["3"]),
        (
            "giro balance at the end of each month in Q1",
            ["2025-01 7400.00 EUR", "2025-02 7390.00 EUR", "2025-03 6635.00 EUR"],
        ),
        (
            "lowest giro balance between 1 and 5 January",
            [f"2025-01-0{day} 5000.00 EUR" for day in range(1, 6)],
        ),
        ("how much do we owe", ["130.00 EUR"]),
        ("what share of February's spending was groceries", ["50.00 EUR 140.00 35.71"]),
        ("how much of March's leisure was sailing, as a percentage", ["300.00 EUR 325.00 92.31"]),
        ("groceries vs restaurants in February", ["50.00 90.00 EUR -40.00"]),
        ("in the month with the highest grocery spend, what did restaurants cost", ["90.00 EUR"]),
        ("half of February's groceries", ["25.00 EUR"]),
        ("which months of Q1 had no groceries", ["2025-01 0.00 EUR", "2025-03 0.00 EUR"]),
        ("which payees did we pay more than once", ["Corner Larder 2"]),
        ("February spending without the biggest one", ["50.00 EUR"]),
        ("take-home pay in January", ["2400.00 EUR"]),
        ("gross pay in January", ["3000.00 EUR"]),
        ("Hi! Could you tell me what groceries cost in February? Thanks!", ["50.00 EUR"]),
        ("groceries in February Thanks!", ["50.00 EUR"]),
        ("We like Corner Larder. What did food cost elsewhere in February?", ["90.00 EUR"]),
        ("which payee had the most purchases", ["Corner Larder 2"]),
        ("second biggest category in March", ["Expenses:Car 200.00 EUR"]),
        ("list future-dated expenses", ["2025-12-01 Corner Larder Goose, ordered ahead 70.00 EUR"]),
    ],
)
def test_the_answer(ask, question, rows):
    trail = ask(question)
    assert trail.status == "answered", trail.reason
    assert [" ".join(map(str, row)) for row in trail.answer.rows] == rows


@pytest.mark.parametrize(
    ("question", "verdict"),
    [
        ("did we spend more on food in March than in February?", False),
        ("did we spend less on food in March than in February?", True),
        ("did we spend less on food in February than in March?", False),
        ("is the card under 200?", True),
        ("we never paid Northcover, right?", False),
        ("was there any purchase over 500 in March?", False),
        ("is food spending up in February?", True),
        ("is food spending down in February?", False),
        ("did we go to Corner Larder only once?", False),
        ("did we go to Harbour Club only once?", True),
        ("did we buy only groceries at Corner Larder?", True),
        ("do we always pay for groceries by card?", False),
        ("was all our food in February bought at Corner Larder?", False),
        ("was there a month in Q1 without any groceries?", True),
        ("were no grocery purchases over 45?", True),
        ("did we shop at neither Corner Larder nor Northcover in March?", False),
        ("was leisure our biggest category in March?", True),
    ],
)
def test_the_verdict(ask, question, verdict):
    assert ask(question).answer.verdict is verdict


def test_mentions_are_found_in_a_question_that_is_not_understood(small):
    found = mentions("frobnicate groceries in March but not #birthday", small())
    assert [(mention.kind, mention.values) for mention in found] == [
        ("account", ("Expenses:Food:Groceries",)),
        ("period", ("March",)),
        ("negation", ()),
        ("tag", ("birthday",)),
    ]


@pytest.mark.parametrize(
    ("question", "reading"),
    [
        ("income statement for Q1", "Income statement, Q1"),
        ("show me the balance sheet as at 28 February", "Balance sheet, as at 28 February"),
        ("quarterly income statement for 2025", "Income statement by quarter, 2025"),
        ("cash flow statement for March", "Cash flow statement, March"),
    ],
)
def test_a_standard_report_can_be_asked_for(ask, question, reading):
    assert ask(question).reading.startswith(reading)


@pytest.mark.parametrize("name", ["Other", "Books", "Help", "General"])
def test_the_ledgers_names_come_before_everyday_words(ask, books, name):
    workspace = books(f"""
2025-01-05 * "Stall"
  Expenses:{name}  7.00 EUR
  Expenses:Fuel  50.00 EUR
  Assets:Giro
""")
    for question in (f"how much did we spend on our {name.lower()}", f"{name.lower()} in January"):
        assert [" ".join(map(str, row)) for row in ask(question, on=workspace).answer.rows] == [
            "7.00 EUR"
        ]
