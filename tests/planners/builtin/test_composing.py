"""Any measure goes with any filter, grouping and shape."""

import pytest

from beanchain.planners.builtin import follow_up, mentions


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
        ("was leisure our biggest category in March?", True),
    ],
)
def test_the_verdict(ask, question, verdict):
    assert ask(question).answer.verdict is verdict


@pytest.mark.parametrize(
    ("text", "whole"),
    [
        ("and last year?", "groceries, last year"),
        ("by month", "groceries in March, by month"),
        ("what about restaurants", "in March, restaurants"),
        ("only over 50", "groceries in March, only over 50"),
        ("how much did we earn", None),
    ],
)
def test_a_follow_up_changes_the_last_question(small, text, whole):
    assert follow_up("groceries in March", text, small()) == whole


def test_mentions_are_found_in_a_question_that_is_not_understood(small):
    found = mentions("frobnicate groceries in March but not #birthday", small())
    assert [(mention.kind, mention.values) for mention in found] == [
        ("account", ("Expenses:Food:Groceries",)),
        ("period", ("March",)),
        ("negation", ()),
        ("tag", ("birthday",)),
    ]
