"""Running BQL through beanquery, and its results as typed columns. Slow to import."""

import contextlib
import re
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from typing import Any

import beanquery
from beancount.core.amount import Amount
from beancount.core.inventory import Inventory
from beancount.core.position import Position
from beanquery.parser import ast

from beanchain import limits
from beanchain.errors import Problem
from beanchain.ops.base import Scope
from beanchain.store import Cell, Column, ColumnType

_TYPES: dict[type, ColumnType] = {
    bool: "boolean",
    int: "integer",
    Decimal: "decimal",
    date: "date",
}
_HINT = "Try it in bean-query."


def execute(query: str, scope: Scope, close: date | None = None) -> tuple[Any, Any, list[Any]]:
    """The statement, its columns and its rows, as beanquery has them."""
    assert scope.entries
    if len(query) > limits.EXPRESSION_CHARACTERS:
        raise Problem(
            f"The query is over {limits.EXPRESSION_CHARACTERS:,} characters.", "Split it."
        )
    entries, errors, options = scope.entries()
    connection = beanquery.connect("beancount:", entries=entries, errors=errors, options=options)
    try:
        with _time_limit(scope.database.step_seconds), _streams_kept():
            statement = _checked(connection.parse(query), close)
            cursor = connection.execute(statement)
            return statement, cursor.description, cursor.fetchall()
    except Problem:
        raise
    except Exception as error:  # beanquery lets Python's own errors through
        said = " ".join(str(error).split()).rstrip(".") or type(error).__name__
        raise Problem(f"beanquery cannot run the query: {said}.", _HINT) from error


def _checked(statement: Any, close: date | None) -> Any:
    if not isinstance(statement, ast.Select | ast.Balances | ast.Journal):
        # CREATE TABLE can open any file.
        raise Problem("Only SELECT, BALANCES and JOURNAL are allowed in bql.", "Write one of them.")
    source = statement.from_clause
    if isinstance(statement, ast.Select) and isinstance(source, ast.From) and not source.close:
        source.close = close  # as bean-query runs a named query: up to the query's own date
    return statement


@contextlib.contextmanager
def _streams_kept() -> Iterator[None]:
    """Where colorama is installed, BQL's parser wraps the standard streams anew for each query."""
    with contextlib.redirect_stdout(sys.stdout), contextlib.redirect_stderr(sys.stderr):
        yield


@contextlib.contextmanager
def _time_limit(seconds: int) -> Iterator[None]:
    """beanquery runs in Python, where only a signal can stop it."""
    if not hasattr(signal, "setitimer") or threading.current_thread() != threading.main_thread():
        yield
        return

    def stop(*_: object) -> None:
        hint = "Narrow the query, or raise the setting step_seconds."
        raise Problem(f"The step was stopped after {seconds} s.", hint)

    previous = signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)


def run_bql(
    query: str, scope: Scope, close: date | None = None
) -> tuple[list[Column], list[list[Cell]]]:
    statement, described, rows = execute(query, scope, close)
    kinds = [column.datatype for column in described]
    taken = {"", "rowid"}
    names = [_free(re.sub(r"\W+", "_", c.name).strip("_") or "value", taken) for c in described]
    singles = [i for i, kind in enumerate(kinds) if kind in (Amount, Position)]
    shared = _free("currency", taken) if Inventory in kinds else None
    columns = []
    for index, (name, kind) in enumerate(zip(names, kinds, strict=True)):
        if index in singles:
            sole = len(singles) == 1 and "currency" not in taken
            unit = _free("currency" if sole else f"{name}_currency", taken)
            columns += [Column(name, "decimal", unit), Column(unit, "text")]
        elif kind is Inventory:
            columns.append(Column(name, "decimal", shared))
        else:
            units = _is_units(statement, index, len(names)) and "currency" in names
            columns.append(Column(name, _type(kind), "currency" if units else None))
    columns += [Column(shared, "text")] if shared else []
    return columns, [split for row in rows for split in _split(row, kinds, scope)]


def _free(name: str, taken: set[str]) -> str:
    free, number = name, 1
    while free.lower() in taken:
        number += 1
        free = f"{name}_{number}"
    taken.add(free.lower())
    return free


def _type(kind: Any) -> ColumnType:
    listed = getattr(kind, "__origin__", kind) in (set, frozenset, list)
    return "list" if listed else _TYPES.get(kind, "text")


def _is_units(statement: Any, index: int, width: int) -> bool:
    """Whether a column is `number` or its sum, and so is in the currency beside it."""
    targets = getattr(statement, "targets", None)
    if not isinstance(targets, list) or len(targets) != width or statement.pivot_by:
        return False
    value = targets[index].expression
    while isinstance(value, ast.Function) and value.fname in ("sum", "neg", "abs", "min", "max"):
        value = value.operands[0]
    return isinstance(value, ast.Column) and value.name == "number"


def _split(row: Sequence[Any], kinds: list[Any], scope: Scope) -> Iterator[list[Cell]]:
    """A row for each currency. Other amounts stay on the first, or a sum would repeat them."""
    held = {i: _totals(row[i]) for i, kind in enumerate(kinds) if kind is Inventory}
    currencies: list[str | None] = [*sorted({name for each in held.values() for name in each})]
    for place, currency in enumerate(currencies or [scope.home_currency]):
        cells: list[Cell] = []
        for index, (value, kind) in enumerate(zip(row, kinds, strict=True)):
            if index in held:
                cells.append(held[index].get(currency or "", Decimal(0)))
            elif kind in (Amount, Position):
                units = getattr(value, "units", value)
                cells += [None, None] if units is None or place else [units.number, units.currency]
            else:
                cells.append(None if place and kind is Decimal else _cell(value, _type(kind)))
        yield [*cells, currency] if held else cells


def _totals(inventory: Any) -> dict[str, Decimal]:
    totals: dict[str, Decimal] = {}
    for position in () if inventory is None else inventory:
        units = position.units
        totals[units.currency] = totals.get(units.currency, Decimal(0)) + units.number
    return totals


def _cell(value: Any, kind: ColumnType) -> Any:
    if value is None or kind not in ("text", "list"):
        return value
    return sorted(map(str, value)) if kind == "list" else str(value)
