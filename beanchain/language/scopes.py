"""Actions for the words that govern a phrase: not, without, including and only."""

from msgspec.structs import replace

from beanchain.language.actions import joined, spanning
from beanchain.language.senses import (
    Ask,
    Back,
    Bank,
    Cue,
    Join,
    Mark,
    Noun,
    Prep,
    Role,
    Row,
    State,
    Verb,
)
from beanchain.language.terms import Kind, Terms, among

# Terms that choose postings, and so can be negated.
CHOOSING: tuple[Kind, ...] = (
    Cue.NAME, Cue.TEXT, Cue.NUMBERED, Cue.PERIOD, Cue.LIMIT, Cue.CURRENCY, Cue.DAYS, Cue.FILTER,
    Cue.BOOKKEEPING, Cue.TAGGED, State, Noun.KEY, Noun.TRIP, Back.THERE, Bank.DIFFERING,
)  # fmt: skip
_BESIDE_A_CHOICE: tuple[Kind, ...] = (
    Row, Noun, Join, Mark, Cue.ANY, Cue.ALL, Cue.EVERYTHING, Cue.RELATIVE, Ask.WHAT,
    Cue.NOW, Cue.DENOMINATED, Verb.SPENT, Verb.PAID, Verb.EARNED, Verb.GOT, Back.THING,
)  # fmt: skip
OPPOSITE = {">": "<=", "<": ">=", ">=": "<", "<=": ">", "=": "<>"}


def _choice(sense: Cue, terms: Terms) -> Terms | None:
    odd = [t for t in terms if not t.is_a(*CHOOSING, *_BESIDE_A_CHOICE)]
    odd += [t for t in terms if t.role not in (None, Role.ANY, Role.ALL, Role.OF_ROWS)]
    chosen = among(terms, *CHOOSING)
    if odd or not chosen or len({term.is_a(Cue.PERIOD) for term in chosen}) > 1:
        return None
    if sense is Cue.NOT and len(chosen) == 1 and chosen[0].is_a(Cue.LIMIT):
        turned = replace(chosen[0], value=OPPOSITE[chosen[0].value])
        return (*among(terms, Row, Verb), turned)
    return (replace(spanning(sense, tuple(chosen)), inner=terms),)


def negated(*parts: Terms) -> Terms | None:
    """What the parts choose is left out."""
    terms = joined(parts)
    if any(term.is_a(Join.BUT) for term in terms):
        return None
    return _choice(Cue.NOT, tuple(term for term in terms if not term.is_a(Cue.TAKES, Cue.PARTICLE)))


def narrowed(_: Terms, noun: Terms, *parts: Terms) -> Terms | None:
    """ "Except the ones at X": the noun chooses nothing by itself."""
    return None if among(noun, *CHOOSING) else negated(noun, *parts)


def described(_: Terms, noun: Terms, place: Terms) -> Terms | None:
    """ "Except groceries at X" may leave out just those."""
    fits = among(noun, Cue.NAME) and any(t.prep in (Prep.AT, Prep.FROM) for t in place)
    return negated(noun, place) if fits and not among(noun, Join) else None


def without_any(_: Terms, *parts: Terms) -> Terms | None:
    """ "Without fuel" leaves fuel out of a sum, but a month may be without any."""
    terms = negated(*parts)
    return terms and tuple(replace(t, role=Role.LACKED) if t.is_a(Cue.NOT) else t for t in terms)


def denied(verb: Terms, *parts: Terms) -> Terms | None:
    """ "Was not paid by card" is a filter, unless a yes or a no is asked for."""
    terms = negated(*parts)
    if not terms or not terms[0].is_a(Cue.NOT):
        return None
    return tuple(replace(t, role=Role.DENIED) if t.is_a(Cue.NOT) else t for t in terms)


def lacking(*parts: Terms) -> Terms | None:
    """ "With no payee"."""
    noun = parts[-1]
    if len(noun) != 1 or not noun[0].is_a(Noun.KEY, Noun.PAYEE, Noun.TAG, Noun.LINK):
        return None
    return (replace(spanning(Cue.NOT, noun), inner=noun),)


def non(_: Terms, word: Terms) -> Terms | None:
    """The prefix binds one word: "non-rail travel" is travel."""
    return negated(word) if len(word[0].words) == 1 else None


def all_but_the_top(_: Terms, __: Terms, top: Terms) -> Terms:
    return (replace(spanning(Cue.BUT_THE_TOP, top), inner=top),)


def included(*parts: Terms) -> Terms | None:
    return _choice(Cue.INCLUDING, joined(parts))


def only(*parts: Terms) -> Terms | None:
    """ "Only" is tied to what the phrase beside it chooses."""
    terms = tuple(term for term in joined(parts) if not term.is_a(Cue.ONLY))
    chosen = [term for term in among(terms, *CHOOSING) if term.role is None]
    return (
        tuple(replace(t, role=Role.ONLY) if t in chosen else t for t in terms) if chosen else None
    )


def the_only(_: Terms, word: Terms, noun: Terms) -> Terms:
    """ "The only shop" says that its subject has no rival."""
    return (replace(word[0], definite=True), *(t for t in noun if not t.is_a(Noun, Row)))


def only_those(word: Terms, noun: Terms, *parts: Terms) -> Terms | None:
    """ "Only the ones at X". In "only fuel at X", it is the fuel that has no rival."""
    return None if among(noun, *CHOOSING) else only(word, noun, *parts)
