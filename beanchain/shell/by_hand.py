"""An operation as a person types it: a short form for the common ones, or its arguments in full."""

import re
import tomllib
from collections.abc import Callable
from typing import Any

import msgspec

from beanchain.errors import Misuse
from beanchain.ops import OPERATIONS, Operation

Arguments = dict[str, Any]


def read_operation(name: str, text: str) -> Operation:
    short = _SHORT_FORMS.get(name)
    arguments = short[1](text) if short and not text.startswith("{") else _in_full(text)
    if not text or arguments is None:
        raise Misuse(f"Cannot read that as {name}.", f"Write: {usage_of(name)}")
    try:
        return msgspec.convert({**arguments, "op": name}, OPERATIONS[name])
    except msgspec.ValidationError as error:
        raise Misuse(f"{name}: {error}.", f"Write: {usage_of(name)}") from None


def usage_of(name: str) -> str:
    if name in _SHORT_FORMS:
        return f".{name} {_SHORT_FORMS[name][0]}"
    fields = msgspec.structs.fields(OPERATIONS[name])
    needed = [field for field in fields if field.required] or fields[:1]
    return f".{name} " + ", ".join(f"{field.encode_name} = …" for field in needed)


def _in_full(text: str) -> Arguments | None:
    """As in a saved chain, on one line; or as in a JSON result."""
    try:
        table = text if text.startswith("{") else f"{{{text}}}"
        arguments: Arguments = tomllib.loads(f"step = {table}")["step"]
    except tomllib.TOMLDecodeError:
        try:
            return msgspec.json.decode(text, type=dict[str, Any])
        except msgspec.DecodeError:
            return None
    return arguments


def _items(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


def _add_column(text: str) -> Arguments | None:
    found = re.fullmatch(r"(\w+)\s*=\s*(.+)", text)
    return {"name": found[1], "expression": found[2]} if found else None


def _group_by(text: str) -> Arguments | None:
    keys, _, computed = text.partition(":")
    aggregates = []
    for item in _items(computed) or ["count"]:
        if not (found := re.fullmatch(r"(\w+)(?:\s+(?:of\s+)?(.+?))??(?:\s+as\s+(\w+))?", item)):
            return None
        function, of, name = found.groups()
        aggregates.append({"name": name or function, "function": function, "of": of})
    return {"by": _items(keys), "aggregates": aggregates}


def _sort_by(text: str) -> Arguments | None:
    cut = re.search(r",?\s+limit\s+(\d{1,9})$", text, re.IGNORECASE)
    keys = [
        {
            "column": re.sub(r"(?i)\s+(asc|desc)$", "", item),
            "descending": bool(re.search(r"(?i)\sdesc$", item)),
        }
        for item in _items(text[: cut.start()] if cut else text)
    ]
    return {"keys": keys, "limit": int(cut[1]) if cut else None}


_SHORT_FORMS: dict[str, tuple[str, Callable[[str], Arguments | None]]] = {
    "select_row": ("CONDITION", lambda text: {"where": text}),
    "select_column": ("COLUMN, …", lambda text: {"columns": _items(text)}),
    "add_column": ("NAME = EXPRESSION", _add_column),
    "group_by": ("COLUMN, …: sum COLUMN [as NAME], count, …", _group_by),
    "sort_by": ("COLUMN [desc], … [limit N]", _sort_by),
}
