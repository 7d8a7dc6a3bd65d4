"""No figure is the model's own, and no word of the question is dropped in silence."""

from datetime import date
from decimal import Decimal

import pytest

from beanchain.models import Unusable
from beanchain.planners.model.wording import fill
from beanchain.store import Column, Table

COLUMNS = (
    Column("payee", "text"),
    Column("date", "date"),
    Column("amount", "decimal", "currency"),
    Column("currency", "text"),
    Column("times", "integer"),
)
ROWS = [
    ("Pier 39", date(2021, 5, 14), Decimal("1250.50"), "NOK", 3),
    ("{amount} & Co", date(2021, 6, 1), Decimal("-7.00"), "EUR", 2),
]
TOTAL = "group_by", {"aggregates": [{"name": "amount", "function": "sum", "of": "number"}]}
ANSWER = "answer", {"text": "It is {amount}."}
MOORING = "under(account, 'Expenses:Mooring')"


def worded(sentence):
    return fill(sentence, Table("t1", COLUMNS, 2), ROWS, ["in 2021", "2021"]).text


def rows(where):
    return "select_row", {"where": where}


@pytest.mark.parametrize(
    ("sentence", "text"),
    [
        ("{payee:1} got {amount:1} in 2021.", "Pier 39 got 1,250.50 NOK in 2021."),
        ("It was {amount}.", "It was 1,250.50 NOK and -7.00 EUR."),
        ("Pier 39 got $1250.5, three times.", "Pier 39 got 1,250.50 NOK, 3 times."),
        ("{amount:1} {currency:1} on 2021-05-14", "1,250.50 NOK on 2021-05-14"),
        ("USD {amount:1} or {amount:2} dollars", "1,250.50 NOK or -7.00 EUR"),
        ("The 2021 total is {amount:1}.", "The 2021 total is 1,250.50 NOK."),
        ("2021年共花了{amount:1}元，分{times:1}次。", "2021年共花了1,250.50 NOK，分3次。"),
        ("One of them is {payee:2}.", "One of them is {amount} & Co."),
    ],
)
def test_figures_come_from_cells(sentence, text):
    assert worded(sentence) == text


@pytest.mark.parametrize(
    "sentence",
    [
        "About 1,250 NOK.",
        "It was 7.00 EUR.",  # the sign is lost
        "You paid 39 NOK.",  # part of a name
        "You paid 14 NOK.",  # part of a date
        "You paid 2021 NOK.",
        "You paid $2021.",
        "花了2021元",
        "花了{amount:1}万",
        "余额是负{amount:1}",
        "余额是-{amount:1}",
        "Twelve hundred.",
        "Half of {amount:1}.",
        "-{amount:1}",
        "{times:1}k",
        "{times:1}{times:2}",
        "{times:1}.{times:2}",
        "{times:1} million",
        "{total}",
        "{amount:3}",
        "{amount:1",
        "Yes, {amount:1}.",
    ],
)
def test_any_other_figure_is_rejected(sentence):
    with pytest.raises(Unusable):
        worded(sentence)


def test_an_invented_figure_is_sent_back_and_never_shown(play):
    start = rows(f"{MOORING} AND during(date, '2021')"), TOTAL
    invented = "answer", {"text": "It cost 999.99."}
    mended, prompts = play("Mooring in 2021", *start, (*invented, ANSWER[1]))
    assert mended.answer.text == "It is 863.91 NOK."
    assert "in no cell" in prompts[-1]
    stubborn, _ = play("Mooring in 2021", *start, (*invented, invented[1]))
    assert stubborn.answer.text == "863.91 NOK"
    assert len(stubborn.rejections) == 2
    assert "999.99" not in repr(stubborn)


@pytest.mark.parametrize("typed", ["999.99", "900 + 99", "'999 NOK'"])
def test_a_figure_cannot_be_typed_into_a_cell(play, typed):
    column = "add_column", {"name": "amount", "expression": typed}
    trail, _ = play("Mooring", column, column)
    assert (trail.status, trail.steps) == ("declined", ())


