"""Each kind of intent as steps, up to the table that is the answer."""

from dataclasses import dataclass

from msgspec.structs import replace

from beanchain.chain import Claim
from beanchain.errors import Declined
from beanchain.ops import GroupBy, Join, Pivot, SortBy, SortKey, Union
from beanchain.planners.builtin import intent
from beanchain.planners.builtin.conditions import condition
from beanchain.planners.builtin.intent import TRANSACTION, Comparison, Query, Share
from beanchain.planners.builtin.steps import special
from beanchain.planners.builtin.steps.bench import Bench, Steps, add, choose, keep, total
from beanchain.planners.builtin.steps.columns import column_of
from beanchain.planners.builtin.steps.money import rounded, tests_in_words
from beanchain.planners.builtin.steps.outline import keys_in, value_of
from beanchain.planners.builtin.steps.queries import query_steps, ranked
from beanchain.planners.builtin.terms import Unread
from beanchain.store import Table, quote
from beanchain.store.expressions import written

_WORKING = ("txn_id", "rate")  # columns that steps need and a reader does not


@dataclass(frozen=True)
class Ending:
    claim: Claim | None = None
    zero_if_empty: bool = False


def answer_steps(asked: intent.Intent, bench: Bench) -> Steps[Ending]:
    if isinstance(asked, intent.Verdict):
        return Ending((yield from _verdict(asked, bench)))
    table = yield from _figure(asked, bench)
    table = yield from rounded(table, bench)
    if isinstance(asked, Query):
        table = yield from _laid_out(table, asked, bench)
    yield from _tidied(table)
    sums = isinstance(asked, Query) and not {TRANSACTION, intent.ITEM} & set(asked.groups)
    return Ending(
        zero_if_empty=sums and isinstance(asked, Query) and not asked.rank and not asked.having
    )


def _figure(figure: intent.Figure, bench: Bench, single: bool = False) -> Steps[Table]:
    match figure:
        case Query():
            return (yield from query_steps(figure, bench, _inner, single, filled=single))
        case Comparison():
            return (yield from _comparison(figure, bench, single))
        case Share():
            return (yield from _share(figure, bench))
    return (yield from special.steps(figure, bench, _inner))


def _inner(figure: Query | Comparison, bench: Bench) -> Steps[Table]:
    """An inner question only picks rows, so its conversions leave the answer exact."""
    inexact = bench.inexact
    table = yield from _figure(figure, bench)
    bench.inexact = inexact
    return table


def _laid_out(table: Table, query: Query, bench: Bench) -> Steps[Table]:
    if query.pivot and table.row_count and TRANSACTION not in query.groups:
        across = next((g for g in reversed(query.groups) if g.is_time), query.groups[-1])
        if len(bench.distinct(table, quote(column_of(across)))) <= 40:
            down = keys_in(tuple(group for group in query.groups if group != across))
            return (yield Pivot(down, column_of(across), value_of(query), source=table.name))
    return table


def _tidied(table: Table) -> Steps[Table]:
    if set(_WORKING) & set(table.names):
        return (yield choose(table, *(name for name in table.names if name not in _WORKING)))
    return table


def _in_one_currency(queries: list[Query], bench: Bench) -> list[Query]:
    """Sides that are to be divided or ranked must all be in the same currency."""
    catalog = bench.workspace.catalog
    kinds = {kind for query in queries for kind in query.measure.kinds}
    named = tuple(
        n for q in queries for f in q.filters if isinstance(f, intent.Accounts) for n in f.names
    )
    everywhere = any(not any(isinstance(f, intent.Accounts) for f in q.filters) for q in queries)
    used = {
        currency
        for account in catalog.accounts
        if account.name.startswith(named) or (everywhere and (account.kind in kinds or not kinds))
        for currency in account.currencies
    }
    if len(used) < 2 or any(query.count for query in queries):
        return queries
    target = next((query.currency for query in queries if query.currency), bench.home)
    bench.note(f"amounts are compared in {target}")
    return [replace(query, currency=target) for query in queries]


