"""What a citation can settle, where the vocabulary finds a phrase or a part with no partner.

A model knows more English than the vocabulary does, so it is heard on loose words. It is not heard
against a period, an amount, a name, a negation or a grouping that is plain to see.
"""

from collections.abc import Sequence

from beanchain.language.senses import (
    Ask,
    Beyond,
    Cue,
    Extreme,
    Noun,
    Sign,
    Stat,
    State,
    Tax,
    Unit,
    Verb,
)
from beanchain.language.terms import Kind, among
from beanchain.planners.model.queries.citations import PLAIN_MEASURES, Cited
from beanchain.planners.model.queries.dates import Dates
from beanchain.planners.model.queries.loose_names import LooseNames
from beanchain.planners.model.queries.parts import Part
from beanchain.planners.model.queries.phrases import Phrase, Phrases, is_among

_MOST_WORDS = 8
_NEGATIVE = ["not", "rows no*", "open *", "aged", "missing_months", "account_list*", "unpaired*"]
LEAVING = ("leave", "left_out", "join.minus")
THE_OTHERS = ("back.rest", "back.elsewhere")
_OF_ONE_MEASURE: tuple[Kind, ...] = (
    Verb.SPENT, Verb.EARNED, Verb.PROFIT, Verb.OWED, Verb.NET_WORTH, Verb.WORTH, Verb.GAIN,
    Verb.COST_BASIS, Verb.DEBITS, Verb.CREDITS, Verb.REFUNDS, Verb.PURCHASES,
)  # fmt: skip
_OF_A_SHAPE: tuple[Kind, ...] = (
    Stat.AVERAGE, Stat.MEDIAN, Stat.SHARE, Stat.LIST, Stat.BREAKDOWN, Extreme, Ask.WHO, Cue.EACH,
    Cue.DAYS,
)  # fmt: skip
_OF_A_TIME = (Extreme.EARLIEST, Extreme.LATEST)
_BESIDE_AN_AMOUNT = (
    "bound", "postbound", "than", "between", "extreme", "currency", "sign_of_money",
)  # fmt: skip
_SAY_NO_SHAPE = ("period", "number", "currency", "the", "a", "we", "mark")


class Vouching:
    def __init__(
        self, cited: Sequence[Cited], phrases: Phrases, names: LooseNames, dates: Dates
    ) -> None:
        self._phrases, self._names, self._dates = phrases, names, dates
        self._cited = [each for each in cited if each.parts and self._is_tight(each)]
        self._remarks = [each for each in cited if each.is_small_talk]

    def for_phrase(self, phrase: Phrase, bare: Sequence[Part]) -> Cited | None:
        """`bare` are the parts for which the vocabulary has found no word."""
        covering = (cited for cited in self._cited if phrase in cited.phrases)
        if found := next((cited for cited in covering if self._excuses(cited, phrase, bare)), None):
            return found
        remark = next((cited for cited in self._remarks if phrase in cited.phrases), None)
        return remark if remark and self._names.is_outside(phrase) else None

    def for_part(self, part: Part, unmet: Sequence[Phrase]) -> Cited | None:
        quoting = (cited for cited in self._cited if part in cited.parts)
        return next((cited for cited in quoting if self._explains(cited, part, unmet)), None)

    def _is_tight(self, cited: Cited) -> bool:
        """To cite the whole question for the whole query proves nothing."""
        others = [p for p in self._phrases if p not in cited.phrases and not p.ends_a_clause]
        return bool(cited.phrases and others) and len(cited.words.split()) <= _MOST_WORDS

    def _excuses(self, cited: Cited, phrase: Phrase, bare: Sequence[Part]) -> bool:
        if not phrase.meanings:
            return self._names.takes_in(cited, phrase)
        likeliest = phrase.meanings[0].terms
        measures = [part for part in cited.parts if part.sort == "measure"]
        special = any(measure.label not in PLAIN_MEASURES for measure in measures)
        negative = any(is_among(part.label, _NEGATIVE) for part in cited.parts)
        if phrase.category in THE_OTHERS or (phrase.category in LEAVING and cited.has("name")):
            return negative or cited.has("shape")
        if phrase.negates:
            return negative or self._names.is_outside(phrase)
        if phrase.category == "period":
            return any(self._dates.may_mean(cited.phrases, part) for part in cited.parts)
        if phrase.category == "number":
            return len(cited.phrases) > 1 and not self._is_an_amount(phrase)
        if phrase.category == "currency":
            at_home = any(term.value == self._names.home_currency for term in phrase.terms)
            apart = any(part.label == "by currency" for part in cited.parts)
            return at_home or apart or cited.has("name", "currency")
        if phrase.is_a_sure_name:
            return self._names.excuses(cited, phrase)
        if phrase.is_a_name and not (cited.is_specific or self._names.takes_in(cited, phrase)):
            return False
        if among(likeliest, Beyond):
            return cited.is_specific
        if among(likeliest, *_OF_A_SHAPE) or self._is_a_grouping(phrase):
            dated = among(likeliest, *_OF_A_TIME) and cited.has("period")
            return bool(dated) or cited.has("shape", "detail")
        if among(likeliest, Cue.GROSS) and any(part.label == "income" for part in measures):
            return True  # income is booked before what is withheld
        if among(likeliest, Tax, Cue.GROSS, State, Sign, Stat.COUNT):
            ahead = cited.has("period") and among(likeliest, State.FUTURE)
            return cited.is_specific or cited.has("shape") or bool(ahead)
        before = self._phrases.beside(phrase)[0]
        of_others = cited.has("name") and not (before and before.can_be("we"))  # "what Sam earns"
        if among(likeliest, Verb.SPENT, Verb.EARNED, Verb.PROFIT) and not of_others:
            if any(part.label in ("net expenses", "income") for part in cited.parts):
                return False  # had it fitted, the vocabulary would have said so
        if among(likeliest, Verb.SPENT) and self._phrases.having("verb.got", "verb.earned"):
            special = special or any(part.label == "net income" for part in measures)
        if among(likeliest, *_OF_ONE_MEASURE):
            return special or not any(part.label in PLAIN_MEASURES for part in bare)
        return True

    def _explains(self, cited: Cited, part: Part, unmet: Sequence[Phrase]) -> bool:
        if part.sort == "name":
            return self._names.may_mean(cited, part, unmet)
        if part.sort == "period":
            return self._dates.may_mean(cited.phrases, part)
        if part.sort == "currency":  # a nickname for it: "in loonies"
            return any(not phrase.meanings for phrase in cited.phrases)
        if part.sort == "number":
            return False
        if part.place.nested:
            return True
        return any(p.category not in _SAY_NO_SHAPE and not p.is_a_sure_name for p in cited.phrases)

    def _is_an_amount(self, number: Phrase) -> bool:
        """As against the count in "our three funds"."""
        return any(p and p.can_be(*_BESIDE_AN_AMOUNT) for p in self._phrases.beside(number))

    def _is_a_grouping(self, phrase: Phrase) -> bool:
        is_a_noun = bool(among(phrase.meanings[0].terms, Noun, Unit))
        return is_a_noun and self._phrases.is_grouped(phrase, "by", "per", "each", "split_by")
