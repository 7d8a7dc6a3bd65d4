"""Files as people and banks save them, to typed tables."""

from beanchain.tables.loading import LoadedTable, load_statement, load_table, store_statement
from beanchain.tables.statement import Line, Statement, StatementOptions, read_statement

__all__ = [
    "Line",
    "LoadedTable",
    "Statement",
    "StatementOptions",
    "load_statement",
    "load_table",
    "read_statement",
    "store_statement",
]
