"""Names that a model has tied to words which the linking does not read so: "the pooch"."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import pairwise, takewhile

from beanchain.books import Role
from beanchain.books.naming import is_under, lineage
from beanchain.books.vocabulary import filed_under
from beanchain.books.vocabulary import names as vocabulary
from beanchain.books.words import Words, name_stems, stems
from beanchain.language.context import Context
from beanchain.language.en.spelling import POSSESSIVE
from beanchain.language.linking.creditors import owed_to
from beanchain.language.linking.evidence import always_beside, footprint
from beanchain.language.linking.link import Fit
from beanchain.language.meaning.names import FLOWS, best_links
from beanchain.planners.model.queries.citations import Cited
from beanchain.planners.model.queries.names import Names
from beanchain.planners.model.queries.parts import Part, single_names
from beanchain.planners.model.queries.phrases import Phrase, Phrases
from beanchain.query import tree as q
from beanchain.query.text import filter_text

_LETTERS_IN_COMMON = 3
_PLACING = ("prep.on", "prep.at", "prep.from", "prep.for", "prep.in", "prep.of", "tagged")
_BEFORE_A_NAME = ("prep.on", "prep.at", "prep.from", "tagged", "the")


class _Kept(Enum):
    """What would be left of the query's postings, if a name were one more filter."""

    ALL = auto()
    SOME = auto()
    NONE = auto()


