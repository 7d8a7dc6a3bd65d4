"""Headings and labels in a form that can be looked up, whatever their case, accents or dots."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping

_SPELLED_OUT = re.compile(r"(?<=[aou])e")

TOTAL = (
    r"(?:(?:grand|net|sub|sous|overall) ?)?"
    r"(?:totals?|totaux|totales?|totaal|sum|summen?|suma|somme|gesamt\w*|insgesamt|zwischensumme"
    r"|endsumme|umsatztotal|subtotaal|итого|合计|合計|总计|總計|総計|小计|小計)"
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


def terms(text: str) -> tuple[str, ...]:
    """A vocabulary written as one comma-separated text, folded and in order."""
    return tuple(folded(term) for term in text.split(","))


def listed(lines: Iterable[int]) -> str:
    """Line numbers as they are shown in a message."""
    numbers = sorted(set(lines))
    more = f" and {len(numbers) - 8:,} more" if len(numbers) > 8 else ""
    return f"{'lines' if len(numbers) > 1 else 'line'} {', '.join(map(str, numbers[:8]))}{more}"


def left_out(lines_by_reason: Mapping[str, Collection[int]]) -> list[str]:
    """A note for each reason that has any lines: "Left out as zero: lines 3, 9."."""
    reasons = lines_by_reason.items()
    return [f"Left out as {reason}: {listed(lines)}." for reason, lines in reasons if lines]


def quoted(text: str, most: int = 60) -> str:
    """A cell as it is shown in a message."""
    text = " ".join(text.split())
    return f'"{text}"' if len(text) <= most else f'"{text[: most - 1]}…"'
