"""The cases, and then their variants, in one process."""

import shlex
import shutil
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

import msgspec
from msgspec.structs import replace

from beanchain import __version__
from beanchain.evaluate.cases import Case
from beanchain.evaluate.journal import Journal, key_of
from beanchain.evaluate.scorecard import Report
from beanchain.evaluate.trying import Examiner, Result, command_for
from beanchain.evaluate.variants import Generator

Progress = Callable[[str, int, int], None]  # the stage, the cases done and their number


@dataclass
class Run:
    examiner: Examiner
    seed: int = 0
    sample: int | None = None  # the most variants of each kind; with none, the most cases
    journal: Journal = field(default_factory=lambda: Journal(None))
    keep: Path | None = None  # a folder for the failed variants
    command: Sequence[str] = ("beanchain", "eval")  # how this run began, with its files
    flags: Sequence[str] = ()  # that chose the planner
    progress: Progress = lambda stage, done, total: None

    def report(self, cases: Sequence[Case], kinds: Sequence[str] = ()) -> Report:
        with tempfile.TemporaryDirectory(prefix="beanchain-") as scratch:
            try:
                originals = self._stage("", cases if kinds else self._sampled("", list(cases)))
                generator = Generator(Path(scratch), self.seed)
                varied, skipped = [], {}
                # A copy of a ledger is read once, and must not push the user's own from the cache.
                self.examiner.settings = replace(self.examiner.settings, cache=False)
                for kind in kinds:
                    self.progress(kind, 0, len(cases))
                    made = [v for case in cases if (v := generator.variant(kind, case))]
                    skipped[kind] = len(cases) - len(made)
                    varied += self._stage(kind, self._sampled(kind, made), generator.folder)
            finally:
                self.examiner.close()
        return Report(self._planner(), self.seed, originals, varied, skipped)

    def _sampled(self, kind: str, made: list[Case]) -> list[Case]:
        if self.sample is None or len(made) <= self.sample:
            return made
        drawn = Random(f"{self.seed} {kind}").sample(range(len(made)), self.sample)
        return [made[i] for i in sorted(drawn)]

    def _stage(self, kind: str, cases: Sequence[Case], scratch: Path | None = None) -> list[Result]:
        results: list[Result] = []
        for case in cases:
            key = self._key(kind, case)
            if not (result := self.journal.find(key)):
                result = replace(self.examiner.examine(case), variant=kind)
                self.journal.note(key, result)
            if result.outcome != "right":
                result = replace(result, command=self._repeating(kind, case, scratch))
            results.append(result)
            self.progress(kind or "originals", len(results), len(cases))
        return results

    def _key(self, kind: str, case: Case) -> str:
        """A variant's files are in a new place on each run, so it is known by its seed."""
        place = (kind, self.seed) if kind else (case.ledger, case.tables)
        settings = replace(self.examiner.settings, cache=True)
        placeless = replace(case, ledger="", tables={})
        return key_of(__version__, self.examiner.planner, settings, place, placeless)

    def _planner(self) -> str:
        planner, model = self.examiner.planner, self.examiner.settings.model
        if planner == "builtin" or not model:
            return "builtin"
        return model if planner == "model" else f"builtin, then {model}"

    def _repeating(self, kind: str, case: Case, scratch: Path | None) -> str:
        if scratch and not self.keep:
            again = ["--only", case.id, "--vary", kind, "--seed", str(self.seed)]
            return shlex.join([*self.command, *again, *self.flags])
        if scratch and self.keep:
            case = _kept(replace(case, id=f"{case.id} {kind}"), scratch, self.keep)
        return " ".join([command_for(case), *map(shlex.quote, () if case.account else self.flags)])


def _kept(case: Case, scratch: Path, folder: Path) -> Case:
    """Copy a variant's files, and add it to the folder's own file of cases."""

    def copied(path: str) -> str:
        if not Path(path).is_relative_to(scratch):
            return str(Path(path).resolve())
        inside = Path(path).relative_to(scratch)
        unit = Path(*inside.parts[:2])
        shutil.copytree(scratch / unit, folder / unit, dirs_exist_ok=True)
        return str(inside)

    def moved(case: Case, move: Callable[[str], str]) -> Case:
        tables = {name: move(path) for name, path in case.tables.items()}
        return replace(case, ledger=move(case.ledger), tables=tables)

    stored = moved(case, copied)
    with (folder / "cases.jsonl").open("ab") as file:
        file.write(msgspec.json.encode(stored) + b"\n")
    return moved(stored, lambda path: str(folder / path))
