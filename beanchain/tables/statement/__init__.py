"""A bank's export, in any of its formats, read as a statement."""

from beanchain.tables.statement.model import (
    LedgerAccount,
    Line,
    SignDoubt,
    Signs,
    Statement,
    StatementOptions,
    Undecided,
)
from beanchain.tables.statement.reading import read_draft, read_statement

__all__ = [
    "LedgerAccount",
    "Line",
    "SignDoubt",
    "Signs",
    "Statement",
    "StatementOptions",
    "Undecided",
    "read_draft",
    "read_statement",
]
