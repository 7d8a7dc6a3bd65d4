"""A bank's export, CSV or OFX, read as a statement."""

from beanchain.tables.statement.model import Line, Statement, StatementOptions
from beanchain.tables.statement.reading import read_statement

__all__ = ["Line", "Statement", "StatementOptions", "read_statement"]
