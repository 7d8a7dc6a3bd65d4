"""The money that crosses the boundary of some investments, and their rate of return.

A posting of the investments is money paid in, unless their own income or costs explain it: a
dividend that stays there, a gain, a fee.
"""

from beanchain.books import Role
from beanchain.books.holdings import is_of_investing
from beanchain.chain.number_text import in_a_list
from beanchain.errors import Declined
from beanchain.ops import AddColumn, Aggregate, Convert, GroupBy, Join, Union, Window
from beanchain.query import tree as q
from beanchain.query.lowering.bench import Bench, Steps, add, choose, keep, total
from beanchain.query.lowering.conditions import during, is_among, last_day_of
from beanchain.query.lowering.lots import IS_A_LOT
from beanchain.query.lowering.selection import selected
from beanchain.query.measures import Measure
from beanchain.store import Table, literal
from beanchain.store.expressions import written

_PAID = "paid in or out"
_A_PRICED_SALE = (
    "other.number < 0 AND other.cost_number IS NOT NULL AND other.price_number IS NOT NULL"
)
_OTHER_MONEY = "other.kind IN ('assets', 'liabilities') AND other.cost_number IS NULL"
_AS_PAID = (
    "CASE WHEN cost_number IS NULL OR price_number IS NULL THEN weight_number"
    " ELSE number * price_number END"
)
_KEPT = ("txn_id", "date", "account", "holding")
_MOST_OFF_THE_DAYS_PRICE = "0.02"


def contributions(asked: q.Contributions, bench: Bench) -> Steps[Table]:
    own = yield from _own_postings(asked, bench)
    rows = yield from _crossing(own, asked, bench)
    table = yield GroupBy(["txn_id", "currency"], [total("number")], source=rows.name)
    sums = [
        Aggregate("paid_in", "sum", "amount", "amount > 0"),
        Aggregate("taken_out", "sum", "-amount", "amount < 0"),
        total("amount", "net"),
    ]
    bench.inexact = True
    return (yield GroupBy(["currency"], sums, source=table.name))


def rate_of_return(asked: q.Return, bench: Bench) -> Steps[Table]:
    keys = ["holding"] if asked.by_holding else []
    own = yield from _own_postings(asked, bench)
    flows = yield from _cash_flows(own, keys, asked, bench)
    if asked.weighted == "time":
        table = yield from _growth(own, flows, asked, bench)
        rate = Aggregate("percent", "annual_growth", "growth")
    else:
        table, rate = flows, Aggregate("percent", "xirr", "amount")
    span = [Aggregate("first_date", "min", "date"), Aggregate("last_date", "max", "date")]
    table = yield GroupBy(keys, [*span, rate], source=table.name)
    if bench.has_rows(table, "percent IS NULL"):
        reason = "Those cash flows have no single rate of return."
        if not bench.has_rows(table, "percent IS NOT NULL"):
            raise Declined(reason, "Ask for a longer period, or for the time-weighted return.")
        bench.warnings.append("A holding with no figure has no single rate of return.")
    if bench.has_rows(table, "last_date - first_date < 365"):
        bench.note("the rate is for a whole year at that pace")
    return table


def _own_postings(asked: q.Return | q.Contributions, bench: Bench) -> Steps[Table]:
    """From the very first, since the value at the start needs those before the period."""
    filters = asked.filters
    if all(isinstance(found, q.Not) for found in filters):
        roles = (Role.INVESTMENT, Role.INVESTMENT_CASH)
        if not (names := bench.workspace.catalog.books.having(*roles)):
            raise Declined("This ledger has no investment account.", "Name the accounts.")
        bench.note(f"the investments are {len(names)} accounts, which `beanchain schema` lists")
        filters = (q.OfRole(roles), *filters)
    if isinstance(asked, q.Return) and asked.by_holding:
        filters += (q.OneOf("holding"),)
    own = yield from selected(q.Query(Measure.WORTH, filters, asked.period), bench)
    if not own.row_count:
        raise Declined("Nothing was invested there by then.", "Check the accounts and the period.")
    return own


