"""The change of a flow: its total, its main categories, and the main payees of each."""

from itertools import pairwise

from msgspec.structs import replace

from beanchain.errors import Declined
from beanchain.ops import AddColumn, Aggregate, GroupBy, Join, SortBy, SortKey, Union, Window
from beanchain.periods import Period
from beanchain.periods.calendar import DAY
from beanchain.query import insights as i
from beanchain.query import tree as q
from beanchain.query.dimensions import PAYEE
from beanchain.query.lowering.bench import Bench, Steps, add, choose, keep, total
from beanchain.query.lowering.columns import with_column
from beanchain.query.lowering.insights import history
from beanchain.query.lowering.money import rounded
from beanchain.query.measures import Measure
from beanchain.store import Table

_USUAL_PERIODS = 12
_MOST_CATEGORIES, _MOST_PAYEES = 5, 8
# Of all the rises and falls beside it, for a part to get a row of its own.
_LEAST_PERCENT = {"category": 5, "payee": 10}
_FIGURES = ("previous", "amount")
_TRANSACTION = "trim(date::TEXT || ' ' || coalesce(narration, ''))"
_OTHERS = "'all others'"
_SUMS = [total(name, name) for name in _FIGURES]


def why(asked: i.Why, bench: Bench) -> Steps[Table]:
    query, periods = asked.query, _baseline(asked, bench)
    rows = yield from history.now_and_before(query, _during(query, periods), bench)
    for dimension in (history.category_of(query), PAYEE):
        rows = yield from with_column(rows, dimension, query, bench)
    if query.measure is Measure.PROFIT:
        bench.note("expenses are negative here, so that the parts add up to net income")
    of_one_payee = any(
        isinstance(f, q.OneOf) and f.field == "merchant" and len(f.values) == 1
        for f in query.filters
    )
    if of_one_payee:  # its transactions take the place of the payees
        rows = yield add(rows, "payee", _TRANSACTION)
    elif bench.has_rows(rows, "payee IS NULL"):
        rows = yield add(rows, "payee", "coalesce(payee, 'no payee')")
    keys = ["category", "payee", "date", "txn_id", "narration", "currency"]
    entries = yield GroupBy(keys, history.both_sums(query.measure.signed), source=rows.name)
    if len(periods) > 1:
        bench.inexact = True
        entries = yield add(entries, "previous", f"previous / {len(periods)}")
    whole = yield from _summed(entries, [], bench)
    categories = yield from _summed(entries, ["category"], bench)
    categories = yield from _main_parts(categories, "category", _MOST_CATEGORIES, bench)
    payees = yield from _main_payees(entries, categories, bench)
    parts = {
        "total": [whole],
        "category": [categories, *(yield from _rest(whole, categories, "category", bench))],
        "payee": [payees, *(yield from _other_payees(categories, payees, bench))],
    }
    table = yield from _in_order(parts)
    shown = ["category", "payee", "previous", "amount", "change", "currency"]
    names = {"usual": "previous"} if asked.against == "usual" else {}
    if of_one_payee:
        return (yield choose(table, *shown, transaction="payee", **names))
    return (yield choose(table, *shown, "largest", **names))


def _baseline(asked: i.Why, bench: Bench) -> list[Period]:
    """The periods whose average the flow is set against, oldest first."""
    period = str(asked.query.period)
    if asked.against != "usual":
        before = history.earlier(
            period, 1, "year" if asked.against == "year before" else None, bench
        )
        bench.note(f"previous = {before}")
        history.warn_of_unrecorded_days(bench.days(period), before, bench)
        return [before]
    opening = history.recorded(bench)[0].replace(day=1)
    periods: list[Period] = []
    while len(periods) < _USUAL_PERIODS:
        before = history.earlier(period, len(periods) + 1, None, bench)
        if not before.start or before.start < opening:
            break
        periods.insert(0, before)
    if not periods:
        reason = "The ledger has no whole period before that one, so nothing is usual yet."
        raise Declined(reason, "Give a shorter or a later period.")
    span = f"from {periods[0].start} to {periods[-1].end}"
    bench.note(f"usual = the average of the same days in {len(periods)} periods, {span}")
    history.warn_of_unrecorded_days(bench.days(period), periods[0], bench)
    return periods


