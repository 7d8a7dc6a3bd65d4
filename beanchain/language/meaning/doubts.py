"""A second look at a query: does its shape fit the way in which it was asked?

Every word may have found a place and the reading still be wrong. These checks reject it then.
"""

from collections.abc import Callable
from itertools import permutations

from msgspec.structs import replace

from beanchain.books.words import name_stems
from beanchain.language.en import wordings
from beanchain.language.meaning.names import GROUPING, account_kinds
from beanchain.language.senses import (
    Ask,
    Back,
    Cue,
    Extreme,
    Hint,
    Join,
    Mark,
    Noun,
    Order,
    Prep,
    Role,
    Row,
    Sign,
    Stat,
    State,
    Unit,
    Verb,
)
from beanchain.language.terms import NOUNS, Clause, Term, among, unfit, without
from beanchain.query.dimensions import PAYEE, TRANSACTION, By
from beanchain.query.measures import Measure
from beanchain.query.tree import (
    AccountFilter,
    Accounts,
    OfKind,
    OneOf,
    Query,
    Sized,
    leaves,
    selects_by,
)

Check = Callable[[Query, Clause], list[Term]]  # returns the terms that are in doubt
_CHECKS: list[Check] = []
_HELD = (By.ACCOUNT, By.HOLDING, By.DAY, By.MONTH)  # what can be counted of a balance


def doubt(query: Query, clause: Clause) -> None:
    for check in _CHECKS:
        if terms := check(query, clause):
            unfit(*terms)


def _check(check: Check) -> Check:
    _CHECKS.append(check)
    return check


def _is_level(query: Query) -> bool:
    return query.measure.level and not query.measure.open_items


@_check
def _unanswered_which(query: Query, clause: Clause) -> list[Term]:
    """ "Which" is not answered by one sum."""
    if query.groups or query.tally or clause.had(Cue.FILTER):
        return []
    return [
        term
        for term in clause.had(Ask.WHICH)
        if not clause.precedes(term, Verb.WORTH, Verb.BALANCE)
    ]


@_check
def _unanswered_when(query: Query, clause: Clause) -> list[Term]:
    """Nor is "when" answered by an average that no word asks for."""
    unasked = query.summary and not clause.had(Stat, Extreme)
    return clause.had(Ask.WHEN) if unasked and not query.groups else []


@_check
def _stray_accounts(query: Query, clause: Clause) -> list[Term]:
    """The word "accounts", where it neither groups the rows nor belongs to a name."""
    if query.groups or query.measure.level or clause.had(Cue.NAME, Cue.FILTER):
        return []
    return [t for t in clause.free(Noun.ACCOUNT) if not (clause.beside(t, Verb) or t.role)]


@_check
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


@_check
def _no_antecedent(query: Query, clause: Clause) -> list[Term]:
    """ "What did she spend?" and "… on that?" point at something that was never named."""
    if query.filters or query.groups or clause.had(Cue.MEASURE):
        return []
    pronouns = [
        t
        for t in clause.had(Back.THING)
        if Hint.PERSON in t.hints or t.prep or t.says(wordings.DEMONSTRATIVE)
    ]
    return pronouns + among(without(clause.terms, clause.had(Mark))[-1:], Prep.ON, Prep.AT)


@_check
def _customers_as_shops(query: Query, clause: Clause) -> list[Term]:
    """The payees of our spending are not our customers."""
    of_payees = query.measure is Measure.SPENT and PAYEE in query.dimensions and not query.filters
    asked = [t for t in clause.hinted(Hint.CUSTOMER) if t.plural or t.role or t.prep is Prep.BY]
    asked = [term for term in asked if term.prep in (None, Prep.BY)]
    return asked if of_payees else []


@_check
def _others_buying(query: Query, clause: Clause) -> list[Term]:
    """What "they bought" is not what we spent."""
    verbs = [term for term in clause.hinted(Hint.BUYING) if term.verbal]
    return [
        t for t in verbs if (who := clause.follows(t, Cue.FILTER, Back.THING)) and who.touches(t)
    ]


