"""Finding the words of a question inside another."""

from beanchain.planners.builtin.reading.shapes.shape import NOUNS, ROWS, head_noun
from beanchain.planners.builtin.terms import Clause, Term, among

EVENTS = "since after before until"
_LEADS = f"prep aux edge ask.amount ask.which measure breakdown {EVENTS}"
_LOOSE = "measure.paid measure.got measure.held measure.sent"
_CONTENT = "name extreme stat.count stat.average stat.share by breakdown ask.duration units"
_BEFORE_A_NOUN = "prep aux edge ask.which measure"
_DESCRIBES = "relative prep.with measure.spent measure.paid measure.got"


def find_inner(clause: Clause) -> list[Term]:
    return _event(clause) or _same_period(clause) or _first_sentence(clause) or _phrase(clause)


def _same_period(clause: Clause) -> list[Term]:
    """ "In the same month as our biggest purchase"."""
    cue = clause.find("same_as")
    return [cue, *clause.later(cue, until="break ask")] if cue else []


def _event(clause: Clause) -> list[Term]:
    """ "Since the first payment to X": all up to the end of the clause is the event."""
    for cue in clause.all(EVENTS):
        inner = clause.later(cue, until="break ask.amount ask.what stat.count by")
        if among(inner, "name only extreme"):
            return inner
    for day in clause.all("dim.day"):  # "on the day the bonus came in"
        told = clause.precedes(day, "name", past="relative measure.paid measure.got prep.of")
        if told and day.owned and clause.follows(day, "prep.on edge") and not clause.had("extreme"):
            return [day, *clause.later(day, until="break ask")]
    return []


def _first_sentence(clause: Clause) -> list[Term]:
    """ "Find the top X. How often …?", "Take the top X and split it", "In the top X, …"."""
    cue = clause.find("extreme")
    for mark in among(clause.later(cue), "break join.and") if cue else ():
        index = clause.terms.index(mark)
        first, second = clause.terms[:index], clause.terms[index + 1 :]
        opening = clause.after(mark, past="break join.and prep")
        if not opening or not among(first, f"{NOUNS} ask.who") or among(first, "ask.amount"):
            continue
        refers = (
            among(second, "anaphor")
            or opening.is_a("breakdown stat.list")
            or opening.says("break split")
        )
        if mark.is_a("join.and") and opening.is_a("name measure by") and not refers:
            continue  # only a list
        asks = refers or first[0].is_a("prep") or among(second, "ask")
        if asks and not opening.is_a("not period including") and _says_more(second, first):
            return first[1:] if first[0].is_a("prep") else first
    return []


def _says_more(rest: list[Term], inner: list[Term]) -> bool:
    """Whether the rest asks for something that the inner question would not already show."""
    theirs = {term.value for term in among(inner, "measure")} - {"paid"} or {"spent"}
    if any(not t.is_a(_LOOSE) and t.value not in theirs for t in among(rest, "measure")):
        return True
    if among(rest, "ever") and among(inner, "period name") and among(rest, "ask stat.total"):
        return True
    if among(rest, "period") and (among(inner, "period") or among(rest, "anaphor.thing")):
        return True
    if among(rest, "anaphor.day anaphor.period") or (
        among(inner, "stat.count") and among(rest, "ask.amount")
    ):
        return True
    head = next((term for term in inner if not term.is_a("prep period ask")), inner[0])
    broader = head.is_a("dim") and not head.is_a(ROWS) and among(inner, "name")
    if broader and among(rest, "measure.spent measure.earned"):
        return True  # all spending, "on the day of the biggest repair"
    ranks_groups = any(not term.is_a(ROWS) for term in among(inner, "dim key"))
    ranks_groups = ranks_groups or bool(among(inner, "relative.who"))
    listed = ranks_groups and among(rest, "stat.list dim.transaction") and among(rest, ROWS)
    added = among(rest, "stat.total together") and among(inner, "number")
    return bool(listed or added or among(rest, _CONTENT))