def _during(query: q.Query, periods: list[Period]) -> q.Query:
    """Half a month is set against the same half of each month before."""
    filters = query.filters
    if any(one.end and one.end + DAY != after.start for one, after in pairwise(periods)):
        filters += (q.AnyOf(tuple(q.During(str(period)) for period in periods)),)
    return replace(query, filters=filters, period=str(Period(periods[0].start, periods[-1].end)))


def _summed(entries: Table, keys: list[str], bench: Bench, *more: Aggregate) -> Steps[Table]:
    table = yield GroupBy([*keys, "currency"], [*_SUMS, *more], source=entries.name)
    return (yield from rounded(table, bench))


def _main_parts(parts: Table, name: str, most: int, bench: Bench, *within: str) -> Steps[Table]:
    parts = yield add(parts, "size", "abs(amount - previous)")
    parts = yield AddColumn("share", window=Window("share", "size", [*within]), source=parts.name)
    large = f"share >= {_LEAST_PERCENT[name]}"
    # Among many small changes, the largest still say the most.
    parts = yield keep(parts, large if bench.has_rows(parts, large) else "size > 0")
    order = [SortKey("size", descending=True), SortKey(name)]
    return (yield SortBy(order, most, [*within], source=parts.name))


def _main_payees(entries: Table, categories: Table, bench: Bench) -> Steps[Table]:
    """Each with its largest transaction: of this period for a rise, else of the time before."""
    keys = ["category", "payee"]
    entries = yield Join(categories.name, "semi", ["category"], source=entries.name)
    payees = yield from _summed(entries, keys, bench)
    most = max(2, _MOST_PAYEES // max(categories.row_count, 1))
    payees = yield from _main_parts(payees, "payee", most, bench, "category")
    entries = yield add(entries, "change", "amount - previous")
    same_way = "sign(change) = sign(other.amount - other.previous)"
    entries = yield Join(payees.name, "semi", keys, same_way, source=entries.name)
    entries = yield add(entries, "change", "abs(change)")
    order = [SortKey("change", descending=True), SortKey("txn_id", descending=True)]
    entries = yield SortBy(order, 1, keys, source=entries.name)
    largest = Aggregate("largest", "max", _TRANSACTION)
    entries = yield GroupBy(keys, [largest], source=entries.name)
    return (yield Join(entries.name, "left", keys, source=payees.name))


def _other_payees(categories: Table, payees: Table, bench: Bench) -> Steps[list[Table]]:
    split = yield Join(payees.name, "semi", ["category"], source=categories.name)
    return (yield from _rest(split, payees, "payee", bench, "category"))


def _rest(whole: Table, parts: Table, name: str, bench: Bench, *keys: str) -> Steps[list[Table]]:
    """The whole less its named parts, so that they add up even after rounding."""
    both = yield Union([parts.name], ["whole", "part"], "side", source=whole.name)
    left = [total(f"CASE WHEN side = 'whole' THEN {n} ELSE -{n} END", n) for n in _FIGURES]
    rest = yield GroupBy([*keys, "currency"], left, source=both.name)
    if not bench.has_rows(rest, anything := "amount <> 0 OR previous <> 0"):
        return []
    rest = yield from bench.only(rest, anything)
    return [(yield add(rest, name, _OTHERS))]


def _in_order(parts: dict[str, list[Table]]) -> Steps[Table]:
    """The total first, and each category above its payees."""
    levels = [level for level, tables in parts.items() for _ in tables]
    first, *others = [table.name for tables in parts.values() for table in tables]
    table = yield Union(others, levels, "level", source=first)
    table = yield add(table, "change", "amount - previous")
    table = yield add(table, "place", "CASE WHEN level = 'category' THEN size END")
    table = yield AddColumn("place", window=Window("total", "place", ["category", "currency"]))
    table = yield add(table, "category", "coalesce(category, 'Total')")
    table = yield add(table, "part", "level <> 'total'")
    order = [SortKey("part"), SortKey("place", descending=True), SortKey("category")]
    return (yield SortBy(order, source=table.name))
