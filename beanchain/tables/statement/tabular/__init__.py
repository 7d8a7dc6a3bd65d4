"""A statement from a table: CSV, TSV or a spreadsheet."""

from beanchain.tables.statement.tabular.headings import known_headings
from beanchain.tables.statement.tabular.sheets import read_tabular

__all__ = ["known_headings", "read_tabular"]
