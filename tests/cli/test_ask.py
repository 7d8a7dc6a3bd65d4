import json
import os

import pytest

from beanchain.planners import choice

QUESTION = "expenses by account in 2025"
TODAY = ("--today", "2025-11-14")


def test_json_keeps_the_contract(beanchain, ledger):
    code, out, err = beanchain("ask", ledger, QUESTION, *TODAY, "-f", "json")
    result = json.loads(out)
    assert (code, err) == (0, "")
    assert {key: result[key] for key in ("version", "status", "question", "planner", "today")} == {
        "version": 1,
        "status": "answered",
        "question": QUESTION,
        "planner": "builtin",
        "today": "2025-11-14",
    }
    assert result["reading"] and result["assumptions"] and result["warnings"] == []
    assert result["answer"]["verdict"] is None
    assert result["answer"]["columns"] == [
        {"name": "account", "type": "text"},
        {"name": "amount", "type": "decimal"},
        {"name": "currency", "type": "text"},
    ]
    assert sorted(result["answer"]["rows"]) == [
        ["Expenses:Food", "12.50", "USD"],
        ["Expenses:Rent", "1900.00", "USD"],
    ]
    for number, step in enumerate(result["steps"], 1):
        assert step.keys() >= {"name", "op", "args", "sql", "row_count", "columns", "preview"}
        assert step["sql"].startswith(f"CREATE TEMP TABLE t{number} AS SELECT")


@pytest.mark.parametrize("question", ["what did I spend on the boat", "", "x " * 2000])
def test_a_refusal_is_exit_3_with_its_reason_and_no_figure(beanchain, ledger, question):
    code, out, err = beanchain("ask", ledger, question, "-f", "json")
    result = json.loads(out)
    assert (code, result["status"], result["answer"]) == (3, "declined", None)
    assert result["reason"] in err
    assert beanchain("ask", ledger, question)[:2] == (3, "")
    assert beanchain("ask", ledger, question, "-f", "csv")[:2] == (3, "")


def test_rows_sets_the_length_of_each_preview(beanchain, ledger):
    def previewed(rows):
        out = beanchain("ask", ledger, QUESTION, *TODAY, "--rows", rows).out
        return "Café" in out, "Landlord" in out

    assert [previewed(rows) for rows in (0, 1, "all")] == [
        (False, False),
        (True, False),
        (True, True),
    ]


def test_sql_adds_the_statements_and_quiet_drops_the_steps(beanchain, ledger):
    assert "CREATE TEMP TABLE t1" in beanchain("ask", ledger, QUESTION, *TODAY, "--sql").out
    quiet = beanchain("ask", ledger, QUESTION, *TODAY, "-q").out
    assert "1,900.00 USD" in quiet and "select_row" not in quiet


def test_why_lists_the_postings_behind_a_row(beanchain, ledger):
    asked = ("ask", ledger, "food expenses in 2025", *TODAY, "--why")
    why = json.loads(beanchain(*asked, 1, "-f", "json").out)["why"]
    source = [column["name"] for column in why["columns"]].index("source")
    assert [row[source].rpartition("/")[2] for row in why["rows"]] == ["main.beancount:4"]
    assert "main.beancount:4" in beanchain(*asked, 1).out
    assert beanchain(*asked, 2).code == 2


def test_a_saved_chain_gives_the_same_answer(beanchain, ledger, tmp_path):
    chain = tmp_path / "report.toml"
    asked = beanchain("ask", ledger, QUESTION, *TODAY, "--save", chain, "-f", "csv")
    assert beanchain("run", ledger, chain, *TODAY, "-f", "csv").out == asked.out != ""


def test_the_ledger_is_found_by_variable_and_then_by_name(beanchain, write_ledger, monkeypatch):
    text = '2025-01-01 * ""\n  Expenses:Food {} USD\n  Assets:Bank\n'
    paths = [write_ledger(text.format(n), name) for n, name in enumerate(["main.bean", "x"], 1)]
    monkeypatch.chdir(paths[0].parent)

    def total():
        return beanchain("ask", "total expenses", *TODAY, "-f", "csv").out.splitlines()[1]

    assert total() == "1,USD"
    write_ledger(text.format(3))
    assert total() == "3,USD"
    monkeypatch.setenv("BEANCOUNT_FILE", str(paths[1]))
    assert total() == "2,USD"


def test_flags_come_before_settings(beanchain, ledger, monkeypatch):
    seen, real = [], choice.ask

    def spy(workspace, question, planner, choose, show_prompt):
        seen.append((workspace.settings, choose, show_prompt))
        return real(workspace, question, "builtin")

    monkeypatch.setattr(choice, "ask", spy)
    monkeypatch.setenv("BEANCHAIN_SAMPLES", "5")
    monkeypatch.setenv("BEANCHAIN_MAX_CALLS", "5")
    flags = "--max-calls 2 --private --no-cache --fiscal-year-start April --date-order dmy"
    beanchain("ask", ledger, QUESTION, "--model", "ollama:x", *flags.split())
    [(settings, choose, show_prompt)] = seen
    assert (settings.model, settings.max_calls, settings.samples) == ("ollama:x", 2, 5)
    assert (settings.private, settings.cache) == (True, False)
    assert (settings.fiscal_year_start, settings.date_order) == (4, "dmy")
    assert choose is show_prompt is None


@pytest.mark.parametrize("format", ["text", "json", "csv"])
def test_the_c_locale_gets_utf_8(process, ledger, format):
    bare = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    question = "spending at Café Größe by payee"
    code, out, _ = process("ask", ledger, question, *TODAY, "-f", format, **bare)
    assert code == 0 and "Café Größe" in out and "12.50" in out


def test_a_closed_pipe_ends_quietly(process, ledger):
    reading, writing = os.pipe()
    os.close(reading)
    assert process("ask", ledger, QUESTION, *TODAY, stdout=writing) == (0, "", "")
    os.close(writing)


def test_a_cached_answer_imports_nothing_heavy(process, ledger):
    process("ask", ledger, QUESTION, *TODAY)
    code, _, err = process("ask", ledger, QUESTION, *TODAY, python=["-X", "importtime"])
    imported = {line.rpartition("|")[2].strip() for line in err.splitlines()}
    assert code == 0 and "_duckdb" in imported
    heavy = {"beancount", "beanquery", "httpx", "rich", "prompt_toolkit", "beanchain.cli.schema"}
    assert not imported & heavy
