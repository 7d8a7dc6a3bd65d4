"""What "there", "elsewhere", "it" and "the rest" stand for, when an earlier sentence names it."""

from msgspec.structs import replace

from beanchain.books.naming import is_under
from beanchain.language.meaning.names import best_links
from beanchain.language.senses import Back, Cue, Prep
from beanchain.language.terms import Clause, Term, Terms, unfit


def with_antecedents(terms: Terms, named: list[Term]) -> Terms:
    if not named:
        return terms
    clause = Clause(terms)
    payees = [term for term in named if best_links(term)[0].sort == "payee"]
    parts = [a for a in named for b in named if a is not b and _is_inside(a, b)]
    for cue in clause.had(Back.THERE, Back.ELSEWHERE):
        place = _placed(_the_one(payees, cue), cue, Prep.AT)
        clause.swap(cue, place if cue.is_a(Back.THERE) else _other_than(place))
    for cue in clause.had(Back.REST) if payees and not parts else ():
        clause.swap(cue, _other_than(_placed(_the_one(payees, cue), cue, Prep.AT)))
    for cue in clause.had(Back.REST):
        part = _the_one(parts, cue)
        whole = _the_one([term for term in named if term is not part], cue)
        clause.swap(cue, _placed(whole, cue, cue.prep), _other_than(_placed(part, cue, None)))
    if clause.terms == list(terms) and not clause.had(Cue.NAME):
        cue = clause.first(Back.THING) or unfit(*named)
        clause.swap(cue, _placed(_the_one(parts or named, cue), cue, cue.prep))
    return tuple(clause.terms)


def _is_inside(part: Term, whole: Term) -> bool:
    pairs = ((a.label, b.label) for a in best_links(part) for b in best_links(whole))
    return any(inner != outer and is_under(inner, outer) for inner, outer in pairs)


def _the_one(candidates: list[Term], cue: Term) -> Term:
    return candidates[0] if len(candidates) == 1 else unfit(cue)


def _placed(name: Term, cue: Term, prep: Prep | None) -> Term:
    return replace(name, start=cue.start, phrase=cue.phrase, prep=prep)


def _other_than(name: Term) -> Term:
    return replace(name.meaning(Cue.NOT), inner=(name,))
