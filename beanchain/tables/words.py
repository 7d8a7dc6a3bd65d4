"""Headings and labels in a form that can be looked up, whatever their case, accents or dots."""

import re
import unicodedata

_SPELLED_OUT = re.compile(r"(?<=[aou])e")

TOTAL = (
    r"(?:(?:grand|net|sub|sous|overall) ?)?"
    r"(?:totals?|totaux|totales?|totaal|sum|summen?|suma|somme|gesamt\w*|insgesamt|zwischensumme"
    r"|endsumme|umsatztotal|subtotaal)"
)


def plain(text: str) -> str:
    """Lower-case words without accents, one space apart."""
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text)
        text = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))


def folded(text: str) -> str:
    """As `plain`, and the same for "Währung" and "Waehrung"."""
    return _SPELLED_OUT.sub("", plain(text))


def terms(listed: str) -> tuple[str, ...]:
    """A vocabulary written as one comma-separated text, folded and in order."""
    return tuple(folded(term) for term in listed.split(","))


def quoted(text: str, most: int = 60) -> str:
    """A cell as it is shown in a message."""
    text = " ".join(text.split())
    return f'"{text}"' if len(text) <= most else f'"{text[: most - 1]}…"'
