"""The four kinds of node in an expression."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from beanchain.periods import Period


@dataclass(frozen=True)
class Name:
    """A column. In a join, the other table's are `other.NAME`."""

    column: str


@dataclass(frozen=True)
class Value:
    value: str | int | Decimal | date | bool | None


@dataclass(frozen=True)
class Days:
    """A period as it was written, and the days that it means today."""

    phrase: str
    period: Period


@dataclass(frozen=True)
class Call:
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
