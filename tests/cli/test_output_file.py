import os
import subprocess
import sys

import pytest

ASK = ("expenses by account", "--today", "2025-11-14")


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("a.html", "<!doctype"),
        ("a.MD", "# "),
        ("a.csv", "account,"),
        ("a.json", "{"),
        ("a.sql", "-- "),
    ],
)
def test_the_extension_gives_the_format(beanchain, ledger, tmp_path, name, start):
    assert beanchain("ask", ledger, *ASK, "-o", tmp_path / name) == (0, "", "")
    assert (tmp_path / name).read_text("utf-8").startswith(start)


def test_the_flag_comes_before_the_extension(beanchain, ledger, tmp_path):
    beanchain("ask", ledger, *ASK, "-o", tmp_path / "a.json", "-f", "csv")
    assert (tmp_path / "a.json").read_text().startswith("account,")


@pytest.mark.parametrize("flag", ["-o", "--save"])
@pytest.mark.parametrize("name", ["main.beancount", "part.txt", "link.txt", "bank.csv", "old.bean"])
def test_nothing_that_is_read_is_written_over(beanchain, write_ledger, tmp_path, flag, name):
    write_ledger('2025-01-01 * ""\n  Expenses:A 5 USD\n  Assets:B\n', "part.txt")
    ledger = write_ledger('include "part.txt"')
    (tmp_path / "link.txt").hardlink_to(ledger)
    (tmp_path / "bank.csv").write_text("date,amount\n2025-01-01,5\n")
    (tmp_path / "old.bean").write_text("; another year's books")
    before = (tmp_path / name).read_bytes()
    table = f"bank={tmp_path / 'bank.csv'}"
    assert beanchain("ask", ledger, *ASK, "--table", table, flag, tmp_path / name).code == 2
    assert (tmp_path / name).read_bytes() == before


def test_a_chain_that_cannot_be_saved_is_refused_before_the_answer(beanchain, ledger, tmp_path):
    (tmp_path / "other.toml").write_text("a = 1")
    code, out, err = beanchain("ask", ledger, *ASK, "--save", tmp_path / "other.toml")
    assert (code, out, "is not a chain" in err) == (2, "", True)


def test_a_table_that_no_step_reads_is_warned_of(beanchain, ledger, tmp_path):
    (tmp_path / "plan.csv").write_text("account,amount\nFood,5\n")
    code, _, err = beanchain("ask", ledger, *ASK, "--table", f"plan={tmp_path / 'plan.csv'}")
    assert (code, 'does not use the table "plan"' in err) == (0, True)


def test_a_write_that_fails_leaves_the_old_file_and_no_litter(
    beanchain, ledger, tmp_path, monkeypatch
):
    def full(_):
        raise OSError(28, "No space left on device")

    report = tmp_path / "out" / "report.md"
    report.parent.mkdir()
    report.write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    code, _, err = beanchain("ask", ledger, *ASK, "--no-cache", "-o", report)
    assert code == 1 and "No space left" in err
    assert [path.read_text() for path in report.parent.iterdir()] == ["old"]


def test_a_private_file_stays_private_and_a_link_stays_a_link(beanchain, ledger, tmp_path):
    report, link = tmp_path / "report.csv", tmp_path / "latest.csv"
    report.touch(0o600)
    link.symlink_to(report)
    beanchain("ask", ledger, *ASK, "-o", link)
    assert link.is_symlink() and report.read_text().startswith("account,")
    assert report.stat().st_mode & 0o777 == 0o600


def test_a_refusal_replaces_a_page_but_does_not_empty_a_table(beanchain, ledger, tmp_path):
    page, table = tmp_path / "a.html", tmp_path / "a.csv"
    for path in (page, table):
        path.write_text("old")
        assert beanchain("ask", ledger, "spending on the boat", "-o", path).code == 3
    assert "Declined" in page.read_text() and table.read_text() == "old"


def test_a_missing_folder_is_named(beanchain, ledger, tmp_path):
    code, _, err = beanchain("ask", ledger, *ASK, "-o", tmp_path / "nowhere" / "a.csv")
    assert code == 1 and "nowhere" in err


def test_a_log_behind_dev_stderr_is_added_to(ledger, tmp_path):
    log = tmp_path / "cron.log"
    log.write_text("earlier\n")
    command = [sys.executable, "-m", "beanchain", "ask", ledger, *ASK, "-o", "/dev/stderr"]
    with log.open("a") as stderr:
        subprocess.run(command, stderr=stderr, check=True)
    assert log.read_text().startswith("earlier\nNet expenses by account")
