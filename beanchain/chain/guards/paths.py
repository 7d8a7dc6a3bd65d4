"""The rows that a sum takes in, followed back through the steps before it."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from beanchain.chain.guards.candidate import Candidate
from beanchain.chain.trail import Step
from beanchain.ops import AddColumn, GroupBy, Pivot, Window
from beanchain.ops.lineage import Link, Term, in_groups
from beanchain.store import quote

_MOST_PATHS = 64


class Path(Struct, frozen=True):
    """A column of an earlier table, and which of its rows count towards which sums."""

    table: str
    column: str
    rows: str  # SELECT total, parent, sign: one row for each time that a parent counts
    weights: tuple[str, ...] = ()
    repeated_by: Step | None = None  # the step just passed, if it can repeat rows


def sums(candidate: Candidate, by_currency: bool = True) -> list[tuple[str, list[Term]]]:
    """Each sum or average that the step takes over rows, with its terms."""
    operation, source, scope = candidate.operation, candidate.source, candidate.scope

    def groups(keys: list[str]) -> Link:
        return in_groups(source, [k for k in keys if by_currency or k not in source.units.values()])

    match operation:
        case GroupBy():
            adding = [a for a in operation.aggregates if a.function in ("sum", "average")]
            return [(a.function, a.terms(groups(operation.by), source, scope)) for a in adding]
        case Pivot():
            link = groups([*operation.rows, operation.across])
            return [("sum", [Term(link, operation.values, "sum")])]
        case AddColumn(window=Window(function="running_sum" | "total" | "share") as window):
            return [("sum", [Term(groups(window.within), window.of, "sum")])]
    return []


def paths(terms: list[Term], candidate: Candidate) -> Iterator[Path]:
    """Every stop on the way back, up to a base table or an earlier total."""
    waiting = [
        Path(t.link.table, t.column, _counted(t, "child", "1"), t.weights)
        for t in terms
        if t.column and t.how != "mention"
    ]
    for _ in range(_MOST_PATHS * (len(candidate.earlier) + 1)):
        if not waiting:
            return
        path = waiting.pop()
        yield path
        step = candidate.maker(path.table)
        if step and not _totals(step, path.column):
            waiting += _earlier(path, step, candidate)


def _totals(step: Step, column: str) -> bool:
    operation = step.operation
    if isinstance(operation, AddColumn):
        return operation.window is not None and operation.name == column
    return isinstance(operation, GroupBy | Pivot)


def _earlier(path: Path, step: Step, candidate: Candidate) -> Iterator[Path]:
    weights = [term for name in path.weights for term in candidate.terms(step, name)]
    for term in candidate.terms(step, path.column):
        # An amount times a weight from the other side of a join is shared out, not repeated.
        if (
            term.column is None
            or term.how == "mention"
            or any(w.link != term.link for w in weights)
        ):
            continue
        later = f"(SELECT total, parent AS child, sign FROM ({path.rows}))"
        joined = replace(term.link, pairs=f"FROM {later} JOIN ({term.link.pairs}) USING (child)")
        yield Path(
            term.link.table,
            term.column,
            _counted(replace(term, link=joined), "total", "sign"),
            (*term.weights, *(weight.column for weight in weights if weight.column)),
            step if term.link.repeats else None,
        )


def _counted(term: Term, total: str, sign: str) -> str:
    factors = f"SELECT rowid AS parent, sign({term.factor}) AS factor FROM {quote(term.link.table)}"
    return (
        f"SELECT {total} AS total, parent, {sign} * factor AS sign"
        f" FROM ({term.link.pairs}) JOIN ({factors}) USING (parent) WHERE factor <> 0"
    )
