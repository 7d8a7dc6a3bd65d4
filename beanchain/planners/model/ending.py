"""The end of a run: which endings fit the question, the rounding, and the reading."""

import re
from collections.abc import Iterator
from decimal import Decimal

from beanchain.chain import Chain, Claim
from beanchain.ops import AddColumn, Convert
from beanchain.planners.model.review import contributing
from beanchain.store import Column, quote
from beanchain.store.expressions import Call, walk

_YES_OR_NO = r"(is|are|was|were|do|does|did|has|have|had|am) (?!you\b)(?!.*\bor\b)"
_CLAIM = r"true or false|is (it|this) (true|correct|right)"
_OPEN = r"(what|which|who|whom|whose|when|where|why|how|list|show)\b"
_MOST_ROUNDED = 14
_VERDICTS = {
    "any": "yes if some row has",
    "all": "yes if every row has",
    "none": "yes if no row has",
    "not all": "yes unless every row has",
}


def endings_for(question: str) -> list[str]:
    start = " ".join(question.lower().split())
    if re.match(f"{_CLAIM}|{_YES_OR_NO}", start):
        return ["verdict"]
    return ["answer"] if re.match(_OPEN, start) else ["answer", "verdict"]


def reading(chain: Chain, claim: Claim | None) -> str:
    """Made from the steps that ran, and not from what the model says of them."""
    steps = contributing(chain)
    parts, previous = [], chain.scope.start
    referred = {name for step in steps for name in step.operation.others()}
    for step in steps:
        start = "" if step.source.name == previous else f"from {step.source.name}, "
        parts.append(start + step.sentence + (f" ({step.name})" if step.name in referred else ""))
        previous = step.name
    if claim and claim.where:
        parts.append(f"{_VERDICTS[claim.rows]}: {chain.scope.english(claim.where)}")
    elif claim:
        parts.append(f"yes if there is {'a' if claim.rows in ('any', 'all') else 'no'} row")
    text = " → ".join(parts)
    return text[:1].upper() + text[1:]


def roundings(chain: Chain) -> list[AddColumn]:
    """Steps that round what was divided or converted: once, at the end, and at no call's cost."""
    if not _computes_fractions(chain):
        return []
    decimals = [column for column in chain.latest.columns if column.type == "decimal"]
    steps = [AddColumn(c.name, text) for c in decimals for text in _rounding(c, chain)]
    return steps if len(steps) <= _MOST_ROUNDED else []


def _computes_fractions(chain: Chain) -> bool:
    for step in contributing(chain):
        operation = step.operation
        nodes = [n for tree in operation.trees(step.source, chain.scope) for n in walk(tree)]
        parts = [getattr(operation, "window", None), *getattr(operation, "aggregates", ())]
        if (
            isinstance(operation, Convert)
            or any(
                isinstance(node, Call) and node.function in ("*", "/", "power") for node in nodes
            )
            or any(p and p.function in ("average", "median", "share") for p in parts)
        ):
            return True
    return False


def _rounding(column: Column, chain: Chain) -> Iterator[str]:
    name, table = quote(column.name), chain.latest
    if column.unit:
        text = f"round_money({name}, {quote(column.unit)})"
    elif column.name != "rate":
        sizes = f"SELECT min(abs({name})) FROM {quote(table.name)} WHERE {name} <> 0"
        small = (chain.scope.database.value(sizes) or 1) < Decimal("0.1")
        text = f"round({name}, {6 if small else 2})"
    else:
        return
    changed = f"{chain.scope.compile(text, table).sql} <> {name}"
    if chain.scope.database.query(f"SELECT 1 FROM {quote(table.name)} WHERE {changed} LIMIT 1"):
        yield text
