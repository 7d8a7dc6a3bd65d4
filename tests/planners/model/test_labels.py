from dataclasses import replace

import msgspec
import pytest

from beanchain.planners.model import ModelPlanner
from beanchain.planners.model.labelling import BATCH

COUNT = BATCH + 5
QUESTION = "Which are clubs?"
LABELS = {"of": "payee", "question": "Is it a club?", "choices": ["yes", "no"]}
ADD = "add_column", {"name": "club", "labels": LABELS}
ENDING = ("select_row", {"where": "club = 'yes'"}), ("answer", {"text": "{payee:1} is."})


def payments(*payees):
    entry = '2025-01-05 * "{}" ""\n  Expenses:Fees  1 USD\n  Assets:Cash\n'
    return "".join(map(entry.format, payees))


@pytest.fixture
def many(books):
    return books(payments(*(f"Payee {n:02}" for n in [*range(COUNT)] * 2)))


def test_each_value_is_labelled_once_in_batches(play, many):
    first = {str(n): "no" for n in range(1, BATCH + 1)}
    second = {"1": "no", "2": " Yes", "3": "no", "4": "no", "5": "no"}
    trail, prompts = play(QUESTION, ADD, first, second, *ENDING, on=many)
    assert trail.answer.text == f"Payee {BATCH + 1} is."
    assert [prompt.count('"Payee ') for prompt in prompts[2:4]] == [BATCH, 5]
    assert len(trail.steps[0].operation.labels.values) == COUNT
    assert "model-labelled by scripted" in trail.steps[0].sentence
    assert any("model-labelled" in line for line in trail.assumptions)


@pytest.mark.parametrize("reply", [{"1": "yes"}, {"1": "yes", "2": "perhaps"}])
def test_a_missing_or_stray_label_rejects_the_step(play, books, reply):
    workspace = books(payments("A", "B"))
    trail, _ = play(QUESTION, ADD, reply, ("decline", {"reason": "No."}), on=workspace)
    assert (len(trail.steps), len(trail.rejections)) == (0, 1)


def test_labelling_that_would_pass_the_limit_is_not_begun(play, many):
    trail, prompts = play(QUESTION, ADD, ("decline", {"reason": "No."}), on=many, max_calls=5)
    assert "Select fewer rows" in prompts[2]
    assert trail.usage.calls == 4


def test_a_saved_chain_keeps_its_labels_and_names_a_new_value(
    play, books, write_ledger, tmp_path, capsys
):
    from beanchain.cli.app import run
    from beanchain.saved_chains import save_chain

    workspace = books(payments("Oar Club", "Bakery"))
    trail, _ = play(QUESTION, ADD, {"1": "no", "2": "yes"}, *ENDING, on=workspace)
    save_chain(trail, tmp_path / "clubs.toml")
    later = write_ledger(payments("Oar Club", "Bakery", "Chess Club"), "later.beancount")
    assert run(["run", str(later), str(tmp_path / "clubs.toml"), "-q", "-f", "csv"]) == 0
    printed = capsys.readouterr()
    assert "Oar Club" in printed.out
    assert "Chess Club" not in printed.out
    assert "Chess Club" in printed.err


def test_a_schema_has_at_most_a_thousand_enum_values(many, scripted):
    choices = [f"kind {n}" for n in range(26)]
    step = "add_column", {"name": "club", "labels": LABELS | {"choices": choices}}
    labels = {str(n): "kind 1" for n in range(1, BATCH + 1)}
    model = scripted(step, labels, labels, ("decline", {"reason": "No."}))
    many = replace(many, settings=msgspec.structs.replace(many.settings, one_step=True))
    trail = many.run(QUESTION, ModelPlanner(QUESTION, many, model))
    assert ["enum" in r.schema["properties"]["1"] for r in model.requests[2:4]] == [False, True]
    assert set(trail.steps[0].operation.labels.values.values()) == {"kind 1"}
