"""The postings of a transaction add up to zero, so a sum of whole transactions says nothing."""

from collections.abc import Iterator

from beanchain.chain.guards.candidate import Candidate, Tripped
from beanchain.chain.guards.origins import origin
from beanchain.chain.guards.paths import Path, paths, sums
from beanchain.chain.trail import Check
from beanchain.ops import AddColumn, GroupBy, Join, Pivot, SelectRow
from beanchain.store.expressions import Call, Name, Node, parse, walk

NAME = "cancelling legs"
_ACCOUNT = (Name("account"), Name("kind"), Name("role"))


def cancelling_legs(candidate: Candidate) -> Iterator[Check]:
    if candidate.scope.entries is None:
        return iter(())
    taken = [terms for function, terms in sums(candidate, by_currency=False) if function == "sum"]
    if taken and not _chooses_accounts(candidate):
        for path in (path for terms in taken for path in paths(terms, candidate)):
            if (path.table, path.column) == ("postings", "number") and _whole(path, candidate):
                raise Tripped(
                    NAME,
                    "This would add up every posting of each transaction, and those cancel out.",
                    "Keep one side first, such as kind = 'expenses', or group by account.",
                )
    return iter(())


def _chooses_accounts(candidate: Candidate) -> bool:
    """Whether accounts were picked or told apart. Then zero is a finding, as on a quiet day."""
    scope, operation = candidate.scope, candidate.operation
    picked: list[tuple[Node, str]] = []
    keys = operation.by if isinstance(operation, GroupBy) else []
    keys = [*operation.rows, operation.across] if isinstance(operation, Pivot) else keys
    keys = (
        operation.window.within if isinstance(operation, AddColumn) and operation.window else keys
    )
    picked += [(Name(key), candidate.source.name) for key in keys]
    if isinstance(operation, GroupBy):
        picked += [(t, candidate.source.name) for t in operation.trees(candidate.source, scope)]
    table = candidate.source.name
    while step := candidate.maker(table):  # the other side of a join picks no postings of this one
        table, earlier = step.source.name, step.operation
        if isinstance(earlier, SelectRow | AddColumn | Join):
            texts = earlier.expressions() if _picks(earlier) else []
            picked += [(parse(text, scope), table) for text in texts]
        if isinstance(earlier, Join) and earlier.how != "anti":
            picked += [(Name(key), table) for key in earlier.on]
    return any(_names_accounts(node, table, candidate) for node, table in picked)


def _picks(operation: SelectRow | AddColumn | Join) -> bool:
    """A new column picks accounts only by a CASE, as in "the amount if it is an expense"."""
    return not isinstance(operation, AddColumn) or "case" in str(operation.expression).lower()


def _names_accounts(node: Node, table: str, candidate: Candidate) -> bool:
    if isinstance(node, Call):
        leaves_out = node.function in ("not", "<>")
        return not leaves_out and any(_names_accounts(a, table, candidate) for a in node.arguments)
    if not isinstance(node, Name) or node.column.startswith("other."):
        return False
    found = origin(node, table, candidate)
    return found is not None and any(part in _ACCOUNT for part in walk(found[1]))


def _whole(path: Path, candidate: Candidate) -> bool:
    """Whether every sum has all the postings of each of its transactions, with one sign."""
    legs = "SELECT rowid AS parent, txn_id, count(*) OVER (PARTITION BY txn_id) AS legs"
    each = (
        "SELECT count(DISTINCT parent) = min(legs) AND min(sign) = max(sign) AS whole"
        f" FROM ({path.rows}) JOIN ({legs} FROM postings) USING (parent) GROUP BY total, txn_id"
    )
    return bool(candidate.scope.database.value(f"SELECT bool_and(whole) FROM ({each})"))
