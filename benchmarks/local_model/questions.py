"""Questions on the fixture ledgers, put to the model through the installed command."""

import json
import os
import random
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from beanchain.settings import Settings

CASES = Path(__file__).parents[2] / "fixtures" / "cases.jsonl"
_PASSED_ON = ("model", "base_url", "max_calls", "context_tokens", "reply_tokens", "model_seconds")


def ask_questions(settings: Settings, count: int, results: Path) -> int:
    """Returns the exit code: 1 if any run ended in neither a valid answer nor a refusal."""
    cases = [json.loads(line) for line in CASES.read_text(encoding="utf-8").splitlines()]
    random.Random(0).shuffle(cases)
    results.mkdir(exist_ok=True)
    outcomes: Counter[str] = Counter()
    for case in sorted(cases[:count], key=lambda case: case["ledger"]):  # for the server's cache
        outcome, said = _ask(case, settings, results / f"{case['id']}.json")
        outcomes[outcome] += 1
        print(f"{outcome:9} {case['question']}\n{'':9} {said}", flush=True)
    print(f"{settings.model}: " + ", ".join(f"{n} {outcome}" for outcome, n in outcomes.items()))
    return int(outcomes["broken"] > 0)


def _ask(case: dict[str, Any], settings: Settings, stored: Path) -> tuple[str, str]:
    ledger = str(CASES.parent / case["ledger"])
    options = ["--today", case["today"], "--planner", "model", "-f", "json", "-o", str(stored)]
    for name, path in case.get("tables", {}).items():
        options += ["--table", f"{name}={CASES.parent / path}"]
    asked = _beanchain(settings, "ask", ledger, case["question"], *options)
    if asked.returncode not in (0, 3):
        return "broken", asked.stderr
    result = json.loads(stored.read_bytes())
    cost = "[{calls} calls, {seconds:.0f} s]".format(**result["usage"])
    if result["status"] == "declined":
        return "declined", f"{result['reason']} {cost}"
    verified = _beanchain(settings, "verify", ledger, str(stored))
    if verified.returncode:
        return "broken", verified.stdout + verified.stderr
    return "answered", f"{result['answer']['text']} {cost}"


def _beanchain(settings: Settings, *arguments: str) -> "subprocess.CompletedProcess[str]":
    named = {f"BEANCHAIN_{key.upper()}": str(getattr(settings, key)) for key in _PASSED_ON}
    command = [sys.executable, "-m", "beanchain", *arguments]
    return subprocess.run(command, env=os.environ | named, capture_output=True, text=True)
