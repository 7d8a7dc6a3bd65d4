"""A column or an expression of any step, put in terms of the base table that it came from."""

from beanchain.chain.guards.candidate import Candidate
from beanchain.ops import AddColumn
from beanchain.store.expressions import Call, Name, Node, parse, walk

Origin = tuple[str, Node]  # a base table or file, and an expression on it
_MOST_NODES = 200  # columns defined by one another can double in size at each step


def origin(node: Node, table: str, candidate: Candidate) -> Origin | None:
    """None where the value was aggregated, or comes from more than one place."""
    if isinstance(node, Name):
        return _column(candidate.scope.database.table(table).spelled(node.column), table, candidate)
    if not isinstance(node, Call):
        return "", node
    parts = []
    for argument in node.arguments:
        if (part := origin(argument, table, candidate)) is None:
            return None
        parts.append(part)
    bases = {base for base, _ in parts} - {""}
    whole = Call(node.function, tuple(part for _, part in parts))
    if len(bases) > 1 or sum(1 for _ in walk(whole)) > _MOST_NODES:
        return None
    return next(iter(bases), ""), whole


def _column(name: str, table: str, candidate: Candidate) -> Origin | None:
    if (table, name) not in candidate.origins:
        candidate.origins[table, name] = _traced(name, table, candidate)
    return candidate.origins[table, name]


def _traced(name: str, table: str, candidate: Candidate) -> Origin | None:
    if (step := candidate.maker(table)) is None:
        return table, Name(name)
    operation = step.operation
    if isinstance(operation, AddColumn) and operation.name == name and operation.expression:
        return origin(parse(operation.expression, candidate.scope), step.source.name, candidate)
    found = {
        _column(term.column, term.link.table, candidate)
        if term.column and term.how == "copy"
        else None
        for term in candidate.terms(step, name)
    }
    return found.pop() if len(found) == 1 else None
