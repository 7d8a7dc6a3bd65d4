"""The postings that a query is about: one step for each filter."""

from collections.abc import Callable

from beanchain.errors import Declined
from beanchain.ops import AddColumn, Aggregate, GroupBy, Join, Window
from beanchain.planners.builtin import intent
from beanchain.planners.builtin.conditions import condition, during
from beanchain.planners.builtin.intent import Filter, Query
from beanchain.planners.builtin.steps.bench import Bench, Steps, add, choose, keep, total
from beanchain.planners.builtin.steps.columns import column_of, with_column
from beanchain.planners.builtin.steps.money import comparable, tests_in_words
from beanchain.planners.builtin.terms import Unread
from beanchain.store import Table, quote
from beanchain.store.expressions import written

Builder = Callable[[intent.Query | intent.Comparison, Bench], Steps[Table]]
_OF_ACCOUNTS = (intent.Accounts, intent.Numbered)


def as_of(query: Query) -> str:
    """The words for all days through the end of the query's period."""
    period = query.period or "today"
    plain = period.lower().startswith(("through", "thru", "as ", "up ", "until", "till", "before", "prior", "on or"))
    opens = period.lower().startswith(("since", "after", "starting", "ever", "beginning")) and " of " not in period
    return period if plain else "through today" if opens else f"through {period}"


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
        rows = yield from _by_link(rows, query, bench)
    if query.measure == intent.TRANSFERS:
        others = yield keep(postings, "kind = 'assets' AND number < 0")
        rows = yield Join(others.name, "semi", ["txn_id"], source=rows.name)
    for found in query.filters:
        if not isinstance(found, (*_OF_ACCOUNTS, intent.Sized)):
            narrowed = yield from _narrowed(rows, found, inner, query, bench)
            if query.measure.open_items and "link" in rows.names:  # with its payments
                narrowed = yield Join(narrowed.name, "semi", ["link"], source=rows.name)
            rows = narrowed
    if query.measure.open_items:
        rows = yield from _open_items(rows, query, bench)
    for found in query.filters:
        if isinstance(found, intent.Sized):
            rows = yield from _sized(rows, found, query, bench)
    return rows


def _first_conditions(query: Query, bench: Bench) -> list[str]:
    measure = query.measure
    tests = [condition(found) for found in query.filters if isinstance(found, _OF_ACCOUNTS)]
    kinds = measure.kinds
    named = {bench.context.linker.accounts.kinds[n] for f in query.filters if isinstance(f, intent.Accounts) for n in f.names}
    if kinds and not (named and named <= set(kinds)):
        listed = ", ".join(map(written, kinds))
        tests.insert(0, f"kind = {listed}" if len(kinds) == 1 else f"kind IN ({listed})")
    if measure.side:
        tests.append(f"number {measure.side} 0")
    if query.period is None and (last := bench.workspace.catalog.last_date) and last > bench.workspace.today:
        bench.note("entries dated after today are left out")
    through = "through today" if _names_issue_dates(query, bench) else as_of(query)
    return [*tests, during(through if measure.stock else query.period)]


def _names_issue_dates(query: Query, bench: Bench) -> bool:
    """ "Unpaid invoices from March" are open today; "at the end of March" were open then."""
    days = bench.context.days(query.period) if query.period else None
    listed = intent.ITEM in query.groups or query.count is not None
    return query.measure.open_items and listed and days is not None and days.start not in (None, days.end)


def _found(found: intent.Among | intent.Around, bench: Bench, build: Builder) -> Steps[Table]:
    table = yield from build(found.query, bench)
    if not table.row_count:
        raise Declined("The inner part of the question finds nothing.", "Ask for that part on its own.")
    if isinstance(found, intent.Around):
        if len(days := bench.distinct(table, "date")) > 1:
            shown = ", ".join(map(str, days[:4]))
            raise Declined(f"That happened on {len(days)} days ({shown}).", 'Say "the first" or "the last".')
    elif table.row_count > ((found.query.rank and found.query.rank.limit) or table.row_count):
        bench.note(f"{table.row_count} rows tie in the inner question, and all of them count")
    return table


