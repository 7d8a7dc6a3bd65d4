"""Does the query have the shape that was asked for: one sum, rows, a count or a ranking?"""

from beanchain.language.meaning.doubts.register import check, is_level
from beanchain.language.meaning.names import GROUPING
from beanchain.language.senses import (
    Ask,
    Back,
    Cue,
    Extreme,
    Hint,
    Join,
    Mark,
    Order,
    Prep,
    Role,
    Row,
    Sign,
    Stat,
    Unit,
    Verb,
)
from beanchain.language.terms import NOUNS, Clause, Term, among
from beanchain.query.dimensions import TRANSACTION, By
from beanchain.query.tree import (
    Query,
    Sized,
)

_HELD = (By.ACCOUNT, By.HOLDING, By.DAY, By.MONTH)  # what can be counted of a balance


@check
def _unanswered_which(query: Query, clause: Clause) -> list[Term]:
    """ "Which" is not answered by one sum."""
    if query.groups or query.tally or clause.had(Cue.FILTER):
        return []
    return [
        term
        for term in clause.had(Ask.WHICH)
        if not clause.precedes(term, Verb.WORTH, Verb.BALANCE)
    ]


@check
def _unanswered_when(query: Query, clause: Clause) -> list[Term]:
    """Nor is "when" answered by an average that no word asks for."""
    unasked = query.summary and not clause.had(Stat, Extreme)
    return clause.had(Ask.WHEN) if unasked and not query.groups else []


@check
def _two_questions(query: Query, clause: Clause) -> list[Term]:
    """A ranking, and then a question about "it" that was not read as an outer one."""
    cues = clause.had(Extreme)
    later = clause.later(cues[-1]) if cues and query.rank else []
    pronouns = among(later, Back.THING)
    if among(later, Ask, Stat.COUNT) and among(later, Cue.PERIOD, Cue.NAME, Cue.EVER, Cue.TOGETHER):
        asked = among(later, Ask, Stat.COUNT)[0]
        if (
            asked.phrase != cues[-1].phrase
            and asked.prep is None
            and clause.follows(asked, Mark, Join)
        ):
            return among(clause.later(asked), Cue.PERIOD, Cue.NAME, Cue.EVER, Cue.TOGETHER)
    return pronouns if len(clause.had(Cue.PERIOD)) > 1 else []


@check
def _rows_for_a_sum(query: Query, clause: Clause) -> list[Term]:
    """ "How much did …" wants one sum, unless something asks for more."""
    more = clause.had(Stat.BREAKDOWN, Stat.TREND, Extreme, Order, Stat.LIST, Stat.PIVOT, Cue.EACH)
    more += clause.had(Ask.WHICH, Ask.WHEN, Ask.WHERE, Ask.WHO) + clause.playing(*GROUPING)
    more += [term for term in clause.terms if term.prep is Prep.BY]
    return [] if more or not query.groups else among(clause.terms[:1], Ask.AMOUNT)


@check
def _maybe_a_claim(query: Query, clause: Clause) -> list[Term]:
    """A test with nothing to pick from: "power over 200 in May?" may want a yes or a no."""
    bare = not clause.had(Ask, Stat, Extreme, *NOUNS) and clause.terms[-1].is_a(Mark.QUESTION)
    of_days = is_level(query) and not clause.had(*NOUNS, Ask.WHEN, Ask.WHICH)
    untested = query.having and (of_days or not query.groups)
    return clause.had(Cue.LIMIT, Sign) if bare or untested else []


@check
def _senseless_count(query: Query, clause: Clause) -> list[Term]:
    if not query.count:
        return []
    of_a_level = is_level(query) and query.count.by not in _HELD
    senseless = of_a_level or clause.had(Ask.AMOUNT) or TRANSACTION in query.groups
    return clause.had(Stat.COUNT) if senseless else []


@check
def _senseless_average(query: Query, clause: Clause) -> list[Term]:
    """ "The highest average" is a ranking; "the average at the dearest place" is two questions."""
    cues = clause.had(Stat.AVERAGE, Stat.MEDIAN)
    ranked = any(
        clause.beside(cue, Extreme) or cue.prep is Prep.BY or len(cue.words) > 1 for cue in cues
    )
    senseless = TRANSACTION in query.groups or (query.rank and not ranked)
    return cues if query.summary and senseless else []


@check
def _two_statistics(query: Query, clause: Clause) -> list[Term]:
    """ "The total and the average" are two figures."""
    joined = [
        joint
        for joint in clause.had(Join.AND)
        if clause.follows(joint, Stat.TOTAL, Stat.COUNT, Stat.AVERAGE, Extreme)
        or (clause.precedes(joint, Stat.TOTAL, Stat.COUNT, Stat.AVERAGE) and not query.groups)
    ]
    several = {term.sense for term in clause.had(Stat.TOTAL, Stat.COUNT, Stat.AVERAGE, Extreme)}
    return joined if len(several) > 1 or (query.count and clause.had(Ask.AMOUNT)) else []


@check
def _ranked_equals(query: Query, clause: Clause) -> list[Term]:
    """Transactions of exactly one amount have no largest."""
    tests = [test for found in query.filters if isinstance(found, Sized) for test in found.tests]
    exact = any(test.operator == "=" for test in tests)
    return clause.had(Extreme) if exact and query.rank and not query.rank.by_date else []


@check
def _too_many_groups(query: Query, clause: Clause) -> list[Term]:
    twice = len({group.column for group in query.groups}) < len(query.groups)
    return clause.had(*NOUNS) if twice or (len(query.groups) > 2 and not query.rank) else []


@check
def _a_multiple_of_rows(query: Query, clause: Clause) -> list[Term]:
    """Half of a sum is a figure. Half of a count or of a list is more likely something else."""
    return clause.had(Cue.FACTOR) if query.counts or query.groups else []


@check
def _count_beside_a_ranking(query: Query, clause: Clause) -> list[Term]:
    """ "How many visits did the dearest shop have" does not rank by the number of visits."""
    cues = clause.had(Stat.COUNT) if query.rank and query.count else []
    return [c for c in cues if not (clause.beside(c, Extreme) or c.prep or clause.had(Order))]


@check
def _heads_counted(query: Query, clause: Clause) -> list[Term]:
    return clause.hinted(Hint.HEADS) if query.count and not clause.had(Verb) else []


@check
def _a_second_sum(query: Query, clause: Clause) -> list[Term]:
    """ "What did we spend, and how much of it on food?" asks for two figures."""
    asks = clause.had(Ask.AMOUNT, Ask.WHAT)
    if query.groups or len(asks) < 2 or not clause.follows(asks[-1], Join.AND):
        return []
    return among(clause.later(asks[-1]), Cue.NAME, Cue.NOT, Cue.LIMIT, Verb)


@check
def _entries_not_listed(query: Query, clause: Clause) -> list[Term]:
    """ "List the entries" is not answered by a row for each account."""
    listed = [t for t in clause.had(Row.TRANSACTION) if t.plural and clause.follows(t, Stat.LIST)]
    asked = any(noun.role in GROUPING for noun in clause.had(*NOUNS))
    return listed if query.groups and TRANSACTION not in query.groups and not asked else []


@check
def _which_in_every(query: Query, clause: Clause) -> list[Term]:
    """ "Which shops did we go to every month" is not answered by a table of all of them."""
    every = [term for term in clause.playing(Role.EVERY) if term.is_a(Unit)]
    return every if clause.had(Ask.WHICH) and not query.rank else []
