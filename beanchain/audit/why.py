"""The postings behind a row of the answer, and what each adds to its figures."""

from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction

from beanchain.audit.evidence import Evidence, Key, evidence
from beanchain.audit.tracing import Trace, Tracer
from beanchain.chain import Trail, Why
from beanchain.chain.number_text import counted, in_a_list, trimmed
from beanchain.chain.statement_rows import LABELS, TOTAL
from beanchain.errors import Misuse
from beanchain.ops import Scope
from beanchain.store import Cell, Column, Row
from beanchain.workspace import Workspace

_ATTO = 10**18


@dataclass(frozen=True)
class _Figure:
    """A figure of the answer that is a sum, with its addends."""

    name: str
    currency: str | None
    shown: Decimal
    total: Decimal
    amounts: dict[Key, Decimal]
    trace: Trace


def explained(workspace: Workspace, trail: Trail, row: int) -> Trail:
    """The trail with its `why`. The chain's tables must still be in the workspace."""
    if trail.answer is None:
        return trail
    rows = trail.answer.rows
    if not 1 <= row <= len(rows):
        hint = f"Give a row from 1 to {len(rows):,}." if rows else "There is nothing to explain."
        raise Misuse(f"--why {row}: the answer has {counted(len(rows), 'row')}.", hint)
    scope = workspace.scope(trail.parameters)
    figures, traces = _traces(trail, row - 1, scope)
    found = evidence(traces, scope)
    # A statement's total column would list each posting a second time.
    is_statement = tuple(column.name for column in trail.answer.columns[: len(LABELS)]) == LABELS
    listed = [figure for figure in figures if not (is_statement and figure.name == TOTAL)]
    columns, cells = _table(found, listed, scope)
    notes = [
        f"Step {step.name[1:]} ({step.operation.op_name()}) does not say which postings its rows"
        " come from, so those are not listed"
        for trace in traces
        for step in trace.opaque
    ]
    text = (
        _in_words(found, figures, row) if found.rows or not notes else f"Row {row} cannot be traced"
    )
    return replace(trail, why=Why(row, columns, cells, text, tuple(dict.fromkeys(notes))))


def _traces(trail: Trail, index: int, scope: Scope) -> tuple[list[_Figure], list[Trace]]:
    """The sums and counts of the row; failing those its other numbers; failing those the row."""
    assert trail.answer
    if not trail.steps:
        return [], [Trace({scope.start: {index}})]
    table, tracer = trail.steps[-1].table, Tracer(trail.steps, scope)
    cells = dict(zip(table.names, trail.answer.rows[index], strict=True))
    numbers = [c for c in table.columns if c.type in ("decimal", "integer")]
    figures, others = [], []
    for column in numbers:
        summable = column.unit or scope.entries is None
        if summable and (trace := tracer.addends(column.name, index)):
            currency = str(cells[column.unit]) if column.unit and cells[column.unit] else None
            figures.append(_figure(column.name, cells[column.name], currency, trace))
        else:
            others.append(column)
    needed = [c for c in others if not figures or c.unit or c.type == "integer"]
    traces = [*(f.trace for f in figures), *(tracer.sources(c.name, index) for c in needed)]
    return figures, traces or [tracer.sources(None, index)]


def _figure(name: str, cell: Cell, currency: str | None, trace: Trace) -> _Figure:
    """Each addend has 18 decimals, like the tables; what that cuts off goes to the largest."""
    shown = Decimal(cell) if isinstance(cell, Decimal | int) else Decimal(0)
    exact = trace.amounts or {}
    total = round((sum(exact.values()) if trace.rounded else Fraction(shown)) * _ATTO)
    attos = {key: round(amount * _ATTO) for key, amount in exact.items()}
    if attos:
        attos[max(attos, key=lambda key: abs(attos[key]))] += total - sum(attos.values())
    amounts = {key: Decimal(f"{amount}E-18") for key, amount in attos.items()}
    return _Figure(name, currency, shown, Decimal(f"{total}E-18"), amounts, trace)


