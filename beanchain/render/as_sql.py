"""The chain as a script that plain DuckDB can run on the file from `beanchain export`."""

from collections.abc import Iterator, Sequence

from beanchain.chain import Trail
from beanchain.render import View
from beanchain.render.lines import in_source
from beanchain.render.outline import title_of
from beanchain.render.statements import clauses
from beanchain.store import quote
from beanchain.store.database import select_of
from beanchain.store.macros import definition, macros_in


def pieces(trails: Sequence[Trail], view: View) -> Iterator[str]:
    parts: list[str] = []
    made: list[str] = []
    for trail in (trail for trail in trails if trail.steps):
        parts += [" ".join(f"DROP TABLE {name};" for name in made)] if made else []
        parts += _script(trail)
        made = [quote(step.name) for step in trail.steps]
    if parts:
        yield "\n\n".join(parts) + "\n"


def _script(trail: Trail) -> Iterator[str]:
    warnings = (f"Warning: {warning}" for warning in trail.warnings)
    yield _comment(title_of(trail), f"As on {trail.today}", *trail.assumptions, *warnings)
    for name in macros_in("\n".join(step.sql for step in trail.steps)):
        yield f"{definition(name)};"
    for table in trail.given:
        rows = select_of(table.columns, table.rows)
        yield f"CREATE OR REPLACE TEMP TABLE {quote(table.name)} AS {rows};"
    for step in trail.steps:
        statement = "\n".join(clauses(step.sql))
        yield f"{_comment(f'{step.operation.op_name()}: {step.sentence}')}\n{statement};"
    if trail.answer is None:
        yield _comment(f"No answer: {trail.reason}")
    else:
        yield f"SELECT * FROM {quote(trail.steps[-1].name)};"


def _comment(*lines: str) -> str:
    return "\n".join(f"-- {in_source(line)}" for line in lines if line)
