"""The "Run:" lines in the headers of fixtures/traps/ hold."""

import re
from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest

from beanchain import saved_chains
from beanchain.settings import Settings
from beanchain.workspace import Workspace

TRAPS = Path(__file__).parents[2] / "fixtures" / "traps"
RUNS = [
    pytest.param(path, *found, id=f"{path.stem}: {found[0]}")
    for path in sorted(TRAPS.glob("*.beancount"))
    for found in re.findall(r"; Run: (\S+)(.*)\n; A: (.*)", path.read_text("utf-8-sig"))
]
SECTIONS = {"Income": "income", "Less expenses": "expenses", "Net income": "net"}


def figures(answer):
    """Each total by its name and currency: of a column, or of a section's rows."""
    totals = {}
    for row in answer.rows:
        cells = dict(zip((column.name for column in answer.columns), row, strict=True))
        for column in (column for column in answer.columns if column.unit):
            name = cells.get("section", column.name)
            key = SECTIONS.get(name, name), cells[column.unit]
            totals[key] = totals.get(key, 0) + cells[column.name]
    return totals


@pytest.mark.parametrize(("path", "name", "options", "stated"), RUNS)
def test_a_report_gives_the_figures_in_the_header(path, name, options, stated):
    today = date.fromisoformat(re.search(r"; Today: (\S+)", path.read_text("utf-8-sig"))[1])
    workspace = Workspace.open(path, Settings(cache=False), today)
    given = dict(re.findall(r"--set (\w+)=(\S+)", options))
    found = figures(saved_chains.run_saved(workspace, saved_chains.find_chain(name), given).answer)
    for part in stated.split(", "):
        label, number, currency = re.fullmatch(r"(?:([a-z]+) )?(\d+)(?: (\w+))?", part).groups()
        assert found[label or "units", currency or stated.split()[-1]] == Decimal(number)


def test_every_run_line_is_read():
    texts = (path.read_text("utf-8-sig") for path in TRAPS.glob("*.beancount"))
    assert len(RUNS) == sum(text.count("; Run:") for text in texts) > 0
