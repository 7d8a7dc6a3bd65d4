"""No question that was once answered rightly may stop being so."""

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
    examiner = Examiner(Settings(), "builtin")
    results = [examiner.examine(case) for case in read_cases([path])]
    new = [r for r in results if r.outcome != "right" and (r.outcome, r.id) not in MISSES]
    assert [(r.outcome, r.id, r.question, r.said) for r in new] == []
