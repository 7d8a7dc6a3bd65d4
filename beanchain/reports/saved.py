"""A chain file: its parts, and the reading of it."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any, Literal

from msgspec import Struct

from beanchain import limits
from beanchain.chain import Claim
from beanchain.errors import Problem
from beanchain.ops import Operation
from beanchain.ops.reading import converted, read_operation

VERSION = 1
Value = str | int | Decimal | date | bool


class Alert(Struct, frozen=True, forbid_unknown_fields=True):
    """Fires when any, all or none of the answer's rows meet a condition."""

    where: str | None = None
    rows: Literal["any", "all", "none", "not all"] = "any"
    message: str = ""


class _File(Struct, frozen=True, forbid_unknown_fields=True):
    version: int
    steps: list[Any]
    question: str = ""
    reading: str = ""
    assumptions: list[str] = []
    zero_if_empty: bool = False
    parameters: dict[str, Any] = {}
    claim: Claim | None = None
    alert: Alert | None = None


@dataclass(frozen=True)
class SavedChain:
    name: str  # its path, or a ready-made chain's name
    steps: tuple[Operation, ...]
    parameters: Mapping[str, Value]
    question: str = ""
    reading: str = ""  # {name} stands for a parameter, or for the days of a period
    assumptions: tuple[str, ...] = ()
    zero_if_empty: bool = False
    claim: Claim | None = None
    alert: Alert | None = None


def read_chain(text: str, name: str) -> SavedChain:
    file = converted(_document(text, name), _File, name)
    if not 0 < len(file.steps) <= limits.CHAIN_STEPS:
        reason = f"{name} has {len(file.steps):,} steps; a chain has 1 to {limits.CHAIN_STEPS}."
        raise Problem(reason, "Each begins with a line [[steps]].")
    for key, value in file.parameters.items():
        if not key.isidentifier() or not is_value(value):
            reason = f'{name}: the parameter "{key}" is not a plain name with a plain value.'
            raise Problem(reason, "Give a text, a number, a date, true or false.")
    return SavedChain(
        name=name,
        steps=tuple(read_operation(s, f"{name}, step {n}") for n, s in enumerate(file.steps, 1)),
        parameters=file.parameters,
        question=file.question,
        reading=file.reading,
        assumptions=tuple(file.assumptions),
        zero_if_empty=file.zero_if_empty,
        claim=file.claim,
        alert=file.alert,
    )


def is_value(value: object) -> bool:
    """Whether an expression can hold it."""
    if isinstance(value, Decimal | int):
        return Decimal(value).is_finite() and abs(Decimal(value).adjusted()) < 20
    return type(value) in (str, date)


def _document(text: str, name: str) -> dict[str, Any]:
    try:
        document = tomllib.loads(re.sub(r"\r\n?", "\n", text), parse_float=Decimal)
    except (ValueError, ArithmeticError, RecursionError) as error:
        said = error if isinstance(error, tomllib.TOMLDecodeError) else "a value is too large"
        hint = "Mend it, or make one with: beanchain ask QUESTION --save FILE"
        raise Problem(f"{name} is not a chain in TOML: {said}.", hint) from None
    version = document.get("version")
    if type(version) is not int or version < 1:
        raise Problem(
            f"{name} has no format version.", f"Begin it, without quotes: version = {VERSION}"
        )
    if version > VERSION:
        reason = f"{name} is in a newer format than {VERSION}, the last that this Beanchain reads."
        raise Problem(reason, "Upgrade Beanchain.")
    return document
