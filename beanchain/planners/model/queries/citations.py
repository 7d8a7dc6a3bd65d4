"""What a model may say about words that the vocabulary cannot account for.

It may say that a few of them mean one part, or that a whole clause is small talk. The answer
repeats whatever it said.
"""

import re
from collections.abc import Iterator, Sequence

from beanchain.language.en.periods import THE_PRESENT
from beanchain.language.senses import Verb
from beanchain.language.terms import among
from beanchain.language.tokens import tidy
from beanchain.planners.model.queries.parts import Part
from beanchain.planners.model.queries.phrases import Phrase, Phrases, is_among
from beanchain.planners.model.queries.reply import SMALL_TALK, Citation

_MOST_WORDS = 6
_NAMES = ("name", "label")
_SAY_NO_SHAPE = ("period", "number", "currency", "the", "a", "we", "aux", "mark")
_NEGATIVE = ["not", "rows no*", "open *", "aged", "missing_months", "account_list", "unpaired*"]
_NEVER_SMALL_TALK = ("ask", "by", "per", "split_by", "only")
# How the canonical text writes the parts whose labels are not its own words.
_WRITTEN = {
    "counted rows": "number of", "count": "number of|counted", "share": "percentage",
    "compare change": "minus", "compare difference": "minus", "compare sum": "added",
    "compare ratio": "divided", "verdict": "yes if", "rows none": "no row", "min": "least",
    "max": "most", "why": "changed", "overview": "summary", "lots": "cost and value",
    "sales": "lot sold", "repeated": "more than once", "aged": "past the", "records": "list of",
    "account_list": "accounts that", "mean": "the average", "in percent": "percent",
    "part_paid": "partly paid", "days_to_settle": "settled", "price_change": "the price",
    "remainder": "left of", "days_open": "days past",
    "recurring": "recur", "days_of_event": "days under", "flag !": "flagged",
    "any payee": "payee",
}  # fmt: skip


