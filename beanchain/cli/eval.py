import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from beanchain.cli import exits, files, streams
from beanchain.cli.declaring import Argument, Option
from beanchain.cli.inputs import Inputs
from beanchain.cli.planning import Planning
from beanchain.cli.protecting import Protected
from beanchain.errors import Misuse

if TYPE_CHECKING:
    from beanchain.evaluate.cases import Case
    from beanchain.evaluate.scorecard import Report
    from beanchain.settings import Settings

Format = Literal["text", "markdown", "json"]
Progress = Callable[[str, int, int], None]
_SUFFIXES: dict[str, Format] = {".md": "markdown", ".json": "json"}
Percent = float | None


@dataclass(frozen=True)
class Trial:
    only: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="A family, an id, or the start of ids. Repeatable."),
    ] = None
    vary: Annotated[
        list[str] | None,
        Option(
            metavar="KIND",
            help="Also run variants: all, labels, order, values, language, surface, or one kind. "
            "Repeatable.",
        ),
    ] = None
    faults: Annotated[
        bool, Option("--faults", help="Instead, put faults in the right chains and trace them.")
    ] = False
    baseline: Annotated[
        Literal["direct", "sql"] | None,
        Option(help="On a public benchmark: the model answers outright, or with one query."),
    ] = None
    sample: Annotated[
        int | None,
        Option(
            min=1, metavar="N", help="Take N cases; or N variants of each kind, chains or tables."
        ),
    ] = None
    seed: Annotated[int, Option(metavar="N", help="Repeats the variants and the sample.")] = 0
    journal: Annotated[
        Path | None,
        Option(metavar="FILE", help="Note each result here; with it, a stopped run resumes."),
    ] = None
    min_right: Annotated[
        Percent, Option(metavar="PERCENT", help="Exit with 4 if fewer originals are right.")
    ] = None
    max_wrong: Annotated[
        Percent, Option(metavar="PERCENT", help="Exit with 4 if more originals are wrong.")
    ] = None

    def __post_init__(self) -> None:
        if not all(0 <= gate <= 100 for gate in (self.min_right or 0, self.max_wrong or 0)):
            raise Misuse("A gate is a percentage.", "Give a number from 0 to 100.")

    def refuse(self, names: str, where: str) -> None:
        for name in names.split():
            if (value := getattr(self, name)) is not None and value is not False:
                raise Misuse(f"--{name.replace('_', '-')} has no meaning {where}.", "Leave it out.")


@dataclass(frozen=True)
class Results:
    show: Annotated[
        bool, Option("--show", help="List each failure, with the command that repeats it.")
    ] = False
    keep: Annotated[
        Path | None,
        Option(metavar="FOLDER", help="Save the failed variants here, as files and cases."),
    ] = None
    format: Annotated[
        Format | None, Option("--format", "-f", help="Default: by -o's extension, else text.")
    ] = None
    output: Annotated[
        list[Path] | None,
        Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Write the report here; with --faults, a .svg file is its plot. Repeatable.",
        ),
    ] = None

    def prepare(self, read: Protected, journal: Path | None, plot: bool = False) -> None:
        """Fail before a long run, and not after it."""
        if journal:
            read.refuse(journal)
            read = read.with_files([journal])
        for path in self.output or ():
            read.refuse(path)
            if path.suffix.lower() in (*files.LEDGER_SUFFIXES, ".jsonl"):
                raise Misuse(f"{path} is an input, so it will not be written to.", "Name another.")
            if path.suffix == ".svg" and not plot:
                raise Misuse("Only --faults has a plot.", "Use .txt, .md or .json.")
            if not path.parent.is_dir():
                raise Misuse(f"There is no folder {path.parent}.", "Make it first.")
        if self.keep and (self.keep.is_file() or any(self.keep.glob("*"))):
            raise Misuse(f"{self.keep} is not an empty folder.", "Give --keep a new one.")
        if self.keep:
            self.keep.mkdir(parents=True, exist_ok=True)

    def deliver(self, write: Callable[[Format], str], plot: Callable[[], str] = str) -> None:
        for path in self.output or ():
            chosen = self.format or _SUFFIXES.get(path.suffix.lower(), "text")
            files.write_whole(path, [plot() if path.suffix == ".svg" else write(chosen)])
        streams.write(write("text" if self.output else self.format or "text"))


