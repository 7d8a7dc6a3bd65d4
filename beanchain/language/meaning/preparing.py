"""What only the whole sentence, or the ledger, can settle about a term."""

import re
from collections.abc import Callable
from dataclasses import replace as changed
from datetime import timedelta
from typing import cast

from msgspec.structs import replace

from beanchain.books.vocabulary import names
from beanchain.errors import Declined
from beanchain.language.context import Context
from beanchain.language.en.periods import LAST_DAYS, OPEN_ENDED
from beanchain.language.linking.link import Fit, Link
from beanchain.language.meaning.compounds import combine_names
from beanchain.language.meaning.names import HOLDINGS, account_kinds, best_links
from beanchain.language.meaning.times import ends_of
from beanchain.language.senses import (
    Ask,
    Back,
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
from beanchain.language.terms import Clause, Kind, Term, Terms, Unfit, among, unfit
from beanchain.query.dating import to_its_end
from beanchain.query.text import filter_text
from beanchain.query.tree import Around, Numbered, Place

Settle = Callable[[Clause, Term, Context], None]
_SETTLERS: list[tuple[tuple[Kind, ...], Settle]] = []


def prepared(terms: Terms, context: Context) -> list[Term]:
    clause = Clause(terms)
    for kinds, settle in _SETTLERS:
        for term in clause.had(*kinds):
            if term in clause.terms:
                settle(clause, term, context)
    context.concepts = frozenset().union(*(names().concepts(t.words) for t in clause.had(Cue.NAME)))
    return clause.terms


def _settles(*kinds: Kind) -> Callable[[Settle], Settle]:
    def register(settle: Settle) -> Settle:
        _SETTLERS.append((kinds, settle))
        return settle

    return register


def refuse(term: Term) -> Declined:
    hints = {
        Beyond.SEASON: 'Name the months, as in "June to August".',
        Beyond.EDIT: "Edit the ledger's file, and then ask again.",
    }
    hint = hints.get(cast(Beyond, term.sense), "Ask about what is recorded, by its accounts.")
    return Declined(term.sense.value, hint)


@_settles(Beyond)
def _beyond_a_ledger(clause: Clause, term: Term, context: Context) -> None:
    if not (term.is_a(Beyond.FUTURE) and clause.had(State.FUTURE)):
        raise refuse(term)
    clause.swap(term)


@_settles(Cue.TOPIC)
def _since_an_event(clause: Clause, term: Term, context: Context) -> None:
    if isinstance(term.filter, Around) and (since := clause.follows(term, Since)):
        around = replace(term.filter, relation=since.sense.value)
        clause.swap(since)
        clause.swap(term, replace(term.meaning(Cue.FILTER), filter=around))


@_settles(Cue.TOPIC)
def _a_share_of_the_budget(clause: Clause, term: Term, context: Context) -> None:
    if term.value == "budget" and clause.had(Stat.SHARE):
        if not context.workspace.database.table("budgets").row_count:
            context.note(f'this ledger has no budget, so "{term.text}" is what was spent')
            clause.swap(
                term, *([] if clause.follows(term, Cue.NAME) else [term.meaning(Verb.SPENT)])
            )


@_settles(Cue.PARTICLE)
def _particle(clause: Clause, term: Term, context: Context) -> None:
    """ "Down" is a part of "break it down", and of nothing else."""
    taken = any(verb.value == term.value for verb in among(clause.earlier(term), Cue.TAKES))
    verb = clause.follows(term, Cue.NAME)  # "filled up"
    moved = clause.had(Verb.TRANSFER, Verb.OUTFLOW, Verb.REFUNDS) or {Prep.FROM, Prep.TO} <= {
        other.prep for other in clause.had(Cue.NAME)
    }
    if not (taken or (verb and verb.text.endswith("ed")) or (moved and term.value == "back")):
        unfit(term)
    clause.swap(term)


@_settles(Cue.TAKES)
def _verb_with_a_particle(clause: Clause, term: Term, context: Context) -> None:
    clause.swap(term)


@_settles(Cue.NOT, Cue.INCLUDING)
def _inner_terms(clause: Clause, term: Term, context: Context) -> None:
    inner = Clause(term.inner)
    for part in inner.had(Cue.TEXT, Cue.NUMBERED):
        (_searched if part.is_a(Cue.TEXT) else _numbered)(inner, part, context)
    for part in inner.hinted(Hint.SPECIFIC):
        _kind_of_purchase(inner, part, context)
    combine_names(inner, context)
    clause.swap(term, replace(term, inner=tuple(inner.terms)))


@_settles(Cue.TEXT)
def _searched(clause: Clause, term: Term, context: Context) -> None:
    places: dict[str, list[Place]] = {
        "anywhere": ["payee or narration"], "narration": ["narration", "payee"], "payee": ["payee"],
    }  # fmt: skip
    for place in places[term.value]:
        if found := context.linker.containing(term.text.lower(), place):
            link = changed(found, fit=Fit.SPELLED_OUT, exact=True)
            return clause.swap(term, replace(term, sense=Cue.NAME, links=(link,), value=""))
    raise Declined(f'No transaction mentions "{term.text}".', "Check its spelling.")


@_settles(Cue.NUMBERED)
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


@_settles(Cue.LIMIT)
def _more_than(clause: Clause, term: Term, context: Context) -> None:
    """ "More on food than 500"."""
    if term.value == "than":
        more = among(clause.earlier(term), Compare.MORE, Compare.LESS) or unfit(term)
        clause.swap(more[-1])
        clause.swap(term, replace(term, value=">" if more[-1].is_a(Compare.MORE) else "<"))


@_settles(Verb.REFUNDS)
def _tax_return(clause: Clause, term: Term, context: Context) -> None:
    """Beside sales tax, a return is a form and no refund."""
    taxed = any("=vat" in names().concepts(name.words) for name in clause.had(Cue.NAME))
    if term.words == ("return",) and taxed:
        clause.swap(term, replace(term.meaning(Cue.NET), hints=(Hint.TAX_RETURN,)))


@_settles(Cue.NAME)
def _interest_on_a_debt(clause: Clause, term: Term, context: Context) -> None:
    """Beside a loan or a card, interest is an expense."""
    debts = [name for name in clause.had(Cue.NAME) if account_kinds(name) == {"liabilities"}]
    costs = [link for link in term.links if link.kind != "income"]
    if "=interest" in names().concepts(term.words) and costs and debts:
        clause.swap(term, term.linked(costs))


@_settles(Verb.PAID)
def _customers_buying(clause: Clause, term: Term, context: Context) -> None:
    """What customers buy from us is our income."""
    buyers = [noun for noun in clause.hinted(Hint.CUSTOMER) if noun.start < term.start]
    if Hint.BUYING in term.hints and term.verbal and any(not noun.prep for noun in buyers):
        clause.swap(term, term.meaning(Verb.EARNED))
        for from_us in (t for t in clause.had(Verb.SPENT) if t.words[0] == "from"):
            clause.swap(from_us)


@_settles(Verb.PAID)
def _paid_in(clause: Clause, term: Term, context: Context) -> None:
    """An "in" that governs nothing is a part of the verb: "savings: what did we pay in?"."""
    held = any(account_kinds(name) == {"assets"} for name in clause.had(Cue.NAME))
    particle, period = clause.precedes(term, Prep.IN), clause.precedes(term, Cue.PERIOD)
    in_since = period and period.prep is Prep.IN and re.match(OPEN_ENDED, period.value, re.I)
    if held and (particle or in_since):
        if particle:
            clause.swap(particle)
        clause.swap(term, term.meaning(Verb.INFLOW))


@_settles(Verb.SPENT)
def _invoices_from_us(clause: Clause, term: Term, context: Context) -> None:
    if term.words[0] == "from" and clause.follows(term, Row.INVOICE, Row.BILL):
        clause.swap(term, term.meaning(Verb.INVOICED))


@_settles(Verb.SPENT)
def _through_an_account(clause: Clause, term: Term, context: Context) -> None:
    """We go through money. What goes through a bank account moves in it, either way."""
    name = clause.precedes(term, Cue.NAME)
    if term.words[-1:] == ("through",) and name and account_kinds(name) == {"assets"}:
        if clause.follows(term, Ask.WHAT, Cue.RELATIVE, Cue.EVERYTHING):
            clause.swap(term, term.meaning(Verb.MOVEMENT), term.meaning(Stat.LIST))


@_settles(Extreme.EARLIEST, Cue.PERIOD)
def _some_days_of(clause: Clause, term: Term, context: Context) -> None:
    """ "The first 10 days of May" is one period, and so is "the last 10 days of May"."""
    parts, count = [term], 0
    if last_days := re.fullmatch(LAST_DAYS, term.value, re.I):
        count = int(last_days[1])
    elif term.is_a(Extreme.EARLIEST) and (number := clause.precedes(term, Cue.NUMBER)):
        if unit := clause.precedes(number, Unit.DAY):
            parts, count = [term, number, unit], int(number.number or 0)
    period = clause.precedes(parts[-1], Cue.PERIOD)
    if not (count and period and period.prep is Prep.OF):
        return
    whole = context.days(to_its_end(period.value, context.calendar))
    if not whole.start or not whole.end or count > (whole.end - whole.start).days:
        unfit(term)
    length = timedelta(count - 1)
    start = whole.end - length if last_days else whole.start
    for part in parts:
        clause.swap(part)
    clause.swap(period, replace(period, value=f"{start} to {start + length}"))


@_settles(Cue.ROUGHLY)
def _roughly(clause: Clause, term: Term, context: Context) -> None:
    """An exact figure answers "roughly how much". Nothing says how near "about 500" is."""
    if among(clause.later(term)[:2], Cue.NUMBER, Cue.LIMIT, Cue.FACTOR, Compare, Cue.PERIOD):
        if not among(clause.earlier(term), Ask.AMOUNT, Ask.WHAT):
            unfit(term)
    clause.swap(term)


@_settles(Row.OCCASION)
def _kind_of_purchase(clause: Clause, term: Term, context: Context) -> None:
    """ "Train tickets" are transactions of a name. "Tickets" alone would have to be the name."""
    named = clause.beside(term, Cue.NAME)
    if Hint.SPECIFIC in term.hints and not named:
        placed = term.role or term.prep or term.definite or term.plural or clause.had(Stat.AVERAGE)
        if term.prep is Prep.ON or not placed or not clause.had(Cue.NAME, Back):
            unfit(term)
    if Hint.SPECIFIC in term.hints and term.role is Role.BY:
        unfit(term)
    if term.prep is Prep.ON and term.plural and not named:
        if not clause.had(Cue.LIMIT, State, Verb.OPEN, Cue.NAME):
            unfit(term)


@_settles(Noun.PAYEE, Noun.TRIP)
def _a_visit(clause: Clause, term: Term, context: Context) -> None:
    """After a name, "shops" and "trips" are visits to it."""
    if not {Hint.SHOPPING, Hint.JOURNEY} & set(term.hints) or term.role in (Role.WHICH, Role.BY):
        return
    following = clause.precedes(term, Cue.NAME)
    if clause.precedes(term, Cue.RELATIVE) and not term.plural:
        return
    place = clause.beside(term, Cue.NAME) or (following and following.prep is Prep.TO)
    several = term.plural or term.role is Role.ANY or clause.had(Stat.AVERAGE, Stat.COUNT, Extreme)
    if place and several and (Hint.JOURNEY in term.hints or term.words[0] != "store"):
        clause.swap(term, replace(term, sense=Row.OCCASION))


@_settles(Compare.MORE, Compare.LESS)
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


@_settles(Ask.WHERE)
def _where_it_stands(clause: Clause, term: Term, context: Context) -> None:
    if clause.had(Verb.BALANCE, Verb.NET_WORTH, Verb.WORTH, Verb.OWED):
        clause.swap(term, term.meaning(Ask.WHAT))


@_settles(Cue.LIFELONG)
def _over_the_years(clause: Clause, term: Term, context: Context) -> None:
    summed = clause.had(Ask.AMOUNT, Stat.TOTAL, Stat.COUNT, Extreme)
    yearly = replace(term.meaning(Unit.YEAR), role=Role.LY)
    clause.swap(term, term.meaning(Cue.EVER) if summed else yearly)


@_settles(Previous.YEAR)
def _year_on_year(clause: Clause, term: Term, context: Context) -> None:
    if term.words[0] in ("year", "yoy") and not clause.had(Cue.PERIOD):
        clause.swap(term, replace(term.meaning(Unit.YEAR), role=Role.LY))


@_settles(Verb.TRANSFER, Verb.MOVEMENT)
def _how_it_moved(clause: Clause, term: Term, context: Context) -> None:
    """Money moves between accounts. Spending that moves, changes."""
    if clause.had(Verb.SPENT, Verb.EARNED, Verb.PROFIT) or clause.had(Stat.SHARE):
        if clause.playing(Role.LY):
            clause.swap(term, term.meaning(Stat.TREND))
        elif clause.had(Cue.PERIOD) and not any(
            account_kinds(t) & set(HOLDINGS) for t in clause.terms
        ):
            clause.swap(term, term.meaning(Change.ANY))


@_settles(Cue.NUMBER)
def _all_of_so_many(clause: Clause, term: Term, context: Context) -> None:
    """ "The two cards" are all the cards, if there are two. So are "the four quarters"."""
    if term.role is not Role.HOW_MANY or clause.had(Extreme):
        return
    unit = clause.precedes(term, Unit.QUARTER, Unit.MONTH)
    if unit and term.number == (4 if unit.is_a(Unit.QUARTER) else 12):
        clause.swap(term)
        clause.swap(unit, replace(unit, role=Role.EACH))
    elif key := clause.precedes(term, Noun.KEY):
        if term.number == len(context.catalog.meta.get(key.value, ())):
            clause.swap(term)
    elif name := clause.precedes(term, Cue.NAME):
        found = [link.label for link in best_links(name) if link.sort == "account"]
        below = [child for label in found for child in context.linker.accounts.children(label)]
        if term.number in (len(found), len(below)):
            clause.swap(term, term.meaning(Cue.ALL))


@_settles(Cue.NAME)
def _said_twice(clause: Clause, term: Term, context: Context) -> None:
    """ "Debtors (1400)" names one thing. So does "legal fees"."""
    mine = {link.filter for link in best_links(term)}
    earlier = among(clause.earlier(term), Cue.NAME)
    same = [name for name in earlier if mine & {link.filter for link in name.links}]
    marks = among(clause.earlier(term), Mark)
    in_brackets = bool(marks) and marks[-1].is_a(Mark.BRACKET)
    if same and ((in_brackets and same[0].start < marks[-1].start) or same[0].touches(term)):
        if joint := clause.follows(term, Join.AND):
            clause.swap(joint)
        links = tuple(link for link in same[0].links if link.filter in mine)
        clause.swap(same[0], replace(same[0], links=links, role=same[0].role or term.role))
        clause.swap(term)
    elif term.words == ("fee",) and earlier and earlier[-1].touches(term):
        if account_kinds(earlier[-1]) == {"expenses"}:
            clause.swap(earlier[-1], replace(earlier[-1], role=term.role, plural=term.plural))
            clause.swap(term)


@_settles(Since.UNTIL)
def _up_to(clause: Clause, term: Term, context: Context) -> None:
    if not [t for t in clause.later(term) if not t.is_a(Mark, Cue.NOW)]:  # "what is it up to?"
        clause.swap(term, term.meaning(Verb.BALANCE))


@_settles(Extreme.LATEST)
def _latest_level(clause: Clause, term: Term, context: Context) -> None:
    """The latest balance is the balance."""
    if clause.precedes(term, Verb.BALANCE, Verb.WORTH, Verb.NET_WORTH):
        clause.swap(term, term.meaning(Cue.NOW))


@_settles(Noun.CATEGORY)
def _the_category_of_that_name(clause: Clause, term: Term, context: Context) -> None:
    name = clause.follows(term, Cue.NAME)
    if (
        name
        and name.touches(term)
        and not term.plural
        and term.role is None
        and name.words != ("expense",)
    ):
        clause.swap(term)


@_settles(Verb.SETTLED)
def _been_paid(clause: Clause, term: Term, context: Context) -> None:
    if term.words == ("been", "paid") and clause.had(Ask.WHAT, Ask.AMOUNT):
        clause.swap(term, replace(term, sense=Verb.PAID, hints=(Hint.PAYING,)))


@_settles(Cue.BETWEEN)
def _between_them(clause: Clause, term: Term, context: Context) -> None:
    """What we have "between A and B" is what the two have together."""
    if not clause.had(Change, Compare, Cue.COMPARISON, Stat.RATIO, Stat.SHARE, Verb.MOVEMENT, Bank):
        if clause.had(Verb.TRANSFER) or not among(clause.later(term), Join.AND):
            unfit(term)
        clause.swap(term, term.meaning(Cue.EACH if clause.had(Stat.BREAKDOWN) else Cue.TOGETHER))


@_settles(Cue.TAGGED)
def _tagged_event(clause: Clause, term: Term, context: Context) -> None:
    if clause.precedes(term, Noun.TAG, Noun.TRIP):
        clause.swap(term)


@_settles(Cue.ONLY)
def _only_the_figure(clause: Clause, term: Term, context: Context) -> None:
    """ "Totals only" and "only what we spent" say what to show, and an answer shows no more."""
    exactly = any(limit.value == "=" for limit in among(clause.later(term), Cue.LIMIT))
    if exactly or clause.follows(term, Stat.TOTAL) or clause.precedes(term, Ask.WHAT, Stat.TOTAL):
        clause.swap(term)


@_settles(Cue.GLOSSED)
def _glossed(clause: Clause, term: Term, context: Context) -> None:
    context.note(f"{term.text} = what follows it in brackets")
    clause.swap(term)


@_settles(State.DEARER)
def _dearer_over_time(clause: Clause, term: Term, context: Context) -> None:
    """What got dearer "from 2023 to 2024" cost more in all, whatever its single prices did."""
    periods = clause.had(Cue.PERIOD)
    if len(periods) > 1 or clause.had(Cue.THAN) or any(ends_of(t, context) for t in periods):
        clause.swap(term, term.meaning(Change.UP))


@_settles(Previous)
def _before_now(clause: Clause, term: Term, context: Context) -> None:
    """With no period to go back from, "this time last year" goes back from today."""
    grain = next((grain for grain in ("month", "quarter", "week") if grain in term.words), None)
    if (
        term.is_a(Previous.YEAR)
        and not clause.had(Cue.PERIOD)
        and {"same", "this"} & set(term.words)
    ):
        level = clause.had(Verb.BALANCE, Verb.OWED, Verb.NET_WORTH, Verb.WORTH, Verb.HELD)
        if (grain or level) and not clause.had(Cue.LIKEWISE, Join) and clause.had(Verb, Cue.NAME):
            now = f"this {grain}" if grain else "today"
            clause.swap(term, replace(term, sense=Cue.PERIOD, value=f"{now}, a year earlier"))


@_settles(Change.UP, Change.DOWN)
def _a_second_direction(clause: Clause, term: Term, context: Context) -> None:
    """A bare "up" beside "change" or "more" is no part of either."""
    if term.words in (("up",), ("down",)) and len(clause.had(Change, Compare)) > 1:
        unfit(term)


@_settles(Extreme, Compare)
def _most_of_many(clause: Clause, term: Term, context: Context) -> None:
    """ "The most visits" and "fewer purchases" count them."""
    if Hint.OF_MANY not in term.hints or clause.had(Stat.COUNT):
        return
    later = [t for t in clause.later(term) if t.start > term.start][:3]
    nouns = [t for t in later if t.phrase == later[0].phrase and t.is_a(Row) and t.plural]
    if nouns and term.touches(later[0]) and not clause.had(Ask.AMOUNT) and not among(later, Prep):
        clause.swap(term, term, replace(term.meaning(Stat.COUNT), prep=term.prep))


@_settles(Verb.BALANCE)
def _left_an_account(clause: Clause, term: Term, context: Context) -> None:
    """What "left checking" went out of it."""
    name = clause.precedes(term, Cue.NAME)
    if term.words == ("left",) and name and not name.prep:
        clause.swap(term, replace(term, sense=Verb.OUTFLOW, hints=()))
