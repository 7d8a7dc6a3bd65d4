"""The last question, changed by a few words.

What the words leave alone is put before them as terms, and all of it is read as one question.
"""

import re
from collections.abc import Hashable

from msgspec import Struct
from msgspec.structs import replace

from beanchain.errors import Declined
from beanchain.language.context import Context
from beanchain.language.en import periods as english
from beanchain.language.meaning.claims import read_claim
from beanchain.language.meaning.figures import read_figure
from beanchain.language.meaning.names import FLOWS, HOLDINGS, account_kinds
from beanchain.language.meaning.queries import placed
from beanchain.language.meaning.shapes import CATEGORY
from beanchain.language.meaning.sides import OPPOSING, moved_back, slot_of
from beanchain.language.meaning.times import in_year_of
from beanchain.language.senses import (
    Ask,
    Back,
    Change,
    Cue,
    Extreme,
    Join,
    Mark,
    Noun,
    Order,
    Prep,
    Previous,
    Role,
    Row,
    Stat,
    State,
    Unit,
    Verb,
)
from beanchain.language.terms import Clause, Kind, Term, Unfit, among, unfit, without
from beanchain.query import tree as q
from beanchain.query.dimensions import TRANSACTION, By, Dimension
from beanchain.query.measures import Measure

_SHAPING: tuple[Kind, ...] = (
    Stat, Extreme, Order, Noun, Unit, Row, Ask.WHICH, Ask.WHO, Ask.WHERE, Ask.WHEN, Ask.SHOW,
    Ask.AMOUNT, Cue.FACTOR,
)  # fmt: skip
_COMPARING: tuple[Kind, ...] = (*OPPOSING, Cue.COMPARISON, Change)
_SLOTS: dict[str, Hashable] = {
    "merchant": "payee", "payee": "payee", "tags": "tag", "links": "link", "meta": "meta",
    "currency": "commodity", "holding": "commodity", "weekday": Cue.DAYS, "flag": State,
}  # fmt: skip


def edited(last: q.Question, said: list[Term], context: Context) -> q.Question:
    terms = without(said, among(said[:1], Join.AND, Join.BUT, Cue.NOW) + among(said, Cue.LIKEWISE))
    terms = [term for term in terms if not term.is_a(Mark.STOP, Mark.QUESTION)] or unfit(*said)
    if isinstance(last, q.Query):
        return _of_query(last, Clause(terms), context)
    if among(terms, *_SHAPING, *_COMPARING, Verb, Back):
        unfit(*terms)
    match last:
        case q.Verdict(q.Query() | q.Comparison() | q.Share() as figure, is_one_of=None):
            changed = edited(figure, terms, context)
            return replace(last, figure=changed) if type(changed) is type(figure) else unfit(*terms)
        case q.Comparison(sides):
            return replace(last, sides=tuple(_plain_edit(side, terms, context) for side in sides))
        case q.Share(part, whole):
            of_the_part = among(terms, Cue.NAME)
            rest = without(terms, of_the_part)
            whole = _plain_edit(whole, rest, context) if rest else whole
            return replace(last, part=_plain_edit(part, terms, context), whole=whole)
    if len(terms) == 1 and hasattr(last, "period"):
        clause = Clause(terms)
        if period := _period(getattr(last, "period", None), False, clause, context):
            return replace(last, period=period.value) if not list(clause) else unfit(*terms)
    return unfit(*terms)


def _plain_edit(query: q.Query, terms: list[Term], context: Context) -> q.Query:
    changed = _of_query(query, Clause(terms), context)
    return changed if isinstance(changed, q.Query) else unfit(*terms)


def _of_query(last: q.Query, clause: Clause, context: Context) -> q.Question:
    period = _period(last.period, last.measure.level, clause, context)
    if _stands_alone(clause):  # "and what did we earn?" keeps only the period
        return _read([*filter(None, [period]), *clause], context)
    found = _found_rows(last, clause)
    filters = [*_kept_filters(last, clause, context), *found]
    kept = [Term(Cue.FILTER, start=-2 - i, phrase=-1, filter=f) for i, f in enumerate(filters)]
    if _keeps_its_measure(last, clause, context):
        kept.append(Term(Cue.MEASURE, phrase=-1, value=last.measure.value))
    if last.currency and not clause.had(Cue.CURRENCY, Stat.COUNT):
        kept.append(Term(Cue.CURRENCY, phrase=-1, value=last.currency, prep=Prep.IN))
    shaped = [
        t for t in clause.free(*_SHAPING) if not (t.is_a(Row, Noun) and clause.beside(t, Cue.NAME))
    ]
    terms = [*kept, *filter(None, [period]), *clause, *_implied_rows(last, clause, bool(found))]
    question = _read(terms, context)
    if shaped or found:
        return _with_statistic(question, last, clause)
    return q.rebuilt(question, lambda part: _with_shape(part, last))


