"""One question inside another: "in our dearest month, what was the top category?".

The inner one is read first, and a term that stands for its result takes its place.
"""

from collections.abc import Callable
from dataclasses import replace

from beanchain.planners.builtin.intent import (
    ITEM,
    PAYEE,
    TRANSACTION,
    Among,
    Around,
    Comparison,
    Dimension,
    Figure,
    Filter,
    Measure,
    Query,
)
from beanchain.planners.builtin.reading.context import Context
from beanchain.planners.builtin.reading.dimensions import NOUNS, ROWS
from beanchain.planners.builtin.reading.refusals import cannot_place
from beanchain.planners.builtin.reading.shapes import head_noun
from beanchain.planners.builtin.reading.tidying import found_term
from beanchain.planners.builtin.terms import Clause, Term

Reader = Callable[[Clause, Context, Measure | None], Figure]
_EVENTS = {"since": "since", "after": "after", "before": "before", "until": "through"}
_LEADS = ("prep", "aux", "edge", "ask.amount", "measure", *_EVENTS)
_LOOSE = ("measure.paid", "measure.got", "measure.held", "measure.sent")
_CONTENT = ("name", "extreme", "stat.count", "stat.average", "stat.share", "by", "breakdown", "ask.duration")


def read_nested(clause: Clause, context: Context, read: Reader) -> tuple[Clause, Measure | None]:
    """The clause with its inner question replaced, and the measure that the rest may inherit."""
    found = _event(clause) or _two_sentences(clause) or _phrase(clause)
    if found is None:
        return clause, None
    inner, place = found
    relation, days = _relation(clause, inner)
    outer = [term for term in clause if term not in inner]
    inner_clause = Clause(_completed(inner, outer, relation))
    figure = read(inner_clause, context, None)
    query = figure.sides[0][1] if isinstance(figure, Comparison) else figure
    if not isinstance(query, Query) or not isinstance(figure, Query | Comparison):
        cannot_place(clause, *inner)
    selection = _selection(figure, query, relation, days, clause, inner)
    term = found_term(place, selection, context)
    terms = [term if t is place else t for t in clause if t is place or t not in inner]
    rest = _with_period(Clause(terms), inner, query, selection, context)
    return rest, query.measure if not query.measure.stock and not query.measure.side else None


def _selection(
    figure: Query | Comparison, query: Query, relation: str, days: int | None, clause: Clause, inner: list[Term]
) -> Filter:
    groups = [g for g in query.groups if g not in (TRANSACTION, ITEM)]
    if relation and isinstance(figure, Query):
        return Around(relation, figure, days)  # type: ignore[arg-type]
    if not query.groups:
        cannot_place(clause, *inner)
    if len(groups) < len(query.groups):  # a transaction, or "the client on our oldest invoice"
        party = groups[0] if groups else PAYEE if any(t.is_a("dim.payee") for t in inner) else None
        rank = query.rank and replace(query.rank, within=())
        rows = replace(query, groups=tuple(g for g in query.groups if g not in groups), rank=rank)
        return Among(party or rows.groups[0], rows)
    return Among(groups[-1], figure)


def _completed(inner: list[Term], outer: list[Term], relation: str) -> list[Term]:
    """What an inner question leaves unsaid, it takes from the outer one."""
    terms = list(inner)

    def lacks(*kinds: str) -> bool:
        return not any(term.is_a(*kinds) for term in terms)

    noun = next((t for t in terms if t.is_a("dim") and not t.is_a(*ROWS)), None)
    if relation or noun and noun.is_a("dim.payee") and not lacks(*ROWS) and not lacks("extreme.earliest", "extreme.latest") or noun and not lacks("dim.invoice") and noun.is_a("dim.payee"):
        terms = [t for t in terms if not t.is_a("dim.day", "ask.when", "dim.payee", "party.customer" * bool(relation))]
    if relation and lacks("extreme"):
        terms.append(replace(terms[0], kind="stat.list"))
    if lacks("name", "measure", "party", "dim.invoice", "dim.holding") or relation and lacks("name") and not lacks("only"):
        terms += [replace(t) for t in outer if t.is_a("name") or t.is_a("measure.spent", "measure.earned", "measure.profit") and not relation]
    refers = any(term.is_a("anaphor.period") for term in terms)
    timed = noun is not None and Dimension(noun.value).is_time and not relation
    if lacks("period", "ever") and (refers or timed):
        terms = [t for t in terms if not t.is_a("anaphor.period")] + [t for t in outer if t.is_a("period")]
    return terms


