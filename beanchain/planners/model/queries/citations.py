"""What a model may say about words that the vocabulary cannot account for.

It may say that a few of them mean one part, or that a whole clause is small talk. It may never
say so of a name, a period or a number, and the answer repeats whatever it said.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from beanchain.language.tokens import tidy
from beanchain.planners.model.queries.parts import Part
from beanchain.planners.model.queries.phrases import Phrase, Phrases
from beanchain.planners.model.queries.reply import SMALL_TALK, Citation

_MOST_WORDS = 5
_NAMES = ("name", "label")
_ALWAYS_COUNT = (*_NAMES, "period", "number", "currency", "ly")  # in small talk too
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
    "recurring": "recur", "days_of_event": "days under", "flag !": "flagged",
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
                idle = [p for p in phrases if p.category not in _ALWAYS_COUNT and not p.negates]
                yield citation.words, idle

    def meaning(self, part: Part, loose: Sequence[Phrase]) -> tuple[str, list[Phrase]] | None:
        """The words that are cited for the part, and the loose phrases that this accounts for."""
        if part.sort not in ("measure", "shape"):
            return None
        for citation, phrases in self._cited:
            taken = [phrase for phrase in phrases if phrase in loose]
            if taken and _names(citation, part) and self._is_tight(citation, phrases, taken):
                if part.sort == "shape" or self._is_a_verb(taken[0]):
                    return citation.words, taken
        return None

    def _is_a_verb(self, phrase: Phrase) -> bool:
        """As in "did we fritter". In "organic food", the word narrows the question."""
        before = list(self._phrases.before(phrase))
        follows_a_subject = bool(before) and before[0].can_be("we", *_NAMES)
        asked = any(p.can_be("aux", "we") for p in before)
        return follows_a_subject and asked and not phrase.text.lower().startswith(("un", "non"))

    def _is_tight(self, citation: Citation, cited: list[Phrase], taken: list[Phrase]) -> bool:
        """A few words, with the unknown ones in one run, and none that looks like a name."""
        places = [self._phrases.index(phrase) for phrase in taken]
        return (
            len(citation.words.split()) <= _MOST_WORDS
            and all(later - earlier == 1 for earlier, later in pairwise(places))
            and not any(phrase.category in ("period", "number", "name") for phrase in cited)
            and not any(self._looks_like_a_name(phrase) for phrase in taken)
        )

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
        if any(not p.meanings and self._looks_like_a_name(p) for p in words):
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
        found = quoted and re.search(rf"(?<!\w){quoted}(?!\w)", self._phrases.text, re.IGNORECASE)
        if not found:
            return []
        return [p for p in self._phrases if p.start < found.end() and found.start() < p.end]


def _plain(words: str) -> str:
    return tidy(words).strip(" ?.!,")


def _names(citation: Citation, part: Part) -> bool:
    """Whether the citation is of this part."""
    plain = re.sub(r"^(rank|test|compare|dated|weekday) |(?<= )key ", "", part.label)
    written = _WRITTEN.get(part.label) or re.escape(plain.replace("_", " "))
    return bool(re.search(rf"\b(?:{written})", citation.part, re.IGNORECASE))
