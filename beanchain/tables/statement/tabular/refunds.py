"""Amounts that a shop's export annotates with their later refund: "131.77(refunded 89.84)"."""

import re

from beanchain.tables.grid import Record
from beanchain.tables.numbers import read_number
from beanchain.tables.statement.tabular.headings import roles_of

REFUND = re.compile(r"(?i)\brefund(?:ed)?\b|退款|返金")
_REMARK = re.compile(r"([^(（]*[0-9]) ?[(（]([^)）]+)[)）]")


def without_refund_remarks(
    header: Record | None, records: list[Record]
) -> tuple[list[Record], set[int]]:
    """The rows with their amounts as they were paid, and the lines that had such a remark.

    Any other remark stays, and stops the reading: it might say that the amount is not to count.
    """
    rows, refunded = records[:], set()
    for index, heading in enumerate(header.cells if header else ()):
        for at, row in enumerate(rows) if roles_of(heading).keys() & {"amount", "debit"} else ():
            found = _REMARK.fullmatch(row.cell(index))
            if found and REFUND.search(found[2]) and read_number(found[1]):
                rows[at] = Record(row.line, [*row.cells[:index], found[1], *row.cells[index + 1 :]])
                refunded.add(row.line)
    return rows, refunded
