"""The postings that a query is about: one step for each filter."""

from collections.abc import Callable
from typing import Literal

from beanchain.errors import Declined
from beanchain.ops import AddColumn, GroupBy, Join, Window
from beanchain.planners.builtin import intent
from beanchain.planners.builtin.conditions import as_of, condition, during
from beanchain.planners.builtin.describe import describe
from beanchain.planners.builtin.intent import Filter, Query
from beanchain.planners.builtin.steps.bench import Bench, Steps, choose, keep, total
from beanchain.planners.builtin.steps.columns import column_of, with_column
from beanchain.planners.builtin.steps.money import comparable, tests_in_words
from beanchain.planners.builtin.steps.open_items import by_link, names_issue_dates, still_open
from beanchain.planners.builtin.terms import Unread
from beanchain.store import Table, quote
from beanchain.store.expressions import written

How = Literal["semi", "anti"]
Builder = Callable[[intent.Query | intent.Comparison, Bench], Steps[Table]]
_OF_ACCOUNTS = (intent.Accounts, intent.Numbered)


def selected(query: Query, bench: Bench, build: Builder) -> Steps[Table]:
    """`build` makes the table of an inner question."""
    inner: dict[Filter, Table] = {}
    for found in query.filters:
        found = found.filter if isinstance(found, intent.Not) else found
        if isinstance(found, intent.Among | intent.Around):
            inner[found] = yield from _found(found, bench, build)
    postings = bench.workspace.database.table("postings")
    rows = yield keep(postings, " AND ".join(_first_conditions(query, bench)))
    if query.measure.open_items:
        rows = yield from by_link(rows, query, bench)
    if query.measure == intent.TRANSFERS:
        others = yield keep(postings, "kind = 'assets' AND number < 0")
        rows = yield Join(others.name, "semi", ["txn_id"], source=rows.name)
    for found in query.filters:
        if not isinstance(found, (*_OF_ACCOUNTS, intent.Sized)):
            narrowed = yield from _narrowed(rows, found, inner, query, bench)
            if query.measure.open_items and "link" in rows.names:  # with its payments
                narrowed = yield Join(narrowed.name, "semi", ["link"], source=rows.name)
            rows = narrowed
    if (
        not rows.row_count
        and bench.context.guessed
        and len(query.filters) > 1
        and not bench.context.claim
    ):
        _refuse_empty(query, bench)
    if query.measure.open_items:
        rows = yield from still_open(rows, query, bench)
    for found in query.filters:
        if isinstance(found, intent.Sized):
            rows = yield from _sized(rows, found, query, bench)
    return rows


def _refuse_empty(query: Query, bench: Bench) -> None:
    """Zero is an answer for what was named. For what was guessed, it may be a wrong guess."""
    if not any(
        isinstance(f, intent.Alongside | intent.Among | intent.Narration) for f in query.filters
    ):
        return
    raise Unread(
        f"No posting fits this reading: {describe(query, bench.workspace.calendar)}.",
        "If that is what you meant, the answer is zero. If not, use the ledger's own names.",
    )


def _first_conditions(query: Query, bench: Bench) -> list[str]:
    measure = query.measure
    tests = [condition(found) for found in query.filters if isinstance(found, _OF_ACCOUNTS)]
    kinds = measure.kinds
    named = {
        bench.context.linker.accounts.kinds[n]
        for f in query.filters
        if isinstance(f, intent.Accounts)
        for n in f.names
    }
    if kinds and not (named and named <= set(kinds)):
        listed = ", ".join(map(written, kinds))
        tests.insert(0, f"kind = {listed}" if len(kinds) == 1 else f"kind IN ({listed})")
    if measure.side:
        tests.append(f"number {measure.side} 0")
    if (
        query.period is None
        and (last := bench.workspace.catalog.last_date)
        and last > bench.workspace.today
    ):
        bench.note("entries dated after today are left out")
    through = "through today" if names_issue_dates(query, bench) else as_of(query)
    return [*tests, during(through if measure.stock else query.period)]


def _found(found: intent.Among | intent.Around, bench: Bench, build: Builder) -> Steps[Table]:
    table = yield from build(found.query, bench)
    if not table.row_count:
        raise Declined(
            "The inner part of the question finds nothing.", "Ask for that part on its own."
        )
    if isinstance(found, intent.Around):
        if len(days := bench.distinct(table, "date")) > 1:
            shown = ", ".join(map(str, days[:4]))
            raise Declined(
                f"That happened on {len(days)} days ({shown}).", 'Say "the first" or "the last".'
            )
    elif table.row_count > ((found.query.rank and found.query.rank.limit) or table.row_count):
        bench.note(f"{table.row_count} rows tie in the inner question, and all of them count")
    return table


