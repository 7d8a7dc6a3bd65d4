"""Several figures in one answer: compared, added, or just side by side."""

from itertools import pairwise
from typing import Literal

from msgspec.structs import replace

from beanchain.language.context import Context
from beanchain.language.en import wordings
from beanchain.language.meaning import sides as split
from beanchain.language.meaning.names import FLOWS, GROUPING
from beanchain.language.meaning.queries import read_query
from beanchain.language.meaning.sides import OPPOSING, PAIRED, STATISTICS, slot_of
from beanchain.language.senses import (
    Ask,
    Back,
    Change,
    Compare,
    Cue,
    Extreme,
    Hint,
    Join,
    Mark,
    Noun,
    Previous,
    Role,
    Row,
    Stat,
    Unit,
    Verb,
)
from beanchain.language.terms import Clause, Kind, Term, among, unfit, without
from beanchain.query.dimensions import TRANSACTION
from beanchain.query.measures import Measure
from beanchain.query.tree import AccountFilter, Comparison, Query, Rank, Summary

_CUES: tuple[Kind, ...] = (*OPPOSING, Cue.COMPARISON, Change, Compare, Cue.BETWEEN, Previous)


def read_comparison(terms: list[Term], context: Context) -> Comparison | None:
    clause = Clause(terms)
    if several := _statistics(clause, context):
        return several
    cues = clause.had(*_CUES, Stat.RATIO, Back.ELSEWHERE, Back.REST)
    tabled = clause.had(Stat.PIVOT, Cue.AXIS) and len(clause.had(Noun, Unit)) > 1
    added = not cues and _is_a_sum(clause)
    if tabled or _against_the_average(clause) or not (cues or added or _is_side_by_side(clause)):
        return None
    said = read_sides(clause, context)
    if len(said) < 2:
        return None
    queries = _in_order(said, context)
    rank = queries[0].rank if queries[0].groups not in ((), (TRANSACTION,)) else None
    if rank:
        if not clause.had(Change, Compare):
            unfit(*cues)
        rank = _reversed(rank) if clause.had(Change.DOWN) else rank
        queries = [replace(query, rank=None) for query in queries]
    comparison = Comparison(tuple(replace(query, pivot=False) for query in queries), "side by side")
    if not comparison.shares_rows:
        return comparison
    if winner := _winner(clause):
        return replace(comparison, outcome=winner)
    if added and not queries[0].measure.level:
        return replace(comparison, outcome="sum")
    if len(queries) > 2 or (len({(q.counts, q.measure.level) for q in queries}) > 1 and not cues):
        return comparison
    if clause.had(Stat.RATIO, Join.OVER) or _asks_how_many_times(clause):
        return replace(comparison, sides=tuple(said), outcome="ratio")
    less = clause.had(Compare.LESS) or any(t.value == "<" for t in clause.had(Cue.BOUND))
    at_one_time = len({query.period for query in queries}) == 1
    if minus := clause.had(Join.MINUS):
        if at_one_time and _overlap(*queries):
            unfit(*minus)  # "groceries minus Acme" takes off only the groceries from Acme
        return replace(comparison, sides=tuple(said), outcome="difference")
    return replace(
        comparison,
        outcome="difference" if at_one_time and not less else "change",
        percent=bool(clause.had(Stat.SHARE)),
        sign=None if rank or not queries[0].groups else _direction(clause, said, queries),
        rank=rank,
    )


def _overlap(one: Query, other: Query) -> bool:
    """Whether one figure selects by account and the other by something that cuts across those."""
    ways = [{isinstance(found, AccountFilter) for found in q.filters} for q in (one, other)]
    return one.measure is other.measure and ways in ([{True}, {False}], [{False}, {True}])


def read_sides(clause: Clause, context: Context) -> list[Query]:
    """The queries in the order in which they were said."""
    _here_and_elsewhere(clause)
    split.spell_out_periods(clause, context)
    sides = split.cut(clause)
    if len(sides) < 2:
        return []
    if not clause.had(*_CUES, Stat.RATIO, Extreme) and not split.differ_alike(sides):
        unfit(*sides[1])
    spare = [*clause.had(*_CUES, Stat.SHARE, Stat.RATIO, Cue.FACTOR), *_bare_each(clause)]
    spare += [] if clause.playing(*GROUPING) else clause.had(Stat.BREAKDOWN)
    if _winner(clause):
        if nouns := [t for t in clause.had(Noun) if t.plural and clause.follows(t, Ask.WHICH)]:
            unfit(*nouns)  # "which customers" has a row for each
        spare += clause.had(Extreme, Ask.WHO, Ask.WHERE, Ask.WHICH) + among(
            clause.playing(Role.WHICH), Noun, Unit
        )
    if _asks_how_many_times(clause):
        spare += clause.had(Stat.COUNT, Row.OCCASION)
    queries: list[Query] = []
    for side in split.completed(sides):
        like = queries[0].measure if queries else None
        queries.append(read_query(without(side, spare), context, like))
    if len({query.measure for query in queries}) > 2 and not clause.had(Join.AND):
        unfit(*clause.had(*_CUES) or sides[1])  # three unlike figures, and no list of them
    if factors := clause.had(Cue.FACTOR):  # "twice as much as"
        if len(factors) > 1 or len(queries) > 2 or not context.claim:
            unfit(*factors)
        queries[1] = replace(queries[1], times=factors[0].number or queries[1].times)
    if clause.had(Change.UP, Change.DOWN) and clause.had(Noun.HOLDING) and clause.had(Ask.AMOUNT):
        if queries[0].measure is Measure.BALANCE and not clause.had(Cue.UNITS, Verb):
            unfit(*clause.had(Change))  # investments grow in value, and a balance counts units
    if len({query.period for query in queries}) == 1:
        if trends := clause.had(Change.UP, Change.DOWN):
            unfit(*trends)  # only time makes things rise or fall
    spans = {(context.days(q.period or "today"), replace(q, period=None)) for q in queries}
    if len(spans) < len(queries):
        unfit(*(clause.had(*_CUES) or sides[1]))
    return queries