def _with_period(rest: Clause, inner: list[Term], query: Query, found: Filter, context: Context) -> Clause:
    """ "That year" is the inner question's, and so is a period that is not said at all."""
    periods = [term for term in inner if term.is_a("period")]
    timed = isinstance(found, Around) or isinstance(found, Among) and found.dimension.is_time
    for cue in rest.all("anaphor.period", "anaphor.day"):
        rest.replace(cue, *([] if timed else periods))
    if not timed and periods and not rest.had("period", "ever", "now", "so_far", "together", "measure.owed", "measure.balance", "measure.receivable", "measure.worth", "measure.open"):
        context.note(f"{periods[0].text} holds for both parts of the question")
        rest.terms += periods
    if timed:
        for term in rest.all("edge", "dim.day"):
            rest.replace(term)
    return rest


def _relation(clause: Clause, inner: list[Term]) -> tuple[str, int | None]:
    """ "Since", "in the 30 days after", "on the day of": how dates stand to a transaction."""
    first = inner[0]
    cue = clause.follows(first, *_EVENTS)
    if cue is None:
        on_the_day = first.is_a("dim.day") and any(t.is_a(*ROWS, "name") for t in inner) and not clause.follows(first, "extreme") and not clause.precedes(first, "prep.with", "relative")
        return ("on" if on_the_day else ""), None
    clause.use(cue)
    unit = clause.follows(cue, "dim.day", "dim.week")
    if unit is None:
        return _EVENTS[cue.kind], None
    number = clause.follows(unit, "number")
    clause.use(unit, number)
    count = int(number.number) if number and number.number else 1
    return _EVENTS[cue.kind], count * (7 if unit.is_a("dim.week") else 1)


def _event(clause: Clause) -> tuple[list[Term], Term] | None:
    """ "Since the first payment to X": all up to the end of the clause is the event."""
    for cue in clause.all(*_EVENTS):
        inner = _until(clause, cue, "break", "ask.amount", "ask.what", "stat.count", "by")
        if any(term.is_a("name", "only", "extreme") for term in inner):
            return inner, inner[0]
    return None


def _until(clause: Clause, start: Term, *kinds: str) -> list[Term]:
    terms = []
    for term in clause.terms[clause.terms.index(start) + 1 :]:
        if term.is_a(*kinds):
            break
        terms.append(term)
    return terms


def _two_sentences(clause: Clause) -> tuple[list[Term], Term] | None:
    """ "Find the top X. How often …?", "Take the top X and split it"."""
    cue = clause.find("extreme")
    if cue is None or not any(t.is_a(*NOUNS, "ask.who") for t in clause.terms[: clause.terms.index(cue) + 5]):
        return None
    later = clause.terms[clause.terms.index(cue) :]
    for mark in (term for term in later if term.is_a("break", "join.and")):
        index = clause.terms.index(mark)
        first, second = clause.terms[:index], clause.terms[index + 1 :]
        opening = next((t for t in second if not t.is_a("break", "join.and", "prep")), None)
        if opening is None or not opening.is_a("ask", "stat", "breakdown", "by", "aux", "anaphor", "extreme", "name", "measure"):
            continue
        if mark.is_a("join.and") and opening.is_a("name", "measure", "by") and not any(t.is_a("anaphor") for t in second) and not opening.text.lower().startswith("break"):
            continue
        leads = first[0].is_a("prep") or any(t.is_a("anaphor", "ask") for t in second) or opening.is_a("breakdown", "stat.list") or opening.text.lower().startswith("break")
        if leads and _says_more(second, first) and not any(t.is_a("ask.amount") for t in first):
            inner = first[1:] if first[0].is_a("prep") else first
            return inner, inner[0]
    return None


