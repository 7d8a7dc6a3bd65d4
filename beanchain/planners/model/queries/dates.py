"""Whether a query's periods come to the same days as the question's."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from itertools import chain

from beanchain.errors import Declined
from beanchain.language.context import Context
from beanchain.language.en.periods import BARE_END, OPEN_START, RANGE
from beanchain.language.meaning.topics.budgets import USUAL_SPAN
from beanchain.language.senses import Cue, Previous
from beanchain.language.terms import Term, among
from beanchain.periods.calendar import DAY
from beanchain.periods.phrases import FUTURE
from beanchain.planners.model.queries.parts import Part
from beanchain.planners.model.queries.phrases import Phrase, Phrases
from beanchain.query import tree as q
from beanchain.query.dating import as_of, period_before

_MAY_BE_THE_WHOLE = f"{BARE_END}|{OPEN_START}"  # "through 2024" may be throughout it


class Dates:
    def __init__(self, phrases: Phrases, parts: Sequence[Part], context: Context) -> None:
        self._phrases, self._context = phrases, context
        self._parts = [part for part in parts if part.sort == "period"]
        names = " ".join(str(part.name) for part in parts if isinstance(part.name, q.OneOf))
        self._years_in_names = set(re.findall(r"(?<!\d)\d{4}(?!\d)", names))  # #gala-2025
        asked = (t.value for p in phrases if p.category == "period" for t in p.terms[:1])
        self._asked = [words for words in asked if not self._is_in_a_name(words)]
        self._compares = any(part.label.startswith("compare ") for part in parts)

    def met_by(self, term: Term) -> list[Part] | None:
        if isinstance(term.sense, Previous):
            return self._earlier(term.sense) or None
        if self._compares and (ends := re.fullmatch(RANGE, term.value, re.I)):  # from A to B
            first, second = self._like(ends[1]), self._like(ends[2])
            if first and second:
                return first + second
        if found := self._like(term.value):
            return found + (self._baselines(term.value) if self._compares else [])
        return [] if self._is_in_a_name(term.value) else None

    def may_mean(self, cited: Sequence[Phrase], part: Part) -> bool:
        """Whether other words can have moved one end of a period: "the year that ended in May"."""
        periods = [phrase for phrase in cited if phrase.category == "period"]
        others = [p for p in cited if p not in periods[:1] and not p.can_be("prep", "the", "mark")]
        if part.sort != "period" or not part.label:
            return False
        if part.label.endswith(FUTURE) and not periods:
            return any(phrase.can_be("state.future") for phrase in cited)
        if not periods and self._compares and cited[-1].can_be("extreme.latest"):
            last = [f"last {words.split()[-1]}" for words in self._asked]  # "this year than last"
            return part in [*self._earlier(Previous.PERIOD), *chain(*map(self._like, last))]
        if not others:
            loose = (p.text for p in periods if re.match(_MAY_BE_THE_WHOLE, p.text))
            return any(text.endswith(part.label) for text in loose)
        ends = set(self._days(part.label, part.level)) - {None}
        return any(ends & set(self._days(p.terms[0].value, level=False)) for p in periods)

    def set_aside(self, remark: list[Phrase]) -> None:
        """Its periods are not the question's."""
        said = [term.value for phrase in remark for term in phrase.terms[:1]]
        self._asked = [words for words in self._asked if words not in said]

    def is_implied(self, part: Part) -> bool:
        """All dates need no word, unless the question has a period that this figure lacks."""
        if self._days(part.label, part.level) != self._days("", part.level):
            return self._is_the_usual_year(part) or (part.place.nested and self._adjoins(part))
        filters = part.place.query.filters if part.place.query else ()
        dated = q.During | q.Around | q.Issued | q.Among
        if part.level or part.place.nested or any(isinstance(f, dated) for f in filters):
            return True
        return not self._asked or bool(self._phrases.having("ever", "so_far", "lifelong"))

    def _is_in_a_name(self, words: str) -> bool:
        if not self._years_in_names:
            return False
        days = self._context.days(words)
        return days.unit == "year" and str(days.start)[:4] in self._years_in_names

    def _is_the_usual_year(self, part: Part) -> bool:
        """A burn rate or a runway goes by it, unless the question has a period."""
        averaged = part.place.query and part.place.query.summary and not self._asked
        return bool(averaged) and part in self._like(USUAL_SPAN)

    def _adjoins(self, part: Part) -> bool:
        """New customers of one year are those with nothing before it; lost ones, nothing after."""
        start, end = self._days(part.label, level=False)
        asked = [self._days(words, level=False) for words in self._asked]
        before = start is None and any(first and first - DAY == end for first, _ in asked)
        return before or any(start and start - DAY == last for _, last in asked)

    def _like(self, words: str) -> list[Part]:
        found = []
        for part in self._parts:
            with suppress(Declined):
                if self._days(part.label, part.level) == self._days(words, part.level):
                    found.append(part)
        return found

    def _earlier(self, previous: Previous) -> list[Part]:
        against = "year before" if previous is Previous.YEAR else "period before"
        asked = self._asked or ["today"]
        return [part for words in asked for part in self._like(period_before(words, against))]

    def _baselines(self, words: str) -> list[Part]:
        """A change in one period starts from the one before it, unless the question says which."""
        terms = (term for phrase in self._phrases for term in phrase.terms)
        if len(self._asked) > 1 or among(terms, Previous, Cue.THAN):
            return []
        return list(self._before(words))

    def _before(self, words: str) -> Iterator[Part]:
        yield from (p for p in self._like(period_before(words, "period before")) if not p.level)
        if start := self._context.days(words).start:
            yield from (p for p in self._like(str(start - DAY)) if p.level)

    def _days(self, words: str, level: bool) -> tuple[date | None, date]:
        period = self._context.days(as_of(words) if level else words or "all dates")
        return None if level else period.start, period.end or date.max
