"""Words that join, compare or narrow, whose job the rest of the sentence decides."""

from dataclasses import replace as changed

from msgspec.structs import replace

from beanchain.books.naming import is_under
from beanchain.books.vocabulary import names
from beanchain.errors import Declined
from beanchain.language.context import Context
from beanchain.language.en import wordings
from beanchain.language.en.spelling import PAST
from beanchain.language.linking.link import Fit, Link
from beanchain.language.meaning.compounds import combine_names
from beanchain.language.meaning.names import account_kinds, best_links
from beanchain.language.meaning.preparing.nouns import kind_of_purchase
from beanchain.language.meaning.preparing.settling import refuse, settles
from beanchain.language.senses import (
    Ask,
    Bank,
    Beyond,
    Change,
    Compare,
    Cue,
    Extreme,
    Hint,
    Join,
    Mark,
    Noun,
    Prep,
    Previous,
    Role,
    Row,
    Since,
    Stat,
    State,
    Unit,
    Verb,
)
from beanchain.language.terms import Clause, Term, Unfit, among, unfit
from beanchain.query.text import filter_text
from beanchain.query.tree import Numbered, Place


@settles(Beyond)
def _beyond_a_ledger(clause: Clause, term: Term, context: Context) -> None:
    if not (term.is_a(Beyond.FUTURE) and clause.had(State.FUTURE)):
        raise refuse(term)
    clause.remove(term)


@settles(Cue.PARTICLE)
def _particle(clause: Clause, term: Term, context: Context) -> None:
    """ "Down" is a part of "break it down", and of nothing else."""
    taken = any(verb.value == term.value for verb in among(clause.earlier(term), Cue.TAKES))
    verb = clause.follows(term, Cue.NAME)  # "filled up"
    moved = clause.had(Verb.TRANSFER, Verb.OUTFLOW, Verb.REFUNDS) or {Prep.FROM, Prep.TO} <= {
        other.prep for other in clause.had(Cue.NAME)
    }
    if not (taken or (verb and verb.text.endswith(PAST)) or (moved and term.value == "back")):
        unfit(term)
    clause.remove(term)


@settles(Cue.TAKES)
def _verb_with_a_particle(clause: Clause, term: Term, context: Context) -> None:
    clause.remove(term)


@settles(Cue.NOT, Cue.INCLUDING)
def _inner_terms(clause: Clause, term: Term, context: Context) -> None:
    inner = Clause(term.inner)
    for part in inner.had(Cue.TEXT, Cue.NUMBERED):
        (_searched if part.is_a(Cue.TEXT) else _numbered)(inner, part, context)
    for part in inner.hinted(Hint.SPECIFIC):
        kind_of_purchase(inner, part, context)
    combine_names(inner, context)
    clause.swap(term, replace(term, inner=tuple(inner.terms)))


@settles(Cue.TEXT)
def _searched(clause: Clause, term: Term, context: Context) -> None:
    places: dict[str, list[Place]] = {
        "anywhere": ["payee or narration"], "narration": ["narration", "payee"], "payee": ["payee"],
    }  # fmt: skip
    for place in places[term.value]:
        if found := context.linker.containing(term.text.lower(), place):
            link = changed(found, fit=Fit.SPELLED_OUT, exact=True)
            return clause.swap(term, replace(term, sense=Cue.NAME, links=(link,), value=""))
    raise Declined(f'No transaction mentions "{term.text}".', "Check its spelling.")


@settles(Cue.NUMBERED)
def _numbered(clause: Clause, term: Term, context: Context) -> None:
    digits = [number.text for number in term.inner]
    if len(digits) > 1 and (digits[0] >= digits[1] or len(digits[0]) != len(digits[1])):
        unfit(term)
    accounts, numbered = context.linker.accounts, Numbered(*digits)
    if len(digits) > 1 and digits[1] in accounts.numbers:
        if clause.had(Verb.TRANSFER) or (term.prep is Prep.FROM and not clause.had(Noun.ACCOUNT)):
            unfit(term)  # money moved from the one to the other
    label = filter_text(numbered).removeprefix("in ")
    taken = (found for number, found in accounts.numbers.items() if numbered.takes(number))
    kinds = {accounts.kinds[name] for found in taken for name in found}
    if not kinds:
        raise Unfit(f"There are no {label}.", "See the accounts with: beanchain schema")
    kind = kinds.pop() if len(kinds) == 1 else ""
    link = Link("account", numbered, Fit.SPELLED_OUT, label, kind, exact=True)
    clause.swap(term, replace(term, sense=Cue.NAME, links=(link,), inner=()))


@settles(Cue.LIMIT)
def _more_than(clause: Clause, term: Term, context: Context) -> None:
    """ "More on food than 500"."""
    if term.value == "than":
        more = among(clause.earlier(term), Compare.MORE, Compare.LESS) or unfit(term)
        clause.remove(more[-1])
        clause.swap(term, replace(term, value=">" if more[-1].is_a(Compare.MORE) else "<"))


@settles(Cue.ROUGHLY)
def _roughly(clause: Clause, term: Term, context: Context) -> None:
    """An exact figure answers "roughly how much". Nothing says how near "about 500" is."""
    if among(clause.later(term)[:2], Cue.NUMBER, Cue.LIMIT, Cue.FACTOR, Compare, Cue.PERIOD):
        if not among(clause.earlier(term), Ask.AMOUNT, Ask.WHAT):
            unfit(term)
    clause.remove(term)


