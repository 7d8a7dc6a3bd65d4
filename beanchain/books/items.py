"""Which invoice or bill each posting of a receivable or payable belongs to, and whose it is."""

from collections import defaultdict
from typing import NamedTuple

from beanchain.books.marking import Connection, mark

JOINT = " + "  # between the links of invoices that one payment settles together


class _Leg(NamedTuple):
    posting_id: int
    account: str
    links: list[str]
    merchant: str | None
    narration: str
    raises: bool  # it is an invoice or a bill, and no payment


def mark_items(connection: Connection) -> None:
    """An item is a link, else a party: who was invoiced, however the payer is spelt."""
    rows = connection.execute(
        """SELECT posting_id, account, links, merchant, narration,
            (number > 0) = (role = 'receivable')
        FROM postings WHERE role IN ('receivable', 'payable')"""
    )
    legs = [_Leg(*row) for row in rows.fetchall()]
    joint = _joint_links(legs)
    linked = {leg.posting_id: joint.get(leg.links[0], leg.links[0]) for leg in legs if leg.links}
    invoiced = defaultdict(set)
    for leg in legs:
        if leg.links and leg.raises and leg.merchant:
            invoiced[leg.account, linked[leg.posting_id]].add(leg.merchant)
    items, parties = {}, {}
    for leg in legs:
        link = linked.get(leg.posting_id)
        if party := _party(leg, invoiced.get((leg.account, link or ""), set())):
            parties[leg.posting_id] = party
        items[leg.posting_id] = link or party or leg.narration
    mark(connection, "postings", "item", "posting_id", items)
    mark(connection, "postings", "party", "posting_id", parties)


def _party(leg: _Leg, invoiced: set[str]) -> str | None:
    """Where entries name nobody, or several (a trip to be reimbursed), a sub-account may."""
    if len(invoiced) == 1:
        return min(invoiced)
    named = leg.account.rpartition(":")[2] if leg.account.count(":") > 1 else None
    return (named or leg.merchant) if invoiced else (leg.merchant or named)


def _joint_links(legs: list[_Leg]) -> dict[str, str]:
    """The ledger does not say how a payment with several links divides, so they are one item."""
    groups: dict[str, set[str]] = {}
    for leg in (leg for leg in legs if len(leg.links) > 1):
        largest, *others = sorted((groups.get(k, {k}) for k in leg.links), key=len, reverse=True)
        for group in (group for group in others if group is not largest):
            largest |= group
            groups.update(dict.fromkeys(group, largest))
        groups.update(dict.fromkeys(leg.links, largest))
    distinct = {id(group): group for group in groups.values()}.values()
    return {
        link: name for group in distinct for name in [JOINT.join(sorted(group))] for link in group
    }
