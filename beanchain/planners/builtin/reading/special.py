"""Figures that are not a sum of postings: prices, days to pay, unpaired legs, directives."""

from typing import get_args

from msgspec.structs import replace

from beanchain.books import Role
from beanchain.errors import Declined
from beanchain.planners.builtin.reading.context import Context
from beanchain.planners.builtin.reading.names import best_links
from beanchain.planners.builtin.reading.queries import read_query
from beanchain.planners.builtin.reading.refusals import cannot_place, require_all_used
from beanchain.planners.builtin.reading.statements import against_statement
from beanchain.planners.builtin.reading.times import read_period
from beanchain.planners.builtin.terms import Clause
from beanchain.query.dimensions import (
    TRANSACTION,
)
from beanchain.query.measures import Measure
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
_DIRECTIVES: dict[str, Directive] = {table: table for table in get_args(Directive)}


def read_special(clause: Clause, context: Context) -> Figure | None:
    for cue, reader in (
        ("statement", against_statement),
        ("directive", _directives),
        ("only.unpaired", _unpaired),
        ("ask.duration", _days_to_settle),
        ("measure.price", _price),
    ):
        if clause.had(cue) and (figure := reader(clause.without(), context)):
            return figure
    return None


def _directives(clause: Clause, context: Context) -> Directives:
    cue = clause.take("directive")[0]
    if not clause.take("stat.count"):
        cannot_place(clause, cue)
    require_all_used(clause)
    return Directives(_DIRECTIVES[cue.value])


def _unpaired(clause: Clause, context: Context) -> Unpaired:
    cue = clause.take("only.unpaired")[0]
    clause.take("measure.transfer measure.got measure.sent stat.list ask.which")
    clearing = context.catalog.books.having(Role.CLEARING)
    if not clause.had("name") and not clearing:
        raise Declined("The question names no account to look for unpaired legs in.", "Name one.")
    clause.terms += [cue.as_a("measure.movement"), cue.as_a("stat.list")]
    query = read_query(clause, context)
    filters = query.filters if clause.had("name") else (OfRole((Role.CLEARING,)), *query.filters)
    context.note(f"a leg is paired by the opposite amount, at most {PAIRING_DAYS} days apart")
    return Unpaired(Query(Measure.MOVEMENT, filters, query.period), PAIRING_DAYS)


def _days_to_settle(clause: Clause, context: Context) -> DaysToSettle:
    cue = clause.take("ask.duration")[0]
    if not clause.had("dim.invoice dim.bill name party"):
        cannot_place(clause, cue)
    average = bool(clause.take("stat.average"))
    clause.take("measure.settled measure.paid measure.earned until after dim.day dim.payment")
    clause.terms.append(cue.as_a("dim.invoice"))
    query = read_query(clause, context)
    if query.measure not in (Measure.DEBITS, Measure.CREDITS):
        cannot_place(clause, cue)
    return DaysToSettle(replace(query, groups=(TRANSACTION,)), average)


def _price(clause: Clause, context: Context) -> Price | None:
    names = clause.take("name")
    held = [k.label for term in names for k in best_links(term) if k.sort == "commodity"]
    codes = [*held, *(term.phrase for term in clause.take("currency"))]
    if len(held) != len(names) or len(held) > 1 or len(codes) not in (1, 2):
        return None
    clause.take("measure.price extreme.latest units dim.holding")
    period, others = read_period(clause, context, stock=True)
    require_all_used(clause)
    quote = codes[1] if len(codes) > 1 else context.catalog.home_currency
    return None if others or quote in (None, codes[0]) else Price(codes[0], str(quote), period)
