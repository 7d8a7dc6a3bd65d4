"""A line's description and check number, from the texts that a bank spreads them over."""

import re

# What banks write in a cell that has nothing to say.
BLANKS = frozenset(("", "-", "--", "–", "—", "n/a", "/"))
# The metadata that may hold a check's number in Beancount.
CHECK_KEYS = ("check", "check_number", "check-number", "check_no", "cheque", "cheque_number")

_CHECK = re.compile(
    r"\b(?:check|cheque|chèque|chq|chk|scheck)\b\W{0,3}(?:(?:no|nr|n|number|paid)\b\W{0,3})?(\d+)\b",
    re.IGNORECASE,
)
_TERMINAL_CODE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def joined(text: str, more: str) -> str:
    if more == text or more.lower() in BLANKS:
        return text
    return f"{text} / {more}" if text else more


def check_number(cell: str, description: str = "") -> str | None:
    """The number in its own column, or in words such as "CHECK #1042"; without leading zeros."""
    found = re.fullmatch(r"#?(\d+)(?:[.,]0+)?", cell) if cell else None
    found = found or ("ch" in description.lower() and _CHECK.search(description)) or None
    return (found[1].lstrip("0") or None) if found else None


def tidy(text: str) -> str:
    """On one line, and without the padding and control codes of a bank's mainframe."""
    if not text.isprintable():
        text = _CONTROL.sub(" ", _TERMINAL_CODE.sub("", text))
    return " ".join(text.split())
