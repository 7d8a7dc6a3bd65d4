"""Files of cases: a question on a ledger, or a statement to reconcile, and the answers that fit."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from beanchain.decoding import read_text
from beanchain.errors import Misuse, Problem, nearest

STATEMENT = "statement"  # the table that a case with an `account` reconciles
_FORMAT = "docs/accuracy.md describes the format."
Digits = Annotated[str, Meta(pattern=r"^[-+]?\d+(\.\d+)?$")]


class Number(Struct, frozen=True, omit_defaults=True):
    n: Digits
    within: Digits | None = None

    @property
    def tolerance(self) -> Decimal:
        """Half a unit of the last place, and a hair more for a tie that was rounded either way."""
        places = max(2, len(self.n.partition(".")[2]))
        return Decimal(self.within) if self.within else Decimal("0.51").scaleb(-places)


Cell = str | Number


class Expected(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    rows: tuple[tuple[Cell, ...], ...] | None = None
    ordered: bool = False
    cells: tuple[Cell, ...] | None = None
    verdict: bool | None = None
    decline: bool = False

    def __post_init__(self) -> None:
        given = [self.rows, self.cells, self.verdict, self.decline or None]
        if sum(each is not None for each in given) != 1:
            raise ValueError("Expected one of `rows`, `cells`, `verdict` and `decline`")


class Case(Struct, frozen=True, kw_only=True, omit_defaults=True):
    id: str
    ledger: str
    today: date
    family: str = "other"
    question: str
    tables: dict[str, str] = {}
    account: str = ""  # with one, the statement is reconciled, and the question is only a title
    unlike: str = ""  # with such a question, any answer is right but one from the same query
    accept: Annotated[tuple[Expected, ...], Meta(min_length=1)]

    @property
    def refusable(self) -> bool:
        return any(expected.decline for expected in self.accept)


def read_cases(paths: Sequence[Path], only: Sequence[str] = ()) -> list[Case]:
    """The cases of all the files, with paths that hold from the working folder."""
    cases = [_placed(case, path) for path in paths for case in _read(path)]
    if not cases:
        raise Problem(f"There is no case in {', '.join(map(str, paths))}.", _FORMAT)
    [(commonest, count)] = Counter(case.id for case in cases).most_common(1)
    if count > 1:
        raise Problem(f'{count} cases have the id "{commonest}".', "Give each its own.")
    chosen = {case.id for name in only for case in _named(cases, name)}
    return [case for case in cases if not only or case.id in chosen]


def _named(cases: list[Case], name: str) -> list[Case]:
    found = [case for case in cases if case.id == name]
    found = found or [c for c in cases if c.family == name or c.id.startswith(name)]
    if not found:
        near = nearest(name, dict.fromkeys(n for case in cases for n in (case.family, case.id)))
        raise Misuse(f'No family or id is "{name}".', f"Nearest: {', '.join(near)}.")
    return found


def _read(path: Path) -> Iterator[Case]:
    text, place = read_text(path, "file of cases").text, str(path)
    try:
        if text.lstrip().startswith("["):
            for each in msgspec.json.decode(text, type=list[dict[str, object]]):
                asks = "statement" not in each
                yield (
                    msgspec.convert(each, Case)
                    if asks
                    else msgspec.convert(each, _Statement).case()
                )
            return
        for number, line in enumerate(re.split("\r\n?|\n", text), 1):
            place = f"{path}:{number}"
            if line.strip():
                yield msgspec.json.decode(line, type=Case)
    except msgspec.DecodeError as error:
        raise Problem(f"{place} is not a case: {error}.", _FORMAT) from None


def _placed(case: Case, file: Path) -> Case:
    ledger = str(file.parent / case.ledger)
    tables = {name: str(file.parent / path) for name, path in case.tables.items()}
    for path in (ledger, *tables.values()):
        if not Path(path).is_file():
            reason = f"Case {case.id} names {path}, and there is no such file."
            raise Problem(reason, f"Write paths relative to {file}.")
    return replace(case, ledger=ledger, tables=tables)


class _Line(Struct):
    date: date
    amount: Digits

    def cells(self) -> tuple[Cell, ...]:
        return self.date.isoformat(), Number(self.amount)


class _Pair(Struct):
    statement: _Line
    ledger: _Line

    def cells(self) -> tuple[Cell, ...]:
        return *self.statement.cells(), *self.ledger.cells()


class _Period(Struct):
    to: date


class _Statement(Struct):
    """What reconciling a statement must find."""

    statement: str
    ledger: str
    account: str
    period: _Period
    matched_rows: int
    only_in_statement: list[_Line] = []
    only_in_ledger: list[_Line] = []
    amount_mismatches: list[_Pair] = []
    same_amount_matches: list[_Pair] = []

    def case(self) -> Case:
        rows = (
            *(("only_in_statement", *line.cells()) for line in self.only_in_statement),
            *(("only_in_ledger", *line.cells()) for line in self.only_in_ledger),
            *(("amount_differs", *pair.cells()) for pair in self.amount_mismatches),
            *(("matched", *pair.cells()) for pair in self.same_amount_matches),
            *[("matched",)] * (self.matched_rows - len(self.same_amount_matches)),
        )
        return Case(
            id=self.statement,
            ledger=self.ledger,
            today=self.period.to,
            family="reconcile",
            question="reconcile",
            tables={STATEMENT: self.statement},
            account=self.account,
            accept=(Expected(rows=rows),),
        )
