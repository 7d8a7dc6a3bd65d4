"""Running a household or a club: a loan's instalments, a limit, a grant, and late invoices."""

from msgspec.structs import replace

from beanchain.books import Role as AccountRole
from beanchain.books.naming import is_under
from beanchain.language.context import Context
from beanchain.language.en import wordings
from beanchain.language.linking.evidence import posted_beside
from beanchain.language.meaning.names import account_kinds, best_links, is_a_fund
from beanchain.language.meaning.topics.asking import Asking, TopicReader
from beanchain.language.meaning.topics.budgets import against_the_budget
from beanchain.language.senses import (
    Ask,
    Back,
    Compare,
    Cue,
    Hint,
    Join,
    Noun,
    Row,
    Stat,
    State,
    Unit,
    Verb,
)
from beanchain.language.terms import Clause, Term, Unfit, unfit
from beanchain.query import tree as q
from beanchain.query.measures import Measure


def implied_topic(terms: list[Term], context: Context) -> Term | None:
    clause = Clause(terms)
    if (interest := _interest(clause)) and clause.hinted(Hint.PRINCIPAL):
        return interest[0].meaning(Cue.TOPIC, "instalments")
    days = clause.had(Ask.DURATION) or (clause.had(Stat.COUNT) and clause.had(Unit.DAY))
    if days and clause.had(Verb.OPEN) and not clause.had(Cue.AGE, Cue.LIMIT):
        return days[0].meaning(Cue.TOPIC, "days_open")
    spending = any(account_kinds(name) == {"expenses"} for name in clause.had(Cue.NAME))
    left = clause.hinted(Hint.LEFT)
    if left and (any(is_a_fund(t, context) for t in terms) or (spending and context.has_budgets)):
        return left[0].meaning(Cue.TOPIC, "unspent")
    return None


def _interest(clause: Clause) -> list[Term]:
    return [name for name in clause.had(Cue.NAME) if name.is_about("interest")]


def _instalments(asking: Asking) -> q.Question:
    """What was paid off a loan, beside the interest on it."""
    clause, linker = asking.clause, asking.context.linker
    if not (word := asking.drop_terms(_interest(clause))):
        unfit(asking.cue)
    asking.drop(Verb.REPAID, Verb.PAID, Verb.SPENT, Row.PAYMENT, Stat.BREAKDOWN, Ask.AMOUNT)
    asking.drop(Join.AND, Join.OR, Cue.VERSUS, Cue.COMPARISON, Cue.BETWEEN, Back.THING)
    loans = linker.accounts.of_role(AccountRole.LOAN)
    for name in clause.had(Cue.NAME):
        debts = [link for link in name.links if link.kind == "liabilities"]
        clause.swap(name, name.linked(debts or name.links))
    principal = asking.plain(Measure.DEBITS, "groups", "currency")
    loan = principal.filters[0] if principal.filters else q.Accounts(tuple(loans))
    if len(principal.filters) > 1 or not isinstance(loan, q.Accounts) or not loan.names:
        unfit(asking.cue)
    costs = linker.accounts.of_concept("interest", "expenses")
    own = _beside(costs, loan, asking.context) or (costs if len(loans) == 1 else unfit(*word))
    others = tuple(name for name in loans if not any(is_under(name, n) for n in loan.names))
    filters: tuple[q.Filter, ...] = (q.Accounts(tuple(own or unfit(*word))),)
    if others and _beside(own, q.Accounts(others), asking.context):
        filters += (q.Alongside(loan),)
    interest = replace(principal, measure=Measure.SPENT, filters=filters)
    return asking.figure(q.Comparison((replace(principal, filters=(loan,)), interest), "sum"))


def _beside(accounts: list[str], loan: q.Accounts, context: Context) -> list[str]:
    """Those that the loan's own transactions post to."""
    used = posted_beside(loan, context.linker)
    return [name for name in accounts if any(is_under(other, name) for other in used)]


