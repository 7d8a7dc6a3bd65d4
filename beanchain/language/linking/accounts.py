"""Words to accounts: by name, word form, synonym, number, metadata or alias."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache

from beanchain.books import Role
from beanchain.books.naming import (
    NUMBERED,
    concepts_by_word,
    is_under,
    leaf,
    lineage,
    part_words,
    written_words,
)
from beanchain.books.shortened import abbreviates, is_common
from beanchain.books.vocabulary import names as vocabulary
from beanchain.books.words import Words, is_unspaced, name_stems, stem, stems
from beanchain.language.lexicon import english
from beanchain.language.linking.link import Fit, Link
from beanchain.ledger.catalog import Catalog
from beanchain.query.tree import Accounts

_ON_SHEET = ("assets", "liabilities")
_NAMED_ROLES = {
    "card": Role.CARD, "bank": Role.CASH, "cash": Role.CASH, "receivables": Role.RECEIVABLE,
    "payables": Role.PAYABLE,
}  # fmt: skip
_PRACTITIONERS = {"=dentist", "=doctor", "=optician", "=vet"}
Spans = Mapping[tuple[int, int], frozenset[str]]  # the senses of each run of a question's words


@dataclass(frozen=True)
class Part:
    """One part of an account's name. Each word has senses: its forms, and "=concept"s."""

    words: tuple[frozenset[str], ...]
    needed: tuple[int, ...]  # the words that must be said to name it in full
    senses: frozenset[str]


def _forms(word: str) -> set[str]:
    """ "Printing" is also "print", but "training" is no train."""
    base, known = word[:-3], vocabulary()
    if len(word) <= 6 or not word.endswith("ing") or english().has((base,)):
        return {word}
    own = known.concepts((word,))
    if (with_e := known.concepts((f"{base}e",))) and with_e <= own:
        base += "e"
    return {word, base} if known.concepts((base,)) <= own else {word}


def _literal_senses(words: Words) -> set[str]:
    return _forms("".join(words)).union(code.lower() for code in vocabulary().currencies(words))


@cache
def _senses(words: Words) -> frozenset[str]:
    known = vocabulary()
    concepts = known.concepts(words) or known.concepts(("".join(words),))
    return concepts.union(_literal_senses(words))


@cache
def _asked_senses(words: Words) -> frozenset[str]:
    return frozenset(words) if vocabulary().listed("names_only", *words) else _senses(words)


@cache
def _part(name: str, full_forms: tuple[tuple[str, Words], ...] = ()) -> Part:
    words = part_words(name)
    senses = concepts_by_word(words, dict(full_forms))
    for first in range(len(words)):
        senses[first].add("".join(written_words(name)))
        for last in range(first + 1, min(first + 4, len(words)) + 1):
            for index in range(first, last):
                senses[index] |= _literal_senses(words[first:last])
    spare = {i for i, word in enumerate(words) if vocabulary().listed("generic", word)}
    spare |= {len(words) - 1} if vocabulary().listed("generic_endings", words[-1]) else set()
    needed = tuple(i for i in range(len(words)) if i not in spare)
    return Part(tuple(map(frozenset, senses)), needed or (0,), frozenset().union(*senses))


@cache
def _levies_income_tax(part: str) -> bool:
    return any(vocabulary().listed("levies_income_tax", word) for word in part_words(part))


