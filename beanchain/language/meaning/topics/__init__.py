"""Figures that one word or phrase asks for by name: a budget, a return, the lots.

Each "topic.…" of the lexicon has its reader here. A reader takes the terms that it has a use for,
and leaves the names and the period to the reader of plain queries.
"""

from beanchain.language.context import Context
from beanchain.language.meaning.topics import (
    budgets,
    insights,
    investments,
    running,
    statements,
    upkeep,
)
from beanchain.language.meaning.topics.asking import Asking, TopicReader
from beanchain.language.senses import Cue, Extreme
from beanchain.language.terms import Term, among
from beanchain.query.tree import Question

# Of several topics in a question, the first here is the one that is asked about.
_READERS: dict[str, TopicReader] = {
    topic: reader
    for module in (statements, budgets, insights, running, investments, upkeep)
    for topic, reader in module.READERS.items()
}


def read_topic(terms: list[Term], context: Context) -> Question | None:
    if not among(terms, Cue.TOPIC, Extreme):
        implied = insights.implied_topic(terms) or upkeep.implied_topic(terms)
        implied = implied or running.implied_topic(terms, context)
        terms = [*terms, implied] if implied else terms
    cues = {cue.value: cue for cue in among(terms, Cue.TOPIC)}
    for topic, reader in _READERS.items():
        if topic in cues:
            return reader(Asking(terms, cues[topic], context))
    return None
