"""A follow-up is an edit of the last query, and a fresh question inherits nothing."""

import json
import re
from pathlib import Path

import msgspec
import pytest

from beanchain.evaluate.cases import Case
from beanchain.evaluate.judge import judge
from beanchain.planners import choice
from beanchain.planners.builtin import Unclear, follow_up
from beanchain.settings import Settings
from beanchain.shell.session import Session
from beanchain.workspace import Workspace

PAIRS = Path(__file__).parents[3] / "fixtures/pairs"
CONVERSATIONS = list(map(json.loads, (PAIRS / "conversations.jsonl").read_text().splitlines()))
GROCERIES = "Net expenses in Expenses:Food:Groceries"


@pytest.fixture
def after_groceries(small):
    workspace = small()
    last = choice.ask(workspace, "groceries in February").query
    return lambda text: follow_up(last, text, workspace)


@pytest.mark.parametrize(
    ("text", "whole"),
    [
        ("and in March?", f"{GROCERIES}, March"),
        ("by month", f"{GROCERIES}, by month, February"),
        ("what about restaurants", "Net expenses in Expenses:Food:Restaurants, February"),
        ("show me those", f"{GROCERIES}, by transaction, February"),
        ("a year ago?", f"{GROCERIES}, February, a year ago"),
        (
            "how many?",
            "Number of transactions with net expenses in Expenses:Food:Groceries, February",
        ),
        ("and how much did we earn?", "Income, February"),
    ],
)
def test_a_follow_up_changes_the_last_query(after_groceries, text, whole):
    assert re.sub(r" \(.*?\)", "", after_groceries(text)) == whole


@pytest.mark.parametrize("text", ["how much did we earn", "net worth", "top 5 payees this year"])
def test_a_fresh_question_inherits_nothing(after_groceries, text):
    assert after_groceries(text) is None


@pytest.mark.parametrize("text", ["what about the weather?", "and elsewhere?", "by moon phase"])
def test_a_follow_up_that_is_not_understood_is_declined(after_groceries, text):
    with pytest.raises(Unclear):
        after_groceries(text)


def test_a_name_that_may_replace_or_narrow_the_last_is_offered_both_ways(after_groceries):
    with pytest.raises(Unclear) as raised:
        after_groceries("what about Corner Larder?")
    assert ["Groceries" in text for text in raised.value.suggestions] == [False, True]


def test_an_answer_that_came_from_no_query_cannot_be_followed_up(small):
    with pytest.raises(Unclear):
        follow_up(None, "and in March?", small())


@pytest.mark.parametrize("written", CONVERSATIONS, ids=lambda written: written["id"])
def test_a_conversation_ends_in_the_right_answer(written):
    case = msgspec.convert(written | {"question": ""}, Case)
    workspace = Workspace.open(PAIRS / case.ledger, Settings(), case.today)
    session = Session(lambda: workspace, choice.ask, lambda: case.today)
    *_, last = [session.ask(session.in_full(turn)) for turn in written["turns"]]
    assert judge(case, last) == "right", last.reading
