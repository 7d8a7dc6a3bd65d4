"""A word that nothing explains may be a slip of the hand for one that the planner knows."""

from beanchain.books.dictionary import frequency
from beanchain.books.words import fold, stem
from beanchain.periods.names import MONTHS
from beanchain.language.linking.linker import Linker
from beanchain.planners.builtin.terms import Term, among
from beanchain.planners.builtin.vocabulary import spellings

_PERIOD_WORDS = {*MONTHS, "yesterday", "today", "previous", "past", "this", "last", "half", "ago"}
_SHORTEST = 4
_SHORTEST_FOR_A_WRONG_LETTER = 5
_SHORTEST_FOR_TWO_SLIPS = 8


def mend(text: str, terms: list[Term], linker: Linker, notes: list[str]) -> str:
    """The text with each unknown word replaced, where exactly one known word is that close."""
    for term in reversed(among(terms, "unknown")):
        word = fold(term.text).strip()
        # A real word is never mended: "horse" is not "house", nor "translation" "transaction".
        if word.isalpha() and (meant := _meant(word, linker)) and not frequency(word):
            notes.append(f'"{term.text}" read as "{meant}"')
            text = text[: term.start] + meant + text[term.end :]
    return text


def _meant(word: str, linker: Linker) -> str | None:
    from rapidfuzz.distance import OSA

    known = spellings() | linker.words | _PERIOD_WORDS
    if word in known or stem(word) in known:
        return None
    alike = [other for other in known if other[0] in word[:2] and abs(len(other) - len(word)) < 4]
    alike += [other[:-1] + "ies" for other in alike if other.endswith("y") and word.endswith("s")]
    alike += [
        other + "s" for other in alike if "s" in word[-2:] and not other.endswith(("s", "ed"))
    ]
    for edits in (1, 2):
        close = [other for other in alike if OSA.distance(word, other, score_cutoff=2) == edits]
        close = [other for other in close if _is_slip(word, other, edits)]
        swapped = [other for other in close if sorted(other) == sorted(word)]
        named = [other for other in close if stem(other) in linker.words]
        longer = [other for other in close if len(other) > len(word)]
        for choice in (swapped, close, named, longer):
            if len({stem(other) for other in choice}) == 1:
                return min(choice)
        if close:
            break
    return None


def _is_slip(word: str, other: str, edits: int) -> bool:
    """Short names that differ in a letter are mostly other names."""
    if edits == 2:
        return min(len(word), len(other)) >= _SHORTEST_FOR_TWO_SLIPS and word[:2] == other[:2]
    if sorted(word) == sorted(other):
        return len(word) >= _SHORTEST or other == "the"
    same_length = len(word) == len(other)
    return word[0] == other[0] and len(word) >= (
        _SHORTEST_FOR_A_WRONG_LETTER if same_length else _SHORTEST
    )
