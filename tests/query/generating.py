"""Random questions about the untidy ledger. Many make no sense, and `check` is to say which."""

import os
import random
from decimal import Decimal
from typing import get_args

from msgspec import Struct
from msgspec.structs import astuple, replace

from beanchain.books import Role
from beanchain.query import tree as q
from beanchain.query.dimensions import PAYEE, TRANSACTION, By, Dimension
from beanchain.query.measures import Kind, Measure
from tests.query import untidy
from tests.query.bookkeeper import PERIODS
from tests.query.evaluator.terms import OPEN_ITEMS, ROOTS

_PARENTS = {name.rsplit(":", n)[0] for name in untidy.ACCOUNTS for n in (0, 1, 3)}
_VALUES = {
    "merchant": sorted(set(untidy.MERCHANTS.values())), "payee": list(untidy.MERCHANTS),
    "tags": untidy.TAGS, "links": ["order-1", "inv-1", "inv-4", "bill-3"],
    "currency": ["USD", "EUR", "GBP", "FUND"], "holding": ["FUND"], "flag": ["*", "!"],
    "weekday": ["Monday", "Friday", "Sunday"], "meta": untidy.PROJECTS,
    "bookkeeping": ["closing", "carry-over", "split"],
}  # fmt: skip


def parts_of(tree):
    """The tree, and everything in it."""
    yield tree
    if isinstance(tree, Struct | tuple):
        for part in astuple(tree) if isinstance(tree, Struct) else tree:
            yield from parts_of(part)