class AccountIndex:
    """Every account, and every parent of one."""

    def __init__(self, catalog: Catalog, aliases: Mapping[str, str]) -> None:
        books = catalog.books
        self._shortened = books.shortened
        self.kinds: dict[str, str] = {}
        self._by_sense: dict[str, list[str]] = defaultdict(list)
        self._aliases: dict[Words, list[str]] = defaultdict(list)
        self._described: dict[Words, list[str]] = defaultdict(list)
        self.numbers: dict[str, list[str]] = defaultdict(list)
        for account in catalog.accounts:
            name = account.name
            while name and name not in self.kinds:
                self._add(name, account.kind)
                name = name.rpartition(":")[0]
            for key, value in account.meta.items():
                if vocabulary().listed("alias_keys", *stems(key)):
                    for alias in value.split(","):
                        self._aliases[stems(alias)].append(account.name)
                elif not vocabulary().listed("yes", *stems(value)):
                    self._described[stems(value)].append(account.name)
        self._roles: dict[str, set[Role | None]] = defaultdict(set)  # at and below each
        for account in (a for a in catalog.accounts if a.postings or a.name in books.roles):
            for node in lineage(account.name):
                self._roles[node].add(books.roles.get(account.name))
        self.closed = {account.name for account in catalog.accounts if account.closed}
        self._roots = {kind: root for kind, root in catalog.roots.items() if root in self.kinds}
        for alias, name in aliases.items():
            if name in self.kinds:
                self._aliases[stems(alias)].append(name)

    def _add(self, name: str, kind: str) -> None:
        self.kinds[name] = kind
        if number := NUMBERED.match(leaf(name)):
            self.numbers[number[1]].append(name)
        for sense in self._last_part(name).senses if ":" in name else ():
            self._by_sense[sense].append(name)

    @property
    def words(self) -> set[str]:
        return {sense for sense in self._by_sense if not sense.startswith("=")}

    def link(self, name: str, fit: Fit, exact: bool = False) -> Link:
        return Link("account", Accounts((name,)), fit, name, self.kinds[name], exact)

    def children(self, name: str) -> list[str]:
        return sorted(other for other in self.kinds if other.rpartition(":")[0] == name)

    def of_concept(self, concept: str, *kinds: str) -> list[str]:
        """The topmost accounts of these kinds whose name has the concept in it."""
        return topmost([n for n in self._by_sense.get(f"={concept}", ()) if self.kinds[n] in kinds])

    def is_a(self, name: str, *concepts: str) -> bool:
        """Whether the account, or a parent, has one of the concepts in its name."""
        wanted = {f"={concept}" for concept in concepts}
        return any(wanted & part.senses for part in self._parts(name))

    def concepts(self, name: str) -> set[str]:
        return {sense for sense in self._last_part(name).senses if sense.startswith("=")}

    def has_role(self, name: str, *roles: Role) -> bool:
        """Whether the account, and all that are below it, have one of the roles."""
        return name in self._roles and self._roles[name] <= set(roles)

    def of_role(self, *roles: Role) -> list[str]:
        return topmost([name for name in self._roles if self.has_role(name, *roles)])

    def differ_in_subject(self, names: list[str]) -> bool:
        """Whether like-named accounts belong to different subjects, as car and home insurance do.

        They don't when only a year, a person or a ticker tells them apart.
        """
        paths = [set().union(*map(self.concepts, lineage(name))) for name in names]
        return any(path != paths[0] for path in paths)

    def _parts(self, name: str) -> list[Part]:
        return list(map(self._last_part, lineage(name)))

    def _last_part(self, name: str) -> Part:
        parent, _, last = name.rpartition(":")
        part = _part(last, tuple(self._shortened.get(name, {}).items()))
        if (
            _levies_income_tax(last) and len(part.needed) == 1 and self.is_a(parent, "tax")
        ):  # Taxes:Federal
            return replace(part, senses=part.senses | {"=income_tax"})
        return part

    def cut_short(self, word: str) -> list[Link]:
        """For a word that the vocabulary lacks: accounts whose last word may be short for it."""
        ends = {name: part_words(leaf(name))[-1] for name in self.kinds if ":" in name}
        if is_unspaced(word):
            return [self.link(name, Fit.PART) for name, end in ends.items() if word in end]
        return [
            self.link(name, Fit.PART)
            for name, end in ends.items()
            if abbreviates(end, word) and name not in self._shortened and _is_no_word(end, name)
        ]

    def find(self, words: Words) -> Iterator[Link]:
        for name in self._aliases.get(words, ()):
            yield self.link(name, Fit.SPELLED_OUT)
        for name in self._described.get(words, ()):
            yield self.link(name, Fit.FRAGMENT)
        if words[0] in self.numbers:  # "1200", or "1200 bank"
            for name in self.numbers[words[0]]:
                if all(_senses((word,)) & self._last_part(name).senses for word in words[1:]):
                    yield self.link(name, Fit.WHOLE, exact=True)
        for kind, root in self._roots.items():
            if words == name_stems(root) or words == (stem(kind),):
                yield self.link(root, Fit.WHOLE, exact=True)
        spans = {
            (first, last): _asked_senses(words[first:last])
            for first in range(len(words))
            for last in range(first + 1, len(words) + 1)
        }
        touched = {
            n for senses in spans.values() for s in senses for n in self._by_sense.get(s, ())
        }
        for name in sorted(touched):
            if fit := _fit(self._parts(name), words, spans):
                plain = fit == Fit.WHOLE and name_stems(name)[-len(words) :] == words
                yield self.link(name, fit, exact=plain)
        for concept, role in _NAMED_ROLES.items():  # where no account's name says so
            if f"={concept}" in spans[0, len(words)] and not self.of_concept(concept, *_ON_SHEET):
                for name in self.of_role(role):
                    yield self.link(name, Fit.FRAGMENT if concept == "cash" else Fit.SYNONYM)
        if vocabulary().listed("mortgaged", *words):
            for name in self.of_concept("mortgage", "liabilities"):
                yield self.link(name, Fit.MENTION)


