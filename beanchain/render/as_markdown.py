"""The trail as GitHub-flavoured Markdown: the answer, then the steps."""

import re
from collections.abc import Iterable, Iterator, Sequence

from beanchain.chain import Trail
from beanchain.chain.statement_rows import RowKind
from beanchain.render import View
from beanchain.render.grid import Field
from beanchain.render.lines import padded, visible, width_of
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
from beanchain.render.sheet import Place
from beanchain.render.statements import clauses

# Only what could act where it stands is escaped, so that the source stays readable.
_ACTIVE = re.compile(
    r"[\\`*\[\]<>|~$]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|:(?=//)|(?<=www)\.|@"
    r"|^[#+=-](?![\d.,])|#(?=#*$)"
)
_INDENT = "&emsp;"  # a table's cell loses its leading spaces
_NUMBERED = re.compile(r"^(\d+)([.)])(?= |$)")


def render(trails: Sequence[Trail], view: View) -> str:
    return "\n".join("\n\n".join(filter(None, _blocks(trail, view))) + "\n" for trail in trails)


def escaped(text: str) -> str:
    return _NUMBERED.sub(r"\1\\\2", _ACTIVE.sub(r"\\\g<0>", visible(text).strip()))


def _blocks(trail: Trail, view: View) -> Iterator[str]:
    yield f"# {escaped(title_of(trail) or 'Answer')}"
    if trail.answer:
        result = result_of(trail.answer)
        yield _strong(trail.alert and f"Alert: {trail.alert}")
        yield _strong(result.headline)
        if result.bare:
            yield _strong(" and ".join(str(cell) for cell in result.fields[0].cells))
        else:
            yield _table(result.fields, result.sheet.places if result.sheet else ())
    else:
        yield _strong(f"{trail.status.capitalize()}: {trail.reason}")
        yield from map(escaped, trail.hint.split("\n"))
    yield _list([*trail.assumptions, *(f"Warning: {warning}" for warning in trail.warnings)])
    for appendix in appendices_of(trail):
        yield from (f"## {escaped(appendix.title)}", _table(appendix.fields), _list(appendix.notes))
    if trail.bql:
        yield from (f"## {BQL_TITLE}", _code(trail.bql.split("\n")))
    if not view.quiet and (entries := entries_of(trail)):
        yield "## Steps"
        for entry in entries:
            yield from _step(entry, view) if isinstance(entry, Entry) else _setback(entry)
    yield escaped(usage_in_words(trail.usage)) if trail.usage and not view.quiet else ""


def _step(entry: Entry, view: View) -> Iterator[str]:
    yield f"### {entry.number}. `{entry.operation}` {escaped(entry.sentence)}"
    yield escaped("; ".join([entry.counts, *(check.text for check in entry.checks)]))
    if view.sql:
        yield _code(clauses(entry.sql))
    if not entry.is_answer:
        yield _table([field for field in entry.fields if not field.spare])
        yield entry.more


def _setback(setback: Setback) -> Iterator[str]:
    yield f"### Rejected: `{setback.operation}` {escaped(setback.arguments)}".rstrip()
    yield escaped(setback.reason)


def _code(lines: Iterable[str]) -> str:
    sql = "\n".join(map(visible, lines))
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", sql))])
    return f"{fence}sql\n{sql}\n{fence}"


def _strong(text: str) -> str:
    return f"**{escaped(' '.join(text.splitlines()))}**" if text.strip() else ""


def _list(items: Iterable[str]) -> str:
    return "\n".join(f"- {escaped(item)}" for item in items)


def _table(fields: Sequence[Field], places: Sequence[Place] = ()) -> str:
    columns = []
    for field in fields:
        cells = [escaped(str(cell)) for cell in (field.heading, *field.cells)]
        for row, place in enumerate(places, 1):
            text = f"**{cells[row]}**" if place.kind is RowKind.TOTAL else cells[row]
            cells[row] = _INDENT * place.level + text if field is fields[0] else text
        width = max(3, *map(width_of, cells))
        rule = "-" * (width - 1) + (":" if field.numeric else "-")
        columns.append(
            [padded(cell, width, field.numeric) for cell in (cells[0], rule, *cells[1:])]
        )
    return "\n".join(f"| {' | '.join(row)} |" for row in zip(*columns, strict=True))
