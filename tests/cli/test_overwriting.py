"""No option that writes may change the books, the settings or anything else that is read."""

import io
import json
import sys
from pathlib import Path

import pytest

from tests.sampling import sampled

MAIN = """
include "part.txt"
include "empty.txt"
include "years/**/*.txt"
"""
ENTRY = '2025-01-02 * "Grocer" ""\n  Expenses:Food  5.00 USD\n  Assets:Bank\n'
CASE = {"id": "a", "ledger": "main.beancount", "today": "2025-11-14", "question": "expenses"}
CHAIN = 'version = 1\n[[steps]]\nop = "select_row"\nwhere = "number > 0"\n'
RECONCILE = "reconcile main.beancount bank.csv --account Assets:Bank"
WRITERS = [
    "ask main.beancount expenses -o",
    "ask main.beancount expenses --save",
    "run main.beancount chain.toml -o",
    "run main.beancount chain.toml --only-alerts -o",
    "run main.beancount chain.toml --show -o",
    "run --list -o",
    "schema -o",
    "export -o",
    f"{RECONCILE} -o",
    f"{RECONCILE} --entries -o",
    "verify result.json -o",
    "eval cases.jsonl -o",
    "eval cases.jsonl --faults -o",
    "eval cases.jsonl --journal",
    ".write",
    ".save",
]
PROTECTED = [
    "main.beancount",
    "part.txt",
    "empty.txt",
    "hard-link.txt",
    "link-to-part.txt",
    "link-to-old.txt",
    "link-to-link.txt",
    "old.beancount.gpg",
    "OLD.BEAN.ASC",
    "settings.toml",
    "hard-link-to-settings.txt",
]


@pytest.fixture
def folder(write_ledger, tmp_path, monkeypatch):
    """The working folder, with a ledger, other years' books and links to them."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("BEANCHAIN_SETTINGS", "settings.toml")
    write_ledger(MAIN)
    Path("years/2025").mkdir(parents=True)
    texts = {
        "part.txt": ENTRY,
        "years/2025/january.txt": ENTRY,
        "bank.csv": "date,description,amount\n2025-01-02,Grocer,-5.00\n",
        "chain.toml": CHAIN,
        "cases.jsonl": json.dumps(CASE | {"accept": [{"cells": [{"n": "10.00"}]}]}),
    }
    # An empty file is the hardest to protect: nothing in it says what it is.
    empty = ["empty.txt", "settings.toml", "old.beancount", "old.beancount.gpg", "OLD.BEAN.ASC"]
    for name, text in (texts | dict.fromkeys([*empty, "vault.dat"], "")).items():
        Path(name).write_text(text)
    Path("hard-link.txt").hardlink_to("empty.txt")
    Path("hard-link-to-settings.txt").hardlink_to("settings.toml")
    Path("link-to-part.txt").symlink_to("part.txt")
    Path("link-to-old.txt").symlink_to("old.beancount")
    Path("circle.txt").symlink_to("circle.txt")
    Path("older.bean").symlink_to("vault.dat")
    Path("link-to-link.txt").symlink_to("older.bean")
    return tmp_path


@pytest.fixture
def write_to(beanchain, monkeypatch):
    def write(writer, name):
        if not writer.startswith("."):
            return beanchain(*writer.split(), name)
        typed = f".select_row number > 0\n{writer} {name}\n"
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed.encode())))
        return beanchain("shell")

    return write


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("writer", sampled(WRITERS, every=4))
def test_every_writer_refuses_every_protected_file(folder, write_to, writer):
    if writer.startswith("verify"):
        assert write_to("run chain.toml -o", "result.json").code == 0
    before = contents(folder)
    for name in [*PROTECTED, "years/2025/would-be-included.txt", "circle.txt"]:
        code, _, err = write_to(writer, name)
        assert (code, name in err, contents(folder)) == (2, True, before), name
    code, _, err = write_to(writer, "new.txt")
    assert code in (0, 4), err


@pytest.mark.parametrize("writer", ["ask expenses -o", "run --list -o", ".write"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_books_under_any_name_are_known_by_their_text(folder, write_to, writer, encoding):
    Path("2019.txt").write_text(text := f"; -*- beancount -*-\n* January\n\n{ENTRY}", encoding)
    assert write_to(writer, "2019.txt").code == 2
    assert Path("2019.txt").read_text(encoding) == text


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.csv", "a.sql", "a.html", "a.json"])
def test_a_report_that_lists_entries_is_not_taken_for_books(folder, beanchain, name):
    assert [beanchain("run", "chain.toml", "-q", "-o", name).code for _ in range(2)] == [0, 0]


def test_proposed_entries_replace_those_of_the_last_run(folder, write_to):
    Path("bank.csv").write_text("date,description,amount\n2025-01-02,Baker,-7.00\n")
    Path("missing.txt").write_text(ENTRY)
    assert write_to(f"{RECONCILE} --entries -o", "missing.txt").code == 4
    assert "Baker" in Path("missing.txt").read_text()


def test_the_settings_file_is_not_made_out_of_a_report(beanchain, ledger, tmp_path, monkeypatch):
    monkeypatch.setattr("beanchain.settings.user_config_path", lambda _: tmp_path)
    code, _, err = beanchain("schema", ledger, "-o", tmp_path / "settings.toml")
    assert (code, "settings" in err, (tmp_path / "settings.toml").exists()) == (2, True, False)


def test_the_report_of_a_failure_spares_them_too(folder, write_to):
    Path("broken.toml").write_text("[[steps")
    before = contents(folder)
    for name in [*PROTECTED, "broken.toml", "bank.csv"]:
        code, _, err = write_to("run broken.toml --table b=bank.csv -f text -o", name)
        assert (code, "broken.toml" in err, contents(folder)) == (1, True, before), name


def test_an_include_is_spared_when_the_main_file_is_gone(folder, beanchain):
    Path("main.beancount").unlink()
    assert beanchain("ask", "main.beancount", "expenses", "-o", "part.txt").code == 1
    assert Path("part.txt").read_text() == ENTRY


@pytest.mark.parametrize("flag", ["-o", "--journal"])
@pytest.mark.parametrize("name", ["public/table.csv", "public/cases.jsonl", "old.beancount"])
def test_a_public_benchmark_keeps_its_files(folder, beanchain, flag, name):
    Path("public").mkdir()
    Path("public/table.csv").write_text("name\nAda\n")
    case = {"id": 1, "table": "table.csv", "question": "who?", "answers": ["Ada"]}
    Path("public/cases.jsonl").write_text(json.dumps(case))
    before = contents(folder)
    code, _, err = beanchain("eval", "public", flag, name)
    assert (code, name in err, contents(folder)) == (2, True, before)


@pytest.mark.parametrize("cases", ["public", "cases.jsonl"])
def test_a_journal_is_added_to_no_other_kind_of_file(folder, beanchain, cases):
    Path("public").mkdir()
    case = {"id": 1, "table": "table.csv", "question": "who?", "answers": ["Ada"]}
    Path("public/cases.jsonl").write_text(json.dumps(case))
    code, _, err = beanchain("eval", cases, "--journal", "chain.toml")
    assert (code, "not a journal" in err, Path("chain.toml").read_text()) == (2, True, CHAIN)