def _read(terms: list[Term], context: Context) -> q.Question:
    return read_claim(terms, context) or read_figure(terms, context)


def _stands_alone(clause: Clause) -> bool:
    verbs = [term for term in clause.had(Verb) if term.verbal or clause.had(Cue.NAME)]
    asks = clause.had(Ask.AMOUNT, Ask.WHAT, Cue.INVERTED)
    spends = clause.had(Verb.SPENT, Verb.EARNED, Verb.OWED) and clause.had(Ask.AMOUNT)
    return bool(((verbs and asks) or spends) and not clause.had(Back, Extreme))


def _period(old: str | None, level: bool, clause: Clause, context: Context) -> Term | None:
    """The period that goes before the new words. It takes those that only say what it is."""
    before = Term(Cue.PERIOD, start=-1, phrase=-1, value=old) if old else None
    periods = clause.free(Cue.PERIOD, Previous)
    compares = clause.had(*_COMPARING) and len(periods) < 2
    for term in periods:
        ago = re.fullmatch(english.AGO, term.value, re.I)
        if (ago or term.is_a(Previous)) and not (compares and not ago):
            moved = _moved(old or (english.TODAY if level else unfit(term)), term, context)
            clause.swap(term, replace(term.meaning(Cue.PERIOD, moved), prep=None))
        elif before and term.is_a(Cue.PERIOD):
            clause.swap(term, _in_the_same_year(term, before, context))
    if compares:
        return before or (
            Term(Cue.PERIOD, start=-1, phrase=-1, value=english.TODAY) if level else None
        )
    if len(clause.terms) == 1 and (new := clause.take(Cue.PERIOD)):
        return new[0]
    return None if periods or clause.had(Cue.EVER) or (level and clause.had(Cue.NOW)) else before


def _moved(old: str, cue: Term, context: Context) -> str:
    days = context.days(old)
    for phrase in (old, str(days)):
        moved = f"{phrase}, {cue.value}" if cue.is_a(Cue.PERIOD) else moved_back(phrase, cue)
        try:
            context.days(moved)
        except Declined:
            continue
        return moved
    return unfit(cue)


def _in_the_same_year(new: Term, old: Term, context: Context) -> Term:
    """ "And May?" after March 2023 is May 2023."""
    days, unit = context.days(old.value), context.days(new.value).unit
    if days.unit in ("month", "quarter") and unit == "year":  # "and in 2023?" after March
        whole = new.value
        if context.settle(new.text, [f"all of {whole}", f"the same {days.unit} of {whole}"]):
            years = (days.start or context.calendar.today).year - (
                context.days(whole).start or context.calendar.today
            ).year
            return (
                replace(new, value=f"{old.value}, {years} years earlier")
                if years > 0
                else unfit(new)
            )
        return new
    return in_year_of(new, old, context)


def _slot(found: q.Filter, context: Context) -> Hashable:
    match found:
        case q.Accounts(names):
            return FLOWS if context.linker.accounts.kinds.get(names[0]) in FLOWS else "holding"
        case q.Numbered():
            return FLOWS
        case q.Alongside(_, None) | q.OfKind() | q.OfRole():
            return "holding"
        case q.OneOf(field):
            return _SLOTS.get(field)
        case q.Mentions():
            return "payee"
        case q.Sized():
            return Cue.LIMIT
        case q.During() | q.Around() | q.Not(q.During()) | q.AnyOf((q.During(), *_)):
            return Cue.PERIOD
    return None


def _kept_filters(last: q.Query, clause: Clause, context: Context) -> list[q.Filter]:
    """A new name takes the place of one of its sort, and narrows the others."""
    if clause.had(*OPPOSING) and clause.had(Cue.NAME):
        return list(last.filters)
    new = {
        slot_of(term) or term.sense
        for term in clause.had(Cue.NAME, Cue.LIMIT, Cue.DAYS, Cue.PERIOD, State)
    }
    if not _keeps_its_measure(last, clause, context):
        new |= {FLOWS} if not last.measure.level else {FLOWS, "holding"}
    kept = [found for found in last.filters if _slot(found, context) not in new]
    if clause.had(Cue.INCLUDING):  # "including rent" undoes "without rent"
        names = [k.filter for cue in clause.had(Cue.INCLUDING) for t in cue.inner for k in t.links]
        kept = [f for f in kept if not (isinstance(f, q.Not) and f.filter in names)]
    named = [f for f in kept if _slot(f, context) in (FLOWS, "payee", "tag")]
    bare = [t for t in clause.had(Cue.NAME) if not (t.prep or t.role) and slot_of(t) != "holding"]
    if named and bare and len(kept) == len(last.filters) and not clause.had(Back, Stat.BREAKDOWN):
        ways = ["instead of what you asked before", "as a part of what you asked before"]
        if context.settle(bare[0].text, ways) == 0:
            return [found for found in kept if found not in named]
    return kept


