"""Text to a tree, by way of DuckDB's own parser. Anything unlisted is refused by name."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Any

from beanchain import limits
from beanchain.errors import Problem, nearest
from beanchain.periods import Calendar, Period, read_period
from beanchain.store.database import Database
from beanchain.store.expressions.functions import FUNCTIONS, LISTED
from beanchain.store.expressions.tree import Call, Days, Name, Node, Value
from beanchain.store.quoting import literal

Json = dict[str, Any]
_ALLOWED = "An expression has columns, values, operators, CASE and the listed functions."
_BY_TYPE = {
    "CONJUNCTION_AND": "and",
    "CONJUNCTION_OR": "or",
    "OPERATOR_NOT": "not",
    "OPERATOR_IS_NULL": "is null",
    "OPERATOR_IS_NOT_NULL": "!is null",
    "OPERATOR_COALESCE": "coalesce",
    "ARRAY_EXTRACT": "item",
    "COMPARE_IN": "in",
    "COMPARE_NOT_IN": "!in",
    "COMPARE_BETWEEN": "between",
    "COMPARE_EQUAL": "=",
    "COMPARE_NOTEQUAL": "<>",
    "COMPARE_DISTINCT_FROM": "<>",
    "COMPARE_NOT_DISTINCT_FROM": "is",
    "COMPARE_LESSTHAN": "<",
    "COMPARE_GREATERTHAN": ">",
    "COMPARE_LESSTHANOREQUALTO": "<=",
    "COMPARE_GREATERTHANOREQUALTO": ">=",
}
_OTHER_NAMES = {
    "~~": "like",
    "!~~": "!like",
    "~~*": "ilike",
    "!~~*": "!ilike",
    "list_contains": "contains",
    "len": "length",
    "substr": "substring",
    "round_even": "round",
}
_CASTS = {
    name: kind
    for kind, names in {
        "text": "VARCHAR TEXT STRING",
        "date": "DATE",
        "integer": "INTEGER INT BIGINT",
        "decimal": "DECIMAL NUMERIC",
        "boolean": "BOOLEAN",
    }.items()
    for name in names.split()
}


@dataclass(frozen=True)
class Context:
    """What an expression can see besides its table."""

    database: Database
    calendar: Calendar
    places: Mapping[str, int] = field(default_factory=dict)  # each currency's usual decimals
    parameters: Mapping[str, str | int | Decimal | date | bool] = field(default_factory=dict)
    parsed: dict[str, Json] = field(default_factory=dict, repr=False)

    def parameter(self, name: str) -> str | int | Decimal | date | bool:
        if name not in self.parameters:
            raise Problem(f"The parameter ${name} has no value.", f"Give --set {name}=VALUE.")
        return self.parameters[name]

    def filled(self, words: str) -> str:
        """A period's phrase or a currency, with the value of each $parameter put in."""
        return re.sub(r"\$(\w+)", lambda found: str(self.parameter(found[1])), words)

    def days(self, words: str) -> Days:
        phrase = self.filled(words)
        if re.fullmatch(r"through \$\w+", words):  # whatever the parameter's own form
            inner = read_period(phrase.removeprefix("through "), self.calendar)
            return Days(phrase, Period(None, inner.end, note=inner.note))
        return Days(phrase, read_period(phrase, self.calendar))


def parse(text: str, context: Context) -> Node:
    """The tree of one expression, with parameters filled in and periods resolved."""
    if text not in context.parsed:
        context.parsed[text] = _syntax(text, context.database)
    return _node(context.parsed[text], context, 1)


def _syntax(text: str, database: Database) -> Json:
    if len(text) > limits.EXPRESSION_CHARACTERS:
        raise Problem(
            f"An expression is over {limits.EXPRESSION_CHARACTERS:,} characters.", "Split it."
        )
    shown = text if len(text) < 120 else text[:117] + "…"
    statement = literal("SELECT " + text.encode(errors="replace").decode())
    try:
        options = "skip_empty := true, skip_null := true"
        parsed = json.loads(database.value(f"SELECT json_serialize_sql({statement}, {options})"))
    except RecursionError:
        raise _too_deep() from None
    if parsed["error"] and "Only SELECT" not in parsed["error_message"]:
        raise Problem(f"Cannot read `{shown}`: {parsed['error_message']}.", _ALLOWED)
    if parsed["error"] or len(parsed["statements"]) != 1:
        raise Problem(f"`{shown}` holds a second statement.", _ALLOWED)
    select = parsed["statements"][0]["node"]
    extras = set(select) - {"type", "cte_map", "select_list", "from_table", "aggregate_handling"}
    items = select.get("select_list", [])
    if extras or len(items) != 1 or select["from_table"]["type"] != "EMPTY" or "alias" in items[0]:
        raise Problem(f"`{shown}` is not one expression: it has a clause or a list.", _ALLOWED)
    item: Json = items[0]
    return item


