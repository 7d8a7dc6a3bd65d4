"""A ledger or a plain table, opened and ready for any number of chains."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Self

from beanchain.chain import Chain, Planner, Trail, run_chain
from beanchain.chain.guards import GUARDS, Guard
from beanchain.chain.steps import PREVIEW_ROWS
from beanchain.chain.trail import Exhibit
from beanchain.errors import Misuse
from beanchain.ledger import Ledger, open_ledger
from beanchain.ledger.catalog import Catalog
from beanchain.ledger.inputs import Inputs
from beanchain.ops import Entries, Scope
from beanchain.periods import Calendar, FiscalYear
from beanchain.settings import Settings
from beanchain.store import Database

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".ods")
PLAIN_TABLE = "data"  # the name of a table that is asked in place of a ledger
BY_SETTING = "your setting"  # the source of a fiscal year that the ledger itself did not give
Parameters = Mapping[str, str | int | Decimal | date | bool]


@dataclass
class Workspace:
    database: Database
    ledger: Ledger | None  # None when a plain table is asked
    settings: Settings
    today: date
    preview_rows: int | None = PREVIEW_ROWS  # None keeps every row of every step
    guards: Sequence[Guard] = GUARDS
    tables: dict[str, Path] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)  # how the tables were read
    warnings: list[str] = field(default_factory=list)
    _loaded: tuple[str, Entries] | None = field(default=None, repr=False)
    _table_files: Inputs = field(default_factory=Inputs, repr=False)

    @classmethod
    def open(
        cls,
        path: Path,
        settings: Settings,
        today: date,
        tables: Mapping[str, Path] | None = None,
        progress: Callable[[str], None] | None = None,
    ) -> Self:
        if path.suffix.lower() in TABLE_SUFFIXES:
            workspace = cls(Database.open(None, settings), None, settings, today)
            workspace.add_table(PLAIN_TABLE, path)
        else:
            ledger = open_ledger(path, settings, progress)
            workspace = cls(ledger.database, ledger, settings, today)
            workspace.warnings += [*ledger.errors, *ledger.warnings]
        for name, table in (tables or {}).items():
            workspace.add_table(name, table)
        return workspace

    @property
    def catalog(self) -> Catalog:
        return self.ledger.catalog if self.ledger else Catalog()

    @property
    def calendar(self) -> Calendar:
        fiscal_year = FiscalYear()
        if start := self.settings.fiscal_year_start:
            fiscal_year = FiscalYear.starting(start, BY_SETTING)
        elif month_and_day := self.catalog.books.fiscal_year_start:
            fiscal_year = FiscalYear(*month_and_day, "the ledger's fiscal-year-end")
        return Calendar(self.today, fiscal_year, self.settings.date_order)

    def add_table(self, name: str, path: Path) -> None:
        from beanchain.tables import load_table

        if not re.fullmatch(r"[^\W\d]\w*", name):
            raise Misuse(f'"{name}" cannot name a table.', "Use letters, digits and underscores.")
        # A temporary table would hide a base table of the same name.
        if re.fullmatch(r"[tT]\d+", name) or name.lower() in self.database.table_names():
            raise Misuse(f'The table name "{name}" is taken.', "Choose another.")
        order, currencies = self.settings.date_order, list(self.catalog.currencies)
        self._table_files.note("file", str(path))
        loaded = load_table(self.database, name, path, date_order=order, currencies=currencies)
        self.tables[name] = path
        self.notes += loaded.notes
        self.warnings += loaded.warnings

    def changed(self) -> bool:
        """Whether opening the files again could give other tables."""
        if self.ledger and self.ledger.changed():
            return True
        return not all(file.holds() for file in self._table_files.noted())

    def scope(self, parameters: Parameters | None = None) -> Scope:
        return Scope(
            database=self.database,
            calendar=self.calendar,
            places=self.catalog.places,
            display_places=self.catalog.display_places,
            parameters=parameters or {},
            start="postings" if self.ledger else PLAIN_TABLE,
            home_currency=self.catalog.home_currency,
            entries=self._entries if self.ledger else None,
        )

    def _entries(self) -> Entries:
        """The ledger as Beancount holds it, loaded once for each state of its files."""
        from beanchain.ledger.loading import load_entries

        assert self.ledger
        if self._loaded is None or self._loaded[0] != self.ledger.fingerprint:
            self._loaded = self.ledger.fingerprint, load_entries(self.ledger.path)
        return self._loaded[1]

    def chain(self, parameters: Parameters | None = None) -> Chain:
        """A new, empty chain. The tables of the previous one are dropped."""
        chain = Chain(self.scope(parameters), self.guards, self.preview_rows)
        chain.assumptions += self.notes
        chain.warnings += self.warnings
        return chain

    def run(self, question: str, planner: Planner, parameters: Parameters | None = None) -> Trail:
        trail = run_chain(question, planner, self.chain(parameters))
        attention = bool(self.ledger and self.ledger.errors)
        return replace(trail, attention=attention, given=self._given(trail))

    def _given(self, trail: Trail) -> tuple[Exhibit, ...]:
        """The tables that were read and are in neither the ledger nor a file as they stand."""
        read = {name for s in trail.steps for name in (s.source.name, *s.operation.others())}
        read -= {*(step.name for step in trail.steps), *self.tables}
        made = [self.database.table(name) for name in sorted(read & self.database.created)]
        return tuple(Exhibit(t.name, "", t.columns, tuple(self.database.rows(t))) for t in made)
