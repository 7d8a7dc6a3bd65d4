"""What a model may stand by, once it has been told what the vocabulary makes of its words.

It knows that "the people who teach" asks for no list of people, and that a fuel card is no fuel.
It is still not heard against a period, an amount, a shape, a measure, an exclusion, or a name
that the question spells out.
"""

from collections.abc import Sequence

from beanchain.language.linking.link import Fit
from beanchain.language.senses import Extreme, Stat, State, Verb
from beanchain.language.terms import Kind, among
from beanchain.planners.model.queries.citations import Cited
from beanchain.planners.model.queries.parts import Part
from beanchain.planners.model.queries.phrases import Phrase
from beanchain.planners.model.queries.vouching import LEAVING, THE_OTHERS, Vouching

_NEVER = ("period", "number", *LEAVING, *THE_OTHERS)
_SHAPES_AND_MEASURES: tuple[Kind, ...] = (
    Stat, Extreme, State, Verb.SPENT, Verb.EARNED, Verb.PROFIT,
)  # fmt: skip
_LEAST_DESCRIPTION = 3  # phrases, as in "whoever teaches pottery"


class Confirming(Vouching):
    def for_phrase(self, phrase: Phrase, bare: Sequence[Part]) -> Cited | None:
        found = super().for_phrase(phrase, bare)
        if found or self._is_plain_to_see(phrase) or phrase.is_a_sure_name:
            return found
        # As in "till we are shot of it", which is a clause though no comma says so.
        clauses = (r for r in self._remarks if any(p.can_be("we") for p in r.phrases))
        return next((r for r in clauses if phrase in r.phrases and self._is_tight(r)), None)

    def _excuses(self, cited: Cited, phrase: Phrase, bare: Sequence[Part]) -> bool:
        if super()._excuses(cited, phrase, bare):
            return True
        if self._is_plain_to_see(phrase):
            return False
        if not cited.has("name"):
            return not phrase.meanings and not self._names.is_in_a_names_place(phrase)
        if phrase.is_a_name:
            return not self._stands_by_itself(phrase)
        return len(cited.phrases) >= _LEAST_DESCRIPTION

    def _explains(self, cited: Cited, part: Part, unmet: Sequence[Phrase]) -> bool:
        if super()._explains(cited, part, unmet):
            return True
        words = [phrase for phrase in cited.phrases if _may_name(phrase)]
        if not part.name or all(map(self._stands_by_itself, words)):
            return False
        return self._names.may_be_said_by(words, part)

    def _is_plain_to_see(self, phrase: Phrase) -> bool:
        if not phrase.meanings:
            return False
        if phrase.negates or phrase.category in _NEVER or self._is_a_grouping(phrase):
            return True
        return bool(among(phrase.meanings[0].terms, *_SHAPES_AND_MEASURES))

    def _stands_by_itself(self, phrase: Phrase) -> bool:
        """Whether it is a name in full, and no part of a longer one."""
        fits = [link.fit for term in phrase.terms for link in term.links]
        longer = any(p and _may_name(p) for p in self._phrases.beside(phrase))
        whole = phrase.is_a_name and max(fits, default=Fit.MENTION) >= Fit.WHOLE
        return whole and (not longer or not phrase.text.islower())


def _may_name(phrase: Phrase) -> bool:
    return phrase.is_a_name or not phrase.meanings
