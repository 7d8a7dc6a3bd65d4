"""The four kinds of node in an expression."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal

from msgspec import Struct

from beanchain.periods import Period


class Name(Struct, frozen=True):
    """A column. In a join, the other table's are `other.NAME`."""

    column: str


class Value(Struct, frozen=True):
    value: str | int | Decimal | date | bool | None


class Days(Struct, frozen=True):
    """A period as it was written, and the days that it means today."""

    phrase: str
    period: Period


class Call(Struct, frozen=True):
    """A function or an operator: a key of `FUNCTIONS`."""

    function: str
    arguments: tuple["Node", ...]


Node = Name | Value | Days | Call


def walk(node: Node) -> Iterator[Node]:
    yield node
    if isinstance(node, Call):
        for argument in node.arguments:
            yield from walk(argument)


def written(value: str | int | Decimal | date) -> str:
    """A value as it is written in an expression."""
    if isinstance(value, str):
        return "'" + value.replace("'", "''") + "'"
    if isinstance(value, date):
        return f"DATE '{value}'"
    return f"{value:f}" if isinstance(value, Decimal) else str(value)
