"""Cutting a question into the sides of a comparison. What they do not differ in, they share."""

import re
from collections.abc import Hashable
from itertools import pairwise

from msgspec.structs import replace

from beanchain.language.context import Context
from beanchain.language.en import periods as english
from beanchain.language.en import wordings
from beanchain.language.meaning.names import FLOWS, GROUPING, account_kinds, best_links, is_vague
from beanchain.language.meaning.times import dated, ends_of, join_years
from beanchain.language.senses import (
    Back,
    Change,
    Compare,
    Cue,
    Extreme,
    Join,
    Mark,
    Prep,
    Previous,
    Role,
    Stat,
    State,
    Verb,
)
from beanchain.language.terms import Clause, Kind, Term, among, unfit, without

PAIRED: tuple[Kind, ...] = (
    Verb.SPENT, Verb.EARNED, Verb.DEBITS, Verb.CREDITS, Verb.PROFIT, Verb.INFLOW, Verb.OUTFLOW,
    Verb.OWED, Verb.RECEIVABLE, Verb.WORTH, Verb.COST_BASIS, Verb.SAVED, Verb.NET_WORTH,
    Verb.REFUNDS, Verb.TAKE_HOME, Verb.BALANCE,
)  # fmt: skip
STATISTICS: tuple[Kind, ...] = (Stat.TOTAL, Stat.COUNT, Stat.AVERAGE, Stat.MEDIAN, Extreme)
OPPOSING: tuple[Kind, ...] = (Cue.VERSUS, Cue.THAN, Cue.BOUND, Join.MINUS, Join.OVER)
_RECENT = ("this year", "last month")
Sides = list[list[Term]]


def slot_of(term: Term) -> Hashable:
    """Terms of one slot can stand against each other. None is for those that cannot."""
    if term.is_a(Cue.NAME):
        if kinds := account_kinds(term):
            return FLOWS if kinds & set(FLOWS) else "holding"
        sorts = {link.sort for link in best_links(term)}
        return "payee" if sorts <= {"payee", "narration"} else min(sorts)
    if term.role is Role.OTHERS:
        return slot_of(term.inner[0])
    if term.is_a(Cue.PERIOD, Cue.DAYS, Cue.FILTER):
        return term.sense
    if term.is_a(State.PENDING, State.CLEARED):
        return State
    return Verb if term.is_a(*PAIRED) else None


def _value(term: Term) -> Hashable:
    if term.is_a(Cue.NAME, Cue.FILTER):
        return term.words
    return Verb.PROFIT if term.is_a(Verb.SAVED) else (term.sense, term.value.lower())


def spell_out_periods(clause: Clause, context: Context) -> None:
    """Make two periods of "from Q1 to Q2", and of "Q1 against a year earlier"."""
    for cue in clause.had(Back.PERIOD):  # "the same quarter of 2023"
        first, year = clause.first(Cue.PERIOD), clause.precedes(cue, Cue.PERIOD)
        if first and year and (days := context.days(year.value)).unit == "year" and days.start:
            if (back := (context.days(first.value).start or days.start).year - days.start.year) > 0:
                opposed = clause.follows(cue, *OPPOSING, Join)
                clause.swap(cue, *([] if opposed else [cue.meaning(Cue.VERSUS)]))
                clause.swap(year, dated(year, f"{first.value}, {back} years earlier", context))
    for term in clause.had(Cue.PERIOD)[1:]:  # "Q2 against the preceding quarter"
        if re.search(english.THE_ONE_BEFORE, term.value, re.I):
            clause.swap(term, term.meaning(Previous.PERIOD))
    periods = clause.had(Cue.PERIOD)
    for cue in clause.had(Previous):
        named = len(periods) > 1 or (periods and ends_of(periods[0], context))
        if cue.is_a(Previous.YEAR) and named:
            clause.swap(cue, cue.meaning(Change.ANY))
        elif len(periods) == 1:
            earlier = dated(cue, moved_back(periods[0].value, cue), context)
            opposed = clause.follows(cue, *OPPOSING, Join)
            clause.swap(cue, *([] if opposed else [cue.meaning(Cue.VERSUS)]), earlier)
        else:
            unfit(cue)
    if not clause.had(Cue.PERIOD) and (change := clause.first(Change.UP, Change.DOWN)):
        if not clause.playing(*GROUPING) and not clause.had(*OPPOSING, Cue.LIMIT):
            phrase = _RECENT[
                context.settle(change.text, [f"{p}, against the one before" for p in _RECENT])
            ]
            clause.swap(change, change, change.meaning(Cue.PERIOD, phrase))
    if len(periods := clause.had(Cue.PERIOD)) == 1:
        _second_period(clause, periods[0], context)
    periods = clause.had(Cue.PERIOD)
    years = [term for term in periods if context.days(term.value).unit == "year"]
    if len(years) != 1 or len(periods) > 2 or len(clause.had(Cue.NAME)) > 1:
        join_years(clause, context)


