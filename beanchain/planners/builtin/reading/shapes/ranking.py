"""Top, bottom, first and last: of what, and how many."""

from beanchain.planners.builtin.intent import PAYEE, TRANSACTION, Dimension, Rank
from beanchain.planners.builtin.reading.refusals import cannot_place
from beanchain.planners.builtin.reading.shapes.shape import (
    ADJECTIVES,
    NOUNS,
    ROWS,
    Shape,
    head_noun,
)
from beanchain.planners.builtin.terms import Clause, Term, among
from beanchain.planners.builtin.vocabulary import vocabulary

_WHEN_UNSAID = 10
_MOST = 1000


def rank(shape: Shape) -> None:
    clause = shape.clause
    order, cues = clause.take("order"), clause.take("extreme")
    if len([cue for cue in cues if cue.value != "top"]) > 1 and not clause.precedes(
        cues[0], "extreme"
    ):
        cannot_place(clause, *cues)
    if not cues:
        if order:
            shape.rank = Rank(order[0].value == "down", None)
            shape.focus = shape.focus or (None if shape.groups else _first_noun(shape))
        return
    cue, number = cues[-1], _how_many(clause, cues)
    noun = _ranked_noun(shape, cue)
    shape.focus = _ranked(shape, cue, noun)
    plural = noun or clause.precedes(cue, "measure.spent")
    several = plural and plural.plural and plural.start > cue.start and not clause.had("ask.which")
    if (
        number is None
        and several
        and (shape.focus == TRANSACTION or not plural or plural.is_a("dim key name"))
    ):
        number = _WHEN_UNSAID
        shape.context.note(f"no number was given, so the first {number} are shown")
    within = tuple(group for group in shape.groups if group != shape.focus)
    if (
        number is None
        and shape.focus != TRANSACTION
        and any(c.says("by") and d in within for c, d in shape.cued)
    ):
        cannot_place(clause, cue)
    skip = sum(int(nth.value) - 1 for nth in clause.take("nth"))
    highest = cue.value not in ("least", "earliest")
    by_date = cue.value in ("latest", "earliest")
    shape.rank = Rank(highest, (number or 1) + skip, "date" if by_date else "value", within, skip)
    shape.judged = cue.value if cue.value in ("best", "worst") else ""


def _first_noun(shape: Shape) -> Dimension:
    return shape.dimension(shape.clause.find("dim key")) or TRANSACTION


def _how_many(clause: Clause, cues: list[Term]) -> int | None:
    for term in clause.all("number"):
        beside = clause.follows(
            term, "extreme ask.which ask.what", past="measure costly stat.count"
        )
        leads = term is clause.terms[0] or term.opens or clause.follows(term, "ask stat.list aux")
        counts = (
            beside
            or clause.precedes(term, "extreme")
            or (leads and (clause.precedes(term, NOUNS, ADJECTIVES) or term.text.isalpha()))
        )
        if (
            counts
            and not term.phrase
            and term.number
            and term.number % 1 == 0
            and 0 < term.number <= _MOST
        ):
            clause.use(term)
            return int(term.number)
    return None


def _ranked_noun(shape: Shape, cue: Term) -> Term | None:
    """ "Dearest month", else "the month with the most"."""
    clause = shape.clause
    noun = head_noun(clause, cue)
    if shape.focus:
        return noun if noun and noun.is_a("dim") and not noun.is_a("dim.account") else None
    if noun and noun.is_a("dim key") and not noun.is_a(ROWS):
        return noun
    earlier = [term for term in clause.all(NOUNS) if term.start < cue.start]
    for term in earlier:
        if term.is_a("dim key") and not term.is_a(ROWS):
            if not (term.is_a("dim.account") and clause.follows(term, "name")):
                return term
    later = [t for t in among(clause.later(cue), "dim") if clause.is_free(t) and not t.is_a(ROWS)]
    if noun is None and later and clause.follows(later[0], "prep.in prep.on"):
        return later[0]  # "the most that we spent in a single day"
    described = (t for t in earlier if clause.precedes(t, "relative prep.with measure"))
    return noun or next((term for term in described if term.is_a("name")), None)


def _ranked(shape: Shape, cue: Term, noun: Term | None) -> Dimension:
    named = shape.dimension(noun)
    if noun and named == TRANSACTION and _is_someone(shape.clause, noun):
        named = PAYEE  # "the coach who cost the most"
    if shape.focus:
        if named not in (None, shape.focus, TRANSACTION):
            cannot_place(shape.clause, cue)
        # "Which client had the largest sale" is answered by that sale, not by their sum.
        one = named == TRANSACTION and noun and not noun.plural and not shape.count
        return TRANSACTION if one and shape.focus == PAYEE and not shape.average else shape.focus
    if noun and named and noun.is_a("name") and not noun.phrase:
        # "Our biggest repair" is one transaction; "top utilities" and "top restaurant" are not.
        parts = named.name in ("subcategory", "account") and not (
            noun.plural and cue.value == "top"
        )
        parts = parts or (named.name == "wallet" and not noun.plural and noun.start > cue.start)
        named = TRANSACTION if parts or cue.value in ("latest", "earliest") else named
    rates = [d for c, d in shape.cued if c.is_a("by.ly") and d.is_time]  # "highest monthly bill"
    if rates and (named is None or (noun and noun.is_a("dim.bill name"))):
        return rates[0]
    only = shape.groups[0] if len(shape.groups) == 1 and not shape.groups[0].is_time else None
    return named or only or TRANSACTION


def _is_someone(clause: Clause, noun: Term) -> bool:
    """A name before "who", or one that we "spent on" and that is no kind of expense we know."""
    strange = not vocabulary().concepts(noun.words)
    after = "relative.who" + " measure.spent measure.paid" * strange
    return noun.is_a("name") and not noun.phrase and bool(clause.precedes(noun, after))
