"""The trail as GitHub-flavoured Markdown: the answer, then the steps."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from beanchain.chain import Trail
from beanchain.chain.statement_rows import RowKind
from beanchain.render import View
from beanchain.render.grid import Field
from beanchain.render.joining import Block, joined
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
from beanchain.store.packing import packed

# Only what could act where it stands is escaped, so that the source stays readable.
_ACTIVE = re.compile(
    r"[\\`*\[\]<>|~$]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|:(?=//)|(?<=www)\.|@"
    r"|^[#+=-](?![\d.,])|#(?=#*$)"
)
_INDENT = "&emsp;"  # a table's cell loses its leading spaces
_NUMBERED = re.compile(r"^(\d+)([.)])(?= |$)")


def pieces(trails: Sequence[Trail], view: View) -> Iterator[str]:
    reports = (joined("\n\n", _blocks(trail, view), skip_empty=True) for trail in trails)
    return joined("\n", (chain(report, ["\n"]) for report in reports))


def escaped(text: str) -> str:
    return _NUMBERED.sub(r"\1\\\2", _ACTIVE.sub(r"\\\g<0>", visible(text).strip()))


def _blocks(trail: Trail, view: View) -> Iterator[Block]:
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


def _step(entry: Entry, view: View) -> Iterator[Block]:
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


def _table(fields: Sequence[Field], places: Sequence[Place] = ()) -> Iterator[str]:
    columns = [_column(field, places, is_first=field is fields[0]) for field in fields]
    return joined("\n", (f"| {' | '.join(row)} |" for row in zip(*columns, strict=True)))


def _column(field: Field, places: Sequence[Place], is_first: bool) -> Iterator[str]:
    """The heading, the rule and the cells, all of one width."""
    heading, cells = escaped(field.heading), packed(escaped(str(cell)) for cell in field.cells)
    if places:
        cells = [_placed(*pair, is_first) for pair in zip(cells, places, strict=True)]
    width = max(3, width_of(heading), max(map(width_of, cells), default=0))
    rule = "-" * (width - 1) + (":" if field.numeric else "-")
    return (padded(cell, width, field.numeric) for cell in chain([heading, rule], cells))


def _placed(cell: str, place: Place, is_first: bool) -> str:
    text = f"**{cell}**" if place.kind is RowKind.TOTAL else cell
    return _INDENT * place.level + text if is_first else text
