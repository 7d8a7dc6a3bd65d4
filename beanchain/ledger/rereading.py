"""An edited ledger's files through the parser, but for the old directives that are as they were."""

from collections import defaultdict
from dataclasses import replace
from datetime import date
from pathlib import Path

from beanchain.ledger.checkpoint import FileMark, add_decimals, decimals_in, mark_file
from beanchain.ledger.edits import Edit, Shift
from beanchain.ledger.inputs import Inputs
from beanchain.ledger.outline import LASTING, Outline, require
from beanchain.ledger.parsing import Options, Parsed, parse_ledger, parse_text
from beanchain.ledger.sources import Source, read_source


class Rereading:
    """A ledger's files as they are now, beside the `marks` and `accounts` of an earlier load."""

    def __init__(self, main: Path, marks: dict[str, FileMark], accounts: set[str]) -> None:
        self._main, self._marks = main, marks
        self._sources: dict[str, Source] = {}
        self._outlines: dict[str, Outline] = {}
        require(not parse_ledger(main, Inputs(), read=self._read_includes).errors)
        self.names = list(self._sources)
        # Entries of one day and one line number stand in the order of their files.
        still_there = [name for name in marks if name in self._sources]
        require(still_there == [name for name in self.names if name in marks])
        self._earlier = {
            name: Outline(marks[name].text() if name in marks else "")
            for name in {*marks, *self.names}
            if not self._is_unchanged(name)
        }
        self._edits = {}
        for name, old in self._earlier.items():
            new = self._outline(name) if name in self._sources else Outline("")
            require(name not in marks or len(old.directives) == marks[name].directives)
            require(name not in still_there or old.settings == new.settings)
            self._edits[name] = Edit(old, new, accounts)

    def first_day(self) -> date:
        """The earliest day whose directives have changed."""
        return min((edit.first_day() for edit in self._edits.values()), default=date.max)

    def shifts(self, before: date) -> dict[str, list[Shift]]:
        """For each file in which directives before that day have moved, how they have."""
        return {name: moved for name, edit in self._edits.items() if (moved := edit.shifts(before))}

    def parse(self, since: date, inputs: Inputs) -> tuple[Parsed, dict[str, FileMark]]:
        """The directives from a day on and the lasting ones, and the files' new marks."""

        def read(path: Path) -> Source:
            name = str(path)
            text = self._outline(name).text_since(since) if self._is_needed(name, since) else ";"
            return replace(self._sources[name], text=text)

        parsed = parse_ledger(self._main, inputs, read=read)
        require(not parsed.errors and [str(each.path) for each, _ in parsed.files] == self.names)
        found = defaultdict(list)
        for entry in parsed.entries:
            found[entry.meta["filename"]].append((entry.meta["lineno"], entry.date))
        marks = {}
        for name, (_, options) in zip(self.names, parsed.files, strict=True):
            if self._is_needed(name, since):  # the outline must agree with the parser
                outlined = [(each.line, each.day) for each in self._outline(name).kept(since)]
                require(sorted(found[name]) == outlined)
            marks[name] = self._mark(name, options, since)
        return parsed, marks

    def _mark(self, name: str, options: Options, since: date) -> FileMark:
        if self._is_unchanged(name):
            add_decimals(options, self._marks[name].decimals, less=decimals_in(options))
            return self._marks[name]
        if name in self._marks:
            _, errors, replaced = parse_text(self._earlier[name].text_since(since), name)
            require(not errors)
            add_decimals(options, self._marks[name].decimals, less=decimals_in(replaced))
        directives = self._outline(name).directives
        days = (date.max if each.kind in LASTING else each.day for each in directives)
        return mark_file(self._sources[name], options, len(directives), max(days, default=date.min))

    def _read_includes(self, path: Path) -> Source:
        name = str(path)
        require(path.is_file())  # a pipe can be read only once
        source = self._sources[name] = read_source(path)
        require(not source.encrypted)
        includes = self._outline(name).includes if self._is_needed(name, date.max) else []
        return replace(source, text="\n".join([*includes, ";"]))

    def _is_unchanged(self, name: str) -> bool:
        source, mark = self._sources.get(name), self._marks.get(name)
        return bool(source and mark and source.digest == mark.digest)

    def _is_needed(self, name: str, since: date) -> bool:
        return not self._is_unchanged(name) or self._marks[name].needed_until >= since

    def _outline(self, name: str) -> Outline:
        if name not in self._outlines:
            outline = self._outlines[name] = Outline(self._sources[name].text)
            if self._is_unchanged(name):
                require(len(outline.directives) == self._marks[name].directives)
        return self._outlines[name]
