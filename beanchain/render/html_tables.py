"""Tables for the HTML page."""

from collections.abc import Sequence
from html import escape

from beanchain.chain.statement_rows import CHANGE, TOTAL
from beanchain.render import drawings
from beanchain.render.charts import Bars
from beanchain.render.fitting import panels_of, stacked_heading, table_width
from beanchain.render.grid import DASH, Field, Figure
from beanchain.render.sheet import Place

# How many characters fit across a sheet of A4 or Letter paper.
_UPRIGHT, _SIDEWAYS = 96, 165
_LETTER_PIXELS = 11
_MANY_FIELDS = 7
_COLUMN_CLASSES = {TOTAL: "figure sum", CHANGE: "figure change"}


def needs_landscape(fields: Sequence[Field]) -> bool:
    return table_width(list(map(stacked_heading, fields))) > _UPRIGHT


def answer_table(fields: Sequence[Field], bars: Bars | None, places: Sequence[Place] = ()) -> str:
    """One table, which scrolls. Paper does not, so there a very wide one goes on below."""
    if not fields:
        return ""
    kind = "answer statement" if places else "answer"
    whole, panels = _table(fields, kind, bars, places), panels_of(fields, _SIDEWAYS)
    if len(panels) == 1:
        return whole
    printed = "\n".join(_table(panel, kind, None, places) for panel in panels)
    return f'<div class="on-screen">{whole}</div>\n<div class="on-paper" hidden>{printed}</div>'


def preview_table(fields: Sequence[Field]) -> str:
    panels = panels_of(fields, _UPRIGHT) if fields else []
    return "\n".join(_table(panel, "preview", None, ()) for panel in panels)


def _table(fields: Sequence[Field], kind: str, bars: Bars | None, places: Sequence[Place]) -> str:
    columns = [_column(field, brief=kind == "preview") for field in fields]
    if bars:
        cells = (f'<td class="bars">{bar}</td>' for bar in drawings.bars(bars))
        columns.append(["<td></td>", *cells])
    head, *rows = ("".join(cells) for cells in zip(*columns, strict=True))
    openings = list(map(_row_opening, places)) or ["<tr>"] * len(rows)
    body = "\n".join(f"{opening}{row}</tr>" for opening, row in zip(openings, rows, strict=True))
    kind = f"{kind} dense" if len(fields) >= _MANY_FIELDS else kind
    return (
        f'<div class="scroll"><table class="{kind}"><thead><tr>{head}</tr></thead>\n'
        f"<tbody>\n{body}\n</tbody></table></div>"
    )


def _row_opening(place: Place) -> str:
    kind = f"{place.kind} apart" if place.is_first_of_its_currency else place.kind
    if place.level > 1:
        kind += " nested"
    return f'<tr class="{kind}" style="--level:{place.level}">'


def _column(field: Field, brief: bool) -> list[str]:
    heading = escape(field.heading).replace("_", "_<wbr>")
    if field.heading[:1].isdigit():
        heading = " ".join(f'<span class="rigid">{word}</span>' for word in heading.split(" "))
    if not field.numeric:
        kind = ' class="rigid"' if field.rigid else ""
        cells = (f"<td{kind}>{escape(str(cell))}</td>" for cell in field.cells)
        return [f'<th scope="col">{heading}</th>', *cells]
    shown = (field.brief() if brief else field).cells
    figures = [cell for cell in shown if isinstance(cell, Figure)]
    places = max((len(figure.fraction) for figure in figures), default=0)
    room = max((len(figure.unit) for figure in figures), default=0) * _LETTER_PIXELS
    margin = f' style="margin-right:{room + 4}px"' if room else ""
    kind = "figure" if brief else _COLUMN_CLASSES.get(field.heading, "figure")
    return [
        f'<th scope="col" class="{kind}"><div{margin}>{heading}</div></th>',
        *(_figure(*pair, kind, places, room) for pair in zip(shown, field.cells, strict=True)),
    ]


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
