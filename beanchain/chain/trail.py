"""The record of a run: everything that any format shows."""

from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING, Literal

from beanchain.ops import Operation
from beanchain.store import Column, Row, Table

if TYPE_CHECKING:
    from beanchain.chain.planner import Claim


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
    preview: tuple[Row, ...]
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


@dataclass(frozen=True)
class Answer:
    text: str
    columns: tuple[Column, ...]
    rows: tuple[Row, ...]
    verdict: bool | None = None


@dataclass(frozen=True)
class Usage:
    """What a model was asked for."""

    model: str
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    seconds: float = 0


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
    claim: "Claim | None" = None
    reason: str = ""  # why it was declined, or failed
    hint: str = ""
    attention: bool = False  # answered, but with load errors, a difference or an alert: exit 4
    usage: Usage | None = None
