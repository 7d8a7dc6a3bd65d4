"""The base tables as a DuckDB file that any tool can open."""

import os
from pathlib import Path

import duckdb

from beanchain.errors import Misuse, Problem
from beanchain.ledger.schema import TABLES
from beanchain.store import Database, literal, quote
from beanchain.workspace import Workspace

_BATCH_ROWS = 32_768
_MAGIC = slice(8, 12), b"DUCK"


def export(workspace: Workspace, path: Path) -> dict[str, int]:
    """Write it whole or not at all, and over nothing but a DuckDB file. Returns the row counts."""
    names = [*(TABLES if workspace.ledger else ()), *workspace.tables]
    draft = path.resolve().with_name(f".beanchain-{os.urandom(6).hex()}.duckdb")
    try:
        _refuse_other_files(path)
        with duckdb.connect(str(draft)) as target:
            counts = {name: _copy(name, workspace.database, target) for name in names}
        draft.chmod(path.stat().st_mode if path.exists() else 0o600)
        draft.replace(path.resolve())
    except (OSError, duckdb.Error) as error:
        said = error.strerror if isinstance(error, OSError) else str(error).rpartition(": ")[2]
        hint = "Name a file in a folder that exists and that you may write to."
        raise Problem(f"Cannot write {path}: {said}.", hint) from error
    finally:
        for leftover in (draft, draft.with_name(f"{draft.name}.wal")):
            if leftover.exists():
                leftover.unlink()
    return counts


def _refuse_other_files(path: Path) -> None:
    if path.with_name(f"{path.name}.wal").exists():  # DuckDB would replay it onto the new file
        raise Problem(
            f"{path} has changes in {path.name}.wal.", "Close it, or choose another name."
        )
    if path.is_file():
        with path.open("rb") as file:
            start = file.read(12)
        if not start or start[_MAGIC[0]] == _MAGIC[1]:
            return
    if path.exists():
        raise Misuse(f"{path} is there already, and is no DuckDB file.", "Choose another name.")


def _copy(name: str, source: Database, target: duckdb.DuckDBPyConnection) -> int:
    """The store can write no file, so each column travels as JSON, with decimals as text."""
    table = quote(name)
    types = {quote(column): kind for column, kind, *_ in source.query(f"DESCRIBE {table}")}
    target.execute(f"CREATE TABLE {table} ({', '.join(f'{c} {t}' for c, t in types.items())})")
    sent = {c: "VARCHAR" if kind.startswith("DECIMAL") else kind for c, kind in types.items()}
    packed = ", ".join(f"to_json(list({c}::{kind} ORDER BY rowid))" for c, kind in sent.items())
    unpacked = ", ".join(f"""unnest(from_json(?, {literal(f'["{t}"]')}))""" for t in sent.values())
    for start in range(
        0, source.value(f"SELECT coalesce(max(rowid) + 1, 0) FROM {table}"), _BATCH_ROWS
    ):
        batch = f"rowid >= {start} AND rowid < {start + _BATCH_ROWS}"
        [columns] = source.query(f"SELECT {packed} FROM {table} WHERE {batch}")
        target.execute(f"INSERT INTO {table} SELECT {unpacked}", columns)
    return source.table(name).row_count