def _cash_flows(own: Table, keys: list[str], asked: q.Return, bench: Bench) -> Steps[Table]:
    """As the investor sees them: what is paid in is negative, and the closing value positive."""
    parts: dict[str, Table] = {}
    if bench.days(asked.period).start:
        day = f"first_day({written(str(asked.period))}) - 1"
        before = yield keep(own, f"date <= {day}")
        if before.row_count:
            parts["value at the start"] = yield from _value(before, keys, day, "-", asked, bench)
    rows = yield from _crossing(own, asked, bench)
    parts[_PAID] = yield GroupBy([*keys, "date", "currency"], [total("-number")], source=rows.name)
    day = last_day_of(asked.period)
    parts["value at the end"] = yield from _value(own, keys, day, "", asked, bench)
    first, *others = (table.name for table in parts.values())
    flows = yield Union(others, list(parts), source=first)
    return (yield from bench.only(flows, "round(amount, 6) <> 0"))


def _value(
    rows: Table, keys: list[str], day: str, sign: str, asked: q.Return, bench: Bench
) -> Steps[Table]:
    held = yield GroupBy([*keys, "currency", "cost_currency"], [total("number")], source=rows.name)
    held = yield add(held, "date", day)
    held = yield from _priced(held, "amount", asked.currency, bench)
    return (yield GroupBy([*keys, "date", "currency"], [total(f"{sign}amount")], source=held.name))


def _priced(rows: Table, column: str, currency: str, bench: Bench) -> Steps[Table]:
    if bench.currencies(rows) not in ([], [currency]):
        rows = yield Convert(currency, column=column, source=rows.name)
    other = f"CASE WHEN {column} <> 0 THEN nullif(currency, {literal(currency)}) END"
    if unpriced := bench.distinct(rows, other):
        reason = f"{in_a_list(unpriced)} has no price in {currency} on a day that counts."
        raise Declined(reason, "Add a price directive, or leave that holding out.")
    return (yield from bench.only(rows, f"currency = {written(currency)}"))


def _crossing(own: Table, asked: q.Return | q.Contributions, bench: Bench) -> Steps[Table]:
    """Postings in one currency, whose sum in each transaction is what came from outside."""
    active = f"{during(asked.period)} AND bookkeeping IS NULL"
    rows = yield from bench.only(own, active)
    earned = yield from _own_income_and_costs(rows, own, active, asked, bench)
    moved = yield from _moved_lots(rows, earned, bench)
    if moved:
        rows = yield Join(moved.name, "anti", ["posting_id"], source=rows.name)
    if earned and earned.row_count:
        rows = yield Union([earned.name], source=rows.name)
    rows = yield add(rows, "paid", _AS_PAID)
    rows = yield choose(rows, *_KEPT, number="paid", currency=rows.units["paid"])
    if moved:  # these keep their units, and so go at the day's price
        moved = yield choose(moved, *_KEPT, "number", "currency", "cost_currency")
        rows = yield Union([moved.name], source=rows.name)
    return (yield from _priced(rows, "number", asked.currency, bench))


def _own_income_and_costs(
    rows: Table, own: Table, active: str, asked: q.Return | q.Contributions, bench: Bench
) -> Steps[Table | None]:
    catalog = bench.workspace.catalog
    accounts = [
        account.name
        for account in catalog.accounts
        if account.kind in ("income", "expenses")
        and is_of_investing(account.name, catalog.books.shortened, {*catalog.holdings}, widely=True)
    ]
    if not accounts:
        bench.note("no account is named for dividends or interest, so all income counts as paid in")
        return None
    every = yield keep(bench.postings, f"{is_among('account', accounts)} AND {active}")
    only_lots = not bench.has_rows(own, "holding IS NULL")
    leaves = (leaf for found in asked.filters for leaf in q.leaves(found))
    if not only_lots:
        earned = yield Join(rows.name, "semi", ["txn_id"], source=every.name)
    elif isinstance(asked, q.Return) and not any(isinstance(f, q.AccountFilter) for f in leaves):
        # A holding that is taken wherever it lies has all of its dividends, wherever they go.
        earned = yield Join(own.name, "semi", ["holding"], source=every.name)
    else:
        earned = yield Join(rows.name, "semi", ["txn_id", "holding"], source=every.name)
        if isinstance(asked, q.Return):
            _warn_of_income_paid_elsewhere(every, own, bench)
    if only_lots:
        if bench.has_rows(earned, "kind = 'expenses'"):  # a commission that other money pays
            where = f"kind = 'expenses' AND {_OTHER_MONEY}"
            earned = yield Join("postings", "anti", ["txn_id"], where, source=earned.name)
    if bench.has_rows(rows, f"number < 0 AND {IS_A_LOT}"):  # a sale's price holds its gain
        where = f"kind = 'income' AND {_A_PRICED_SALE}"
        earned = yield Join(rows.name, "anti", ["txn_id"], where, source=earned.name)
    if names := bench.distinct(earned, "account"):
        listed = in_a_list(names) if len(names) < 4 else f"{len(names)} accounts such as {names[0]}"
        bench.note(f"part of the return, and not paid in or out: {listed}")
    return earned