@_check
def _rows_for_a_sum(query: Query, clause: Clause) -> list[Term]:
    """ "How much did …" wants one sum, unless something asks for more."""
    more = clause.had(Stat.BREAKDOWN, Stat.TREND, Extreme, Order, Stat.LIST, Stat.PIVOT, Cue.EACH)
    more += clause.had(Ask.WHICH, Ask.WHEN, Ask.WHERE, Ask.WHO) + clause.playing(*GROUPING)
    more += [term for term in clause.terms if term.prep is Prep.BY]
    return [] if more or not query.groups else among(clause.terms[:1], Ask.AMOUNT)


@_check
def _maybe_a_claim(query: Query, clause: Clause) -> list[Term]:
    """A test with nothing to pick from: "power over 200 in May?" may want a yes or a no."""
    bare = not clause.had(Ask, Stat, Extreme, *NOUNS) and clause.terms[-1].is_a(Mark.QUESTION)
    of_days = _is_level(query) and not clause.had(*NOUNS, Ask.WHEN, Ask.WHICH)
    untested = query.having and (of_days or not query.groups)
    return clause.had(Cue.LIMIT, Sign) if bare or untested else []


@_check
def _senseless_count(query: Query, clause: Clause) -> list[Term]:
    if not query.count:
        return []
    of_a_level = _is_level(query) and query.count.by not in _HELD
    senseless = of_a_level or clause.had(Ask.AMOUNT) or TRANSACTION in query.groups
    return clause.had(Stat.COUNT) if senseless else []


@_check
def _senseless_average(query: Query, clause: Clause) -> list[Term]:
    """ "The highest average" is a ranking; "the average at the dearest place" is two questions."""
    cues = clause.had(Stat.AVERAGE, Stat.MEDIAN)
    ranked = any(
        clause.beside(cue, Extreme) or cue.prep is Prep.BY or len(cue.words) > 1 for cue in cues
    )
    senseless = TRANSACTION in query.groups or (query.rank and not ranked)
    return cues if query.summary and senseless else []


@_check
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


@_check
def _ranked_equals(query: Query, clause: Clause) -> list[Term]:
    """Transactions of exactly one amount have no largest."""
    tests = [test for found in query.filters if isinstance(found, Sized) for test in found.tests]
    exact = any(test.operator == "=" for test in tests)
    return clause.had(Extreme) if exact and query.rank and not query.rank.by_date else []


@_check
def _too_many_groups(query: Query, clause: Clause) -> list[Term]:
    twice = len({group.column for group in query.groups}) < len(query.groups)
    return clause.had(*NOUNS) if twice or (len(query.groups) > 2 and not query.rank) else []


@_check
def _whole_ledger(query: Query, clause: Clause) -> list[Term]:
    """All credits of all time are more likely a word misread, as in "my credit"."""
    narrowed = (
        query.measure.kinds or query.measure.roles or query.filters or query.groups or query.count
    )
    return [] if narrowed or clause.had(Stat.TOTAL, Cue.PERIOD) else clause.had(Verb)


@_check
def _only_of_groups(query: Query, clause: Clause) -> list[Term]:
    """ "Which shops did we only pay in cash" asks about all of their payments."""
    asked = clause.playing(Role.WHICH) or clause.had(Ask.WHO, Ask.WHERE) or query.tally
    tied = [t for t in clause.playing(Role.ONLY) if not among(clause.earlier(t), Mark)]
    tied = [term for term in tied if not among(clause.later(term), Mark.STOP)]
    return tied if asked and not query.rank else []


@_check
def _a_multiple_of_rows(query: Query, clause: Clause) -> list[Term]:
    """Half of a sum is a figure. Half of a count or of a list is more likely something else."""
    return clause.had(Cue.FACTOR) if query.counts or query.groups else []


@_check
def _count_beside_a_ranking(query: Query, clause: Clause) -> list[Term]:
    """ "How many visits did the dearest shop have" does not rank by the number of visits."""
    cues = clause.had(Stat.COUNT) if query.rank and query.count else []
    return [c for c in cues if not (clause.beside(c, Extreme) or c.prep or clause.had(Order))]


