"""Whether a text goes on from the last question: "and last year?", "by month", "show me those"."""

from beanchain.errors import Declined
from beanchain.language.context import Context
from beanchain.language.en import wordings
from beanchain.language.meaning.edits import edited
from beanchain.language.meaning.names import GROUPING
from beanchain.language.reader import Reader
from beanchain.language.senses import (
    Ask,
    Back,
    Change,
    Cue,
    Extreme,
    Hint,
    Join,
    Mark,
    Previous,
    Role,
    Row,
    Stat,
    State,
    Verb,
)
from beanchain.language.terms import NOUNS, Clause, Kind, Term, among
from beanchain.query.tree import Question

_LEADS: tuple[Kind, ...] = (
    Cue.LIKEWISE, Join, Cue.NOT, Cue.INCLUDING, Cue.ONLY, Cue.VERSUS, Cue.NOW,
)  # fmt: skip


def follow_up_reader(text: str, last: Question | None, context: Context) -> Reader | None:
    """A reader of the text as an edit of the last question. None if it is a question of its own.

    `last` is None where the last answer came from no query, so that nothing can follow it up.
    """
    try:
        reader = Reader(text, context)
        parses = reader.parses()
    except Declined:
        return None
    said = [term for piece in reader.cut.longest() if piece.span for term in piece.span.terms]
    if not (_goes_on(Clause(parses[0].terms)) if parses else _seems_to_go_on(said)):
        return None

    def interpreter(terms: list[Term], context: Context) -> Question:
        if last is None:
            raise Declined("The last answer cannot be followed up.", "Ask the whole question.")
        return edited(last, terms, context)

    reader.interpreter = interpreter
    return reader


def _seems_to_go_on(terms: list[Term]) -> bool:
    """For a text with no parse, which must not reach a model as a question of its own."""
    return bool(among(terms[:1], *_LEADS) or among(terms, Back)) or not among(terms, Verb, Cue.NAME)


def _goes_on(clause: Clause) -> bool:
    if not (terms := [term for term in clause if not term.is_a(Mark)]):
        return False
    names = clause.had(Cue.NAME, Cue.TEXT, Cue.NUMBERED)
    verbs = [
        verb for verb in clause.had(Verb) if not any(verb.start == r.start for r in clause.had(Row))
    ]
    asks = clause.had(Ask, Cue.INVERTED, Stat.COUNT)
    if terms[0].is_a(Cue.LIKEWISE, Join) or clause.had(Cue.LIKEWISE) or _points_back(clause):
        return True
    if clause.had(Cue.TOPIC) or (asks and any(verb.verbal for verb in verbs)):
        return False
    if terms[0].is_a(*_LEADS) or terms[0].role is Role.ONLY or _drills(clause):
        return not (verbs and asks)
    if verbs:
        return (
            bool(clause.had(Stat.SHARE)) and not names and not asks and all(v.prep for v in verbs)
        )
    if names:  # "at Acme?", and "groceries?"
        bare = len(terms) == 1 and clause.had(Mark.QUESTION)
        return bool(bare or (terms[0].prep and all(term.prep for term in terms)))
    own_subject = [t for t in clause.had(*NOUNS, State) if t.role not in GROUPING]
    dated = clause.had(Cue.PERIOD, Cue.EVER)
    return bool(clause.had(Previous, Change)) or not (own_subject and (dated or clause.had(State)))


def _drills(clause: Clause) -> bool:
    return clause.terms[0].is_a(Stat.BREAKDOWN) and bool(clause.hinted(Hint.DEEPER))


def _points_back(clause: Clause) -> bool:
    """Whether a pronoun has nothing before it to stand for. "Is it true that …" has no pronoun."""
    return any(
        not among(clause.earlier(term), *_antecedents(term))
        for term in clause.had(Back)
        if not _is_a_dummy(term, clause)
    )


def _antecedents(pronoun: Term) -> tuple[Kind, ...]:
    """A name can be "it", but not "that month"."""
    of_a_time = (Extreme, Cue.PERIOD)
    return of_a_time if pronoun.is_a(Back.PERIOD, Back.DAY) else (*of_a_time, Cue.NAME, Cue.CLAIM)


def _is_a_dummy(pronoun: Term, clause: Clause) -> bool:
    """The "it" of "what did it cost to heat the house"."""
    plain = pronoun.says(wordings.IT) and not pronoun.prep
    return plain and bool(clause.had(Cue.NAME) and clause.had(Verb))
