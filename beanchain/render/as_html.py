"""One page with no script and no outside file: the answer, a chart, then each step folded."""

import html
import re
from collections.abc import Iterator, Sequence
from importlib.resources import files

from beanchain import __version__
from beanchain.chain import Answer, Trail
from beanchain.render import View, drawings
from beanchain.render.charts import Bars, Trend, chart_of
from beanchain.render.fitting import panels_of
from beanchain.render.grid import Field, Figure
from beanchain.render.lines import visible
from beanchain.render.outline import (
    BQL_TITLE,
    Entry,
    Setback,
    appendices_of,
    entries_of,
    result_of,
    title_of,
    usage_in_words,
)
from beanchain.render.statements import clauses

_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
{style}</style>
</head>
<body>
{body}
</body>
</html>
"""
_PAGE_CHARACTERS = 96  # a wider table would lose its last figures on paper
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_SHORT = 50  # characters in a headline that is set large
_LETTER_PIXELS = 11
_MANY_FIELDS = 7
_LONG_TABLE = 40  # rows, past which a chart below would be out of sight


def render(trails: Sequence[Trail], view: View) -> str:
    page = _PAGE.format(
        title=_text("; ".join(map(title_of, trails)) or "Beanchain"),
        style=(files("beanchain.render") / "page.css").read_text(encoding="utf-8"),
        body="\n".join(part for trail in trails for part in _article(trail, view)),
    )
    # Pure ASCII survives a mailer that names the wrong character set.
    return page.encode("ascii", "xmlcharrefreplace").decode()


def _text(text: str) -> str:
    return html.escape(visible(text))


def _tag(name: str, text: str, kind: str = "") -> str:
    opening = f'{name} class="{kind}"' if kind else name
    lines = "<br>".join(map(_text, text.split("\n")))
    return f"<{opening}>{lines}</{name}>" if text else ""


def _article(trail: Trail, view: View) -> Iterator[str]:
    yield "<article>"
    yield _tag("p", trail.question if trail.reading not in ("", trail.question) else "", "question")
    yield _DATE.sub(r'<span class="rigid">\g<0></span>', _tag("h1", title_of(trail)))
    if trail.answer:
        yield _tag("p", trail.alert and f"Alert: {trail.alert}", "refusal")
        yield from _answer(trail.answer)
    else:
        yield _tag("p", f"{trail.status.capitalize()}: {trail.reason}\n{trail.hint}", "refusal")
    yield from (_tag("p", warning, "warning") for warning in trail.warnings)
    yield from (_tag("p", assumption, "note") for assumption in trail.assumptions)
    for appendix in appendices_of(trail):
        yield _tag("h2", appendix.title) + _table(appendix.fields, "preview")
        yield from (_tag("p", note, "note") for note in appendix.notes)
    if trail.bql:
        yield _tag("h2", BQL_TITLE) + _tag("pre", trail.bql)
    if not view.quiet and (entries := entries_of(trail)):
        yield "<h2>Steps</h2>"
        for entry in entries:
            yield from _step(entry) if isinstance(entry, Entry) else _setback(entry)
    usage = f" {usage_in_words(trail.usage)}." if trail.usage else ""
    yield _tag("footer", f"As on {trail.today}. Beanchain {__version__}.{usage}")
    yield "</article>"


def _answer(answer: Answer) -> Iterator[str]:
    result, chart = result_of(answer), chart_of(answer)
    yield _tag("p", result.headline, "headline" if len(result.headline) < _SHORT else "finding")
    if result.bare:
        yield _tag("p", "\n".join(map(str, result.fields[0].cells)), "headline")
        return
    table = _table(result.fields, "answer", chart if isinstance(chart, Bars) else None)
    parts = [table, drawings.trend(chart) if isinstance(chart, Trend) else ""]
    yield from reversed(parts) if len(answer.rows) > _LONG_TABLE else parts
    yield _tag("p", chart.note if chart else "", "note")


def _step(entry: Entry) -> Iterator[str]:
    yield "<details><summary>"
    yield _tag("b", str(entry.number)) + _tag("code", entry.operation)
    yield _tag("span", entry.sentence, "sentence") + _tag("span", entry.counts, "counts")
    yield "</summary>"
    for check in entry.checks:
        yield _tag("p", check.text, check.level)
    yield _table(entry.fields, "preview")
    yield _tag("p", entry.more, "note")
    yield "<pre>" + "\n".join(map(_text, clauses(entry.sql))) + "</pre></details>"


def _setback(setback: Setback) -> Iterator[str]:
    yield '<details class="rejected"><summary>' + _tag("b", "✗") + _tag("code", setback.operation)
    yield _tag("span", f"Rejected: {setback.reason}", "sentence") + "</summary>"
    yield _tag("pre", setback.arguments) + "</details>"


def _table(fields: Sequence[Field], kind: str, bars: Bars | None = None) -> str:
    panels = panels_of(fields, _PAGE_CHARACTERS) if fields else []
    return "\n".join(_panel(panel, kind, bars if len(panels) == 1 else None) for panel in panels)


def _panel(fields: Sequence[Field], kind: str, bars: Bars | None) -> str:
    columns = [_column(field, brief=kind == "preview") for field in fields]
    if bars:
        cells = (f'<td class="bars">{bar}</td>' for bar in drawings.bars(bars))
        columns.append(["<td></td>", *cells])
    head, *rows = (f"<tr>{''.join(cells)}</tr>" for cells in zip(*columns, strict=True))
    body, kind = "\n".join(rows), f"{kind} dense" if len(fields) >= _MANY_FIELDS else kind
    return (
        f'<div class="scroll"><table class="{kind}"><thead>{head}</thead>\n'
        f"<tbody>\n{body}\n</tbody></table></div>"
    )


def _column(field: Field, brief: bool) -> list[str]:
    heading = html.escape(field.heading).replace("_", "_<wbr>")
    heading = f'<span class="rigid">{heading}</span>' if field.heading[:1].isdigit() else heading
    if not field.numeric:
        kind = ' class="rigid"' if field.rigid else ""
        cells = (f"<td{kind}>{html.escape(str(cell))}</td>" for cell in field.cells)
        return [f'<th scope="col">{heading}</th>', *cells]
    shown = (field.brief() if brief else field).cells
    figures = [cell for cell in shown if isinstance(cell, Figure)]
    places = max((len(figure.fraction) for figure in figures), default=0)
    room = max((len(figure.unit) for figure in figures), default=0) * _LETTER_PIXELS
    margin = f' style="margin-right:{room + 4}px"' if room else ""
    return [
        f'<th scope="col" class="figure"><div{margin}>{heading}</div></th>',
        *(_figure(*pair, places, room) for pair in zip(shown, field.cells, strict=True)),
    ]


def _figure(shown: str | Figure, whole: str | Figure, places: int, unit_room: int) -> str:
    if not isinstance(shown, Figure):
        return "<td></td>"
    # Spaces as wide as a point and as a digit bring the points into line.
    room = places - len(shown.fraction)
    padding = "\u2008" + "\u2007" * (room - 1) if room and not shown.fraction else "\u2007" * room
    title = f' title="{html.escape(str(whole))}"' if shown != whole else ""
    kind = "figure negative" if shown.negative else "figure"
    number = shown.whole + shown.fraction + padding
    unit = f' <span class="unit" style="min-width:{unit_room}px">{html.escape(shown.unit)}</span>'
    return f'<td class="{kind}"{title}>{number}{unit if unit_room else ""}</td>'
