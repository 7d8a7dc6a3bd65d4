"""The trail as a report: the reading, each step with its table, and last of all the answer."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from beanchain.chain import Answer, Trail
from beanchain.render import View
from beanchain.render.aligned import record_lines, table_lines
from beanchain.render.fitting import GAP, table_width
from beanchain.render.joining import joined
from beanchain.render.lines import Line, Span, padded, plain, prose, visible, width_of, wrapped
from beanchain.render.outline import (
    BQL_TITLE,
    Appendix,
    Entry,
    Result,
    Setback,
    appendices_of,
    entries_of,
    result_of,
    title_of,
    usage_in_words,
)
from beanchain.render.sheet_lines import sheet_lines
from beanchain.render.statements import clauses

_PAGE, _WIDEST_PAGE = 80, 120
_BRIEF_PAGE = 100
_INDENT = 4
_OPERATION = 15
_LEAST_SENTENCE = 24
_LEAST_BAR, _LONGEST_BAR = 8, 40
_CHECKS = {"ok": ("✓ ", "green"), "note": ("", "dim"), "warning": ("! ", "yellow")}


def pieces(trails: Sequence[Trail], view: View) -> Iterator[str]:
    reports = (
        view.screen.painted((_brief_lines if trail.brief else report_lines)(trail, view))
        for trail in trails
    )
    return joined("\n" if view.quiet else "\n\n", reports, skip_empty=True)


def report_lines(trail: Trail, view: View) -> Iterator[Line]:
    entries = [] if view.quiet else entries_of(trail)
    if not (entries or trail.answer or view.alone):
        return
    body = _body_lines(trail, entries, view)
    if title := title_of(trail):
        yield from prose(title, "dim" if view.quiet else "bold", view.screen.width)
    else:
        next(body, None)  # the empty line that would follow a title
    yield from body


def _body_lines(trail: Trail, entries: Sequence[Entry | Setback], view: View) -> Iterator[Line]:
    """Each part starts with an empty line."""
    width = view.screen.width
    page = _page_width(entries, width)
    for entry in entries:
        yield []
        if isinstance(entry, Entry):
            yield from step_lines(entry, view, page)
        else:
            yield from _setback_lines(entry, width)
    if trail.answer:
        if entries:
            yield from [[], [Span("Answer ", "bold"), Span("─" * (page - 7), "dim")]]
        yield []
        if trail.alert:
            yield from prose(f"Alert: {trail.alert}", "bold red", width)
        yield from answer_lines(trail.answer, width)
    for appendix in appendices_of(trail):
        yield []
        yield from appendix_lines(appendix, width)
    if trail.bql:
        yield from [[], *prose(BQL_TITLE, "bold")]
        for query in trail.bql.split("\n"):
            yield from prose(query, "magenta")  # on one line, to be copied
    if notes := _notes(trail, view):
        yield from [[], *notes]


def _brief_lines(trail: Trail, view: View) -> Iterator[Line]:
    """What needs doing comes before the steps, and keeps to a page's width even in a pipe."""
    width = view.screen.width or _BRIEF_PAGE
    view = replace(view, screen=replace(view.screen, width=width))
    yield from report_lines(trail, replace(view, quiet=True))
    if view.quiet:
        return
    entries = [entry for entry in entries_of(trail) if isinstance(entry, Entry)]
    page = _page_width(entries, width)
    yield from [[], [Span("Steps ", "bold"), Span("─" * (page - 6), "dim")]]
    for entry in entries:
        yield from step_lines(entry, view, page)


def step_lines(entry: Entry, view: View, page: int = _PAGE) -> Iterator[Line]:
    width = view.screen.width
    yield from _head(Span(str(entry.number), "bold cyan"), entry, page, width)
    for check in entry.checks:
        mark, style = _CHECKS[check.level]
        yield from prose(mark + check.text, style, width, _INDENT + _OPERATION)
    if view.sql:
        yield from sql_lines(entry.sql, width)
    if entry.fields and not entry.is_answer:
        fields = [field.brief() for field in entry.fields] if width else entry.fields
        for line in table_lines(fields, width and width - _INDENT):
            yield [Span(" " * _INDENT), *line]
        if entry.more:
            yield from prose(entry.more, "dim", width, _INDENT)


def sql_lines(sql: str, width: int | None) -> list[Line]:
    return [
        [Span(" " * (_INDENT + 2 * bool(index))), Span(part, "magenta")]
        for clause in clauses(sql)
        for index, part in enumerate(wrapped(visible(clause), width and width - _INDENT - 2))
    ]


