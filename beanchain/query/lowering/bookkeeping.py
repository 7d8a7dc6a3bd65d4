"""Bookkeeping is not activity: which such entries a figure leaves out, and saying so."""

from beanchain.books import Bookkeeping
from beanchain.chain.number_text import in_a_list
from beanchain.query.lowering.bench import Bench, Steps, add, keep
from beanchain.query.lowering.conditions import is_among, last_day_of
from beanchain.query.tree import Query
from beanchain.store import Table, quote

_CLOSES = f"bookkeeping = '{Bookkeeping.CLOSING}' AND kind <> 'equity'"
_NOUNS = {
    Bookkeeping.CLOSING: ("closing entry", "closing entries"),
    Bookkeeping.CARRY_OVER: (
        "entry that carries balances over",
        "entries that carry balances over",
    ),
    Bookkeeping.SPLIT: ("split", "splits"),
    Bookkeeping.REVALUATION: ("gain booked to market", "gains booked to market"),
}


def without_bookkeeping(rows: Table, query: Query, bench: Bench) -> Steps[Table]:
    if query.bookkeeping or not bench.workspace.catalog.books.bookkeeping:
        return rows
    unwanted = _unwanted_in_a_level(query) if query.measure.level else "bookkeeping IS NOT NULL"
    found = bench.workspace.database.query(
        f"SELECT bookkeeping, count(DISTINCT txn_id) FROM {quote(rows.name)}"
        f" WHERE {bench.workspace.scope().condition(unwanted, rows)} GROUP BY 1 ORDER BY 1"
    )
    if not found:
        return rows
    said = in_a_list([f"{count:,} {_NOUNS[kind][count > 1]}" for kind, count in found])
    bench.note(f"left out as bookkeeping: {said}")
    return (yield keep(rows, f"NOT ({unwanted})" if query.measure.level else "bookkeeping IS NULL"))


def closed_next_day(rows: Table, query: Query, bench: Bench) -> Steps[Table]:
    """For a level on several days, or on one not yet known: no closing zeroes its year's end."""
    if query.bookkeeping or query.measure.kinds or not bench.has_rows(rows, _CLOSES):
        return rows
    bench.note("a closing entry counts from the day after it")
    return (yield add(rows, "date", f"CASE WHEN {_CLOSES} THEN date + 1 ELSE date END"))


def _unwanted_in_a_level(query: Query) -> str:
    """A split changes what is held, and an earlier year's closing what an account stands at."""
    kinds = [Bookkeeping.CARRY_OVER]
    if query.measure.valuation or query.currency:  # the prices bring that gain in
        kinds.append(Bookkeeping.REVALUATION)
    closed_that_day = f"{_CLOSES} AND date = {last_day_of(query.period)}"
    on_the_sheet = query.measure.kinds  # these have no closing entries
    return is_among("bookkeeping", kinds) + ("" if on_the_sheet else f" OR {closed_that_day}")