def moved_back(phrase: str, cue: Term) -> str:
    grain = next((grain for grain in wordings.GRAINS if grain in cue.words), "period")
    return f"{phrase}, {'a year' if cue.is_a(Previous.YEAR) else f'one {grain}'} earlier"


def _second_period(clause: Clause, period: Term, context: Context) -> None:
    versus, days = period.meaning(Cue.VERSUS), context.days(period.value)
    names = clause.had(Cue.NAME)
    changes = clause.had(Change, Compare.EQUAL) or (clause.had(Cue.COMPARISON) and len(names) < 2)
    in_rows = clause.playing(Role.LY, Role.EACH) or clause.had(Stat.TREND)
    opposed = (
        None if among(clause.later(period), Cue.NAME, Verb) else clause.follows(period, *OPPOSING)
    )
    if changes and not in_rows and (ends := ends_of(period, context)):
        clause.swap(period, ends[0], versus, ends[1])
    elif clause.had(*OPPOSING) and (now := clause.first(Cue.NOW)) and opposed:
        clause.swap(now, dated(now, english.TODAY, context))
    elif opposed and (last := re.fullmatch(english.THE_LAST_ONE, period.value, re.I)):
        # "More than last year" sets this year so far against all of it, or against as much of it.
        now = period.meaning(Cue.PERIOD, f"this {last[1]}")
        if context.settle(
            period.text, [f"all of {period.value}", f"{period.value} up to the same day"]
        ):
            clause.swap(period, dated(period, f"{now.value}, one period earlier", context))
        clause.swap(opposed, replace(now, start=opposed.start), opposed)
    elif (
        clause.had(Change)
        and clause.had(Verb.NET_WORTH, Verb.WORTH, Verb.OWED, Verb.BALANCE)
        and not in_rows
    ):
        inner = period.value.lower().removeprefix("since ")  # what it was before, against the end
        if context.days(inner).unit and not clause.playing(Role.BY):
            before = dated(period.meaning(Cue.PERIOD), f"before {inner}", context)
            clause.swap(period, before, versus, period)
    elif clause.had(Change.UP, Change.DOWN) and days.unit and not in_rows:
        if not clause.had(*OPPOSING) and period.prep not in (Prep.FROM, Prep.ON):
            before = dated(
                period.meaning(Cue.PERIOD), f"{period.value}, one period earlier", context
            )
            context.note(f"{period.text} is set against the period before it")
            clause.swap(period, before, versus, period)


def cut(clause: Clause, kinds: tuple[Kind, ...] = ()) -> Sides:
    """The sides, at the words that oppose them, else between the terms that differ."""
    terms = clause.terms
    cuts = [] if kinds else among(terms[1:-1], *OPPOSING)
    opposed = _cut_at(terms, cuts)
    if opposed and differ_alike(opposed):
        return opposed
    # "This against that: income and expenses" names its sides only afterwards.
    explained = opposed and among(terms, Cue.VERSUS) and among(opposed[-1], Mark.PAUSE)
    for values in [among(terms, *kinds)] if kinds else _differing(terms):
        listed = _cut_at(terms, _between(terms, values))
        if listed and (not opposed or (differ_alike(listed) and explained)):
            return listed
    return opposed


def _cut_at(terms: list[Term], cuts: list[Term]) -> Sides:
    if not cuts:
        return []
    edges = [0, *(terms.index(term) for term in cuts), len(terms)]
    return [
        terms[first + (first > 0 and terms[first].is_a(Join, Mark, *OPPOSING)) : last]
        for first, last in pairwise(edges)
    ]


