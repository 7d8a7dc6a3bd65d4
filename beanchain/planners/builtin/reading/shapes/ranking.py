"""Top, bottom, first and last: of what, and how many."""

from beanchain.planners.builtin.reading.refusals import cannot_place
from beanchain.planners.builtin.reading.shapes.shape import (
    ADJECTIVES,
    NOUNS,
    ROWS,
    SUBCATEGORY,
    Shape,
    head_noun,
)
from beanchain.planners.builtin.terms import Clause, Term, among
from beanchain.planners.builtin.vocabulary import vocabulary
from beanchain.query.dimensions import ACCOUNT, PAYEE, TRANSACTION, WALLET, Dimension
from beanchain.query.tree import End, Rank

_WHEN_UNSAID = 10
_MOST = 1000
_ENDS: dict[str, End] = {"least": "lowest", "latest": "latest", "earliest": "earliest"}


def rank(shape: Shape) -> None:
    clause = shape.clause
    order, cues = clause.take("order"), clause.take("extreme")
    if order and not cues:
        shape.rank = Rank("highest" if order[0].value == "down" else "lowest")
        shape.focus = shape.focus or (None if shape.groups else _first_noun(shape))
    if not cues:
        return
    two_rankings = len([cue for cue in cues if cue.value != "top"]) > 1
    if two_rankings and not clause.precedes(cues[0], "extreme"):
        cannot_place(clause, *cues)
    cue, number = cues[-1], _how_many(clause)
    noun = _ranked_noun(shape, cue)
    shape.focus = _ranked(shape, cue, noun)
    if number is None and _wants_several(clause, cue, noun):
        number = _WHEN_UNSAID
        shape.context.note(f"no number was given, so the first {number} are shown")
    within = tuple(group for group in shape.groups if group != shape.focus)
    split = any(by.says("by") and group in within for by, group in shape.cued)
    if split and number is None and shape.focus != TRANSACTION:
        cannot_place(clause, cue)  # "the dearest trip by account" may be one trip, split up
    skip = sum(int(nth.value) - 1 for nth in clause.take("nth"))
    shape.rank = Rank(_ENDS.get(cue.value, "highest"), (number or 1) + skip, within, skip > 0)
    shape.judged = cue.value if cue.value in ("best", "worst") else ""


def _wants_several(clause: Clause, cue: Term, noun: Term | None) -> bool:
    """ "Our biggest expenses", as against "which of our expenses is biggest"."""
    noun = noun or clause.precedes(cue, "measure.spent")
    return bool(noun and noun.plural and noun.start > cue.start and not clause.had("ask.which"))


def _first_noun(shape: Shape) -> Dimension:
    clause = shape.clause
    vendors = (t for t in clause.all("name") if vocabulary().listed("vendors", *t.words[-1:]))
    return shape.dimension(clause.find("dim key") or next(vendors, None)) or TRANSACTION


def _how_many(clause: Clause) -> int | None:
    for term in clause.all("number"):
        number = term.number or 0
        if not term.phrase and number % 1 == 0 and 0 < number <= _MOST and _counts(clause, term):
            clause.use(term)
            return int(number)
    return None


def _counts(clause: Clause, number: Term) -> bool:
    """ "Top 3", "3 biggest", "the 3 months with the most"."""
    after_a_cue = clause.follows(number, "extreme ask.which ask.what", "measure costly stat.count")
    if after_a_cue or clause.precedes(number, "extreme"):
        return True
    leads = number is clause.terms[0] or number.opens or clause.follows(number, "ask stat.list aux")
    return bool(leads and (clause.precedes(number, NOUNS, ADJECTIVES) or number.text.isalpha()))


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
        tops = noun.plural and cue.value == "top"
        parts = named in (SUBCATEGORY, ACCOUNT) and not tops
        parts = parts or (named == WALLET and not noun.plural and noun.start > cue.start)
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
