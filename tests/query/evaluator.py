"""What a query's answer should be, worked out with loops over Beancount's own entries.

It takes only the tree's types from Beanchain. Even what each measure means is said again here.
"""

import operator
import re
import statistics
from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import Decimal
from itertools import product

from beanchain.query import tree as q
from beanchain.query.dimensions import By
from beanchain.query.measures import Measure as M
from tests.query import untidy
from tests.query.bookkeeper import PERIODS, days, label, within
from tests.query.untidy import TODAY

HOME = "USD"
OPERATORS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
             "=": operator.eq, "<>": operator.ne}  # fmt: skip
ROOTS = {
    M.SPENT: "expenses", M.PURCHASES: "expenses", M.REFUNDS: "expenses", M.EARNED: "income",
    M.PROFIT: "income expenses", M.CASH_FLOW: "assets", M.BOUGHT: "assets", M.OWED: "liabilities",
    M.NET_WORTH: "assets liabilities", M.WORTH: "assets liabilities", M.COST_BASIS: "assets",
    M.GAIN: "assets", M.RECEIVABLE: "assets", M.PAYABLE: "liabilities",
}  # fmt: skip
USUAL_ROLES = {M.CASH_FLOW: ("cash", "investment cash"), M.RECEIVABLE: ("receivable",),
               M.PAYABLE: ("payable",)}  # fmt: skip
ONLY_DEBITS, ONLY_CREDITS = {M.PURCHASES, M.DEBITS, M.TRANSFERS, M.BOUGHT}, {M.REFUNDS, M.CREDITS}
NEGATED = {M.REFUNDS, M.EARNED, M.PROFIT, M.CREDITS, M.OWED, M.PAYABLE}
OPEN_ITEMS, AT_MARKET = {M.RECEIVABLE, M.PAYABLE}, {M.NET_WORTH, M.WORTH, M.GAIN}
LEVELS = {M.BALANCE, M.OWED, M.COST_BASIS, *AT_MARKET, *OPEN_ITEMS}
GRAINS = {By.DAY, By.WEEK, By.MONTH, By.QUARTER, By.YEAR, By.FISCAL_YEAR}


class NoAnswer(Exception):
    """The ledger has no such figure, so the question should be declined."""


@dataclass(frozen=True)
class Row:
    key: tuple  # a value for each group
    currency: str | None
    figure: Decimal
    cumulative: Decimal | None = None


def passes(figure, test, limit):
    """The last digits of a quotient are no difference."""
    return OPERATORS[test.operator](round(Decimal(figure), 9), round(Decimal(limit), 9))


def leaves(found):
    parts = [found.filter] if isinstance(found, q.Not) else getattr(found, "filters", None)
    return [leaf for part in parts for leaf in leaves(part)] if parts else [found]


def collected(pairs):
    groups = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return groups


def ranked(rows, rank, groups):
    def size(row):
        if not rank.by_date:
            return round(row.figure, 9) * (1 if rank.end == "lowest" else -1)
        return order[moment(row, groups)] * (1 if rank.end == "earliest" else -1)

    if rank.by_date:
        order = {when: n for n, when in enumerate(sorted({moment(row, groups) for row in rows}))}
    kept = []
    places = [groups.index(dimension) for dimension in rank.within]
    for rivals in collected((tuple(row.key[i] for i in places), row) for row in rows).values():
        sizes = sorted(map(size, rivals))
        if rank.only_last:
            kept += [row for row in rivals if [size(row)] == sizes[rank.limit - 1 : rank.limit]]
        else:
            kept += [row for row in rivals if size(row) <= sizes[: rank.limit][-1]]
    return kept


def moment(row, groups):
    """The day or the period of a row."""
    cells = dict(zip((group.by for group in groups), row.key, strict=True))
    if By.TRANSACTION in cells:
        return cells[By.TRANSACTION].date
    if By.ITEM in cells:
        return cells[By.ITEM][2]
    return next(value for by, value in cells.items() if by in GRAINS)


