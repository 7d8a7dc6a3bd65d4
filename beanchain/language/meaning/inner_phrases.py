"""Finding the terms of a question inside another."""

from beanchain.language.en import wordings
from beanchain.language.meaning.measures.cues import LOOSE
from beanchain.language.meaning.names import GROUPING
from beanchain.language.senses import (
    Ask,
    Back,
    Cue,
    Extreme,
    Hint,
    Join,
    Mark,
    Noun,
    Prep,
    Role,
    Row,
    Since,
    Stat,
    State,
    Unit,
    Verb,
)
from beanchain.language.terms import HEADS, Clause, Kind, Term, among, without

_CONTENT: tuple[Kind, ...] = (
    Cue.NAME, Extreme, Stat.COUNT, Stat.AVERAGE, Stat.MEDIAN, Stat.SHARE, Stat.BREAKDOWN,
    Stat.TREND, Ask.DURATION, Cue.UNITS,
)  # fmt: skip


def find_inner(clause: Clause) -> list[Term]:
    return _event(clause) or _first_sentence(clause) or _description(clause)


def _until_the_clause_ends(clause: Clause, cue: Term) -> list[Term]:
    inner = []
    for term in clause.later(cue):
        if term.is_a(Mark, Ask, Stat.COUNT) or term.role in GROUPING:
            break
        inner.append(term)
    return inner


def _event(clause: Clause) -> list[Term]:
    """ "Since the first payment to X": all up to the end of the clause is the event."""
    for cue in clause.had(Since):
        inner = _until_the_clause_ends(clause, cue)
        if among(inner, Cue.NAME, State, Extreme) and not clause.precedes(cue, Cue.PERIOD):
            return [cue, *inner]
        if inner and inner[0].is_a(Cue.PERIOD) and clause.beside(inner[0], Extreme):
            return [cue, *inner]
    for day in clause.had(Unit.DAY):  # "on the day the bonus came in"
        inner = _until_the_clause_ends(clause, day)
        placed = day.prep is Prep.ON or clause.follows(day, Cue.EDGE)
        ranks_days = day.role is Role.RANKED or bool(clause.precedes(day, Cue.RELATIVE))
        ranks_days = ranks_days or any(
            cue.prep is not Prep.OF and not clause.beside(cue, Row, Cue.NAME)
            for cue in among(inner, Extreme)
        )
        if day.definite and placed and among(inner, Cue.NAME, Row) and not ranks_days:
            return [day, *inner]
    return []


def _first_sentence(clause: Clause) -> list[Term]:
    """ "Find the top X. How often …?", "Take the top X and split it", "In the top X, …"."""
    cue = clause.first(Extreme)
    for mark in among(clause.later(cue), Mark, Join.AND) if cue else ():
        first, second = clause.earlier(mark), clause.later(mark)
        opening = next((term for term in second if not term.is_a(Mark, Join.AND)), None)
        if not opening or not among(first, *HEADS, Ask.WHO) or among(first, Ask.AMOUNT):
            continue
        refers = among(second, Back) or opening.is_a(Stat.BREAKDOWN, Stat.LIST)
        if (
            mark.is_a(Join.AND)
            and not refers
            and (opening.is_a(Cue.NAME, Verb) or opening.role in GROUPING)
        ):
            continue  # only a list
        asks = refers or first[0].prep or among(second, Ask)
        if asks and not opening.is_a(Cue.NOT, Cue.INCLUDING) and _says_more(second, first):
            if not opening.is_a(Cue.PERIOD) or among(second, Ask, Verb, Cue.NAME):
                return first
    return []


def _says_more(rest: list[Term], inner: list[Term]) -> bool:
    """Whether the rest asks for something that the inner question would not already show."""
    theirs = {term.sense for term in among(inner, Verb)} - {Verb.PAID} or {Verb.SPENT}
    if any(term.sense not in (*LOOSE, *theirs) for term in among(rest, Verb)):
        return True
    if (
        among(rest, Cue.EVER)
        and among(inner, Cue.PERIOD, Cue.NAME)
        and among(rest, Ask, Stat.TOTAL)
    ):
        return True
    if among(rest, Cue.PERIOD) and (among(inner, Cue.PERIOD, Cue.EVER) or among(rest, Back)):
        return True
    if among(rest, Back.DAY, Back.PERIOD) or (among(inner, Stat.COUNT) and among(rest, Ask.AMOUNT)):
        return True
    head = next((term for term in inner if not term.is_a(Cue.PERIOD, Ask)), inner[0])
    if head.is_a(Unit) and among(inner, Cue.NAME) and among(rest, Verb.SPENT, Verb.EARNED):
        return True  # all spending, "in the month of the biggest repair"
    ranks_groups = among(inner, Noun, Unit) or [t for t in inner if Hint.PERSON in t.hints]
    listed = ranks_groups and among(rest, Stat.LIST, Row.TRANSACTION) and among(rest, Row)
    added = among(rest, Stat.TOTAL, Cue.TOGETHER) and among(inner, Cue.NUMBER)
    grouped = any(term.role in GROUPING for term in rest)
    return bool(listed or added or grouped or among(rest, *_CONTENT))


