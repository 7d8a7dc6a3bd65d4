"""The ledger's accounts, assertions, notes and events."""

from typing import Literal, cast, get_args

from beanchain.language.meaning.names import SHEET, best_links
from beanchain.language.meaning.topics.asking import Asking, TopicReader
from beanchain.language.senses import Ask, Cue, Extreme, Hint, Noun, Stat, Unit, Verb
from beanchain.language.terms import unfit
from beanchain.query import tree as q
from beanchain.query.measures import Measure


def _accounts_and_period(asking: Asking) -> tuple[q.AccountFilter | None, str | None]:
    clause = asking.clause
    named = clause.had(Cue.NAME)
    for name in named:
        accounts = [link for link in name.links if link.sort == "account"] or unfit(name)
        held = [link for link in best_links(name.linked(accounts)) if link.kind in SHEET]
        clause.swap(name, name.linked(held or accounts))
    asking.drop(Noun.ACCOUNT, Stat.LIST, Cue.EACH, Verb.HELD)
    query = asking.plain(Measure.ACTIVITY)
    if len(query.filters) > 1 or not all(isinstance(f, q.AccountFilter) for f in query.filters):
        unfit(*named or [asking.cue])
    return cast(q.AccountFilter | None, next(iter(query.filters), None)), query.period


def _accounts(asking: Asking) -> q.Question:
    asking.topics("opened")
    if not asking.clause.had(Noun.ACCOUNT, Noun.CATEGORY) and asking.cue.value != "chart":
        unfit(asking.cue)
    asking.drop(Noun.CATEGORY)
    asking.drop_terms(asking.clause.had(Ask.WHEN) if asking.cue.value == "closed" else [])
    states: dict[str, Literal["open", "closed", "unused"]] = {
        "closed": "closed",
        "unused": "unused",
    }
    state = states.get(asking.cue.value, "open")
    return asking.rows(q.AccountList(state, *_accounts_and_period(asking)))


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
    counted = asking.drop(Ask.DURATION) or (asking.drop(Stat.COUNT) and asking.drop(Unit.DAY))
    if not counted and not asking.drop(Ask.WHEN):
        unfit(asking.cue)
    asking.drop_terms([t for t in clause.had(Verb.SPENT) if t.words[0] in ("spend", "spent")])
    asking.drop_terms(clause.hinted(Hint.SPECIFIC))
    accounts, period = _accounts_and_period(asking)
    if accounts:
        unfit(asking.cue)
    if counted:
        return asking.figure(q.DaysOfEvent(event, period))
    return asking.figure(q.Records("events", None, period, event=event))


READERS: dict[str, TopicReader] = {
    "unused": _accounts,
    "closed": _accounts,
    "chart": _accounts,
    "balances": _records,
    "notes": _records,
    "documents": _records,
    "events": _records,
    "prices": _counted,
    "event": _event,
}
