"""The ledger's accounts, assertions, notes and events."""

from typing import Literal, cast, get_args

from beanchain.books.words import stems
from beanchain.language.en import wordings
from beanchain.language.meaning.names import SHEET, best_links
from beanchain.language.meaning.topics.asking import Asking, TopicReader
from beanchain.language.senses import (
    Ask,
    Cue,
    Extreme,
    Hint,
    Noun,
    Prep,
    Role,
    Row,
    Stat,
    State,
    Unit,
    Verb,
)
from beanchain.language.terms import Clause, Term, among, unfit
from beanchain.query import tree as q
from beanchain.query.measures import Measure

_State = Literal["open", "closed", "unused", "dormant"]


def _accounts_and_period(asking: Asking) -> tuple[q.AccountFilter | None, str | None]:
    clause = asking.clause
    named = clause.had(Cue.NAME)
    for name in named:
        accounts = [link for link in name.links if link.sort == "account"] or unfit(name)
        held = [link for link in best_links(name.linked(accounts)) if link.kind in SHEET]
        clause.swap(name, name.linked(held or accounts))
    asking.drop(Noun.ACCOUNT, Stat.LIST, Cue.EACH, Verb.HELD)
    query = asking.plain(Measure.ACTIVITY, "bookkeeping")
    if len(query.filters) > 1 or not all(isinstance(f, q.AccountFilter) for f in query.filters):
        unfit(*named or [asking.cue])
    return cast(q.AccountFilter | None, next(iter(query.filters), None)), query.period


def _accounts(asking: Asking) -> q.Question:
    asking.topics("opened")
    if not asking.clause.had(Noun.ACCOUNT, Noun.CATEGORY) and asking.cue.value != "chart":
        unfit(asking.cue)
    asking.drop(Noun.CATEGORY, Noun.ACCOUNT, Ask.WHICH)
    asking.drop_terms(asking.clause.had(Ask.WHEN) if asking.cue.value == "closed" else [])
    state = cast(_State, "open" if asking.cue.value == "chart" else asking.cue.value)
    if state == "dormant":
        for cue in asking.clause.playing(Role.DENIED, Role.LACKED):
            asking.clause.swap(cue, *cue.inner)
        asking.drop(Cue.DENIAL, Row.TRANSACTION, Verb.MOVEMENT, Verb.PAID, Prep)
    accounts, period = _accounts_and_period(asking)
    if state == "dormant" and not period:
        if asking.cue.words == ():  # nothing was ever posted
            return asking.rows(q.AccountList("unused", accounts))
        period = asking.with_period(q.Query(Measure.ACTIVITY), "last 365 days").period
    return asking.rows(q.AccountList(state, accounts, period))


def implied_topic(terms: list[Term]) -> Term | None:
    """ "Accounts with nothing posted this year" are any that are open, and not just expenses."""
    clause = Clause(terms)
    denied = clause.had(Cue.DENIAL) + clause.playing(Role.DENIED, Role.LACKED)
    inner = [term for cue in denied for term in cue.inner]
    verbs = [verb for verb in clause.had(Verb) if not verb.is_a(Verb.MOVEMENT)]
    if any(Hint.USING not in verb.hints and not verb.says(wordings.USE) for verb in verbs):
        return None
    nouns = [noun for noun in clause.had(Noun.ACCOUNT) if noun.plural and not noun.prep]
    if nouns and denied and not among([*terms, *inner], Cue.NAME, Cue.LIMIT, State, Noun.KEY):
        return Term(Cue.TOPIC, denied[0].text, value="dormant")
    return None


def _counted(asking: Asking) -> q.Question:
    if asking.cue.value not in get_args(q.Directive) or not asking.drop(Stat.COUNT):
        unfit(asking.cue)
    if _accounts_and_period(asking) != (None, None):
        unfit(asking.cue)
    return q.Directives(cast(q.Directive, asking.cue.value))


def _records(asking: Asking) -> q.Question:
    if asking.clause.had(Stat.COUNT):
        return _counted(asking)
    table = cast(Literal["balances", "notes", "documents", "events"], asking.cue.value)
    latest = bool(asking.drop(Extreme.LATEST))
    asking.drop(Ask.WHEN)
    return asking.rows(q.Records(table, *_accounts_and_period(asking), latest=latest))


def _event(asking: Asking) -> q.Question:
    """How many days it held, or when it came."""
    clause = asking.clause
    assert isinstance(asking.cue.filter, q.Around) and isinstance(asking.cue.filter.day, q.Event)
    event = asking.cue.filter.day
    if any(sort.words != stems(event.name) for sort in asking.topics("event_type")):
        unfit(asking.cue)
    counted = asking.drop(Ask.DURATION) or asking.drop(Unit.DAY)
    asking.drop(*([Stat.COUNT] if counted else []))
    if not counted and not asking.drop(Ask.WHEN):
        unfit(asking.cue)
    asking.drop_terms([t for t in clause.had(Verb.SPENT) if t.says(wordings.SPEND)])
    asking.drop_terms(clause.hinted(Hint.SPECIFIC))
    accounts, period = _accounts_and_period(asking)
    if accounts:
        unfit(asking.cue)
    if counted:
        return asking.figure(q.DaysOfEvent(event, period))
    return asking.figure(q.Records("events", None, period, event=event))


READERS: dict[str, TopicReader] = {
    "unused": _accounts,
    "dormant": _accounts,
    "closed": _accounts,
    "chart": _accounts,
    "balances": _records,
    "notes": _records,
    "documents": _records,
    "events": _records,
    "prices": _counted,
    "event": _event,
}
