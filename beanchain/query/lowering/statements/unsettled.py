"""What waits for its other half: open invoices and bills, and transfers that do not pair up."""

from beanchain.books import Role
from beanchain.books.items import JOINT
from beanchain.ops import SortBy, SortKey, Union
from beanchain.query import statements as s
from beanchain.query import tree as q
from beanchain.query.dimensions import ACCOUNT
from beanchain.query.lowering.bench import Bench, Steps, add, choose
from beanchain.query.lowering.conditions import last_day_of
from beanchain.query.lowering.open_items import still_open
from beanchain.query.lowering.pairing import unpaired
from beanchain.query.lowering.selection import selected
from beanchain.query.lowering.statements.pieces import SOURCE, chosen_accounts, no_account_has
from beanchain.query.measures import Measure
from beanchain.store import Table
from beanchain.store.expressions import written

SIDES = {Role.RECEIVABLE: Measure.RECEIVABLE, Role.PAYABLE: Measure.PAYABLE}
AGES = ("0-30", "31-60", "61-90", "over 90")
AGE = (
    f"CASE WHEN days <= 30 THEN '{AGES[0]}' WHEN days <= 60 THEN '{AGES[1]}'"
    f" WHEN days <= 90 THEN '{AGES[2]}' ELSE '{AGES[3]}' END"
)
_DAYS_IN_TRANSIT = 7
_ON_THE_SHEET = q.OfKind(("assets", "liabilities", "equity"))


def aged_items(statement: s.OpenItems, bench: Bench) -> Steps[Table]:
    bench.note("an item is open while it does not add up to zero, and ages from its first posting")
    accounts = (q.Matching(statement.accounts),) if statement.accounts else ()
    sides = sides_with_accounts(list(SIDES), statement.accounts, bench)
    tables = []
    for side in sides:
        query = q.Query(SIDES[side], accounts, statement.period, groups=(ACCOUNT,))
        _, items = yield from still_open((yield from selected(query, bench)), query, bench)
        tables.append((yield add(items, "amount", query.measure.signed)))
    if len(tables) > 1:
        table = yield Union([tables[1].name], list(map(str, sides)), "side", source=tables[0].name)
    else:
        table = yield add(tables[0], "side", written(str(sides[0])))
    if any(JOINT in link for link in bench.distinct(table, "link")):
        bench.note("invoices that one payment settles together are one item")
    table = yield add(table, "days", f"{last_day_of(statement.period)} - date")
    table = yield add(table, "age", AGE)
    order = [SortKey("side", descending=True), SortKey("days", descending=True), SortKey("account")]
    table = yield SortBy(order, source=table.name)
    shown = ("side", "link", "payee", "date", "days", "age", "amount")
    return (yield choose(table, *shown, item="link", since="date"))


def sides_with_accounts(wanted: list[Role], pattern: str, bench: Bench) -> list[Role]:
    """At least one, so that an empty answer has its columns."""
    if pattern:
        return wanted
    books = bench.workspace.catalog.books
    sides = [side for side in wanted if books.having(side)]
    for side in sides:
        bench.note(f"the {side} accounts are {', '.join(books.having(side))}")
    if not sides:
        bench.warnings.append(no_account_has(wanted))
    return sides or wanted[:1]


def unpaired_transfers(statement: s.UnpairedTransfers, bench: Bench) -> Steps[Table]:
    bench.note("the halves of a transfer are opposite amounts at most a week apart")
    accounts = chosen_accounts(statement.accounts, (Role.CLEARING,), bench)
    query = q.Query(Measure.MOVEMENT, (_ON_THE_SHEET, accounts), statement.period)
    table = yield from unpaired(query, _DAYS_IN_TRANSIT, bench, "account", "file", "line")
    table = yield add(table, "source", SOURCE)
    shown = ("date", "payee", "narration", "account", "number", "currency", "source")
    return (yield choose(table, *shown))
