"""What the user is told about a statement's signs."""

from beanchain.tables import Statement

REVERSED = "Its signs are reversed to the ledger's"
NAME_THE_DIRECTION = "If a column says in or out, name it with --column direction=HEADING."


def noted(statement: Statement, note: str, warn: bool = False) -> Statement:
    statement = statement.with_notes(note)
    return statement.with_warnings(f"{statement.name}: {note}") if warn else statement
