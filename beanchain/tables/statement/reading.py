"""Opens a statement, and hands it to the reader for its format."""

import re
from dataclasses import replace
from pathlib import Path

from beanchain import limits
from beanchain.decoding import read_text
from beanchain.errors import Problem
from beanchain.tables.grid import read_grid
from beanchain.tables.statement.delimited import read_delimited
from beanchain.tables.statement.model import Statement, StatementOptions

# A statement is held in memory whole, unlike a table.
_MOST_BYTES = limits.TABLE_FILE_BYTES // 4
_OFX = re.compile(r"\s*(OFXHEADER|<\?OFX|<OFX\b|<\?xml[^>]*>\s*(<\?OFX|<OFX\b))", re.IGNORECASE)
_UNSUPPORTED = {
    "QIF": re.compile(r"\s*!(Type|Account|Option)", re.IGNORECASE),
    "MT940": re.compile(r"^:60F:", re.MULTILINE),
    "camt XML": re.compile(r"<Document[^>]*camt\."),
}


def read_statement(path: Path, options: StatementOptions | None = None) -> Statement:
    options = options or StatementOptions()
    decoded = read_text(path, "statement", _MOST_BYTES, options.encoding)
    head = decoded.text[:4096].lstrip("\ufeff")
    if _OFX.match(head):
        from beanchain.tables.statement.ofx import read_ofx

        return read_ofx(decoded.text, path.name, options)
    for kind, pattern in _UNSUPPORTED.items():
        if pattern.search(head):
            raise Problem(f"{path.name} is {kind}.", "Export the statement as CSV or OFX.")
    grid = read_grid(decoded.text, path.name, options.separator)
    statement = read_delimited(grid, options)
    first = f"It is {decoded.encoding.removesuffix('-sig')} text, {grid.describe()}."
    return replace(statement, notes=(first, *statement.notes))
