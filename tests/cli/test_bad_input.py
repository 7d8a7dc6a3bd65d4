import json

import pytest

from beanchain import __version__
from beanchain.cli.app import COMMANDS
from beanchain.planners import choice

ASK = ("total expenses", "--today", "2025-11-14")


def one_line(result, code):
    assert (result.code, result.out, result.err.count("\n")) == (code, "", 1), result
    return result.err


def test_version(beanchain):
    assert beanchain("--version") == (0, f"beanchain {__version__}\n", "")


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example(beanchain, command):
    code, out, _ = beanchain(command, "--help")
    assert code == 0 and f"beanchain {command}" in out.partition("Example")[2]


@pytest.mark.parametrize("command", ["ask", "schema", "shell"])
@pytest.mark.parametrize("content", [None, b"", b"\x89PNG\r\n\x1a\n\0\0\0\r" * 20, "folder"])
def test_an_unreadable_ledger_is_one_line_and_exit_1(beanchain, tmp_path, command, content):
    path = tmp_path / "books.beancount"
    if content == "folder":
        path.mkdir()
    elif content is not None:
        path.write_bytes(content)
    question = ASK if command == "ask" else ()
    assert "books.beancount" in one_line(beanchain(command, path, *question), 1)


def test_no_ledger_anywhere(beanchain, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "BEANCOUNT_FILE" in one_line(beanchain("ask", *ASK), 1)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_ledger_as_windows_saves_it_gives_the_same_answer(beanchain, ledger, encoding):
    asked = ("expenses by payee", "--today", "2025-11-14", "-f", "csv")
    clean = beanchain("ask", ledger, *asked)
    ledger.write_text(ledger.read_text("utf-8"), encoding, newline="\r\n")
    assert beanchain("ask", ledger, *asked)[:2] == clean[:2]
    assert "Café Größe" in clean.out


def test_load_errors_are_answered_with_warnings_and_exit_4(beanchain, write_ledger):
    path = write_ledger('2025-01-01 * ""\n  Expenses:A 5 USD\n  Assets:B -4 USD\n' * 30)
    code, out, err = beanchain("ask", path, *ASK, "-f", "json")
    result = json.loads(out)
    assert (code, result["answer"]["rows"]) == (4, [["150", "USD"]])
    assert "main.beancount:2" in result["warnings"][0] and "main.beancount:2" in err
    assert len(err.splitlines()) < 15


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["aks"], 'Did you mean "ask"?'),
        (["what did I spend"], "beanchain ask"),
        (["ask"], "QUESTION is missing"),
        (["ask", "main.beancount"], "QUESTION is missing"),
        (["ask", "what", "did", "I", "spend"], "quote"),
        (["ask", "bank.csv"], "QUESTION is missing"),
        (["ask", "net worth", "main.beancount"], "comes first"),
        (["ask", "net", "worth"], "quote"),
        (["ask", "x", "--formt", "csv"], "--format"),
        (["ask", "x", "-f", "pdf"], "markdown"),
        (["ask", "x", "-o", "report.pdf"], "-f"),
        (["ask", "x", "--today", "14.11.2025"], "2025-11-14"),
        (["ask", "x", "--rows", "-1"], "all"),
        (["ask", "x", "--why", "0"], "--why"),
        (["ask", "x", "--table", "bank.csv"], "NAME=PATH"),
        (["ask", "x", "--fiscal-year-start", "13"], "1 to 12"),
    ],
)
def test_wrong_usage_is_one_line_and_exit_2(beanchain, arguments, said):
    assert said in one_line(beanchain(*arguments), 2)


def test_a_bug_is_one_line_unless_its_traceback_is_wanted(beanchain, ledger, monkeypatch):
    monkeypatch.setattr(choice, "ask", lambda *_: {}["two\nlines"])
    assert "BEANCHAIN_TRACEBACK" in one_line(beanchain("ask", ledger, *ASK), 1)
    monkeypatch.setenv("BEANCHAIN_TRACEBACK", "1")
    with pytest.raises(KeyError):
        beanchain("ask", ledger, *ASK)


def test_an_escape_in_a_name_does_not_reach_the_terminal(beanchain):
    assert "a\\x1b[2J" in one_line(beanchain("ask", "a\x1b[2J.bean", *ASK), 1)
