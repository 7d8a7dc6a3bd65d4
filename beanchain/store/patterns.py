"""Regular expressions for DuckDB, which has RE2's and not Python's."""

import re


def escaped(text: str) -> str:
    return re.sub(r"([\\.^$|?*+()\[\]{}])", r"\\\1", text)


def as_a_word(text: str) -> str:
    """Finds "tea" in "Teas for two", and not in "steam"."""
    return rf"(?i)(^|\PL){escaped(text)}(s|es|ing|ed)?($|\PL)"