def _narrowed(
    rows: Table, found: Filter, inner: dict[Filter, Table], query: Query, bench: Bench
) -> Steps[Table]:
    plain = found.filter if isinstance(found, intent.Not) else found
    how: How = "semi" if plain is found else "anti"
    match plain:
        case intent.Alongside(accounts, side):
            postings = bench.workspace.database.table("postings")
            others = yield keep(
                postings, condition(accounts) + (f" AND number {side} 0" if side else "")
            )
            if intent.Dimension("wallet") in query.groups:
                return (yield from _paying_account(rows, others, bench))
            return (yield Join(others.name, how, ["txn_id"], source=rows.name))
        case intent.Around(relation, _, days):
            test = _around(relation, days, query.measure.stock)
            return (yield Join(inner[plain].name, how, where=test, source=rows.name))
        case intent.Among(dimension):
            return (yield from _among(rows, dimension, inner[plain], how, query, bench))
    return (yield keep(rows, condition(found)))


def _paying_account(rows: Table, others: Table, bench: Bench) -> Steps[Table]:
    payers = yield GroupBy(["txn_id", "account"], source=others.name)
    payers = yield choose(payers, "txn_id", paid_with="account")
    return (yield Join(payers.name, "inner", ["txn_id"], source=rows.name))


def _around(relation: str, days: int | None, stock: bool) -> str:
    if relation in intent.GRAINS:  # in the same month, or by its end
        return (
            f"period(date, '{relation}') {'<=' if stock else '='} period(other.date, '{relation}')"
        )
    if stock:
        return f"date {'<' if relation == 'before' else '<='} other.date"
    sign = {"on": "=", "since": ">=", "after": ">", "before": "<", "through": "<="}[relation]
    test = f"date {sign} other.date"
    if days is not None:
        back = relation in ("before", "through")
        span = days - (relation in ("since", "through"))
        test += f" AND date {'>=' if back else '<='} other.date {'-' if back else '+'} {span}"
    return test


def _among(
    rows: Table, dimension: intent.Dimension, other: Table, how: How, query: Query, bench: Bench
) -> Steps[Table]:
    name = "txn_id" if dimension == intent.TRANSACTION else column_of(dimension)
    if dimension.is_time and query.measure.stock:
        test = f"date <= last_day(other.{name})"
    elif dimension.name == "category":
        test = "under(account, other.category)"
    elif dimension.name == "wallet" and query.measure.stock:
        test = "account = other.paid_with"
    elif dimension.name == "wallet":
        raise Unread("I cannot carry a paying account into another sum.", "Ask in two steps.")
    elif dimension.name in ("tag", "trip") and not dimension.key:
        test = f"other.{name} IN tags"
    elif dimension == intent.ITEM:
        test = "other.link IN links"
    elif dimension.name == "holding":
        test = "currency = other.holding"
    else:
        rows = yield from with_column(rows, dimension, query, bench)
        test = f"{quote(name)} = other.{quote(name)}"
    return (yield Join(other.name, how, where=test, source=rows.name))


def _sized(rows: Table, sized: intent.Sized, query: Query, bench: Bench) -> Steps[Table]:
    """A limit is a test of the transaction's sum, in one currency."""
    currency = next((test.currency for test in sized.tests if test.currency), None)
    if query.measure == intent.ACTIVITY:
        bench.note("a transaction's size is the sum of its debits")
        sums = yield keep(rows, "number > 0")
    else:
        sums = rows
    sums = yield from comparable(sums, currency, "date", bench)
    value = "-number" if query.measure.flipped else "number"
    key = "link" if query.measure.open_items else "txn_id"
    sums = yield GroupBy([key, "currency"], [total(value)], source=sums.name)
    if any(test.value is None for test in sized.tests):
        sums = yield AddColumn("average", window=Window("average", "amount"), source=sums.name)
    sums = yield keep(
        sums,
        tests_in_words(
            "abs(amount)" if query.measure == intent.MOVEMENT else "amount", sized.tests
        ),
    )
    return (yield Join(sums.name, "semi", [key], source=rows.name))
