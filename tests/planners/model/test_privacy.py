"""With --private, no path puts an amount, a payee or a narration into a request."""

import re
from decimal import Decimal

import pytest

TOTAL = "group_by", {"aggregates": [{"name": "amount", "function": "sum", "of": "number"}]}
SPENT = "select_row", {"where": "kind = 'expenses'"}
GIVE_UP = "decline", {"reason": "No."}
BY_PAYEE = "pivot", {"rows": [], "across": "payee", "values": "number"}


def rows(where):
    return "select_row", {"where": where}


def labels(of):
    return "add_column", {"name": "tag", "labels": {"of": of, "question": "Afloat?"}}


def leaks(boat, prompts):
    texts = boat.database.query("SELECT payee || ' ' || narration FROM transactions")
    secrets = {word for (text,) in texts for word in re.findall(r"[A-Za-z]{5,}", text)}
    sent = "\n".join(prompts).replace("factors such as 1.05", "")  # group_by's own description
    return [word for word in secrets if word in sent] + re.findall(r"\d\.\d", sent)


@pytest.mark.parametrize(
    "script",
    [
        pytest.param([SPENT], id="rows"),
        pytest.param([rows("payee = 'Havnwik Counsel'")], id="the nearest payees"),
        pytest.param([rows("narration::INTEGER > 0")], id="a database error"),
        pytest.param([rows("kind = 'expenses'"), rows("txn_id < 0")], id="a guard's note"),
        pytest.param([SPENT, ("convert", {"to": "EUR", "at": "DATE '2000-01-01'"})], id="no price"),
        pytest.param([SPENT, BY_PAYEE], id="payees as headings"),
        pytest.param([SPENT, ("pivot", BY_PAYEE[1] | {"across": "number"})], id="amounts as such"),
        pytest.param([SPENT, BY_PAYEE, rows("nope > 0")], id="headings in a hint"),
        pytest.param([SPENT, BY_PAYEE, ("join", {"other": "t2"})], id="headings in a join"),
        pytest.param([SPENT, BY_PAYEE, ("verdict", {"rows": "any", "where": "x"})], id="a verdict"),
        pytest.param([("bql", {"query": "SELECT payee, number"})], id="beanquery"),
    ],
)
def test_nothing_from_a_row_is_sent(play, boat, script):
    _, open_prompts = play("Tell me", *script, GIVE_UP)
    assert leaks(boat, open_prompts)
    _, prompts = play("Tell me", *script, GIVE_UP, private=True)
    assert leaks(boat, prompts) == []
    assert "Expenses:Mooring" in prompts[0]


def test_nor_by_samples_or_the_wording(play, boat):
    year = {"where": "kind = 'expenses' AND during(date, '2020')"}
    script = ("select_row", {"where": "payee::DATE > date"}, year), (*TOTAL, TOTAL[1]), ("answer",)
    trail, prompts = play("Spending in 2020", *script, private=True, samples=2)
    assert trail.answer.text == "731.17 NOK"
    assert leaks(boat, prompts) == []


def test_only_accounts_can_be_labelled(play, boat):
    given = {"1": "no", "2": "yes", "3": "yes"}
    script = SPENT, labels("payee"), labels("account"), given, GIVE_UP
    trail, prompts = play("Tell me", *script, private=True)
    assert [step.operation.op_name() for step in trail.steps] == ["select_row", "add_column"]
    assert "private" in trail.rejections[0].reason
    assert leaks(boat, prompts) == []


def test_a_payee_of_the_question_is_reached_by_a_stand_in(play, boat):
    script = rows("kind = 'expenses' AND merchant IN ('<payee 1>')"), TOTAL, ("answer",)
    trail, prompts = play("How much at o'klewe?", *script, private=True)
    assert trail.answer.rows == ((Decimal("2417.53"), "NOK"),)
    assert "merchant IN ('<payee 1>')" in prompts[0]
    assert leaks(boat, prompts) == []


def test_mistakes_that_need_no_rows_are_still_explained(play):
    _, prompts = play("Tell me", rows("acount = 'x'"), TOTAL, GIVE_UP, private=True)
    assert 'Did you mean "account"?' in prompts[2]
    assert "Select accounts first" in prompts[4]


def test_a_plain_table_shows_only_its_columns(play, lighthouses):
    _, prompts = play("Tell me", rows("lit > 0"), GIVE_UP, on=lighthouses, private=True)
    assert "height (integer)" in prompts[0]
    assert not re.search("Tern|North|1888", "".join(prompts))
