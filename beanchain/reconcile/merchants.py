"""Which of the ledger's merchants each line of a statement is with."""

import re
from dataclasses import replace

from beanchain.books.merchants import name_words, same_merchant
from beanchain.matching.name_index import NameIndex
from beanchain.reconcile.book import Book
from beanchain.tables import Line, Statement

_MOST_SPELLINGS = 5_000
_MOST_COMPARED = 3


def with_merchants(statement: Statement, book: Book) -> Statement:
    finder = _Finder(book.spellings(_MOST_SPELLINGS))
    lines = tuple(line._replace(merchant=finder.merchant_of(line)) for line in statement.lines)
    return replace(statement, lines=lines)


class _Finder:
    def __init__(self, spellings: list[tuple[str, str]]) -> None:
        self._by_words: dict[tuple[str, ...], set[str]] = {}
        for text, merchant in {*spellings, *((name, name) for _, name in spellings)}:
            self._by_words.setdefault(name_words(text), set()).add(merchant)
        self._index = NameIndex({merchant for _, merchant in spellings})
        self._by_text: dict[str, str | None] = {}

    def merchant_of(self, line: Line) -> str | None:
        """Lines that differ only in a long number, which is a reference, are looked up once."""
        text = line.party or line.description
        if (key := re.sub("[0-9]{5,}", "0", text)) not in self._by_text:
            self._by_text[key] = self._look_up(text)
        return self._by_text[key]

    def _look_up(self, text: str) -> str | None:
        """The merchant that the ledger has this name under, else the only one that it could be."""
        if not (words := name_words(text)):
            return None
        if words not in self._by_words:
            candidates = self._index.candidates(" ".join(words))[:_MOST_COMPARED]
            self._by_words[words] = {each for each in candidates if same_merchant(text, each)}
        found = self._by_words[words]
        return min(found) if len(found) == 1 else None
