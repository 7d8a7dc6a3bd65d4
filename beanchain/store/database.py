"""A DuckDB connection that can reach nothing but its own tables."""

import json
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any, Self

from beanchain.errors import Problem, nearest
from beanchain.settings import Settings
from beanchain.store.engine import duckdb
from beanchain.store.macros import definition, macros_in
from beanchain.store.quoting import DECIMAL, Cell, Row, literal, quote
from beanchain.store.table import Column, ColumnType, Table

SQL_TYPES: dict[ColumnType, str] = {
    "text": "VARCHAR",
    "date": "DATE",
    "integer": "BIGINT",
    "decimal": DECIMAL,
    "boolean": "BOOLEAN",
    "list": "VARCHAR[]",
}
# In a base table, the currency of each kind of number.
_BASE_UNITS = {
    "number": "currency",
    "cost_number": "cost_currency",
    "price_number": "price_currency",
    "weight_number": "weight_currency",
    "tolerance": "currency",
    "difference": "currency",
}


class Database:
    """Runs statements, and knows the columns of every table that it holds."""

    def __init__(self, connection: duckdb.DuckDBPyConnection, settings: Settings) -> None:
        self._connection = connection
        self._settings = settings
        self._tables: dict[str, Table] = {}
        self._macros: set[str] = set()
        self.created: set[str] = set()  # the names of its temporary tables
        self.damaged = False  # whether its file turned out to be unreadable
        connection.execute(
            f"""SET memory_limit = '{settings.memory_mib}MiB';
            SET max_execution_time = {settings.step_seconds * 1000};
            SET temp_directory = '';
            SET enable_progress_bar = false;
            SET python_enable_replacements = false;
            SET autoinstall_known_extensions = false;
            SET autoload_known_extensions = false;
            SET allow_community_extensions = false;
            SET enable_external_access = false;
            SET lock_configuration = true"""
        )

    @classmethod
    def open(cls, path: Path | None, settings: Settings) -> Self:
        """An instance of its own, empty or with a file attached read-only."""
        connection = duckdb.connect()
        if path is not None:
            connection.execute(f"ATTACH {literal(str(path))} AS ledger (READ_ONLY); USE ledger")
        return cls(connection, settings)

    @property
    def step_seconds(self) -> int:
        return self._settings.step_seconds

    def interrupt(self) -> None:
        """Stop the running statement; safe from another thread."""
        self._connection.interrupt()

    def close(self) -> None:
        self._connection.close()

    def query(self, sql: str, *parameters: str) -> list[tuple[Any, ...]]:
        """Run one statement. Every failure becomes a Problem."""
        try:
            for name in macros_in(sql):
                if name not in self._macros:
                    self._connection.execute(definition(name))
                    self._macros.add(name)
            return self._connection.execute(sql, parameters or None).fetchall()
        except duckdb.Error as error:
            raise self._explain(error) from error
        except RuntimeError as error:
            if "interrupted" in str(error).lower():  # how DuckDB passes on Ctrl-C
                raise KeyboardInterrupt from error
            raise

    def value(self, sql: str) -> Any:
        return self.query(sql)[0][0]

    def table_names(self) -> list[str]:
        return [name for (name,) in self.query("SHOW TABLES")]

    def made_tables(self) -> list[str]:
        """The tables that have been made or looked at through this connection."""
        return list(self._tables)

    def table(self, name: str) -> Table:
        if name not in self._tables:
            # Listing the tables takes longer than most steps, and nearly every chain starts here.
            if not (name == "postings" and self._has(name)) and name not in self.table_names():
                near = ", ".join(nearest(name, self.table_names())) or "none"
                raise Problem(f'There is no table "{name}".', f"Nearest: {near}.")
            units = {"number": "quote_currency"} if name == "prices" else _BASE_UNITS
            self._register(name, units, self.value(f"SELECT count(*) FROM {quote(name)}"))
        return self._tables[name]

    def _has(self, name: str) -> bool:
        try:
            self._connection.execute(f"FROM {quote(name)} LIMIT 0")
        except duckdb.CatalogException:
            return False
        return True

    def create_as(self, name: str, select: str, units: Mapping[str, str]) -> tuple[Table, str]:
        """Make a temporary table. Returns it, and the statement that made it."""
        sql = f"CREATE TEMP TABLE {quote(name)} AS {select}"
        row_count = self.value(sql)
        self.created.add(name)
        try:
            return self._register(name, units, row_count), sql
        except Problem:
            self.drop(name)
            raise

    def create(self, name: str, columns: Sequence[Column], rows: Iterable[Sequence[Cell]]) -> Table:
        """Make a temporary table from values."""
        [(row_count,)] = self.query(
            f"CREATE TEMP TABLE {quote(name)} AS {_unpacked(columns, '?')}", _packed(rows)
        )
        self.created.add(name)
        return self._register(name, {c.name: c.unit for c in columns if c.unit}, row_count)

    def drop(self, name: str) -> None:
        self.query(f"DROP TABLE IF EXISTS temp.{quote(name)}")
        self._tables.pop(name, None)
        self.created.discard(name)

    def rows(self, table: Table, limit: int | None = None, offset: int = 0) -> list[Row]:
        """The rows in their stored order. Metadata comes as a list of "key: value"."""
        cut = "" if limit is None else f" LIMIT {limit}"
        cut += f" OFFSET {offset}" if offset else ""
        found = self.query(f"SELECT * FROM {quote(table.name)}{cut}")
        if all(column.type != "list" for column in table.columns):
            return found
        return [tuple(_cell(value) for value in row) for row in found]

    def _register(self, name: str, units: Mapping[str, str], row_count: int) -> Table:
        described = self._connection.execute(f"SELECT * FROM {quote(name)} LIMIT 0").description
        types = {column: _column_type(column, str(kind)) for column, kind, *_ in described}
        columns = tuple(
            Column(column, kind, unit if kind == "decimal" and unit in types else None)
            for column, kind in types.items()
            for unit in [units.get(column)]
        )
        self._tables[name] = Table(name, columns, row_count)
        return self._tables[name]

    def _explain(self, error: duckdb.Error) -> Problem:
        message = str(error).split("\n")[0].rstrip(".")
        # The cache is the only file that a statement can reach.
        if isinstance(error, duckdb.IOException) or "corrupt database file" in message.lower():
            self.damaged = True
            return Problem(f"The cache is damaged ({message}).", "Ask again: it will be rebuilt.")
        if isinstance(error, duckdb.OutOfMemoryException):
            return Problem(
                f"The step needs more than its {self._settings.memory_mib} MiB of memory.",
                "Filter earlier, or raise the setting memory_mib.",
            )
        if isinstance(error, duckdb.InterruptException) or "execution time" in message.lower():
            return Problem(
                f"The step was stopped after {self._settings.step_seconds} s.",
                "Filter earlier, or raise the setting step_seconds.",
            )
        if "overflow" in message.lower() or "out of range" in message.lower():
            return Problem("A number has over 20 digits before the point.", f"{message}.")
        return Problem(f"{message}.", "Check the step's columns and their types.")


