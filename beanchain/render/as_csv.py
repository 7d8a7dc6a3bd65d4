"""The answer's table alone, safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Sequence
from decimal import Decimal

from beanchain.chain import Answer, Trail
from beanchain.render import View
from beanchain.render.lines import visible
from beanchain.store import Cell

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"-[\d.,]*")


def render(trails: Sequence[Trail], view: View) -> str:
    """Several tables have an empty line between them."""
    return "\n".join(_table(trail.answer) for trail in trails if trail.answer)


def _table(answer: Answer) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(_cell(column.name) for column in answer.columns)
    writer.writerows(map(_cell, row) for row in answer.rows)
    return text.getvalue()


def _cell(value: Cell) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).lower()
        case Decimal():
            return f"{value:f}"
        case list():
            return _cell(", ".join(value))
        case str():
            text = "\n".join(map(visible, value.split("\n")))
            # A leading apostrophe is how a spreadsheet is told that a cell is text.
            return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text
    return str(value)
