"""The record of a run: everything that any format shows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Any, Literal

from msgspec import Struct

from beanchain.ops import Operation
from beanchain.periods import Calendar
from beanchain.settings import YearStart
from beanchain.store import Column, Row, Table


class Claim(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """How a verdict follows from the answer: whether any, all or none of its rows meet a test."""

    rows: Literal["any", "all", "none", "not all"]
    where: str | None = None  # with none, every row meets it


@dataclass(frozen=True)
class Check:
    """What a guard found in a step that it let pass."""

    guard: str
    text: str
    level: Literal["ok", "note", "warning"] = "ok"


@dataclass(frozen=True)
class Step:
    table: Table
    operation: Operation
    source: Table
    sentence: str
    sql: str
    preview: Sequence[Row]
    checks: tuple[Check, ...] = ()

    @property
    def name(self) -> str:
        return self.table.name


@dataclass(frozen=True)
class Rejection:
    """A move that was not taken, and why."""

    after: int  # how many steps had run
    operation: Operation | None  # None when a model's reply could not be read as one
    reason: str
    hint: str
    guard: str = ""  # the guard that refused it, if one did


@dataclass(frozen=True)
class Answer:
    text: str
    columns: tuple[Column, ...]
    rows: Sequence[Row]
    verdict: bool | None = None
    displayed: "Answer | None" = None  # for people, where the ledger's display_precision rounds it


@dataclass(frozen=True)
class Exhibit:
    """A small table that is shown after the answer. `name` is its key in JSON."""

    name: str
    title: str
    columns: tuple[Column, ...]
    rows: tuple[Row, ...]


@dataclass(frozen=True)
class Usage:
    """What a model was asked for."""

    model: str
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    seconds: float = 0


@dataclass(frozen=True)
class Why:
    """The postings behind one row of the answer."""

    row: int  # from 1
    columns: tuple[Column, ...]
    rows: tuple[Row, ...]
    text: str
    notes: tuple[str, ...] = ()  # what could not be traced, and why


class Record(Struct, frozen=True, kw_only=True):
    """What a stored result needs, beside its operations, to be replayed and compared."""

    today: date
    fiscal_year_start: YearStart | None = None
    date_order: Literal["mdy", "dmy"] = "mdy"
    parameters: dict[str, str] = {}  # each written as in an expression
    claim: Claim | None = None
    zero_if_empty: bool = False
    files: dict[str, str] = {}  # the path of each table that was given beside the ledger
    given: dict[str, tuple[list[Column], list[list[Any]]]] = {}  # `Trail.given`, with its rows
    ledger: str | None = None  # the fingerprint of the ledger's files
    tables: dict[str, str] = {}  # the fingerprint of each step's table, and of each file's


@dataclass(frozen=True)
class Trail:
    status: Literal["answered", "declined", "failed"]
    question: str
    planner: str
    today: date
    reading: str = ""
    assumptions: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    steps: tuple[Step, ...] = ()
    rejections: tuple[Rejection, ...] = ()
    answer: Answer | None = None
    claim: Claim | None = None
    reason: str = ""  # why it was declined, or failed
    hint: str = ""
    suggestions: tuple[str, ...] = ()  # questions to ask in place of one that was declined
    query: Mapping[str, Any] | None = None  # the tree behind the reading, as JSON values
    attention: bool = False  # answered, but with load errors, a difference or an alert: exit 4
    usage: Usage | None = None
    exhibits: tuple[Exhibit, ...] = ()
    brief: tuple[Exhibit, ...] = ()  # shown to people in place of the answer's rows and exhibits
    zero_if_empty: bool = False
    parameters: Mapping[str, str | int | Decimal | date | bool] = field(default_factory=dict)
    calendar: Calendar | None = None
    alert: str = ""  # the message of a saved alert that fired
    bql: str = ""  # from verify: the same steps as queries for beanquery or Fava, one a line
    given: tuple[Exhibit, ...] = ()  # tables that a planner made, such as a statement's lines
    why: Why | None = None
    record: Record | None = None
