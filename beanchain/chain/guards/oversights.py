"""Two things that a sum of postings easily forgets. Either may be meant, so both only warn."""

from collections.abc import Iterator

from beanchain.chain.guards.candidate import Candidate
from beanchain.chain.number_text import counted
from beanchain.chain.trail import Check
from beanchain.ops import AddColumn, Aggregate, Convert, GroupBy, SelectRow
from beanchain.store import literal, quote
from beanchain.store.expressions import Call, Name, Node, Value, parse, walk

_SHOWN_POSITIVE = {"expenses": (1, "Spending"), "income": (-1, "Income")}


def sign(candidate: Candidate) -> Iterator[Check]:
    """Spending and income are both shown positive, which takes a minus for one of them."""
    sums = list(_sums_of_postings(candidate))
    # With several sums, or several kinds as in a profit, a negative figure is no sign of a slip.
    if len(sums) != 1 or sums[0][0].where or _several_kinds_chosen(candidate):
        return
    [(_, factor)] = sums
    [(kind, last_kind, total)] = candidate.scope.database.query(
        f"SELECT min(kind), max(kind), sum(number) FROM {quote(candidate.source.name)}"
    )
    usual, what = _SHOWN_POSITIVE.get(kind, (factor, ""))
    if kind == last_kind and factor != usual and total * factor < 0:
        how = "the ledger's own sign" if factor > 0 else "the opposite of the ledger's sign"
        yield Check("sign", f"{what} is shown as negative, with {how}", "warning")


def future(candidate: Candidate) -> Iterator[Check]:
    """With no period at all, a sum takes in what is only scheduled."""
    if not any(_sums_of_postings(candidate)) or Name("date") in _nodes(candidate):
        return
    today = candidate.scope.calendar.today
    ahead = candidate.scope.database.value(
        f"SELECT count(*) FROM {quote(candidate.source.name)} WHERE date > {literal(today)}"
    )
    if ahead:
        text = f"No period is set, so this takes in {counted(ahead, 'posting')} after {today}"
        yield Check("future", text, "warning")


def _sums_of_postings(candidate: Candidate) -> Iterator[tuple[Aggregate, int]]:
    """Each sum of `number`, as the ledger has it but for a conversion, with its sign."""
    operation, steps = candidate.operation, candidate.upstream()
    if not isinstance(operation, GroupBy) or candidate.scope.entries is None:
        return
    first = steps[-1].source if steps else candidate.source
    if first.name != "postings" or not all(_keeps_postings(step.operation) for step in steps):
        return
    for aggregate in operation.aggregates:
        if aggregate.function == "sum" and (value := aggregate.value(candidate.source)):
            node, factor = parse(value, candidate.scope), 1
            while isinstance(node, Call) and node.function == "negate":
                node, factor = node.arguments[0], -factor
            if node == Name("number"):
                yield aggregate, factor


def _keeps_postings(operation: object) -> bool:
    if isinstance(operation, AddColumn):
        return operation.name not in ("number", "kind", "date")
    return isinstance(operation, SelectRow | Convert)


def _several_kinds_chosen(candidate: Candidate) -> bool:
    texts = {node.value for node in _nodes(candidate) if isinstance(node, Value)}
    return texts >= _SHOWN_POSITIVE.keys()


def _nodes(candidate: Candidate) -> list[Node]:
    """Every part of every expression up to this step, but for the date of a conversion."""
    steps = [(step.operation, step.source) for step in candidate.upstream()]
    return [
        node
        for operation, source in [*steps, (candidate.operation, candidate.source)]
        if not isinstance(operation, Convert)
        for tree in operation.trees(source, candidate.scope)
        for node in walk(tree)
    ]