@_check
def _denied_of_groups(query: Query, clause: Clause) -> list[Term]:
    """ "Months that did not have rail costs" have none, whatever else they have."""
    asked = clause.playing(Role.WHICH) + clause.had(Ask.WHO, Ask.WHERE, Cue.RELATIVE)
    of_groups = (
        query.tally or set(query.groups) - {TRANSACTION} or query.count not in (None, TRANSACTION)
    )
    return clause.playing(Role.DENIED) if asked and of_groups else []


@_check
def _heads_counted(query: Query, clause: Clause) -> list[Term]:
    return clause.hinted(Hint.HEADS) if query.count and not clause.had(Verb) else []


@_check
def _then_or_now(query: Query, clause: Clause) -> list[Term]:
    """In "he borrowed in May, what is still owed", May is not the day of the balance."""
    now, periods = clause.had(Cue.NOW), clause.had(Cue.PERIOD)
    apart = (
        now and periods and any(periods[0].start < t.start < now[0].start for t in clause.had(Ask))
    )
    if query.measure.level and query.period and apart:
        return now
    over_time = not query.period and any(group.is_time for group in query.groups)
    return now if over_time and not query.measure.level and not query.rank else []


@_check
def _entries_of_a_level(query: Query, clause: Clause) -> list[Term]:
    """A balance has no entries to list, and a net worth no payee."""
    if not _is_level(query):
        return []
    of_payees = any(isinstance(f, OneOf) and f.field == "merchant" for f in query.filters)
    if of_payees and clause.had(Verb.NET_WORTH):
        return clause.had(Cue.NAME)
    return [term for term in clause.had(Row.TRANSACTION) if term.plural and clause.had(Stat.LIST)]


@_check
def _where_income_went(query: Query, clause: Clause) -> list[Term]:
    """Income comes from somewhere. Where it went is a question about spending."""
    named = query.measure is Measure.EARNED and clause.had(Cue.NAME)
    came = clause.had(Verb, Prep.FROM, Extreme) or any(t.prep is Prep.FROM for t in clause.terms)
    return clause.had(Ask.WHERE) if named and not came else []


@_check
def _a_holding_beside_holdings(query: Query, clause: Clause) -> list[Term]:
    """In "stocks and bonds" neither word says what the other is."""
    return [
        joint
        for joint in clause.had(Join.AND, Join.OR)
        for first, second in permutations((Noun.HOLDING, Cue.NAME))
        if clause.follows(joint, first) and clause.precedes(joint, second)
    ]


@_check
def _paying_is_no_balance(query: Query, clause: Clause) -> list[Term]:
    """Neither "hours used this year" nor "what we paid for our shares" is one."""
    of_units = query.measure is Measure.BALANCE and not query.groups
    return clause.had(Verb.PAID) if of_units and (query.period or clause.had(Cue.UNITS)) else []


@_check
def _one_account_with_no_name(query: Query, clause: Clause) -> list[Term]:
    """ "The current account" is not all the accounts."""
    nouns = [t for t in clause.had(Noun.ACCOUNT) if not t.plural and not t.role]
    unnamed = all(isinstance(found, OfKind) for found in query.filters)
    unnamed = unnamed and all(group.is_time for group in query.groups)
    return nouns if query.measure is Measure.BALANCE and unnamed else []


@_check
def _and_everything(query: Query, clause: Clause) -> list[Term]:
    """ "Flights and everything" are not just the flights."""
    joints = [joint for joint in clause.had(Join.AND) if clause.follows(joint, Cue.NAME)]
    return [thing for joint in joints if (thing := clause.precedes(joint, Cue.EVERYTHING))]


