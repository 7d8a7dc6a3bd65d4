"""Top, bottom, first and last: of what, and how many."""

from beanchain.books.vocabulary import names
from beanchain.language.meaning.names import is_a_payee
from beanchain.language.meaning.shapes import SUBCATEGORY, Shape
from beanchain.language.senses import (
    Ask,
    Cue,
    Extreme,
    Hint,
    Noun,
    Order,
    Prep,
    Role,
    Row,
    Stat,
    Unit,
    Verb,
)
from beanchain.language.terms import HEADS, Clause, Term, among, unfit, without
from beanchain.query.dimensions import ACCOUNT, DAY, PAYEE, TRANSACTION, WALLET, Dimension
from beanchain.query.tree import End, Rank

_WHEN_UNSAID = 10
_ENDS: dict[object, End] = {
    Extreme.LEAST: "lowest", Extreme.LATEST: "latest", Extreme.EARLIEST: "earliest",
}  # fmt: skip


def rank(shape: Shape) -> None:
    clause = shape.clause
    order, cues = clause.take(Order), clause.take(Extreme)
    if order and not cues:
        shape.rank = Rank("highest" if order[0].is_a(Order.DOWN) else "lowest")
        if shape.groups == [DAY] and clause.had(Row):  # "sort the purchases by date"
            shape.cued, shape.rank = [], Rank("earliest")
        if not shape.groups:
            shape.focus = shape.dimension(_first_noun(clause)) or TRANSACTION
    if not cues:
        return
    if len({_ENDS.get(cue.sense) for cue in cues}) > 1 or len({c.phrase for c in cues}) > 2:
        unfit(*cues)
    if len(without(cues, among(cues, Extreme.TOP, Extreme.LATEST))) > 1:
        unfit(*cues)
    cue = next((cue for cue in cues if not cue.is_a(Extreme.TOP)), cues[0])
    number, noun = _how_many(clause), _ranked_noun(shape, cue)
    shape.focus = _ranked(shape, cue, noun)
    if number is None and _wants_several(clause, cue, noun):
        number = _WHEN_UNSAID
        shape.context.note(f"no number was given, so the first {number} are shown")
    within = tuple(group for group in shape.groups if group != shape.focus)
    split = any(role is Role.BY and group in within for role, group in shape.cued)
    if split and number is None and shape.focus != TRANSACTION:
        unfit(cue)  # "the dearest trip by account" may be one trip, split up
    skip = sum(int(nth.value) - 1 for nth in clause.take(Cue.NTH))
    shape.rank = Rank(_ENDS.get(cue.sense, "highest"), (number or 1) + skip, within, skip > 0)
    shape.judged = cue if cue.is_a(Extreme.BEST, Extreme.WORST) else None


def _first_noun(clause: Clause) -> Term | None:
    named = [term for term in clause.free(Cue.NAME) if names().listed("vendors", *term.words[-1:])]
    return clause.first(Noun, Unit, Row) or next(iter(named), None)


def _wants_several(clause: Clause, cue: Term, noun: Term | None) -> bool:
    """ "Our biggest expenses", as against "which of our expenses is biggest"."""
    noun = noun or clause.precedes(cue, Verb.SPENT)
    if noun and noun.is_a(Cue.NAME) and is_a_payee(noun):
        return False  # a firm's name may end in an s
    return bool(noun and noun.plural and noun.start > cue.start and not clause.had(Ask.WHICH))


def _how_many(clause: Clause) -> int | None:
    numbers = [term for term in clause.free(Cue.NUMBER) if term.role is Role.HOW_MANY]
    clause.use(*numbers[:1])
    return int(numbers[0].number or 1) if numbers else None


def _ranked_noun(shape: Shape, cue: Term) -> Term | None:
    """ "Dearest month", else "the month with the most"."""
    clause = shape.clause
    noun = next(iter(clause.playing(Role.RANKED)), None)
    if shape.focus:
        return noun if noun and noun.is_a(Noun, Row, Unit) and not noun.is_a(Noun.ACCOUNT) else None
    if noun and noun.is_a(Noun, Unit):
        return noun
    earlier = [term for term in clause.free(*HEADS) if term.start < cue.start]
    for term in among(earlier, Noun, Unit):
        if not (term.is_a(Noun.ACCOUNT) and clause.beside(term, Cue.NAME)):
            return term
    later = [term for term in shape.dimension_nouns() if term.start > cue.start]
    if noun is None and later and later[0].prep in (Prep.IN, Prep.ON):
        return later[0]  # "the most that we spent in a single day"
    described = (
        term
        for term in among(earlier, Cue.NAME)
        if clause.precedes(term, Cue.RELATIVE, Verb) or cue.prep is Prep.WITH
        if term.definite or not clause.beside(term, Verb)
    )
    return noun or next(described, None)


def _ranked(shape: Shape, cue: Term, noun: Term | None) -> Dimension:
    clause = shape.clause
    named = shape.dimension(noun)
    if noun and named == TRANSACTION and _is_someone(clause, noun):
        named = PAYEE  # "the coach who cost the most"
    if shape.focus:
        if named not in (None, shape.focus, TRANSACTION):
            unfit(cue)
        # "Which client had the largest sale" is answered by that sale, not by their sum.
        one = named == TRANSACTION and noun and not noun.plural and not shape.count
        return TRANSACTION if one and shape.focus == PAYEE and not shape.summary else shape.focus
    if noun and named and noun.is_a(Cue.NAME):
        # "Our biggest repair" is one transaction; "top utilities" and "top restaurant" are not.
        tops = noun.plural and cue.is_a(Extreme.TOP)
        parts = named in (SUBCATEGORY, ACCOUNT) and not tops
        parts = parts or (named == WALLET and not noun.plural and noun.start > cue.start)
        named = TRANSACTION if parts or cue.is_a(Extreme.LATEST, Extreme.EARLIEST) else named
    rates = [d for role, d in shape.cued if role is Role.LY and d.is_time]  # "highest monthly bill"
    if rates and (named is None or (noun and noun.is_a(Row.BILL, Cue.NAME))):
        return rates[0]
    only = shape.groups[0] if len(shape.groups) == 1 and not shape.groups[0].is_time else None
    if only and named == TRANSACTION and clause.had(Stat.COUNT):
        return only
    return named or only or TRANSACTION


def _is_someone(clause: Clause, noun: Term) -> bool:
    """A name before "who", or one that we "spent on" and that is no kind of expense we know."""
    if not noun.is_a(Cue.NAME):
        return False
    relative = clause.precedes(noun, Cue.RELATIVE)
    strange = not noun.concepts and clause.precedes(noun, Verb.SPENT, Verb.PAID)
    return bool(strange or (relative and Hint.PERSON in relative.hints))
