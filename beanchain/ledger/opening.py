"""Opening a ledger: from the cache while that is right, else by loading it."""

import contextlib
import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from beanchain.errors import Problem
from beanchain.ledger.cache import Slot, claimed
from beanchain.ledger.catalog import Catalog
from beanchain.ledger.inputs import Input, fingerprint
from beanchain.ledger.manifest import Build, read_manifest
from beanchain.settings import Settings
from beanchain.store import Database
from beanchain.store.engine import duckdb


@dataclass(frozen=True)
class Ledger:
    """`errors` are Beancount's, as "file:line: message"; `warnings` need no mending."""

    path: Path
    database: Database
    catalog: Catalog
    errors: tuple[str, ...]
    warnings: tuple[str, ...]
    files: tuple[Path, ...]
    fingerprint: str
    inputs: tuple[Input, ...] = field(repr=False)

    def changed(self) -> bool:
        """Whether opening it again could give other tables."""
        return self.database.damaged or not all(each.holds() for each in self.inputs)


def open_ledger(
    path: Path, settings: Settings, progress: Callable[[str], None] | None = None
) -> Ledger:
    """`progress` is told when a real load starts."""
    main = Path(os.path.normpath(path.absolute()))
    slot = Slot.of(main) if settings.cache else None
    if slot and (cached := _from_cache(slot, settings)):
        return _ledger(path, *cached)
    if progress:
        progress(f"Loading {path.name}")
    for _ in range(2):  # a save in the middle of a load can mix old files with new
        ledger = _ledger(path, *_load(main, slot, settings))
        if all(each.holds() for each in ledger.inputs if each.kind in ("ledger", "glob")):
            return ledger
    warning = "The ledger kept changing while it was read, so the latest edits may be missing"
    return replace(ledger, warnings=(*ledger.warnings, warning))


def _from_cache(slot: Slot, settings: Settings) -> tuple[Database, Build] | None:
    manifest = read_manifest(slot)
    if manifest is None or not manifest.build.is_current():
        return None
    try:
        database = Database.open(slot.folder / manifest.database, settings)
    except (duckdb.Error, Problem):  # damaged, or replaced a moment ago by a newer build
        return None
    with contextlib.suppress(OSError):
        os.utime(slot.manifest)
    return database, manifest.build


def _load(main: Path, slot: Slot | None, settings: Settings) -> tuple[Database, Build]:
    with claimed(slot, settings.cache_mib * 2**20 if settings.cache else None) as ours:
        if ours and (cached := _from_cache(ours, settings)):  # built while this command waited
            return cached
        from beanchain.ledger.keeping import load_and_keep

        return load_and_keep(main, ours, settings)


def _ledger(path: Path, database: Database, build: Build) -> Ledger:
    return Ledger(
        path=path,
        database=database,
        catalog=build.catalog,
        errors=build.errors,
        warnings=build.warnings,
        files=build.files(),
        fingerprint=fingerprint(build.inputs),
        inputs=build.inputs,
    )