@_check
def _and_some_more(query: Query, clause: Clause) -> list[Term]:
    """ "Groceries and bills" and "cash and funds" are more than the one that has a name."""
    joints = [joint for joint in clause.had(Join.AND) if clause.follows(joint, Cue.NAME)]
    vague = Mark, Row, Cue.PERIOD, Cue.TOGETHER, Stat.TOTAL
    return [
        joint
        for joint in joints
        if len(among(later := clause.later(joint), *vague)) == len(later)
        and not (later and joint.touches(later[0]) and not later[0].is_a(Row))
    ]


@_check
def _a_way_there(query: Query, clause: Clause) -> list[Term]:
    """ "The ride home" is no cost of the home."""
    rows = [term for term in clause.had(Row.OCCASION) if term.definite and not term.plural]
    return [row for row in rows if (name := clause.precedes(row, Cue.NAME)) and row.touches(name)]


@_check
def _denied_in_a_remark(query: Query, clause: Clause) -> list[Term]:
    """ "I never look at my pension. What is it worth?" does not leave the pension out."""
    stops = clause.had(Mark.STOP)
    asked = stops and among(clause.later(stops[0]), Back.THING)
    return [t for t in clause.playing(Role.DENIED) if asked and t.start < stops[0].start]


@_check
def _half_of_both(query: Query, clause: Clause) -> list[Term]:
    """After "both A and", a second thing is named, whatever else its word may mean."""
    joints = [joint for joint in clause.had(Join.AND) if clause.follows(joint, Cue.NAME)]
    seconds = [term for joint in joints if (term := clause.precedes(joint, Stat, Ask.SHOW))]
    return seconds if clause.hinted(Hint.BOTH) else []


@_check
def _whole_root_by_a_word(query: Query, clause: Clause) -> list[Term]:
    """What moved in all the assets together is seldom what "assets" asks for."""
    roots = [n for f in query.filters if isinstance(f, Accounts) for n in f.names if ":" not in n]
    implied = query.measure is Measure.MOVEMENT and not clause.had(Verb, Row.TRANSACTION, Stat.LIST)
    return clause.had(Cue.NAME) if roots and implied else []


@_check
def _converted_of_a_count(query: Query, clause: Clause) -> list[Term]:
    return (
        clause.had(Cue.CONVERT)
        if not query.currency and not query.measure.valuation and not clause.had(Cue.FILTER)
        else []
    )


@_check
def _lost_flag(query: Query, clause: Clause) -> list[Term]:
    """A shell may swallow the mark in "flagged with !"."""
    last = without(clause.terms, clause.had(Mark))[-1]
    flagged = clause.follows(last, State.PENDING, Cue.TAGGED) if last.is_a(Prep.WITH) else None
    return [replace(last, text=f"{flagged.text} {last.text}")] if flagged else []


@_check
def _reach_of_a_negation(query: Query, clause: Clause) -> list[Term]:
    """In "except transfers to savings", the savings are a part of what is left out."""
    names = [term for term in clause.had(Cue.NAME) if term.prep in (Prep.TO, Prep.INTO)]
    return [
        term for term in names if (cue := clause.follows(term, Cue.NOT)) and cue.inner[-1].plural
    ]


@_check
def _a_second_sum(query: Query, clause: Clause) -> list[Term]:
    """ "What did we spend, and how much of it on food?" asks for two figures."""
    asks = clause.had(Ask.AMOUNT, Ask.WHAT)
    if query.groups or len(asks) < 2 or not clause.follows(asks[-1], Join.AND):
        return []
    return among(clause.later(asks[-1]), Cue.NAME, Cue.NOT, Cue.LIMIT, Verb)


@_check
def _stray_but(query: Query, clause: Clause) -> list[Term]:
    """After a noun, "but" leaves out what follows, unless that has a word of its own for it."""
    joints = [t for t in clause.had(Join.BUT) if clause.follows(t, *NOUNS, Cue.NAME, Verb)]
    later = [clause.later(joint)[0] for joint in joints if clause.later(joint)]
    return [t for t in later if t.is_a(Cue.NAME, Cue.PERIOD, Extreme) and t.role is not Role.ONLY]