def select_of(columns: Sequence[Column], rows: Iterable[Sequence[Cell]]) -> str:
    """A SELECT that holds its own rows, and so runs anywhere."""
    return _unpacked(columns, literal(_packed(rows)))


def _packed(rows: Iterable[Sequence[Cell]]) -> str:
    """One JSON text is read far faster than one parameter or literal for each cell."""
    named = [{str(i): cell for i, cell in enumerate(row)} for row in rows]
    return json.dumps(named, default=_text, separators=(",", ":"))


def _unpacked(columns: Sequence[Column], text: str) -> str:
    shape = {str(i): "VARCHAR[]" if c.type == "list" else "VARCHAR" for i, c in enumerate(columns)}
    cells = ", ".join(
        f'r."{i}"::{SQL_TYPES[c.type]} AS {quote(c.name)}' for i, c in enumerate(columns)
    )
    items = f"unnest(from_json({text}, {literal(json.dumps([shape]))}))"
    return f"SELECT {cells} FROM (SELECT {items} AS r)"


def _text(value: object) -> str:
    return f"{value:f}" if isinstance(value, Decimal) else str(value)


def _cell(value: Any) -> Any:
    if isinstance(value, dict):
        return [f"{key}: {item}" for key, item in value.items()]
    return value


def _column_type(name: str, sql_type: str) -> ColumnType:
    if sql_type.endswith("[]") or sql_type.startswith("MAP"):
        return "list"
    if sql_type.startswith("DECIMAL"):
        return "decimal"
    if sql_type.endswith(("INT", "INTEGER")):
        return "integer"
    for kind, known in SQL_TYPES.items():
        if sql_type == known:
            return kind
    raise Problem(
        f'The column "{name}" would be {sql_type}.',
        "A column is text, a date, an integer, a decimal, a boolean or a list; never a float.",
    )
