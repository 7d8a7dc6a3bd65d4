"""Questions on the fixture ledgers, put to the model through the command line."""

import json
import os
import random
import subprocess
import sys
from collections import Counter
from decimal import Decimal
from pathlib import Path
from typing import Any

from beanchain.chain import Answer
from beanchain.evaluate.cases import Case, read_cases
from beanchain.evaluate.judge import fits
from beanchain.settings import Settings
from beanchain.store import Column

CASES = Path(__file__).parents[2] / "fixtures" / "cases.jsonl"
_PASSED_ON = ("model", "base_url", "max_calls", "context_tokens", "reply_tokens", "model_seconds")


def ask_questions(settings: Settings, count: int, results: Path) -> int:
    """Returns the exit code: 1 if any run ended in neither a valid answer nor a refusal."""
    cases = read_cases([CASES])
    random.Random(0).shuffle(cases)
    results.mkdir(exist_ok=True)
    outcomes: Counter[str] = Counter()
    for case in sorted(cases[:count], key=lambda case: case.ledger):  # for the server's cache
        outcome, said = _ask(case, settings, results / f"{case.id}.json")
        outcomes[outcome] += 1
        print(f"{outcome:9} {case.question}\n{'':9} {said}", flush=True)
    print(f"{settings.model}: " + ", ".join(f"{n} {outcome}" for outcome, n in outcomes.items()))
    return int(outcomes["broken"] > 0)


def _ask(case: Case, settings: Settings, stored: Path) -> tuple[str, str]:
    options = ["--today", str(case.today), "--planner", "model", "-f", "json", "-o", str(stored)]
    options += (f"--table={name}={path}" for name, path in case.tables.items())
    asked = _beanchain(settings, "ask", case.ledger, case.question, *options)
    if asked.returncode not in (0, 3):
        return "broken", asked.stderr
    result = json.loads(stored.read_bytes())
    cost = "[{calls} calls, {seconds:.0f} s]".format(**result["usage"])
    if result["status"] == "declined":
        return "right" if case.refusable else "declined", f"{result['reason']} {cost}"
    verified = _beanchain(settings, "verify", case.ledger, str(stored))
    if verified.returncode:
        return "broken", verified.stdout + verified.stderr
    answer = _answer(result["answer"])
    right = any(fits(expected, answer) for expected in case.accept)
    return "right" if right else "wrong", f"{answer.text} {cost}"


def _answer(stored: dict[str, Any]) -> Answer:
    columns = tuple(Column(column["name"], column["type"]) for column in stored["columns"])
    rows = tuple(
        tuple(
            Decimal(cell) if cell and column.type == "decimal" else cell
            for column, cell in zip(columns, row, strict=True)
        )
        for row in stored["rows"]
    )
    return Answer(stored["text"], columns, rows, stored["verdict"])


def _beanchain(settings: Settings, *arguments: str) -> "subprocess.CompletedProcess[str]":
    named = {f"BEANCHAIN_{key.upper()}": str(getattr(settings, key)) for key in _PASSED_ON}
    command = [sys.executable, "-m", "beanchain", *arguments]
    return subprocess.run(command, env=os.environ | named, capture_output=True, text=True)