@_check
def _entries_not_listed(query: Query, clause: Clause) -> list[Term]:
    """ "List the entries" is not answered by a row for each account."""
    listed = [t for t in clause.had(Row.TRANSACTION) if t.plural and clause.follows(t, Stat.LIST)]
    asked = any(noun.role in GROUPING for noun in clause.had(*NOUNS))
    return listed if query.groups and TRANSACTION not in query.groups and not asked else []


@_check
def _someone_elses_doing(query: Query, clause: Clause) -> list[Term]:
    """What "my employer put in" is not all that came in."""
    doers = [t for t in clause.had(Noun.PAYEE) if not t.plural and clause.precedes(t, Verb.INFLOW)]
    return [term for term in doers if not term.role and not clause.beside(term, Cue.NAME)]


@_check
def _two_currencies(query: Query, clause: Clause) -> list[Term]:
    """No posting is in two."""
    held = [f for f in query.filters if selects_by(f, "currency")]
    return clause.had(Cue.CURRENCY) if len(held) > 1 else []


@_check
def _which_in_every(query: Query, clause: Clause) -> list[Term]:
    """ "Which shops did we go to every month" is not answered by a table of all of them."""
    every = [term for term in clause.playing(Role.EVERY) if term.is_a(Unit)]
    return every if clause.had(Ask.WHICH) and not query.rank else []


@_check
def _raising_is_no_spending(query: Query, clause: Clause) -> list[Term]:
    raised = [verb for verb in clause.had(Verb.SENT) if verb.says(wordings.RAISE)]
    return raised if query.measure is Measure.SPENT else []


@_check
def _making_is_no_spending(query: Query, clause: Clause) -> list[Term]:
    """We make payments, but what we make on something is not what it cost."""
    made = [v for v in clause.had(Verb.GOT) if v.says(wordings.MAKE) and clause.follows(v, Ask)]
    return made if query.measure is Measure.SPENT and clause.had(Verb.SPENT) else []


@_check
def _losing_is_no_spending(query: Query, clause: Clause) -> list[Term]:
    """Money is lost to fees, but not all that is spent is lost."""
    lost = [verb for verb in clause.had(Verb.PAID) if verb.says(wordings.LOSE)]
    return lost if not query.filters else []


@_check
def _things_that_we_have(query: Query, clause: Clause) -> list[Term]:
    """How many cards or children we have is neither a balance nor a number of payments."""
    counted = [t for t in clause.had(Cue.NAME) if t.plural and clause.follows(t, Stat.COUNT)]
    counted = [name for name in counted if account_kinds(name) & {"liabilities", "expenses"}]
    if not clause.had(Verb.HELD) or query.period:
        return []
    return counted if query.count in (None, TRANSACTION) and not clause.had(Row, Cue.UNITS) else []


@_check
def _current_assets(query: Query, clause: Clause) -> list[Term]:
    """They are a class of accounts, and more than the current account."""
    said = [name for name in clause.had(Cue.NAME) if name.says(wordings.CURRENT_ASSETS)]
    named = [name for f in query.filters if isinstance(f, Accounts) for name in f.names]
    return said if any(wordings.ACCOUNT in name_stems(name) for name in named) else []


@_check
def _price_of_an_asset(query: Query, clause: Clause) -> list[Term]:
    """What we "paid for the house" may be its price, and not what it has cost to run."""
    if query.measure is not Measure.SPENT or query.period or not clause.hinted(Hint.PAYING):
        return []
    things = [name for name in clause.had(Cue.NAME) if name.prep is Prep.FOR]
    return things if all(account_kinds(name) == {"assets"} for name in things) else []


@_check
def _one_side_of_any_account(query: Query, clause: Clause) -> list[Term]:
    """Every transaction has debits, so money moves "in" or "back" only in a named account."""
    placed = any(isinstance(leaf, AccountFilter) for f in query.filters for leaf in leaves(f))
    moved = clause.had(Verb.INFLOW, Verb.OUTFLOW, Verb.REPAID, Verb.TRANSFER)
    nested = clause.had(Cue.FILTER) or query.groups
    return moved if query.measure.side and not (query.measure.kinds or placed or nested) else []
