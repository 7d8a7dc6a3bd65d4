"""Amounts in different currencies are never added, compared or ranked."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from beanchain.chain.guards.candidate import Candidate, Tripped
from beanchain.chain.number_text import in_a_list
from beanchain.chain.trail import Check
from beanchain.ops import AddColumn, GroupBy, Join, Pivot, SelectRow, SortBy, Window
from beanchain.ops.base import listed
from beanchain.store import Table, quote
from beanchain.store.expressions import Call, Name, Value, compile_expression, parse, walk

NAME = "mixed currency"
_ORDERING = ("<", "<=", ">", ">=", "between")
_CONVERT = "convert to one currency first"


def mixed_currency(candidate: Candidate) -> Iterator[Check]:
    operation = candidate.operation
    _within_rows(candidate)
    _across_headings(candidate)
    match operation:
        case GroupBy():
            yield from _groups(operation, candidate)
        case AddColumn(window=Window() as window):
            yield from _window(window, candidate)
        case SortBy() if operation.limit:
            yield from _cut(operation, candidate)
        case Join():
            _keys(operation, candidate)
        case SelectRow():
            yield from _threshold(operation, candidate)


def _groups(step: GroupBy, candidate: Candidate) -> Iterator[Check]:
    source, scope = candidate.source, candidate.scope
    for aggregate in step.aggregates:
        if unit := aggregate.unit(source, scope):
            currency = scope.compile(str(aggregate.value(source)), source).currency
            wrong = f"{aggregate.counting(source, scope)} AND {currency} <> {quote(unit)}"
            if currency != quote(unit) and candidate.first(f"FROM {_name(source)} WHERE {wrong}"):
                reason = f'"{aggregate.name}" takes its currency from more than one column.'
                raise Tripped(NAME, reason, "Compute it with add_column, then group by currency.")
    for unit in sorted(set(step.units(source, scope).values()) - set(step.by)):
        if found := _several(candidate, unit, step.by, step.counting(unit, source, scope)):
            raise Tripped(NAME, f"This would put {found} into one figure.", _by(unit, "by"))
        yield Check(NAME, "one currency")


def _window(window: Window, candidate: Candidate) -> Iterator[Check]:
    unit = candidate.source.units.get(window.of)
    if unit is None or unit in window.within or window.function == "count":
        return
    # A zero changes no rank or share; but a total written beside it would take on its currency.
    counting = "<> 0" if window.function in ("rank", "share") else "NOTNULL"
    if found := _several(candidate, unit, window.within, f"{quote(window.of)} {counting}"):
        what = window.function.replace("_", " ")
        raise Tripped(NAME, f"The {what} would run across {found}.", _by(unit, "within"))
    yield Check(NAME, "one currency")


def _cut(step: SortBy, candidate: Candidate) -> Iterator[Check]:
    """A key decides only among the rows that tie on the keys before it."""
    before = list(step.within)
    for key in step.keys:
        unit = candidate.source.units.get(key.column)
        if unit and unit not in before:
            same = [f"kept.{quote(n)} IS NOT DISTINCT FROM s.{quote(n)}" for n in before]
            kept = f"FROM {_name(candidate.result)} AS kept WHERE {' AND '.join(same) or 'TRUE'}"
            counting = f"{quote(key.column)} <> 0 AND EXISTS ({kept})"
            if found := _several(candidate, unit, before, counting):
                reason = f"This would rank {found} against each other."
                raise Tripped(NAME, reason, _by(unit, "within"))
            yield Check(NAME, "one currency")
        before.append(key.column)


def _threshold(step: SelectRow, candidate: Candidate) -> Iterator[Check]:
    """A bare number has no currency, so "over 100" takes in 101 yen. That may be meant."""
    nodes = list(walk(parse(step.where, candidate.scope)))
    for call in (n for n in nodes if isinstance(n, Call) and n.function in _ORDERING):
        bounds = [a.value for a in call.arguments if isinstance(a, Value) and a.value]
        for argument in call.arguments if bounds else ():
            unit = compile_expression(argument, candidate.scope, candidate.source).unit
            if unit and Name(unit) not in nodes:
                kept = replace(candidate, source=candidate.result)
                if found := _several(kept, unit, [], "TRUE"):
                    text = f"{found} are all compared with {bounds[0]}, unconverted"
                    yield Check(NAME, text, "warning")


def _keys(step: Join, candidate: Candidate) -> None:
    source, other = candidate.source, candidate.scope.database.table(step.other)
    for name in step.on:
        mine, theirs = source.units.get(name), other.units.get(name)
        if mine and theirs and not (mine == theirs and mine in step.on):
            pair = f"this.{quote(mine)}, other.{quote(theirs)}"
            wrong = f"this.{quote(mine)} <> other.{quote(theirs)} AND this.{quote(name)} <> 0"
            rows = _pairs(source, other, step.condition(source, other, candidate.scope))
            if found := candidate.first(f"SELECT {pair} FROM {rows} WHERE {wrong} ORDER BY ALL"):
                reason = f"This would pair an amount in {found[0]} with one in {found[1]}."
                raise Tripped(NAME, reason, f'Join on "{mine}" too, or {_CONVERT}.')


def _within_rows(candidate: Candidate) -> None:
    operation, source, scope = candidate.operation, candidate.source, candidate.scope
    other, rows = None, _name(source)
    if others := operation.others():
        other = scope.database.table(others[0])
        keys = operation.on if isinstance(operation, Join) else []
        rows = _pairs(
            source, other, Join(other=other.name, on=keys).condition(source, other, scope)
        )
    for tree in operation.trees(source, scope):
        for mix in compile_expression(tree, scope, source, other).mixes:
            sql = f"SELECT {', '.join(mix.currencies)} FROM {rows} WHERE {mix.wrong} ORDER BY ALL"
            if found := candidate.first(sql):
                reason = f"This would add, compare or divide {found[0]} and {found[1]} in one row."
                raise Tripped(NAME, reason, f"Pair the rows by currency, or {_CONVERT}.")


def _across_headings(candidate: Candidate) -> None:
    """After a pivot across currencies, each column is a currency of its own."""
    pivots = {
        step.name: step.operation.headings(step.source, candidate.scope)
        for step in candidate.upstream()
        if isinstance(step.operation, Pivot)
        and step.source.units.get(step.operation.values) == step.operation.across
    }
    if not pivots or candidate.operation.others():
        return
    trees = candidate.operation.trees(candidate.source, candidate.scope)
    for call in (node for tree in trees for node in walk(tree) if isinstance(node, Call)):
        if call.function in (*_ORDERING, "+", "-", "/", "least", "greatest"):
            names = {name.column for name in call.arguments if isinstance(name, Name)}
            found = sorted({n for n in names for headings in pivots.values() if n in headings})
            if len(found) > 1:
                reason = f"This would add, compare or divide {in_a_list(found)} in one row."
                raise Tripped(NAME, reason, f"Before the pivot, {_CONVERT}.")


def _several(candidate: Candidate, unit: str, groups: Sequence[str], counting: str) -> str:
    """The currencies of the first group that has more than one."""
    currency = f"coalesce({quote(unit)}, 'no currency')"
    grouped = f"GROUP BY {listed(groups)}" if groups else ""
    found = candidate.first(
        f"SELECT list_sort(list(DISTINCT {currency})) FROM {_name(candidate.source)} AS s"
        f" WHERE {counting} {grouped} HAVING min({currency}) <> max({currency}) ORDER BY 1"
    )
    return in_a_list(found[0]) if found else ""


def _pairs(source: Table, other: Table, condition: str) -> str:
    return f"{_name(source)} AS this JOIN {_name(other)} AS other ON {condition}"


def _name(table: Table) -> str:
    return quote(table.name)


def _by(unit: str, argument: str) -> str:
    return f'Add "{unit}" to "{argument}", or {_CONVERT}.'