def _warn_of_income_paid_elsewhere(every: Table, own: Table, bench: Bench) -> None:
    elsewhere = bench.workspace.database.query(
        f"""SELECT DISTINCT holding FROM {every.name} WHERE kind = 'income'
        AND holding IN (SELECT holding FROM {own.name})
        AND txn_id NOT IN (SELECT txn_id FROM postings WHERE {IS_A_LOT}) ORDER BY 1"""
    )
    if elsewhere:
        holdings = in_a_list([holding for (holding,) in elsewhere])
        bench.warnings.append(f"Income of {holdings} that went to other accounts is not counted.")


def _moved_lots(rows: Table, earned: Table | None, bench: Bench) -> Steps[Table | None]:
    """Units of an older lot that come or go at no price. With a gain beside them, they are sold."""
    of_an_older_lot = "price_number IS NULL AND cost_date < date"
    if not bench.has_rows(rows, of_an_older_lot):
        return None
    moved = yield keep(rows, of_an_older_lot)
    if earned and earned.row_count:
        moved = yield Join(earned.name, "anti", ["txn_id"], source=moved.name)
    return moved if moved.row_count else None


def _growth(own: Table, flows: Table, asked: q.Return, bench: Bench) -> Steps[Table]:
    """From each day of a cash flow to the next, by what factor the value grew of itself."""
    _require_the_days_prices(own, asked, bench)
    paid_in = Aggregate("paid_in", "sum", "-amount", f"part = '{_PAID}'")
    days = yield GroupBy(["date", "currency"], [paid_in], source=flows.name)
    dates = yield choose(days, "date")
    added = yield GroupBy(["date", "currency", "cost_currency"], [total("number")], source=own.name)
    held = yield Join(added.name, where="other.date <= date", source=dates.name)
    held = yield GroupBy(["date", "currency", "cost_currency"], [total("amount")], source=held.name)
    held = yield from _priced(held, "amount", asked.currency, bench)
    values = yield GroupBy(["date", "currency"], [total("amount", "value")], source=held.name)
    days = yield Join(values.name, "left", ["date", "currency"], source=days.name)
    days = yield AddColumn("before", window=Window("previous", "value"), source=days.name)
    growth = 'CASE WHEN "before" > 0 THEN (coalesce(value, 0) - paid_in) / "before" ELSE 1 END'
    return (yield add(days, "growth", growth))


def _require_the_days_prices(own: Table, asked: q.Return, bench: Bench) -> None:
    """A stale price would show as a gain or a loss on the day of each trade."""
    in_period = bench.workspace.scope().condition(during(asked.period), own)
    stale = bench.workspace.database.query(
        f"""SELECT trade.currency, trade.date FROM (
            SELECT currency, date, cost_currency, coalesce(price_number, cost_number) AS paid
            FROM {own.name} WHERE {in_period} AND {IS_A_LOT} AND bookkeeping IS NULL
                AND (price_number NOTNULL OR cost_date = date)
        ) trade ASOF LEFT JOIN rates
            ON base = trade.currency AND quote = cost_currency AND trade.date >= rates.date
        WHERE abs(coalesce(rate, 0) - paid) > paid::DOUBLE * {_MOST_OFF_THE_DAYS_PRICE}
        ORDER BY 2, 1 LIMIT 1"""
    )
    for commodity, day in stale:
        raise Declined(
            f"A time-weighted return needs the price on the day of each trade, and the ledger's"
            f" price of {commodity} on {day} is not what was paid.",
            "Turn on the plugin implicit_prices, or ask for the money-weighted return.",
        )