def _differing(terms: list[Term]) -> Sides:
    """For each slot that has several values, one term for each. Periods come first."""
    slots: dict[Hashable, dict[Hashable, Term]] = {Cue.PERIOD: {}}
    for term in sorted(terms, key=lambda term: term.is_a(Verb)):
        if slot := slot_of(term):
            slots.setdefault(slot, {}).setdefault(_value(term), term)
    found = [list(values.values()) for values in slots.values() if len(values) > 1]
    unlike = [t for t in terms if t.is_a(Cue.NAME, *PAIRED) and not is_vague(t)]
    named = among(unlike, Cue.NAME)
    return [
        *found,
        *([named] if len(named) == 2 else [unlike] if len(unlike) == 2 and named else []),
    ]


def _between(terms: list[Term], values: list[Term]) -> list[Term]:
    cuts = []
    for first, second in pairwise(values):
        between = terms[terms.index(first) + 1 : terms.index(second)]
        if joints := among(between, Join) or among(between, Mark.PAUSE, Cue.COMPARISON):
            cuts.append(joints[-1])
        elif beside := [t for t in between if t.prep is Prep.WITH and t.phrase != first.phrase]:
            cuts.append(beside[0])
        elif (
            second.prep in (Prep.WITH, Prep.TO, Prep.FROM, Prep.ON)
            and first.phrase != second.phrase
        ):
            cuts.append(next(term for term in terms if term.phrase == second.phrase))
        elif second.is_a(Cue.PERIOD) and among(terms, Change, Compare):
            cuts.append(second)
    return cuts


def completed(sides: Sides, own_kinds: tuple[Kind, ...] = ()) -> Sides:
    """Each side with what it shares of the others, in the order in which it was all said."""
    own = [among(side, *own_kinds) for side in sides] if own_kinds else _own(sides)
    if not all(own):
        unfit(*(term for side in sides for term in side[:1]))
    everything = [term for side in sides for term in side]
    return [
        without(everything, (t for other in own if other is not mine for t in other))
        for mine in own
    ]


def differ_alike(sides: Sides) -> set[Hashable]:
    """The slots in which every side has something, and not all the same."""
    values = [{(slot_of(t), _value(t)) for t in side if slot_of(t)} for side in sides]
    common = set.intersection(*({slot for slot, _ in side} for side in values))
    return {
        slot
        for slot in common
        if len({frozenset(v for s, v in side if s == slot) for side in values}) > 1
    }


def _own(sides: Sides) -> Sides:
    differing = differ_alike(sides)
    own = [[term for term in side if slot_of(term) in differing] for side in sides]
    if differing == {Verb}:  # "spent on A against earned from B", and "income against rent paid"
        named = [among(side, Cue.NAME) for side in sides]
        apart = all(named)
        return [
            mine + [t for t in its if apart or _belongs_to_one(t, mine)]
            for mine, its in zip(own, named, strict=True)
        ]
    if not differing:  # "rent against income"
        if vague := [term for side in sides for term in side if is_vague(term)]:
            unfit(*vague)
        if one_sided := [t for t in among(sides[-1], Stat.AVERAGE) if not among(sides[0], Stat)]:
            unfit(*one_sided)
        nearest = [
            among(sides[0], Cue.NAME, Verb)[-1:],
            *(among(s, Cue.NAME, Verb)[:1] for s in sides[1:]),
        ]
        return [
            [t for t in among(side, Cue.NAME, Verb) if any(t.phrase == n.phrase for n in near)]
            for side, near in zip(sides, nearest, strict=True)
        ]
    if Cue.PERIOD not in differing:
        for mine, side in zip(own[:-1], sides, strict=False):  # "A at X against B"
            mine += [
                t
                for t in among(side[side.index(mine[-1]) :], Cue.NAME)
                if t not in mine and t.prep is Prep.AT
            ]
    return own


def _belongs_to_one(name: Term, verbs: list[Term]) -> bool:
    return slot_of(name) == FLOWS and not verbs[0].is_a(Verb.DEBITS, Verb.CREDITS)
