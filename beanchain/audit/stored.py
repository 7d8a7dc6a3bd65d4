"""A result as `-f json` wrote it. Only its operations are ever run, and never its SQL."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from beanchain import limits
from beanchain.chain import Record
from beanchain.decoding import read_text
from beanchain.errors import Problem
from beanchain.ops import Operation
from beanchain.ops.reading import converted, read_operation
from beanchain.store import Cell, Column, ColumnType, Row

_HINT = "Make one with: beanchain ask QUESTION -f json -o RESULT.json"
Parameter = str | int | Decimal | date | bool


class _Column(Struct):
    name: str
    type: ColumnType


class _Answer(Struct):
    columns: list[_Column]
    rows: list[list[Any]]
    verdict: bool | None = None


class _Step(Struct):
    op: str
    args: dict[str, Any]
    row_count: int
    columns: list[_Column] = []


class _Result(Struct):
    answer: _Answer
    steps: list[_Step]
    record: Record
    question: str = ""
    reading: str = ""


@dataclass(frozen=True)
class StoredResult:
    question: str
    reading: str
    operations: tuple[Operation, ...]
    row_counts: tuple[int, ...]
    step_columns: tuple[list[str], ...]
    columns: tuple[Column, ...]
    rows: tuple[Row, ...]
    verdict: bool | None
    record: Record
    parameters: dict[str, Parameter]


def read_results(path: Path) -> list[StoredResult]:
    """One result, or the several of one `run`."""
    text = read_text(path, "result", limits.TABLE_FILE_BYTES).text
    try:
        document = msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise Problem(f"{path} is not JSON ({error}).", _HINT) from None
    if isinstance(document, list) and document:
        return [_result(each, f"{path}, result {n}") for n, each in enumerate(document, 1)]
    return [_result(document, str(path))]


def _result(document: Any, name: str) -> StoredResult:
    if not isinstance(document, dict) or type(document.get("version")) is not int:
        raise Problem(f"{name} is not a result of Beanchain's.", _HINT)
    if document["version"] != 1:
        raise Problem(f"{name} is in a format other than 1.", "Upgrade Beanchain.")
    if document.get("status") != "answered" or not document.get("record"):
        raise Problem(f"{name} holds no answer that can be replayed.", _HINT)
    result = converted(document, _Result, name)
    columns = tuple(Column(column.name, column.type) for column in result.answer.columns)
    try:
        rows = tuple(
            tuple(_cell(cell, column.type) for cell, column in zip(row, columns, strict=True))
            for row in result.answer.rows
        )
        parameters = {key: _parameter(text) for key, text in result.record.parameters.items()}
    except (ValueError, ArithmeticError, msgspec.ValidationError):
        raise Problem(f"{name} has a value that does not fit its type.", _HINT) from None
    steps = enumerate(result.steps, 1)
    return StoredResult(
        question=result.question,
        reading=result.reading,
        operations=tuple(
            read_operation(s.args | {"op": s.op}, f"{name}, step {n}") for n, s in steps
        ),
        row_counts=tuple(step.row_count for step in result.steps),
        step_columns=tuple([column.name for column in step.columns] for step in result.steps),
        columns=columns,
        rows=rows,
        verdict=result.answer.verdict,
        record=result.record,
        parameters=parameters,
    )


def _cell(value: Any, kind: ColumnType) -> Cell:
    types = {"text": str, "date": date, "integer": int, "decimal": Decimal, "boolean": bool}
    cell: Cell = None if value is None else msgspec.convert(value, types.get(kind, list[str]))
    return _bounded(cell) if isinstance(cell, Decimal) else cell


def _bounded(number: Decimal) -> Decimal:
    if not number.is_finite() or abs(number.adjusted()) > 40:
        raise ValueError(number)
    return number


def _parameter(text: str) -> Parameter:
    """The reverse of `written`."""
    if text.startswith("'"):
        return text[1:-1].replace("''", "'")
    if text.startswith("DATE '"):
        return date.fromisoformat(text[6:-1])
    if text in ("True", "False"):
        return text == "True"
    return _bounded(Decimal(text)) if "." in text else int(_bounded(Decimal(text)))
