"""Names replaced by made-up ones, word for word, in ledger, statement, question and answer."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from random import Random

from rapidfuzz.distance import Levenshtein
from rapidfuzz.fuzz import ratio

from beanchain.evaluate.cases import Case
from beanchain.evaluate.variants.books import Books
from beanchain.evaluate.variants.change import Change, everywhere
from beanchain.evaluate.variants.sheet import Sheet
from beanchain.evaluate.variants.words import (
    Language,
    cased_like,
    each_word,
    lists,
    plain,
    roles,
    stem,
    stems,
)

_SOUNDS = ("bdfgklmnprtvz", "aeiou", ("lm", "nd", "rv", "sk", "mb", "rz"), "aeiou", "klmnprt")
_SHORTEST = 3
_LIKE = 80  # of 100: a question's word that is this like a renamed one may be a typo for it


def accounts(books: Books, chance: Random) -> Change:
    names = books.tokens("account")
    roots = _stems(name.partition(":")[0] for name in names)
    labels = _stems([*names, *books.payees, *books.tokens("tag"), *books.metadata_values])
    known = plain() | roles() | labels | _stems([*books.tokens("key"), *books.tokens("currency")])

    def fair(question: str) -> bool:
        return known.issuperset(stems(question))

    return _renaming(books, _stems(names) - roots - plain(), chance, fair)


def payees(books: Books, chance: Random) -> Change:
    """The first word of each, unless an account has it too."""
    firsts = {word for payee in books.payees for word in stems(payee)[:1]}
    return _renaming(books, firsts - plain() - _stems(books.tokens("account")), chance)


def tags(books: Books, chance: Random) -> Change:
    """Tags, and the metadata values that serve as tags."""
    values = _stems(value for value in books.metadata_values if value.isalpha()) - plain()
    chosen = (_stems(books.tokens("tag")) | values) - _stems(books.tokens("account"))

    def fair(question: str) -> bool:
        """A tag that is an everyday word must be marked as a tag, or it may be that word."""
        everyday = (chosen & plain()).intersection(stems(question))
        return not everyday or bool(re.search(r"#|\btag", question, re.IGNORECASE))

    return _renaming(books, chosen, chance, fair)


def headings_in(language: Language) -> Callable[[Books, Random], Change]:
    def heading(old: str, chance: Random) -> str:
        for names in lists().headings:
            if any(old.casefold() == name.casefold() for each in names.values() for name in each):
                return chance.choice([name for name in names[language] if name != old] or [old])
        return old

    def sheet(old: Sheet, chance: Random) -> Sheet | None:
        new = tuple(heading(name, chance) for name in old.heading)
        return replace(old, heading=new) if len(set(new)) == len(new) else None

    return lambda books, chance: Change(sheet=sheet)


def _renaming(
    books: Books, chosen: set[str], chance: Random, fair: Callable[[str], bool] = bool
) -> Change:
    fixed = roles() | _stems([*books.tokens("currency"), *books.tokens("key")])
    old = sorted(word for word in chosen - fixed if len(word) >= _SHORTEST)
    names = dict(zip(old, _made_up(len(old), chance), strict=True))

    def word(given: str) -> str:
        if not (name := names.get(stem(given))):
            return given
        return cased_like(given, name if stem(given) == given.lower() else f"{name}s")

    def rename(text: str) -> str:
        return each_word(text, word)

    def case(original: Case, chance: Random) -> Case | None:
        # A refusal may rest on what a name means. A case that names none would pass for nothing.
        varied = everywhere(original, rename)
        if original.refusable or (varied == original and not original.account):
            return None
        asked = original.question
        return varied if original.account or (fair(asked) and not _hints(asked, old)) else None

    return Change(
        books.rewritten(account=rename, string=rename, tag=rename, link=rename),
        case,
        lambda sheet, chance: sheet.with_cells(rename),
    )


def _hints(question: str, renamed: list[str]) -> bool:
    """Whether a word is near a renamed one without being it: a typo, or `Japanese` for `Japan`."""
    others = set(stems(question)) - plain() - roles() - set(renamed)
    return any(w.startswith(name) or ratio(w, name) > _LIKE for w in others for name in renamed)


def _made_up(count: int, chance: Random) -> list[str]:
    """Names that can be said aloud, and of which none is a typo for another."""
    names: list[str] = []
    while len(names) < count:
        syllables = 1 + len(names) // 150  # a large ledger would use the short ones up
        name = "".join(chance.choice(sounds) for sounds in _SOUNDS * syllables)
        if all(Levenshtein.distance(name, other) > 2 for other in names):
            names.append(name)
    return names


def _stems(texts: Iterable[str]) -> set[str]:
    return {word for text in texts for word in stems(text)}
