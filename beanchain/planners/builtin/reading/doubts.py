"""A second look at a query: does its shape fit the way in which it was asked?

Every word may have found a place and the reading still be wrong. These checks decline then.
"""

from beanchain.planners.builtin.intent import TRANSACTION, Query, Sized
from beanchain.planners.builtin.reading.refusals import cannot_place
from beanchain.planners.builtin.terms import Clause, Term, among


def doubt(query: Query, clause: Clause) -> None:
    for check in (
        _unanswered_which,
        _stray_noun,
        _two_questions,
        _no_antecedent,
        _rows_for_a_sum,
        _maybe_a_claim,
        _senseless,
    ):
        if terms := check(query, clause):
            cannot_place(clause, *terms)


def _unanswered_which(query: Query, clause: Clause) -> list[Term]:
    """ "Which" is not answered by one sum."""
    asking = [
        term
        for term in clause.had("ask.which")
        if term.opens and not clause.precedes(term, "measure")
    ]
    return [] if query.groups or query.tally or clause.had("found") else asking


def _stray_noun(query: Query, clause: Clause) -> list[Term]:
    """ "Accounts" that neither group the rows nor belong to a name."""
    beside = "name found measure numbered relative prep.for period stat.total"
    first = clause.terms[0]
    if (
        first.is_a("dim.account")
        and clause.is_free(first)
        and not clause.precedes(first, "name measure", "prep")
    ):
        return [first]
    return [
        term
        for term in clause.all("dim.account")
        if term.plural and not query.groups and not query.measure.stock
        if not (clause.follows(term, beside) or clause.precedes(term, beside, past="prep break"))
    ]


def _two_questions(query: Query, clause: Clause) -> list[Term]:
    """A ranking, and then a question about "it" that was not read as an outer one."""
    cues = clause.had("extreme")
    later = clause.later(cues[-1]) if cues and query.rank else []
    refers = [
        term for term in later if term.is_a("anaphor.thing") and term.says("their its his her them")
    ]
    if any(term.is_a("ask") and term.opens for term in later):
        return refers
    return among(later, "anaphor.thing") if len(clause.had("period")) > 1 else []


def _no_antecedent(query: Query, clause: Clause) -> list[Term]:
    """ "What did she spend there?" and "… on that?" point at something that was never named."""
    if query.filters or query.groups:
        return []
    people = [
        term
        for term in clause.had("anaphor.thing")
        if term.says("he she they him her them spend spent")
    ]
    last = next((term for term in reversed(clause.terms) if not term.is_a("break period")), None)
    points = [
        t for t in clause.had("anaphor.thing relative") if clause.follows(t, "prep.on prep.at")
    ]
    return (
        people
        + points
        + among(filter(None, [last]), "prep.on prep.at") * (last is clause.terms[-1])
    )


def _rows_for_a_sum(query: Query, clause: Clause) -> list[Term]:
    """ "How much did …" wants one sum, unless something asks for more."""
    asking = [term for term in clause.had("ask.amount") if term.start == 0]
    more = "by breakdown trend extreme order stat.list stat.pivot ask.which ask.when ask.where"
    rows = query.groups and not clause.had(more) and not any(t.opens for t in clause.had("ask.who"))
    return asking if rows else []


def _maybe_a_claim(query: Query, clause: Clause) -> list[Term]:
    """A test with nothing to pick from: "power over 200 in May?" may want a yes or a no."""
    tests = clause.had("limit test")
    if query.having and not query.groups:
        return tests
    bare = not clause.had("ask stat by extreme dim")
    return tests if bare and clause.terms[-1].text == "?" else []


def _senseless(query: Query, clause: Clause) -> list[Term]:
    """Combinations that can be computed, and that nobody asks for."""
    level = query.measure.stock and not query.measure.open_items
    if query.count and (
        (level and query.count.name not in ("account", "holding", "day", "month"))
        or clause.had("ask.amount")
    ):
        return clause.had("stat.count")
    exact = [t for f in query.filters if isinstance(f, Sized) for t in f.tests if t.operator == "="]
    if exact and query.rank and query.rank.by == "value":
        return clause.had("extreme")
    if level and query.having and not clause.had("dim ask.when ask.which by"):
        return clause.had("limit test")
    if (query.average or query.count) and TRANSACTION in query.groups:
        return clause.had("stat.average stat.median stat.count")
    if query.average and query.rank and not _ranks_averages(clause):
        return clause.had("stat.average")
    if len({group.name for group in query.groups}) < len(query.groups):
        return clause.had("by")
    if len(query.groups) > 2 and not query.rank:
        return clause.had("by")
    whole_ledger = not query.measure.kinds and not query.filters and not query.groups
    return (
        clause.had("measure")
        if whole_ledger and not query.count and not clause.had("stat.total period")
        else []
    )


def _ranks_averages(clause: Clause) -> bool:
    """ "The highest average", as against "the average at the place with the highest"."""
    past = "measure costly by.ly dim"
    averages = clause.had("stat.average stat.median")
    return any(clause.follows(t, "extreme by order", past) or t.says("on") for t in averages)
