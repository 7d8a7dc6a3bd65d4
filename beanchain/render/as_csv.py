"""The answer's table alone, safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import chain

from beanchain.chain import Answer, Trail
from beanchain.render import View
from beanchain.render.joining import joined
from beanchain.render.lines import visible
from beanchain.store import Cell

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"-[\d.,]*")


def pieces(trails: Sequence[Trail], view: View) -> Iterator[str]:
    """Several tables have an empty line between them."""
    return joined("\n", (_table(trail.answer) for trail in trails if trail.answer))


def _table(answer: Answer) -> Iterator[str]:
    line = io.StringIO()
    writer = csv.writer(line, lineterminator="\n")
    for row in chain([tuple(column.name for column in answer.columns)], answer.rows):
        writer.writerow(map(_cell, row))
        yield line.getvalue()
        line.seek(0)
        line.truncate()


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
