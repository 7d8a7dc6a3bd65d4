"""Which postings a query is about."""

import re
from dataclasses import replace
from datetime import date, timedelta

from msgspec.structs import replace as changed

from beanchain.query import tree as q
from beanchain.query.dimensions import By, Dimension
from beanchain.query.measures import Measure as M
from tests.query import untidy
from tests.query.bookkeeper import days, label, within
from tests.query.evaluator.terms import (
    GRAINS,
    LEVELS,
    ONLY_CREDITS,
    ONLY_DEBITS,
    OPEN_ITEMS,
    ROOTS,
    SOLD,
    TAX_SIDES,
    USUAL_ROLES,
    NoAnswer,
    collected,
    currency_of,
    leaves,
    moment,
    whole,
)
from tests.query.untidy import TODAY


class Selecting:
    def __init__(self, books, prefers_home=True):
        self.books, self.prefers_home = books, prefers_home
        self.may_decline = False  # as for a ranking or an average of nothing

    def selected(self, query, day=None):
        """For a level, `day` is the date that it stands on."""
        measure = query.measure
        if measure in LEVELS:
            query, day = self._on_the_day_found(query, day)
        postings = [p for p in self.books.postings if self._is_read(p, query, day)]
        if measure in OPEN_ITEMS and not any(d.by in GRAINS for d in query.dimensions):
            return self._open_items(postings, query, day)
        relative = [f for f in query.filters if self._is_relative(f)]
        plain = [self.test(f, query) for f in query.filters if f not in relative]
        postings = [p for p in postings if all(test(p) for test in plain)]
        tests = [self.test(found, query, postings) for found in relative]
        postings = [p for p in postings if all(test(p) for test in tests)]
        return whole(postings) if measure is M.ACTIVITY and not query.count else postings

    def _on_the_day_found(self, query, day):
        """A level without the filter that gives it a date, and that date."""
        for found in query.filters:
            if isinstance(found, q.Around):
                grain = found.relation if found.relation in {by.value for by in GRAINS} else "day"
                name = label(self._day(found.day) - timedelta(found.relation == "before"), grain)
            elif isinstance(found, q.Among) and found.dimension.by in GRAINS:
                names = self._values_found(found.dimension, found.query)
                if len(names) != 1:
                    raise NoAnswer("not one period")
                grain, name = found.dimension.by.value, names.pop()
            else:
                continue
            self.may_decline = True  # if it would have to be converted at that day's prices
            end = max(
                d for d in days(date(2021, 1, 1), date(2027, 1, 1)) if label(d, grain) == name
            )
            rest = tuple(other for other in query.filters if other != found)
            return changed(query, filters=rest), min(day, end)
        return query, day

    def _is_relative(self, found):
        return any(isinstance(leaf, q.Sized | q.Repeated | q.Dearer) for leaf in leaves(found))

    def _is_read(self, p, query, day):
        measure, kind = query.measure, p.transaction.bookkeeping
        if measure in LEVELS:
            unwanted = kind == "carry-over" or (
                kind == "closing" and p.date == day and p.kind != "equity"
            )
            in_time = p.date <= day
        else:
            unwanted, in_time = kind, within(p.date, query.period)
        only_lots = measure in (M.BOUGHT, M.COST_BASIS) or (measure is M.GAIN and query.count)
        names_accounts = any(isinstance(found, q.AccountFilter) for found in query.filters)
        roles = None if names_accounts else USUAL_ROLES.get(measure)
        return (
            in_time
            and (query.bookkeeping or not unwanted)
            and p.kind in ROOTS.get(measure, p.kind)
            and (not roles or untidy.ROLES.get(p.account) in roles)
            and (measure not in ONLY_DEBITS or p.number > 0)
            and (measure not in ONLY_CREDITS or p.number < 0)
            and (p.cost or not only_lots)
            and (measure not in TAX_SIDES
                 or (p.account == untidy.VAT and p.transaction.narration in TAX_SIDES[measure]))
            and (measure not in SOLD or (p.cost and p.price))
            and (measure is not M.TRANSFERS
                 or any(o.kind == "assets" and o.number < 0 for o in p.transaction.postings))
        )  # fmt: skip

    def _open_items(self, postings, query, day):
        """Each unpaid invoice, as its first posting with the amount that is left."""
        items = []
        for parts in collected(
            ((p.transaction.links, p.account, p.currency), p) for p in postings
        ).values():
            if left := sum(p.number for p in parts):
                facts = {"postings": parts, "as of": day}
                items.append(replace(parts[0], number=left, meta=parts[0].meta | facts))
        of_party = [self.test(f, query) for f in query.filters if _is_of_the_party(f)]
        items = [item for item in items if all(test(item) for test in of_party)]
        tests = [self.test(found, query, items) for found in query.filters]
        return [item for item in items if all(test(item) for test in tests)]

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
        test = self._leaf_test(found, query, others)
        if isinstance(found, q.ItemFilter | q.Sized):
            return test
        return lambda p: any(map(test, p.meta.get("postings", [p])))

    def _leaf_test(self, found, query, others):
        match found:
            case q.Alongside(other, side):
                test, sign = self.test(other, query), {"debit": 1, "credit": -1, None: 0}[side]
                return lambda p: any(
                    test(o) and (not sign or o.number * sign > 0) for o in p.transaction.postings
                )
            case q.Among(dimension, inner):
                found_there = self._values_found(dimension, inner)
                alike = {By.ITEM: Dimension(By.LINK), By.WALLET: Dimension(By.ACCOUNT)}
                dimension = alike.get(dimension.by, dimension)
                return lambda p: bool(found_there & set(self.values(p, dimension, None)))
            case q.Around():
                return self._around(found)
            case q.Sized(tests):
                passing = self._sized(tests, query, others)
                return lambda p: p.transaction in passing
            case q.Repeated():

                def likeness(p):
                    party = p.transaction.merchant or p.transaction.narration
                    return p.date, party, p.account, p.number, p.currency

                alike = collected((likeness(p), p.transaction) for p in others)
                return lambda p: len(set(alike[likeness(p)])) > 1
            case q.Dearer():
                dearer = self._dearer(query)
                return lambda p: p.transaction in dearer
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
                    "currency": [p.currency], "holding": [p.holding], "flag": [t.flag],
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
                return len(p.meta["postings"]) > 1
        raise NotImplementedError(found)

    def _values_found(self, dimension, inner):
        if isinstance(inner, q.Query):
            groups, rows = inner.groups, self.rows(inner)
            rows = [row for row in rows if inner.rank or inner.having or round(row.figure, 9)]
        else:
            groups, rows = inner.sides[0].groups, self.compared(inner)[0]
        if dimension.by is By.ITEM:
            return {row.key[groups.index(dimension)][0] for row in rows}
        if dimension in groups:
            return {row.key[groups.index(dimension)] for row in rows} - {None}
        place = next(i for i, g in enumerate(groups) if g.by in (By.TRANSACTION, By.ITEM))
        cells = [row.key[place] for row in rows]
        return {cell[1] if isinstance(cell, tuple) else cell.merchant for cell in cells} - {None}

    def _day(self, day):
        if isinstance(day, q.Event):
            return next(
                when for *event, when in untidy.EVENTS if event == [day.name, day.description]
            )
        found = {moment(row, day.groups) for row in self.rows(day)}
        if len(found) != 1:
            raise NoAnswer("not one day")
        return found.pop()

    def _around(self, found):
        day, relation, most = self._day(found.day), found.relation, found.days or 99_999
        span = {"on": (0, 0), "since": (0, most - 1), "after": (1, most), "before": (-most, -1),
                "through": (1 - most, 0)}.get(relation)  # fmt: skip
        if not span:
            return lambda p: label(p.date, relation) == label(day, relation)
        return lambda p: span[0] <= (p.date - day).days <= span[1]

    def _sizes(self, query, postings, tests=()):
        """A row for each transaction."""
        measure = query.measure
        if measure is M.ACTIVITY:
            measure, postings = M.DEBITS, [p for p in whole(postings) if p.number > 0]
        listing = q.Query(measure, period=query.period, groups=(q.TRANSACTION,), having=tests)
        return self._summed(listing, listing.groups, lambda day: postings, single=bool(tests))

    def _sized(self, tests, query, postings):
        rows = self._sizes(query, postings, tests)
        if query.measure in (M.MOVEMENT, M.CASH_FLOW):
            rows = [replace(row, figure=abs(row.figure)) for row in rows]
        return {row.key[0] for row in self._having(rows, tests, currency_of(tests))}

    def _dearer(self, query):
        plain = tuple(found for found in query.filters if not self._is_relative(found))
        history = self.selected(q.Query(query.measure, plain, None, query.bookkeeping))
        before, dearer = {}, set()
        for row in sorted(self._sizes(query, history), key=lambda row: row.key[0].number):
            series = row.key[0].merchant, row.currency
            if series[0] and row.figure > before.get(series, row.figure):
                dearer.add(row.key[0])
            before[series] = row.figure
        return dearer


def _is_of_the_party(found):
    """Such filters say whose invoices a test against the average is among."""
    return all(
        isinstance(leaf, q.AccountFilter)
        or getattr(leaf, "field", "") in ("merchant", "currency")
        or (
            isinstance(leaf, q.Among)
            and leaf.dimension.by in (By.PAYEE, By.ACCOUNT, By.CATEGORY, By.CURRENCY, By.ITEM)
        )
        for leaf in leaves(found)
    )