def _phrase(clause: Clause) -> list[Term]:
    """ "… in our dearest month of 2024", "… for the project that earned the most"."""
    for cue in reversed(clause.all("extreme")):
        for body in filter(None, (_relative(clause, cue), _attributive(clause, cue))):
            inner = body + _tail(clause, cue, body)
            rest = [term for term in clause if term not in inner]
            if _is_set_in(clause, inner, rest) and _says_more(rest, inner):
                return inner
    return []


def _is_set_in(clause: Clause, inner: list[Term], rest: list[Term]) -> bool:
    """Whether the phrase is a part of the sentence, and not the very thing that it asks for."""
    lead = clause.follows(inner[0], _LEADS)
    if lead is clause.terms[0] and not among(rest, "ask stat by breakdown extreme"):
        return False
    if lead is None or not (among(inner, NOUNS) or any(t.says("expense") for t in inner)):
        return False
    asking = [t for t in among(rest, "ask.which ask.who") if not t.says("whichever")]
    if any(head_noun(clause, term) in inner for term in asking):
        return False
    if any(term.opens for term in asking) and not among(rest, "extreme"):
        return False
    return not (lead.is_a("aux") and lead.says("is was were are")) or bool(
        among(rest, "ask.amount stat")
    )


def _relative(clause: Clause, cue: Term) -> list[Term]:
    """A noun, then a clause about it that holds the superlative."""
    index = clause.terms.index(cue)
    for position in range(index - 1, -1, -1):
        noun = clause.terms[position]
        if noun.is_a("break ask.amount stat.share") or clause.follows(
            noun, "stat.share", "prep.of"
        ):
            break
        dated = clause.follows(noun, "period") if noun.is_a("dim") else None  # "the 2024 month"
        lead = clause.follows(dated or noun, _BEFORE_A_NOUN, past="measure.spent measure.earned")
        described = noun.is_a("name") and (noun.phrase or clause.precedes(noun, _DESCRIBES))
        subject = lead and lead.is_a("aux") and position > 3  # "… when the power bill peaked"
        if lead and ((noun.is_a("dim key") and not noun.is_a(ROWS)) or (described and not subject)):
            return clause.terms[position - bool(dated) : index + 1]
    return []


def _attributive(clause: Clause, cue: Term) -> list[Term]:
    """The superlative with what leads up to it: "last year's three biggest"."""
    if head_noun(clause, cue) is None and not clause.precedes(cue, "measure.spent"):
        return []
    first = cue
    while earlier := clause.follows(first, "number nth extreme period anaphor.period"):
        if earlier.is_a("period anaphor") and not (
            earlier.text.endswith("s") or earlier.touches(first)
        ):
            break
        first = earlier
    return clause.terms[clause.terms.index(first) : clause.terms.index(cue) + 1]


def _tail(clause: Clause, cue: Term, body: list[Term]) -> list[Term]:
    """The terms after a superlative that still belong to it."""
    tail: list[Term] = []
    ends = "break ask aux extreme stat.share together by.ly by.each breakdown"
    for term in clause.later(cue, until=ends):
        if not _hangs_on(clause, term, [*body, *tail], cue):
            break
        tail.append(term)
    return tail


def _hangs_on(clause: Clause, term: Term, phrase: list[Term], cue: Term) -> bool:
    previous, timed = phrase[-1], among(phrase, "period ever anaphor.period")
    if term.is_a("period ever now anaphor.period"):
        return not timed
    if term.is_a("measure") and term.start != cue.start:
        compound = previous.is_a("name measure") and previous.touches(term)
        return compound or previous.is_a("prep.for by prep.of extreme number costly")
    if term.is_a("stat.total"):
        return previous.is_a("by extreme")
    if term.is_a("by"):
        return bool(clause.precedes(term, "measure stat.total"))
    if term.is_a("name") and timed and timed[-1].start > cue.start:
        return previous.is_a("prep.for not")
    return not (term.is_a("prep.in") and clause.precedes(term, "currency"))