def _table(
    found: Evidence, figures: list[_Figure], scope: Scope
) -> tuple[tuple[Column, ...], tuple[Row, ...]]:
    """A row for each posting: what it is, what it adds, and where it is written."""
    figures = [figure for figure in figures if figure.amounts] if found.postings else []
    added = _added(found, figures, scope)
    columns = [c for c in found.columns if not (added and c.name in ("number", "currency"))]
    columns[-1:-1] = added
    rows = tuple(
        tuple(added[c][key] if c in added else cells[c.name] for c in columns)
        for key, cells in found.rows.items()
    )
    return tuple(columns), rows


def _added(found: Evidence, figures: list[_Figure], scope: Scope) -> dict[Column, dict[Key, Cell]]:
    if not figures:
        return {}
    added: dict[Column, dict[Key, Cell]] = {}
    if any(
        _differs(found.rows[k], a, f)
        for f in figures
        for k, a in f.amounts.items()
        if k[0] == "postings"
    ):
        added[Column("units", "decimal", "commodity")] = {
            k: r["number"] for k, r in found.rows.items()
        }
        added[Column("commodity", "text")] = {k: r["currency"] for k, r in found.rows.items()}
    rates = {key: _rate(key, figures) for key in found.rows}
    if any(rate not in (None, 1) for rate in rates.values()):
        added[Column("rate", "decimal")] = rates
    taken = {column.name for column in [*found.columns, *added]} - {"number"}
    disjoint = sum(len(f.amounts) for f in figures) == len({k for f in figures for k in f.amounts})
    if disjoint:  # as in a pivot: one column of amounts, and which figure each is in
        owner = {key: figure for figure in figures for key in figure.amounts}
        if len(figures) > 1:
            added[Column("figure", "text")] = {
                k: owner[k].name if k in owner else None for k in found.rows
            }
        amounts = {k: _amount(k, owner[k], scope) if k in owner else None for k in found.rows}
        added[Column("amount", "decimal", "currency")] = amounts
        added[Column("currency", "text")] = {
            k: owner[k].currency if k in owner else None for k in found.rows
        }
        return added
    for figure in figures:
        name = f"{figure.name}_part" if figure.name in taken else figure.name
        same = figure.currency == figures[-1].currency
        unit = "currency" if same else f"{name}_currency"
        added[Column(name, "decimal", unit)] = {k: _amount(k, figure, scope) for k in found.rows}
        if not same or figure is figures[-1]:
            added[Column(unit, "text")] = dict.fromkeys(found.rows, figure.currency)
    return added


def _differs(posting: dict[str, Cell], amount: Decimal, figure: _Figure) -> bool:
    """Whether the posting, as it is written, says more than what it adds."""
    number = posting["number"]
    alike = isinstance(number, Decimal) and number.copy_abs() == amount.copy_abs()
    return not alike or posting["currency"] != figure.currency


def _rate(key: Key, figures: list[_Figure]) -> Cell:
    rates = {rate for figure in figures for rate in figure.trace.rates.get(key, ())} - {None, 1}
    rate = rates.pop() if len(rates) == 1 else None
    return None if rate is None else trimmed(rate, 0)


def _amount(key: Key, figure: _Figure, scope: Scope) -> Cell:
    amount = figure.amounts.get(key)
    return None if amount is None else trimmed(amount, scope.places.get(figure.currency or "", 2))


def _in_words(found: Evidence, figures: list[_Figure], row: int) -> str:
    if not found.rows:
        return f"Nothing is behind row {row}"
    said = f"{found.what} behind row {row}"
    sums = []
    for figure in (figure for figure in figures if figure.amounts):
        words = f"{figure.shown:,f} {figure.currency or ''}".rstrip()
        if figure.total != figure.shown:
            words += f" ({trimmed(figure.total, 0):,f} before rounding)"
        sums.append(words if len(figures) == 1 else f"{figure.name} {words}")
    return f"{said}, adding up to {in_a_list(sums)}" if sums else said
