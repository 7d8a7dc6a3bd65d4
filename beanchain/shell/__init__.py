"""A conversation with one ledger. It returns what to show; `cli/shell.py` reads and prints."""
