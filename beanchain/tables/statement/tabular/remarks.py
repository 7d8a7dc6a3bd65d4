"""What the user is told about a table: how it was read, what may be wrong, and what is."""

from collections.abc import Iterator

from beanchain.tables.dates import ORDER_NAMES
from beanchain.tables.numbers import MARK_NAMES
from beanchain.tables.statement.balances import Run, newest_first
from beanchain.tables.statement.tabular.readings import Reading
from beanchain.tables.statement.tabular.selecting import mixed_accounts
from beanchain.tables.statement.tabular.states import unknown_states
from beanchain.tables.statement.tabular.table import Table
from beanchain.tables.words import left_out, listed, quoted


def notes_on(table: Table, reading: Reading) -> Iterator[str]:
    columns, run = table.columns, reading.run
    yield (
        f"The header is on line {columns.header.line}." if columns.header else "It has no header."
    )
    order = f", {ORDER_NAMES[table.days.orders[0]]}" if table.days.order_matters else ""
    sequence = "newest" if run.newest_first else "oldest"
    yield f"Dates: {columns.name(columns.dates[0])}{order}, {sequence} at the top."
    yield f"Amounts: {reading.amounts.source}, with a {MARK_NAMES[reading.mark]}."
    if table.describer.sources:
        yield f"Descriptions: {', '.join(map(columns.name, table.describer.sources))}."
    if run.proven:
        yield "The running balance follows from the amounts."
    kept = {line.line for line in run.lines} | set(reading.totals)
    read, pending = ({row.line for row in rows} for rows in (table.records, table.pending))
    if pending & kept:
        yield f"Not booked, but counted, since the balance does: {listed(pending & kept)}."
    yield from left_out(
        {
            "another currency's or account's": {row.line for row in table.all_records} - read,
            "not booked": {row.line for row in table.rows.not_booked} - pending,
            "totals, balances or remarks": [r.line for r in table.rows.summaries] + reading.totals,
            "zero or skipped" if table.source.options.directions else "zero": read - kept,
        }
    )


def warnings_on(table: Table, reading: Reading) -> Iterator[str]:
    run = reading.run
    others = {row.line for row in table.in_account} - {row.line for row in table.records}
    if others and not table.source.options.currency:
        yield f"Left out of {table.name}, as not in {table.currency}: {listed(others)}."
    if heading := mixed_accounts(table.records, table.columns):
        yield (
            f"{table.name} has several accounts under {heading}, and all are read. "
            "If they are your own, choose one with --bank-account."
        )
    if run.proven and newest_first([line.posted for line in run.lines]):
        yield (
            f"The running balance in {table.name} goes from its latest line to its earliest, "
            "so the opening and closing balances may be wrong. Check the dates."
        )
    if not run.proven:
        yield from _unconfirmed(table, reading)
    if table.rows.without_amount:
        lines = listed(row.line for row in table.rows.without_amount)
        yield f"Left out of {table.name}, with a date but no amount: {lines}."
    if run.lines and not table.describer.sources:
        yield f"{table.name} has no descriptions. Name them with --column description=HEADING."


def _unconfirmed(table: Table, reading: Reading) -> Iterator[str]:
    """What a running balance would have settled."""
    for index in () if reading.amounts.less_fees else table.columns.all("fee"):
        is_net = "net" in table.columns.heading(reading.amounts.column).lower()
        if not is_net and (lines := table.figures.lines_with_a_figure(index)):
            yield (
                f"The fees under {table.columns.name(index)} in {table.name} are taken to be "
                f"part of the amounts, and are not subtracted: {listed(lines)}."
            )
    for index in table.columns.all("status"):
        for state in sorted(unknown_states({row.cell(index) for row in table.records}))[:3]:
            lines = [row.line for row in table.records if row.cell(index) == state]
            yield f"Read as booked in {table.name}, though {quoted(state)}: {listed(lines)}."


def faults_in(table: Table, run: Run) -> Iterator[str]:
    if run.broken:
        yield (
            f"The balance on line {run.broken.line} of {table.name} does not follow from the "
            "lines before it: a line is missing there, or an amount was changed."
        )
