"""After a run from cron, the file of -o never passes an old result off as the new one."""

import json
from pathlib import Path

import pytest

ALERT = Path(__file__).parents[2] / "docs/examples/food-budget.toml"
DEAR_OCTOBER = '2025-10-05 * "Café"\n  Expenses:Food  701.00 USD\n  Assets:Bank\n'
FAILING = [
    ("ask gone.beancount expenses", "gone.beancount"),
    ("ask main.beancount expenses --table bank=gone.csv", "gone.csv"),
    ("run gone.beancount net-worth", "gone.beancount"),
    ("run main.beancount net-worth broken.toml", "broken.toml"),
    ("run main.beancount gone.toml --only-alerts", "gone.toml"),
    ("reconcile main.beancount gone.csv --account Assets:Bank", "gone.csv"),
    ("verify main.beancount gone.json", "gone.json"),
    ("schema gone.beancount", "gone.beancount"),
]


@pytest.fixture(autouse=True)
def folder(ledger, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("broken.toml").write_text("[[steps")


def old(name):
    Path(name).write_text("last week's report")
    return Path(name)


@pytest.mark.parametrize(("command", "cause"), FAILING)
def test_a_failure_takes_the_place_of_the_old_report(beanchain, command, cause):
    for report in map(old, ["a.txt", "a.md", "a.html", "a.json"]):
        code, out, err = beanchain(*command.split(), "-o", report)
        assert (code, out, err.count("\n")) == (1, "", 1)
        assert cause in err and cause in report.read_text()
    assert json.loads(Path("a.json").read_text())["status"] == "failed"


def test_so_does_a_mistake_in_the_settings(beanchain, monkeypatch):
    monkeypatch.setenv("BEANCHAIN_DATE_ORDER", "ymd")
    assert beanchain("run", "net-worth", "-o", old("a.txt")).code == 1
    assert "BEANCHAIN_DATE_ORDER" in Path("a.txt").read_text()


def test_and_a_bug(beanchain, monkeypatch):
    monkeypatch.setattr("beanchain.saved_chains.run_saved", lambda *_: 1 / 0)
    assert beanchain("run", "net-worth", "-o", old("a.txt")).code == 1
    assert "ZeroDivisionError" in Path("a.txt").read_text()


@pytest.mark.parametrize("name", ["a.csv", "a.sql"])
def test_a_format_with_no_place_for_a_failure_is_left_with_a_warning(beanchain, name):
    code, _, err = beanchain("run", "broken.toml", "-o", old(name))
    assert (code, Path(name).read_text()) == (1, "last week's report")
    assert f"{name} is left as it was" in err


def test_wrong_usage_changes_no_file(beanchain):
    assert beanchain("run", "net-worth", "--today", "soon", "-o", old("a.txt")).code == 2
    assert Path("a.txt").read_text() == "last week's report"


def test_a_chain_that_cannot_be_saved_leaves_the_new_report(beanchain):
    assert beanchain("ask", "expenses", "--save", "no/a.toml", "-o", old("a.txt")).code == 1
    assert "Net expenses" in Path("a.txt").read_text()


@pytest.mark.parametrize("suffix", ["txt", "md", "html", "csv", "sql", "json"])
def test_an_alert_that_has_cleared_leaves_the_file(beanchain, write_ledger, suffix):
    write_ledger(DEAR_OCTOBER)
    report = Path(f"alerts.{suffix}")
    command = ("run", ALERT, "--only-alerts", "-o", report, "--today")
    assert (beanchain(*command, "2025-12-01"), report.exists()) == ((0, "", ""), False)
    assert beanchain(*command, "2025-11-01").code == 4
    assert "Food" in report.read_text()
    assert beanchain(*command, "2025-12-01") == (0, "", "")
    assert report.read_text() == ("[]\n" if suffix == "json" else "")


def test_a_cleared_alert_leaves_a_table_though_another_chain_fails(beanchain):
    Path("fails.toml").write_text('version = 1\n[[steps]]\nop = "select_row"\nwhere = "nope > 0"\n')
    assert beanchain("run", ALERT, "fails.toml", "--only-alerts", "-o", old("a.csv")).code == 1
    assert Path("a.csv").read_text() == ""
