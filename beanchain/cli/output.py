"""The options that say how to show a result, and the showing of it."""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from beanchain.cli import exits, files, streams
from beanchain.cli.declaring import Option
from beanchain.cli.protecting import Protected
from beanchain.errors import Misuse
from beanchain.render import SUFFIXES, Format, View, pieces_of
from beanchain.render.lines import Screen

if TYPE_CHECKING:
    from beanchain.chain import Trail
    from beanchain.workspace import Workspace

_MOST_WARNINGS = 10
_FOREIGN_SUFFIXES = (".pdf", ".xlsx", ".xls", ".ods", ".docx", ".png", ".svg", ".tsv")

FormatOption = Annotated[
    Format | None,
    Option(
        "--format",
        "-f",
        metavar="FORMAT",
        help="text, markdown, html, csv, json or sql. Default: by -o's extension, else text.",
    ),
]
FileOption = Annotated[
    Path | None, Option("--output", "-o", metavar="FILE", help="Write the result to this file.")
]
QuietOption = Annotated[bool, Option("--quiet", "-q", help="Show the answer without the trail.")]
RowsOption = Annotated[str, Option(metavar="N|all", help="How many rows of each step to show.")]
SqlOption = Annotated[bool, Option("--sql", help="Show each step's SQL.")]
WhyOption = Annotated[
    int | None, Option(min=1, metavar="ROW", help="List the postings behind a row of the answer.")
]


@dataclass(frozen=True)
class Output:
    format: FormatOption = None
    file: FileOption = None
    quiet: QuietOption = False
    rows: RowsOption = "3"
    sql: SqlOption = False

    def __post_init__(self) -> None:
        if self.rows != "all" and not (self.rows.isdecimal() and len(self.rows) < 10):
            raise Misuse(f'--rows "{self.rows}" is not a number of rows.', 'Give one, or "all".')
        if not self.format and self.path and self.path.suffix.lower() in _FOREIGN_SUFFIXES:
            hint = "Use .txt, .md, .html, .csv, .json or .sql, or name the format with -f."
            raise Misuse(f"There is no format for {self.path.suffix} files.", hint)

    @property
    def preview_rows(self) -> int | None:
        return None if self.rows == "all" else int(self.rows)

    @property
    def path(self) -> Path | None:
        return None if self.file is None or str(self.file) in ("-", "/dev/stdout") else self.file

    @property
    def chosen_format(self) -> Format:
        return self.format or SUFFIXES.get(self.path.suffix.lower() if self.path else "", "text")

    def prepare(
        self, workspace: "Workspace", also_read: Iterable[Path] = (), for_entries: bool = False
    ) -> None:
        """Call before any step runs: sets the previews' length, and keeps -o off the inputs."""
        workspace.preview_rows = self.preview_rows
        if self.path:
            Protected.of_workspace(workspace).with_files(also_read).refuse(self.path, for_entries)

    def audited(self, workspace: "Workspace", trail: "Trail", why: int | None = None) -> "Trail":
        """Add what needs the chain's tables, before the next chain takes their place."""
        if why is not None:
            from beanchain.audit import explained

            trail = explained(workspace, trail, why)
        if self.chosen_format == "json":
            from beanchain.audit import fingerprinted

            trail = fingerprinted(workspace, trail)
        return trail

    def view(self) -> View:
        screen = Screen() if self.path else streams.screen_of(sys.stdout)
        return View(screen, self.quiet, self.sql, alone=self.path is not None)

    def deliver(self, pieces: Iterable[str]) -> None:
        """Send text to the file, or to standard output, as it is made."""
        if self.path:
            files.write_whole(self.path, pieces)
        else:
            streams.write_all(pieces)

    def deliver_trails(self, trails: Sequence["Trail"]) -> None:
        """CSV and SQL may have nothing to show, and that must not empty an earlier file."""
        pieces = filter(None, pieces_of(trails, self.chosen_format, self.view()))
        if first := next(pieces, ""):
            self.deliver(chain([first], pieces))
        elif self.path and self.path.is_file() and self.path.stat().st_size:
            streams.warn(f"{self.path} is left as it was: its format has no place for a reason.")

    def clear(self) -> None:
        """Take an earlier result out of the file, if there is one."""
        if self.path and self.path.is_file():
            self.deliver(["[]\n" if self.chosen_format == "json" else ""])

    def emit(self, *trails: "Trail") -> int:
        """Show the trails, with their warnings and refusals, and return the exit code."""
        self.deliver_trails(trails)
        warn_all(warning for trail in trails for warning in trail.warnings)
        for trail in trails:
            if trail.status != "answered":
                streams.tell(trail.reason, "bold red" if trail.status == "failed" else "bold")
                if trail.suggestions:
                    streams.tell("Ask one of:")
                    for number, text in enumerate(trail.suggestions, 1):
                        streams.tell(f"  {number}  {text}")
                elif trail.hint:
                    streams.tell(trail.hint)
        return exit_code(trails)


def warn_all(warnings: Iterable[str]) -> None:
    """A ledger with hundreds of errors must not scroll the answer away."""
    distinct = list(dict.fromkeys(warnings))
    if len(distinct) > _MOST_WARNINGS + 1:
        left_out = f"{len(distinct) - _MOST_WARNINGS:,} more are left out; -f json has them all"
        half = _MOST_WARNINGS // 2  # the ledger's errors come first, the answer's own last
        distinct = [*distinct[:half], left_out, *distinct[-half:]]
    for warning in distinct:
        streams.warn(warning)


def exit_code(trails: Sequence["Trail"]) -> int:
    """The gravest outcome of any of them."""
    statuses = {trail.status for trail in trails}
    if "failed" in statuses:
        return exits.FAILED
    if "declined" in statuses:
        return exits.DECLINED
    return exits.ATTENTION if any(trail.attention for trail in trails) else exits.ANSWERED