def _description(clause: Clause) -> list[Term]:
    """ "… in our dearest month of 2024", "… for the project that earned the most"."""
    for cue in reversed(clause.had(Extreme)):
        for head in filter(None, (_described(clause, cue), _attributed(clause, cue))):
            body = [t for t in clause.terms if head.phrase <= t.phrase <= cue.phrase]
            inner = body + _tail(clause, body)
            rest = without(clause, inner)
            if _is_set_in(clause, head, rest) and _says_more(rest, inner):
                return inner
    return []


def _described(clause: Clause, cue: Term) -> Term | None:
    """A noun, then a clause about it that holds the superlative."""
    for noun in reversed(clause.earlier(cue)):
        if noun.is_a(Mark, Ask.AMOUNT, Stat.SHARE) or (noun.role is Role.WHICH and not noun.prep):
            break
        described = clause.precedes(noun, Cue.RELATIVE, Verb) or cue.prep is Prep.WITH
        if noun.phrase != cue.phrase and (noun.definite or noun.role is Role.WHICH):
            if noun.is_a(Noun, Unit) or (noun.is_a(Cue.NAME) and described and noun.prep):
                return noun
    return None


def _attributed(clause: Clause, cue: Term) -> Term | None:
    nouns = [term for term in clause.beside(cue, *HEADS) if term.role is Role.RANKED]
    spending = [
        term for term in clause.beside(cue, Verb.SPENT) if term.says(wordings.EXPENSE_OF_A_KIND)
    ]
    return next(iter(nouns or spending), None)


def _is_set_in(clause: Clause, head: Term, rest: list[Term]) -> bool:
    """Whether the phrase is a part of the sentence, and not the very thing that it asks for."""
    asking = among(rest, Ask.WHICH, Ask.WHO, Ask.WHERE)
    if asking and not among(rest, Extreme):
        return False
    leads = [term for term in rest if term.start < head.start]
    if not head.prep and among(leads[-1:], Join.AND) and among(leads, Stat):
        return False  # "the total and the largest order" are two figures
    if head.prep and head.prep is not Prep.BY and (leads or head.prep is not Prep.OF):
        return True
    if among(rest, Stat.SHARE):
        return not clause.beside(head, Back.THING)  # "… was its dearest month" asks for that
    if among(rest, Stat.TOTAL) and clause.beside(head, Cue.NUMBER):
        return True
    owned = bool(clause.beside(head, Cue.PERIOD))  # "last year's top category"
    made = head.is_a(Row) and all(verb.is_a(Verb.GOT) for verb in among(rest, Verb))
    if among(leads, Ask.WHAT) and among(rest, Verb) and (head.definite or owned) and not made:
        return True
    return bool(among(leads, Ask.AMOUNT, Stat.COUNT, Stat.BREAKDOWN, Verb, Cue.EDGE))


def _tail(clause: Clause, body: list[Term]) -> list[Term]:
    """The phrases after a superlative that still belong to it."""
    tail: list[Term] = []
    later = clause.later(body[-1])
    for number in dict.fromkeys(term.phrase for term in later):
        phrase = [term for term in later if term.phrase == number]
        if not _hangs_on(phrase, [*body, *tail], body[-1]):
            break
        tail += phrase
    return tail


def _hangs_on(phrase: list[Term], so_far: list[Term], last: Term) -> bool:
    timed = among(so_far, Cue.PERIOD, Cue.EVER, Back.PERIOD)
    ends = among(phrase, Mark, Ask, Extreme, Stat.SHARE, Cue.TOGETHER, Stat.BREAKDOWN, Cue.CURRENCY)
    if ends or any(term.role in GROUPING for term in phrase):
        return False
    if among(phrase, Cue.PERIOD, Cue.EVER, Cue.NOW, Back.PERIOD):
        return not timed
    if among(phrase, Verb, Stat):
        relative = so_far[-1].is_a(Cue.RELATIVE, Extreme)
        return relative or phrase[0].prep in (Prep.BY, Prep.FOR, Prep.OF, Prep.IN)
    if among(phrase, Cue.NAME) and timed and timed[-1].start > last.start:
        return phrase[0].prep is Prep.FOR
    return True
