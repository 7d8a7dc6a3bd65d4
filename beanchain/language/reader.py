"""From a question's text to its readings, best first."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from beanchain.errors import Declined
from beanchain.language.asides import doubtful_remark, set_aside
from beanchain.language.chart import Cover, Grammar, Item, TooLong, covers, outside_phrases
from beanchain.language.context import Ambiguous, Choices, Context
from beanchain.language.cuts import Cut
from beanchain.language.en.rules import RULES
from beanchain.language.meaning.claims import read_claim
from beanchain.language.meaning.figures import read_figure
from beanchain.language.meaning.preparing import prepared
from beanchain.language.meaning.topics import read_topic
from beanchain.language.pointing import with_antecedents
from beanchain.language.refusals import unexplained
from beanchain.language.senses import Mark
from beanchain.language.terms import Term, Unfit, Unread, among
from beanchain.language.tokens import tidy, tokens
from beanchain.language.typos import mend
from beanchain.language.weights import weighed
from beanchain.query.tree import Question

Interpreter = Callable[[list[Term], Context], Question]
_MOST_TOKENS = 70
_WORSE_BY_AT_MOST = 4  # a word in its second sense, or two loose phrases; any more is a guess
_MOST_OPTIONS_TRIED = 4


class Reading(NamedTuple):
    question: Question
    context: Context  # with what it assumed


@cache
def grammar() -> Grammar:
    return Grammar(RULES)


def interpret(terms: list[Term], context: Context) -> Question:
    return read_topic(terms, context) or read_claim(terms, context) or read_figure(terms, context)


class Reader:
    """One text, cut into spans once. `longest` is the most tokens that it may have."""

    def __init__(self, text: str, context: Context, longest: int = _MOST_TOKENS) -> None:
        self._context = context
        self.interpreter: Interpreter = interpret
        text = tidy(text)
        if len(tokens(text)) > longest:
            raise TooLong
        self.cut = Cut(text, context)
        text, self._asides = set_aside(self.cut)
        self._notes = [f'Set aside as small talk: "{aside.text}"' for aside in self._asides]
        if self._asides:
            self.cut = Cut(text, context)
        if (mended := mend(text, self.cut.unknown(), context.linker, self._notes)) != text:
            self.cut = Cut(mended, context)

    def parses(self, guesses: Sequence[Item] = ()) -> list[Cover]:
        return weighed(covers([*self.cut.spans, *guesses], len(self.cut.tokens), grammar()))

    def readings(self, chosen: Choices | None = None) -> list[Reading]:
        """The best reading, and any other that is as good. Raises `Declined` if there is none."""
        if not (parses := self.parses()):
            stuck = outside_phrases(self.cut.spans, len(self.cut.tokens), grammar())
            raise unexplained(self.cut, stuck, self._context)
        if remark := doubtful_remark(self.cut):
            reason = f'I cannot tell whether "{remark}" narrows the question.'
            raise Unread(reason, "Ask it in one sentence.")
        found: dict[Question, Reading] = {}
        objection: Unfit | None = None
        limit = parses[0].cost + _WORSE_BY_AT_MOST
        for parse in parses:
            if parse.cost > limit:
                break
            try:
                reading = self.read(parse, chosen)
            except Unfit as unfit:
                objection = objection or unfit
            except Declined:
                if not found:
                    raise
            else:
                found.setdefault(reading.question, reading)
                limit = parse.cost
        if objection and not found:
            raise objection
        return list(found.values())

    def read(self, parse: Cover, chosen: Choices | None = None) -> Reading:
        """A name is ambiguous only if the parse makes sense with one of its meanings."""
        try:
            return self._read(parse, chosen)
        except Ambiguous as ambiguity:
            if len(ambiguity.options) > _MOST_OPTIONS_TRIED:
                raise
            meanings = ({ambiguity.key: index} for index in range(len(ambiguity.options)))
            objections = [self._objection(parse, (chosen or {}) | each) for each in meanings]
            raise (objections[0] if objections[0] and all(objections) else ambiguity) from None

    def _objection(self, parse: Cover, chosen: Choices) -> Unfit | None:
        try:
            self._read(parse, chosen)
        except Unfit as unfit:
            return unfit
        except Declined:
            pass
        return None

    def _read(self, parse: Cover, chosen: Choices | None) -> Reading:
        context = self._context.fresh(chosen)
        context.notes += self._notes
        named = [name for aside in self._asides for name in aside.names]
        terms = prepared(with_antecedents(parse.terms, named), context)
        if len(among(terms, Mark)) == len(terms):
            raise Unfit("There is no question here.", 'For examples, ask "help".')
        question = self.interpreter(terms, context)
        try:
            context.check(question)
        except Declined as senseless:
            raise Unfit(senseless.reason, senseless.hint) from None
        return Reading(question, context)
