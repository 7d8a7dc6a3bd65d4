"""The financial statements."""

from typing import Literal, cast, get_args

from beanchain.language.meaning.times import join_years
from beanchain.language.meaning.topics.asking import Asking, TopicReader
from beanchain.language.meaning.topics.insights import baseline
from beanchain.language.senses import Cue, Hint, Noun, Stat, Verb
from beanchain.language.terms import unfit
from beanchain.query import statements as s
from beanchain.query import tree as q
from beanchain.query.measures import Measure

_PERIODIC: dict[str, type[s.Periodic]] = {
    "income_statement": s.IncomeStatement,
    "balance_sheet": s.BalanceSheet,
    "cash_flow": s.CashFlow,
}


def _whole_ledger(asking: Asking, level: bool, *allowed: str) -> q.Query:
    query = asking.plain(Measure.NET_WORTH if level else Measure.PROFIT, *allowed)
    return unfit(asking.cue) if query.filters else query


def _periodic(asking: Asking) -> q.Question:
    statement = _PERIODIC[asking.cue.value]
    join_years(asking.clause, asking.context)
    compared = asking.drop(Cue.VERSUS, Cue.COMPARISON)
    against = cast(s.Against, (baseline(asking) or "period before") if compared else "none")
    if asking.topics("budget", "against_budget"):
        asking.topics("actual")
        against = "budget"
    query = _whole_ledger(asking, statement is s.BalanceSheet, "currency", "groups")
    by = query.groups[0].noun if query.groups else "none"
    if len(query.groups) > 1 or by not in get_args(s.Columns):
        unfit(asking.cue)
    if statement is not s.BalanceSheet:
        query = asking.with_period(query, "this year")
    return asking.figure(
        statement(asking.currency(query), query.period, by=cast(s.Columns, by), against=against)
    )


def _trial_balance(asking: Asking) -> q.Question:
    query = _whole_ledger(asking, True, "currency")
    return asking.figure(s.TrialBalance(asking.currency(query), query.period))


def _ageing(asking: Asking) -> q.Question:
    clause, topic = asking.clause, asking.cue.value
    side: Literal["both", "receivable", "payable"] = "both"
    if topic == "aged_receivables" or asking.drop(Verb.RECEIVABLE) or clause.hinted(Hint.CUSTOMER):
        side = "receivable"
    elif topic == "aged_payables" or clause.hinted(Hint.SUPPLIER):
        side = "payable"
    asking.drop(Noun.PAYEE, Stat.BREAKDOWN, Verb.OPEN)
    return asking.figure(s.Ageing(_whole_ledger(asking, True).period, side))


READERS: dict[str, TopicReader] = {
    **dict.fromkeys(_PERIODIC, _periodic),
    "trial_balance": _trial_balance,
    **dict.fromkeys(("ageing", "aged_receivables", "aged_payables"), _ageing),
}