class Evaluator:
    def __init__(self, books):
        self.books = books

    # Which postings count

    def selected(self, query, day=None):
        """For a level, `day` is the date that it stands on."""
        measure = query.measure
        postings = [p for p in self.books.postings if self._is_read(p, query, day)]
        relative = [f for f in query.filters if self._is_relative(f)]
        plain = [self.test(f, query) for f in query.filters if f not in relative]
        if measure in OPEN_ITEMS:
            return self._open_items(postings, query, day)
        postings = [p for p in postings if all(test(p) for test in plain)]
        if measure is M.ACTIVITY:
            postings = [p for t in {p.transaction: 0 for p in postings} for p in t.postings]
        tests = [self.test(found, query, postings) for found in relative]
        return [p for p in postings if all(test(p) for test in tests)]

    def _is_relative(self, found):
        return any(isinstance(leaf, q.Sized | q.Repeated | q.Dearer) for leaf in leaves(found))

    def _is_read(self, p, query, day):
        measure, kind = query.measure, p.transaction.bookkeeping
        if measure in LEVELS:
            unwanted = kind == "carry-over" or (kind == "closing" and p.date == day)
            in_time = p.date <= day
        else:
            unwanted, in_time = kind, within(p.date, query.period)
        names_accounts = any(isinstance(found, q.AccountFilter) for found in query.filters)
        roles = None if names_accounts else USUAL_ROLES.get(measure)
        return (
            in_time
            and (query.bookkeeping or not unwanted)
            and p.kind in ROOTS.get(measure, p.kind)
            and (not roles or untidy.ROLES.get(p.account) in roles)
            and (measure not in ONLY_DEBITS or p.number > 0)
            and (measure not in ONLY_CREDITS or p.number < 0)
            and (measure not in (M.BOUGHT, M.COST_BASIS) or p.cost)
            and (measure is not M.TRANSFERS
                 or any(o.kind == "assets" and o.number < 0 for o in p.transaction.postings))
        )  # fmt: skip

    def _open_items(self, postings, query, day):
        """Each unpaid invoice, as its first posting with the amount that is left."""
        items = []
        for parts in collected(((p.transaction.links, p.account, p.currency), p) for p in postings).values():
            if left := sum(p.number for p in parts):
                facts = {"paid": left != parts[0].number, "as of": day}
                items.append(replace(parts[0], number=left, meta=parts[0].meta | facts))
        relative = [f for f in query.filters if self._is_relative(f)]
        for found in sorted(query.filters, key=relative.__contains__):
            items = list(filter(self.test(found, query, items), items))
        return items

    def test(self, found, query, others=()):
        """A filter as a function of a posting. `others` are those that the plain filters left."""
        match found:
            case q.Not(inner):
                test = self.test(inner, query, others)
                return lambda p: not test(p)
            case q.AnyOf(parts) | q.AllOf(parts):
                tests = [self.test(part, query, others) for part in parts]
                join = any if isinstance(found, q.AnyOf) else all
                return lambda p: join(test(p) for test in tests)
            case q.Alongside(other, side):
                test, sign = self.test(other, query), {"debit": 1, "credit": -1, None: 0}[side]
                return lambda p: any(
                    test(o) and (not sign or o.number * sign > 0) for o in p.transaction.postings
                )
            case q.Among(dimension, inner):
                found_there = self._values_found(dimension, inner)
                return lambda p: bool(found_there & set(self.values(p, dimension, None)))
            case q.Around():
                return self._around(found)
            case q.Sized(tests):
                passing = self._sized(tests, query, others)
                return lambda p: p.transaction in passing
            case q.Repeated():
                def likeness(p):
                    return p.date, p.transaction.merchant, p.account, p.number, p.currency
                alike = collected((likeness(p), p.transaction) for p in others)
                return lambda p: len(set(alike[likeness(p)])) > 1
            case q.Dearer():
                dearer = self._dearer(query, others)
                return lambda p: (p.transaction, p.currency) in dearer
        return lambda p: self._meets(p, found)

    def _meets(self, p, found):
        t, parts = p.transaction, p.account.split(":")
        match found:
            case q.Accounts(names):
                return any(f"{p.account}:".startswith(f"{name}:") for name in names)
            case q.Numbered(first, last):
                numbers = [n[0] for part in parts if (n := re.match(r"\d+", part))]
                if last is None:
                    return any(number.startswith(first) for number in numbers)
                return any(int(first) <= int(number) <= int(last) for number in numbers)
            case q.OfKind(kinds):
                return p.kind in kinds
            case q.OfRole(roles):
                return untidy.ROLES.get(p.account) in roles
            case q.Matching(pattern):
                return bool(re.search(pattern, p.account, re.IGNORECASE))
            case q.OneOf(field, values, key):
                held = {
                    "merchant": [t.merchant], "payee": [t.payee], "tags": t.tags, "links": t.links,
                    "currency": [p.currency], "holding": [p.cost and p.currency], "flag": [t.flag],
                    "weekday": [f"{p.date:%A}"], "meta": [p.meta.get(key)],
                    "bookkeeping": [t.bookkeeping],
                }[field]  # fmt: skip
                return any(value in values if values else value for value in held)
            case q.Mentions(text, as_word, place):
                pattern = rf"\b{re.escape(text)}s?\b" if as_word else re.escape(text)
                texts = [getattr(t, name) or "" for name in place.split(" or ")]
                return any(re.search(pattern, text, re.IGNORECASE) for text in texts)
            case q.During(period) | q.Issued(period):
                return within(p.date, period)
            case q.Aged(since, more_than):
                start = p.date if since == "issue" else date.fromisoformat(p.meta["due"])
                return (min(p.meta["as of"], TODAY) - start).days > more_than
            case q.PartPaid():
                return p.meta["paid"]
        raise NotImplementedError(found)

    def _values_found(self, dimension, inner):
        if isinstance(inner, q.Query):
            groups, rows = inner.groups, self.rows(inner)
        else:
            groups, rows = inner.sides[0].groups, self.compared(inner)[0]
        if dimension in groups:
            return {row.key[groups.index(dimension)] for row in rows} - {None}
        place = next(i for i, g in enumerate(groups) if g.by in (By.TRANSACTION, By.ITEM))
        cells = [row.key[place] for row in rows]
        return {cell[1] if isinstance(cell, tuple) else cell.merchant for cell in cells} - {None}

    def _around(self, found):
        if isinstance(found.day, q.Event):
            wanted = (found.day.name, found.day.description)
            anchors = {day for *event, day in untidy.EVENTS if tuple(event) == wanted}
        else:
            anchors = {moment(row, found.day.groups) for row in self.rows(found.day)}
        if not anchors:
            raise NoAnswer("no such day")
        relation, most = found.relation, timedelta(99_999 if found.days is None else found.days)
        stands = {"on": operator.eq, "since": operator.ge, "after": operator.gt,
                  "before": operator.lt, "through": operator.le}.get(relation)  # fmt: skip
        if not stands:
            return lambda p: any(label(p.date, relation) == label(a, relation) for a in anchors)
        return lambda p: any(stands(p.date, a) and abs(p.date - a) <= most for a in anchors)

    def _sized(self, tests, query, postings):
        listing = q.Query(query.measure, period=query.period, groups=(q.TRANSACTION,), having=tests,
                          currency=query.currency)  # fmt: skip
        rows = self._summed(listing, listing.groups, lambda day: postings, single=True)
        return {row.key[0] for row in self._having(rows, tests)}

    def _dearer(self, query, postings):
        listing = q.Query(query.measure, groups=(q.TRANSACTION,))
        rows = self._summed(listing, listing.groups, lambda day: postings, single=False)
        before, dearer = {}, set()
        for row in sorted(rows, key=lambda row: row.key[0].number):
            series = row.key[0].merchant, row.currency
            if series[0] and row.figure > before.get(series, row.figure):
                dearer.add((row.key[0], row.currency))
            before[series] = row.figure
        return dearer

    # What they are grouped by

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
                return [" + ".join(sorted({o.account for o in payers}))]
        return {
            By.WEEKDAY: [f"{p.date:%A}"],
            By.ACCOUNT: [p.account],
            By.CATEGORY: [":".join(p.account.split(":")[: dimension.depth])],
            By.PAYEE: [t.merchant],
            By.CURRENCY: [p.currency],
            By.HOLDING: [p.currency] if p.cost else [],
            By.TAG: t.tags,
            By.TRIP: t.tags,
            By.LINK: t.links,
            By.METADATA: [p.meta[dimension.key]] if dimension.key in p.meta else [],
            By.ACCOUNT_METADATA: [untidy.OWNERS[p.account]] if p.account in untidy.OWNERS else [],
            By.TRANSACTION: [t],
            By.ITEM: [(min(t.links, default=None), t.merchant, p.date)],
        }[dimension.by]

    def _calendar(self, query, postings):
        """The days of the period that have begun, from the first posting if it has no start."""
        first, last = PERIODS[query.period]
        first = first or min((p.date for p in postings), default=None)
        return days(first, min(last, TODAY)) if first else []

    # Their sums

    def _amounts(self, p, measure, wanted, day):
        """What a posting adds, as numbers with their currencies."""
        convert, sign = self.books.converted, -1 if measure in NEGATED else 1
        number, currency = p.number, p.currency
        if measure in (M.BOUGHT, M.COST_BASIS):
            number, currency = number * p.cost.number, p.cost.currency
        if measure is M.GAIN:
            if not p.cost:
                return []
            cost = convert(-number * p.cost.number, p.cost.currency, wanted, day)
            return [cost, convert(number, currency, wanted, day)]
        if wanted and not day and p.price and (currency, wanted) == (p.currency, p.price.currency):
            number, currency = number * p.price.number, wanted
        elif wanted:
            number, currency = convert(number, currency, wanted, day or p.date)
        return [(sign * number, currency)]

    def _summed(self, query, dimensions, postings_on, single):
        """A row for each value of the dimensions and each currency."""
        measure, last = query.measure, PERIODS[query.period][1]
        time = next((d for d in dimensions if d.by in GRAINS), None)
        if measure not in LEVELS:
            dated = [(p, None) for p in postings_on(None)]
        elif time:
            grains = [d.by.value for d in dimensions if d.by in GRAINS]
            calendar = self._calendar(query, self.books.postings)
            ends = {tuple(label(day, grain) for grain in grains): day for day in calendar}
            dated = [(p, day) for day in ends.values() for p in postings_on(day)]
        else:
            dated = [(p, last) for p in postings_on(last)]

        wanted = query.currency or next((t.currency for t in query.having if t.currency), None)
        wanted = wanted or (HOME if measure in AT_MARKET else None)
        if single and not wanted:
            held = {c for p, day in dated for _, c in self._amounts(p, measure, None, day)}
            wanted = HOME if len(held) > 1 else None
        parts = defaultdict(list)
        for p, day in dated:
            values = [[label(day, d.by.value)] if day and d.by in GRAINS
                      else self.values(p, d, query) for d in dimensions]  # fmt: skip
            for key, (number, currency) in product(product(*values), self._amounts(p, measure, wanted, day)):
                if query.count or not (single and wanted) or currency == wanted:
                    parts[key, currency].append((p, number))
        rows = [Row(*group, self._total(measure, found)) for group, found in parts.items()]
        if measure in LEVELS or (measure is M.ACTIVITY and not query.count):
            return [row for row in rows if round(row.figure, 9)]
        return rows

    def _total(self, measure, parts):
        if measure is not M.ACTIVITY:
            return sum(number for _, number in parts)
        total = Decimal(0)
        for legs in collected((p.transaction, (p.kind, n)) for p, n in parts).values():
            income = -sum(n for kind, n in legs if kind == "income")
            expenses = sum(n for kind, n in legs if kind == "expenses")
            total += income or expenses or sum(n for _, n in legs if n > 0)
        return total

    # The shape of the answer

    def rows(self, query, single=False):
        """With `single`, its amounts are to be set against others, and so in one currency."""
        single |= bool(query.having or (query.rank and not query.rank.by_date))
        groups, per = query.groups, query.summary and query.summary.per
        dimensions = [*groups, *([per] if per else [])]
        counted = [query.count] if query.count else []
        rows = self._summed(query, dimensions + counted, lambda day: self.selected(query, day), single)
        if query.count:
            found = collected((row.key[:-1], row.key[-1]) for row in rows)
            rows = [Row(k, None, Decimal(len(set(v) - {None}))) for k, v in found.items()]
        rows = self._with_empty_periods(rows, query, dimensions)
        if per:
            function = {"average": statistics.mean, "median": statistics.median, "min": min,
                        "max": max}[query.summary.function]  # fmt: skip
            found = collected(((row.key[:-1], row.currency), row.figure) for row in rows)
            rows = [Row(*group, function(figures)) for group, figures in found.items()]
        rows = [replace(row, figure=row.figure * query.times) for row in rows]
        if query.running:
            rows = self._accumulated(rows, groups)
        rows = self._having(rows, query.having)
        if query.rank:
            rows = ranked(rows, query.rank, groups)
        return [Row((), None, Decimal(len({row.key for row in rows})))] if query.tally else rows

    def _with_empty_periods(self, rows, query, dimensions):
        times = [i for i, dimension in enumerate(dimensions) if dimension.by in GRAINS]
        if not times:
            return rows
        if not rows and len(times) == len(dimensions):
            series = {((None,) * len(times), None if query.count else query.currency or HOME)}
        else:
            series = {(row.key, row.currency) for row in rows}
        calendar = self._calendar(query, self.books.postings)
        filled = {(row.key, row.currency): row for row in rows}
        for (key, currency), day in product(series, calendar):
            key = tuple(label(day, d.by.value) if i in times else key[i] for i, d in enumerate(dimensions))
            if all(d.by is not By.WEEKDAY or k == f"{day:%A}" for d, k in zip(dimensions, key, strict=True)):
                filled.setdefault((key, currency), Row(key, currency, Decimal(0)))
        return list(filled.values())

    def _accumulated(self, rows, groups):
        apart = [i for i, g in enumerate(groups) if g.by not in (*GRAINS, By.TRANSACTION)]
        listed = [i for i, g in enumerate(groups) if g.by is By.TRANSACTION]
        totals, result = defaultdict(Decimal), []
        for row in sorted(rows, key=lambda r: (moment(r, groups), [r.key[i].number for i in listed])):
            series = (row.currency, *(row.key[i] for i in apart))
            totals[series] += row.figure
            result.append(replace(row, cumulative=totals[series]))
        return result

    def _having(self, rows, tests):
        limits = []
        for test in tests:
            if isinstance(test.value, q.Mean):
                limits.append(statistics.mean(row.figure for row in rows) if rows else 0)
            elif isinstance(test.value, q.Query):
                inner = test.value
                if rows and rows[0].currency and not inner.counts:
                    inner = q.Query(**{**_fields(inner), "currency": rows[0].currency})
                limits.append(sum(row.figure for row in self.rows(inner, single=True)))
            else:
                limits.append(test.value)
        return [row for row in rows if all(map(passes, [row.figure] * len(tests), tests, limits))]

    def in_one_currency(self, queries):
        """The rows of each, in the currency that one of them names, else the home currency."""
        named = {query.currency for query in queries} - {None}
        if len(named) > 1:
            raise NoAnswer("two currencies")
        if not named and len({r.currency for query in queries for r in self.rows(query, True)}) < 2:
            return [self.rows(query, single=True) for query in queries]
        currency = min(named, default=HOME)
        queries = [s if s.count else q.Query(**{**_fields(s), "currency": currency}) for s in queries]
        return [self.rows(query, single=True) for query in queries]

    def compared(self, comparison, single=False):
        """Rows whose figure is the result, and for each of them the figure of each side."""
        outcome, sides = comparison.outcome, comparison.sides
        single |= outcome in ("ratio", "higher", "lower") or comparison.percent or bool(comparison.rank)
        tables = self.in_one_currency(sides) if single else [self.rows(side) for side in sides]
        figures = defaultdict(lambda: [Decimal(0)] * len(sides))
        for number, table in enumerate(tables):
            for row in table:
                figures[row.key, row.currency][number] = row.figure
        rows = []
        for group, (first, second, *more) in figures.items():
            result = {
                "change": second - first, "difference": first - second,
                "ratio": first / second if second else None,
            }.get(outcome, first + second + sum(more))  # fmt: skip
            if comparison.sign and not round(result or 0, 9) * (1 if comparison.sign == "positive" else -1) > 0:
                continue
            if comparison.percent:
                base = first if outcome == "change" else second
                result = result * 100 / abs(base) if base else None
            rows.append(Row(*group, result))
        if comparison.rank:
            rows = [row for row in rows if row.figure is not None or comparison.rank.by_date]
            rows = ranked(rows, comparison.rank, sides[0].groups)
        return rows, figures


def _fields(node):
    return {name: getattr(node, name) for name in node.__struct_fields__}
