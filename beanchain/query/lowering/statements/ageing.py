"""The ageing of receivables and payables: what is open with each party, by its age."""

from beanchain.books import Role
from beanchain.chain.statement_rows import TOTAL
from beanchain.ops import AddColumn, SortKey, Window
from beanchain.query import statements as s
from beanchain.query import tree as q
from beanchain.query.lowering.bench import Bench, Steps, add, choose, keep
from beanchain.query.lowering.conditions import PARTY, last_day_of
from beanchain.query.lowering.open_items import ITEM, due_key, still_open
from beanchain.query.lowering.selection import selected
from beanchain.query.lowering.statements.headings import with_total
from beanchain.query.lowering.statements.pieces import stacked
from beanchain.query.lowering.statements.tree import Layout, handed_over, summed
from beanchain.query.lowering.statements.unsettled import AGE, AGES, SIDES, sides_with_accounts
from beanchain.store import Table
from beanchain.store.expressions import written

_SECTIONS = {Role.RECEIVABLE: "Receivables", Role.PAYABLE: "Payables"}
_NOT_DUE = "not due"
_HAS_A_LINK = "length(links) > 0"
_ITEM = ["link", "currency"]


def ageing(report: s.Ageing, bench: Bench) -> Steps[Table]:
    wanted = [side for side in SIDES if report.side in ("both", side)]
    tables = []
    for side in sides_with_accounts(wanted, report.accounts, bench):
        table = yield from _open_amounts(report, side, bench)
        tables.append((yield add(table, "section", written(_SECTIONS[side]))))
    table = yield from stacked(*tables)
    table = yield add(table, "line", "coalesce(payee, '(no name)')")
    table = yield add(table, "days", f"{last_day_of(report.period)} - since")
    age, headings = AGE, [*AGES, TOTAL]
    if report.since == "due":
        bench.note("ages are days past the due date; with no due date, days since the invoice")
        age, headings = (
            f"CASE WHEN days < 0 THEN '{_NOT_DUE}' ELSE {AGE} END",
            [_NOT_DUE, *headings],
        )
    else:
        bench.note("ages are days since the invoice or bill")
    table = yield add(table, "heading", age)
    lines = yield from with_total((yield summed(table)))
    home = bench.workspace.catalog.home_currency or ""
    layout = Layout(list(_SECTIONS.values()), headings, home, nested=False)
    return (yield from handed_over(lines, [], layout, bench))


def _open_amounts(report: s.Ageing, side: Role, bench: Bench) -> Steps[Table]:
    """Each with its `payee`, and the day `since` which it ages."""
    accounts = (q.Matching(report.accounts),) if report.accounts else ()
    rows = yield from selected(q.Query(SIDES[side], accounts, report.period), bench)
    tables = [(yield from _linked((yield from bench.only(rows, _HAS_A_LINK)), report, side, bench))]
    if bench.has_rows(rows, f"NOT ({_HAS_A_LINK})"):
        rows = yield keep(rows, f"NOT ({_HAS_A_LINK})")
        tables.append((yield from _oldest_paid_first(rows, report, side, bench)))
    return (yield from stacked(*tables))


def _linked(rows: Table, report: s.Ageing, side: Role, bench: Bench) -> Steps[Table]:
    query = q.Query(SIDES[side], (q.Aged(report.since),), report.period)
    _, items = yield from still_open(rows, query, bench)
    items = yield add(items, "amount", query.measure.signed)
    if report.since == "due":
        items = yield add(items, "date", "coalesce(due_date, date)")
    return (yield choose(items, "payee", "date", "amount", since="date"))


def _oldest_paid_first(rows: Table, report: s.Ageing, side: Role, bench: Bench) -> Steps[Table]:
    """So what is open is the latest charges, back to the one that is partly paid."""
    bench.note("a payment without a link settles the same party's oldest charges that have none")
    rows = yield add(rows, "link", ITEM)
    rows = yield add(rows, "amount", SIDES[side].signed)
    rows = yield AddColumn("unpaid", window=Window("total", "amount", _ITEM), source=rows.name)
    rows = yield keep(rows, "unpaid <> 0 AND sign(amount) = sign(unpaid)")
    latest_first = [SortKey("date", descending=True), SortKey("posting_id", descending=True)]
    charged = Window("running_sum", "amount", _ITEM, latest_first)
    rows = yield AddColumn("charged", window=charged, source=rows.name)
    rows = yield keep(rows, "abs(charged - amount) < abs(unpaid)")
    left = "CASE WHEN abs(charged) <= abs(unpaid) THEN amount ELSE unpaid - charged + amount END"
    rows = yield add(rows, "amount", left)
    rows = yield add(rows, "payee", PARTY)
    if report.since == "due":
        rows = yield add(rows, "date", f"coalesce(meta[{written(due_key(bench))}]::DATE, date)")
    return (yield choose(rows, "payee", "date", "amount", since="date"))
