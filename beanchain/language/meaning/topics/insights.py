"""Why a figure changed, what stands out, how things are, and what recurs."""

from msgspec.structs import replace

from beanchain.language.meaning.names import account_kinds
from beanchain.language.meaning.preparing import refuse
from beanchain.language.meaning.times import join_years
from beanchain.language.meaning.topics.asking import Asking, TopicReader
from beanchain.language.senses import (
    Ask,
    Beyond,
    Change,
    Compare,
    Cue,
    Hint,
    Join,
    Noun,
    Previous,
    Role,
    Row,
    Stat,
    State,
    Unit,
    Verb,
)
from beanchain.language.terms import Clause, Term, unfit
from beanchain.query import insights as i
from beanchain.query import tree as q
from beanchain.query.measures import Measure


def _why(asking: Asking) -> q.Question:
    """A ledger knows what a change was made of, and not what anyone intended."""
    clause = asking.clause
    join_years(clause, asking.context)
    moved = asking.topics("so_high") + asking.drop(Change, Compare.MORE, Compare.LESS)
    moved += asking.drop(Cue.BOUND) + asking.drop_terms(clause.hinted(Hint.COSTLY))
    if not (moved or asking.cue.value == "what_changed") or not clause.had(Cue.PERIOD):
        raise refuse(asking.cue.meaning(Beyond.CAUSE))
    asking.drop(Cue.THAN, Cue.VERSUS)
    if not clause.had(Verb) and any(account_kinds(n) == {"assets"} for n in clause.had(Cue.NAME)):
        clause.terms.append(asking.cue.meaning(Verb.MOVEMENT))
    against = baseline(asking, usual=True)
    return asking.figure(i.Why(asking.plain(None, "currency"), against or "period before"))


def baseline(asking: Asking, usual: bool = False) -> i.Baseline | None:
    """What the period is set against. A second period counts if it is one of those."""
    clause, days = asking.clause, asking.context.days
    if usual and asking.drop(Stat.AVERAGE):
        return "usual"
    for cue in asking.drop(Previous):
        return "year before" if cue.is_a(Previous.YEAR) else "period before"
    if len(periods := clause.had(Cue.PERIOD)) != 2:
        return None
    earlier, later = sorted(periods, key=lambda term: str(days(term.value).start))
    ways: dict[i.Baseline, str] = {
        "period before": "the period before",
        "year before": "a year earlier",
    }
    for way, words in ways.items():
        before, given = days(f"{later.value} {words}"), days(earlier.value)
        if before.start == given.start and days(later.value).unit == given.unit:
            asking.drop_terms([earlier])
            return way
    return unfit(*periods)


def _unusual(asking: Asking) -> q.Question:
    asking.drop(Row, Stat.LIST, Cue.EVERYTHING)
    return i.Unusual(asking.with_period(asking.plain(None, "currency"), "last month"))


def _overview(asking: Asking) -> q.Question:
    query = asking.with_period(asking.plain(Measure.PROFIT, "currency"), "this year")
    if query.filters or not query.period:
        unfit(asking.cue)
    return asking.figure(i.Overview(query.period, query.currency))


def _regular(asking: Asking) -> q.Question:
    clause, cue = asking.clause, asking.cue
    said = {
        cue.value,
        *(term.value for term in asking.topics("regular", "subscriptions", "stopped")),
    }
    only: i.Selection = "stopped" if "stopped" in said else "running"
    if asking.drop(State.DEARER, Change.UP):
        only = "risen"
        asking.drop(Verb.PRICE)
    subjects = [*clause.had(Ask.WHO), *clause.hinted(Hint.CUSTOMER, Hint.ALSO_A_PAYEE)]
    payers = [term for term in subjects if term.touches(cue)]  # not "who did we stop paying"
    each = asking.drop(Cue.EACH, Stat.LIST, Ask.WHICH, Ask.WHO) + clause.playing(Role.WHICH)
    asking.drop(Noun.PAYEE, Row, Verb.HELD, Verb.PAID, Verb.SENT, Join.AND)
    asking.drop_terms([unit for unit in clause.had(Unit.MONTH) if unit.role is not Role.BY])
    for name in clause.playing(Role.WHICH, Role.ALL):
        clause.swap(name, replace(name, role=None))
    total = bool(clause.had(Ask.AMOUNT, Stat.TOTAL)) and not each and not clause.had(Ask.WHAT)
    if total and (clause.had(Cue.PERIOD) or cue.value == "subscriptions"):
        unfit(cue)  # what was spent on them then; or the ledger does not say which they are
    if payers and not clause.had(Verb.EARNED):
        clause.terms.append(cue.meaning(Verb.EARNED))
    query = asking.plain()
    if "subscriptions" in said and not query.filters and query.measure is Measure.SPENT:
        if named := asking.context.linker.accounts.of_concept("subscriptions", "expenses"):
            if only == "risen":
                unfit(cue)  # the account's name has that reading already
            query = replace(query, filters=(q.Accounts(tuple(named)),))
    return asking.rows(i.RegularPayments(query, only, total))


def _missing_months(asking: Asking) -> q.Question:
    asking.drop(Verb.PAID, Row)
    return asking.rows(i.MissingMonths(asking.plain()))


def implied_topic(terms: list[Term]) -> Term | None:
    """ "Which subscriptions do we have" asks for what recurs there, and not for postings."""
    clause = Clause(terms)
    monthly = [unit for unit in clause.had(Unit.MONTH) if unit.role is Role.EVERY]
    bills = [row for row in clause.had(Row.BILL, Row.PAYMENT) if row.role is Role.WHICH]
    if monthly and bills and not clause.had(Cue.PERIOD, Cue.NAME):  # "what bills come every month"
        return bills[0].meaning(Cue.TOPIC, "regular")
    if clause.had(Cue.PERIOD, Cue.EVER, Cue.LIMIT, Cue.NOT, Compare, Row, Ask.WHEN, Stat.COUNT):
        return None
    for name in clause.had(Cue.NAME):
        listed = name.role is Role.WHICH or clause.follows(name, Ask.WHAT, Stat.LIST, Ask.SHOW)
        listed = listed or clause.first(Change.UP)
        if listed and name.plural and name.is_about("subscriptions"):
            return name.meaning(Cue.TOPIC, "regular")
    return None


READERS: dict[str, TopicReader] = {
    "why": _why,
    "what_changed": _why,
    "unusual": _unusual,
    "overview": _overview,
    "missing_months": _missing_months,
    "stopped": _regular,
    "regular": _regular,
    "subscriptions": _regular,
}