class Citations:
    def __init__(self, citations: Sequence[Citation], phrases: Phrases) -> None:
        self._phrases = phrases
        self._cited = [(citation, self._phrases_of(citation.words)) for citation in citations]

    @property
    def are_true(self) -> bool:
        """Whether all of them quote the question. A model that misquotes is not believed."""
        whole = self._phrases.whole.lower()
        return all(found or _plain(c.words).lower() in whole for c, found in self._cited)

    def small_talk(self) -> Iterator[tuple[str, list[Phrase]]]:
        """Each remark, with those of its phrases that need no part."""
        for citation, phrases in self._cited:
            if citation.part.lower() == SMALL_TALK and phrases and self._is_a_remark(phrases):
                rest = [phrase for phrase in self._phrases if phrase not in phrases]
                yield citation.words, [p for p in phrases if not _counts_anywhere(p, rest)]

    def of_part(self, part: Part) -> str | None:
        """The words that are cited for a measure or a shape, if any of them could say it."""
        for citation, phrases in self._tight():
            saying = [phrase for phrase in phrases if _could_say(phrase, part)]
            if part.sort == "measure":
                saying = [p for p in saying if p.meanings or self._is_a_verb(p)]
            if saying and _names(citation, part):
                return citation.words
        return None

    def of_name(self, shown: str) -> Iterator[tuple[str, list[Phrase]]]:
        """The words that are cited for a name, as the canonical text writes it."""
        for citation, phrases in self._tight():
            if shown.split(" ", 1)[-1].lower() in citation.part.lower():
                yield citation.words, phrases

    def of_phrase(self, phrase: Phrase, parts: Sequence[Part]) -> Citation | None:
        """The citation that gives a phrase to a measure or a shape that the query does have."""
        for citation, phrases in self._tight():
            if phrase in phrases and not self._may_narrow(phrase, phrases):
                named = [part for part in parts if _names(citation, part)]
                if any(self._may_mean(phrase, part) for part in named):
                    return citation
        return None

    def _may_mean(self, phrase: Phrase, part: Part) -> bool:
        if phrase.negates:
            return is_among(part.label, _NEGATIVE)
        if phrase.can_be("ly"):
            return is_among(part.label, ["by *", "per *"])
        if part.sort == "measure":
            return bool(phrase.meanings) or self._is_a_verb(phrase)
        return part.sort == "shape"

    def _may_narrow(self, phrase: Phrase, cited: list[Phrase]) -> bool:
        """An unknown word beside a name, or in a name's place, is more likely a part of one."""
        if phrase.meanings:
            return False
        named = any(other.category in ("period", "number", "name") for other in cited)
        return named or self._looks_like_a_name(phrase)

    def _tight(self) -> Iterator[tuple[Citation, list[Phrase]]]:
        for citation, phrases in self._cited:
            whole = len(phrases) >= sum(not p.ends_a_clause for p in self._phrases)
            if phrases and len(citation.words.split()) <= _MOST_WORDS and not whole:
                yield citation, phrases

    def _is_a_verb(self, phrase: Phrase) -> bool:
        """As in "did we fritter". In "organic food", the word narrows the question."""
        before = list(self._phrases.before(phrase))
        follows_a_subject = bool(before) and before[0].can_be("we", *_NAMES)
        asked = any(p.can_be("aux", "we") for p in before)
        asked = asked and not any(among(p.terms, Verb) for p in before)
        return follows_a_subject and asked and not phrase.text.lower().startswith(("un", "non"))

    def _looks_like_a_name(self, phrase: Phrase) -> bool:
        before = [p for p in self._phrases.before(phrase) if not p.can_be("the", "a")][:1]
        if not before or before[0].ends_a_clause:
            return False
        placed = before[0].can_be("prep.on", "prep.at", "prep.for", "prep.from", "tagged")
        return placed or phrase.text[0].isupper()

    def _is_a_remark(self, cited: list[Phrase]) -> bool:
        """A clause of its own. One that is tacked on after a comma may well narrow the question."""
        words = [phrase for phrase in cited if not phrase.ends_a_clause]
        rest = [p for p in self._phrases if p not in cited and not p.ends_a_clause]
        if not words or not rest or any(p.can_be(*_NEVER_SMALL_TALK) for p in words):
            return False
        strange = any(not p.meanings and self._looks_like_a_name(p) for p in words)
        if strange and not any(phrase.is_a_sure_name for phrase in rest):
            return False
        points_back = any(p.category.startswith("back") for p in rest)
        if points_back and not any(p.category in _NAMES for p in self._phrases):
            return False  # "it" is something in the remark, which the ledger does not know
        before = list(self._phrases.before(words[0]))[:1]
        after = self._phrases[self._phrases.index(words[-1]) + 1 :][:1]
        opens = all(p.ends_a_clause and not p.can_be("mark.pause") for p in before)
        speaks = any(phrase.can_be("we", "the", "aux", "request") for phrase in words)
        closes = bool(after or before) and all(phrase.ends_a_clause for phrase in after)
        return closes and (opens or (before[0].ends_a_clause and speaks))

    def _phrases_of(self, words: str) -> list[Phrase]:
        quoted = re.escape(_plain(words))
        found = list(
            re.finditer(rf"(?i)(?<!\w){quoted}(?!\w)", self._phrases.text) if quoted else ()
        )
        return [
            p for p in self._phrases if any(p.start < f.end() and f.start() < p.end for f in found)
        ]


def _counts_anywhere(phrase: Phrase, rest: list[Phrase]) -> bool:
    """In a remark, a name or a period may be the question's, unless that has its own."""
    if phrase.category in _NAMES:
        return phrase.is_a_sure_name and not any(other.is_a_sure_name for other in rest)
    if phrase.category == "period":
        present = re.match(THE_PRESENT, phrase.text, re.IGNORECASE)
        return not present and not any(other.category == "period" for other in rest)
    return phrase.negates or phrase.category in ("currency", "ly")


def _could_say(phrase: Phrase, part: Part) -> bool:
    if phrase.is_a_sure_name:
        return part.place.nested
    return phrase.category not in _SAY_NO_SHAPE


def _plain(words: str) -> str:
    return tidy(words).strip(" ?.!,")


def _names(citation: Citation, part: Part) -> bool:
    """Whether the citation is of this part."""
    if part.sort not in ("measure", "shape"):
        return False
    plain = re.sub(r"^(rank|test|compare|dated|weekday) |^(by|per) key ", "", part.label)
    written = _WRITTEN.get(part.label) or re.escape(plain.replace("_", " "))
    written = written.replace("category", "(?:sub)?category")
    return bool(re.search(rf"\b(?:{written})", citation.part, re.IGNORECASE))
