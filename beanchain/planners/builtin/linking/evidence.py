"""What the postings themselves say about a reading."""

from collections.abc import Sequence
from datetime import date
from typing import Literal, NamedTuple

from beanchain.periods import Calendar
from beanchain.planners.builtin.linking.linker import Linker
from beanchain.query.lowering.conditions import SIDES, condition
from beanchain.query.measures import Side
from beanchain.query.tree import Filter
from beanchain.store import literal
from beanchain.store.expressions import Context, compile_expression, parse


class Footprint(NamedTuple):
    """Equal for two readings that select the same postings."""

    postings: int
    digest: int


def footprint(
    filters: Sequence[Filter], kinds: tuple[str, ...], linker: Linker, side: Side | None = None
) -> Footprint:
    """Of the postings that meet all the filters, in accounts of these kinds if any are given."""
    of_kind = f" AND kind IN ({', '.join(map(literal, kinds))})" if kinds else ""
    [(count, digest)] = linker.database.query(
        "SELECT count(*), coalesce(bit_xor(hash(posting_id)), 0) FROM postings"
        f" WHERE {_sql(filters, linker)}{of_kind} AND {SIDES[side] if side else 'TRUE'}"
    )
    return Footprint(count, digest)


def touched(column: Literal["account", "kind"], found: Filter, linker: Linker) -> dict[str, int]:
    """How many of the selected postings each account, or each kind of account, has."""
    sql = f"SELECT {column}, count(*) FROM postings WHERE {_sql([found], linker)} GROUP BY 1"
    return dict(linker.database.query(sql))


def unsaid_in(found: Filter, kinds: tuple[str, ...], linker: Linker) -> dict[str, bool]:
    """The accounts where a filter takes only some of a merchant's postings.

    With each comes whether any of the others has no narration to go by.
    """
    meets = f"coalesce({_sql([found], linker)}, false)"
    rows = linker.database.query(
        f"""SELECT account, bool_or(blank) FROM (
            SELECT account, bool_or(narration = '') AS blank FROM postings
            WHERE kind IN {literal(list(kinds or ("expenses", "income")))} AND merchant NOTNULL
            GROUP BY account, merchant HAVING bool_or({meets}) AND NOT bool_and({meets})
        ) GROUP BY account ORDER BY account"""
    )
    return dict(rows)


def _sql(filters: Sequence[Filter], linker: Linker) -> str:
    context = Context(linker.database, Calendar(date.max))
    tree = parse(" AND ".join(map(condition, filters)), context)
    return compile_expression(tree, context, linker.database.table("postings")).sql
