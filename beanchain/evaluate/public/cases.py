"""A benchmark's folder: `cases.jsonl`, and the tables that it names."""

import random
from pathlib import Path
from typing import Literal

import msgspec

from beanchain.decoding import read_text
from beanchain.errors import Problem

Task = Literal["denotation", "claim", "free form"]
CASES_FILE = "cases.jsonl"


class Case(msgspec.Struct, frozen=True):
    """Other keys are never read, so labels such as highlighted cells cannot reach a model."""

    id: str | int
    table: str
    question: str = ""
    claim: str = ""
    caption: str = ""
    answers: tuple[str, ...] = ()
    canonical: tuple[str, ...] | None = None
    verdict: bool | None = None

    @property
    def task(self) -> Task:
        if self.claim:
            return "claim"
        return "free form" if self.canonical is None and self.caption else "denotation"

    @property
    def prompt(self) -> str:
        """What a user would type. Every method is asked the same."""
        asked = f"Is it true that {self.claim}?" if self.claim else self.question
        return f"{asked} (The table is about: {self.caption}.)" if self.caption else asked


def cases_file(path: Path) -> Path:
    return path / CASES_FILE if path.is_dir() else path


def is_public_folder(path: Path) -> bool:
    """Whether a folder, or its cases file, holds questions on tables and not on ledgers."""
    try:
        return bool(read_cases(path))
    except Problem:
        return False


def read_cases(path: Path, sample: int | None = None, seed: int = 0) -> list[Case]:
    """With the same seed, a larger sample begins with the cases of a smaller one."""
    file = cases_file(path)
    lines = enumerate(read_text(file, "file of cases").text.split("\n"), 1)
    cases = [_case(line, f"{file}:{number}") for number, line in lines if line.strip()]
    if not cases:
        raise Problem(f"{file} has no cases.", "Give one JSON object a line.")
    if len({case.id for case in cases}) < len(cases):
        raise Problem(f"{file} uses an id twice.", "Give each case its own.")
    if len({case.task == "claim" for case in cases}) > 1:
        raise Problem(f"{file} mixes claims and questions.", "Keep a folder to one benchmark.")
    if sample is not None:
        random.Random(seed).shuffle(cases)
    return cases[:sample]


def _case(line: str, where: str) -> Case:
    hint = "A case has an id, a table, and a question with answers or a claim with a verdict."
    try:
        case = msgspec.json.decode(line, type=Case)
    except msgspec.DecodeError as error:
        raise Problem(f"{where} is not a case: {error}.", hint) from None
    if case.verdict is None if case.claim else not (case.question and case.answers):
        raise Problem(f"{where} lacks its question or its label.", hint)
    return case
