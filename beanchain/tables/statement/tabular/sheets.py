"""Which of a file's tables is the statement."""

from beanchain.errors import Problem
from beanchain.tables.grid import Grid
from beanchain.tables.statement.model import Statement
from beanchain.tables.statement.source import Source
from beanchain.tables.statement.tabular.reader import has_transactions, read_grid
from beanchain.tables.words import quoted


def read_tabular(grids: list[Grid], warnings: list[str], source: Source) -> Statement:
    grid = _choose(grids, source)
    notes = [f"It is {grid.describe()}."]
    if others := [each for each in grids if each is not grid]:
        notes.append(f"Sheets that are not read: {_titles(others)}.")
    return read_grid(grid, source, notes, [f"{source.name}: {each}" for each in warnings])


def _choose(grids: list[Grid], source: Source) -> Grid:
    if len(grids) == 1:
        return grids[0]
    if wanted := source.options.sheet:
        found = [grid for grid in grids if grid.title.strip().casefold() == wanted.casefold()]
        if not found:
            reason = f"{source.name} has no sheet {quoted(wanted)}."
            raise Problem(reason, f"Its sheets are {_titles(grids)}.")
        return found[0]
    found = [grid for grid in grids if has_transactions(grid)] or grids[:1]
    if len(found) > 1:
        reason = f"{source.name} has dates and amounts on several sheets: {_titles(found)}."
        raise Problem(reason, "Choose one with --sheet.")
    return found[0]


def _titles(grids: list[Grid]) -> str:
    return ", ".join(quoted(grid.title) for grid in grids)
