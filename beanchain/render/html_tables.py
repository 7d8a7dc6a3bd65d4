"""Tables for the HTML page."""

from collections.abc import Iterator, Sequence
from html import escape
from itertools import chain, repeat

from beanchain.chain.statement_rows import CHANGE, TOTAL
from beanchain.render import drawings
from beanchain.render.charts import Bars
from beanchain.render.fitting import panels_of, stacked_heading, table_width
from beanchain.render.grid import DASH, Field, Figure
from beanchain.render.joining import joined
from beanchain.render.sheet import Place

# How many characters fit across a sheet of A4 or Letter paper.
_UPRIGHT, _SIDEWAYS = 96, 165
_LETTER_PIXELS = 11
_MANY_FIELDS = 7
_COLUMN_CLASSES = {TOTAL: "figure sum", CHANGE: "figure change"}


def needs_landscape(fields: Sequence[Field]) -> bool:
    return table_width(list(map(stacked_heading, fields))) > _UPRIGHT


def answer_table(
    fields: Sequence[Field], bars: Bars | None, places: Sequence[Place] = ()
) -> Iterator[str]:
    """One table, which scrolls. Paper does not, so there a very wide one goes on below."""
    if not fields:
        return
    kind = "answer statement" if places else "answer"
    whole, panels = _table(fields, kind, bars, places), panels_of(fields, _SIDEWAYS)
    if len(panels) == 1:
        yield from whole
        return
    yield '<div class="on-screen">'
    yield from whole
    yield '</div>\n<div class="on-paper" hidden>'
    yield from joined("\n", (_table(panel, kind, None, places) for panel in panels))
    yield "</div>"


def preview_table(fields: Sequence[Field]) -> Iterator[str]:
    panels = panels_of(fields, _UPRIGHT) if fields else []
    return joined("\n", (_table(panel, "preview", None, ()) for panel in panels))


def _table(
    fields: Sequence[Field], kind: str, bars: Bars | None, places: Sequence[Place]
) -> Iterator[str]:
    columns = [_column(field, brief=kind == "preview") for field in fields]
    if bars:
        cells = (f'<td class="bars">{bar}</td>' for bar in drawings.bars(bars))
        columns.append(chain(["<td></td>"], cells))
    rows = map("".join, zip(*columns, strict=True))
    kind = f"{kind} dense" if len(fields) >= _MANY_FIELDS else kind
    yield f'<div class="scroll"><table class="{kind}"><thead><tr>{next(rows)}</tr></thead>\n'
    yield "<tbody>\n"
    openings = map(_row_opening, places) if places else repeat("<tr>", len(fields[0].cells))
    yield from joined("\n", (f"{tag}{row}</tr>" for tag, row in zip(openings, rows, strict=True)))
    yield "\n</tbody></table></div>"


def _row_opening(place: Place) -> str:
    kind = f"{place.kind} apart" if place.is_first_of_its_currency else place.kind
    if place.level > 1:
        kind += " nested"
    return f'<tr class="{kind}" style="--level:{place.level}">'


def _column(field: Field, brief: bool) -> Iterator[str]:
    heading = escape(field.heading).replace("_", "_<wbr>")
    if field.heading[:1].isdigit():
        heading = " ".join(f'<span class="rigid">{word}</span>' for word in heading.split(" "))
    if not field.numeric:
        kind = ' class="rigid"' if field.rigid else ""
        cells = (f"<td{kind}>{escape(str(cell))}</td>" for cell in field.cells)
        return chain([f'<th scope="col">{heading}</th>'], cells)
    shown = (field.brief() if brief else field).cells
    sizes = {(len(cell.fraction), len(cell.unit)) for cell in shown if isinstance(cell, Figure)}
    places = max((fraction for fraction, _ in sizes), default=0)
    room = max((unit for _, unit in sizes), default=0) * _LETTER_PIXELS
    margin = f' style="margin-right:{room + 4}px"' if room else ""
    kind = "figure" if brief else _COLUMN_CLASSES.get(field.heading, "figure")
    return chain(
        [f'<th scope="col" class="{kind}"><div{margin}>{heading}</div></th>'],
        (_figure(*pair, kind, places, room) for pair in zip(shown, field.cells, strict=True)),
    )


def _figure(
    shown: str | Figure, whole: str | Figure, kind: str, places: int, unit_room: int
) -> str:
    if not isinstance(shown, Figure):
        return "<td></td>"
    # Spaces as wide as a point and as a digit bring the points into line.
    room = 0 if shown == DASH else places - len(shown.fraction)
    padding = "\u2008" + "\u2007" * (room - 1) if room and not shown.fraction else "\u2007" * room
    title = f' title="{escape(str(whole))}"' if shown != whole else ""
    if shown.negative or shown.zero:
        kind += " zero" if shown.zero else " negative"
    number = shown.whole + shown.fraction + padding
    unit = f' <span class="unit" style="min-width:{unit_room}px">{escape(shown.unit)}</span>'
    return f'<td class="{kind}"{title}>{number}{unit if unit_room else ""}</td>'
