"""An expression as a sum of columns, each times a factor: how a figure is traced to postings."""

from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from beanchain.store.expressions.money import Compiled
from beanchain.store.expressions.tree import Call, Name, Node, Value, walk

_ZERO, _ONE = Value(0), Value(1)


class Addend(Struct, frozen=True):
    column: str
    factor: Node = _ONE
    weights: tuple[str, ...] = ()  # the other columns that it is multiplied or divided by
    rounded: bool = False


Addends = list[Addend] | None
Compile = Callable[[Node], Compiled]


def addends(node: Node, compiled: Compile) -> Addends:
    """None if it is no such sum, as a ratio or a sum with a constant is not."""
    match node:
        case Name(column) if compiled(node).type in ("decimal", "integer"):
            return [Addend(column)]
        case Value(0 | None):
            return []
        case Call(function, arguments) if parts := _parts(function, arguments, compiled):
            found: list[Addend] = []
            for part, change in parts:
                if (inner := addends(part, compiled)) is None:
                    return None
                found += map(change, inner)
            return found
    return None


Change = Callable[[Addend], Addend]


def _parts(
    function: str, arguments: tuple[Node, ...], compiled: Compile
) -> list[tuple[Node, Change]]:
    """The arguments that add up to the call, each with what the call does to it."""
    first, last = arguments[0], arguments[-1]
    match function:
        case "+" | "as decimal":
            return [(argument, _times(_ONE)) for argument in arguments]
        case "-":
            return [(first, _times(_ONE)), (last, _times(Value(-1)))]
        case "negate":
            return [(first, _times(Value(-1)))]
        case "abs":
            return [(first, _times(Call("sign", (first,))))]
        case "round" | "round_money":
            return [(first, lambda addend: replace(addend, rounded=True))]
        case "*":
            amount, weight = sorted((first, last), key=lambda n: _rank(n, arguments, compiled))
            return [(amount, _weighted("*", weight))]
        case "/" if not compiled(last).unit:
            return [(first, _weighted("/", last))]
        case "case":
            return _branches(list(arguments[:-1:2]), [*arguments[1::2], last])
        case "coalesce":
            tests = [Call("not", (Call("is null", (value,)),)) for value in arguments[:-1]]
            return _branches(list(tests), list(arguments))
        case "least" | "greatest":
            whole = Call(function, arguments)
            return _branches([Call("=", (v, whole)) for v in arguments[:-1]], list(arguments))
    return []


def _rank(operand: Node, both: tuple[Node, ...], compiled: Compile) -> tuple[bool, bool, bool]:
    """Of a product's operands, the amount comes first: money, and units before their price."""
    unit = compiled(operand).unit
    return unit is None, unit == compiled(Call("*", both)).unit, not _columns(operand)


def _columns(node: Node) -> tuple[str, ...]:
    return tuple(part.column for part in walk(node) if isinstance(part, Name))


def _times(factor: Node) -> Change:
    def change(addend: Addend) -> Addend:
        if _ONE in (factor, addend.factor):
            return replace(addend, factor=addend.factor if factor == _ONE else factor)
        return replace(addend, factor=Call("*", (addend.factor, factor)))

    return change


def _weighted(operator: str, weight: Node) -> Change:
    return lambda addend: replace(
        addend,
        factor=Call(operator, (addend.factor, weight)),
        weights=(*addend.weights, *_columns(weight)),
    )


def _branches(tests: list[Node], values: list[Node]) -> list[tuple[Node, Change]]:
    """Each value counts in the rows where its test is the first to hold; the last has none."""
    parts = []
    for chosen, value in enumerate(values):
        flags = [_ONE if index == chosen else _ZERO for index in range(len(values))]
        pairs = [part for pair in zip(tests, flags, strict=False) for part in pair]
        parts.append((value, _times(Call("case", (*pairs, flags[-1])) if tests else _ONE)))
    return parts
