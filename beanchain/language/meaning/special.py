"""Figures that are not a sum of postings: prices, days to pay, unpaired legs, directives."""

from typing import cast, get_args

from msgspec.structs import replace

from beanchain.books import Role
from beanchain.errors import Declined
from beanchain.language.context import Context
from beanchain.language.meaning.names import GROUPING, best_links
from beanchain.language.meaning.queries import read_query, require_all_used
from beanchain.language.meaning.statements import against_statement
from beanchain.language.meaning.times import join_years, read_period
from beanchain.language.senses import (
    Ask,
    Bank,
    Cue,
    Extreme,
    Hint,
    Noun,
    Previous,
    Row,
    Since,
    Stat,
    State,
    Unit,
    Verb,
)
from beanchain.language.terms import Clause, Term, unfit
from beanchain.query.dimensions import TRANSACTION
from beanchain.query.measures import Measure
from beanchain.query.statements import Against, BalanceSheet, CashFlow, Columns, IncomeStatement
from beanchain.query.tree import (
    DaysToSettle,
    Directive,
    Directives,
    Figure,
    OfRole,
    Price,
    Query,
    Unpaired,
)

PAIRING_DAYS = 7
_REPORTS: dict[str, type[IncomeStatement | BalanceSheet | CashFlow]] = {
    "income_statement": IncomeStatement, "balance_sheet": BalanceSheet, "cash_flow": CashFlow,
}  # fmt: skip


def read_special(terms: list[Term], context: Context) -> Figure | None:
    for cue, reader in (
        (Cue.REPORT, _report),
        (Bank.STATEMENT, against_statement),
        (Cue.DIRECTIVE, _directives),
        (State.UNPAIRED, _unpaired),
        (Ask.DURATION, _days_to_settle),
        (Verb.PRICE, _price),
    ):
        clause = Clause(terms)
        if clause.had(cue) and (figure := reader(clause, context)):
            return figure
    return None


def _report(clause: Clause, context: Context) -> Figure:
    """A standard report takes a period, a currency and its columns, and no filter."""
    cue = clause.take(Cue.REPORT)[0]
    report = _REPORTS[cue.value]
    join_years(clause, context)
    units = [
        unit
        for unit in clause.free(Unit)
        if unit.role in GROUPING and unit.sense.value in get_args(Columns)
    ]
    earlier = clause.free(Previous)[:1] if clause.had(Cue.VERSUS, Cue.COMPARISON) else []
    clause.use(*units[:1], *earlier, *(clause.free(Cue.VERSUS, Cue.COMPARISON) if earlier else ()))
    against: Against = "none"
    if earlier:
        against = "year before" if earlier[0].is_a(Previous.YEAR) else "period before"
    period, others = read_period(clause, context, level=report is BalanceSheet)
    codes = [term.value for term in clause.take(Cue.CURRENCY)] or [
        context.catalog.home_currency or ""
    ]
    require_all_used(clause)
    if others or len(codes) > 1 or not codes[0]:
        unfit(cue)
    by = cast(Columns, units[0].sense.value if units else "none")
    return report(codes[0], period, by=by, against=against)


def _directives(clause: Clause, context: Context) -> Directives:
    cue = clause.take(Cue.DIRECTIVE)[0]
    if not clause.take(Stat.COUNT):
        unfit(cue)
    require_all_used(clause)
    return Directives(cast(Directive, cue.value))


def _unpaired(clause: Clause, context: Context) -> Unpaired:
    cue = clause.take(State.UNPAIRED)[0]
    clause.take(Verb.TRANSFER, Verb.GOT, Verb.SENT, Stat.LIST, Ask.WHICH)
    if not clause.had(Cue.NAME) and not context.catalog.books.having(Role.CLEARING):
        raise Declined("The question names no account to look for unpaired legs in.", "Name one.")
    query = read_query([*clause, cue.meaning(Verb.MOVEMENT), cue.meaning(Stat.LIST)], context)
    filters = query.filters if clause.had(Cue.NAME) else (OfRole((Role.CLEARING,)), *query.filters)
    context.note(f"a leg is paired by the opposite amount, at most {PAIRING_DAYS} days apart")
    return Unpaired(Query(Measure.MOVEMENT, filters, query.period), PAIRING_DAYS)


def _days_to_settle(clause: Clause, context: Context) -> DaysToSettle:
    cue = clause.take(Ask.DURATION)[0]
    if not clause.had(Row.INVOICE, Row.BILL, Cue.NAME) + clause.hinted(
        Hint.CUSTOMER, Hint.SUPPLIER
    ):
        unfit(cue)
    average = bool(clause.take(Stat.AVERAGE))
    clause.take(
        Verb.SETTLED, Verb.PAID, Verb.EARNED, Since.UNTIL, Since.AFTER, Unit.DAY, Row.PAYMENT
    )
    query = read_query([*clause, cue.meaning(Row.INVOICE)], context)
    if query.measure not in (Measure.DEBITS, Measure.CREDITS):
        unfit(cue)
    return DaysToSettle(replace(query, groups=(TRANSACTION,)), average)


def _price(clause: Clause, context: Context) -> Price | None:
    names = clause.take(Cue.NAME)
    held = [k.label for term in names for k in best_links(term) if k.sort == "commodity"]
    codes = [*held, *(term.value for term in clause.take(Cue.CURRENCY))]
    if len(held) != len(names) or len(held) > 1 or len(codes) not in (1, 2):
        return None
    clause.take(Verb.PRICE, Extreme.LATEST, Cue.UNITS, Noun.HOLDING)
    period, others = read_period(clause, context, level=True)
    require_all_used(clause)
    quote = codes[1] if len(codes) > 1 else context.catalog.home_currency
    return None if others or quote in (None, codes[0]) else Price(codes[0], str(quote), period)
