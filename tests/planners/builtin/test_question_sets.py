"""No question that was once answered rightly may stop being so."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from beanchain.evaluate.cases import read_cases
from beanchain.evaluate.trying import Examiner
from beanchain.settings import Settings

FIXTURES = Path(__file__).parents[3] / "fixtures"
SETS = sorted(FIXTURES.glob("**/cases.jsonl"))
LINES = (FIXTURES / "misses.txt").read_text(encoding="utf-8").splitlines()
MISSES = {tuple(line.split()) for line in LINES if not line.startswith("#")}


@pytest.mark.full
@pytest.mark.parametrize("path", SETS, ids=lambda path: path.parent.name)
def test_only_the_known_misses_are_not_right(path):
    assert new_misses(path) == []


@pytest.mark.full
@pytest.mark.parametrize("name", ["needs", "pairs"])
def test_the_same_holds_on_generated_ledgers(name, tmp_path):
    folder = FIXTURES / "generated" / name
    (tmp_path / "ledgers").mkdir()
    subprocess.run([sys.executable, folder / "ledgers.py", tmp_path / "ledgers"], check=True)
    assert new_misses(Path(shutil.copy(folder / "questions.jsonl", tmp_path))) == []


def new_misses(path):
    examiner = Examiner(Settings(), "builtin")
    results = [examiner.examine(case) for case in read_cases([path])]
    new = [r for r in results if r.outcome != "right" and (r.outcome, r.id) not in MISSES]
    return [(r.outcome, r.id, r.question, r.said) for r in new]
