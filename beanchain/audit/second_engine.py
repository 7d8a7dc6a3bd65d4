"""The same figures from beanquery, which shares neither our tables nor our arithmetic."""

from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any

from beanchain.audit.bql_folding import Folding
from beanchain.audit.bql_query import Query
from beanchain.audit.bql_words import KINDS, Inexpressible
from beanchain.chain import Step, Trail
from beanchain.errors import Problem
from beanchain.ops import Scope
from beanchain.store.expressions import Name
from beanchain.workspace import Workspace

_SLACK = Decimal("1e-9")  # beanquery keeps 28 digits of a quotient, and we keep 18 decimals


@dataclass(frozen=True)
class Opinion:
    queries: dict[str, str] = field(default_factory=dict)  # for the last steps that BQL reaches
    agrees: bool = True
    obstacle: str = ""  # why the answer itself could not be


def second_opinion(workspace: Workspace, trail: Trail) -> Opinion:
    """The chain's tables must still be in the workspace."""
    if workspace.ledger is None:
        return Opinion(obstacle="beanquery reads only ledgers")
    scope, roots = workspace.scope(trail.parameters), workspace.catalog.roots
    folding, obstacles = Folding(scope, roots), []
    for step in trail.steps:
        try:
            folding.add(step)
        except Inexpressible as what:
            obstacles.append(f"step {step.name[1:]} needs {what}")
    queries, agrees, covered = {}, True, set()
    for step in reversed(trail.steps):
        if step.name in folding.queries and step.name not in covered:
            try:
                queries[step.name], same = _compared(step, folding.queries[step.name], scope, roots)
                agrees &= same
            except (Inexpressible, Problem) as what:
                said = what.reason.rstrip(".") if isinstance(what, Problem) else f"it needs {what}"
                obstacles.append(f"at step {step.name[1:]}, {said}")
        if step.name in queries or step.name in covered:
            covered |= {step.source.name, *step.operation.others()}
    whole = trail.steps and trail.steps[-1].name in queries
    obstacle = "" if whole else next(iter(obstacles), "it has no steps")
    return Opinion(dict(reversed(queries.items())), agrees, obstacle)


def _compared(step: Step, query: Query, scope: Scope, roots: dict[str, str]) -> tuple[str, bool]:
    """The query, and whether it gives the step's table."""
    from beanchain.ops.beanquery import execute

    table = step.table
    inner = (Name("meta"), Name("id"))  # beanquery has these, but in another form
    shown = {name: node for name, node in query.columns.items() if node not in inner}
    if not shown:
        raise Inexpressible("columns that BQL lacks")
    text = replace(query, columns=shown).text(roots)
    kinds = {root: kind for kind, root in roots.items()}
    theirs = [
        [
            kinds.get(cell) if node in KINDS else cell
            for cell, node in zip(row, shown.values(), strict=True)
        ]
        for row in execute(text, scope)[2]
    ]
    places = [table.names.index(name) for name in shown]
    ours = [[row[place] for place in places] for row in scope.database.rows(table)]
    numeric = [table.column(name).type in ("decimal", "integer") for name in shown]
    mine, other = (_comparable(rows, numeric) for rows in (ours, theirs))
    return text, len(mine) == len(other) and all(map(_alike, mine, other))


Comparable = tuple[list[str], list[Decimal]]


def _comparable(rows: list[list[Any]], numeric: list[bool]) -> list[Comparable]:
    """Sorted, and without rows of zeros: BQL has no row for a sum of nothing."""
    found = []
    for row in rows:
        cells = list(zip(row, numeric, strict=True))
        numbers = [Decimal(cell or 0) for cell, number in cells if number]
        if not numbers or any(abs(number) > _SLACK for number in numbers):
            found.append(([_text(cell) for cell, number in cells if not number], numbers))
    return sorted(found)


def _text(cell: object) -> str:
    return " ".join(sorted(cell)) if isinstance(cell, list | set | frozenset) else str(cell or "")


def _alike(mine: Comparable, other: Comparable) -> bool:
    pairs = zip(mine[1], other[1], strict=True)
    return mine[0] == other[0] and all(abs(a - b) <= _SLACK for a, b in pairs)
