from datetime import date
from decimal import Decimal

import pytest

from beanchain.chain import Answer, Trail
from beanchain.render import View, render
from beanchain.render.lines import Screen
from beanchain.store import Column


@pytest.fixture
def answered():
    """A trail with no steps. Columns are "name:type", and "name:money" has `currency` as unit."""

    def make(columns, *rows, text=None, verdict=None, **fields):
        specs = [[*spec.split(":"), "text"][:2] for spec in columns.split()]
        made = tuple(
            Column(name, "decimal", "currency") if kind == "money" else Column(name, kind)
            for name, kind in specs
        )
        cells = tuple(
            tuple(
                Decimal(cell) if column.type == "decimal" and cell is not None else cell
                for column, cell in zip(made, row, strict=True)
            )
            for row in rows
        )
        answer = Answer(text or f"{len(rows)} rows", made, cells, verdict)
        return Trail("answered", "", "builtin", date(2025, 11, 14), answer=answer, **fields)

    return make


@pytest.fixture
def shown():
    """A trail in a format; with a width, as on a terminal."""

    def show(trail, format="text", width=None, colour=False, **view):
        return render([trail], format, View(Screen(width, colour), **view))

    return show
