"""A query as a file holds it: the tree's JSON values, with `$name` where a parameter goes."""

import re
from collections.abc import Callable, Iterator, Mapping
from datetime import date
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from beanchain.errors import Problem
from beanchain.ops.reading import converted
from beanchain.query import statements as s
from beanchain.query import tree as q
from beanchain.query.as_json import to_json
from beanchain.query.text import is_one_level
from beanchain.saved_chains.period_names import UNSAID, named_periods

_MARK = re.compile(r"\$(\$|[^\W\d]\w*)")  # "$$" is a dollar sign
_ON_ONE_DAY = q.Price | s.OnOneDay


class _Held(Struct):
    """So that a mistake's place begins with the key that the file has."""

    query: q.Question


def template_of(question: q.Question) -> tuple[dict[str, Any], dict[str, str]]:
    """The template, and the parameters that its periods have become."""
    tree = to_json(_with_a_period(question))
    parameters, forms = named_periods(_periods(tree))
    template: dict[str, Any] = _with_texts(
        tree, lambda key, text: forms[text] if key == "period" else text.replace("$", "$$")
    )
    return template, parameters


def question_of(template: Mapping[str, Any], values: Mapping[str, object], name: str) -> q.Question:
    """A text that is just `$name` takes the value as it is, so it may become a number."""

    def value_of(parameter: str, key: str) -> object:
        if parameter != "$" and parameter not in values:
            known = f"The parameters are: {', '.join(values)}." if values else "There are none."
            reason = f'{name}, in "query", at "{key}": the parameter ${parameter} has no value.'
            raise Problem(reason, f"{known} Write a dollar sign as $$.")
        return values.get(parameter, "$")

    def filled(key: str, text: str) -> object:
        if (whole := _MARK.fullmatch(text)) and key != "period":
            value = value_of(whole[1], key)
            return str(value) if isinstance(value, date) else value
        text = _MARK.sub(lambda found: str(value_of(found[1], key)), text)
        return None if key == "period" and text in UNSAID else text

    try:
        return converted({"query": _with_texts(template, filled)}, _Held, name).query
    except RecursionError:
        raise Problem(f"{name}: the query is nested too deeply.", "Simplify it.") from None


def _with_a_period(node: Any) -> Any:
    """The figures that are shown each get one. A query inside a filter keeps all its dates."""
    match node:
        case q.Verdict():
            return replace(node, figure=_with_a_period(node.figure))
        case q.Comparison():
            return replace(node, sides=tuple(map(_with_a_period, node.sides)))
        case q.Share():
            return replace(node, part=_with_a_period(node.part), whole=_with_a_period(node.whole))
    if isinstance(getattr(node, "query", None), q.Query):
        return replace(node, query=_with_a_period(node.query))
    if getattr(node, "period", "") is not None:
        return node
    one_day = is_one_level(node) if isinstance(node, q.Query) else isinstance(node, _ON_ONE_DAY)
    return replace(node, period="now" if one_day else "to date")


def _periods(data: Any) -> Iterator[str]:
    """In the order of the steps: inner questions, a query's own period, then those of filters."""
    if isinstance(data, list | tuple):
        for item in data:
            yield from _periods(item)
    elif isinstance(data, dict):
        filters = data.get("filters", ())
        yield from _periods([found for found in filters if {"query", "day"} & set(found)])
        yield from _periods(data.get("whole"))
        if "period" in data:
            yield data["period"]
        yield from _periods(list(data.values()))


def _with_texts(data: Any, change: Callable[[str, str], object], key: str = "") -> Any:
    """`change` is given each text, after the key that holds it."""
    if isinstance(data, Mapping):
        return {name: _with_texts(value, change, name) for name, value in data.items()}
    if isinstance(data, list | tuple):
        return [_with_texts(item, change, key) for item in data]
    return change(key, data) if isinstance(data, str) else data