def _keeps_its_measure(last: q.Query, clause: Clause, context: Context) -> bool:
    rows = {row.start for row in clause.had(Row, Extreme)}
    verbs = {verb.sense for verb in clause.had(Verb) if verb.start not in rows and not verb.prep}
    same = {Measure.SPENT: {Verb.SPENT, Verb.PAID}, Measure.EARNED: {Verb.EARNED, Verb.GOT}}
    if verbs - same.get(last.measure, set()):
        return False
    kinds = {kind for name in clause.had(Cue.NAME) for kind in account_kinds(name)}
    if last.measure is Measure.SPENT:
        return not kinds or bool(kinds & {"expenses", *HOLDINGS})
    allowed = last.measure.kinds or (HOLDINGS if last.measure.level else kinds)
    return not kinds or bool(kinds & set(allowed))


def _found_rows(last: q.Query, clause: Clause) -> list[q.Filter]:
    """After "which month was highest", "that month" is the one that was found."""
    pronouns = clause.free(Back)
    clause.use(*pronouns)
    picks = bool(last.groups) and last.drops_rows
    if odd := among(pronouns, Back.ELSEWHERE, Back.REST):
        unfit(*odd)
    drills = clause.had(Stat.BREAKDOWN, Stat.LIST, Stat.TOTAL) and not clause.had(Cue.NAME)
    if not picks or not (pronouns or drills):
        return []
    if len(last.groups) > 1:
        raise Unfit("I cannot tell which of the last rows that is.", "Ask the whole question.")
    return [q.Among(last.groups[0], replace(last, pivot=False))]


def _implied_rows(last: q.Query, clause: Clause, narrowed: bool) -> list[Term]:
    """ "Show me those" lists transactions, and "which was highest?" ranks the last rows."""
    nouns = clause.had(Noun, Unit, Row)
    if (
        clause.had(Ask.SHOW, Ask.FIND)
        and not among(nouns, Noun, Unit)
        and not clause.had(Stat, Extreme)
    ):
        return [Term(Stat.LIST, phrase=-1)] if clause.had(Back, Row) or narrowed else []
    ranks, averages = clause.had(Extreme, Order), clause.had(Stat.AVERAGE, Stat.MEDIAN)
    if (
        nouns
        or narrowed
        or len(last.groups) != 1
        or not (ranks or averages)
        or clause.had(Ask.WHO, Ask.WHERE)
    ):
        return []
    group = last.groups[0]
    if group == TRANSACTION or (averages and not group.is_time):
        return []
    families = (Unit.__members__, Noun.__members__)
    sense = next(
        (family[group.by.name] for family in families if group.by.name in family), Noun.KEY
    )
    if sense is Noun.KEY and not group.key:
        unfit(*ranks)
    return [Term(sense, phrase=-1, value=group.key, role=Role.WHICH if ranks else Role.PER)]


def _with_statistic(question: q.Question, last: q.Query, clause: Clause) -> q.Question:
    """A count stays a count when it is split or ranked, and so does an average."""
    own = without(clause.had(Stat, Ask.AMOUNT, Ask.SHOW), clause.had(Stat.BREAKDOWN, Stat.TREND))
    if own or not isinstance(question, q.Query) or TRANSACTION in question.groups:
        return question
    summary = None if last.per in question.groups else last.summary
    return replace(
        question, count=question.count or last.count, summary=question.summary or summary
    )


def _with_shape(part: Struct, last: q.Query) -> Struct:
    """The last question's rows, for each query that was made from it."""
    if not isinstance(part, q.Query) or part.groups or part.count or part.summary:
        return part
    same_accounts = {f for f in part.filters if isinstance(f, q.Accounts)} == {
        f for f in last.filters if isinstance(f, q.Accounts)
    }

    def moved(group: Dimension) -> Dimension:
        return (
            group
            if same_accounts or group.by is not By.CATEGORY
            else placed(CATEGORY, list(part.filters))
        )

    having = part.having or last.having
    return replace(
        last, measure=part.measure, filters=part.filters, period=part.period, having=having,
        currency=None if last.count else part.currency, groups=tuple(map(moved, last.groups)),
        bookkeeping=part.bookkeeping or last.bookkeeping,
    )  # fmt: skip
