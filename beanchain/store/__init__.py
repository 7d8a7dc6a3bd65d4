"""The locked-down DuckDB connection, quoting, exact arithmetic and checked expressions."""

from beanchain.store.database import Database
from beanchain.store.quoting import DECIMAL, Cell, Row, literal, quote
from beanchain.store.table import Column, ColumnType, Table

__all__ = [
    "DECIMAL",
    "Cell",
    "Column",
    "ColumnType",
    "Database",
    "Row",
    "Table",
    "literal",
    "quote",
]
