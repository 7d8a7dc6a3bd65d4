"""Finds the few of many names that a bank's text could be about, without comparing it with all."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from beanchain.matching.names import letters

# A key that more names have than this says little about any of them.
_CROWDED = 24
_MOST_CANDIDATES = 6


class NameIndex:
    def __init__(self, names: Iterable[str]) -> None:
        self._by_key: defaultdict[str, list[str]] = defaultdict(list)
        for name in sorted(names, key=lambda name: (len(name), name)):
            for key in dict.fromkeys(_keys(name)):
                self._by_key[key].append(name)

    def candidates(self, text: str) -> list[str]:
        """The names that share the most with the text, and the rarest parts of it."""
        scores: Counter[str] = Counter()
        for key in dict.fromkeys(_keys(text)):
            names = self._by_key.get(key, [])
            # Of the many that start with "Acme", the shortest is the one that needs no more words.
            for name in names if len(names) <= _CROWDED else names[:_MOST_CANDIDATES]:
                scores[name] += 1 + _CROWDED // len(names)
        return [name for name, _ in scores.most_common(_MOST_CANDIDATES)]


def _keys(text: str) -> Iterator[str]:
    """Parts that stay the same when a bank cuts words short, joins them or drops their vowels."""
    words = letters(text)
    for at, word in enumerate(words):
        onwards = "".join(words[at : at + 4])
        yield from (word, word[:4], onwards[:4], onwards[:8], onwards[:16])
        yield f"{word[0]}-{re.sub('[aeiou]', '', word[1:])[:2]}"
        if at:
            yield f"{words[at - 1][:4]} {word[:4]}"