def _comparison(comparison: Comparison, bench: Bench, single: bool) -> Steps[Table]:
    labels = [label for label, _ in comparison.sides]
    queries = [query for _, query in comparison.sides]
    single = single or bool(comparison.rank or comparison.winner or comparison.percent)
    tables = []
    for query in _in_one_currency(queries, bench) if single else queries:
        tables.append((yield from query_steps(query, bench, _inner, single)))
    groups = tuple(group for group in queries[0].groups if group != TRANSACTION)
    stacked = yield Union([t.name for t in tables[1:]], labels, "side", source=tables[0].name)
    other_times = len({query.period for query in queries}) > 1 and any(g.is_time for g in groups)
    if other_times or queries[0].groups != groups:  # the sides have no rows in common
        return stacked
    table = yield Pivot(keys_in(groups), "side", value_of(queries[0]), labels, source=stacked.name)
    first, second = map(quote, labels[:2])
    if comparison.winner:
        pick = "greatest" if comparison.winner == "higher" else "least"
        best = f"{pick}({', '.join(map(quote, labels))})"
        cases = " ".join(f"WHEN {quote(label)} = {best} THEN {written(label)}" for label in labels)
        tie = f"WHEN {first} = {second} AND {first} = {best} THEN 'equal'"
        return (yield add(table, comparison.winner, f"CASE {tie} {cases} END"))
    if comparison.added:
        return (yield add(table, "total", " + ".join(map(quote, labels))))
    if len(labels) > 2:
        return table
    first, second = (second, first) if comparison.backwards else (first, second)
    table = yield add(table, "difference", f"{second} - {first}")
    if comparison.percent:
        table = yield add(table, "percent", f"round(difference * 100 / abs({first}), 2)")
    if comparison.moved:
        table = yield keep(table, f"difference {comparison.moved} 0")
    if comparison.rank:
        table = yield from ranked(
            table, comparison.rank, "percent" if comparison.percent else "difference"
        )
    return table


def _share(share: Share, bench: Bench) -> Steps[Table]:
    part, whole = _in_one_currency([share.part, share.whole], bench)
    value, keys = value_of(part), keys_in(whole.groups)
    wholes = yield from query_steps(whole, bench, _inner, single=True)
    if not bench.has_rows(wholes, f"{value} <> 0"):
        raise Declined("The whole is zero, so there is no percentage of it.", "Check the period.")
    wholes = yield choose(wholes, *keys, whole=value)
    parts = yield from query_steps(part, bench, _inner, single=True)
    shared = [*keys, *(["currency"] if "currency" in parts.names else [])]
    table = yield Join(wholes.name, "inner", list(dict.fromkeys(shared)), source=parts.name)
    table = yield add(table, "percent", f"round({value} * 100 / whole, 2)")
    return (yield from ranked(table, share.rank, "percent")) if share.rank else table


def _verdict(verdict: intent.Verdict, bench: Bench) -> Steps[Claim]:
    figure, tests = verdict.figure, verdict.tests
    currency = next((test.currency for test in tests if test.currency), None)
    mere_zero = all(test.operator == "<>" for test in tests)
    if isinstance(figure, Query) and currency:
        figure = replace(figure, currency=currency)
    table = yield from _figure(figure, bench, single=not mere_zero)
    table = yield from rounded(table, bench)
    table = yield from _tidied(table)
    if verdict.is_one_of:
        assert isinstance(figure, Query)
        return Claim(verdict.rows, _is(verdict.is_one_of, figure.groups[0]))
    value = next(
        (
            name
            for name in ("percent", "difference", "amount", "count", "rate")
            if name in table.names
        ),
        "",
    )
    if tests and not value:
        raise Unread("I cannot test that figure.", "Ask for the figure itself.")
    where = tests_in_words(value, tests) or None
    if not table.row_count and tests and isinstance(figure, Query) and not figure.groups:
        yield GroupBy(["currency"], [total("amount")], source=table.name)
    elif where and table.row_count > 24:  # show the rows that decide it
        decisive = where if verdict.rows in ("any", "none") else f"NOT ({where})"
        if bench.has_rows(table, bench.workspace.scope().condition(decisive, table)):
            yield keep(table, decisive)
            return Claim(verdict.rows, where)
        nearest_first = tests[0].operator.startswith(">") == (verdict.rows in ("any", "none"))
        yield SortBy([SortKey(value, nearest_first)], 1, source=table.name)
    return Claim(verdict.rows, where)


def _is(found: intent.Filter, dimension: intent.Dimension) -> str:
    """A test of a ranking's label."""
    name = quote(column_of(dimension))
    match found:
        case intent.During(period) if dimension.is_time:
            return f"first_day({name}) = first_day({written(period)})"
        case intent.Accounts(names) if dimension.name in ("category", "account"):
            return f"{name} IN ({', '.join(map(written, names))})"
        case intent.OneOf("payee") if dimension in (intent.PAYEE, TRANSACTION):
            return condition(found)
        case intent.OneOf(column, values, key) if (key and key == dimension.key) or (
            column == "tags" and dimension.name in ("tag", "trip")
        ):
            return f"{name} IN ({', '.join(map(written, values))})"
    raise Unread(
        "I cannot tell what is to be compared with the top row.", "Ask for the ranking itself."
    )
