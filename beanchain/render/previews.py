"""Which of a step's columns to show: those that the chain uses, and enough to know a row by."""

import re
from collections.abc import Iterator, Sequence

import msgspec
from msgspec.structs import replace

from beanchain.chain import Step
from beanchain.render.grid import Field, grid_of, is_identifier
from beanchain.store import Table
from beanchain.store.packing import columns_of

_NARROW = 5  # a table with no more columns than this, currencies aside, is shown whole
_POSTING = ("date", "payee", "account", "number", "status")
_TOKEN = re.compile(r"""'(?:[^']|'')*'|"((?:[^"]|"")*)"|(\w+)\b(?!\()""")
_NO_COLUMNS = ("op", "how", "function", "every", "source", "other", "labels", "to")


def preview_of(step: Step, later: Sequence[Step]) -> list[Field]:
    table = step.table
    if len(set(table.names) - set(table.units.values())) <= _NARROW:
        return grid_of(table.columns, step.preview)
    columns = zip(table.names, columns_of(step.preview, len(table.names)), strict=True)
    filled = {name for name, cells in columns if any(c not in (None, "", []) for c in cells)}
    readers = [each for each in _readers(step, later) if not _only_arranges(each)]
    ahead = {name for reader in readers for name in _mentioned(reader)} & filled
    own = (_mentioned(step) & filled) | _made(step, filled)
    if "account" in table.names:  # an account's name begins with its kind
        ahead, own = ahead - {"kind"}, own - {"kind"}
    needed = own | _landmarks(table, own | ahead, filled) | (ahead & set(table.units))
    spare = ({"narration"} & filled) - needed - ahead
    minor = dict.fromkeys(needed - own - {"date", "account", *table.units}, 1)
    minor |= dict.fromkeys(ahead - needed, 2) | dict.fromkeys(["posting_id"], 3)
    return [
        replace(field, spare=field.heading in spare, minor=minor.get(field.heading, 0))
        for field in grid_of(table.columns, step.preview, [*needed, *ahead, *spare])
    ]


def _readers(step: Step, later: Sequence[Step]) -> Iterator[Step]:
    """The steps that this one's table reaches."""
    reached = {step.name}
    for other in later:
        if reached & {other.source.name, *other.operation.others()}:
            reached.add(other.name)
            yield other


def _only_arranges(step: Step) -> bool:
    return step.operation.op_name() == "select_column"


def _made(step: Step, filled: set[str]) -> set[str]:
    """The new columns; but not all that a join with the postings brings along."""
    made = set(step.table.names) - set(step.source.names)
    if any(name.endswith("posting_id") for name in made):
        return made & filled & {f"{side}{name}" for name in _POSTING for side in ("", "other_")}
    return made


def _landmarks(table: Table, used: set[str], filled: set[str]) -> set[str]:
    if "posting_id" not in table.names and "txn_id" not in table.names:
        return _leading(table)
    known = {"date", "account", "payee" if "payee" in filled else "narration"}
    if not used & set(table.units):
        known.add("amount" if "amount" in table.names else next(iter(table.units), "number"))
    return known


def _leading(table: Table) -> set[str]:
    """In any other table, the first columns and the money say what a row is."""
    first = [column.name for column in table.columns if not is_identifier(column)]
    return {*first[:3], *list(table.units)[:1]}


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
