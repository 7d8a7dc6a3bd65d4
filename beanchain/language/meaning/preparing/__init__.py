"""What only the whole sentence, or the ledger, can settle about a term."""

from beanchain.language.context import Context
from beanchain.language.meaning.preparing import nouns, sentences, times, verbs
from beanchain.language.meaning.preparing.settling import SETTLERS, refuse
from beanchain.language.senses import Cue
from beanchain.language.terms import Clause, Term, Terms

__all__ = ["prepared", "refuse"]

_ORDER = [module.__name__ for module in (sentences, times, verbs, nouns)]
_SETTLERS = sorted(SETTLERS, key=lambda settler: _ORDER.index(settler[1].__module__))


def prepared(terms: Terms, context: Context) -> list[Term]:
    clause = Clause(terms)
    for kinds, settle in _SETTLERS:
        for term in clause.had(*kinds):
            if term in clause.terms:
                settle(clause, term, context)
    context.concepts = frozenset().union(*(t.concepts for t in clause.had(Cue.NAME)))
    return clause.terms
