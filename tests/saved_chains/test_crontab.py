"""The lines in the manual, run as cron runs them: by sh, with next to no environment."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"
MANUAL = (DOCS / "chains.md").read_text(encoding="utf-8")
ALERTS, MONTHLY = re.findall(r"```crontab\n(?:\S+ ){5}(.*)\n", MANUAL)
EXAMPLE = DOCS / "examples/food-budget.toml"


@pytest.fixture
def cron(tmp_path):
    (tmp_path / ".local/bin").mkdir(parents=True)
    (tmp_path / ".local/bin/beanchain").symlink_to(Path(sys.executable).with_name("beanchain"))
    (tmp_path / "books/alerts").mkdir(parents=True)
    shutil.copy(EXAMPLE, tmp_path / "books/alerts")

    def run(line, spent):
        (tmp_path / "books/main.beancount").write_text(
            "2025-01-01 open Expenses:Food\n2025-01-01 open Assets:Bank\n"
            f'2025-10-05 * "Café"\n  Expenses:Food  {spent} USD\n  Assets:Bank\n',
            encoding="utf-8",
        )
        command = ["/bin/sh", "-c", f"{line} --today 2025-11-01"]
        done = subprocess.run(command, env={"HOME": str(tmp_path)}, capture_output=True, text=True)
        return done.returncode, done.stdout + done.stderr

    return run


def test_cron_has_something_to_mail_only_when_the_alert_fires(cron):
    assert cron(ALERTS, "12.00") == (0, "")
    code, mail = cron(ALERTS, "701.00")
    assert code == 4
    assert "A food account is over 700" in mail


def test_the_monthly_page(cron, tmp_path):
    assert cron(MONTHLY, "12.00") == (0, "")
    page = (tmp_path / "books/report.html").read_text(encoding="utf-8")
    assert "Income statement" in page
    assert "Net worth" in page


@pytest.mark.parametrize("path", [EXAMPLE, EXAMPLE.with_name("food-steps.toml")])
def test_the_manual_shows_the_example_as_it_is(path):
    assert path.read_text(encoding="utf-8") in MANUAL
