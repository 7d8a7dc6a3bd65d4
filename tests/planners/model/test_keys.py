from decimal import Decimal

import pytest

SPENT = "select_row", {"where": "kind = 'expenses' AND currency = 'NOK'"}
SUM = [{"name": "amount", "function": "sum", "of": "number"}]
END = "answer", {"text": "Here."}


def test_an_expression_to_group_by_becomes_a_step_at_no_further_call(play):
    grouped = "group_by", {"by": ["period(date, 'year')"], "aggregates": SUM}
    trail, prompts = play("Tell me", SPENT, grouped, END)
    assert [s.operation.op_name() for s in trail.steps] == ["select_row", "add_column", "group_by"]
    assert trail.answer.columns[0].name == "year"
    assert trail.answer.rows[1] == ("2021", Decimal("3438.83"), "NOK")
    assert (len(prompts), trail.rejections) == (6, ())


def test_so_does_one_to_sort_by(play, lighthouses):
    nearest = "sort_by", {"keys": [{"column": "abs(height - 30) + lit % 2"}], "limit": 1}
    trail, _ = play("Tell me", nearest, ("answer", {"text": "{name}"}), on=lighthouses)
    assert trail.answer.text == "Tern Head"


def test_samples_with_such_keys_are_voted_on(play, lighthouses):
    count = [{"name": "n", "function": "count"}]
    by = [{"by": [key], "aggregates": count} for key in ("coast", "lit < 1900", "1900 > lit")]
    trail, _ = play("Tell me", ("group_by", *by), END, on=lighthouses, samples=3)
    assert trail.answer.rows == ((False, 1), (True, 3))
    assert trail.steps[-1].checks[-1].text == "2 of 3 samples gave this table"


@pytest.mark.parametrize("key", ["year(nope)", "999.99 + 1"])
def test_a_key_that_is_rejected_takes_the_rest_of_its_move_with_it(play, key):
    grouped = "group_by", {"by": [key], "aggregates": SUM}
    trail, _ = play("Tell me", SPENT, grouped, ("decline", {"reason": "No."}))
    assert (len(trail.steps), len(trail.rejections)) == (1, 1)