class LooseNames:
    def __init__(
        self, phrases: Phrases, parts: Sequence[Part], names: Names, context: Context
    ) -> None:
        self._phrases, self._names, self._linker = phrases, names, context.linker
        self._given = {part.name for part in parts if part.name}
        self.home_currency = context.catalog.home_currency
        self._queries = {p.place.query for p in parts if p.place.query and not p.place.nested}

    def may_mean(self, cited: Cited, part: Part, unmet: Sequence[Phrase]) -> bool:
        """Whether the words can stand for a name that none of them was linked to."""
        named = [phrase for phrase in cited.phrases if phrase.is_a_name] or cited.phrases[-1:]
        if not all(self._names.may_stand(part, phrase) for phrase in named):
            return False
        if any(self._is_overruled(phrase, part) for phrase in cited.phrases if phrase in unmet):
            return False
        if self._is_known_as(part, cited.phrases) or any(map(self._is_the_creditor, named)):
            return True
        loose = [
            phrase for phrase in cited.phrases if phrase in unmet or phrase.can_be("noun.payee")
        ]
        if not isinstance(part.name, q.Accounts | q.OneOf | q.Event):
            return bool(loose) or isinstance(part.name, q.OfKind | q.OfRole)
        return bool(loose) and not any(self._is_something_else(p, part) for p in loose)

    def may_be_said_by(self, words: Sequence[Phrase], part: Part) -> bool:
        """Whether nothing but the vocabulary and the linking speak against it."""
        others = (p for p in words if not p.meanings and self._is_capitalised(p))
        if any(self._is_something_else(phrase, part) for phrase in others):
            return False
        return all(self._names.may_stand(part, phrase) for phrase in words)

    def is_in_a_names_place(self, unknown: Phrase) -> bool:
        before, after = self._phrases.beside(unknown)
        if before and before.can_be("the"):
            before = self._phrases.beside(before)[0]
        placed = before is not None and before.can_be(*_PLACING)
        describes = after is not None and after.is_a_sure_name
        return placed or describes or self._is_capitalised(unknown) or not self._given

    def takes_in(self, cited: Cited, unknown: Phrase) -> bool:
        """Whether an unknown word can go with those parts. In a name's place, it is a name."""
        before, after = self._phrases.beside(unknown)
        if cited.has("name") or self._is_capitalised(unknown):
            return cited.has("name")
        if before and before.can_be(*_BEFORE_A_NAME):
            placed = any(phrase.can_be(*_PLACING) for phrase in cited.phrases)
            shaped = cited.has("shape", "detail") or not placed
            return cited.has("period") or (cited.is_specific and shaped)
        if cited.is_specific:
            return True
        if after and after.is_a_sure_name:
            return False  # "organic food" is not all the food
        # Alone, or after a name, it must be the verb: "what did the boat fetch".
        is_placed = len(cited.phrases) > 1 and not (before and before.is_a_sure_name)
        may_be_the_verb = before is not None and before.can_be("we", "aux", "name")
        return is_placed or (may_be_the_verb and not self._phrases.having("verb"))

    def excuses(self, cited: Cited, name: Phrase) -> bool:
        """Whether the query can do without a name that the question does have."""
        names = [part for part in cited.parts if part.name]
        if any(self._is_known_as(part, [name]) for part in names):
            return True
        if self._names.is_left_out(name):
            return self.is_outside(name)
        kept = self._kept(name)
        if kept is _Kept.ALL or self._is_an_everyday_word(name) or self._is_the_creditor(name):
            return True
        if any(phrase.can_be("everything", "included") for phrase in cited.phrases):
            return bool(self._given)  # "the trip, flights and everything"
        if kept is _Kept.SOME and names and (self._is_an_example(name) or self._fill(cited)):
            return True
        if any(self._is_overruled(name, part) for part in names):
            return False
        # In "the home loan", the home only describes. "Sails at the marina" are those two at once.
        beside = (p for p in self._phrases.beside(name) if p and p in cited.phrases[1:])
        tied = any(phrase.can_be("prep", "join", "comma") for phrase in beside)
        return kept is _Kept.NONE and len(cited.phrases) > 1 and not tied

    def is_outside(self, phrase: Phrase) -> bool:
        """Whether it leaves out what the query never had in it: "fuel only, not repairs"."""
        if phrase.is_a_name:
            before = next(self._phrases.before(phrase), None)
            left_out = self._names.is_left_out(phrase) or (before is not None and before.negates)
            return left_out and self._kept(phrase) is _Kept.NONE
        later = list(takewhile(lambda p: not p.ends_a_clause, self._phrases.after(phrase)))
        narrows = any(p.can_be("period", "number", "days", "state", "tagged") for p in later)
        if not phrase.negates or not later or narrows:
            return False
        return all(self._kept(name) is _Kept.NONE for name in later if name.is_a_sure_name)

    def _kept(self, name: Phrase) -> _Kept:
        links = [link for term in name.terms for link in best_links(term)]
        found = [{self._kept_of(query, link.filter) for query in self._queries} for link in links]
        if {_Kept.ALL} in found:
            return _Kept.ALL
        return _Kept.NONE if all(kept == {_Kept.NONE} for kept in found) else _Kept.SOME

    def _kept_of(self, query: q.Query, name: q.Filter) -> _Kept:
        plain = [f for f in query.filters if q.is_plain(f) and not isinstance(f, q.During)]
        if not plain or not q.is_plain(name):
            return _Kept.SOME
        kinds, side = query.measure.kinds, query.measure.side
        left = footprint([*plain, name], kinds, self._linker, side)
        if not left.postings and isinstance(name, q.Accounts):
            return _Kept.ALL if always_beside(plain, name, self._linker) else _Kept.NONE
        if not left.postings:
            return _Kept.NONE
        return _Kept.ALL if left == footprint(plain, kinds, self._linker, side) else _Kept.SOME

    def _is_known_as(self, part: Part, phrases: Sequence[Phrase]) -> bool:
        """Whether the linking has that name for some of the words, if not as their likeliest."""
        if isinstance(part.name, q.Mentions):
            return any(word in stems(part.name.text) for run in _runs(phrases) for word in run)
        links = [link for run in _runs(phrases) for link in self._linker.find(run)]
        links += (link for phrase in phrases for term in phrase.terms for link in term.links)
        return any(k.fit >= Fit.FRAGMENT and part.name in single_names(k.filter) for k in links)

    def _is_overruled(self, phrase: Phrase, part: Part) -> bool:
        """The linking wins wherever it has other accounts of that kind for the words."""
        kind, after = self._names.kind_of(part), self._phrases.beside(phrase)[1]
        if not kind or (after and not after.meanings and phrase.text.endswith(POSSESSIVE)):
            return False  # "Sam's brother" is not Sam
        links = (link for term in phrase.terms for link in term.links)
        rivals = [k.label for k in links if k.kind == kind and k.fit >= Fit.PART and ":" in k.label]
        given = [name.names[0] for name in self._given if isinstance(name, q.Accounts)]
        return bool(rivals) and not any(is_under(name, rival) for name in given for rival in rivals)

    def _is_something_else(self, phrase: Phrase, part: Part) -> bool:
        """Rent is not the mortgage, and a shop that the ledger lacks is not some other shop."""
        if not phrase.meanings and self._is_capitalised(phrase):
            assert part.name
            name = (
                part.name.description if isinstance(part.name, q.Event) else filter_text(part.name)
            )
            start = stems(phrase.text)[0][:_LETTERS_IN_COMMON]
            return not any(word.startswith(start) for word in name_stems(name))
        if not isinstance(part.name, q.Accounts):
            return False
        accounts, [account] = self._linker.accounts, part.name.names
        own = [accounts.concepts(name) for name in lineage(account) if ":" in name]
        meant = vocabulary().concepts(stems(phrase.text))
        if not meant or not own or not own[-1]:
            return False
        related = {*meant, *filed_under([set(meant)])}
        return not (related & set().union(*own) or meant & filed_under(own[-1:]))

    def _is_an_example(self, name: Phrase) -> bool:
        """One of a list that spells out the whole: "the trip, with the fares and the hotel"."""
        kinds = {link.kind for term in name.terms for link in best_links(term)}
        earlier = pairwise(self._phrases[: self._phrases.index(name)])
        opened = any(mark.ends_a_clause and word.can_be("prep.with") for mark, word in earlier)
        return opened and kinds <= set(FLOWS) and bool(self._phrases.having("join.and"))

    def _fill(self, cited: Cited) -> bool:
        """Whether the names together are all that the query has: "the van, fuel and repairs"."""
        parts = (p for p in cited.phrases if p.is_a_sure_name and self._kept(p) is not _Kept.ALL)
        terms = (term for phrase in parts for term in phrase.terms)
        listed = q.AnyOf(tuple(link.filter for term in terms for link in best_links(term)))
        kept = {self._kept_of(query, listed) for query in self._queries}
        return len(listed.filters) > 1 and kept == {_Kept.ALL}

    def _is_the_creditor(self, name: Phrase) -> bool:
        """In "what we owe the bank on the loan", the bank only says whose the loan is."""
        payees = [k for term in name.terms for k in best_links(term) if k.sort == "payee"]
        debts = [debt for link in payees for debt in owed_to(link.filter, self._linker)]
        given = [found.names[0] for found in self._given if isinstance(found, q.Accounts)]
        if not debts or not all(query.measure.level for query in self._queries):
            return False
        if any(query.measure.roles for query in self._queries):
            return any(self._linker.accounts.has_role(debt, Role.SALES_TAX) for debt in debts)
        return bool(given) and all(any(is_under(debt, n) for debt in debts) for n in given)

    def _is_an_everyday_word(self, name: Phrase) -> bool:
        """As in "cash received", though "in cash" is the account."""
        before, links = (
            self._phrases.beside(name)[0],
            (k for t in name.terms for k in best_links(t)),
        )
        if (before and before.can_be("prep")) or any(link.sort != "account" for link in links):
            return False
        return any(meaning.category not in ("name", "label", "key") for meaning in name.meanings)

    def _is_capitalised(self, phrase: Phrase) -> bool:
        before = next(self._phrases.before(phrase), None)
        return phrase.text[0].isupper() and before is not None and not before.ends_a_clause


def _runs(phrases: Sequence[Phrase]) -> Iterator[Words]:
    """Each phrase, all of them together, and each word."""
    each = [stems(phrase.text) for phrase in phrases]
    words = tuple(word for run in each for word in run)
    yield from filter(None, (*each, words, *((word,) for word in words)))