def _fit(parts: list[Part], words: Words, spans: Spans) -> Fit | None:
    """Every word must be found on the account's path, and one at least in its last part."""
    leaf, path = parts[-1], frozenset().union(*(part.senses for part in parts))
    path -= _ruled_out(leaf, parts[:-1])
    if "and" in words:  # only where one part of the name has both: "Heat-and-Light"
        path &= leaf.senses
        if not _each_side_has_a_word(leaf, words.index("and"), spans):
            return None
    said: set[str] = set()
    reached = 0
    while reached < len(words):
        ends = [last for last in range(len(words), reached, -1) if spans[reached, last] & path]
        if not ends and not (0 < reached < len(words) - 1 and words[reached] in ("and", "of")):
            return None
        said |= spans[reached, ends[0]] & path if ends else set()
        reached = ends[0] if ends else reached + 1
    literal = {sense for sense in said if not sense.startswith("=")}
    if all(leaf.words[i] & literal for i in leaf.needed):
        return Fit.WHOLE
    if said <= _PRACTITIONERS and any("=insurance" in part.senses for part in parts):
        return None  # dental cover is no visit to the dentist
    if all(leaf.words[i] & said for i in leaf.needed):
        # A translation, as against a synonym, has every concept of the words and no other.
        concepts = {sense for sense in spans[0, len(words)] if sense.startswith("=")}
        same = len(concepts) > 1 and concepts == {s for s in leaf.senses if s.startswith("=")}
        return Fit.WHOLE if same or vocabulary().listed("two_faced", *words) else Fit.SYNONYM
    if leaf.words[leaf.needed[-1]] & said:
        return Fit.PART
    return Fit.FRAGMENT if any(leaf.words[i] & said for i in leaf.needed) else None


def _each_side_has_a_word(leaf: Part, joint: int, spans: Spans) -> bool:
    def hit(side: Iterable[tuple[int, int]]) -> set[int]:
        return {i for span in side for i, word in enumerate(leaf.words) if word & spans[span]}

    left, right = hit(s for s in spans if s[1] <= joint), hit(s for s in spans if s[0] > joint)
    return bool(left and right and not left & right)


def _ruled_out(leaf: Part, parents: list[Part]) -> set[str]:
    """The concepts of a two-faced word that its parents speak against."""
    above = frozenset().union(*(part.senses for part in parents))
    contexts = {c: around for c, around in vocabulary().contexts.items() if c in leaf.senses}
    if not any(around & above for around in contexts.values()):
        return set()
    return {concept for concept, around in contexts.items() if not around & above}


def _is_no_word(end: str, name: str) -> bool:
    """Nor is it initials or a ticker."""
    return not (vocabulary().concepts((end,)) or name.endswith(end.upper()) or is_common(end))


def topmost(names: list[str]) -> list[str]:
    return sorted(
        {n for n in names if not any(n != other and is_under(n, other) for other in names)}
    )