@settles(Compare.MORE, Compare.LESS)
def _more_of_two(clause: Clause, term: Term, context: Context) -> None:
    """With nothing to compare to, "the card that we spent more on" is a ranking."""
    compares = clause.had(Cue.THAN, Cue.BOUND, Join.OR, Cue.VERSUS, Change, Previous)
    periods = among(clause.later(term), Cue.PERIOD)
    listed = len(periods) > 1 and not among(clause.later(term), Mark.PAUSE)
    if not compares and not listed and not clause.follows(term, Ask.AMOUNT):
        nouns = among(clause.earlier(term), Noun, Unit, Cue.NAME, Ask.WHO, Ask.WHERE)
        if any(t.definite or t.role is Role.WHICH or t.is_a(Ask) for t in nouns):
            clause.swap(
                term, term.meaning(Extreme.MOST if term.is_a(Compare.MORE) else Extreme.LEAST)
            )


@settles(Cue.BETWEEN)
def _between_them(clause: Clause, term: Term, context: Context) -> None:
    """What we have "between A and B" is what the two have together."""
    if not clause.had(Change, Compare, Cue.COMPARISON, Stat.RATIO, Stat.SHARE, Verb.MOVEMENT, Bank):
        if clause.had(Verb.TRANSFER) or not among(clause.later(term), Join.AND):
            unfit(term)
        clause.swap(term, term.meaning(Cue.EACH if clause.had(Stat.BREAKDOWN) else Cue.TOGETHER))


@settles(Cue.ONLY)
def _only_the_figure(clause: Clause, term: Term, context: Context) -> None:
    """ "Totals only" and "only what we spent" say what to show, and an answer shows no more."""
    exactly = any(limit.value == "=" for limit in among(clause.later(term), Cue.LIMIT))
    if exactly or clause.follows(term, Stat.TOTAL) or clause.precedes(term, Ask.WHAT, Stat.TOTAL):
        clause.remove(term)


@settles(Cue.GLOSSED)
def _glossed(clause: Clause, term: Term, context: Context) -> None:
    context.note(f"{term.text} = what follows it in brackets")
    clause.remove(term)


@settles(Change.UP, Change.DOWN)
def _a_second_direction(clause: Clause, term: Term, context: Context) -> None:
    """A bare "up" beside "change" or "more" is no part of either."""
    if term.says(wordings.BARE_DIRECTION) and len(clause.had(Change, Compare)) > 1:
        unfit(term)


@settles(Extreme, Compare)
def _most_of_many(clause: Clause, term: Term, context: Context) -> None:
    """ "The most visits" and "fewer purchases" count them."""
    if Hint.OF_MANY not in term.hints or clause.had(Stat.COUNT):
        return
    later = [t for t in clause.later(term) if t.start > term.start][:3]
    nouns = [t for t in later if t.phrase == later[0].phrase and t.is_a(Row) and t.plural]
    if nouns and term.touches(later[0]) and not clause.had(Ask.AMOUNT) and not among(later, Prep):
        clause.swap(term, term, replace(term.meaning(Stat.COUNT), prep=term.prep))


@settles(Join.AND)
def _the_same_question_again(clause: Clause, term: Term, context: Context) -> None:
    """ "What is in A and what is in B?" asks for each."""
    ask, first = clause.precedes(term, Ask.WHAT, Ask.AMOUNT), clause.follows(term, Cue.NAME)
    second = ask and clause.precedes(ask, Cue.NAME)
    if ask and first and second and first.prep and first.prep is second.prep:
        if len(clause.had(Cue.NAME)) == 2 and clause.terms[0].sense is ask.sense:
            clause.remove(ask)
            clause.swap(second, second, ask.meaning(Cue.EACH))


@settles(Since.BEFORE)
def _before_a_cost(clause: Clause, term: Term, context: Context) -> None:
    """ "Profit before depreciation" leaves that out."""
    name = clause.precedes(term, Cue.NAME)
    if name and clause.had(Verb.PROFIT) and account_kinds(name) == {"expenses"}:
        if not name.definite and not clause.beside(name, Row, Extreme):
            clause.remove(name)
            clause.swap(term, replace(name.meaning(Cue.NOT), inner=(name,)))


@settles(Cue.NAME)
def _with_a_part(clause: Clause, term: Term, context: Context) -> None:
    """ "Net worth with the house" includes the house, as "food with coffee" does coffee."""
    if clause.beside(term, Extreme, Compare, Verb, Stat, Row, Cue.ANY):  # "with the most repairs"
        return
    own = [link.label for link in best_links(term) if link.sort == "account"]
    wholes = [k.label for name in among(clause.earlier(term), Cue.NAME) for k in best_links(name)]
    inside = any(name != whole and is_under(name, whole) for name in own for whole in wholes)
    spending = [verb for verb in clause.had(Verb.SPENT) if wholes or not verb.verbal]
    a_cost = account_kinds(term) == {"expenses"} and not names().listed("vendors", *term.words)
    inside = inside or bool(spending and a_cost)  # but spending "with the vet" is the vet's
    if term.prep is Prep.WITH and own and (inside or clause.had(Verb.NET_WORTH)):
        clause.swap(term, replace(term.meaning(Cue.INCLUDING), inner=(replace(term, prep=None),)))