class Generator:
    """`wildness` is how often a part is chosen with no regard to the rest."""

    def __init__(self, seed, wildness=0.03):
        self.rng, self.wildness = random.Random(seed), wildness

    def pick(self, values):
        return self.rng.choice(list(values))

    def some(self, values, most=2):
        values = list(values)
        return tuple(self.rng.sample(values, self.rng.randint(1, min(most, len(values)))))

    def chance(self, probability):
        return self.rng.random() < probability

    def wild(self):
        return self.chance(self.wildness)

    def maybe(self, probability, make, otherwise=None):
        return make() if self.chance(probability) else otherwise

    def question(self):
        return self.verdict() if self.chance(0.12) else self.figure()

    def figure(self):
        makers = {self.query: 60, self.comparison: 18, self.share: 9, self.other_figure: 6}
        return self.rng.choices(list(makers), list(makers.values()))[0]()

    def period(self):
        return self.pick([None, None, None, "2024", "2025", *PERIODS])

    def currency(self):
        return self.pick(["USD", "USD", "USD", "EUR", "EUR", "GBP"])

    def dimension(self, by=None):
        by = by or self.pick([*By, By.MONTH, By.PAYEE, By.ACCOUNT, By.CATEGORY, By.TRANSACTION])
        depth = self.pick([1, 2, 2, 3, 4]) if by is By.CATEGORY else 0
        keys = {By.METADATA: "project", By.ACCOUNT_METADATA: "owner", By.HOLDING_METADATA: "class"}
        return Dimension(by, depth, keys.get(by, ""))

    def query(self, depth=2, groups=None, measure=None, plain=False):
        """A plain one has no shape beyond its groups."""
        measure = measure or self.pick([*Measure, *[Measure.SPENT] * 6, Measure.BALANCE])
        if groups is None:
            groups = tuple(self.dimension() for _ in range(self.pick([0, 1, 1, 1, 2, 2])))
            if measure in OPEN_ITEMS and self.chance(0.4):
                groups = (self.dimension(By.ITEM),)
        filters = [self.filter(measure, depth) for _ in range(self.pick([0, 0, 1, 1, 1, 2]))]
        if measure in (Measure.BALANCE, Measure.MOVEMENT) and self.chance(0.7):
            filters.append(self.accounts())
        odds = 0.04 if plain else 0.17
        count = self.maybe(odds * 0.7, self.dimension)
        summary = self.maybe(odds, self.summary)
        used = {d.by for d in (*groups, count, summary and summary.per) if d}
        if By.TRIP in used and not self.wild():
            filters.append(q.OneOf("tags", self.some(untidy.TAGS)))
        if By.WALLET in used and not self.wild():
            filters.append(q.Alongside(q.OfRole((Role.CASH, Role.CARD)), "credit"))
        rows = odds if groups or self.wild() else 0
        return q.Query(
            measure, tuple(filters), self.period(), self.chance(0.1), groups, count,
            self.maybe(0 if count and not self.wild() else 0.25, self.currency), summary,
            self.maybe(0.07, lambda: Decimal(self.pick(["12", "0.5", "-1"])), Decimal(1)),
            self.chance(rows), self.maybe(odds, lambda: self.tests(depth, count), ()),
            self.maybe(rows * 1.5, lambda: self.rank(groups)), self.chance(rows * 0.6),
            self.chance(rows * (len(groups) > 1 or self.wild())),
        )  # fmt: skip

    def summary(self):
        per = self.dimension(self.pick([By.MONTH, By.MONTH, By.WEEK, By.DAY, None, None, None]))
        return q.Summary(per, self.pick(["average", "average", "median", "min", "max"]))

    def rank(self, groups):
        limit = self.pick([None, 1, 1, 2, 3])
        within = groups[:1] if len(groups) > 1 and self.chance(0.4) else ()
        end = self.pick([*get_args(q.End), "highest", "lowest"])
        return q.Rank(end, limit, within, bool(limit and limit > 1 and self.chance(0.4)))

    def tests(self, depth, count=None):
        return tuple(self.threshold(depth, count) for _ in range(self.pick([1, 1, 1, 2])))

    def threshold(self, depth, count):
        value = Decimal(self.pick(["0", "1", "2"] if count else ["0", "20", "50.00", "300", "-10"]))
        if depth and self.chance(0.35):
            inner = self.query(depth - 1, (), plain=True)
            value = self.pick([q.Mean(), replace(inner, count=count and TRANSACTION)])
        currency = self.maybe(0.25 if not count or self.wild() else 0, self.currency)
        return q.Threshold(self.pick([*get_args(q.Operator), ">", ">"]), value, currency)

    def accounts(self, measure=None):
        if measure in OPEN_ITEMS:  # only there are payments linked to invoices
            return self.pick(
                [q.Accounts((untidy.RECEIVABLE,)), q.Numbered("2000"), q.Matching("able$")]
            )
        roots = "" if self.wild() else ROOTS.get(measure, "")
        names = sorted(n for n in _PARENTS if not roots or n.split(":")[0].lower() in roots)
        return self.pick([
            *[q.Accounts(self.some(names))] * 6,
            self.pick([q.Numbered("1"), q.Numbered("61"), q.Numbered("1020", "2100")]),
            q.OfKind(self.some(get_args(Kind), 3)),
            q.OfRole(self.some(Role, 4)),
            q.Matching(self.pick(["pet$", "food|bank", r"\d", "able"])),
        ])  # fmt: skip

    def plain_filter(self, measure=None):
        field = self.pick(_VALUES)  # a term is only of a sale, and has a test of its own
        values = self.maybe(0.8, lambda: self.some(_VALUES[field], 3), ())
        text = self.pick(["gift", "shop", "SHOP", "0%", "_", "kroger", "issued", "o'neil"])
        return self.pick([
            *[self.accounts(measure)] * 3,
            *[q.OneOf(field, values, "project" if field == "meta" else "")] * 4,
            q.Mentions(text, text.isalpha() and self.chance(0.5), self.pick(get_args(q.Place))),
            q.During(self.period() or "2024"),
        ])  # fmt: skip

    def filter(self, measure, depth):
        def joined(kind):
            return kind(tuple(self.filter(measure, depth - self.chance(0.7)) for _ in range(2)))

        makers = [lambda: self.plain_filter(measure)] * 9
        makers += [lambda: q.Not(self.filter(measure, depth))] * 2
        makers += [self.alongside, lambda: self.relative_filter(depth)]
        if measure in OPEN_ITEMS or self.wild():
            makers += [self.item_filter] * 12
        if depth > 0:
            makers += [lambda: joined(q.AnyOf), lambda: joined(q.AllOf)]
            makers += [lambda: self.among(depth - 1), lambda: self.around(depth - 1)]
            makers += [lambda: self.relative_filter(depth)]
        return self.pick(makers)()

    def alongside(self):
        other = self.pick([self.accounts(), self.plain_filter(), q.Not(self.accounts())])
        return q.Alongside(other, self.pick([None, "debit", "credit"]))

    def relative_filter(self, depth):
        return self.pick([*[q.Sized(self.tests(max(depth, 0)))] * 2, q.Repeated(), q.Dearer()])

    def item_filter(self):
        aged = q.Aged(self.pick(["issue", "due"]), self.pick([0, 13, 60, 300]))
        return self.pick([aged, aged, q.Issued(self.period() or "2025"), q.PartPaid()])

    def among(self, depth):
        dimension = self.dimension()
        groups = (TRANSACTION if dimension == PAYEE and self.chance(0.3) else dimension,)
        inner = self.comparison(depth, groups) if self.chance(0.2) else self.query(depth, groups)
        return q.Among(dimension, inner)

    def around(self, depth):
        day = q.Event(*self.pick(untidy.EVENTS)[:2])
        if self.chance(0.5):
            groups = (self.dimension(self.pick([By.TRANSACTION, By.DAY])),)
            inner = self.query(depth, groups, self.pick([Measure.SPENT, None]), plain=True)
            day = replace(inner, rank=q.Rank(self.pick(get_args(q.End)), 1))
        days = self.maybe(0.3, lambda: self.pick([0, 1, 3, 90]))
        return q.Around(self.pick(get_args(q.Relation)), day, days)

    def variant(self, query, depth):
        """Much the same query, as the sides of a comparison mostly are."""
        return self.pick([
            replace(query, period=self.period()),
            replace(query, filters=(*query.filters, self.filter(query.measure, depth))),
            self.query(depth, query.groups, plain=True),
            self.query(depth, self.pick([query.groups, None]), plain=not self.wild()),
        ])  # fmt: skip

    def comparison(self, depth=1, groups=None):
        first, outcome = (
            self.query(depth, groups, plain=self.chance(0.8)),
            self.pick(get_args(q.Outcome)),
        )
        has_result = outcome in ("change", "difference", "ratio") or self.wild()
        others = [
            self.variant(first, depth) for _ in range(1 if has_result else self.pick([1, 1, 2]))
        ]
        return q.Comparison(
            (first, *others), outcome, has_result and self.chance(0.3),
            self.maybe(0.3 * has_result, lambda: self.pick(["positive", "negative"])),
            self.maybe(0.3 * has_result, lambda: self.rank(first.groups)),
        )  # fmt: skip

    def share(self):
        part = self.query(1, plain=self.chance(0.7))
        whole = q.Query(part.measure, (), part.period, groups=part.groups[: self.pick([0, 0, 1])],
                        count=part.count)  # fmt: skip
        whole = self.variant(whole, 1) if self.chance(0.4) else whole
        return q.Share(part, whole, self.maybe(0.25, lambda: self.rank(part.groups)))

    def other_figure(self):
        clearing = q.Query(Measure.MOVEMENT, (q.Accounts((untidy.CLEARING,)),), self.period())
        measure, account = self.pick(
            [
                (Measure.DEBITS, untidy.RECEIVABLE),
                (Measure.CREDITS, untidy.PAYABLE),
                (Measure.EARNED, "Income:Sales"),
            ]
        )
        filters = (q.Accounts((account,)), *self.maybe(0.3, lambda: [self.plain_filter()], []))
        invoices = q.Query(measure, filters, self.period(), groups=(TRANSACTION,))
        invoices = self.query(1, (TRANSACTION,)) if self.wild() else invoices
        return self.pick([
            *[q.Register(self.accounts(), self.period())] * 2,
            q.Unpaired(self.query(1) if self.wild() else clearing, self.pick([0, 2, 5, 9])),
            q.DaysToSettle(invoices, self.chance(0.5)),
            q.Price(self.pick(["FUND", "EUR", "USD"]), self.currency(), self.period()),
            q.Directives(self.pick(get_args(q.Directive))),
        ])  # fmt: skip

    def verdict(self):
        rows = self.pick(get_args(q.Quantifier))
        if self.chance(0.25):
            by, named = self.pick([
                (By.PAYEE, q.OneOf("merchant", self.some(_VALUES["merchant"], 4))),
                (By.TRANSACTION, q.OneOf("merchant", self.some(_VALUES["merchant"], 4))),
                (By.ACCOUNT, q.Accounts(self.some(untidy.EXPENSES, 3))),
                (By.TAG, q.OneOf("tags", self.some(untidy.TAGS))),
                (By.YEAR, q.During(self.pick(["2024", "2025"]))),
            ])  # fmt: skip
            query = self.query(1, (self.dimension(by),), Measure.SPENT, plain=True)
            query = replace(query, rank=q.Rank(self.pick(["highest", "lowest"]), 1))
            return q.Verdict(query, rows, is_one_of=self.plain_filter() if self.wild() else named)
        return q.Verdict(
            self.figure(), rows, self.maybe(0.8, lambda: self.tests(int(self.wild())), ())
        )


def seeds(usual):
    """QUERY_SEEDS=5000 makes each test that draws questions go on for longer."""
    return range(int(os.environ.get("QUERY_SEEDS", usual)))
