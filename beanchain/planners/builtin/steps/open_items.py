"""Invoices and bills with their payments, and what is still open on each."""

from beanchain.errors import Declined
from beanchain.ops import Aggregate, GroupBy
from beanchain.planners.builtin import intent
from beanchain.planners.builtin.conditions import as_of, during
from beanchain.planners.builtin.intent import Filter, Query
from beanchain.planners.builtin.steps.bench import Bench, Steps, add, keep, total
from beanchain.planners.builtin.steps.columns import column_of
from beanchain.planners.builtin.vocabulary import vocabulary
from beanchain.planners.builtin.words import name_stems
from beanchain.store import Table
from beanchain.store.expressions import written


def names_issue_dates(query: Query, bench: Bench) -> bool:
    """ "Unpaid invoices from March" are open today; "at the end of March" were open then."""
    days = bench.context.days(query.period) if query.period else None
    listed = intent.ITEM in query.groups or query.count is not None
    return (
        query.measure.open_items
        and listed
        and days is not None
        and days.start not in (None, days.end)
    )


def _is_on_every_posting(found: Filter) -> bool:
    """A payment has its invoice's account, payee and link, but not its project or narration."""
    shared = isinstance(found, intent.OneOf) and found.column in ("payee", "links", "currency")
    return shared or isinstance(found, intent.Accounts | intent.Numbered | intent.Among)


def by_link(rows: Table, query: Query, bench: Bench) -> Steps[Table]:
    """Invoices and their payments belong together by link, else by payee."""
    by_invoice = (
        intent.ITEM in query.groups or query.count or query.only or query.average or query.days_old
    )
    by_label = not all(map(_is_on_every_posting, query.filters))
    if not (by_invoice or by_label or any(g.key for g in query.groups)):
        return rows
    if bench.has_rows(rows, "len(links) > 1"):
        raise Declined(
            "A payment carries several links, so I cannot tell what is open on each.",
            'Ask by payee instead, as in "who owes us".',
        )
    rows = yield add(rows, "link", "each(links)")
    if bench.has_rows(rows, "link IS NULL"):
        bench.note("postings without a link are paired by payee")
        rows = yield add(rows, "link", "coalesce(link, payee, narration)")
    return rows


def still_open(rows: Table, query: Query, bench: Bench) -> Steps[Table]:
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
    if "overdue" in query.only or query.days_old:
        since = "due" if "overdue" in query.only else "date"
        later = f" + {query.days_old}" if query.days_old else ""
        tests.append(f"{since}{later} < last_day({written(as_of(query))})")
    if "part_paid" in query.only:
        aggregates.append(Aggregate("payments", "count", where=f"NOT {raised}"))
        tests.append("payments > 0")
    if names_issue_dates(query, bench):
        tests.append(during(query.period))
    items = yield GroupBy(["link", "currency"], aggregates, source=rows.name)
    return (yield keep(items, " AND ".join(tests)))


def _due_key(bench: Bench) -> str:
    for key in bench.workspace.catalog.meta:
        if vocabulary().listed("due_keys", *name_stems(key)):
            return key
    raise Declined("This ledger records no due dates.", "Add `due: DATE` to each invoice.")
