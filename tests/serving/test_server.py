import json
import subprocess
import sys
import time

import pytest

from beanchain.cli.app import run

LUNCH = """
2025-10-01 * "Kiosk" "Soup"
  Expenses:Food  4.20 USD
  Assets:Cash
"""
NOISY_PLUGIN = """
import atexit, os, subprocess, sys
__plugins__ = ["noisy"]
def noisy(entries, options):
    print("printed", sys.stdin.read())
    sys.__stdout__.write("buffered")
    os.write(1, b"written")
    subprocess.run([sys.executable, "-c", "print('from a child')"])
    atexit.register(print, "at exit")
    return entries, []
"""
SPENT = "Net expenses, 2025"


def test_edits_are_noticed_and_older_results_are_not_built_on(connect, write_ledger, tmp_path):
    ledger, budget = write_ledger(LUNCH), tmp_path / "budget.csv"
    budget.write_text("item,cap\nfood,10\n")
    caps = [{"op": "select_column", "source": "budget", "columns": ["cap"]}]
    with connect(ledger, "--table", f"budget={budget}", mode="legacy") as assistant:
        before = assistant.call("ask", question=SPENT)
        assert before["answer"]["rows"] == [["4.20", "USD"]]
        write_ledger(LUNCH.replace("4.20", "5.30"))
        assert assistant.rows("ask", question=SPENT) == [["5.30", "USD"]]
        stale = assistant.call("explain_row", result_id=before["result_id"])
        assert "have changed since" in stale["reason"]

        budget.write_text("item,cap\nfood,20\n")
        assert assistant.rows("run_operations", operations=caps) == [[20]]

        ledger.unlink()
        assert assistant.call("ask", question=SPENT)["status"] == "failed"
        write_ledger(LUNCH * 2)
        assert assistant.rows("ask", question=SPENT) == [["8.40", "USD"]]


def test_a_cancelled_call_is_stopped_and_the_next_is_answered(connect, fixtures):
    never = "regexp_matches(narration || other.narration || account, '(.*.*.*)x{50}')"
    slow_join = [
        {"op": "join", "other": "transactions", "where": "date > other.date"},
        {"op": "join", "other": "postings", "how": "semi", "where": never},
    ]
    slow_on_each_row = f"subst('^.+$', '{'a' * 20}', account) ~ '(a+)+!'"
    slow_bql = [{"op": "bql", "query": f"SELECT date WHERE {slow_on_each_row}"}]
    ledger = fixtures / "household/main.beancount"
    # With so long a limit, only the cancelling can end the slow calls.
    with connect(ledger, BEANCHAIN_STEP_SECONDS="3600") as assistant:
        earlier = assistant.call("ask", question="groceries last month")
        for slow in (slow_join, slow_bql):
            calls = [assistant.start("run_operations", operations=slow) for _ in range(2)]
            time.sleep(1.5)  # lets the first begin; the second waits behind it
            assert [call.cancel() for call in calls] == [True, True]
            assert assistant.rows("ask", question="groceries last month") == [["782.19", "USD"]]
        why = assistant.call("explain_row", result_id=earlier["result_id"])["why"]
        assert why["text"].endswith("adding up to 782.19 USD")


def test_standard_output_has_only_messages_whatever_a_plugin_prints(write_ledger, tmp_path):
    (tmp_path / "noisy.py").write_text(NOISY_PLUGIN)
    ledger = write_ledger('option "insert_pythonpath" "TRUE"\nplugin "noisy"\n' + LUNCH)
    client = {"name": "test", "version": "1"}
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
    call = {"name": "ask", "arguments": {"question": SPENT}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": call},
    ]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [sys.executable, "-m", "beanchain", "mcp", ledger]
    with subprocess.Popen(command, text=True, **pipes) as server:
        server.stdin.writelines(json.dumps({"jsonrpc": "2.0", **m}) + "\n" for m in messages)
        server.stdin.flush()
        replies = [json.loads(server.stdout.readline()) for _ in range(2)]
        server.stdin.close()
        rest, errors = server.stdout.read(), server.stderr.read()
    assert replies[1]["result"]["structuredContent"]["answer"]["rows"] == [["4.20", "USD"]]
    assert (rest, server.returncode) == ("", 0)
    assert all(text in errors for text in ("printed", "buffered", "written", "child", "at exit"))


@pytest.mark.parametrize(
    ("arguments", "code", "said"),
    [
        (["--private"], 2, "an assistant would get both"),
        (["--today", "soon"], 2, "is not a date"),
        (["--table", "x=missing.csv"], 1, "missing.csv"),
    ],
)
def test_it_does_not_start_with(arguments, code, said, write_ledger, capsys):
    assert run(["mcp", str(write_ledger(LUNCH)), *arguments]) == code
    assert said in capsys.readouterr().err


def test_without_the_sdk_it_says_how_to_install_it(write_ledger, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)
    assert run(["mcp", str(write_ledger(LUNCH))]) == 1
    assert "pip install '.[mcp]'" in capsys.readouterr().err


def test_the_list_of_commands_does_not_import_the_sdk():
    script = (
        "import sys; from beanchain.cli.app import run; run(['-h']); print('mcp' in sys.modules)"
    )
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert printed.endswith("\nFalse\n")
