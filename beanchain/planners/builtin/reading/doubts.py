"""A second look at a query: does its shape fit the way in which it was asked?

Every word may have found a place and the reading still be wrong. These checks decline then.
"""

from collections.abc import Callable

from beanchain.planners.builtin.reading.refusals import cannot_place
from beanchain.planners.builtin.terms import Clause, Term, among
from beanchain.query.dimensions import (
    TRANSACTION,
    By,
)
from beanchain.query.tree import Query, Sized

Check = Callable[[Query, Clause], list[Term]]  # returns the terms that are in doubt
_CHECKS: list[Check] = []
_HELD = (By.ACCOUNT, By.HOLDING, By.DAY, By.MONTH)  # what can be counted of a balance


def doubt(query: Query, clause: Clause) -> None:
    for check in _CHECKS:
        if terms := check(query, clause):
            cannot_place(clause, *terms)


def _check(check: Check) -> Check:
    _CHECKS.append(check)
    return check


@_check
def _unanswered_which(query: Query, clause: Clause) -> list[Term]:
    """ "Which" is not answered by one sum."""
    if query.groups or query.tally or clause.had("found"):
        return []
    return [t for t in clause.had("ask.which") if t.opens and not clause.precedes(t, "measure")]


@_check
def _stray_accounts(query: Query, clause: Clause) -> list[Term]:
    """The word "account", where it neither groups the rows nor belongs to a name."""
    beside = "name found measure numbered relative prep.for period stat.total"
    summed = not query.groups and not query.measure.level

    def strays(term: Term) -> bool:
        if term is clause.terms[0] and not clause.precedes(term, "name measure", past="prep"):
            return True
        placed = clause.follows(term, beside) or clause.precedes(term, beside, past="prep break")
        return term.plural and summed and not placed

    return list(filter(strays, clause.all("dim.account")))


@_check
def _two_questions(query: Query, clause: Clause) -> list[Term]:
    """A ranking, and then a question about "it" that was not read as an outer one."""
    cues = clause.had("extreme")
    later = clause.later(cues[-1]) if cues and query.rank else []
    pronouns = among(later, "anaphor.thing")
    if any(term.opens for term in among(later, "ask")):
        return [term for term in pronouns if term.says("their its his her them")]
    return pronouns if len(clause.had("period")) > 1 else []


@_check
def _no_antecedent(query: Query, clause: Clause) -> list[Term]:
    """ "What did she spend there?" and "… on that?" point at something that was never named."""
    if query.filters or query.groups:
        return []
    pronouns = clause.had("anaphor.thing relative")
    people = [term for term in pronouns if term.says("he she they him her them spend spent")]
    things = [term for term in pronouns if clause.follows(term, "prep.on prep.at")]
    things += [term for term in among(pronouns, "anaphor") if term.says("that")]
    return people + things + among(clause.terms[-1:], "prep.on prep.at")


@_check
def _others_buying(query: Query, clause: Clause) -> list[Term]:
    """What "they bought" is not what we spent."""
    verbs = [term for term in clause.had("measure.spent measure.paid") if term.says("buy bought")]
    return [term for term in verbs if clause.follows(term, "found anaphor.thing")]


@_check
def _heads_counted(query: Query, clause: Clause) -> list[Term]:
    """A ledger counts those who paid or were paid, and not "people" who did anything else."""
    people = [term for term in clause.had("dim.payee") if term.says("people")]
    return people if query.count and not clause.had("measure") else []


@_check
def _lost_flag(query: Query, clause: Clause) -> list[Term]:
    """A shell may swallow the mark in "flagged with !"."""
    return [] if clause.had("flag") or query.groups != (TRANSACTION,) else clause.had("flagword")


@_check
def _command_or_name(query: Query, clause: Clause) -> list[Term]:
    """In "report total income", the first word may be a verb though an account has its name."""
    names = [term for term in clause.had("name") if term.opens and term.otherwise == ("vague",)]
    return [
        name
        for name in names
        if (total := clause.precedes(name, "stat.total")) and clause.precedes(total, "measure name")
    ]


@_check
def _rows_for_a_sum(query: Query, clause: Clause) -> list[Term]:
    """ "How much did …" wants one sum, unless something asks for more."""
    more = "by breakdown trend extreme order stat.list stat.pivot ask.which ask.when ask.where"
    if not query.groups or clause.had(more) or any(term.opens for term in clause.had("ask.who")):
        return []
    return [term for term in clause.had("ask.amount") if term.start == 0]


@_check
def _maybe_a_claim(query: Query, clause: Clause) -> list[Term]:
    """A test with nothing to pick from: "power over 200 in May?" may want a yes or a no."""
    bare = not clause.had("ask stat by extreme dim") and clause.terms[-1].text == "?"
    of_days = _is_level(query) and not clause.had("dim ask.when ask.which by")
    untested = query.having and (of_days or not query.groups)
    return clause.had("limit test") if bare or untested else []


@_check
def _senseless_count(query: Query, clause: Clause) -> list[Term]:
    if not query.count:
        return []
    of_a_level = _is_level(query) and query.count.by not in _HELD
    senseless = of_a_level or clause.had("ask.amount") or TRANSACTION in query.groups
    return clause.had("stat.count") if senseless else []


@_check
def _senseless_average(query: Query, clause: Clause) -> list[Term]:
    """ "The highest average" is a ranking; "the average at the dearest place" is two questions."""
    cues = clause.had("stat.average stat.median")
    past = "measure costly by.ly dim"
    ranked = any(clause.follows(cue, "extreme by order", past) or cue.says("on") for cue in cues)
    senseless = TRANSACTION in query.groups or (query.rank and not ranked)
    return cues if query.summary and senseless else []


@_check
def _ranked_equals(query: Query, clause: Clause) -> list[Term]:
    """Transactions of exactly one amount have no largest."""
    tests = [test for found in query.filters if isinstance(found, Sized) for test in found.tests]
    exact = any(test.operator == "=" for test in tests)
    return clause.had("extreme") if exact and query.rank and not query.rank.by_date else []


@_check
def _too_many_groups(query: Query, clause: Clause) -> list[Term]:
    twice = len({group.column for group in query.groups}) < len(query.groups)
    return clause.had("by") if twice or (len(query.groups) > 2 and not query.rank) else []


@_check
def _whole_ledger(query: Query, clause: Clause) -> list[Term]:
    """All credits of all time are more likely a word misread, as in "my credit"."""
    narrowed = query.measure.kinds or query.filters or query.groups or query.count
    return [] if narrowed or clause.had("stat.total period") else clause.had("measure")


def _is_level(query: Query) -> bool:
    return query.measure.level and not query.measure.open_items
