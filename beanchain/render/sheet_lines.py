"""A financial statement in fixed-width text. Names give way to the screen, and figures never."""

from msgspec.structs import replace

from beanchain.chain.statement_rows import RowKind
from beanchain.render.aligned import table_lines
from beanchain.render.fitting import GAP, field_width, panels, stacked_heading, table_width
from beanchain.render.grid import Field
from beanchain.render.lines import Line, Span, shortened
from beanchain.render.sheet import Sheet

_INDENT = "  "
_FAIR_NAME = 24  # what names keep, where columns can go on below instead


def sheet_lines(sheet: Sheet, width: int | None) -> list[Line]:
    names, *rest = sheet.fields
    set_in = zip(sheet.places, names.cells, strict=True)
    names = replace(names, cells=tuple(f"{_INDENT * place.level}{name}" for place, name in set_in))
    tables = [
        _styled(list(table_lines(panel, None)), sheet) for panel in _fitted(names, rest, width)
    ]
    return [line for table in tables for line in [*table, []]][:-1]


def _fitted(names: Field, rest: list[Field], width: int | None) -> list[list[Field]]:
    if width is None or table_width([names, *rest]) <= width:
        return [[names, *rest]]
    rest = list(map(stacked_heading, rest))
    room = width - GAP - table_width(rest)
    if room < min(_FAIR_NAME, width // 3, field_width(names)):
        room = width // 2 - GAP
    names = replace(names, cells=tuple(shortened(str(name), room) for name in names.cells))
    return panels([names], rest, width)


def _styled(table: list[Line], sheet: Sheet) -> list[Line]:
    lines, rows = table[: -len(sheet.places)], table[-len(sheet.places) :]
    for row, place in zip(rows, sheet.places, strict=True):
        if place.is_first_of_its_currency:
            lines.append([])
        if place.kind is RowKind.TOTAL:
            row = [Span(span.text, f"bold {span.style}".strip()) for span in row]
        lines.append(row)
    return lines