def _statistics(clause: Clause, context: Context) -> Comparison | None:
    """ "The total and the average", "the lowest and the highest"."""
    _second_question_as_a_total(clause)
    cues = clause.had(*STATISTICS)
    joined = [
        (first, second)
        for first, second in pairwise(cues)
        if first.sense is not second.sense
        and among(
            [t for t in clause.later(first) if t in clause.earlier(second)], Join.AND, Mark.PAUSE
        )
    ]
    listed = len(joined) == len(cues) - 1 > 0 and clause.had(Join.AND)
    gap = clause.had(Change.ANY, Cue.BETWEEN) if len(cues) == 2 else []
    others = without(clause.had(Ask.WHICH, Ask.WHO, Ask.WHERE, Cue.NUMBER, *_CUES), gap)
    if not listed or others:
        return None
    if (
        clause.had(Extreme)
        and among(clause.playing(Role.RANKED), Noun)
        and len(clause.had(Extreme)) < 2
    ):
        return None
    sides = split.completed(split.cut(clause, STATISTICS), STATISTICS)
    queries = [_one_figure(read_query(_unranked(without(side, gap)), context)) for side in sides]
    return Comparison(tuple(queries), "difference" if gap else "side by side")


def _second_question_as_a_total(clause: Clause) -> None:
    """ "How many times, and what did it cost?" asks for a count and a total."""
    counts = [
        cue for cue in clause.had(Stat.COUNT) if not cue.prep and not clause.beside(cue, Extreme)
    ]
    asks = [
        t
        for t in clause.had(Ask.AMOUNT, Ask.WHAT)
        if clause.follows(t, Join.AND) or (counts and clause.follows(counts[0], Join.AND))
    ]
    if len(counts) == 1 and asks and not clause.had(Extreme, Stat.AVERAGE, Ask.WHICH, Ask.WHO):
        if asks[0].is_a(Ask.AMOUNT) or not clause.had(Stat.TOTAL):
            for total in clause.had(Stat.TOTAL):
                clause.remove(total)
            clause.swap(asks[0], asks[0].meaning(Stat.TOTAL))


def _here_and_elsewhere(clause: Clause) -> None:
    """ "At X and elsewhere" is two figures: at X, and not at X."""
    names = clause.had(Cue.NAME)
    for cue in clause.had(Back.ELSEWHERE, Back.REST):
        joint = clause.follows(cue, Join.AND, Join.OR, *OPPOSING)
        earlier = [
            t
            for t in names
            if t.start < cue.start and (cue.is_a(Back.REST) or slot_of(t) == "payee")
        ]
        if joint and earlier and clause.precedes(earlier[-1], joint.sense, Verb):
            others = replace(cue.meaning(Cue.NOT), inner=(earlier[-1],), role=Role.OTHERS)
            clause.swap(cue, others)
            if joint.is_a(Join.AND):
                clause.swap(joint, joint.meaning(Cue.VERSUS))


def _unranked(side: list[Term]) -> list[Term]:
    """The noun that one side ranks or averages is a plain one for the other."""
    if among(side, Extreme):
        return [replace(term, plural=False) if term.role is Role.RANKED else term for term in side]
    return [replace(term, role=None) if term.role is Role.RANKED else term for term in side]


def _one_figure(query: Query) -> Query:
    if query.rank and not query.rank.by_date and query.groups == (TRANSACTION,):
        function: Literal["max", "min"] = "max" if query.rank.end == "highest" else "min"
        return replace(query, rank=None, groups=(), summary=Summary(TRANSACTION, function))
    return query


def _against_the_average(clause: Clause) -> bool:
    cues = clause.had(Stat.AVERAGE)
    before = (
        [t for t in clause.earlier(cues[0]) if t.is_a(Cue.BOUND) or t.phrase != cues[0].phrase]
        if cues
        else []
    )
    return len(cues) == 1 and bool(among(before[-1:], Cue.BOUND, Cue.THAN))


