"""Operations from plain data, with errors that name the key and what was expected."""

import re
from collections.abc import Mapping
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from beanchain.errors import Problem, nearest
from beanchain.ops import OPERATIONS, Operation

T = TypeVar("T")
_TYPE_WORDS = {
    "str": "a text",
    "int": "a whole number",
    "bool": "true or false",
    "array": "a list",
    "object": "a table of keys",
    "decimal": "a decimal",
    "decimal.Decimal": "a decimal",
}


def read_operation(data: object, where: str) -> Operation:
    """`where` begins the error's sentence: "chain.toml, step 2"."""
    names = f"The operations are: {', '.join(OPERATIONS)}."
    if not isinstance(data, Mapping) or not isinstance(name := data.get("op"), str):
        raise Problem(f'{where}: the key "op" must name an operation.', names)
    if name not in OPERATIONS:
        near = f'Did you mean "{nearest(name, OPERATIONS, 1)[0]}"? '
        raise Problem(f'{where}: there is no operation "{name}".', near + names)
    return converted(data, OPERATIONS[name], f"{where} ({name})")


def converted(data: object, kind: type[T], where: str) -> T:
    try:
        return msgspec.convert(data, kind)
    except msgspec.ValidationError as error:
        raise _explained(str(error), inspect.type_info(kind), data, where) from None
    except UnicodeError:
        raise Problem(f"{where}: a text is not Unicode.", "Mend it.") from None


def _explained(message: str, kind: inspect.Type, data: object, where: str) -> Problem:
    said, _, path = message.partition(" - at `")
    path = path.partition("$")[2].strip("`.")
    tags: list[str] = []  # of the nodes that may stand where the mistake is
    for part in re.findall(r"\w+|\[[^]]*\]", path):
        tags = [str(node.tag) for node in _members(kind) if getattr(node, "tag_field", "") == part]
        kind, data = _child(_fitting(kind, data), part), _item(data, part)
    kind = _fitting(kind, data)
    key = re.sub(r"\[(\d+)\]", lambda index: f" {int(index[1]) + 1}", path).replace(".", ": ")
    place = f'{where}, in "{key}"' if key else where
    keys = [field.encode_name for field in getattr(kind, "fields", ())]
    listed = f"The keys are: {', '.join(keys)}."
    if found := re.fullmatch(r"Object contains unknown field `(.*)`", said, re.DOTALL):
        near = "".join(f'Did you mean "{name}"? ' for name in nearest(found[1], keys, 1))
        return Problem(f'{place}: there is no key "{found[1]}".', near + listed)
    if found := re.fullmatch(r"Object missing required field `(.*)`", said):
        return Problem(f'{place}: the key "{found[1]}" is missing.', listed)
    if values := ", ".join(tags or _values(kind)):
        return Problem(f"{place}: expected one of {values}.", "Write one of them.")
    said = re.sub(r"`([\w.]+)(?: \| null)?`", lambda m: _TYPE_WORDS.get(m[1], m[1]), said)
    return Problem(f"{place}: {said[0].lower()}{said[1:]}.", "Mend that value.")


def _members(kind: Any) -> tuple[Any, ...]:
    """The types that it may be, without its description."""
    if isinstance(kind, inspect.Metadata):
        return _members(kind.type)
    if isinstance(kind, inspect.UnionType):
        return tuple(member for each in kind.types for member in _members(each))
    return (kind,)


def _fitting(kind: Any, data: object) -> Any:
    """The type whose tag the data has; else the first, which is never an optional one's None."""
    members = _members(kind)
    tagged = (member for member in members if getattr(member, "tag", None))
    return next((m for m in tagged if _item(data, m.tag_field) == m.tag), members[0])


def _values(kind: Any) -> list[str]:
    if isinstance(kind, inspect.EnumType):
        return [str(member.value) for member in kind.cls]
    return list(map(str, kind.values)) if isinstance(kind, inspect.LiteralType) else []


def _item(data: object, part: str) -> object:
    if isinstance(data, list) and part[1:-1].isdecimal():
        return data[int(part[1:-1])]
    return data.get(part) if isinstance(data, Mapping) else None


def _child(kind: Any, part: str) -> Any:
    if part.startswith("["):
        return getattr(kind, "item_type", None) or getattr(kind, "value_type", None)
    return next((f.type for f in getattr(kind, "fields", ()) if f.encode_name == part), None)