def _limit(asking: Asking) -> q.Question:
    clause = asking.clause
    stated = asking.drop(Cue.NUMBER)
    asks = asking.topics("room") + asking.drop_terms(clause.hinted(Hint.LEFT))
    if len(stated) != 1 or not (asks or asking.cue.value == "room"):
        unfit(asking.cue)
    asking.topics("limit")
    asking.drop(Verb.HELD, Cue.BOUND, Compare.MORE)
    if asking.cue.says(wordings.MORE):
        clause.terms.append(asking.cue.meaning(Verb.INFLOW))
    for name in clause.had(Cue.NAME):  # the limit's account, and then a part of it
        parts = [k for other in clause.had(Cue.NAME) if other is not name for k in other.links]
        if any(is_under(part.label, own.label) for part in parts for own in best_links(name)):
            clause.remove(name)
    if not clause.had(Verb):
        saved = any(account_kinds(name) == {"assets"} for name in clause.had(Cue.NAME))
        clause.terms.append(asking.cue.meaning(Verb.INFLOW if saved else Verb.SPENT))
    query = asking.plain(None, "currency")
    if query.measure.level or not query.filters:
        unfit(asking.cue)
    query = replace(query, currency=stated[0].currency or query.currency)
    query = replace(query, filters=(*query.filters, *_without_the_match(query, asking)))
    limit = stated[0].number or unfit(*stated)
    return asking.figure(q.Remainder(asking.with_period(query, "this year"), limit))


def _without_the_match(query: q.Query, asking: Asking) -> list[q.Filter]:
    """An employer's match does not count against one's own limit."""
    accounts, linker = asking.context.linker.accounts, asking.context.linker
    named = [found for found in query.filters if isinstance(found, q.Accounts)]
    if query.measure is Measure.SPENT or not named:
        return []
    kept_apart = accounts.of_concept("employer_match", "assets")
    if inside := [name for name in kept_apart if any(is_under(name, n) for n in named[0].names)]:
        return [q.Not(q.Accounts(tuple(inside)))]
    beside = posted_beside(named[0], linker)
    if not kept_apart and any(accounts.is_a(name, "employer_match") for name in beside):
        reason = "That account holds the employer's match too, which a limit does not count."
        raise Unfit(reason, "Keep the match in a sub-account of its own.")
    return []


def _unspent(asking: Asking) -> q.Question:
    clause, context = asking.clause, asking.context
    kinds = {kind for name in clause.had(Cue.NAME) for kind in account_kinds(name)}
    if kinds == {"expenses"} and context.has_budgets:
        return against_the_budget(asking)
    asking.drop_terms(clause.hinted(Hint.LEFT))
    asking.drop(Verb.HELD, Noun.HOLDING, Verb.SPENT)
    funds = [name for name in clause.had(Cue.NAME) if is_a_fund(name, context)]
    if not funds:  # it may have an account of its own
        if not any(account_kinds(name) == {"assets"} for name in clause.had(Cue.NAME)):
            unfit(asking.cue)
        return asking.figure(asking.plain(Measure.BALANCE, "currency", "groups"))
    for name in clause.had(Cue.NAME):
        if name in funds:
            clause.swap(name, name.linked(k for k in name.links if k.sort in ("meta", "tag")))
        elif name.is_about("grants") or not best_links(name):
            clause.remove(name)  # "the Oak grant" says what sort of money it is
    query = asking.plain(Measure.PROFIT, "currency")
    if query.period and context.days(query.period).start:
        unfit(*clause.had(Cue.PERIOD))
    context.note("what is left = all that was received for it, less all that was spent")
    return asking.figure(query)


def _days_open(asking: Asking) -> q.Question:
    asking.drop(Ask.DURATION, Stat.COUNT, Unit.DAY)
    late = asking.drop(State.OVERDUE)
    query = asking.query()
    plain = q.Query(query.measure, query.filters, query.period)
    return asking.figure(q.DaysOpen(plain, "due" if late else "issue"))


READERS: dict[str, TopicReader] = {
    "limit": _limit,
    "room": _limit,
    "unspent": _unspent,
    "instalments": _instalments,
    "days_open": _days_open,
}
