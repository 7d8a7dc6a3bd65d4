"""The groups that postings fall in, and their sums."""

from collections import defaultdict
from itertools import product

from beanchain.query import tree as q
from beanchain.query.dimensions import By, Dimension
from beanchain.query.measures import Measure as M
from tests.query import untidy
from tests.query.bookkeeper import PERIODS, days, label
from tests.query.evaluator.selecting import Selecting
from tests.query.evaluator.terms import (
    AT_COST,
    AT_MARKET,
    GRAINS,
    HOME,
    LEVELS,
    NEGATED,
    SOLD,
    NoAnswer,
    Row,
    collected,
    currency_of,
)
from tests.query.untidy import TODAY


class Summing(Selecting):
    def values(self, p, dimension, query):
        """The groups that a posting is in: none, one or several."""
        t = p.transaction
        match dimension.by:
            case by if by in GRAINS:
                return [label(p.date, by.value)]
            case By.TRIP if query:
                named = (f.values for f in query.filters if getattr(f, "field", "") == "tags")
                return list(t.tags & set(next(filter(None, named))))
            case By.WALLET:
                paid = next(f for f in query.filters if isinstance(f, q.Alongside))
                test, sign = self.test(paid.other, query), {"debit": 1, "credit": -1}.get(paid.side)
                payers = [o for o in t.postings if test(o) and (not sign or o.number * sign > 0)]
                return {o.account for o in payers}
        return {
            By.WEEKDAY: [f"{p.date:%A}"],
            By.ACCOUNT: [p.account],
            By.CATEGORY: [":".join(p.account.split(":")[: dimension.depth])],
            By.PAYEE: [t.merchant] if t.merchant or not _picks_payees(query) else [],
            By.CURRENCY: [p.currency],
            By.HOLDING: [p.holding] if p.holding else [],
            By.TAG: t.tags,
            By.TRIP: t.tags,
            By.LINK: t.links,
            By.METADATA: [p.meta[dimension.key]] if dimension.key in p.meta else [],
            By.ACCOUNT_METADATA: [untidy.OWNERS[p.account]] if p.account in untidy.OWNERS else [],
            By.HOLDING_METADATA: ["shares"] if p.holding == "FUND" else [],
            By.TERM: [_term(p)] if p.cost else [],
            By.TRANSACTION: [t],
            By.ITEM: [(min(t.links, default=None), t.merchant, p.date)],
        }[dimension.by]

    def _calendar(self, query, first_posting):
        first, last = PERIODS[query.period]
        first = first or first_posting
        return days(first, last) if first else []

    def _amounts(self, p, measure, wanted, day):
        """What a posting adds, as numbers with their currencies."""
        convert, sign = self.books.converted, -1 if measure in NEGATED else 1
        number, currency = p.number, p.currency
        if measure in (M.BOUGHT, M.COST_BASIS):
            number, currency = number * p.cost.number, p.cost.currency
        if measure in SOLD:
            each = p.price.number - (p.cost.number if measure is M.REALISED else 0)
            number, currency = -number * each, p.price.currency
        if measure is M.GAIN:
            if p.cost:
                cost = convert(-number * p.cost.number, p.cost.currency, wanted, day)
            else:
                [cost] = self._amounts(p, M.CREDITS, wanted, None)
            value = convert(number, currency, wanted, day)
            if value[1] != cost[1]:
                raise NoAnswer("no price")
            return [cost, value]
        if wanted and not day and p.price and (currency, wanted) == (p.currency, p.price.currency):
            number, currency = number * p.price.number, wanted
        elif wanted:
            number, currency = convert(number, currency, wanted, day or p.date)
        return [(sign * number, currency)]

    def _summed(self, query, dimensions, postings_on, single):
        """A row for each value of the dimensions and each currency."""
        measure, dated = query.measure, self._dated(query, dimensions, postings_on)
        wanted = query.currency or (None if query.count else currency_of(query.having))
        wanted = wanted or (HOME if measure in AT_MARKET and not query.count else None)
        keyed = [
            (key, p, day)
            for p, day in dated
            for key in product(*(
                [label(day, d.by.value)] if day and d.by in GRAINS
                else [f"{day:%A}"] if day and d.by is By.WEEKDAY
                else self.values(p, d, query) for d in dimensions
            ))
        ]  # fmt: skip
        self.may_decline |= not keyed and bool(dimensions or measure in AT_COST)
        if measure is M.GAIN and not query.count:
            gaining = self._gaining([p for _, p, _ in keyed], wanted)
            keyed = [(key, p, day) for key, p, day in keyed if p.cost or p.currency in gaining]
            self.may_decline |= not keyed
        timed = any(d.by in GRAINS for d in dimensions)

        def sums(currency):
            parts = defaultdict(list)
            counted = M.BALANCE if query.count else measure
            for key, p, day in keyed:
                for number, unit in self._amounts(p, counted, currency, day):
                    parts[key, unit].append((p, number))
            if counted is M.ACTIVITY:
                parts = _sizes_of_transactions(parts)
            rows = [Row(*group, sum(n for _, n in found)) for group, found in parts.items()]
            stands_at_zero = (
                measure in LEVELS
                and dimensions
                and not (timed and (not query.per or query.per.by in GRAINS))
                and measure is not M.GAIN
            )
            return [row for row in rows if round(row.figure, 9) or not stands_at_zero]

        rows = sums(wanted)
        if single and not query.count:
            held = {row.currency for row in rows if row.figure or measure not in LEVELS or timed}
            if measure is M.ACTIVITY:
                held = {p.currency for _, p, _ in keyed}
            if not wanted and len(held) > 1:
                wanted, rows = HOME, sums(HOME)
            rows = [row for row in rows if row.currency == (wanted or row.currency)]
        return rows

    def _dated(self, query, dimensions, postings_on):
        """Each posting, with the day of each level that it is a part of; for a flow, with None."""
        if query.measure not in LEVELS:
            return [(p, None) for p in postings_on(None)]
        ends = [PERIODS[query.period][1]]
        if grains := [d.by.value for d in dimensions if d.by in GRAINS]:
            calendar = self._calendar(query, self.books.postings[0].date)
            ends = {tuple(label(day, grain) for grain in grains): day for day in calendar}.values()
        return [(p, day) for day in ends for p in postings_on(day)]

    def _gaining(self, postings, wanted):
        """The foreign money whose gain counts."""
        has_lots = any(p.cost for p in postings)
        return {
            currency
            for currency, held in collected((p.currency, p) for p in postings if not p.cost).items()
            if currency not in (HOME, wanted) and self.books.price(currency, wanted, TODAY)[1]
            and sum(p.number for p in held) and (not has_lots or any(p.price for p in held))
        }  # fmt: skip


def _sizes_of_transactions(parts):
    """Of each transaction's postings: its income, else its expenses, else its debits."""
    bases = [
        lambda p, n: -n * (p.kind == "income"),
        lambda p, n: n * (p.kind == "expenses"),
        lambda p, n: max(n, 0),
    ]
    legs = collected((p.transaction, (group, p, n)) for group in parts for p, n in parts[group])
    sizes = defaultdict(list)
    for transaction, found in legs.items():
        for basis in bases:
            amounts = collected((group, basis(p, n)) for group, p, n in found)
            if totals := {
                group: sum(numbers) for group, numbers in amounts.items() if sum(numbers)
            }:
                for group, total in totals.items():
                    sizes[group].append((transaction, total))
                break
    return sizes


def _term(p):
    anniversary = p.cost.date.replace(year=p.cost.date.year + 1)
    return "long term" if p.date > anniversary else "short term"


def _picks_payees(query):
    return query and (
        query.rank or query.having or query.counts or query.per == Dimension(By.PAYEE)
    )
