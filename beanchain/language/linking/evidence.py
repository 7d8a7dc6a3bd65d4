"""What the postings themselves say about a reading."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from beanchain.books.vocabulary import names as vocabulary
from beanchain.books.words import stems
from beanchain.language.linking.link import Fit, Link
from beanchain.language.linking.linker import Linker
from beanchain.query.lowering.conditions import SIDES, condition
from beanchain.query.measures import Side
from beanchain.query.tree import AnyOf, Filter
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
        f" WHERE {sql_of(filters, linker)}{of_kind} AND {SIDES[side] if side else 'TRUE'}"
    )
    return Footprint(count, digest)


def touched(column: Literal["account", "kind"], found: Filter, linker: Linker) -> dict[str, int]:
    """How many of the selected postings each account, or each kind of account, has."""
    sql = f"SELECT {column}, count(*) FROM postings WHERE {sql_of([found], linker)} GROUP BY 1"
    return dict(linker.database.query(sql))


def posted_beside(found: Filter, linker: Linker) -> list[str]:
    """All the accounts of the transactions that have such a posting."""
    chosen = f"SELECT txn_id FROM postings WHERE {sql_of([found], linker)}"
    sql = f"SELECT DISTINCT account FROM postings WHERE txn_id IN ({chosen}) ORDER BY 1"
    return [account for (account,) in linker.database.query(sql)]


def always_beside(filters: Sequence[Filter], other: Filter, linker: Linker) -> bool:
    """Whether each transaction with a posting that meets the filters has the other posting too."""
    own, others = (
        f"SELECT txn_id FROM postings WHERE {sql_of(found, linker)}" for found in (filters, [other])
    )
    return not linker.database.query(f"{own} EXCEPT {others} LIMIT 1")


def unsaid_in(found: Filter, kinds: tuple[str, ...], linker: Linker) -> dict[str, bool]:
    """The accounts where a filter takes only some of a merchant's postings.

    With each comes whether any of the others has no narration to go by.
    """
    meets = f"coalesce({sql_of([found], linker)}, false)"
    rows = linker.database.query(
        f"""SELECT account, bool_or(blank) FROM (
            SELECT account, bool_or(narration = '') AS blank FROM postings
            WHERE kind IN {literal(list(kinds or ("expenses", "income")))} AND merchant NOTNULL
            GROUP BY account, merchant HAVING bool_or({meets}) AND NOT bool_and({meets})
        ) GROUP BY account ORDER BY account"""
    )
    return dict(rows)


def beside_mentions(link: Link, text: str, kinds: tuple[str, ...], linker: Linker) -> Link:
    """A merchant's link, with a word on the narrations that name it under another payee.

    Where those are many, taking them in is a fair reading too.
    """
    mention = linker.narration(text) if kinds and link.fit >= Fit.PART else None
    if mention is None:
        return link
    own, either = sql_of([link.filter], linker), AnyOf((link.filter, mention.filter))
    [(ours, others)] = linker.database.query(
        f"SELECT count(DISTINCT txn_id) FILTER ({own}),"
        f" count(DISTINCT txn_id) FILTER ({own} IS NOT TRUE)"
        f" FROM postings WHERE kind IN {literal(list(kinds))} AND {sql_of([either], linker)}"
    )
    if not others:
        return link
    if others > 2 and others * 4 > ours and not vocabulary().concepts(stems(text)):
        wider = replace(link, filter=either, label=f"{link.label} + {mention.label}", exact=False)
        return replace(link, rivals=(*link.rivals, wider))
    remark = f"not {others:,} more with that only in the narration"
    return replace(link, exact=False, remark="; ".join(filter(None, (link.remark, remark))))


def sql_of(filters: Sequence[Filter], linker: Linker) -> str:
    context = Context(linker.database, linker.calendar)
    tree = parse(" AND ".join(map(condition, filters)), context)
    return compile_expression(tree, context, linker.database.table("postings")).sql