def _narrowed(rows: Table, found: Filter, inner: dict[Filter, Table], query: Query, bench: Bench) -> Steps[Table]:
    plain = found.filter if isinstance(found, intent.Not) else found
    how = "semi" if plain is found else "anti"
    match plain:
        case intent.Alongside(accounts, side):
            postings = bench.workspace.database.table("postings")
            others = yield keep(postings, condition(accounts) + (f" AND number {side} 0" if side else ""))
            if intent.Dimension("wallet") in query.groups:
                return (yield from _paying_account(rows, others, bench))
            return (yield Join(others.name, how, ["txn_id"], source=rows.name))  # type: ignore[arg-type]
        case intent.Around(relation, _, days):
            test = _around(relation, days, query.measure.stock)
            return (yield Join(inner[plain].name, how, where=test, source=rows.name))  # type: ignore[arg-type]
        case intent.Among(dimension):
            return (yield from _among(rows, dimension, inner[plain], how, query, bench))
    return (yield keep(rows, condition(found)))


def _paying_account(rows: Table, others: Table, bench: Bench) -> Steps[Table]:
    payers = yield GroupBy(["txn_id", "account"], source=others.name)
    payers = yield choose(payers, "txn_id", paid_with="account")
    return (yield Join(payers.name, "inner", ["txn_id"], source=rows.name))


def _around(relation: str, days: int | None, stock: bool) -> str:
    if stock:
        return f"date {'<' if relation == 'before' else '<='} other.date"
    sign = {"on": "=", "since": ">=", "after": ">", "before": "<", "through": "<="}[relation]
    test = f"date {sign} other.date"
    if days is not None:
        back = relation in ("before", "through")
        span = days - (relation in ("since", "through"))
        test += f" AND date {'>=' if back else '<='} other.date {'-' if back else '+'} {span}"
    return test


def _among(rows: Table, dimension: intent.Dimension, other: Table, how: str, query: Query, bench: Bench) -> Steps[Table]:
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
    return (yield Join(other.name, how, where=test, source=rows.name))  # type: ignore[arg-type]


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
    sums = yield keep(sums, tests_in_words("abs(amount)" if query.measure == intent.MOVEMENT else "amount", sized.tests))
    return (yield Join(sums.name, "semi", [key], source=rows.name))


def _by_link(rows: Table, query: Query, bench: Bench) -> Steps[Table]:
    """Invoices and their payments belong together by link, else by payee."""
    by_invoice = intent.ITEM in query.groups or query.count or query.only or query.average
    by_label = any(not isinstance(f, (*_OF_ACCOUNTS, intent.Among)) and not (isinstance(f, intent.OneOf) and f.column in ("payee", "links")) for f in query.filters)
    if not (by_invoice or by_label or any(g.key for g in query.groups)):
        return rows
    if bench.has_rows(rows, "len(links) > 1"):
        raise Declined(
            "A payment in that account carries several links, so I cannot tell what is open on each.",
            'Ask by payee instead, as in "who owes us".',
        )
    rows = yield add(rows, "link", "each(links)")
    if bench.has_rows(rows, "link IS NULL"):
        bench.note("postings without a link are paired by payee")
        rows = yield add(rows, "link", "coalesce(link, payee, narration)")
    return rows


def _open_items(rows: Table, query: Query, bench: Bench) -> Steps[Table]:
    """One row for each invoice that is still open, shaped like a posting."""
    if "link" not in rows.names:
        return rows
    raised = "number < 0" if query.measure.flipped else "number > 0"
    aggregates = [
        Aggregate("payee", "min", "payee", raised),
        Aggregate("date", "min", "date"),
        Aggregate("txn_id", "min", "txn_id"),
        total("number", "number"),
        *(Aggregate(column_of(g), "min", f"meta[{written(g.key)}]") for g in query.groups if g.key),
    ]
    tests = ["number <> 0"]
    if "overdue" in query.only:
        aggregates.append(Aggregate("due", "min", f"meta[{written(_due_key(bench))}]::DATE"))
        tests.append(f"due < last_day({written(as_of(query))})")
    if "part_paid" in query.only:
        aggregates.append(Aggregate("payments", "count", where=f"NOT {raised}"))
        tests.append("payments > 0")
    if _names_issue_dates(query, bench):
        tests.append(during(query.period))
    items = yield GroupBy(["link", "currency"], aggregates, source=rows.name)
    return (yield keep(items, " AND ".join(tests)))


def _due_key(bench: Bench) -> str:
    from beanchain.planners.builtin.vocabulary import vocabulary
    from beanchain.planners.builtin.words import name_stems

    for key in bench.workspace.catalog.meta:
        if vocabulary().listed("due_keys", *name_stems(key)):
            return key
    raise Declined("This ledger records no due dates.", "Add `due: DATE` to each invoice.")
