"""What a whole parse costs besides its spans and rules: words that the sentence did not want so."""

from itertools import pairwise

from beanchain.language.chart import Cover
from beanchain.language.lexicon import english
from beanchain.language.senses import (
    Ask,
    Compare,
    Cue,
    Extreme,
    Hint,
    Mark,
    Noun,
    Since,
    Stat,
    Unit,
)
from beanchain.language.terms import among, without

_KEY_WITH_NO_JOB = 3
_PAYEES_AS_AN_ACCOUNT = 6
_TOPIC_OUT_OF_PLACE = 30
_LAST_AS_AN_ORDER = 15
_THROUGH_AS_UNTIL = 5
_A_VERB_AS_A_NAME = 10
_WHICH_APART_FROM_ITS_NOUN = 5


def weighed(parses: list[Cover]) -> list[Cover]:
    costed = (parse._replace(cost=parse.cost + _penalty(parse)) for parse in parses)
    return sorted(costed, key=lambda parse: parse.cost)


def _penalty(parse: Cover) -> int:
    terms, cost = parse.terms, 0
    ranks = among(terms, Extreme, Ask.WHO, Compare)
    for key in among(terms, Noun.KEY):  # "car costs" is an account, and "per car" is metadata
        if key.role is None and not (key.definite and (ranks or key.plural)):
            cost += _KEY_WITH_NO_JOB
    for negation in among(terms, Cue.NOT):  # "anything but fuel at X" was bought at X
        if among(terms, Cue.EVERYTHING, Cue.INVERTED) and len({t.prep for t in negation.inner}) > 1:
            cost += 1
    for name in among(terms, Cue.NAME):  # "our top client" is a payee
        if Hint.ALSO_A_PAYEE in name.hints and (ranks or name.role):
            cost += _PAYEES_AS_AN_ACCOUNT
    if among(terms, Ask.DURATION) and among(
        without(terms, among(terms, Mark))[-1:], Extreme.LATEST
    ):
        cost += _LAST_AS_AN_ORDER  # "how long will it last"
    for until, name in pairwise(terms):  # money comes "through" a payee, as it does not "until" one
        if until.words == ("through",) and any(k.sort in ("payee", "account") for k in name.links):
            cost += _THROUGH_AS_UNTIL if until.is_a(Since) else 0
    for subject, name in pairwise(terms):  # "did Acme pay", though an account is for pay
        if among(terms, Cue.INVERTED) and among((subject, name), Cue.NAME) == [subject, name]:
            cost += _A_VERB_AS_A_NAME if english().listed("verbs", name.text.lower()) else 0
    for word, noun in pairwise(terms):
        if word.is_a(Ask.WHICH) and noun.is_a(Noun) and word.touches(noun) and not noun.role:
            cost += _WHICH_APART_FROM_ITS_NOUN
        payee = any(link.sort == "payee" for link in word.links)
        if payee and noun.is_a(Cue.NAME) and noun.words == ("purchase",):  # "an Acme purchase"
            cost += _A_VERB_AS_A_NAME
    counted = among(terms, Stat.COUNT) or among(terms[:1], Unit.DAY)
    of_days = among(terms, Since, Ask.DURATION, Ask.WHEN) or (counted and among(terms, Unit.DAY))
    topics = {topic.value for topic in among(terms, Cue.TOPIC)}
    if "event" in topics and not of_days:  # "spent in Rome" is the trip's tag
        cost += _TOPIC_OUT_OF_PLACE
    if "broken" in topics and "budget" not in topics:  # "did we blow the bonus"
        cost += _TOPIC_OUT_OF_PLACE
    return cost
