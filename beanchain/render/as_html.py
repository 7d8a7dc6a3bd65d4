"""One page with no script and no outside file: the answer, a chart, then each step folded."""

import html
import re
from collections.abc import Iterator, Sequence
from importlib.resources import files
from itertools import chain

from beanchain import __version__
from beanchain.chain import Answer, Trail
from beanchain.render import View, drawings
from beanchain.render.charts import Bars, Trend, chart_across, chart_of
from beanchain.render.html_tables import answer_table, needs_landscape, preview_table
from beanchain.render.joining import Block, joined
from beanchain.render.lines import visible
from beanchain.render.outline import (
    BQL_TITLE,
    Entry,
    Result,
    Setback,
    appendices_of,
    entries_of,
    result_of,
    title_of,
    usage_in_words,
)
from beanchain.render.statements import clauses

_PAGE_START = """<!doctype html>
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
"""
_PAGE_END = "\n</body>\n</html>\n"
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_SHORT = 50  # characters in a headline that is set large
_LONG_TABLE = 40  # rows, past which a chart below would be out of sight


def pieces(trails: Sequence[Trail], view: View) -> Iterator[str]:
    start = _PAGE_START.format(
        title=_text("; ".join(map(title_of, trails)) or "Beanchain"),
        style=(files("beanchain.render") / "page.css").read_text(encoding="utf-8"),
    )
    body = joined("\n", (block for trail in trails for block in _article(trail, view)))
    for piece in chain([start], body, [_PAGE_END]):
        # Pure ASCII survives a mailer that names the wrong character set.
        yield piece.encode("ascii", "xmlcharrefreplace").decode()


def _text(text: str) -> str:
    return html.escape(visible(text))


def _tag(name: str, text: str, kind: str = "") -> str:
    opening = f'{name} class="{kind}"' if kind else name
    lines = "<br>".join(map(_text, text.split("\n")))
    return f"<{opening}>{lines}</{name}>" if text else ""


def _article(trail: Trail, view: View) -> Iterator[Block]:
    result = result_of(trail.answer) if trail.answer else None
    yield '<article class="wide">' if result and needs_landscape(result.fields) else "<article>"
    # A statement is handed over under its own title.
    if trail.reading not in ("", trail.question) and not (result and result.sheet):
        yield _tag("p", trail.question, "question")
    yield _DATE.sub(r'<span class="rigid">\g<0></span>', _tag("h1", title_of(trail)))
    if trail.answer and result:
        yield _tag("p", trail.alert and f"Alert: {trail.alert}", "refusal")
        yield from _answer(trail.answer, result)
    else:
        yield _tag("p", f"{trail.status.capitalize()}: {trail.reason}\n{trail.hint}", "refusal")
    yield from (_tag("p", warning, "warning") for warning in trail.warnings)
    yield from (_tag("p", assumption, "note") for assumption in trail.assumptions)
    for appendix in appendices_of(trail):
        yield chain([_tag("h2", appendix.title)], preview_table(appendix.fields))
        yield from (_tag("p", note, "note") for note in appendix.notes)
    if trail.bql:
        yield _tag("h2", BQL_TITLE) + _tag("pre", trail.bql)
    if not view.quiet and (entries := entries_of(trail)):
        yield _tag("h2", "Steps", "overleaf" if result and result.sheet else "")
        for entry in entries:
            yield from _step(entry) if isinstance(entry, Entry) else _setback(entry)
    usage = f" {usage_in_words(trail.usage)}." if trail.usage else ""
    yield _tag("footer", f"As on {trail.today}. Beanchain {__version__}.{usage}")
    yield "</article>"


def _answer(answer: Answer, result: Result) -> Iterator[Block]:
    across = chart_across(answer)
    chart = across or chart_of(answer)
    yield _tag("p", result.headline, "headline" if len(result.headline) < _SHORT else "finding")
    if result.bare:
        yield _tag("p", "\n".join(map(str, result.fields[0].cells)), "headline")
        return
    places = result.sheet.places if result.sheet else ()
    table = answer_table(result.fields, chart if isinstance(chart, Bars) else None, places)
    drawing = drawings.trend(chart, together=bool(across)) if isinstance(chart, Trend) else ""
    drawing += _tag("p", chart.note if chart else "", "note")
    yield from (drawing, table) if across or len(answer.rows) > _LONG_TABLE else (table, drawing)


def _step(entry: Entry) -> Iterator[Block]:
    yield "<details><summary>"
    yield _tag("b", str(entry.number)) + _tag("code", entry.operation)
    yield _tag("span", entry.sentence, "sentence") + _tag("span", entry.counts, "counts")
    yield "</summary>"
    for check in entry.checks:
        yield _tag("p", check.text, check.level)
    yield preview_table(entry.fields)
    yield _tag("p", entry.more, "note")
    yield "<pre>" + "\n".join(map(_text, clauses(entry.sql))) + "</pre></details>"


def _setback(setback: Setback) -> Iterator[str]:
    yield '<details class="rejected"><summary>' + _tag("b", "✗") + _tag("code", setback.operation)
    yield _tag("span", f"Rejected: {setback.reason}", "sentence") + "</summary>"
    yield _tag("pre", setback.arguments) + "</details>"
