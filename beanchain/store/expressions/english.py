"""A tree as words, so that a trail can be checked without knowing SQL."""

from decimal import Decimal

from beanchain.store.expressions.functions import FUNCTIONS
from beanchain.store.expressions.tree import Call, Days, Name, Node, Value

_BINDING = {"or": 1, "and": 2, "+": 4, "-": 4, "*": 5, "/": 5}
_MOST_LISTED = 6
_OPPOSITES = {
    "there is no ": "there is a ",
    " is one of ": " is none of ",
    " is ": " is not ",
    " mentions ": " does not mention ",
    " contains ": " does not contain ",
    " starts with ": " does not start with ",
}


def in_english(node: Node) -> str:
    match node:
        case Name(column):
            return column.replace("other.", "its ")
        case Days(_, period):
            return str(period)
        case Value(None):
            return "nothing"
        case Value(str(text)):
            return text if ":" in text and " " not in text else f'"{text}"'
        case Value(value):
            return f"{value:f}" if isinstance(value, Decimal) else str(value).lower()
    return _idiom(node) or _plain(node)


def _idiom(call: Call) -> str | None:
    """The shorter way in which a bookkeeper would say it, if there is one."""
    match call.function, call.arguments:
        case "=", (Name("kind"), Value(str(kind))):
            return kind
        case "in", (Name("kind"), *kinds):
            return " and ".join(in_english(kind).strip('"') for kind in kinds)
        case "contains", (Name("tags"), Value(tag)):
            return f"tagged #{tag}"
        case "contains", (Name("links"), Value(link)):
            return f"linked ^{link}"
        case "item", (Name("meta"), Value(key)):
            return str(key)
        case "during", (column, Days(_, period)):
            name = "dated" if column == Name("date") else in_english(column)
            return f"{name} {period}"
        case "first_day", (Days(_, period),):
            return str(period.start or "the beginning")
        case "last_day", (Days(_, period),):
            return str(period.end or "the end")
        case "period", (column, Value(str(grain))):
            return f"the {grain.replace('_', ' ')} of {in_english(column)}"
        case "not", (Call() as inner,):
            return _negated(inner)
        case "case", (*pairs, otherwise):
            said = [
                f"{in_english(then)} if {in_english(when)}"
                for when, then in zip(pairs[::2], pairs[1::2], strict=True)
            ]
            return ", ".join([*said, f"else {in_english(otherwise)}"])
    return None


def _negated(inner: Call) -> str:
    said = in_english(inner)
    template = "" if _idiom(inner) else FUNCTIONS[inner.function].english
    for plain, opposite in _OPPOSITES.items():
        if plain in template:
            return _filled(template.replace(plain, opposite), inner)
    return f"not ({said})" if inner.function in ("and", "or", "not") else f"not {said}"


def _plain(call: Call) -> str:
    if call.function in ("and", "or"):
        return f" {call.function} ".join(_operands(call))
    return _filled(FUNCTIONS[call.function].english or call.function + "({all})", call)


def _filled(template: str, call: Call) -> str:
    said = _operands(call)
    return template.format(*said, all=_listed(said), rest=_listed(said[1:]))


def _operands(call: Call) -> list[str]:
    """Each argument, in brackets where it would otherwise read as something else."""
    mine = _BINDING.get(call.function, 3 if FUNCTIONS[call.function].returns == "boolean" else 6)
    said = []
    for index, argument in enumerate(call.arguments):
        inner = argument.function if isinstance(argument, Call) else ""
        binding = 0 if inner == "case" else _BINDING.get(inner, 9)
        loose = binding < mine or (binding == mine and index > 0 and mine > 2)
        said.append(f"({in_english(argument)})" if loose else in_english(argument))
    return said


def _listed(items: list[str]) -> str:
    if len(items) <= _MOST_LISTED:
        return ", ".join(items)
    return f"{', '.join(items[: _MOST_LISTED - 1])} and {len(items) - _MOST_LISTED + 1} more"
