"""Whether an answer is one of those that a case accepts."""

from collections.abc import Callable, Sequence
from decimal import Decimal, InvalidOperation
from typing import Literal, TypeVar, get_args

from beanchain.chain import Answer, Trail
from beanchain.evaluate.cases import Case, Cell, Expected, Number

Outcome = Literal["right", "wrong", "declined", "crashed"]
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)
_MOST_ROWS_IN_FREE_LAYOUT = 60  # or a dump of the ledger would hold every expected cell
_ZERO = ((Number("0"),),)
Wanted = TypeVar("Wanted")
Given = TypeVar("Given")


def judge(case: Case, trail: Trail) -> Outcome:
    if trail.status == "declined":
        return "right" if case.refusable else "declined"
    if trail.answer is None:
        return "crashed"
    return "right" if any(fits(expected, trail.answer) for expected in case.accept) else "wrong"


def fits(expected: Expected, answer: Answer) -> bool:
    if expected.verdict is not None:
        return answer.verdict is expected.verdict
    if expected.cells is not None:
        shown = [column.name for column in answer.columns], *answer.rows
        small = len(answer.rows) <= _MOST_ROWS_IN_FREE_LAYOUT
        return small and _row_holds(expected.cells, [cell for row in shown for cell in row])
    if expected.rows is None:
        return False
    filled = _rows_with_a_figure(answer)
    if expected.rows == _ZERO:
        return bool(answer.rows) and not filled
    rows = answer.rows if len(answer.rows) == len(expected.rows) else filled
    if len(rows) != len(expected.rows):
        return False
    if expected.ordered:
        return all(map(_row_holds, expected.rows, rows))
    return _each_has_its_own(expected.rows, rows, _row_holds)


def _rows_with_a_figure(answer: Answer) -> Sequence[Sequence[object]]:
    figures = [i for i, c in enumerate(answer.columns) if c.type in ("decimal", "integer")]
    return [row for row in answer.rows if not figures or any(row[i] for i in figures)]


def _row_holds(wanted: Sequence[Cell], row: Sequence[object]) -> bool:
    return _each_has_its_own(wanted, row, _equals)


def _equals(wanted: Cell, cell: object) -> bool:
    if isinstance(wanted, str):
        return str(cell).lstrip("#^").casefold() == wanted.casefold()
    try:
        return abs(Decimal(str(cell)) - Decimal(wanted.n)) <= wanted.tolerance
    except InvalidOperation:
        return False


def _each_has_its_own(
    wanted: Sequence[Wanted], given: Sequence[Given], suits: Callable[[Wanted, Given], bool]
) -> bool:
    """A one-to-one matching: taking the first that suits could use up what another needs."""
    suitable = [[j for j, each in enumerate(given) if suits(one, each)] for one in wanted]
    holder: dict[int, int] = {}
    held: dict[int, int] = {}
    for newcomer in range(len(wanted)):
        reached_from: dict[int, int] = {}
        queue, free = [newcomer], None
        for i in queue:
            fresh = [j for j in suitable[i] if j not in reached_from]
            reached_from |= dict.fromkeys(fresh, i)
            if (free := next((j for j in fresh if j not in holder), None)) is not None:
                break
            queue += [holder[j] for j in fresh]
        if free is None:
            return False
        while free is not None:  # each on the way moves over by one
            i = holder[free] = reached_from[free]
            held[i], free = free, held.get(i)
    return True
