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
from beanchain.query.statements import Layout
from beanchain.saved_chains.templates import question_of
from beanchain.settings import YearStart

VERSION = 2
_LAYOUT_BY_FORMAT = "$layout_by_format"  # as a parameter's value: each run chooses
Value = str | int | Decimal | date | bool


class Alert(Struct, frozen=True, forbid_unknown_fields=True):
    """Fires when any, all or none of the answer's rows meet a condition."""

    where: str | None = None
    rows: Literal["any", "all", "none", "not all"] = "any"
    message: str = ""


class _File(Struct, frozen=True, forbid_unknown_fields=True):
    version: int
    steps: list[Any] = []
    question: str = ""
    reading: str = ""
    assumptions: list[str] = []
    zero_if_empty: bool = False
    parameters: dict[str, Any] = {}
    claim: Claim | None = None
    alert: Alert | None = None
    query: dict[str, Any] | None = None
    fiscal_year_start: YearStart | None = None
    date_order: Literal["mdy", "dmy"] | None = None


@dataclass(frozen=True)
class SavedChain:
    """It has either steps or a query."""

    name: str  # its path, or a ready-made chain's name
    steps: tuple[Operation, ...]
    parameters: Mapping[str, Value]
    question: str = ""
    reading: str = ""  # {name} stands for a parameter, or for the days of a period
    assumptions: tuple[str, ...] = ()
    zero_if_empty: bool = False
    claim: Claim | None = None
    alert: Alert | None = None
    query: Mapping[str, Any] | None = None  # see `templates`
    fiscal_year_start: int | str | None = None
    date_order: Literal["mdy", "dmy"] | None = None


def read_chain(text: str, name: str) -> SavedChain:
    document = _document(text, name)
    if document["version"] == 1:
        _refuse_later_keys(document, name)
    file = converted(document, _File, name)
    for key, value in file.parameters.items():
        if not key.isidentifier() or not is_value(value):
            reason = f'{name}: the parameter "{key}" is not a plain name with a plain value.'
            raise Problem(reason, "Give a text, a number, a date, true or false.")
    if file.query is not None:
        _check_query(file, file.query, name)
    elif not 0 < len(file.steps) <= limits.CHAIN_STEPS:
        reason = f"{name} has {len(file.steps):,} steps; a chain has 1 to {limits.CHAIN_STEPS}."
        raise Problem(reason, "Each begins with a line [[steps]]. Or give a [query].")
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
        query=file.query,
        fiscal_year_start=file.fiscal_year_start,
        date_order=file.date_order,
    )


def _refuse_later_keys(document: Mapping[str, Any], name: str) -> None:
    for key in ("query", "fiscal_year_start", "date_order"):
        if key in document:
            raise Problem(f'{name}: version 1 has no key "{key}".', "Begin it with: version = 2")


def _check_query(file: _File, query: Mapping[str, Any], name: str) -> None:
    for key in ("steps", "claim", "zero_if_empty"):
        if getattr(file, key):
            reason = f'{name}: "{key}" does not go with a [query], which decides that itself.'
            raise Problem(reason, "Leave one of them out.")
    question_of(query, with_layout(file.parameters, "tree"), name)


def with_layout(values: Mapping[str, Value], layout: Layout) -> dict[str, Value]:
    return {name: layout if v == _LAYOUT_BY_FORMAT else v for name, v in values.items()}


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
