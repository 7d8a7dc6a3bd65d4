"""A table in fixed-width text, with its figures aligned on the point."""

from collections.abc import Iterator, Sequence
from itertools import chain

from beanchain.render.fitting import GAP, TIER_INDENT, field_width, figure_widths, fitted
from beanchain.render.grid import DASH, Field, Figure
from beanchain.render.lines import Line, Span, padded, plain, width_of, wrapped

_HEADING = "dim"


def table_lines(fields: Sequence[Field], width: int | None, style: str = "") -> Iterator[Line]:
    """The headings, then the rows. `style` is that of the figures."""
    fit = fitted(fields, width)
    tables = [_rows(group, style) for group in fit.groups]
    if not fit.tiered:
        for number, table in enumerate(tables):
            if number:
                yield []
            yield from chain.from_iterable(table)
        return
    yield from (
        [Span(" " * TIER_INDENT if tier else ""), *line]
        for row in zip(*tables, strict=True)
        for tier, lines in enumerate(row)
        for line in lines
        if tier == 0 or plain(line).strip()
    )


def record_lines(fields: Sequence[Field], width: int | None, style: str = "") -> list[Line]:
    """A single row, set down the page."""
    margin = max(width_of(field.heading) for field in fields) + GAP
    return [
        [Span(padded("" if index else field.heading, margin), _HEADING), Span(part, style)]
        for field in fields
        for index, part in enumerate(wrapped(str(field.cells[0]), width and width - margin))
    ]


def _rows(fields: Sequence[Field], style: str) -> Iterator[list[Line]]:
    """The lines of the headings, and then those of each row."""
    widths = [field_width(field) for field in fields]
    height = max(field.heading.count("\n") for field in fields) + 1
    columns = [
        chain([_heading(field, width, height)], _cells(field, width, style))
        for field, width in zip(fields, widths, strict=True)
    ]
    return (
        [_line(cells, widths, index) for index in range(max(map(len, cells)))]
        for cells in zip(*columns, strict=True)
    )


def _line(cells: Sequence[list[Line]], widths: Sequence[int], index: int) -> Line:
    line: Line = []
    for cell, width in zip(cells, widths, strict=True):
        line += [Span(" " * GAP), *(cell[index] if index < len(cell) else [Span(" " * width)])]
    return line[1:]


def _heading(field: Field, width: int, height: int) -> list[Line]:
    digits = sum(figure_widths(field)[:2]) if field.numeric else 0
    parts = ["", *field.heading.split("\n")][-height:]
    return [[Span(padded(padded(part, digits, right=True), width), _HEADING)] for part in parts]


def _cells(field: Field, width: int, style: str) -> Iterator[list[Line]]:
    if not field.numeric:
        return (
            [[Span(padded(part, width))] for part in wrapped(str(cell), field.wrap)]
            for cell in field.cells
        )
    widths = figure_widths(field)
    return (
        [_figure(cell, *widths, style)] if isinstance(cell, Figure) else [[Span(" " * width)]]
        for cell in field.cells
    )


def _figure(figure: Figure, whole: int, fraction: int, unit: int, style: str) -> Line:
    digits = figure.whole.rjust(whole) + figure.fraction.ljust(fraction)
    if figure == DASH:
        digits, style = figure.whole.rjust(whole + fraction), "dim"
    currency = padded(f" {figure.unit}", unit) if unit else ""
    return [Span(digits, f"{style} red".strip() if figure.negative else style), Span(currency)]
