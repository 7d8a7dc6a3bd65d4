"""Neighbouring terms that are one thing ("over $50", "project X"), or tell each other's sense.

Each rule looks at one term and those beside it, and none needs to know what is being asked.
"""

from beanchain.planners.builtin.reading.context import Context
from beanchain.planners.builtin.reading.neighbours import labels, numbers, senses, small_words
from beanchain.planners.builtin.terms import Clause

_RULES = (  # each with the kinds of term that it looks at
    ("number", numbers.with_currency),
    ("key name dim", labels.keyed_value),
    ("tagged dim.tag", labels.tagged),
    ("mentioning", labels.mentioned),
    ("dim.invoice dim.bill dim.link", labels.reference),
    ("number prefix", numbers.account_numbers),
    ("number", numbers.limit),
    ("name key", senses.name_or_word),
    ("vague", senses.vague_word),
    ("specific dim.bill", senses.lone_noun),
    ("dim.trip dim.tag", labels.trip),
    ("name", labels.dated_tag),
    ("name", senses.key_or_name),
    ("name", senses.key_and_name),
    ("name", senses.said_twice),
    ("unknown", senses.explained),
    ("hearsay", senses.speaker),
    ("number", numbers.counted_names),
    *small_words.RULES,
)


def settle_neighbours(clause: Clause, context: Context) -> None:
    for kinds, rule in _RULES:
        for term in clause.had(kinds):
            if term in clause.terms and term.is_a(kinds):
                rule(clause, term, context)
