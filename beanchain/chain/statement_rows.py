"""The shape of a financial statement's table, which its steps make and the renderers know it by.

After `LABELS` come the figures, and last their currency. A subtotal stands above its lines.
"""

from enum import StrEnum

LABELS = ("section", "line", "kind")
TOTAL = "total"  # the column that adds up those before it
CHANGE = "change"  # the column of a period less the one before


class RowKind(StrEnum):
    LINE = "line"  # these alone add up to the totals
    SUBTOTAL = "subtotal"
    TOTAL = "total"
