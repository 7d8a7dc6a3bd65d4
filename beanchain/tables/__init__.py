"""Files as people and banks save them, to typed tables."""

from beanchain.tables.loading import LoadedTable, load_table, store_statement
from beanchain.tables.statement import (
    LedgerAccount,
    Line,
    SignDoubt,
    Signs,
    Statement,
    StatementOptions,
    Undecided,
    read_draft,
    read_statement,
)

__all__ = [
    "LedgerAccount",
    "Line",
    "LoadedTable",
    "SignDoubt",
    "Signs",
    "Statement",
    "StatementOptions",
    "Undecided",
    "load_table",
    "read_draft",
    "read_statement",
    "store_statement",
]
