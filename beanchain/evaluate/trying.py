"""One case, put to the product as its command would put it."""

import shlex
import time
from dataclasses import dataclass, field, replace
from pathlib import Path

from msgspec import Struct, structs

from beanchain.chain import Trail
from beanchain.errors import Declined, Misuse, Problem
from beanchain.evaluate.cases import STATEMENT, Case
from beanchain.evaluate.judge import Outcome, judge
from beanchain.planners import choice
from beanchain.settings import Settings
from beanchain.workspace import Workspace

_ROWS_QUOTED = 4


class Result(Struct, frozen=True, kw_only=True):
    id: str
    family: str
    variant: str = ""  # empty for the case as it was written
    question: str
    outcome: Outcome
    said: str  # the answer's first rows, or why there is none
    reading: str = ""
    calls: int = 0
    tokens: int = 0
    prompt_tokens: int = 0  # those of `tokens` that were sent
    seconds: float = 0
    command: str = ""  # what repeats it, unless it was right


@dataclass
class Examiner:
    """Keeps the last ledger open, since cases in a row tend to share one."""

    settings: Settings
    planner: choice.PlannerName = "auto"
    show_prompt: choice.PromptSink | None = None
    _open: tuple[object, Workspace] | None = field(default=None, repr=False)

    def examine(self, case: Case) -> Result:
        started = time.perf_counter()
        trail = self.trail(case)
        usage = trail.usage
        return Result(
            id=case.id,
            family=case.family,
            question=case.question,
            outcome=self._outcome(case, trail),
            said=_said(trail),
            reading=trail.reading,
            calls=usage.calls if usage else 0,
            tokens=usage.input_tokens + usage.output_tokens if usage else 0,
            prompt_tokens=usage.input_tokens if usage else 0,
            seconds=round(time.perf_counter() - started, 3),
        )

    def _outcome(self, case: Case, trail: Trail) -> Outcome:
        if not case.unlike or trail.status == "failed":
            return judge(case, trail)
        other = trail.answer and self.trail(structs.replace(case, question=case.unlike))
        return "wrong" if other and other.reading == trail.reading else "right"

    def trail(self, case: Case) -> Trail:
        """Whatever goes wrong is a trail too, so that it is counted and the run goes on."""
        failed = Trail("failed", case.question, self.planner, case.today)
        try:
            workspace = self.workspace(case)
            if case.account:
                return _reconciled(workspace, case)
            return choice.ask(workspace, case.question, self.planner, None, self.show_prompt)
        except Declined as refusal:
            return replace(failed, status="declined", reason=refusal.reason)
        except Misuse as misuse:
            if self._open and not case.account:  # the model's name or address: all would fail
                raise
            return replace(failed, reason=misuse.reason)
        except Problem as problem:
            return replace(failed, reason=problem.reason)
        except Exception as error:
            if str(error) == "Query interrupted":  # how DuckDB passes on Ctrl-C
                raise KeyboardInterrupt from error
            self.close()
            return replace(failed, reason=repr(error))

    def workspace(self, case: Case) -> Workspace:
        tables = {} if case.account else {name: Path(p) for name, p in case.tables.items()}
        if not self._open or self._open[0] != (case.ledger, tables):
            self.close()
            opened = Workspace.open(Path(case.ledger), self.settings, case.today, tables)
            opened.preview_rows = 0
            self._open = (case.ledger, tables), opened
        workspace = self._open[1]
        workspace.today = case.today
        return workspace

    def close(self) -> None:
        if self._open:
            self._open[1].database.close()
        self._open = None


def command_for(case: Case) -> str:
    """The `ask` or `reconcile` that does what the case does."""
    if case.account:
        words = ["reconcile", case.ledger, case.tables[STATEMENT], "--account", case.account]
    else:
        words = ["ask", case.ledger, case.question]
        words += [word for table in case.tables.items() for word in ("--table", "=".join(table))]
    return shlex.join(["beanchain", *words, "--today", str(case.today)])


def _reconciled(workspace: Workspace, case: Case) -> Trail:
    from beanchain.reconcile import pairing, reconcile

    paired = pairing(workspace, Path(case.tables[STATEMENT]), case.account)
    return reconcile(workspace, paired).trail


def _said(trail: Trail) -> str:
    if not (answer := trail.answer):
        return trail.reason
    rows = [" ".join(str(c) for c in row if c is not None) for row in answer.rows[:_ROWS_QUOTED]]
    if len(answer.rows) > _ROWS_QUOTED:
        rows.append(f"… {len(answer.rows):,} rows")
    return {True: "Yes: ", False: "No: ", None: ""}[answer.verdict] + ("; ".join(rows) or "no rows")
