"""An expression on the postings, written in BQL."""

import re
from collections.abc import Mapping
from datetime import date
from decimal import Decimal

from beanchain.store.expressions import Call, Days, Name, Node, Value

# The columns of `postings` that beanquery has too.
POSTING_COLUMNS = {
    **{name: name for name in "date flag payee narration tags links account".split()},
    **{name: name for name in "number currency cost_number cost_currency cost_date".split()},
    "txn_id": "id",
    "kind": "root(account, 1)",
    "weight_number": "number(weight)",
    "weight_currency": "currency(weight)",
    "meta": "meta",
}
# BQL has the root's name where we have a kind: in the postings, and as a subquery's column.
KINDS = (Name(POSTING_COLUMNS["kind"]), Name("root(kind, 1)"))
_TEMPLATES = {
    **{sign: f"({{0}} {sign} {{1}})" for sign in ("+", "-", "*", "<", "<=", ">", ">=", "=")},
    **{name: f"{name}({{0}})" for name in "abs year month day lower upper leaf length".split()},
    **{name: f"{name}({{0}})" for name in ("sum", "count", "min", "max")},
    "/": "(decimal({0}) / {1})",
    "<>": "(NOT {0} = {1})",
    "not": "(NOT {0})",
    "is null": "({0} IS NULL)",
    "between": "({0} BETWEEN {1} AND {2})",
    "negate": "-({0})",
    "cut": "root({0}, {1})",
    "as text": "str({0})",
    "as date": "date({0})",
    "as integer": "int({0})",
    "as decimal": "decimal({0})",
    "among": "({0} IN ({1}))",
    "account_number": r"grepn('.*:(\d+)(?:[^\w:][^:]*)?(?::|$)', {0}, 1)",
}
_LABELS = {
    "day": "{0}",
    "month": "substr(str({0}), 0, 7)",
    "quarter": "quarter({0})",
    "year": "str(year({0}))",
}


class Inexpressible(Exception):
    """BQL has nothing for this; the argument says what."""


def in_bql(node: Node, roots: Mapping[str, str]) -> str:
    """A Name holds BQL already. `roots` are the ledger's names for the kinds of account."""
    if isinstance(node, Name):
        return node.column
    if isinstance(node, Value):
        return _literal(node.value)
    if isinstance(node, Days):
        raise Inexpressible("a period")
    if set(KINDS) & set(node.arguments) and node.function in ("=", "<>"):
        named = [_root(a, roots) for a in node.arguments]
        node = Call(node.function, tuple(named))
    if (simpler := _simpler(node)) is not None:
        return in_bql(simpler, roots)
    if (special := _special(node, roots)) is not None:
        return special
    if node.function not in _TEMPLATES:
        raise Inexpressible(node.function.upper() if node.function == "case" else node.function)
    template, parts = _TEMPLATES[node.function], [in_bql(a, roots) for a in node.arguments]
    return template.format(*(parts if template[0] == "(" else map(bare, parts)))


def bare(text: str) -> str:
    """Without the brackets that every operator comes in."""
    return text[1:-1] if text.startswith("(") else text


def _root(node: Node, roots: Mapping[str, str]) -> Node:
    return Value(roots.get(str(node.value), str(node.value))) if isinstance(node, Value) else node


def _simpler(call: Call) -> Node | None:
    """The same in terms that BQL has."""
    match call.function, call.arguments:
        case "during", (day, Days(_, period)):
            bounds = ((">=", period.start), ("<=", period.end))
            tests = tuple(Call(sign, (day, Value(end))) for sign, end in bounds if end)
            return Call("and", tests) if tests else Value(True)
        case "first_day", (Days(_, period),):
            return Value(period.start or date.min)
        case "last_day", (Days(_, period),):
            return Value(period.end or date.max)
        case "under", (account, *parents) if all(isinstance(p, Value) for p in parents):
            depths = [Value(str(getattr(p, "value", "")).count(":") + 1) for p in parents]
            cuts = [Call("cut", (account, depth)) for depth in depths]
            return Call("or", tuple(Call("=", pair) for pair in zip(cuts, parents, strict=True)))
        case "in", (value, *options):
            return Call("or", tuple(Call("=", (value, option)) for option in options))
        case "is null", (Name("payee") as payee,):
            return Call("not", (Call(">", (payee, Value(""))),))
        case "starts_with", (text, Value(str(start))):
            return Call("=", (Call("left", (text, Value(len(start)))), Value(start)))
    return None


def _special(call: Call, roots: Mapping[str, str]) -> str | None:
    def bql(node: Node) -> str:
        return in_bql(node, roots)

    match call.function, call.arguments:
        case "and" | "or", parts:
            said = list(map(bql, parts))
            joined = f" {call.function.upper()} ".join(s if " OR " in s else bare(s) for s in said)
            return f"({joined})" if len(said) > 1 else said[0]
        case "coalesce", parts:
            return f"coalesce({', '.join(map(bql, parts))})"
        case "round", (number, *places):
            return f"round({bare(bql(number))}, {bql(places[0]) if places else 0})"
        case "left", (text, Value(int(count))) if count >= 0:
            return f"substr({bql(text)}, 0, {count})"
        case "period", (day, Value(str(grain))) if grain in _LABELS:
            return _LABELS[grain].format(bql(day))
        case "item", (Name("meta"), Value(str(key))):
            return f"str(any_meta({_literal(key)}))"
        case "contains", (Name("tags" | "links") as items, item):
            return f"({bql(item)} IN {bql(items)})"
        case "mentions", (text, Value(str(words))):
            return f"({bql(text)} ~ {_literal(re.escape(words))})"
        case "case", (when, then, otherwise) if _is_number(then) and _is_number(otherwise):
            holds = f"int(coalesce({bare(bql(when))}, FALSE))"
            rest = "" if otherwise == Value(0) else f" + (1 - {holds}) * {bql(otherwise)}"
            return f"({holds} * {bql(then)}{rest})"
    return None


def _is_number(node: Node) -> bool:
    """One that is never missing: BQL has no CASE, so a branch is chosen by multiplying."""
    if isinstance(node, Call):
        arithmetic = node.function in ("negate", "abs", "+", "-", "*")
        return arithmetic and all(map(_is_number, node.arguments))
    if isinstance(node, Name):
        return node.column == "number" or node.column.startswith("number(")
    return isinstance(node, Value) and type(node.value) in (int, Decimal)


def _literal(value: object) -> str:
    if isinstance(value, str):
        if not value.isprintable():
            raise Inexpressible("a text with a control character")
        if "'" in value and '"' in value:
            raise Inexpressible("a text with both kinds of quotation mark")
        return f'"{value}"' if "'" in value else f"'{value}'"
    if isinstance(value, Decimal):
        return f"{value:f}"
    return "NULL" if value is None else str(value).upper()
