"""From a statement's lines to the table that is handed over: subtotals, totals and columns.

The lines come with a row for each figure: `section`, `line`, `heading`, `amount` and `currency`.
A row with no line is a section's total, or a result such as net income.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from beanchain.chain.statement_rows import CHANGE, LABELS, RowKind
from beanchain.ops import GroupBy, Pivot, SortBy, SortKey
from beanchain.query.lowering.bench import Bench, Steps, add, choose, keep, total
from beanchain.query.lowering.conditions import is_among
from beanchain.query.lowering.money import rounded
from beanchain.query.lowering.statements.pieces import stacked
from beanchain.store import Table, quote
from beanchain.store.expressions import written

FIGURE = ["section", "line", "heading", "currency"]
Line = tuple[str, str]  # a section, and a line of it
_OWN = "(other)"  # no account can have this name


@dataclass(frozen=True)
class Layout:
    sections: Sequence[str]  # in their order, with the results among them
    headings: Sequence[str]
    currency: str  # its rows come before those in any other
    change: tuple[str, str] | None = None  # the headings of a period and of the one before it
    nested: bool = True  # the lines are accounts


def summed(rows: Table, amount: str = "amount") -> GroupBy:
    return GroupBy(FIGURE, [total(amount)], source=rows.name)


def result(lines: Table, name: str, amount: str = "amount") -> Steps[Table]:
    """A total across the sections."""
    table = yield GroupBy(["heading", "currency"], [total(amount)], source=lines.name)
    return (yield add(table, "section", written(name)))


def handed_over(
    lines: Table, results: Sequence[Table], layout: Layout, bench: Bench
) -> Steps[Table]:
    totals = yield GroupBy(["section", "heading", "currency"], [total("amount")], source=lines.name)
    parents: set[Line] = set()
    if layout.nested:
        lines, parents = yield from _with_subtotals(lines, bench)
    exact = yield from stacked(lines, totals, *results)
    table = yield from rounded(exact, bench)
    if table is not exact:
        bench.note("each figure is rounded on its own, so a total's last digit may not add up")
    table = yield from bench.only(table, "amount <> 0 OR line IS NULL")
    headings = list(layout.headings)
    table = yield Pivot(["section", "line"], "heading", "amount", headings, source=table.name)
    if layout.change:
        table = yield add(table, CHANGE, " - ".join(map(quote, layout.change)))
    figures = list(table.units)
    table = yield from _in_order(table, layout, bench)
    table = yield add(table, "kind", _kind(parents))
    table = yield add(table, "line", "coalesce(line, section)")
    return (yield choose(table, *LABELS, *figures))


def _with_subtotals(lines: Table, bench: Bench) -> Steps[tuple[Table, set[Line]]]:
    """A parent gets a row where it holds more than one thing."""
    sql = f"SELECT DISTINCT section, line FROM {quote(lines.name)} WHERE amount <> 0"
    found = {(str(section), str(line)) for section, line in bench.workspace.database.query(sql)}
    children: dict[Line, set[str]] = defaultdict(set)
    for section, line in found:
        while parent := line.rpartition(":")[0]:
            children[section, parent].add(line)
            line = parent
    # What is posted to a parent itself gets a line, so that the lines add up to the subtotal.
    sections = [section for section, _ in found]
    beside_others = {(name, name) for name in sections if sections.count(name) > 1}
    own = found & {*children, *beside_others}
    if own:
        renamed = f"CASE WHEN {_is_one_of(own)} THEN line || ':{_OWN}' ELSE line END"
        lines = yield add(lines, "line", renamed)
    forks = {key for key, held in children.items() if len(held) > 1 or key in own}
    forks = {(section, line) for section, line in forks if line != section}
    if forks:
        lines = yield add(lines, "parent", "each(with_parents(line))")
        lines = yield keep(lines, f"parent = line OR {_is_one_of(forks, 'parent')}")
        lines = yield add(lines, "line", "parent")
        lines = yield summed(lines)
    lines = yield from bench.only(lines, "line <> section")
    return lines, forks


def _is_one_of(lines: set[Line], column: str = "line") -> str:
    """An account can stand in two sections, and be a parent in only one of them."""
    by_section: dict[str, list[str]] = defaultdict(list)
    for section, line in sorted(lines):
        by_section[section].append(line)
    return " OR ".join(
        f"section = {written(section)} AND {is_among(column, names)}"
        for section, names in by_section.items()
    )


def _kind(parents: set[Line]) -> str:
    subtotal = f" WHEN {_is_one_of(parents)} THEN '{RowKind.SUBTOTAL}'" if parents else ""
    return f"CASE WHEN line IS NULL THEN '{RowKind.TOTAL}'{subtotal} ELSE '{RowKind.LINE}' END"


def _in_order(table: Table, layout: Layout, bench: Bench) -> Steps[Table]:
    places = (f"WHEN section = {written(name)} THEN {n}" for n, name in enumerate(layout.sections))
    table = yield add(table, "place", f"CASE {' '.join(places)} END")
    table = yield add(table, "branch", "with_parents(coalesce(line, ''))")
    keys = ["place", "branch"]
    if len(bench.currencies(table)) > 1:
        table = yield add(table, "is_foreign", f"currency <> {written(layout.currency)}")
        keys = ["is_foreign", "currency", *keys]
    return (yield SortBy([SortKey(key) for key in keys], source=table.name))