def answer_lines(answer: Answer, width: int | None) -> Iterator[Line]:
    result = result_of(answer)
    style = {None: "bold", True: "bold green", False: "bold red"}[answer.verdict]
    for text in result.headline.splitlines():
        yield from prose(text, style, width)
    if result.fields:
        if result.headline:
            yield []
        yield from _answer_table(answer, result, width)


def appendix_lines(appendix: Appendix, width: int | None) -> Iterator[Line]:
    yield from prose(appendix.title, "bold", width)
    if fields := [field.brief() for field in appendix.fields] if width else appendix.fields:
        yield from table_lines(fields, width)
    for note in appendix.notes:
        yield from prose(note, "dim", width)


def _answer_table(answer: Answer, result: Result, width: int | None) -> Iterable[Line]:
    fields = result.fields
    if result.sheet:
        return sheet_lines(result.sheet, width)
    if result.bare:
        _, *rows = table_lines([fields[0]], None, "bold")
        spare = min(len(plain(row)) - len(plain(row).lstrip()) for row in rows)
        return [[Span(row[0].text[spare:], row[0].style), *row[1:]] for row in rows]
    if width and len(answer.rows) == 1 and table_width(fields) > width:
        return record_lines(fields, width, "bold")
    lines = table_lines(fields, width, "bold")
    return _with_chart(answer, lines, width, table_width(fields)) if width else lines


def _with_chart(answer: Answer, table: Iterator[Line], width: int, taken: int) -> Iterator[Line]:
    from beanchain.render.blocks import bar_lines, trend_lines
    from beanchain.render.charts import Trend, chart_of

    chart, room = chart_of(answer), width - taken - GAP
    if isinstance(chart, Trend):
        yield from chain(table, [[]], trend_lines(chart, width))
    elif chart and room >= _LEAST_BAR:
        yield next(table)  # the headings
        for row, bar in zip(table, bar_lines(chart, min(room, _LONGEST_BAR)), strict=True):
            yield [*row, Span(" " * GAP), *bar]
    else:
        yield from table
        return
    if chart.note:
        yield from prose(chart.note, "dim", width)


def _head(mark: Span, entry: Entry, page: int, width: int | None) -> list[Line]:
    """The number, the operation and its sentence, with the counts at the right margin."""
    start = [mark._replace(text=padded(mark.text, _INDENT))]
    start.append(Span(padded(entry.operation, _OPERATION), "cyan"))
    room = page - _INDENT - _OPERATION - len(entry.counts) - GAP
    if width and room < _LEAST_SENTENCE:
        sentence = prose(entry.sentence, "", width, _INDENT)
        return [start, *sentence, *prose(entry.counts, "dim", width, _INDENT)]
    first, *rest = wrapped(visible(entry.sentence), width and room)
    return [
        [*start, Span(padded(first, room) + " " * GAP), Span(entry.counts, "dim")],
        *([Span(" " * (_INDENT + _OPERATION) + part)] for part in rest),
    ]


def _setback_lines(setback: Setback, width: int | None) -> list[Line]:
    margin = _INDENT + _OPERATION
    first, *rest = prose(setback.arguments, "dim", width, margin)
    head = [Span(padded("✗", _INDENT) + padded(setback.operation, _OPERATION), "red"), first[1]]
    return [head, *rest, *prose(f"rejected: {setback.reason}", "red", width, margin)]


def _page_width(entries: Iterable[Entry | Setback], width: int | None) -> int:
    """The usual page, or on a wide screen just enough for the sentences and the tables."""
    if width is None:
        return _PAGE
    needs = []
    for entry in (entry for entry in entries if isinstance(entry, Entry)):
        needs.append(_INDENT + _OPERATION + width_of(entry.sentence) + GAP + len(entry.counts))
        if entry.fields and not entry.is_answer:
            needs.append(_INDENT + table_width([field.brief() for field in entry.fields]))
    return min(max([_PAGE, *needs]), width, _WIDEST_PAGE)


def _notes(trail: Trail, view: View) -> list[Line]:
    notes = [(text, "dim") for text in trail.assumptions]
    if trail.usage and not view.quiet:
        notes.append((usage_in_words(trail.usage), "dim"))
    if view.alone:
        notes += [(f"Warning: {text}", "") for text in trail.warnings]
        notes += [(text, "") for text in f"{trail.reason}\n{trail.hint}".split("\n") if text]
    return [line for text, style in notes for line in prose(text, style, view.screen.width)]