def _asks_how_many_times(clause: Clause) -> bool:
    """ "How many times more"."""
    counts = [cue for cue in clause.had(Stat.COUNT) if cue.says(wordings.OCCASIONS)]
    return any(cue.touches(more) for cue in counts for more in clause.had(Compare))


def _reversed(rank: Rank) -> Rank:
    return replace(rank, end="lowest" if rank.end == "highest" else "highest")


def _direction(
    clause: Clause, said: list[Query], ordered: list[Query]
) -> Literal["positive", "negative"] | None:
    """ "Which categories went up" keeps only those."""
    if not clause.playing(Role.WHICH) and not clause.had(Ask.WHO, Ask.WHERE):
        return None
    if clause.had(Change.UP, Change.DOWN):
        return "positive" if clause.had(Change.UP) else "negative"
    bounds = {term.value for term in clause.had(Cue.BOUND)}
    more, less = (
        clause.had(Compare.MORE) or ">" in bounds,
        clause.had(Compare.LESS) or "<" in bounds,
    )
    if not (more or less):
        return None
    if len({query.period for query in said}) == 1:
        return "positive"  # the smaller side is the one that is taken away
    return "positive" if bool(more) == (said[0] is ordered[1]) else "negative"


def _bare_each(clause: Clause) -> list[Term]:
    return clause.had(Cue.EACH)


def _joins(clause: Clause, terms: list[Term], *joints: Kind) -> bool:
    """Whether such a joint stands between the first and the last of these terms."""
    return len(terms) > 1 and any(
        terms[0].start < t.start < terms[-1].start for t in clause.had(*joints)
    )


def _is_side_by_side(clause: Clause) -> bool:
    """Figures that are listed, and not to be added: "debits and credits", "A and B separately"."""
    measures = clause.had(*PAIRED)
    measures = [term for term in measures if not (term.is_a(Verb.BALANCE) and term.verbal)]
    senses = {Verb.PROFIT if term.is_a(Verb.SAVED) else term.sense for term in measures}
    if len(senses) > 1 and _joins(clause, measures, Join.AND, Join.ALSO):
        return True
    if clause.had(Join.OR) and clause.had(Extreme.MOST, Extreme.LEAST):
        return True
    return bool(_bare_each(clause) and (clause.had(Join) or len(clause.had(Cue.NAME)) > 2))


def _is_a_sum(clause: Clause) -> bool:
    """ "In 2023 and 2024" may want each or their sum, and gets both."""
    if clause.playing(*GROUPING, Role.WHICH) or clause.had(Extreme, Stat.LIST, Stat.SHARE, Ask.WHO):
        return False
    if _joins(clause, clause.had(Cue.PERIOD), Join.AND, Join.ALSO):
        return not clause.had(Stat.AVERAGE, Row.TRANSACTION)
    names = clause.had(Cue.NAME)
    flows = [term for term in names if slot_of(term) == FLOWS]
    if _joins(clause, flows, Join.AND):  # "A at X and B"
        joint = next(t for t in clause.had(Join.AND) if t.start > flows[0].start)
        if any(flows[0].start < t.start < joint.start and t.prep and t not in flows for t in names):
            return True
    for joint in clause.had(Join.AND):  # "Ann's fuel and Bob's fuel"
        before, after = (
            {slot_of(t) for t in among(side, Cue.NAME)}
            for side in (clause.earlier(joint), clause.later(joint))
        )
        twice = among(clause.earlier(joint), Verb.BALANCE) and among(
            clause.later(joint), Verb.BALANCE
        )
        if len(before & after) > 1 or (before & after and twice):
            return True
    both = clause.hinted(Hint.BOTH) or any(term.plural for term in clause.had(Stat.TOTAL))
    listed = _joins(clause, names, Join) and clause.had(Stat.TOTAL)
    return bool(listed and both and not clause.had(Cue.TOGETHER))


def _winner(clause: Clause) -> Literal["", "higher", "lower"]:
    """ "Which cost more, A or B?" asks for one of the sides."""
    if same := clause.had(Compare.EQUAL, Compare.SAME):
        return "" if not clause.had(Ask.WHICH, Ask.WHO, Ask.WHERE) else unfit(*same)
    asks = clause.had(Ask.WHICH, Ask.WHO) and clause.had(Compare) and not clause.playing(Role.WHICH)
    if not (asks or (clause.had(Join.OR) and clause.had(Compare, Extreme))):
        return ""
    return "lower" if clause.had(Compare.LESS, Extreme.LEAST) else "higher"


def _in_order(queries: list[Query], context: Context) -> list[Query]:
    """Periods in order of time; anything else as it was said."""
    if len({query.period for query in queries}) > 1:
        return sorted(queries, key=lambda q: str(context.days(q.period or "through today").end))
    return queries
