"""The numbers in a text, in digits or in words."""

import re
from decimal import Decimal

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
fifteen sixteen seventeen eighteen nineteen""".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
WORDS = (
    {word: number for number, word in enumerate(_SMALL)}
    | {word: 10 * number for number, word in enumerate(_TENS, 2)}
    | _SCALES
    | {"dozen": 12, "twice": 2, "double": 2, "doubled": 2, "triple": 3, "tripled": 3}
)
_VAGUE = "half|halved|hundreds|thousands|millions|dozens"
FIGURE = re.compile(
    r"(?:(?<![\w.])[-−])?\d+(?:,\d{3})*(?:\.\d+)?"
    rf"|\b(?!one of\b)(?<!no )(?:{'|'.join(WORDS)}|{_VAGUE})\b|[¼-¾⅐-⅞]",
    re.IGNORECASE,
)
_SCALED = re.compile(rf"(\d+(?:\.\d+)?) ?(k|m|{'|'.join(_SCALES)})\b", re.IGNORECASE)
_WITH_COMMA = re.compile(r"\d+(?:\.\d{3})*,\d{1,2}\b|\d{1,3}(?:\.\d{3})+\b")


def value_of(figure: str) -> Decimal | None:
    """None for a vague one, such as "half"."""
    if figure.lower() in WORDS:
        return Decimal(WORDS[figure.lower()])
    digits = figure.replace(",", "").replace("−", "-")
    return Decimal(digits) if digits[-1].isdecimal() else None


def numbers_in(question: str) -> set[Decimal]:
    """Each size that a question may mean: "2k" is 2000, and "15%" is also 0.15 and 1.15."""
    found = {abs(n) for n in map(value_of, FIGURE.findall(question)) if n is not None}
    for digits, scale in _SCALED.findall(question):
        found.add(Decimal(digits) * (_SCALES | {"k": 10**3, "m": 10**6})[scale.lower()])
    found |= {Decimal(n.replace(".", "").replace(",", ".")) for n in _WITH_COMMA.findall(question)}
    if re.search(r"%|per ?cent", question):
        found |= {abs(base + sign * n / 100) for n in found for base in (0, 1) for sign in (1, -1)}
    return found
