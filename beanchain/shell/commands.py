"""The shell's dot commands. Each gives a trail to show, lines to print or a file to write."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from datetime import date
from itertools import chain
from pathlib import Path

from msgspec import structs

from beanchain.chain import Answer, Trail
from beanchain.chain.number_text import shown_rows
from beanchain.errors import Misuse, Problem, nearest
from beanchain.ops import OPERATIONS
from beanchain.render import SUFFIXES, View, pieces_of
from beanchain.render.as_text import answer_lines, appendix_lines, sql_lines, step_lines
from beanchain.render.lines import Line, Span, padded, prose
from beanchain.render.outline import entry_of, why_of
from beanchain.shell.by_hand import read_operation, usage_of
from beanchain.shell.session import Session

_FEW_ROWS, _MOST_ROWS = 10, 200


@dataclass(frozen=True)
class File:
    path: Path
    pieces: Iterable[str]


@dataclass(frozen=True)
class ChainFile:
    """Where to save the chain as it stands."""

    path: Path


@dataclass(frozen=True)
class Leave:
    pass


Reply = Trail | Iterable[Line] | File | ChainFile | Leave


class Commands:
    def __init__(self, session: Session, view: Callable[[], View]) -> None:
        self._session, self._view = session, view
        self.quiet = view().quiet
        self._table: dict[str, tuple[Callable[[str], Reply], str, str]] = {
            "step": (self._step, "N [all]", "Show a step's table in full"),
            "sql": (self._sql, "[N]", "Show the SQL of one step, or of all"),
            "why": (self._why, "[ROW]", "List the postings behind a row of the answer"),
            "trail": (self._trail, "", "Show the whole trail again"),
            "quiet": (self._quiet, "", "Show answers without their trails, or with them again"),
            "undo": (self._undo, "", "Take back the last step"),
            "new": (self._new, "", "Forget the last question and its chain"),
            "save": (self._save, "FILE", "Save the chain, for `beanchain run`"),
            "write": (self._write, "FILE", "Write the result: .html, .md, .csv, .json, .sql, .txt"),
            "schema": (self._schema, "", "List what there is to ask about"),
            "help": (self._help, "", "Show this"),
            "quit": (lambda _: Leave(), "", "Leave; so does Ctrl-D"),
        }

    @property
    def names(self) -> list[str]:
        return [*self._table, *OPERATIONS]

    @property
    def view(self) -> View:
        return replace(self._view(), quiet=self.quiet)

    def obey(self, line: str) -> Reply:
        name, _, rest = line.removeprefix(".").partition(" ")
        name, rest = "quit" if name == "exit" else name, rest.strip()
        if name in OPERATIONS:
            return self._in_brief(self._session.apply(read_operation(name, rest)))
        if name not in self._table:
            near = "".join(f"Did you mean .{match}? " for match in nearest(name, self.names, 1))
            raise Misuse(f"There is no command .{name}.", f"{near}.help lists them all.")
        handler, takes, _ = self._table[name]
        if rest and not takes:
            raise Misuse(f".{name} takes nothing after it.", f"Type just .{name}")
        return handler(rest)

    def _step(self, text: str) -> Reply:
        number = self._step_number(text.removesuffix("all").strip())
        return self._table_of(self._live(), number, None if text.endswith("all") else _MOST_ROWS)

    def _in_brief(self, trail: Trail) -> Reply:
        """Halfway along a chain, a terminal gets the step and not thousands of whole postings."""
        if trail.answer and not trail.question and self.view.screen.width:
            table = trail.steps[-1].table
            if "posting_id" in table.names or table.row_count > _MOST_ROWS:
                return self._table_of(trail, len(trail.steps), _FEW_ROWS)
        return trail

    def _table_of(self, trail: Trail, number: int, limit: int | None) -> Iterable[Line]:
        table, view = trail.steps[number - 1].table, self.view
        rows = shown_rows(table, self._session.workspace.scope(), limit)
        steps = [replace(s, preview=rows) if s.table is table else s for s in trail.steps]
        entry = entry_of(replace(trail, steps=tuple(steps), answer=None), number)
        more = entry.more and f"{entry.more}; `.step {number} all` shows them"
        shown = {field.heading for field in entry.fields if not field.spare}
        others = [name for name in table.names if name not in {*shown, *table.units.values()}]
        note = (
            prose(f"Other columns: {', '.join(others)}", "dim", view.screen.width, 4)
            if others
            else []
        )
        return chain(step_lines(structs.replace(entry, more=more), view), note)

    def _sql(self, text: str) -> Reply:
        steps = self._session.current().steps
        chosen = [steps[self._step_number(text) - 1]] if text else steps
        width = self.view.screen.width
        blocks = [
            [*prose(f"-- {step.sentence}", "dim", width, 4), *sql_lines(step.sql, width), []]
            for step in chosen
        ]
        return [line for block in blocks for line in block][:-1]

    def _why(self, text: str) -> Reply:
        from beanchain.audit import explained

        before = self._session.current().answer
        trail, width = self._live(), self.view.screen.width
        assert before and trail.answer
        if trail.answer.rows != before.rows:  # its rows may no longer be the ones that were seen
            notice = prose("The answer has changed. Ask .why again of this one:", "yellow", width)
            return chain(notice, answer_lines(trail.answer, width))
        why = explained(self._session.workspace, trail, _row_number(text, before)).why
        assert why
        return appendix_lines(why_of(why), width)

    def _trail(self, _: str) -> Reply:
        from beanchain.render.as_text import report_lines

        return report_lines(self._live(), replace(self.view, quiet=False))

    def _quiet(self, _: str) -> Reply:
        self.quiet = not self.quiet
        return prose("Answers only; .trail shows the steps." if self.quiet else "Trails are shown.")

    def _undo(self, _: str) -> Reply:
        trail = self._session.undo()
        return self._in_brief(trail) if trail else prose("No step is left.")

    def _new(self, _: str) -> Reply:
        self._session.forget()
        return prose("The next question or operation starts afresh.")

    def _save(self, text: str) -> Reply:
        return ChainFile(_path(text, ".save report.toml"))

    def _write(self, text: str) -> Reply:
        from beanchain.audit import fingerprinted

        path = _path(text, ".write report.html")
        view = View(sql=self.view.sql, alone=True)
        trail = fingerprinted(self._session.workspace, self._live())
        return File(path, pieces_of([trail], SUFFIXES.get(path.suffix.lower(), "text"), view))

    def _schema(self, _: str) -> Reply:
        from beanchain.overview import overview_of
        from beanchain.render.overview import overview_lines

        return overview_lines(overview_of(self._session.workspace), View(self.view.screen))

    def _help(self, _: str) -> Reply:
        width = self.view.screen.width
        follow = '"and last year?", "by month", "without rent", "only over 50"'
        commands = [
            [Span(padded(f"  .{name} {takes}", 18), "cyan"), Span(about)]
            for name, (_, takes, about) in self._table.items()
        ]
        return [
            *prose(f"Ask a question, then change it: {follow}.", "", width),
            *prose("Tab completes names, and Ctrl-C stops a question.", "", width),
            [],
            *commands,
            [],
            *prose("Add a step by hand:"),
            *(prose(usage_of(name), "cyan", None, 2)[0] for name in OPERATIONS),
        ]

    def _live(self) -> Trail:
        trail = self._session.rerun()
        if trail.status != "answered":
            raise Problem(f"The chain no longer runs: {trail.reason}", trail.hint)
        return trail

    def _step_number(self, text: str) -> int:
        count = len(self._session.current().steps)
        number = text.removeprefix("t") or str(count)
        if number not in map(str, range(1, count + 1)):
            raise Misuse(f"There is no step {text}.", f"Give a number from 1 to {count}.")
        return int(number)


def _row_number(text: str, answer: Answer) -> int:
    """A row by its number, or by a word that no other row has."""
    numbers = range(1, len(answer.rows) + 1)
    if text in map(str, numbers):
        return int(text)
    labels = [" ".join(str(c) for c in row if isinstance(c, str | date)) for row in answer.rows]
    word = re.compile(rf"(?i)(?<![\w-]){re.escape(text)}(?![\w-])" if text else "")
    match [number for number in numbers if word.search(labels[number - 1])]:
        case [number]:
            return number
    hint = f"Give its number, from 1 to {len(numbers):,}, or a word that only it has."
    raise Misuse("Which row?", hint) if numbers else Misuse("The answer has no rows.", "")


def _path(text: str, example: str) -> Path:
    if not text:
        raise Misuse("The file's name is missing.", f"For example: {example}")
    return Path(text.strip("'\"")).expanduser()
