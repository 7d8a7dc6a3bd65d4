"""The halves of transfers that no opposite amount cancels."""

from msgspec.structs import replace

from beanchain.ops import Match
from beanchain.query.lowering.bench import Bench, Steps, choose, keep
from beanchain.query.lowering.conditions import during
from beanchain.query.lowering.selection import selected
from beanchain.query.tree import Query
from beanchain.store import Table


def unpaired(query: Query, days: int, bench: Bench, *more_columns: str) -> Steps[Table]:
    """Postings pair over the whole ledger, as a transfer may straddle the period's edge."""
    last = bench.workspace.catalog.last_date
    whole = f"through {last}" if last and last > bench.workspace.today else None
    rows = yield from selected(replace(query, period=whole), bench)
    rows = yield choose(rows, "date", "payee", "narration", "number", *more_columns)
    pairs = yield Match(days=days, source=rows.name)
    return (yield keep(pairs, f"status = 'unmatched' AND {during(query.period)}"))
