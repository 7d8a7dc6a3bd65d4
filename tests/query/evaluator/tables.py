"""The table that each kind of question should give, as a dictionary for each row."""

from datetime import date
from decimal import Decimal

from beancount.core import data
from msgspec.structs import replace

from beanchain.query import tree as q
from beanchain.query.dimensions import By
from tests.query.bookkeeper import PERIODS, days, label, within
from tests.query.evaluator.shaping import Shaping
from tests.query.evaluator.terms import NoAnswer, Row, collected, passes, ranked
from tests.query.untidy import TODAY

TESTED = "the figure that a verdict tests"  # a key that is no column


class Expected(Shaping):
    def table(self, figure, single=False, tested=False):
        """A side of a comparison is known by its number, which stands for its heading."""
        match figure:
            case q.Query():
                return self._of_query(figure, single, tested)
            case q.Comparison():
                return self._of_comparison(figure, single)
            case q.Share():
                return self._of_share(figure)
            case q.Register():
                return self._register(figure)
            case q.Unpaired():
                return self._unpaired(figure)
            case q.DaysToSettle():
                return self._days_to_settle(figure)
            case q.Price(commodity, currency, period):
                _, rate = self.books.price(commodity, currency, PERIODS[period][1])
                if rate is None:
                    raise NoAnswer("no price")
                return [{"price": rate, "currency": currency, TESTED: rate}]
            case q.Directives(table):
                kind = {"prices": data.Price, "balances": data.Balance, "documents": data.Document}
                count = sum(isinstance(entry, kind[table]) for entry in self.books.entries)
                return [{"count": count, TESTED: count}]
        raise NotImplementedError(figure)

    def verdict(self, verdict):
        figure, tests = verdict.figure, verdict.tests
        if currency := next((test.currency for test in tests if test.currency), None):
            if isinstance(figure, q.Query):
                figure = replace(figure, currency=currency)
            elif isinstance(figure, q.Comparison):
                sides = tuple(replace(side, currency=currency) for side in figure.sides)
                figure = replace(figure, sides=sides)
        if verdict.is_one_of:
            met = [
                self._is(row.key[0], figure.groups[0], verdict.is_one_of)
                for row in self.rows(figure)
            ]
        elif tests:
            in_any_currency = all(t.operator == "<>" and t.value == 0 for t in tests)
            figures = [row[TESTED] for row in self.table(figure, not in_any_currency, tested=True)]
            if not figures and _is_one_sum(figure):
                figures = [0]
            places = (
                18
                if isinstance(figure, q.Price) or getattr(figure, "outcome", "") == "ratio"
                else 2
            )
            met = [
                f is not None and all(passes(round(f, places), t, t.value) for t in tests)
                for f in figures
            ]
        else:
            zero_is_a_row = not isinstance(figure, q.Query) or (
                not figure.tally and (figure.having or q.TRANSACTION in figure.groups)
            )
            met = [True for row in self.table(figure) if zero_is_a_row or round(row[TESTED], 9)]
        every = bool(met) and all(met)
        return {"any": any(met), "none": not any(met), "all": every, "not all": not every}[
            verdict.rows
        ]

    def _is(self, name, dimension, found):
        if isinstance(found, q.During):
            span = [
                day
                for day in days(date(2021, 1, 1), TODAY)
                if label(day, dimension.by.value) == name
            ]
            return all(within(day, found.period) for day in span)
        if isinstance(found, q.Accounts):
            return any(f"{name}:".startswith(f"{parent}:") for parent in found.names)
        return getattr(name, "merchant", name) in found.values

    def _of_query(self, query, single, tested=False):
        rows = []
        for row in self.rows(query, single, tested):
            cells = _cells(query, row) | {"count" if query.counts else "amount": row.figure}
            if query.running and not query.tally:
                cells["cumulative"] = row.cumulative
                if query.pivot:  # a table has room for one figure
                    del cells[query.value]
            rows.append(cells | {TESTED: row.figure})
        return rows

    def _of_comparison(self, comparison, single):
        sides, outcome = comparison.sides, comparison.outcome
        if not comparison.shares_rows or len({side.counts for side in sides}) > 1:
            tables = [self._of_query(side, single) for side in sides]
            return [row | {"side": n} for n, table in enumerate(tables) for row in table]
        rows, figures = self.compared(comparison, single)
        table = []
        for row in rows:
            each = figures[row.key, row.currency]
            cells = _cells(sides[0], row) | dict(enumerate(each)) | {TESTED: row.figure}
            if outcome in ("higher", "lower"):
                each = [round(figure, 9) for figure in each]
                best = max(each) if outcome == "higher" else min(each)
                cells[outcome] = each.index(best) if each.count(best) == 1 else "equal"
            elif comparison.percent:
                cells["percent"] = row.figure
            elif outcome != "side by side":
                cells[{"sum": "total", "ratio": "ratio"}.get(outcome, "difference")] = row.figure
            table.append(cells)
        return table

    def _of_share(self, share):
        parts, wholes = self.in_one_currency([share.part, share.whole])
        wholes = {row.key: row.figure for row in wholes}
        if not any(wholes.values()):
            raise NoAnswer("the whole is zero")
        places = (
            [] if share.whole.tally else [share.part.groups.index(g) for g in share.whole.groups]
        )
        rows = []
        if not parts and not share.part.groups and not share.part.having:
            parts = [Row((), None, 0)]
        for row in parts:
            whole = wholes.get(tuple(row.key[place] for place in places))
            rows.append(
                Row(row.key, row.currency, round(row.figure * 100 / whole, 2) if whole else None)
            )
        if share.rank:
            rows = ranked(rows, share.rank, share.part.groups)
        return [
            _cells(share.part, row) | {"percent": row.figure, TESTED: row.figure} for row in rows
        ]

    def _register(self, register):
        """As on a statement, every entry is shown, and the balance starts with what came before."""
        postings = filter(self.test(register.accounts, None), self.books.postings)
        balances, table = {}, []
        for (t, currency), numbers in collected(
            ((p.transaction, p.currency), p.number) for p in postings
        ).items():
            amount = sum(numbers)
            balances[currency] = balances.get(currency, 0) + amount
            if within(t.date, register.period):
                table.append(
                    {
                        "date": t.date,
                        "narration": t.narration,
                        "amount": amount,
                        "currency": currency,
                        "balance": balances[currency],
                        TESTED: amount,
                    }
                )
        return table

    def _unpaired(self, unpaired):
        waiting = []
        for p in self.selected(unpaired.query):
            opposites = [
                o for o in waiting
                if (o.number, o.currency) == (-p.number, p.currency)
                and (p.date - o.date).days <= unpaired.days
            ]  # fmt: skip
            waiting.remove(opposites[0]) if opposites else waiting.append(p)
        return [{"date": p.date, "amount": p.number, TESTED: p.number} for p in waiting]

    def _days_to_settle(self, figure):
        place = [group.by for group in figure.query.groups].index(By.TRANSACTION)
        links = {link for row in self.rows(figure.query) for link in row.key[place].links}
        table = []
        for link in links:
            owed = [
                p for p in self.books.postings
                if link in p.transaction.links and p.account.endswith(("Receivable", "Payable"))
                and within(p.date, None)
            ]  # fmt: skip
            if owed and not sum(p.number for p in owed):
                taken = (owed[-1].date - owed[0].date).days
                table.append({"link": link, "days": taken, TESTED: taken})
        if not table:
            raise NoAnswer("nothing is settled")
        mean = Decimal(sum(row["days"] for row in table)) / len(table)
        return [{"days": mean, TESTED: mean}] if figure.average else table


def _is_one_sum(figure):
    if isinstance(figure, q.Comparison):
        divided = figure.percent or figure.outcome == "ratio"
        return not (divided or figure.sign or figure.sides[0].groups)
    return isinstance(figure, q.Query) and not (figure.groups or figure.having)


def _cells(query, row):
    cells = {}
    for group, value in zip(() if query.tally else query.groups, row.key, strict=True):
        if group.by is By.TRANSACTION:
            cells |= {"date": value.date, "narration": value.narration}
        elif group.by is By.ITEM:
            cells |= dict(zip(("link", "payee", "date"), value, strict=True))
        else:
            cells[group.column] = value
    return cells | ({"currency": row.currency} if row.currency else {})
