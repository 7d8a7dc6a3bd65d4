"""A long answer is fetched, kept and written in parts, and reads as if it had been held whole."""

from decimal import Decimal

import pytest

from beanchain.chain import number_text
from beanchain.ops import AddColumn, SelectRow
from beanchain.render import View, pieces_of, render
from beanchain.render.lines import Screen
from beanchain.store import packing
from beanchain.store.packing import Packed, packed

FORMATS = ("text", "markdown", "html", "csv", "json", "sql")
# The widest name, the most decimals, the only tag and the only rate with a fraction come last.
LEDGER = (
    'option "display_precision" "USD:0.1"\n'
    + "".join(
        f'2025-01-{day:02} * "Shop {day}" ""\n  Expenses:Food  {day}.25 USD\n  Assets:Bank\n'
        for day in range(1, 21)
    )
    + '2025-02-01 * "The very last shop, 東京" "" #trip\n'
    + "  Expenses:Food  12345.678 JPY\n  Assets:Bank\n"
)


@pytest.fixture
def small_parts(monkeypatch):
    def shrink():
        monkeypatch.setattr(packing, "BATCH", 4)
        monkeypatch.setattr(number_text, "_ROWS_IN_A_FETCH", 5)

    return shrink


@pytest.fixture
def listing(books, run_steps):
    workspace = books(LEDGER)
    workspace.preview_rows = None
    rate = AddColumn("rate", "CASE WHEN currency = 'JPY' THEN 0.5 ELSE 1.0 END")
    return lambda: run_steps(workspace, SelectRow("date >= '2025-01-01'"), rate)


def test_every_format_reads_the_same_in_parts(listing, small_parts):
    views = [View(), View(Screen(60)), View(Screen(200, colour=True))]

    def texts(trail):
        return [render([trail, trail], format, view) for format in FORMATS for view in views]

    whole = texts(listing())
    small_parts()
    trail = listing()
    assert isinstance(trail.answer.rows, Packed) and isinstance(trail.steps[0].preview, Packed)
    assert texts(trail) == whole


@pytest.mark.parametrize("format", FORMATS[:-1])
def test_no_piece_holds_more_than_one_row(listing, format):
    counts = [piece.count("Shop ") for piece in pieces_of([listing()], format, View(quiet=True))]
    assert sum(counts) >= 40
    assert max(counts) <= 2  # a row has its payee, and its merchant


def test_rows_outlive_their_table(listing, small_parts):
    small_parts()
    first, second = listing(), listing()
    assert len(first.answer.rows) == 42
    assert first.answer.rows == second.answer.rows


@pytest.mark.parametrize("count", [5, 8, 9])
def test_packed_items_behave_as_a_tuple_of_them(small_parts, count):
    small_parts()
    items = tuple(Decimal(number).scaleb(-2) for number in range(count))
    kept, changed = packed(items), packed([*items[:-1], Decimal(7)])
    assert [str(kept[i]) for i in range(-count, count)] == [*map(str, items * 2)]
    assert (kept[3:7], kept[::-2], kept[99:]) == (items[3:7], items[::-2], ())
    assert kept == items and kept != changed and kept != items[:-1]
    assert repr(kept) == repr(packed(items)) != repr(changed)
    with pytest.raises(IndexError):
        kept[count]
