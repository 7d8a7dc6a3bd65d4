"""The slips that a planner makes in one step. Each kind gives every way in which it fits."""

import re
from collections.abc import Callable, Iterator
from datetime import date, timedelta

from msgspec.structs import replace

from beanchain.chain import Step
from beanchain.ops import AddColumn, Convert, GroupBy, Join, Operation, Pivot, SelectRow, SortBy
from beanchain.store.expressions import Days, parse, walk, written
from beanchain.workspace import Workspace

Fault = Callable[[Step, Workspace], Iterator[Operation]]
_TEXT = r"'(?:[^']|'')*'"
_KINDS = ("assets", "liabilities", "income", "expenses")
_OTHER_JOINS = {"semi": ("inner", "anti"), "anti": ("semi",), "inner": ("left", "full")}
_OTHER_KEYS = {"txn_id": "date", "payee": "narration", "date": "payee", "account": "kind"}
_OTHER_UNITS = {"day": "week", "week": "month", "month": "quarter", "quarter": "year"}
_MONTH = timedelta(30)


def dropped_filter(step: Step, workspace: Workspace) -> Iterator[Operation]:
    if isinstance(operation := step.operation, SelectRow):
        parts = _conjuncts(operation.where)
        for i in range(len(parts)):
            yield replace(operation, where=" AND ".join(parts[:i] + parts[i + 1 :]) or "true")


def wrong_filter(step: Step, workspace: Workspace) -> Iterator[Operation]:
    """Another name that the ledger does have, or a comparison the wrong way round."""
    for name, peers in _names(step, workspace):
        other = peers[(peers.index(name) + 1) % len(peers)]
        yield from _replaced(step.operation, written(name), written(other))
    for old, new in ((" > ", " < "), (" < ", " > "), (" <> ", " = "), ("NOT (", "(")):
        yield from _replaced(step.operation, old, new)


def unknown_name(step: Step, workspace: Workspace) -> Iterator[Operation]:
    for name, _ in _names(step, workspace):
        guessed = name[:-1] if name.endswith("s") else f"{name}s"
        yield from _replaced(step.operation, written(name), written(guessed))


def shifted_period(step: Step, workspace: Workspace) -> Iterator[Operation]:
    """Thirty days early."""
    if isinstance(operation := step.operation, SelectRow):
        for node in walk(parse(operation.where, workspace.scope())):
            if isinstance(node, Days) and node.period.end:
                start, end = node.period.start, node.period.end - _MONTH
                bounded = start and start > date.min
                phrase = f"{start - _MONTH} to {end}" if start and bounded else f"through {end}"
                yield from _replaced(operation, written(node.phrase), written(phrase))


def wrong_key(step: Step, workspace: Workspace) -> Iterator[Operation]:
    match operation := step.operation:
        case GroupBy():
            yield from (replace(operation, by=keys) for keys in _other_keys(operation.by))
        case Pivot():
            yield from (replace(operation, rows=keys) for keys in _other_keys(operation.rows))
        case SortBy(keys=[first, *rest]):
            for name in [name for name in step.source.names if name != first.column][:1]:
                yield replace(operation, keys=[replace(first, column=name), *rest])
        case AddColumn(expression=str(old)):
            new = re.sub(r"(?<=cut\(account, )\d", lambda depth: str(int(depth[0]) + 1), old)
            new = re.sub(r"(?<=, ')\w+(?='\))", lambda m: _OTHER_UNITS.get(m[0], m[0]), new)
            yield replace(operation, expression=new)


def wrong_sign(step: Step, workspace: Workspace) -> Iterator[Operation]:
    match operation := step.operation:
        case GroupBy(aggregates=aggregates):
            for one in aggregates:
                if one.function in ("sum", "average"):
                    negated = replace(one, of=f"-({one.value(step.source)})")
                    yield replace(
                        operation, aggregates=[negated if a is one else a for a in aggregates]
                    )
        case SortBy(keys=[first, *rest], limit=int()):
            yield replace(operation, keys=[replace(first, descending=not first.descending), *rest])
        case AddColumn(expression=str(old)) if " - " in old:
            yield replace(operation, expression=f"-({old})")


def wrong_join(step: Step, workspace: Workspace) -> Iterator[Operation]:
    if isinstance(operation := step.operation, Join):
        for how in _OTHER_JOINS.get(operation.how, ("inner",)):
            yield replace(operation, how=how)
        yield from (replace(operation, on=keys) for keys in _other_keys(operation.on))
        yield replace(operation, where=None)


def skipped_conversion(step: Step, workspace: Workspace) -> Iterator[Operation]:
    if isinstance(step.operation, Convert):
        yield SelectRow("true", source=step.operation.source)  # keeps the later tables' names


FAULTS: dict[str, Fault] = {
    "dropped filter": dropped_filter,
    "wrong filter": wrong_filter,
    "unknown name": unknown_name,
    "shifted period": shifted_period,
    "wrong key": wrong_key,
    "wrong sign": wrong_sign,
    "wrong join": wrong_join,
    "no conversion": skipped_conversion,
}


def _names(step: Step, workspace: Workspace) -> Iterator[tuple[str, list[str]]]:
    """Each name in a filter, with the others of its sort."""
    if not isinstance(step.operation, SelectRow):
        return
    catalog = workspace.catalog
    accounts = sorted({account.name for account in catalog.accounts})
    for text in re.findall(_TEXT, step.operation.where):
        name = text[1:-1].replace("''", "'")
        if any(f"{account}:".startswith(f"{name}:") for account in accounts):
            root = name.partition(":")[0]
            yield name, sorted({name, *(a for a in accounts if a.startswith(root))})
        for peers in (_KINDS, [payee.name for payee in catalog.payees], list(catalog.tags)):
            if name in peers:
                yield name, sorted(peers)


def _replaced(operation: Operation, old: str, new: str) -> Iterator[Operation]:
    if isinstance(operation, SelectRow) and old in operation.where:
        yield replace(operation, where=operation.where.replace(old, new, 1))


def _other_keys(keys: list[str]) -> Iterator[list[str]]:
    for key in keys:
        rest = [each for each in keys if each != key]
        yield rest
        if (other := _OTHER_KEYS.get(key)) and other not in keys:
            yield [*rest, other]


def _conjuncts(condition: str) -> list[str]:
    parts, start, depth, in_range = [], 0, 0, False
    for found in re.finditer(rf"{_TEXT}|[()]|\b(?:and|between)\b", condition, re.IGNORECASE):
        token = found[0].lower()
        depth += {"(": 1, ")": -1}.get(token, 0)
        if not depth and token == "and" and not in_range:
            parts.append(condition[start : found.start()].strip())
            start = found.end()
        if not depth and token in ("and", "between"):
            in_range = token == "between"
    return [*parts, condition[start:].strip()]
