"""One method on one benchmark, case by case, with a journal from which a long run resumes."""

import time
from collections.abc import Callable
from datetime import date
from pathlib import Path

import msgspec

from beanchain.errors import Misuse, Problem
from beanchain.evaluate.journal import journal_lines
from beanchain.evaluate.public import overlap
from beanchain.evaluate.public.cases import Case, cases_file, read_cases
from beanchain.evaluate.public.denotation import denotes
from beanchain.evaluate.public.methods import METHODS, Attempt, Method
from beanchain.evaluate.public.scores import Outcome, Report
from beanchain.models import Model, open_model
from beanchain.settings import Settings
from beanchain.workspace import Workspace

_TODAY = date(2024, 1, 9)  # fixed, so that the prompts are the same on every run
_JOURNAL_OPENING = b'{"run":'
_FAILURES_THAT_STOP = 5


class _Entry(msgspec.Struct, frozen=True):
    run: str
    outcome: Outcome
    version: int = 1


def run_public(
    path: Path,
    settings: Settings,
    method: Method = "chain",
    *,
    sample: int | None = None,
    seed: int = 0,
    journal: Path | None = None,
    progress: Callable[[int, int], None] | None = None,
    model: Model | None = None,
) -> Report:
    """`progress` is given the cases done and their number. Runs may share a journal."""
    if settings.private and method != "chain":
        raise Misuse("A baseline sends the table's rows.", "Leave out --private.")
    cases, folder = read_cases(path, sample, seed), cases_file(path).resolve().parent
    if cases[0].task == "free form":
        overlap.require_libraries()
    lines = journal_lines(journal, _JOURNAL_OPENING)
    model = model or open_model(settings)
    run = f"{folder.name} {method} {model.name}"
    if method == "chain":
        run += f" calls={settings.max_calls} samples={settings.samples} private={settings.private}"
    done, outcomes = _finished(lines, run), []
    for case in cases:
        if not (outcome := done.get(case.id)):
            outcome = _outcome(case, folder, settings, method, model)
            _note(journal, _Entry(run, outcome))
        outcomes.append(outcome)
        _stop_if_unreachable(outcomes)
        if progress:
            progress(len(outcomes), len(cases))
    return Report(folder.name, cases[0].task, method, model.name, tuple(outcomes))


def _outcome(case: Case, folder: Path, settings: Settings, method: Method, model: Model) -> Outcome:
    started, table = time.monotonic(), folder / case.table
    expected = str(case.verdict).lower() if case.claim else " | ".join(case.answers)
    try:
        workspace = Workspace.open(table, settings, _TODAY)
        try:
            attempt = METHODS[method](case, workspace, model)
        finally:
            workspace.database.close()
    except Problem as problem:
        return Outcome(case.id, "failed", expected=expected, reason=problem.reason)
    except Exception as error:  # a bug in one case must not lose the rest of a long run
        return Outcome(case.id, "crashed", expected=expected, reason=repr(error))
    usage = attempt.usage
    return Outcome(
        case.id,
        attempt.status,
        *_judged(case, attempt),
        expected,
        attempt.reason,
        table_characters=table.stat().st_size,
        steps=attempt.steps,
        calls=usage.calls,
        tokens=usage.input_tokens + usage.output_tokens,
        seconds=round(time.monotonic() - started, 2),
    )


def _judged(case: Case, attempt: Attempt) -> tuple[bool, str]:
    """Whether it is right, and what was given."""
    verdict = {True: "yes", False: "no", None: ""}[attempt.verdict]
    if case.task == "free form":
        return False, attempt.text
    if case.task == "claim":
        return attempt.verdict is case.verdict, verdict
    items = (verdict,) if verdict else attempt.items
    return denotes(items, case.answers, case.canonical or ()), " | ".join(items)[:500]


def _stop_if_unreachable(outcomes: list[Outcome]) -> None:
    """A server that is down would otherwise score zero, slowly."""
    last = outcomes[-_FAILURES_THAT_STOP:]
    if len(last) == _FAILURES_THAT_STOP and all(o.status == "failed" for o in last):
        reason = f"{_FAILURES_THAT_STOP} cases in a row failed. {last[-1].reason}"
        raise Problem(reason, "Mend that, and run it again.")


def _finished(lines: list[bytes], run: str) -> dict[str | int, Outcome]:
    """Failed cases are tried again, and so is one whose line was cut short."""
    done = {}
    for line in lines:
        try:
            entry = msgspec.json.decode(line, type=_Entry)
        except (msgspec.DecodeError, UnicodeError):
            continue
        if entry.run == run and entry.outcome.status != "failed":
            done[entry.outcome.id] = entry.outcome
    return done


def _note(journal: Path | None, entry: _Entry) -> None:
    if journal is None:
        return
    try:
        with journal.open("ab") as file:
            file.write(b"\n" + msgspec.json.encode(entry))  # first, to end a line that was cut
    except OSError as error:
        raise Problem(f"Cannot write {journal}: {error.strerror}.", "Name another.") from None
