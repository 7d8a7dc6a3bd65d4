"""Which of a step's columns to show: those that the chain uses, and enough to know a row by."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import msgspec

from beanchain.chain import Step
from beanchain.render.grid import Field, grid_of, is_identifier
from beanchain.store import Table

_NARROW = 5  # a table with no more columns than this, currencies aside, is shown whole
_TOKEN = re.compile(r"""'(?:[^']|'')*'|"((?:[^"]|"")*)"|(\w+)\b(?!\()""")
_NO_COLUMNS = ("op", "how", "function", "every", "source", "other", "labels", "to")


def preview_of(step: Step, later: Sequence[Step]) -> list[Field]:
    table = step.table
    if len(set(table.names) - set(table.units.values())) <= _NARROW:
        return grid_of(table.columns, step.preview)
    filled = {
        name
        for i, name in enumerate(table.names)
        if any(row[i] not in (None, "", []) for row in step.preview)
    }
    ahead = {name for reader in _readers(step, later) for name in _mentioned(reader)}
    used = _mentioned(step) | (ahead & filled) | _made(step, filled, ahead)
    if "account" in table.names:
        used.discard("kind")  # an account's name begins with it
    needed = used | _landmarks(step, used, filled)
    spare = ({"narration", "description"} & filled) - needed
    fields = grid_of(table.columns, step.preview, [*needed, *spare])
    return [replace(field, spare=field.heading in spare) for field in fields]


def _readers(step: Step, later: Sequence[Step]) -> Iterator[Step]:
    """The steps that this one's table reaches."""
    reached = {step.name}
    for other in later:
        if reached & {other.source.name, *other.operation.others()}:
            reached.add(other.name)
            yield other


def _made(step: Step, filled: set[str], ahead: set[str]) -> set[str]:
    """The new columns; but not all that a join with the postings brings along."""
    made = set(step.table.names) - set(step.source.names)
    return (
        made & (ahead | filled & set(step.table.units))
        if "posting_id" in made or ("other_posting_id" in made)
        else made
    )


def _landmarks(step: Step, used: set[str], filled: set[str]) -> set[str]:
    table = step.table
    if not {"date", "account", "payee"} & set(table.names):
        return _leading(table)
    known = {"date", "account", "description"} | ({"payee"} & filled)
    if "payee" not in table.names or not all(
        row[table.names.index("payee")] for row in step.preview
    ):
        known |= {"narration"} & filled
    if not used & set(table.units):
        known.add("amount" if "amount" in table.names else next(iter(table.units), "number"))
    return known


def _leading(table: Table) -> set[str]:
    """In a table that is not the ledger's, the first columns say what a row is."""
    return set([column.name for column in table.columns if not is_identifier(column)][:3])


def _mentioned(step: Step) -> set[str]:
    """Every word of an operation's arguments that could be a column, whatever the operation."""
    found = set()
    for text in _texts(msgspec.to_builtins(step.operation)):
        found.add(text)
        if text not in step.source.names:
            found |= {quoted.replace('""', '"') or bare for quoted, bare in _TOKEN.findall(text)}
    return found


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        for key, item in value.items():
            if key not in _NO_COLUMNS:
                yield from _texts(item)
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _texts(item)