def _says_more(rest: list[Term], inner: list[Term]) -> bool:
    """Whether the rest asks for something that the inner question would not already show."""
    theirs = {term.value for term in inner if term.is_a("measure")} - {"paid"} or {"spent"}
    if any(t.is_a("measure") and not t.is_a(*_LOOSE) and t.value not in theirs for t in rest):
        return True
    if any(t.is_a("period", "ever") for t in rest) and any(t.is_a("period") for t in inner):
        return True
    ranks_rows = not any(t.is_a("dim", "key") and not t.is_a(*ROWS) for t in inner)
    listed = any(t.is_a("stat.list", "dim.transaction") for t in rest) and not ranks_rows and any(t.is_a(*ROWS) for t in rest)
    added = any(t.is_a("stat.total", "together") for t in rest) and any(t.is_a("number") for t in inner)
    return listed or added or any(t.is_a(*_CONTENT, "units") for t in rest)


def _phrase(clause: Clause) -> tuple[list[Term], Term] | None:
    """ "… in our dearest month of 2024", "… for the project that earned the most"."""
    for cue in reversed(clause.all("extreme")):
        for inner in (_relative(clause, cue), _attributive(clause, cue)):
            if not inner:
                continue
            lead = clause.before(inner[0])
            rest = [term for term in clause if term not in inner]
            asked = any(t.is_a("ask.which") and t.words != ("whichever",) and head_noun(clause, t) in inner for t in clause)
            asked = asked or not any(t.is_a(*NOUNS) for t in inner) and not any(t.words[-1:] == ("expense",) for t in inner)
            asked = asked or any(t.is_a("ask.which", "ask.who") and t.opens and t.words != ("whichever",) for t in rest) and not any(t.is_a("extreme") for t in rest)
            if lead and lead.is_a(*_LEADS, "ask.which", "breakdown") and not asked and _says_more(rest, inner):
                copula = lead.is_a("aux") and lead.words[0] in ("is", "was", "were", "are")
                if not copula or any(t.is_a("ask.amount", "stat") for t in rest):
                    return inner, inner[0]
    return None


def _relative(clause: Clause, cue: Term) -> list[Term]:
    """A noun, then a clause about it that holds the superlative."""
    index = clause.terms.index(cue)
    for position in range(index - 1, -1, -1):
        noun = clause.terms[position]
        if noun.is_a("break", "ask.amount", "stat.share"):
            break
        heads = noun.is_a("dim", "key") and not noun.is_a(*ROWS) or noun.is_a("name") and (noun.phrase or clause.precedes(noun, "relative", "prep.with", "measure.spent", "measure.paid", "measure.got", "ask.where"))
        lead = clause.before(noun, "measure.spent", "measure.earned")
        if heads and lead and lead.is_a("prep", "aux", "edge", "ask.which", "measure") and not (noun.is_a("name") and lead.is_a("aux") and position > 3):
            body = [t for t in clause.terms[position : index + 1]]
            return [t for t in body + _tail(clause, cue, body) if not (t.is_a("ask") and clause.use(t) is None)]
    return []


def _attributive(clause: Clause, cue: Term) -> list[Term]:
    """The superlative, its noun, and what hangs on that."""
    if head_noun(clause, cue) is None and not clause.precedes(cue, "measure.spent"):
        return []
    first = cue
    while earlier := clause.follows(first, "number", "nth", "extreme") or (p := clause.follows(first, "period")) and (p if p.plural or p.text.endswith("'s") else None):
        first = earlier
    body = clause.terms[clause.terms.index(first) : clause.terms.index(cue) + 1]
    return body + _tail(clause, cue, body)


def _tail(clause: Clause, cue: Term, body: list[Term]) -> list[Term]:
    """The terms after a superlative that still belong to it."""
    tail: list[Term] = []
    for term in _until(clause, cue, "break", "ask", "stat.share", "together", "by.ly", "by.each", "breakdown"):
        had = [*body, *tail]
        timed = any(t.is_a("period", "ever", "anaphor.period") for t in had)
        previous = clause.before(term)
        touching = previous is not None and term.start <= previous.end + 1
        if term.is_a("period", "ever", "now", "anaphor.period") and timed or term.is_a("extreme", "aux"):
            break
        if term.is_a("measure") and term.start != cue.start:
            hung = previous is not None and (previous.is_a("prep.for", "by", "prep.of", "extreme", "number", "costly") or previous.is_a("name") and touching)
            if not hung:
                break
        if term.is_a("by") and not clause.precedes(term, "measure", "stat.total"):
            break
        if term.is_a("name") and timed and not (previous and previous.is_a("prep.for", "not")):
            break
        if term.is_a("prep.in") and clause.precedes(term, "currency"):
            break
        tail.append(term)
    return tail
