"""A table in fixed-width text. To fit a screen, words give way and figures never do."""

import re
from collections.abc import Sequence
from dataclasses import replace

from beanchain.render.grid import Field, Figure
from beanchain.render.lines import Line, Span, shortened, width_of, wrapped

GAP = 2
_LEAST_TEXT = 12
_HEADING = "dim"


def table_lines(fields: Sequence[Field], width: int | None, style: str = "") -> list[Line]:
    """The headings, then a line a row. What is still too wide continues in panels below."""
    lines: list[Line] = []
    for panel in _panels(fields, width):
        columns = [_column(field, style) for field in panel]
        lines += [[]] if lines else []
        lines += [_joined(cells) for cells in zip(*columns, strict=True)]
    return lines


def record_lines(fields: Sequence[Field], width: int | None, style: str = "") -> list[Line]:
    """A single row, set down the page."""
    margin = max(width_of(field.heading) for field in fields) + GAP
    return [
        [Span(padded("" if index else field.heading, margin), _HEADING), Span(part, style)]
        for field in fields
        for index, part in enumerate(wrapped(str(field.cells[0]), width and width - margin))
    ]


def table_width(fields: Sequence[Field]) -> int:
    return _total([_width(field) for field in fields])


def padded(text: str, width: int, right: bool = False) -> str:
    space = " " * (width - width_of(text))
    return space + text if right else text + space


def _total(widths: Sequence[int]) -> int:
    return sum(widths) + GAP * (len(widths) - 1)


def _panels(fields: Sequence[Field], width: int | None) -> list[list[Field]]:
    if width is not None and table_width(fields) <= width:
        return [list(fields)]
    fields = [field for field in fields if not field.spare]
    if width is None:
        return [fields]
    for minor in [field for field in fields if field.minor]:
        if not _can_fit(fields, width):
            fields.remove(minor)
    if _can_fit(fields, width):
        return [_squeezed(fields, width)]
    # Each panel repeats what tells the rows apart: the first column, and the currency.
    key = _squeezed(fields[:1], width // 2 - GAP)
    unit = [field for field in fields[1:] if field.heading == "currency"]
    panels: list[list[Field]] = [[]]
    for field in (field for field in fields[1:] if field not in unit):
        if panels[-1] and table_width([*key, *panels[-1], field, *unit]) > width:
            panels.append([])
        panels[-1].append(field)
    return [_squeezed([*key, *panel, *unit], width) for panel in panels]


def _can_fit(fields: Sequence[Field], width: int) -> bool:
    least = [_width(f) if f.rigid else min(_width(f), _LEAST_TEXT) for f in fields]
    return len(fields) == 1 or _total(least) <= width


def _squeezed(fields: Sequence[Field], width: int) -> list[Field]:
    """Take room from the widest words until all fits."""
    widths = [_width(field) if field.rigid else min(_width(field), width) for field in fields]
    loose = [index for index, field in enumerate(fields) if not field.rigid]
    while loose and _total(widths) > width:
        widest = max(loose, key=widths.__getitem__)
        if widths[widest] <= _LEAST_TEXT:
            break
        widths[widest] -= 1
    return [
        field
        if field.rigid
        else replace(
            field,
            heading=shortened(field.heading, room),
            cells=tuple(_abridged(str(cell), room) for cell in field.cells),
        )
        for field, room in zip(fields, widths, strict=True)
    ]


def _abridged(text: str, width: int) -> str:
    """Accounts and places in a file are known by their ends, and other texts by their starts."""
    if width_of(text) <= width or not re.fullmatch(r"\S+:\S+|.+:\d+", text):
        return shortened(text, width)
    ends = (f"…{text[cut.start() :]}" for cut in re.finditer(r"[:/](?!\d+$)", text))
    if fitting := next((end for end in ends if width_of(end) <= width), None):
        return fitting
    if re.search(r":\d+$", text):
        return shortened(text[::-1], width)[::-1]
    return shortened(f"…:{text.rpartition(':')[2]}", width)


def _parts(field: Field) -> tuple[int, int, int]:
    """The room for the whole part, the fraction, and the currency with its space."""
    figures = [cell for cell in field.cells if isinstance(cell, Figure)]
    fraction = max((len(figure.fraction) for figure in figures), default=0)
    unit = max((width_of(figure.unit) + 1 for figure in figures if figure.unit), default=0)
    whole = max((len(figure.whole) for figure in figures), default=0)
    return max(whole, width_of(field.heading) - fraction - unit), fraction, unit


def _width(field: Field) -> int:
    if field.numeric:
        return sum(_parts(field))
    return max(width_of(str(text)) for text in (field.heading, *field.cells))


def _column(field: Field, style: str) -> list[Line]:
    width = _width(field)
    if not field.numeric:
        cells = [[Span(padded(str(cell), width))] for cell in field.cells]
        return [[Span(padded(field.heading, width), _HEADING)], *cells]
    whole, fraction, unit = _parts(field)
    heading = padded(padded(field.heading, whole + fraction, right=True), width)
    cells = [
        [
            Span(
                cell.whole.rjust(whole) + cell.fraction.ljust(fraction),
                f"{style} red".strip() if cell.negative else style,
            ),
            Span(padded(f" {cell.unit}", unit) if unit else "", style),
        ]
        if isinstance(cell, Figure)
        else [Span(" " * width)]
        for cell in field.cells
    ]
    return [[Span(heading, _HEADING)], *cells]


def _joined(cells: Sequence[Line]) -> Line:
    return [span for cell in cells for span in (Span(" " * GAP), *cell)][1:]
