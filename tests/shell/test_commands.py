import io
import json
import sys

import pytest

from beanchain.cli.app import run
from beanchain.errors import Misuse
from beanchain.ops import AddColumn, Aggregate, Convert, GroupBy, SelectRow, SortBy, SortKey
from beanchain.shell.by_hand import read_operation

QUESTION = "expenses by account this year"


@pytest.fixture
def converse(ledger, capsys, monkeypatch, tmp_path):
    """Pipe lines into the shell. Gives the exit code, stdout and stderr."""

    def call(*lines, options=("-q",)):
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("\n".join(lines).encode())))
        code = run(["shell", str(ledger), "--today", "2025-11-14", *options])
        return code, *capsys.readouterr()

    return call


@pytest.mark.parametrize(
    ("follow_ups", "rows"),
    [
        (["and last year?"], ["7.00,USD"]),
        (["by month"], ["2025-01,12.50,USD", "2025-02,980.00,USD"]),
        (["without rent"], ["92.50,USD"]),
        (["without rent", "only over 50"], ["80.00,USD"]),
        (["what about the boat?", "without rent"], ["92.50,USD"]),
    ],
)
def test_a_follow_up_changes_the_last_question_that_was_answered(converse, follow_ups, rows):
    _, out, err = converse("total expenses this year", *follow_ups, options=["-f", "csv"])
    assert out.rpartition("currency\n")[2].splitlines()[: len(rows)] == rows
    assert "→ " in err


def test_a_step_by_hand_says_so_and_can_be_undone(converse):
    _, asked, _ = converse(QUESTION)
    _, out, _ = converse(QUESTION, ".select_row amount < 100", ".undo")
    edited = out.removeprefix(asked).removesuffix(asked)
    assert out == asked + edited + asked
    assert "then 1 step by hand" in edited and "92.50" in edited and "900.00" not in edited


def test_undo_does_not_pass_a_part_off_as_the_answer(converse):
    assert "as far as step" in converse(QUESTION, ".undo")[1]


def test_a_chain_can_be_made_by_hand_alone(converse):
    lines = ".select_row kind = 'expenses'", ".group_by payee: sum number as paid, count"
    assert converse(*lines, options=["-f", "csv"])[1].endswith(
        "payee,paid,count,currency\nCorner Grocer,99.50,3,USD\nLandlord,900.00,1,USD\n"
    )


def test_a_rejected_step_leaves_the_chain_as_it_was(converse):
    code, out, err = converse("food this year", ".select_row colour = 1", ".schema", ".why")
    assert code == 1 and "colour" in err
    assert "main.beancount:7" in out and "main.beancount:10" in out


def test_why_takes_a_word_in_place_of_the_rows_number(converse):
    why = converse(QUESTION, ".why rent")[1].partition("behind row")[2]
    assert "Landlord" in why and "Grocer" not in why


def test_a_step_is_shown_in_full_and_as_sql(converse):
    _, out, _ = converse(QUESTION, ".step 1", ".sql 1", options=["-q", "--rows", "0"])
    assert "Landlord" in out and "CREATE TEMP TABLE t1" in out and "TABLE t2" not in out


def test_a_question_is_saved_as_its_query_until_a_step_is_added(converse, tmp_path):
    by_hand = ".sort_by amount limit 1", ".save steps.toml"
    assert converse(QUESTION, *by_hand, ".undo", ".save query.toml")[0] == 0
    assert "[[steps]]" in (tmp_path / "steps.toml").read_text()
    assert "[query]" in (tmp_path / "query.toml").read_text()


def test_a_saved_chain_runs_and_a_written_result_verifies(converse, ledger, tmp_path, capsys):
    lines = QUESTION, ".sort_by amount limit 1", ".save least.toml", ".write least.json"
    assert converse(*lines)[0] == 0
    assert run(["run", str(ledger), "least.toml", "--today", "2025-11-14", "-f", "csv"]) == 0
    assert capsys.readouterr().out.splitlines()[1:] == ["Expenses:Food,92.50,USD"]
    assert json.loads((tmp_path / "least.json").read_text())["planner"] == "by hand"
    assert run(["verify", str(ledger), "least.json"]) == 0


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        ([".undo"], "no chain yet"),
        ([".hlep"], ".help"),
        ([QUESTION, ".step 99"], "no step 99"),
        ([QUESTION, ".why"], "Which row?"),
        ([QUESTION, ".why x"], "Which row?"),
        ([QUESTION, ".undo 2"], "takes nothing"),
        ([QUESTION, ".save"], "name is missing"),
        ([QUESTION, ".write main.beancount"], "will not be written"),
    ],
)
def test_a_mistake_is_explained_and_the_shell_goes_on(converse, lines, said):
    code, out, err = converse(*lines, "rent in 2025")
    assert code == 2 and said in err and "\n900.00 USD" in out


@pytest.mark.parametrize(
    ("name", "text", "operation"),
    [
        ("select_row", "a = 'x, y'", SelectRow("a = 'x, y'")),
        ("select_row", '{where = "a", source = "t1"}', SelectRow("a", source="t1")),
        ("add_column", "big = a >= 5", AddColumn("big", "a >= 5")),
        ("sort_by", "a DESC, b limit 3", SortBy([SortKey("a", True), SortKey("b")], 3)),
        ("group_by", "a", GroupBy(["a"], [Aggregate("count", "count")])),
        ("group_by", ": count as n", GroupBy([], [Aggregate("n", "count")])),
        ("group_by", "a: max of b", GroupBy(["a"], [Aggregate("max", "max", "b")])),
        ("convert", 'to = "EUR"', Convert("EUR")),
        ("convert", '{"to": "EUR"}', Convert("EUR")),
    ],
)
def test_an_operation_is_read_in_its_short_and_full_forms(name, text, operation):
    assert read_operation(name, text) == operation


@pytest.mark.parametrize(("name", "text"), [("convert", "EUR"), ("group_by", "a: mode b")])
def test_an_unreadable_operation_shows_how_to_write_it(name, text):
    with pytest.raises(Misuse, match=f"Write: .{name} "):
        read_operation(name, text)
