"""A word that nothing explains may be a slip of the hand for one that the planner knows."""

from beanchain.periods.names import MONTHS
from beanchain.planners.builtin.linking.linker import Linker
from beanchain.planners.builtin.terms import Term
from beanchain.planners.builtin.vocabulary import vocabulary
from beanchain.planners.builtin.words import fold, stem

_PERIOD_WORDS = {*MONTHS, "yesterday", "today", "previous", "past", "this", "last", "half", "ago"}
_MISTAKEN_FOR_EACH_OTHER = ("qwertyuiop", "asdfghjkl", "zxcvbnm", "aeiaouyie", "csz", "ck")
_ENDINGS = ("ed", "er", "ing", "ly", "al", "est", "y")


def mend(text: str, terms: list[Term], linker: Linker, notes: list[str]) -> str:
    """The text with each unknown word replaced, where exactly one known word is that close."""
    for term in reversed([term for term in terms if term.kind == "unknown"]):
        word = fold(term.text).strip()
        if len(word) >= 3 and word.isalpha() and (meant := _meant(word, linker)):
            notes.append(f'"{term.text}" read as "{meant}"')
            text = text[: term.start] + meant + text[term.end :]
    return text


def _meant(word: str, linker: Linker) -> str | None:
    from rapidfuzz.distance import OSA

    known = vocabulary().spellings() | linker.words | _PERIOD_WORDS
    if word in known or stem(word) in known:
        return None  # a real word, such as "insurance" in a ledger that has none
    alike = [other for other in known if other[0] in word[:2] and abs(len(other) - len(word)) < 4]
    alike += [other + "s" for other in alike if "s" in word[-2:]]
    for edits in (1, 2):
        close = [other for other in alike if OSA.distance(word, other, score_cutoff=2) == edits]
        close = [other for other in close if _is_slip(word, other, edits)]
        swapped = [other for other in close if sorted(other) == sorted(word)]
        for choice in (swapped, close, [other for other in close if len(other) > len(word)]):
            if len({stem(other) for other in choice}) == 1:
                return min(choice)
        if close:
            break
    return None


def _is_slip(word: str, other: str, edits: int) -> bool:
    """Short words that differ in a letter are mostly other words: horse, house; boat, boot."""
    if sorted(word) == sorted(other) and edits == 1:
        return len(word) > 3 or other == "the"
    if word[0] != other[0] or _is_other_form(word, other):
        return False
    if edits == 2:
        return len(word) >= 8 and word[:3] == other[:3] and word[-1] == other[-1]
    if len(word) == len(other):
        [pair] = [a + b for a, b in zip(word, other, strict=True) if a != b]
        return len(word) >= 7 and any(pair in row + " " + row[::-1] for row in _MISTAKEN_FOR_EACH_OTHER)
    doubled = set(word) == set(other)
    dropped = len(word) < len(other) and word[-1] == other[-1]
    return len(word) >= (4 if doubled or dropped else 6)


def _is_other_form(word: str, other: str) -> bool:
    """ "Serviced" is no slip for "service" or "services"."""
    ending = next((ending for ending in _ENDINGS if word.endswith(ending)), "")
    return bool(ending) and not other.endswith(ending) and other.startswith(word[: -len(ending)])
