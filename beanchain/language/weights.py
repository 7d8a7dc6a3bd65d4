"""What a whole parse costs besides its spans and rules: words that the sentence did not want so."""

from collections.abc import Iterator
from itertools import pairwise

from beanchain.books.vocabulary import names
from beanchain.language.amounts import read_number
from beanchain.language.chart import Cover
from beanchain.language.en import wordings
from beanchain.language.lexicon import english
from beanchain.language.senses import (
    Ask,
    Beyond,
    Change,
    Compare,
    Cue,
    Extreme,
    Hint,
    Mark,
    Noun,
    Prep,
    Role,
    Since,
    Stat,
    State,
    Unit,
)
from beanchain.language.terms import Term, Terms, among, without
from beanchain.periods.names import MONTHS

# A parse that is worse than the best by up to 4 is still tried if that one makes no sense.
_SLIGHT, _CLEAR, _DECISIVE = 3, 6, 15
_PLACES = (Prep.AT, Prep.TO, Prep.FROM)


def weighed(parses: list[Cover]) -> list[Cover]:
    def cost(parse: Cover) -> int:
        terms = parse.terms
        paired = (sum(_of_neighbours(*pair, terms)) for pair in pairwise(terms))
        return parse.cost + sum(_of_terms(terms)) + sum(paired) + sum(_of_topics(terms))

    return sorted((parse._replace(cost=cost(parse)) for parse in parses), key=lambda p: p.cost)


def _of_terms(terms: Terms) -> Iterator[int]:
    ranks = among(terms, Extreme, Ask.WHO, Compare)
    inner = [term for cue in among(terms, Cue.NOT) for term in cue.inner if term.plural]
    # "Car costs" is an account, and "per car" is metadata.
    for key in among((*terms, *inner), Noun.KEY):
        if key.role is None and not (key.definite and (ranks or key.plural)):
            yield _SLIGHT
        if key.role is None and key.says(wordings.DIRECTIVE):  # "my notes" are lines of their own
            yield _DECISIVE
    for negation in among(terms, Cue.NOT):  # "anything but fuel at X" was bought at X
        if among(terms, Cue.EVERYTHING, Cue.INVERTED) and len({t.prep for t in negation.inner}) > 1:
            yield 1
    for name in among(terms, Cue.NAME):  # "our top client" is a payee
        placed = name.prep and name.definite and any(k.kind == "income" for k in name.links)
        if Hint.ALSO_A_PAYEE in name.hints and (name.role or (ranks and not placed)):
            yield _CLEAR
    last = without(terms, among(terms, Mark))[-1:]
    if among(terms, Ask.DURATION) and among(last, Extreme.LATEST):  # "how long will it last"
        yield _DECISIVE
    for word in among(terms, Beyond):
        if word.is_possessive:  # "Will's lessons"
            yield _DECISIVE
    for name in among(terms, Cue.NAME):  # what is "in June" is in the month
        if name.prep is Prep.IN and name.text.lower() in MONTHS:
            yield _CLEAR
        if name.prep is Prep.TO and english().listed("verbs", name.text):  # "we had to pay"
            yield _DECISIVE
    for noun in among(terms, Noun.PAYEE):  # "how much is owed by customers" is one sum
        if noun.role is Role.BY and noun.plural and among(terms, Ask.AMOUNT):
            yield _SLIGHT
    classes = [name for name in among(terms, Cue.NAME) if any(k.is_a_class for k in name.links)]
    if len(classes) == 1 and not among(terms, Stat.SHARE) and classes[0].prep is not Prep.IN:
        if names().listed("equities", *classes[0].words):  # "my stocks" may be all that I hold
            yield _DECISIVE


def _of_neighbours(first: Term, second: Term, terms: Terms) -> Iterator[int]:
    """Mostly where the ledger has a name that is an everyday word too."""
    sorts = {link.sort for link in second.links}
    if first.is_a(Since) and first.says(wordings.THROUGH) and sorts & {"payee", "account"}:
        yield _CLEAR  # money comes "through" a payee, as it does not "until" one
    if first.is_a(*_PLACES, Prep.FOR, Prep.ON) and first.touches(second):
        if second.is_a(Beyond, Stat.TOTAL, Change.ANY):  # a name follows, as in "for Will"
            yield _DECISIVE
    if first.is_a(Cue.NAME) and second.is_a(Cue.NAME):
        if among(terms, Cue.INVERTED) and english().listed("verbs", second.text.lower()):
            yield _DECISIVE  # "did Acme pay", though an account is for pay
        if second.says(wordings.PURCHASE) and any(link.sort == "payee" for link in first.links):
            yield _DECISIVE  # "an Acme purchase"
    if first.is_a(State.UNTAGGED) and "tag" in sorts:  # "not tagged work" may have other tags
        yield _DECISIVE
    if first.is_a(Extreme) and sorts and second.text.islower() and read_number(second.text):
        yield _DECISIVE  # "the last three payments", though a firm is called Three
    if first.is_a(Ask.WHICH) and second.is_a(Noun) and first.touches(second) and not second.role:
        yield _CLEAR


def _of_topics(terms: Terms) -> Iterator[int]:
    counted = among(terms, Stat.COUNT) or among(terms[:1], Unit.DAY)
    of_days = among(terms, Since, Ask.DURATION, Ask.WHEN) or (counted and among(terms, Unit.DAY))
    topics = {topic.value for topic in among(terms, Cue.TOPIC)}
    if "event" in topics and not of_days:  # "spent in Rome" is the trip's tag
        yield 2 * _DECISIVE
    if topics & {"broken", "kept"} and "budget" not in topics:  # "did we blow the bonus"
        yield 2 * _DECISIVE
