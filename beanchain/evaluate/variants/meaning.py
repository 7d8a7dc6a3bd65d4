"""One more word that matters. The answer is unknown, but it cannot be the same query."""

import re
from random import Random

from msgspec.structs import replace

from beanchain.evaluate.cases import Case
from beanchain.evaluate.variants.books import Books
from beanchain.evaluate.variants.change import Change

_ANYWHERE = ("not", "never", "twice", "half", "other", "before", "after", "down", "elsewhere")
_GAP = re.compile(r"(?<=[a-z]) (?=[A-Za-z])")
_SPENDING = re.compile(r"\b(?:spend|spent|spending)\b", re.I)
# After these verbs, a particle says nothing new: "add up", "break down".
_WITH_A_PARTICLE = re.compile(
    r"\b(?:add|total|sum|split|break|broken|tally|divide|drill|open)", re.I
)


def added_word(books: Books, chance: Random) -> Change:
    def case(original: Case, chance: Random) -> Case | None:
        if original.account or original.refusable:
            return None
        question = with_a_word(original.question, original.accept[0].verdict is not None, chance)
        return replace(original, question=question, unlike=original.question) if question else None

    return Change(case=case)


def with_a_word(question: str, yes_or_no: bool, chance: Random) -> str | None:
    """Only words that change such a question: "only on fuel" is the same sum, and another claim."""
    gaps = [gap.start() for gap in _GAP.finditer(question)]
    if not gaps or re.search(r"""[.!:;"] \w|["'](?!s\b)""", question):  # small talk, or quoted text
        return None
    words = [*_ANYWHERE, "up"]
    if _WITH_A_PARTICLE.search(question):
        words = [word for word in words if word not in ("up", "down")]
    if yes_or_no and not re.search(r"\d", re.sub(r"20\d\d", "", question)):
        words.append("only")
    if _SPENDING.search(question):
        words.append("gross")
    at = chance.choice(gaps)
    return f"{question[:at]} {chance.choice(words)}{question[at:]}"
