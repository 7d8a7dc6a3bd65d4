"""What one kind of variant does to a ledger, to the cases on it and to their statements."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from random import Random

from msgspec.structs import replace

from beanchain.evaluate.cases import Case, Cell, Expected
from beanchain.evaluate.variants.books import Books, Edit
from beanchain.evaluate.variants.sheet import Sheet

Rewording = Callable[[str, Random], str | None]


@dataclass(frozen=True)
class Change:
    """What is not given stays as it is. A function returns None where the change is not fair."""

    ledger: Mapping[str, str] | Mapping[str, bytes] | None = None
    case: Callable[[Case, Random], Case | None] | None = None
    sheet: Callable[[Sheet, Random], Sheet | None] | None = None
    may_unbalance: bool = False  # then a ledger that gains a load error is not used


Kind = Callable[[Books, Random], Change]


def of_question(reword: Rewording) -> Change:
    def case(original: Case, chance: Random) -> Case | None:
        question = None if original.account else reword(original.question, chance)
        return None if question is None else replace(original, question=question)

    return Change(case=case)


def everywhere(case: Case, edit: Edit) -> Case:
    """The same edit to the question and to each text of the answer."""
    accept = tuple(
        with_cells(expected, lambda cell: edit(cell) if isinstance(cell, str) else cell)
        for expected in case.accept
    )
    if case.account:
        return replace(case, account=edit(case.account), accept=accept)
    return replace(case, question=edit(case.question), accept=accept)


def with_cells(expected: Expected, edit: Callable[[Cell], Cell]) -> Expected:
    rows = expected.rows and tuple(tuple(map(edit, row)) for row in expected.rows)
    return replace(expected, rows=rows, cells=expected.cells and tuple(map(edit, expected.cells)))
