"""Words to payees, each with all the ways in which the ledger spells it."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from beanchain.ledger.catalog import Catalog, Payee
from beanchain.planners.builtin.intent import OneOf
from beanchain.planners.builtin.linking.link import Fit, Link
from beanchain.planners.builtin.vocabulary import vocabulary
from beanchain.planners.builtin.words import Words, fold, stem, stems, within

_MOST_CANDIDATES = 400


def _key(name: str) -> Words:
    words = tuple(word for word in stems(name) if word != "and")
    return words[1:] if words[:1] == ("the",) and len(words) > 1 else words


class PayeeIndex:
    """One text with a line a payee: searching it is faster than indexing ten thousand names."""

    def __init__(self, catalog: Catalog) -> None:
        self._payees = catalog.payees
        self._text = fold("\n".join(payee.name.replace("\n", " ") for payee in catalog.payees))
        self._squashed = self._text.replace(" ", "")

    @cached_property
    def words(self) -> set[str]:
        return set(self._text.split())

    @cached_property
    def _by_name(self) -> dict[str, Payee]:
        return {payee.name: payee for payee in self._payees}

    def get(self, name: str) -> Payee:
        return self._by_name[name]

    def _containing(self, word: str) -> list[Payee]:
        """The payees that may have the word: a cheap first cut, by the letters that stay put."""
        head = re.split(r"(?<=[aou])|y$", word, maxsplit=0)
        pattern = "e?".join(map(re.escape, filter(None, head)))
        found, line, position = {}, 0, 0
        for match in re.finditer(pattern.removesuffix("e?"), self._squashed):
            line += self._squashed.count("\n", position, match.start())
            position = match.start()
            found[line] = self._payees[line]
            if len(found) > _MOST_CANDIDATES:
                return []
        return list(found.values())

    def find(self, words: Words) -> Iterator[Link]:
        if "and" in (words[0], words[-1]):
            return
        words = tuple(word for word in words if word != "and")
        if not words or len(squashed := "".join(words)) < 2:
            return
        pool = {payee: _key(payee.name) for payee in self._containing(max(words, key=len))}
        whole = [p for p, key in pool.items() if stem("".join(key)) == stem(squashed)]
        holding = whole or [p for p, key in pool.items() if within(words, key)]
        seen: set[str] = set()
        for payee in sorted(holding, key=lambda p: len(pool[p])):
            if payee.name not in seen:
                family = self.family(payee)
                seen.update(family)
                starts = pool[payee][: len(words)] == words
                fit = Fit.WHOLE if whole else Fit.PART if starts else Fit.MENTION
                exact = bool(whole) and len(family) == 1
                yield Link("payee", OneOf("payee", family), fit, family[0], exact=exact)

    def family(self, payee: Payee) -> tuple[str, ...]:
        """All spellings of a payee, the most used first."""
        key = _key(payee.name)
        others = self._containing(key[0]) if key else []
        root = min((p for p in others if _spells(payee, p)), key=_length, default=payee)
        return tuple(p.name for p in others if _spells(p, root)) or (payee.name,)

    def usual_spellings(self, names: Iterable[str]) -> dict[str, list[str]]:
        """Among these payees, each usual spelling with the other ways in which it is written."""
        by_start: dict[str, list[Payee]] = {}
        for payee in map(self.get, names):
            by_start.setdefault("".join(_key(payee.name))[:4], []).append(payee)
        merged: dict[str, list[str]] = {}
        for group in by_start.values():
            for payee in group if 1 < len(group) < 40 else ():
                usual = self.family(payee)[0]
                if usual != payee.name:
                    merged.setdefault(usual, []).append(payee.name)
        return merged


def _length(payee: Payee) -> int:
    return len("".join(_key(payee.name)))


def _spells(payee: Payee, root: Payee) -> bool:
    """Whether a payee is the root with a bank's additions, and not another of a like name."""
    key, start = _key(payee.name), _key(root.name)
    if stem("".join(key)) == stem("".join(start)):
        return True
    if not start or key[: len(start)] != start:
        return False
    extra = [word for word in key[len(start) :] if not any(c.isdigit() for c in word)]
    noise = all(vocabulary().listed("payee_noise", word) for word in extra)
    return noise or payee.account == root.account