def eval(
    paths: Annotated[list[Path], Argument("CASES...")],
    trial: Trial,
    results: Results,
    planning: Planning,
) -> int:
    """Measure how often a planner is right, on files of cases.

    CASES is a file of questions with their answers, a file of statements with what reconciling
    them must find, or the folder of a public benchmark.

    Examples:
      beanchain eval cases.jsonl --show --min-right 95 --max-wrong 0
      beanchain eval cases.jsonl --vary all --keep failed -o report.json
      beanchain eval cases.jsonl --faults -o faults.svg
      beanchain eval wikitq --model ollama:qwen3 --baseline sql --sample 50
    """
    from beanchain.evaluate.cases import read_cases
    from beanchain.evaluate.public import is_public_folder

    if results.keep and not trial.vary:
        raise Misuse("--keep saves failed variants, and none is asked for.", "Add --vary all.")
    settings = Inputs().settings(**planning.flags())
    if any(map(is_public_folder, paths)):
        return _public(paths, trial, results, settings)
    trial.refuse("baseline", "on a ledger's cases")
    paths = [path / "cases.jsonl" if path.is_dir() else path for path in paths]
    cases = read_cases(paths, trial.only or ())
    writes = results.output or trial.journal
    read = _files_of(paths, cases, settings) if writes else Protected()
    results.prepare(read, trial.journal, plot=trial.faults)
    if trial.faults:
        return _faults(cases, trial, results, planning, settings)
    report = _accuracy(paths, cases, trial, results, planning, settings)
    results.deliver(
        lambda f: report.as_json() if f == "json" else report.as_text(f != "text", results.show)
    )
    for reason in (missed := report.missed(trial.min_right, trial.max_wrong)):
        streams.tell(reason, "bold red")
    return exits.ATTENTION if missed else exits.ANSWERED


def _files_of(paths: list[Path], cases: list["Case"], settings: "Settings") -> Protected:
    tables = {Path(table) for case in cases for table in case.tables.values()}
    read = Protected((*paths, *tables))
    for ledger in {case.ledger for case in cases}:
        read = read.with_ledger(Path(ledger), settings)
    return read


def _accuracy(
    paths: list[Path],
    cases: list["Case"],
    trial: Trial,
    results: Results,
    planning: Planning,
    settings: "Settings",
) -> "Report":
    from beanchain.evaluate.journal import Journal
    from beanchain.evaluate.running import Run
    from beanchain.evaluate.trying import Examiner
    from beanchain.evaluate.variants import kinds_named

    kinds = kinds_named(trial.vary or ())
    with _progress_bar() as progress:
        return Run(
            Examiner(settings, planning.planner, streams.tell if planning.show_prompts else None),
            seed=trial.seed,
            sample=trial.sample,
            journal=Journal(trial.journal),
            keep=results.keep,
            command=["beanchain", "eval", *map(str, paths), "--show"],
            flags=_flags(planning),
            progress=progress,
        ).report(cases, kinds)


def _faults(
    cases: list["Case"], trial: Trial, results: Results, planning: Planning, settings: "Settings"
) -> int:
    from beanchain.evaluate.propagation import plot, propagate
    from beanchain.evaluate.trying import Examiner

    trial.refuse("vary journal min_right max_wrong", "with --faults")
    with _progress_bar() as progress:
        examiner = Examiner(settings, planning.planner)
        spread = propagate(examiner, cases, trial.seed, trial.sample, progress)
    results.deliver(
        lambda f: spread.as_json() if f == "json" else spread.as_text(f != "text", results.show),
        lambda: plot(spread),
    )
    return exits.ANSWERED


def _public(paths: list[Path], trial: Trial, results: Results, settings: "Settings") -> int:
    from beanchain.evaluate.public import run_public
    from beanchain.evaluate.public.cases import cases_file, read_cases

    if len(paths) > 1:
        raise Misuse("A public benchmark is run by itself.", "Name only its folder.")
    trial.refuse("only vary faults min_right max_wrong", "on a public benchmark")
    file = cases_file(paths[0])
    tables = {file.resolve().parent / case.table for case in read_cases(file)}
    results.prepare(Protected((file, *tables)), trial.journal)
    with _progress_bar() as progress:
        report = run_public(
            paths[0],
            settings,
            trial.baseline or "chain",
            sample=trial.sample,
            seed=trial.seed,
            journal=trial.journal,
            progress=lambda done, total: progress("tables", done, total),
        )
    results.deliver(lambda f: report.as_json() if f == "json" else report.as_markdown())
    return exits.ANSWERED


def _flags(planning: Planning) -> list[str]:
    """The planner's options as they were typed, for the commands that repeat a failure."""
    given = {"planner": planning.planner != "auto" and planning.planner, **planning.flags()}
    flags = {f"--{name.replace('_', '-')}": value for name, value in given.items() if value}
    return [flag if value is True else f"{flag}={value}" for flag, value in flags.items()]


@contextmanager
def _progress_bar() -> Iterator[Progress]:
    if not (sys.stderr and sys.stderr.isatty()):
        yield lambda stage, done, total: None
        return
    from rich import progress as rich
    from rich.console import Console

    columns = [*rich.Progress.get_default_columns(), rich.MofNCompleteColumn()]
    with rich.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("starting", total=None)
        yield lambda stage, done, total: bar.update(
            task, description=stage, completed=done, total=total
        )
