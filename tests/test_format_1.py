"""What the first release stored still opens, runs and verifies."""

import json
from datetime import date
from pathlib import Path

import pytest

from beanchain.audit.stored import read_results
from beanchain.audit.verifying import verify
from beanchain.planners import choice
from beanchain.saved_chains import find_chain, run_saved
from beanchain.settings import Settings, load_settings
from beanchain.workspace import Workspace

FOLDER = Path(__file__).parent.parent / "fixtures" / "format-1"
NAMES = sorted(path.stem for path in FOLDER.glob("results/*.json"))
THEN = date(2025, 2, 14)


@pytest.fixture(scope="module")
def workspace(private_home):
    return Workspace.open(FOLDER / "main.beancount", Settings(), THEN)


@pytest.mark.parametrize("name", NAMES)
def test_a_stored_result_verifies(workspace, name):
    [stored] = read_results(FOLDER / "results" / f"{name}.json")
    answer = verify(workspace, stored).answer
    assert answer.verdict, answer.rows


# The fiscal year of this ledger was misread then, so that chain now gives the right year.
@pytest.mark.parametrize("name", [name for name in NAMES if name != "fiscal-year"])
def test_a_saved_chain_gives_the_same_answer(workspace, name):
    [then] = read_results(FOLDER / "results" / f"{name}.json")
    now = run_saved(workspace, find_chain(str(FOLDER / "chains" / f"{name}.toml"))).answer
    names = [column.name for column in now.columns]
    places = [names.index(column.name) for column in then.columns]
    assert tuple(tuple(row[place] for place in places) for row in now.rows) == then.rows
    assert now.verdict == then.verdict
    assert len(names) == len(places) or name == "postings"  # the base tables have gained columns


def test_settings_keep_their_meaning(monkeypatch):
    monkeypatch.setenv("BEANCHAIN_SETTINGS", str(FOLDER / "settings.toml"))
    workspace = Workspace.open(FOLDER / "main.beancount", load_settings(), THEN)
    trail = choice.ask(workspace, "provisions in FY2025")  # from April, and not the ledger's July
    assert trail.answer.text == "69.80 EUR"
    assert any("2024-04-01 to" in line for line in trail.assumptions)


def test_the_results_are_of_format_1():
    assert {json.loads(path.read_text("utf-8"))["version"] for path in FOLDER.glob("*/*.json")} == {
        1
    }
