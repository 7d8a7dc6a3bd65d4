"""Several operations, and their ending, in one reply."""

import json

import pytest

from beanchain.planners.model.briefing import briefing
from beanchain.query.measures import Measure

QUESTION = "What did mooring cost in 2021?"
STEPS = {"move": "steps"}
MOORING = "under(account, 'Expenses:Mooring')"
FILTER = "select_row", {"where": f"{MOORING} AND during(date, '2021')"}
TOTAL = "group_by", {"aggregates": [{"name": "amount", "function": "sum", "of": "number"}]}
ANSWER = "answer", {"text": "It cost {amount}."}


def moves(*pairs):
    return {"moves": [{"move": name, "arguments": json.dumps(given)} for name, given in pairs]}


def test_a_plain_table_takes_one_call(play, lighthouses):
    tallest = "sort_by", {"keys": [{"column": "height", "descending": True}], "limit": 1}
    reply = moves(tallest, ("answer", {"text": "It is {name}."}))
    trail, _ = play("Which is tallest?", reply, on=lighthouses, one_step=False, max_calls=1)
    assert trail.answer.text == "It is Gannet Rock."


def test_on_a_ledger_the_operations_are_shown_only_on_request(play):
    trail, _ = play(QUESTION, STEPS, moves(FILTER, TOTAL, ANSWER), one_step=False)
    assert (trail.answer.text, trail.usage.calls) == ("It cost 863.91 NOK.", 2)
    assert "checked less than a query" in trail.warnings[0]


def test_with_no_ending_the_model_sees_the_table(play):
    trail, prompts = play(QUESTION, STEPS, moves(FILTER, TOTAL), moves(ANSWER), one_step=False)
    assert "863.91 | NOK" in prompts[2]
    assert trail.status == "answered"


@pytest.mark.parametrize(
    ("where", "shown"), [("acount = 'x'", 'Did you mean "account"?'), ("txn_id < 0", "0 rows")]
)
def test_an_error_or_an_empty_table_drops_the_rest(play, where, shown):
    first = moves(("select_row", {"where": where}), TOTAL, ANSWER)
    again = moves(("select_row", FILTER[1] | {"source": "postings"}), TOTAL, ANSWER)
    trail, prompts = play(QUESTION, STEPS, first, again, one_step=False)
    assert shown in prompts[2]
    assert trail.answer.text == "It cost 863.91 NOK."


@pytest.mark.parametrize(
    "reply", [{"moves": []}, {"moves": [{"move": "select_row", "arguments": "{"}]}, moves(ANSWER)]
)
def test_a_malformed_reply_is_sent_back(play, reply):
    trail, _ = play(QUESTION, STEPS, reply, moves(FILTER, TOTAL, ANSWER), one_step=False)
    assert (trail.status, len(trail.rejections)) == ("answered", 1)


def test_steps_that_keep_ignoring_a_name_are_declined(play):
    everything = "select_row", {"where": "kind = 'expenses' AND during(date, '2021')"}
    script = STEPS, moves(everything, TOTAL, ANSWER), moves(ANSWER)
    trail, _ = play(QUESTION, *script, one_step=False)
    assert (trail.status, '"mooring"' in trail.reason) == ("declined", True)


def test_the_rules_of_accounting_come_from_the_measures():
    assert all(f"- {m.words}: {m.meaning}" in briefing(ledger=True) for m in Measure)
