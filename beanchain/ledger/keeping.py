"""Loading a ledger into the cache, or into memory where the cache cannot or must not have it."""

import contextlib
import shutil
from collections.abc import Callable
from pathlib import Path

from beanchain.errors import Problem
from beanchain.ledger.building import FullLoad
from beanchain.ledger.cache import Slot
from beanchain.ledger.loading import loading
from beanchain.ledger.manifest import Build, read_manifest, write_manifest
from beanchain.ledger.replaying import Replay
from beanchain.ledger.sources import Undecryptable
from beanchain.settings import Settings
from beanchain.store import Database
from beanchain.store.engine import duckdb

Writer = Callable[[duckdb.DuckDBPyConnection], Build]

# With no folder to spill to, DuckDB cannot leave the ledger's text in the working folder.
_NO_SPILL: dict[str, str | bool | int | float | list[str]] = {"temp_directory": ""}


def load_and_keep(main: Path, slot: Slot | None, settings: Settings) -> tuple[Database, Build]:
    with loading(main):
        if slot and (replayed := _replay(main, slot, settings)):
            return replayed
        try:
            load = FullLoad(main)
        except Undecryptable:
            _forget(main)
            raise
        if load.encrypted:
            _forget(main)
        if slot:
            slot.empty()
        if slot and load.cacheable:
            with contextlib.suppress(OSError, duckdb.Error, UnicodeError):  # as on a full disk
                return _keep(slot, load.write, settings)
        return _in_memory(load.write, settings)


def _forget(main: Path) -> None:
    """Remove what was kept while the ledger was clear text, even if the cache is turned off."""
    if slot := Slot.of(main):
        slot.empty()


def _in_memory(write: Writer, settings: Settings) -> tuple[Database, Build]:
    connection = duckdb.connect(config=_NO_SPILL)
    try:
        build = write(connection)
        return Database(connection, settings), build
    except duckdb.OutOfMemoryException as error:
        raise Problem(
            f"Held in memory, the ledger needs more than {settings.memory_mib} MiB.",
            "Raise the setting memory_mib.",
        ) from error


def _replay(main: Path, slot: Slot, settings: Settings) -> tuple[Database, Build] | None:
    """Bring the last build up to date. On any trouble, a full load has the last word."""
    if earlier := read_manifest(slot):
        with contextlib.suppress(Problem), loading(main):
            replay = Replay(main, earlier.build)
            return _keep(slot, replay.write, settings, slot.folder / earlier.database)
    return None


def _keep(
    slot: Slot, write: Writer, settings: Settings, base: Path | None = None
) -> tuple[Database, Build]:
    """Write a new database, empty at first or a copy of `base`, and make it the slot's own."""
    path = slot.fresh_path(".duckdb")
    try:
        if base:
            shutil.copy(base, path)
        with duckdb.connect(path, config=_NO_SPILL) as connection:
            path.chmod(0o600)
            build = write(connection)
            connection.execute("CHECKPOINT")  # closing would hide a full disk
        database = Database.open(path, settings)
        slot.note_sources(build.files())
        write_manifest(slot, path, build)
    except BaseException:
        slot.empty(keep=(base, slot.manifest) if base else ())
        raise
    slot.empty(keep=(path, slot.manifest))
    return database, build
