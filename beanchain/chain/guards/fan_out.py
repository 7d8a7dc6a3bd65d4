"""A join can repeat an amount. That is harmless until one sum counts it twice."""

from collections.abc import Iterator

from beanchain.chain.guards.candidate import Candidate, Tripped
from beanchain.chain.guards.paths import Path, paths, sums
from beanchain.chain.number_text import counted
from beanchain.chain.trail import Check
from beanchain.ops import AddColumn, Join
from beanchain.store import quote

NAME = "fan-out"


def fan_out(candidate: Candidate) -> Iterator[Check]:
    operations = [step.operation for step in candidate.upstream()]
    if not any(map(_may_repeat, operations)):
        return
    looked = False
    for function, terms in sums(candidate):
        for path in paths(terms, candidate):
            if path.repeated_by:
                looked = True
                _refuse_repeats(path, function, candidate)
    if looked:
        yield Check(NAME, "nothing counted twice")


def _may_repeat(operation: object) -> bool:
    if isinstance(operation, AddColumn):
        return "each" in (operation.expression or "").lower()
    return isinstance(operation, Join) and not operation.filters


def _refuse_repeats(path: Path, function: str, candidate: Candidate) -> None:
    amounts = f"SELECT rowid FROM {quote(path.table)} WHERE {quote(path.column)} <> 0"
    times = (
        f"SELECT total, parent, count(*) AS times FROM ({path.rows})"
        f" WHERE parent IN ({amounts}) GROUP BY total, parent, sign"
    )
    # An average is unchanged when all its amounts are repeated equally often.
    allowed = "min(times) OVER (PARTITION BY total)" if function == "average" else "1"
    found = candidate.first(
        f"SELECT count(DISTINCT parent), max(times)"
        f" FROM (SELECT *, {allowed} AS allowed FROM ({times})) WHERE times > allowed"
        " HAVING count(*) > 0"
    )
    if found and path.repeated_by:
        step = path.repeated_by
        reason = (
            f"The {function} would count {counted(found[0], 'amount')} of {path.table} up to"
            f" {found[1]:,} times: the {step.operation.op_name()} in {step.name} repeats them."
        )
        hint = 'To filter, join with how = "semi"; else group the other table first.'
        if isinstance(step.operation, AddColumn):
            hint = f'Group by "{step.operation.name}" too, or sum before that step.'
        raise Tripped(NAME, reason, hint)
