"""The column that each dimension is grouped by."""

from beanchain.errors import Declined
from beanchain.ops import Join
from beanchain.planners.builtin.intent import ITEM, PAYEE, TRANSACTION, Dimension, OneOf, Query
from beanchain.planners.builtin.steps.bench import Bench, Steps, add, choose, keep
from beanchain.store import Table, quote
from beanchain.store.expressions import written

_TAKEN = (
    "amount",
    "count",
    "percent",
    "number",
    "date",
    "flag",
    "kind",
    "file",
    "line",
    "meta",
    "rate",
)
_MOST_NAMED = 5


def column_of(dimension: Dimension) -> str:
    if dimension.key:
        clashes = dimension.key in (
            *_TAKEN,
            "account",
            "payee",
            "currency",
            "narration",
            "tags",
            "links",
        )
        return f"{dimension.key}_meta" if clashes else dimension.key
    return {"day": "date", "wallet": "paid_with", "item": "link"}.get(
        dimension.name, dimension.name
    )


def keys_of(dimension: Dimension) -> list[str]:
    if dimension == TRANSACTION:
        return ["date", "txn_id", "payee", "narration"]
    return ["link", "payee", "date"] if dimension == ITEM else [column_of(dimension)]


def with_column(rows: Table, dimension: Dimension, query: Query, bench: Bench) -> Steps[Table]:
    """The rows with the dimension's column, and without those that it does not apply to."""
    name = column_of(dimension)
    if dimension == PAYEE:
        return (yield from _usual_spellings(rows, bench))
    if dimension == TRANSACTION or (name in rows.names and dimension.name != "category"):
        return rows
    if dimension.of_account:
        accounts = yield add(
            bench.workspace.database.table("accounts"), name, f"meta[{written(dimension.key)}]"
        )
        accounts = yield choose(accounts, "account", name)
        rows = yield Join(accounts.name, "left", ["account"], source=rows.name)
    else:
        rows = yield add(rows, name, _expression(dimension))
    if dimension.name == "trip" and not dimension.key:
        tags = next(f.values for f in query.filters if isinstance(f, OneOf) and f.column == "tags")
        if set(bench.distinct(rows, name)) - set(tags):
            rows = yield keep(rows, f"{name} IN ({', '.join(map(written, tags))})")
    elif dimension.name == "holding":
        holdings = ", ".join(map(written, bench.workspace.catalog.holdings))
        if not holdings:
            raise Declined("This ledger holds nothing at cost.", "Ask for balances by currency.")
        rows = yield keep(rows, f"currency IN ({holdings})")
    elif (dimension.key or dimension.name in ("tag", "link")) and bench.has_rows(
        rows, f"{quote(name)} IS NULL"
    ):
        bench.note(f"postings with no {dimension.name} are left out")
        rows = yield keep(rows, f"{quote(name)} IS NOT NULL")
        if not rows.row_count:
            raise Declined(
                f"None of those postings has a {dimension.name}.", "Group them otherwise."
            )
    if dimension.name == "tag":
        bench.note("a posting with several tags counts under each")
    return rows


def _expression(dimension: Dimension) -> str:
    if dimension.key:
        return f"meta[{written(dimension.key)}]"
    if dimension.is_time:
        return f"period(date, '{dimension.name}')"
    return {
        "category": f"cut(account, {dimension.depth})",
        "tag": "each(tags)",
        "trip": "each(tags)",
        "link": "each(links)",
        "weekday": "dayname(date)",
        "holding": "currency",
    }[dimension.name]


def _usual_spellings(rows: Table, bench: Bench) -> Steps[Table]:
    """One payee under several spellings is one group. With no payees at all, narrations serve."""
    if not bench.workspace.catalog.payees and "narration" in rows.names:
        bench.note("this ledger has no payees, so narrations stand for them")
        return (yield add(rows, "payee", "narration"))
    merged = bench.context.linker.payees.usual_spellings(bench.distinct(rows, "payee"))
    if not merged:
        return rows
    some = ", ".join(list(merged)[:_MOST_NAMED]) + ", …" * (len(merged) > _MOST_NAMED)
    bench.note(f"the different spellings of a payee count as one ({some})")
    cases = " ".join(
        f"WHEN payee IN ({', '.join(map(written, others))}) THEN {written(usual)}"
        for usual, others in merged.items()
    )
    return (yield add(rows, "payee", f"CASE {cases} ELSE payee END"))
