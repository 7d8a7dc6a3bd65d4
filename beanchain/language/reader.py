"""From a question's text to its readings, best first."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from beanchain.errors import Declined
from beanchain.language.asides import Aside, set_aside
from beanchain.language.chart import Cover, Grammar, Item, TooLong, covers
from beanchain.language.context import Ambiguous, Choices, Context
from beanchain.language.en.rules import RULES
from beanchain.language.meaning.claims import read_claim
from beanchain.language.meaning.figures import read_figure
from beanchain.language.meaning.preparing import prepared
from beanchain.language.pointing import with_antecedents
from beanchain.language.refusals import unexplained
from beanchain.language.senses import Mark
from beanchain.language.spans import Spans
from beanchain.language.terms import Term, Terms, Unfit, among
from beanchain.language.tokens import Token, tidy, tokens
from beanchain.language.typos import mend
from beanchain.query.tree import Question

Check = Callable[[Question], object]  # raises `Declined` for a question that makes no sense
Interpreter = Callable[[list[Term], Context], Question]
_MOST_TOKENS = 80
_WORSE_BY_AT_MOST = 9  # less than one more span: a parse that cuts a known phrase is only a guess
_MOST_OPTIONS_TRIED = 4


class Reading(NamedTuple):
    question: Question
    cost: int
    context: Context  # with what it assumed


@cache
def grammar() -> Grammar:
    return Grammar(RULES)


def interpret(terms: list[Term], context: Context) -> Question:
    return read_claim(terms, context) or read_figure(terms, context)


class Reader:
    """One text, cut into spans once."""

    def __init__(self, text: str, context: Context, check: Check, interpreter: Interpreter = interpret) -> None:
        self._context, self._check, self._interpreter = context, check, interpreter
        self.notes: list[str] = []
        self.asides: list[Aside] = []
        text = tidy(text)
        if len(tokens(text)) > _MOST_TOKENS:
            raise TooLong
        self._scan(text)
        text, self.asides = set_aside(self.spans, self.found)
        self.notes += [f'Set aside as small talk: "{aside.text}"' for aside in self.asides]
        if self.asides:
            self._scan(text)
        if (mended := mend(text, self.unknown(), context.linker, self.notes)) != text:
            self._scan(mended)

    def _scan(self, text: str) -> None:
        self.spans = Spans(text, self._context)
        self.found = self.spans.all()

    def unknown(self) -> list[Token]:
        """The tokens that no span explains."""
        real = (span for span in self.found if span.category != "speaker")
        known = {index for span in real for index in range(span.start, span.end)}
        return [token for index, token in enumerate(self.spans.tokens) if index not in known]

    def parses(self, more: tuple[Item, ...] = ()) -> list[Cover]:
        return covers([*self.found, *more], len(self.spans.tokens), grammar())

    def readings(self, chosen: Choices | None = None) -> list[Reading]:
        """The best reading, and any other that is as good. Raises `Declined` if there is none."""
        if not (parses := self.parses()):
            raise unexplained(self.spans, self.found, self.unknown(), self._context)
        found: dict[Question, Reading] = {}
        objection: Unfit | None = None
        limit = parses[0].cost + _WORSE_BY_AT_MOST
        for parse in (parse for parse in parses if parse.cost <= limit):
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
            objections = []
            for index in range(min(len(ambiguity.options), _MOST_OPTIONS_TRIED)):
                try:
                    self._read(parse, (chosen or {}) | {ambiguity.key: index})
                except Unfit as unfit:
                    objections.append(unfit)
                except Declined:
                    break
                else:
                    break
            raise (objections[0] if len(objections) == len(ambiguity.options) else ambiguity) from None

    def _read(self, parse: Cover, chosen: Choices | None) -> Reading:
        context = self._context.fresh(chosen)
        context.notes += self.notes
        terms = prepared(self._pointed(parse.terms), context)
        if len(among(terms, Mark)) == len(terms):
            raise Unfit("There is no question here.", 'For examples, ask "help".')
        question = self._interpreter(terms, context)
        try:
            self._check(question)
        except Declined as senseless:
            raise Unfit(senseless.reason, senseless.hint) from None
        return Reading(question, parse.cost, context)

    def _pointed(self, terms: Terms) -> Terms:
        named = [name for aside in self.asides for name in aside.names]
        return with_antecedents(terms, named) if named else terms
