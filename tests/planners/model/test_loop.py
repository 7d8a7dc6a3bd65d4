from decimal import Decimal

import pytest

from beanchain.errors import Problem
from beanchain.models import Reply

QUESTION = "What did mooring cost in 2021?"
MOORING = "under(account, 'Expenses:Mooring')"
FILTER = "select_row", {"where": f"{MOORING} AND during(date, '2021')"}
SUM = {"by": ["currency"], "aggregates": [{"name": "amount", "function": "sum", "of": "number"}]}
TOTAL = "group_by", SUM
ANSWER = "answer", {"text": "It cost {amount}."}
RIGHT = ((Decimal("863.91"), "NOK"),)


def rows(where):
    return "select_row", {"where": where}


def test_a_run_reports_its_answer_and_its_cost(play):
    trail, prompts = play(QUESTION, FILTER, TOTAL, ANSWER)
    assert (trail.planner, trail.answer.text) == ("model", "It cost 863.91 NOK.")
    assert (trail.usage.calls, trail.usage.input_tokens, trail.usage.output_tokens) == (6, 600, 60)
    assert '"2021"' in prompts[0] or '"in 2021"' in prompts[0]
    assert "2021-01-01 to 2021-12-31" in prompts[0]
    assert "863.91 | NOK" in prompts[4]


def test_the_reading_is_made_of_the_steps_that_lead_to_the_answer(play):
    aside = rows("payee = 'Chandlery Vexby'")
    restart = "select_row", FILTER[1] | {"source": "postings"}
    trail, _ = play(QUESTION, aside, restart, TOTAL, ANSWER)
    assert "Expenses:Mooring" in trail.reading
    assert "2021-01-01 to 2021-12-31" in trail.reading
    assert "Vexby" not in trail.reading


@pytest.mark.parametrize(
    ("mistake", "told"),
    [
        ("I think we should filter.", "not JSON"),
        (Reply('{"why": "be', ending="cut"), "cut off"),
        ({"next": "drop_table"}, "no possible move"),
        ({"next": "answer"}, "no possible move"),
        (("select_row", {"condition": "TRUE"}), "unknown field `condition`"),
        (rows("acount = 'x'"), 'Did you mean "account"?'),
        (rows("number > (SELECT 1)"), "subquery is not allowed"),
        (rows("under(account, 'Expenses:Moorings')"), "Expenses:Mooring,"),
        (TOTAL, "cancel out"),
    ],
)
def test_a_mistake_goes_back_to_the_model_and_stays_visible(play, mistake, told):
    trail, prompts = play(QUESTION, mistake, FILTER, TOTAL, ANSWER)
    assert trail.answer.rows == RIGHT
    assert len(trail.rejections) == 1
    assert told in prompts[-6].partition("Rejected")[2]
    assert "Rejected" not in prompts[-4]


def test_going_back(play):
    wrong = rows("kind = 'income'")
    trail, prompts = play(QUESTION, FILTER, wrong, TOTAL, ("back", {"to": "t1"}), TOTAL, ANSWER)
    assert trail.answer.rows == RIGHT
    assert [step.name for step in trail.steps] == ["t1", "t2"]
    assert [(r.after, r.operation.op_name()) for r in trail.rejections] == [
        (1, "select_row"),
        (1, "group_by"),
    ]
    assert "You took that back" in prompts[-2]


@pytest.mark.parametrize(
    "script",
    [
        [rows("nope = 1")] * 2,
        ["no JSON"] * 2,
        [FILTER] * 3,
        [FILTER, ("back", {"to": "postings"})] * 2,
        [FILTER, *[("back", {"to": "t1"})] * 2],
    ],
)
def test_repeating_itself_ends_the_run_without_a_figure(play, script):
    trail, _ = play(QUESTION, *script)
    assert (trail.status, trail.answer) == ("declined", None)
    assert "repeated" in trail.reason


def test_so_do_five_rejections_in_a_row(play):
    trail, _ = play(QUESTION, *(rows(f"nope = {n}") for n in range(5)))
    assert trail.status == "declined"
    assert "last 5 moves" in trail.reason


def test_the_limit_is_25_calls(play):
    endless = [rows(f"txn_id > -{n}") for n in range(12)]
    trail, _ = play(QUESTION, *endless, ("select_row",))
    assert (trail.status, trail.answer, trail.usage.calls) == ("declined", None, 25)
    assert "limit of 25 calls" in trail.reason
    assert len(trail.steps) == 12


def test_with_no_call_left_the_table_words_the_answer(play):
    trail, _ = play(QUESTION, FILTER, TOTAL, ("answer",), max_calls=5)
    assert trail.answer.text == "863.91 NOK"


def test_a_failing_server_leaves_the_partial_trail(play):
    trail, _ = play(QUESTION, FILTER, Problem("The server is down."))
    assert (trail.status, trail.answer, len(trail.steps)) == ("failed", None, 1)


@pytest.mark.parametrize(("reason", "shown"), [("No forecasts.", True), ("About 950.", False)])
def test_the_model_may_decline_but_not_with_a_figure(play, reason, shown):
    trail, _ = play("What will mooring cost?", ("decline", {"reason": reason}))
    assert trail.status == "declined"
    assert (reason in trail.reason) is shown


@pytest.mark.parametrize(("least", "verdict"), [(800, True), (900, False)])
def test_the_database_decides_a_verdict(play, least, verdict):
    opinion = "verdict", {"rows": "any", "where": "TRUE"}
    broken = "verdict", {"rows": "any", "where": "total > 1"}
    test = "verdict", {"rows": "any", "where": f"amount > {least}"}
    question = f"Did mooring cost over {least} in 2021?"
    trail, prompts = play(question, FILTER, TOTAL, opinion, broken, test)
    assert trail.answer.verdict is verdict
    assert (len(trail.rejections), trail.warnings) == (2, ())
    assert "verdict, back" in prompts[-2]
    assert "answer, " not in prompts[-2]


def test_samples_vote_by_the_table_that_they_make(play):
    stray = {"where": MOORING}
    reworded = {"where": "year(date) = 2021 AND account = 'Expenses:Mooring'"}
    first = "select_row", stray, FILTER[1], reworded
    trail, _ = play(QUESTION, first, ("group_by", "junk", SUM, SUM), ANSWER, samples=3)
    assert trail.answer.rows == RIGHT
    assert trail.steps[0].operation.where == FILTER[1]["where"]
    assert trail.steps[0].checks[-1].text == "2 of 3 samples gave this table"
    assert (trail.rejections, trail.warnings) == ((), ())


def test_a_split_vote_warns_and_votes_stay_within_the_limit(play):
    first = "select_row", FILTER[1], {"where": MOORING}
    trail, _ = play(QUESTION, first, TOTAL, ANSWER, samples=9, max_calls=11)
    assert trail.answer.rows == RIGHT
    assert trail.warnings == ("Only 1 of 2 samples gave this table (step 1).",)
