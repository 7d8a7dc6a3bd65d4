"""Lines that a wallet marks as neither income nor spending: refunds, and the user's own transfers.

Such a mark says nothing of the way that the money went, so each line is settled by itself.
"""

from collections.abc import Collection
from dataclasses import replace

from beanchain.tables.grid import Record
from beanchain.tables.statement.model import Statement
from beanchain.tables.statement.tabular.columns import Columns
from beanchain.tables.statement.tabular.marks import is_neutral, meanings
from beanchain.tables.statement.tabular.refunds import REFUND
from beanchain.tables.statement.tabular.rows import Rows
from beanchain.tables.words import folded


def with_neutral_marks_replaced(
    rows: Rows, columns: Columns, refunded: Collection[int], told: Collection[str]
) -> tuple[Rows, set[int]]:
    """The rows with "+" or "-" for each neutral mark, and the lines whose "+" is only a stand-in.

    `refunded` are the lines of purchases that were refunded later; `told` the user's own marks.
    """
    index = columns.first("direction")
    if index is None or not any(is_neutral(row.cell(index)) for row in rows.transactions):
        return rows, set()
    marks = {row.cell(index) for row in [*rows.transactions, *rows.not_booked]}
    chosen = set(map(folded, told))
    neutral = {mark for mark in marks if is_neutral(mark) and folded(mark) not in chosen}
    known = meanings(marks - neutral, headed=True, card=False)
    if not any(row.cell(index) in known for row in rows.transactions):
        return rows, set()
    # A purchase that was refunded in full may be listed as cancelled, and is then left out. Its
    # refund alone would be money from nowhere.
    cancelled = any(known.get(row.cell(index)) == -1 for row in rows.not_booked)
    transactions, open_lines = [], set()
    for row in rows.transactions:
        if row.cell(index) in neutral:
            mark = "-" if row.line in refunded else "+"
            if mark == "+" and (cancelled or not _is_a_refund(row, columns)):
                open_lines.add(row.line)
            row = Record(row.line, [*row.cells[:index], mark, *row.cells[index + 1 :]])
        transactions.append(row)
    return replace(rows, transactions=transactions), open_lines


def with_neutral_lines_apart(statement: Statement, numbers: Collection[int]) -> Statement:
    return replace(
        statement,
        lines=tuple(line for line in statement.lines if line.line not in numbers),
        neutral=tuple(line for line in statement.lines if line.line in numbers),
    )


def _is_a_refund(row: Record, columns: Columns) -> bool:
    """By the start of its description: the purchase's own status may speak of a refund too."""
    return any(REFUND.match(row.cell(at)) for at in columns.all("description", "details"))