def _too_deep() -> Problem:
    return Problem(
        f"An expression is nested over {limits.EXPRESSION_DEPTH} deep.", "Split it into steps."
    )


def _node(item: Json, context: Context, depth: int) -> Node:
    if depth > limits.EXPRESSION_DEPTH:
        raise _too_deep()
    match item["class"]:
        case "COLUMN_REF":
            name = ".".join(item["column_names"])
            return Value(context.calendar.today) if name.lower() == "current_date" else Name(name)
        case "CONSTANT":
            return _constant(item["literal"])
        case "PARAMETER":
            return Value(context.parameter(item["identifier"]))
    function, children = _parts(item)
    arguments = tuple(_node(child, context, depth + 1) for child in children)
    if function.startswith("!"):
        return Call("not", (_call(function[1:], arguments, context),))
    return _call(function, arguments, context)


def _constant(constant: Json) -> Value:
    text = constant.get("text", "")
    match constant["kind"]:
        case "STRING":
            return Value(text)
        case "BOOLEAN":
            return Value(text == "true")
        case "NULL_LITERAL":
            return Value(None)
        case "INTEGER" | "NUMERIC" if abs((number := Decimal(text)).adjusted()) < 20:
            return Value(int(number) if constant["kind"] == "INTEGER" else number)
    raise Problem(f"The value {text[:40]} is not a text or a number of up to 20 digits.", _ALLOWED)


def _parts(item: Json) -> tuple[str, list[Json]]:
    """The function that a node calls, and its arguments."""
    if item["type"] in _BY_TYPE:
        named = [item[key] for key in ("left", "right", "input", "lower", "upper") if key in item]
        return _BY_TYPE[item["type"]], named or item["children"]
    if item["class"] == "CASE":
        checks = [c[key] for c in item["case_checks"] for key in ("when_expr", "then_expr")]
        return "case", [*checks, item["else_expr"]]
    if item["class"] == "CAST":
        if (name := item["type_expr"]["type_name"].upper()) not in _CASTS:
            hint = "Cast to DECIMAL, INTEGER, TEXT or DATE. To add days, write date + 30."
            raise Problem(f"A cast to {name} is not allowed.", hint)
        return f"as {_CASTS[name]}", [item["child"]]
    if item["class"] != "FUNCTION":
        what = {"SUBQUERY": "A subquery", "WINDOW": "OVER", "STAR": "*"}
        raise Problem(f"{what.get(item['class'], item['type'])} is not allowed.", _ALLOWED)
    children = [argument["expression"] for argument in item.get("arguments", [])]
    name = item["function_name"].lower()
    name = "negate" if name == "-" and len(children) == 1 else _OTHER_NAMES.get(name, name)
    if name.lstrip("!") not in FUNCTIONS or "filter" in item or item["distinct"]:
        raise _unlisted(name)
    return name, children


def _unlisted(name: str) -> Problem:
    if name in ("sum", "count", "count_star", "avg", "min", "max", "median"):
        hint = "Aggregates belong in a group_by step, or a window of add_column."
    elif name.startswith("to_"):
        hint = "For an interval, write date + 30 or add_months(date, 1)."
    else:
        hint = f"Nearest: {', '.join(LISTED[near].usage for near in nearest(name, LISTED))}."
    return Problem(f"The function {name}() is not allowed.", hint)


def _call(function: str, arguments: tuple[Node, ...], context: Context) -> Node:
    fewest, most = FUNCTIONS[function].arity
    if not fewest <= len(arguments) <= most:
        usage = FUNCTIONS[function].usage or function
        raise Problem(f"{function} does not take {len(arguments)} arguments.", f"Write {usage}.")
    match function, arguments:
        case "today", _:
            return Value(context.calendar.today)
        case "as date", (Value(str(text)),):
            return Value(parse_date(text))
        case "during" | "first_day" | "last_day", (*head, Value(str() | int() | date() as words)):
            return Call(function, (*head, context.days(str(words))))
    return Call(function, arguments)


def parse_date(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        hint = "Write it like 2025-03-31, or use during(date, 'March 2025')."
        raise Problem(f"'{text}' is not a date.", hint) from None
