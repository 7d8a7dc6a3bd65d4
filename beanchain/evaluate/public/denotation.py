"""Denotation accuracy, as in WikiTableQuestions: the same set of texts, numbers or dates."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

_PUNCTUATION = str.maketrans("‘’´`“”‐‑‒–—−", "''''\"\"------")
_FOOTNOTE = re.compile(r"(?<=.)(\[[^\]]*\]|[•♦†‡*#+]| \([^)]*\))$")
_CLOSE_ENOUGH = Decimal("1e-6")


@dataclass(frozen=True)
class _Item:
    text: str
    value: Decimal | tuple[str, ...] | None  # a number, or a date whose unknown parts are "xx"

    def fits(self, other: "_Item") -> bool:
        if self.text == other.text:
            return True
        if isinstance(self.value, Decimal) and isinstance(other.value, Decimal):
            return abs(self.value - other.value) < _CLOSE_ENOUGH
        return self.value is not None and self.value == other.value


def denotes(given: Sequence[str], answers: Sequence[str], canonical: Sequence[str] = ()) -> bool:
    """Every answer must be given, in any order, and nothing else."""
    forms = canonical if len(canonical) == len(answers) else answers
    wanted = _distinct([_item(text, form) for text, form in zip(answers, forms, strict=True)])
    found = _distinct([_item(text, text) for text in given])
    return len(wanted) == len(found) and all(any(w.fits(f) for f in found) for w in wanted)


def _distinct(items: list[_Item]) -> list[_Item]:
    return list({item.text if item.value is None else item.value: item for item in items}.values())


def _item(text: str, form: str) -> _Item:
    form = form.strip().lower()
    if year := re.fullmatch(r"(\d+)-xx-xx", form):
        form = year[1]
    if re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,3})?", form):
        return _Item(_plain(text), Decimal(form))
    if re.fullmatch(r"(\d{1,4}|xx|xxxx)-(\d\d?|xx)-(\d\d?|xx)", form):
        return _Item(_plain(text), tuple(part.lstrip("0")[:4] for part in form.split("-")))
    return _Item(_plain(text), None)


def _plain(text: str) -> str:
    """Without accents, footnote marks, a closing aside, enclosing quotes or a full stop."""
    letters = unicodedata.normalize("NFKD", text.translate(_PUNCTUATION))
    text = " ".join("".join(c for c in letters if unicodedata.category(c) != "Mn").split())
    while True:
        shorter = re.sub(r'^"([^"]*)"$', r"\1", _FOOTNOTE.sub("", text).strip())
        if shorter == text:
            return text.removesuffix(".").lower()
        text = shorter
