"""A question as JSON values, and back."""

from typing import Any

import msgspec

from beanchain.errors import Problem
from beanchain.query.tree import Question, rebuilt

_HINT = "The manual's page on queries has each type with its keys."


def to_json(question: Question) -> dict[str, Any]:
    tree: dict[str, Any] = msgspec.to_builtins(rebuilt(question, _with_its_own_defaults))
    return tree


def _with_its_own_defaults(node: msgspec.Struct) -> msgspec.Struct:
    """msgspec leaves a default out only if it is the very same object."""
    pairs = zip(reversed(node.__struct_fields__), reversed(node.__struct_defaults__), strict=False)
    same = {name: default for name, default in pairs if getattr(node, name) == default}
    return msgspec.structs.replace(node, **same)


def from_json(tree: object, where: str = "The query") -> Question:
    try:
        question: Question = msgspec.convert(tree, Question)
    except (msgspec.ValidationError, RecursionError) as error:
        raise Problem(f"{where} has a mistake: {error}.", _HINT) from None
    return question


def json_schema() -> dict[str, Any]:
    encoded = msgspec.json.encode(msgspec.json.schema(Question))  # its defaults hold tuples
    return msgspec.json.decode(encoded, type=dict[str, Any])
