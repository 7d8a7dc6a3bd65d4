"""A part as a percentage of a whole."""

from dataclasses import replace

from beanchain.planners.builtin import intent
from beanchain.planners.builtin.intent import Query, Share
from beanchain.planners.builtin.reading.context import Context
from beanchain.planners.builtin.reading.names import FLOWS, account_kinds
from beanchain.planners.builtin.reading.negation import negated
from beanchain.planners.builtin.reading.queries import read_query, selects
from beanchain.planners.builtin.reading.refusals import cannot_place
from beanchain.planners.builtin.terms import Clause, Term

_RATIOS = {"savings_rate": "savings rate", "margin": "profit margin"}
_NARROWING = ("name", "found", "flag", "days", "limit", "foreign")
_IN_THE_WHOLE = ("name", "period", "all", "stat.total", "ever", "dim", "anaphor", "now", "so_far", "together", "party")
_NOUNS = ("measure.spent", "measure.earned", "measure.net_worth", "measure.worth", "measure.owed", "measure.balance", "measure.profit", "measure.open", "measure.invoiced")


def read_share(clause: Clause, context: Context) -> Share | None:
    clause = clause.without(())
    if ratio := clause.find(*(f"measure.{name}" for name in _RATIOS)):
        clause.take("stat.share")
        return _ratio(clause, ratio, _RATIOS[ratio.value], context)
    cues = clause.all("stat.share")
    if not cues:
        return None
    clause.use(*cues)
    whole = _whole(clause, cues)
    own = [t for t in clause.all(*_NARROWING) if t not in whole and not _shared(clause, t, whole)]
    own += [t for t in clause.all("currency") if selects(clause, t) or clause.follows(t, "aux", skipping=("prep.in",))]
    own += [t for t in clause.all("measure") if t not in whole and t.value in ("saved", "profit", "refunds")]
    own += [t for t in clause.all("measure.spent") if t not in whole and any(w.is_a("measure.earned") or "income" in account_kinds(w) for w in whole)]
    grouped = clause.had("by", "extreme", "breakdown") or any(t.is_a("dim") and t.plural for t in clause if t not in whole)
    if not own and not grouped:  # "the share of groceries": what follows "of" is the part
        own, whole = [t for t in whole if t.is_a("name")], [t for t in whole if not t.is_a("name")]
        if not own:
            cannot_place(clause, *cues)
    return _part_and_whole(clause, own, whole, context)


def _ratio(clause: Clause, term: Term, name: str, context: Context) -> Share:
    clause.replace(term, replace(term, kind="measure.profit"))
    part = read_query(clause, context)
    context.note(f"{name} = net income over income")
    part, rank = replace(part, rank=None, pivot=False), part.rank
    return Share(part, replace(part, measure=intent.EARNED), name, rank)


def _whole(clause: Clause, cues: list[Term]) -> list[Term]:
    """The noun phrase after "percent of", or after an opening "of" or "out of"."""
    opening = next((t for t in clause.terms[:2] if t.is_a("prep.of", "prep.outof")), None)
    cues = [cue for cue in cues if clause.precedes(cue, "prep.of", skipping=("breakdown",))][:1] or cues[:1]
    later = [t for t in clause.all("prep.outof", "versus", "prep.in") if t.start > cues[-1].start and clause.precedes(t, "stat.total", "all", "measure.spent", "measure.earned")]
    start = opening or next(iter(later), None) or clause.precedes(cues[-1], "prep.of", skipping=("breakdown",)) or cues[-1]
    clause.use(start)
    whole: list[Term] = []
    for term in clause.terms[clause.terms.index(start) + 1 :]:
        named = any(t.is_a("name") for t in whole)
        noun = any(t.is_a("name", "measure") for t in whole)
        previous = clause.before(term)
        # A filler verb such as "went" leaves only a gap between the whole and the part.
        gap = previous is not None and previous in whole and term.start > previous.end + 1
        if term.is_a("name") and (named and not (previous and previous.is_a("join.and")) or noun and gap):
            break
        if term.is_a(*_IN_THE_WHOLE, "join.and") or term.is_a(*_NOUNS) and not any(t.is_a("measure") for t in whole) and not (noun and gap):
            whole.append(term)
        elif term.is_a("ask.what") and not whole:
            continue
        elif term.is_a("prep.on", "prep.at") and noun and not gap and not named and _part_follows(clause, term):
            whole += [term]
        elif not (term.is_a("prep.in", "prep.for", "prep.of") and clause.precedes(term, "period", "anaphor")):
            break
    return whole


def _part_follows(clause: Clause, preposition: Term) -> bool:
    """ "Of spending on food, …" still describes the whole only if another name is left over."""
    return len(clause.all(*_NARROWING)) > 1 and bool(clause.precedes(preposition, "name"))


def _shared(clause: Clause, term: Term, whole: list[Term]) -> bool:
    """What is left out is left out of both, unless that is all that makes the part."""
    cue = negated(clause, term)
    others = [t for t in clause.all(*_NARROWING) if t not in whole and not negated(clause, t)]
    return bool(cue) and (bool(others) or clause.had("by", "extreme"))


def _part_and_whole(clause: Clause, own: list[Term], whole: list[Term], context: Context) -> Share:
    def copy(less: list[Term]) -> Clause:
        return Clause(replace(t) if t.is_a("name", "number", "currency") else t for t in clause.without(less))

    cues = [cue for term in own if (cue := negated(clause, term) or clause.follows(term, "denominated", skipping=("prep.in",)))]
    verbs = [t for t in clause.all("measure") if t not in whole and any(w.is_a("measure", "name") for w in whole)]
    part_kinds = {kind for term in own for kind in account_kinds(term)}
    whole_kinds = {kind for term in whole for kind in account_kinds(term)}
    whole_kinds |= {"income" for term in whole if term.is_a("measure.earned")}
    other_measure = any(t.is_a("measure") for t in own) or bool(whole_kinds and part_kinds & set(FLOWS) and not part_kinds & whole_kinds)
    replaced = [t for t in whole if other_measure and t.is_a("measure") or t.is_a("name") and account_kinds(t) and (other_measure or part_kinds & account_kinds(t))]
    for term in own:
        if term.is_a("currency"):
            clause.replace(term, denominated := replace(term, kind="denominated"), term)
            cues.append(denominated)
    if any(clause.follows(t, "by.each", "ask.which") for t in own):  # "each X as a share of all X"
        own, replaced = [], [t for t in whole if t.is_a("name")]
        verbs += [t for t in clause.all("name") if t not in whole]
    verbs += [t for t in clause.all("measure.invoiced") if t not in whole]
    replaced += [t for t in clause.all("measure.invoiced") if t not in whole and any(o.is_a("currency") for o in own)]
    part = read_query(copy(replaced), context)
    shaping = clause.all("by", "extreme", "number", "breakdown", "dim", "key", "order", "ask.which", "trend") if part.groups else []
    base = read_query(copy([*own, *cues, *verbs, *shaping]), context, part.measure)
    # With a part of its own, each group has its own whole: food's share of each month.
    groups = part.groups if own else tuple(g for g in part.groups if g.is_time and len(part.groups) > 1)
    total: Query = replace(base, groups=groups, count=part.count, filters=base.filters or _trips_of(part, own))
    return Share(replace(part, rank=None, pivot=False), total, rank=part.rank)


def _trips_of(part: Query, own: list[Term]) -> tuple[intent.Filter, ...]:
    return part.filters if not own and intent.Dimension("trip") in part.groups else ()
