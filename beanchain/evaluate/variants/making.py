"""Variants written to disk. One varied ledger serves all the cases on it."""

import csv
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from msgspec.structs import replace

from beanchain.errors import Problem
from beanchain.evaluate.cases import Case
from beanchain.evaluate.variants.books import Books
from beanchain.evaluate.variants.change import Change
from beanchain.evaluate.variants.kinds import KINDS
from beanchain.evaluate.variants.sheet import Sheet


@dataclass
class Generator:
    """A variant depends on the seed, its kind and its case, and not on what else is run."""

    folder: Path
    seed: int = 0
    _books: dict[str, Books | None] = field(default_factory=dict)
    _changes: dict[tuple[str, str], Change] = field(default_factory=dict)
    _written: dict[tuple[str, str], str | None] = field(default_factory=dict)
    _errors: dict[str, float] = field(default_factory=dict)

    def variant(self, kind: str, case: Case) -> Case | None:
        """None where the kind does not apply: it would change nothing, or would not be fair."""
        if not (books := self._read(case.ledger)):
            return None
        if (key := (kind, case.ledger)) not in self._changes:
            chance = Random(f"{self.seed} {kind} {len(books.texts[books.main])}")
            self._changes[key] = KINDS[kind](books, chance)
        change, chance = self._changes[key], Random(f"{self.seed} {kind} {case.id}")
        if not (varied := change.case(case, chance) if change.case else case):
            return None
        if key not in self._written:
            self._written[key] = self._ledger(kind, case.ledger, books, change)
        ledger, tables = self._written[key], self._tables(kind, case, change, chance)
        if ledger is None or tables is None:
            return None
        varied = replace(varied, ledger=ledger, tables=tables)
        return None if varied == case else varied

    def _read(self, ledger: str) -> Books | None:
        if ledger not in self._books:
            try:
                self._books[ledger] = Books.read(Path(ledger))
            except Problem:  # an encrypted ledger, say, which must not be copied in the clear
                self._books[ledger] = None
        return self._books[ledger]

    def _ledger(self, kind: str, original: str, books: Books, change: Change) -> str | None:
        if change.ledger is None or change.ledger == books.texts:
            return original
        main = str(self._write(kind, change.ledger) / books.main)
        broken = change.may_unbalance and self._load_errors(main) > self._load_errors(original)
        return None if broken else main

    def _tables(
        self, kind: str, case: Case, change: Change, chance: Random
    ) -> dict[str, str] | None:
        tables = dict(case.tables)
        for name, path in case.tables.items():
            if change.sheet is None:
                break
            try:
                old = Sheet.read(Path(path))
                new = old and change.sheet(old, chance)
            except (Problem, ValueError, csv.Error):  # no plain statement, such as a day 31.02.
                return None
            if not new:
                return None
            if new != old:
                file = Path(path).name
                tables[name] = str(self._write(kind, {file: new.as_bytes()}) / file)
        return tables

    def _write(self, kind: str, files: Mapping[str, str] | Mapping[str, bytes]) -> Path:
        group = self.folder / kind.replace("/", "-")
        group.mkdir(exist_ok=True)
        folder = group / str(len(list(group.iterdir())) + 1)
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return folder

    def _load_errors(self, ledger: str) -> float:
        from beanchain.ledger.loading import load_entries

        if ledger not in self._errors:
            try:
                self._errors[ledger] = len(load_entries(Path(ledger)).errors)
            except Problem:
                self._errors[ledger] = math.inf
        return self._errors[ledger]
