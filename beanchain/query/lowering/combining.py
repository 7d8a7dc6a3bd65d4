"""Figures that are made of several queries: comparisons and shares."""

from collections.abc import Sequence

from msgspec.structs import replace

from beanchain.books.naming import is_under
from beanchain.errors import Declined
from beanchain.ops import Join, Pivot, Union
from beanchain.query import tree as q
from beanchain.query.labels import side_labels
from beanchain.query.lowering.bench import Bench, Steps, add, choose, keep
from beanchain.query.lowering.outline import keys_in
from beanchain.query.lowering.queries import query_steps, ranked
from beanchain.query.lowering.thresholds import tested_in
from beanchain.store import Table, quote
from beanchain.store.expressions import written


def comparison_steps(comparison: q.Comparison, bench: Bench, single: bool) -> Steps[Table]:
    sides, labels = comparison.sides, side_labels(comparison.sides)
    single |= comparison.in_one_currency
    if {label.lower() for label in labels} & _result_columns(comparison):
        labels = [f"{label}'" for label in labels]
    tables = []
    for query in _in_one_currency(sides, bench) if single else sides:
        tables.append((yield from query_steps(query, bench, single)))
    keys = [] if sides[0].tally else keys_in(sides[0].groups)
    if comparison.shares_rows and len({side.counts for side in sides}) > 1:
        return (yield from _joined(tables, sides, labels, keys))
    stacked = yield Union([t.name for t in tables[1:]], labels, "side", source=tables[0].name)
    if not comparison.shares_rows:
        return stacked
    table = yield Pivot(keys, "side", sides[0].value, labels, source=stacked.name)
    return (yield from _with_outcome(table, comparison, labels, bench))


def _result_columns(comparison: q.Comparison) -> set[str]:
    """The headings that a side must leave to the outcome."""
    if comparison.outcome == "side by side":
        return set()
    return {"total"} if comparison.outcome == "sum" else {"difference", "percent", "ratio"}


def _joined(
    tables: list[Table], sides: Sequence[q.Query], labels: list[str], keys: list[str]
) -> Steps[Table]:
    """Counts beside amounts, which cannot stand in one column."""
    whole: Table | None = None
    for table, side, label in zip(tables, sides, labels, strict=True):
        table = yield choose(table, *keys, **{label: side.value})
        if whole:
            both = {"currency"} & set(whole.names) & set(table.names)
            on = list(dict.fromkeys([*keys, *both]))
            table = yield Join(table.name, "full", on, source=whole.name)
        whole = table
    assert whole
    return whole


def _with_outcome(
    table: Table, comparison: q.Comparison, labels: list[str], bench: Bench
) -> Steps[Table]:
    outcome, columns = comparison.outcome, list(map(quote, labels))
    first, second = columns[:2]
    if outcome == "side by side":
        return table
    if outcome == "sum":
        return (yield add(table, "total", " + ".join(columns)))
    if outcome in ("higher", "lower"):
        best = f"{'greatest' if outcome == 'higher' else 'least'}({', '.join(columns)})"
        ties = " + ".join(f"(CASE WHEN {column} = {best} THEN 1 ELSE 0 END)" for column in columns)
        cases = " ".join(f"WHEN {quote(label)} = {best} THEN {written(label)}" for label in labels)
        tie = f"{first} = {second}" if len(labels) == 2 else f"{ties} > 1"
        return (yield add(table, outcome, f"CASE WHEN {tie} THEN 'equal' {cases} END"))
    if outcome == "ratio":
        result = "ratio"
        table = yield add(table, result, f"round({first} / {second}, 4)")
    else:
        result, (taken, other) = "difference", columns if outcome == "change" else columns[::-1]
        table = yield add(table, result, f"{other} - {taken}")
        if comparison.percent:
            table = yield add(table, "percent", f"round(difference * 100 / abs({taken}), 2)")
    if comparison.sign:
        table = yield keep(table, f"{result} {'>' if comparison.sign == 'positive' else '<'} 0")
    if comparison.rank:
        table = yield from ranked(
            table, comparison.rank, "percent" if comparison.percent else result, bench
        )
    return table


def share_steps(share: q.Share, bench: Bench) -> Steps[Table]:
    part, whole = _in_one_currency([share.part, share.whole], bench)
    value, keys = part.value, [] if whole.tally else keys_in(whole.groups)
    wholes = yield from query_steps(whole, bench, single=True)
    if not bench.has_rows(wholes, f"{value} <> 0"):
        raise Declined("The whole is zero, so there is no percentage of it.", "Check the period.")
    wholes = yield choose(wholes, *keys, whole=value)
    parts = yield from query_steps(part, bench, single=True)
    shared = [*keys, *(["currency"] if "currency" in wholes.names else [])]
    if parts.row_count or part.groups or part.having:
        table = yield Join(wholes.name, "left", list(dict.fromkeys(shared)), source=parts.name)
    else:  # no postings are a part of zero
        table = yield add(wholes, value, "whole * 0")
        table = yield choose(table, value, *shared, "whole")
    table = yield add(table, "percent", f"round({value} * 100 / whole, 2)")
    return (yield from ranked(table, share.rank, "percent", bench)) if share.rank else table


def _in_one_currency(queries: Sequence[q.Query], bench: Bench) -> Sequence[q.Query]:
    """Sides that are to be divided or ranked must all be in the same currency."""
    used = {
        currency
        for account in bench.workspace.catalog.accounts
        if any(_may_read(query, account.name, account.kind) for query in queries)
        for currency in account.currencies
    }
    named = [code for s in queries if (code := s.currency or tested_in(s.having, bench))]
    if any(query.measure.valuation for query in queries):
        used.add(bench.home)
    if len(used | set(named)) < 2 or any(query.counts for query in queries):
        return queries
    target = min(set().union(*(query.named_currencies for query in queries)), default=bench.home)
    bench.note(f"amounts are compared in {target}")
    return [replace(query, currency=target) for query in queries]


def _may_read(query: q.Query, account: str, kind: str) -> bool:
    named = [found.names for found in query.filters if isinstance(found, q.Accounts)]
    within = all(any(is_under(account, name) for name in names) for names in named)
    return within and (kind in query.measure.kinds or not query.measure.kinds)
