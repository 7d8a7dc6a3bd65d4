"""Budgets, and how long the money lasts."""

from decimal import Decimal

from msgspec.structs import replace

from beanchain.books import Role as AccountRole
from beanchain.language.en import wordings
from beanchain.language.meaning.names import HOLDINGS, account_kinds
from beanchain.language.meaning.topics.asking import Asking, TopicReader
from beanchain.language.senses import Ask, Change, Cue, Hint, Noun, Role, Stat, Unit, Verb
from beanchain.language.terms import unfit
from beanchain.query import tree as q
from beanchain.query.dimensions import ACCOUNT, By, Dimension
from beanchain.query.measures import Measure

_A_MONTH = q.Summary(Dimension(By.MONTH))
USUAL_SPAN = "last 12 months"


def against_the_budget(asking: Asking) -> q.Question:
    clause = asking.clause
    over = asking.cue.value == "over_budget" or asking.bounds(">") + asking.topics("broken")
    over = over or [t for t in clause.had(Verb.SPENT) if t.says(wordings.BLOW)]
    under = asking.cue.value == "under_budget" or asking.bounds("<") + asking.topics("kept")
    asking.topics("budget", "overview")
    compared = asking.topics("actual", "room", "unspent") + asking.drop(
        Cue.VERSUS, Cue.COMPARISON, Change.ANY
    )
    compared += asking.drop_terms(
        [t for t in clause.had(Verb.PROFIT) if t.says(wordings.LEFT_OVER)]
    )
    compared += asking.drop(Verb.BALANCE, Verb.HELD, Verb.GOT)
    compared += asking.drop(Verb.SPENT, Verb.PAID) + asking.drop_terms(clause.hinted(Hint.USING))
    usual = "this month"
    if not clause.had(Cue.PERIOD):  # "my monthly budget" is that of this month
        for unit in (
            unit for unit in clause.had(Unit) if unit.role in (Role.LY, Role.RATE, Role.PER)
        ):
            usual = f"this {asking.drop_terms([unit])[0].sense.value}"
    if other := [verb for verb in clause.had(Verb) if not verb.is_a(Verb.EARNED)]:
        unfit(*other)
    compared += [verb for verb in clause.had(Verb) if verb.verbal]
    query = asking.plain(None, "groups")
    if not any(group.is_time for group in query.groups):
        query = asking.with_period(query, usual)
    by_line = [ACCOUNT if group.by is By.CATEGORY else group for group in query.groups]
    if not by_line and not query.filters and not clause.had(Stat.TOTAL, Cue.TOGETHER):
        by_line = [ACCOUNT]
    query = replace(query, groups=tuple(by_line))
    if over and under:
        return q.Budget(query)
    if asking.yes_or_no and (over or under):
        ran_over = (q.Threshold("<", Decimal(0)),)
        return q.Verdict(q.Budget(query), "any" if over else "none", ran_over)
    if (over or under) and query.groups:
        return q.Budget(query, "over" if over else "under")
    is_bare = query.filters and not (compared or over or under) and asking.cue.value == "budget"
    is_bare = is_bare and not any(ask.says(wordings.ASKS_HOW) for ask in clause.had(Ask.WHAT))
    return asking.figure(q.Budget(query, "budget" if is_bare else "against"))


def _monthly_spending(asking: Asking) -> q.Query:
    asking.drop(Stat.AVERAGE, Verb.SPENT)
    asking.drop_terms([unit for unit in asking.clause.had(Unit.MONTH) if unit.role is not Role.BY])
    query = asking.with_period(asking.plain(Measure.SPENT, "currency"), USUAL_SPAN)
    return replace(query, summary=_A_MONTH, currency=asking.currency(query))


def _burn_rate(asking: Asking) -> q.Question:
    return asking.figure(_monthly_spending(asking))


def _runway(asking: Asking) -> q.Question:
    """The period is that of the spending. The money is what there is now."""
    clause = asking.clause
    asking.topics("burn_rate", "runway", "at_that_pace")
    pots = [name for name in clause.had(Cue.NAME) if account_kinds(name) & set(HOLDINGS)]
    asking.drop_terms(pots)
    if not asking.drop(Ask.DURATION, Stat.COUNT) and asking.cue.value == "lasts":
        unfit(asking.cue)
    asking.drop(Verb.HELD, Noun.ACCOUNT)
    asking.drop_terms(clause.hinted(Hint.LEFT))
    spending = _monthly_spending(asking)
    money = q.Query(Measure.BALANCE, (q.OfRole((AccountRole.CASH,)),))
    if not all(pot.says(wordings.CASH) for pot in pots):  # our cash is not just the petty cash
        money = Asking([*pots, asking.cue], asking.cue, asking.context).plain(Measure.BALANCE)
    asking.context.note("runway = the money divided by the average month's spending, in months")
    return asking.figure(
        q.Comparison((replace(money, currency=spending.currency), spending), "ratio")
    )


READERS: dict[str, TopicReader] = {
    "over_budget": against_the_budget,
    "under_budget": against_the_budget,
    "against_budget": against_the_budget,
    "budget": against_the_budget,
    "runway": _runway,
    "lasts": _runway,
    "burn_rate": _burn_rate,
}
