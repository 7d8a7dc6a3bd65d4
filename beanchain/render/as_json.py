"""The JSON that scripts, `verify` and scorers read. Keys may be added, and never changed."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict
from datetime import date
from decimal import Decimal
from typing import Any

import msgspec

from beanchain.chain import Answer, Rejection, Step, Trail, Why
from beanchain.render import View
from beanchain.store import Column, Row
from beanchain.store.packing import Packed

VERSION = 1
# JSON lets these stand as they are, but a terminal would obey them.
_UNSAFE = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def pieces(trails: Sequence[Trail], view: View) -> Iterator[str]:
    """One trail is an object, and several are an array of them."""
    documents = [document(trail) for trail in trails]
    return _pieces(documents[0] if len(documents) == 1 else documents)


def document(trail: Trail) -> dict[str, Any]:
    refusal = {} if trail.status == "answered" else {"reason": trail.reason, "hint": trail.hint}
    return {
        "version": VERSION,
        "status": trail.status,
        "question": trail.question,
        "planner": trail.planner,
        "today": trail.today,
        **refusal,
        **({"suggestions": trail.suggestions} if trail.status == "declined" else {}),
        "reading": trail.reading,
        "query": trail.query,
        "assumptions": trail.assumptions,
        "warnings": trail.warnings,
        "attention": trail.attention,
        "answer": _answer(trail.answer) if trail.answer else None,
        **({"alert": trail.alert} if trail.alert else {}),
        **({"bql": trail.bql} if trail.bql else {}),
        **({"why": _why(trail.why)} if trail.why else {}),
        **{exhibit.name: table(exhibit.columns, exhibit.rows) for exhibit in trail.exhibits},
        "claim": msgspec.to_builtins(trail.claim),
        "steps": [_step(step) for step in trail.steps],
        "rejections": [_rejection(rejection) for rejection in trail.rejections],
        "usage": asdict(trail.usage) if trail.usage else None,
        "record": msgspec.to_builtins(trail.record),
    }


def table(columns: Iterable[Column], rows: Sequence[Row]) -> dict[str, Any]:
    return {"columns": _columns(columns), "rows": rows}


def dumps(value: object) -> str:
    return "".join(_pieces(value))


def _pieces(value: object) -> Iterator[str]:
    for piece in _laid_out(value, ""):
        yield _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", piece)
    yield "\n"


def _answer(answer: Answer) -> dict[str, Any]:
    return {"text": answer.text, "verdict": answer.verdict, **table(answer.columns, answer.rows)}


def _why(why: Why) -> dict[str, Any]:
    return {"row": why.row, "text": why.text, "notes": why.notes, **table(why.columns, why.rows)}


def _step(step: Step) -> dict[str, Any]:
    return {
        "name": step.name,
        "op": step.operation.op_name(),
        "args": msgspec.to_builtins(step.operation),
        "sentence": step.sentence,
        "source": step.source.name,
        "source_row_count": step.source.row_count,
        "sql": step.sql,
        "row_count": step.table.row_count,
        "checks": [asdict(check) for check in step.checks],
        "columns": _columns(step.table.columns),
        "preview": step.preview,
    }


def _rejection(rejection: Rejection) -> dict[str, Any]:
    operation = rejection.operation
    return {
        "after": rejection.after,
        "op": operation.op_name() if operation else None,
        "args": msgspec.to_builtins(operation),
        "guard": rejection.guard or None,
        "reason": rejection.reason,
        "hint": rejection.hint,
    }


def _columns(columns: Iterable[Column]) -> list[dict[str, str]]:
    return [{"name": column.name, "type": column.type} for column in columns]


def _scalar(value: object) -> str:
    if isinstance(value, Decimal):
        return f"{value:f}"
    if isinstance(value, date):
        return value.isoformat()
    raise TypeError(f"{type(value).__name__} has no JSON form")


def _row(row: Row) -> str:
    """Rows are the bulk of a result, so they go through the faster encoder."""
    cells = [f"{cell:f}" if type(cell) is Decimal else cell for cell in row]
    return msgspec.json.format(msgspec.json.encode(cells), indent=0).decode()


_on_one_line = json.JSONEncoder(ensure_ascii=False, default=_scalar).encode
_ON_ONE_LINE: dict[str, Callable[[Any], str]] = {
    "rows": _row,
    "preview": _row,
    "columns": _on_one_line,
    "checks": _on_one_line,
}


def _laid_out(value: object, indent: str, key: str = "") -> Iterator[str]:
    """Indented, but with a row or a column on one line, so that it reads and diffs as a table."""
    inner = indent + "  "
    if isinstance(value, dict) and value and key not in ("args", "query"):
        for index, (name, item) in enumerate(value.items()):
            yield f"{',' if index else '{'}\n{inner}{_on_one_line(name)}: "
            yield from _laid_out(item, inner, name)
        yield f"\n{indent}}}"
    elif isinstance(value, list | tuple | Packed) and value:
        write = _ON_ONE_LINE.get(key)
        for index, item in enumerate(value):
            yield f"{',' if index else '['}\n{inner}"
            yield from [write(item)] if write else _laid_out(item, inner)
        yield f"\n{indent}]"
    else:
        yield _on_one_line(value)