def test_nor_into_a_query_of_beanquery(play):
    typed = "bql", {"query": "SELECT 999.99 AS amount LIMIT 1"}
    plain = "bql", {"query": "SELECT sum(number) AS amount WHERE account = 'Expenses:Sails'"}
    trail, _ = play("Sails", typed, plain, ANSWER)
    assert (len(trail.rejections), trail.answer.text) == (1, "It is 2,417.53.")
    assert "no guard" in trail.warnings[0]


@pytest.mark.parametrize(
    ("question", "least", "warned"),
    [
        ("Sails over 2k", 2000, False),
        ("Sails over 1.500,50", 1500.5, False),
        ("Big sails", 750, True),
    ],
)
def test_a_number_that_the_question_lacks_is_pointed_out(play, question, least, warned):
    large = rows(f"account = 'Expenses:Sails' AND number > {least}")
    trail, _ = play(question, large, TOTAL, ANSWER)
    assert any("the model supplied" in warning for warning in trail.warnings) is warned


@pytest.mark.parametrize(
    ("question", "first", "forgotten"),
    [
        ("Mooring in 2021", "account = 'Expenses:Gear' AND during(date, '2021')", "Mooring"),
        ("Sails in May 2021", "account = 'Expenses:Sails' AND during(date, '2021')", "May 2021"),
        ("Gear expenses", "kind = 'expenses' AND currency = 'NOK'", "Gear"),
        ("Sails last year", "account = 'Expenses:Sails' AND period(date, 'year') > ''", "year"),
        ("Mooring at Marina Quolby", f"{MOORING} AND currency = 'NOK'", "Marina Quolby"),
        (
            "Charter income without #salvage",
            "account = 'Income:Charter' AND 'salvage' IN tags",
            "without",
        ),
    ],
)
def test_unused_words_are_sent_back_and_then_warned_of(play, question, first, forgotten):
    trail, prompts = play(question, rows(first), TOTAL, ("answer",), ANSWER)
    assert forgotten in prompts[-2].partition("No step uses")[2]
    assert [forgotten in w for w in trail.warnings if "No step uses" in w] == [True]


def test_the_model_can_mend_what_it_forgot(play):
    start = rows("account = 'Expenses:Mooring' AND currency = 'NOK'")
    script = start, ("answer",), rows("during(date, '2021')"), TOTAL, ANSWER
    trail, _ = play("Mooring in 2021", *script)
    assert (trail.answer.text, trail.warnings) == ("It is 863.91 NOK.", ())


@pytest.mark.parametrize("dates", ["TRUE", "during(date, 'all dates')"])
def test_a_period_that_is_ignored_twice_gives_no_figure(play, dates):
    sails = rows(f"account = 'Expenses:Sails' AND {dates}")
    trail, _ = play("Sails in 2020", sails, TOTAL, *[("answer",)] * 2)
    assert (trail.status, trail.answer) == ("declined", None)


@pytest.mark.parametrize(
    "dates",
    [
        "year(date) = 2021",
        "date BETWEEN '2021-01-01' AND '2021-12-31'",
        "date >= '2021-01-01' AND date < '2022-01-01'",
        "period(date, 'year') = '2021'",
    ],
)
def test_a_period_may_be_written_in_other_ways(play, dates):
    trail, _ = play("Mooring in 2021", rows(f"{MOORING} AND {dates}"), TOTAL, ANSWER)
    assert (trail.rejections, trail.warnings) == ((), ())


def test_the_cells_and_negations_of_a_plain_table_are_checked_too(play, lighthouses):
    script = rows("lit > 0"), ("answer",), ("answer", {"text": "{name}"})
    trail, _ = play("Which are not on the south coast?", *script, on=lighthouses)
    assert [w.split('"')[1] for w in trail.warnings] == ["south", "not"]
