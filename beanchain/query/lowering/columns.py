"""The column that each dimension is grouped by."""

from beanchain.errors import Declined
from beanchain.ops import Join
from beanchain.query.dimensions import PAYEE, TRIP, By, Dimension
from beanchain.query.lowering.bench import Bench, Steps, add, choose
from beanchain.query.lowering.conditions import PARTY, is_among
from beanchain.query.tree import OneOf, Query
from beanchain.store import Table, quote

_DECLARED_IN = {  # a table, its column, and the column of a posting that is the same
    By.ACCOUNT_METADATA: ("accounts", "account", "account"),
    By.HOLDING_METADATA: ("commodities", "currency", "holding"),
}


def with_column(rows: Table, dimension: Dimension, query: Query, bench: Bench) -> Steps[Table]:
    """The rows with the dimension's column, and without those that it does not apply to."""
    name, of_postings = dimension.column, "posting_id" in rows.names
    if dimension == PAYEE:
        return (yield from _merchants_as_payees(rows, query, bench)) if of_postings else rows
    if dimension.by in _DECLARED_IN:
        table, its_key, key = _DECLARED_IN[dimension.by]
        declared = yield add(bench.workspace.database.table(table), name, dimension.expression)
        declared = yield choose(
            declared, its_key, name, **({key: its_key} if key != its_key else {})
        )
        if name in rows.names:  # such as a key "role", beside the column of that name
            rows = yield choose(rows, *(other for other in rows.names if other != name))
        rows = yield Join(declared.name, "left", [key], source=rows.name)
    elif name not in rows.names or (dimension.key and of_postings):
        rows = yield add(rows, name, dimension.expression)
    if dimension == TRIP:
        tags = (f.values for f in query.filters if isinstance(f, OneOf) and f.field == "tags")
        rows = yield from bench.only(rows, is_among(name, next(filter(None, tags))))
    elif dimension.by.sparse:
        before, note = rows, f"postings with no {dimension.noun} are left out"
        rows = yield from bench.only(rows, f"{quote(name)} IS NOT NULL", note)
        if before.row_count and not rows.row_count:
            reason = f"Those postings have no {dimension.noun}."
            raise Declined(reason, "Group them otherwise.")
    if dimension.by is By.TAG:
        bench.note("a posting with several tags counts under each")
    return rows


def _merchants_as_payees(rows: Table, query: Query, bench: Bench) -> Steps[Table]:
    merchant = PARTY if query.measure.open_items else PAYEE.expression
    if not bench.workspace.catalog.payees:
        bench.note("this ledger has no payees, so narrations stand for them")
        return (yield add(rows, PAYEE.column, f"coalesce({merchant}, narration)"))
    if not bench.has_rows(rows, f"payee <> {merchant}"):
        return rows
    bench.note("the different spellings of a payee count as one")
    return (yield add(rows, PAYEE.column, merchant))
