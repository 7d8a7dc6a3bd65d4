"""A financial statement as people read it: names set in under their parents, and quiet zeros."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from beanchain.chain import Answer
from beanchain.chain.statement_rows import CHANGE, LABELS, RowKind
from beanchain.render.grid import DASH, Field, Figure, grid_of
from beanchain.render.lines import visible
from beanchain.store import Column


class Place(Struct, frozen=True):
    """Where a row stands in the tree."""

    level: int
    kind: RowKind
    is_first_of_its_currency: bool


class Sheet(Struct, frozen=True):
    """The first field has the names. Only a statement in several currencies ends with those."""

    fields: list[Field]
    places: list[Place]


def sheet_of(answer: Answer) -> Sheet | None:
    if not is_statement(answer):
        return None
    names, places = zip(*_placed(answer), strict=True)
    currencies = tuple(visible(str(row[-1])) for row in answer.rows)
    columns = [Column(column.name, column.type) for column in answer.columns[len(LABELS) : -1]]
    figures = map(_quiet, grid_of(columns, [row[len(LABELS) : -1] for row in answer.rows]))
    if len(set(currencies)) == 1:
        return Sheet([Field(f"in {currencies[0]}", names), *figures], list(places))
    units = Field("currency", currencies, rigid=True)
    return Sheet([Field("", names), *figures, units], list(places))


def is_statement(answer: Answer) -> bool:
    labels, figures = answer.columns[: len(LABELS)], answer.columns[len(LABELS) : -1]
    return (
        tuple(column.name for column in labels) == LABELS
        and bool(figures and answer.rows)
        and all(column.unit == answer.columns[-1].name for column in figures)
        and all(row[LABELS.index("kind")] in tuple(RowKind) for row in answer.rows)
    )


def _placed(answer: Answer) -> Iterator[tuple[str, Place]]:
    """Each row's name, without what the rows above it have said."""
    parents: list[str] = []
    currency = answer.rows[0][-1]
    for row in answer.rows:
        line, kind = str(row[1]), RowKind(str(row[2]))
        is_first, currency = row[-1] != currency, row[-1]
        if kind is RowKind.TOTAL:
            parents = []
            yield visible(line), Place(0, kind, is_first)
            continue
        while parents and not line.startswith(f"{parents[-1]}:"):
            parents.pop()
        name = line.removeprefix(f"{parents[-1] if parents else row[0]}:")
        yield visible(name), Place(len(parents) + 1, kind, is_first)
        if kind is RowKind.SUBTOTAL:
            parents.append(line)


def _quiet(field: Field) -> Field:
    def shown(cell: str | Figure) -> str | Figure:
        if not isinstance(cell, Figure):
            return cell
        if cell.zero:
            return DASH
        is_a_rise = field.heading == CHANGE and not cell.negative
        return replace(cell, whole=f"+{cell.whole}") if is_a_rise else cell

    return replace(field, cells=tuple(map(shown, field.cells)))
