"""The trail as a report: the reading, each step with its table, and last of all the answer."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from beanchain.chain import Answer, Trail
from beanchain.render import View
from beanchain.render.aligned import record_lines, table_lines
from beanchain.render.fitting import GAP, table_width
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


def render(trails: Sequence[Trail], view: View) -> str:
    reports = (
        view.screen.paint((_brief_lines if trail.brief else report_lines)(trail, view))
        for trail in trails
    )
    return ("\n" if view.quiet else "\n\n").join(filter(None, reports))


def report_lines(trail: Trail, view: View) -> list[Line]:
    width = view.screen.width
    entries = [] if view.quiet else entries_of(trail)
    if not (entries or trail.answer or view.alone):
        return []
    page = _page_width(entries, width)
    lines = (
        prose(title_of(trail), "dim" if view.quiet else "bold", width) if title_of(trail) else []
    )
    for entry in entries:
        lines.append([])
        if isinstance(entry, Entry):
            lines += step_lines(entry, view, page)
        else:
            lines += _setback_lines(entry, width)
    if trail.answer:
        if entries:
            lines += [[], [Span("Answer ", "bold"), Span("─" * (page - 7), "dim")]]
        alert = prose(f"Alert: {trail.alert}", "bold red", width) if trail.alert else []
        lines += [[], *alert, *answer_lines(trail.answer, width)]
    for appendix in appendices_of(trail):
        lines += [[], *appendix_lines(appendix, width)]
    if trail.bql:  # on one line, to be copied
        lines += [
            [],
            *prose(BQL_TITLE, "bold"),
        ]
        lines += [line for query in trail.bql.split("\n") for line in prose(query, "magenta")]
    if notes := _notes(trail, view):
        lines += [[], *notes]
    return lines if lines[:1] != [[]] else lines[1:]


def _brief_lines(trail: Trail, view: View) -> list[Line]:
    """What needs doing comes before the steps, and keeps to a page's width even in a pipe."""
    width = view.screen.width or _BRIEF_PAGE
    view = replace(view, screen=replace(view.screen, width=width))
    lines = report_lines(trail, replace(view, quiet=True))
    if view.quiet:
        return lines
    entries = [entry for entry in entries_of(trail) if isinstance(entry, Entry)]
    page = _page_width(entries, width)
    lines += [[], [Span("Steps ", "bold"), Span("─" * (page - 6), "dim")]]
    for entry in entries:
        lines += step_lines(entry, view, page)
    return lines


def step_lines(entry: Entry, view: View, page: int = _PAGE) -> list[Line]:
    width = view.screen.width
    lines = _head(Span(str(entry.number), "bold cyan"), entry, page, width)
    for check in entry.checks:
        mark, style = _CHECKS[check.level]
        lines += prose(mark + check.text, style, width, _INDENT + _OPERATION)
    if view.sql:
        lines += sql_lines(entry.sql, width)
    if entry.fields and not entry.is_answer:
        fields = [field.brief() for field in entry.fields] if width else entry.fields
        lines += _indented(table_lines(fields, width and width - _INDENT))
        lines += prose(entry.more, "dim", width, _INDENT) if entry.more else []
    return lines


def sql_lines(sql: str, width: int | None) -> list[Line]:
    return [
        [Span(" " * (_INDENT + 2 * bool(index))), Span(part, "magenta")]
        for clause in clauses(sql)
        for index, part in enumerate(wrapped(visible(clause), width and width - _INDENT - 2))
    ]


def answer_lines(answer: Answer, width: int | None) -> list[Line]:
    result = result_of(answer)
    style = {None: "bold", True: "bold green", False: "bold red"}[answer.verdict]
    lines = [line for text in result.headline.splitlines() for line in prose(text, style, width)]
    if result.fields:
        lines += [[]] if lines else []
        lines += _answer_table(answer, result, width)
    return lines


def appendix_lines(appendix: Appendix, width: int | None) -> list[Line]:
    fields = [field.brief() for field in appendix.fields] if width else appendix.fields
    notes = [line for note in appendix.notes for line in prose(note, "dim", width)]
    table = table_lines(fields, width) if fields else []
    return [*prose(appendix.title, "bold", width), *table, *notes]


def _answer_table(answer: Answer, result: Result, width: int | None) -> list[Line]:
    fields = result.fields
    if result.sheet:
        return sheet_lines(result.sheet, width)
    if result.bare:
        rows = table_lines([fields[0]], None, "bold")[1:]
        spare = min(len(plain(row)) - len(plain(row).lstrip()) for row in rows)
        return [[Span(row[0].text[spare:], row[0].style), *row[1:]] for row in rows]
    if width and len(answer.rows) == 1 and table_width(fields) > width:
        return record_lines(fields, width, "bold")
    lines = table_lines(fields, width, "bold")
    return _with_chart(answer, lines, width, table_width(fields)) if width else lines


def _with_chart(answer: Answer, table: list[Line], width: int, taken: int) -> list[Line]:
    from beanchain.render.blocks import bar_lines, trend_lines
    from beanchain.render.charts import Trend, chart_of

    chart, room = chart_of(answer), width - taken - GAP
    if isinstance(chart, Trend):
        table = [*table, [], *trend_lines(chart, width)]
    elif chart and room >= _LEAST_BAR:
        bars = zip(table[1:], bar_lines(chart, min(room, _LONGEST_BAR)), strict=True)
        table = [table[0], *([*row, Span(" " * GAP), *bar] for row, bar in bars)]
    else:
        return table
    return table + (prose(chart.note, "dim", width) if chart.note else [])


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


def _indented(lines: list[Line]) -> list[Line]:
    return [[Span(" " * _INDENT), *line] for line in lines]
