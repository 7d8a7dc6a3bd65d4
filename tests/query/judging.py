"""Asking Beanchain a question, and finding how its answer differs from the evaluator's."""

from datetime import date
from decimal import Decimal
from itertools import product

from beanchain.errors import Declined
from beanchain.planners.querying import QueryPlanner
from beanchain.query import tree as q
from beanchain.query.check import check
from beanchain.query.labels import side_labels
from tests.query.evaluator.tables import TESTED, Expected
from tests.query.evaluator.terms import NoAnswer

_HALF_A_CENT = Decimal("0.005000001")
_SLACK = {"ratio": _HALF_A_CENT / 100, "price": Decimal("1e-15")}


class Judge:
    def __init__(self, workspace, books):
        self.workspace, self.books = workspace, books

    def makes_sense(self, question):
        try:
            check(question, self.workspace)
        except Declined:
            return False
        return True

    def sensible(self, generator):
        """The generator's next question that passes the check."""
        return next(filter(self.makes_sense, iter(generator.question, None)))

    def ask(self, question):
        return self.workspace.run("", QueryPlanner(question, self.workspace))

    def fault(self, question, trail):
        """What is wrong with the trail of a question that passed the check; None if nothing is."""
        if trail.status == "failed" or trail.rejections:
            return f"a step was stopped: {trail.reason}"
        # Sides that happen to share a foreign currency may be compared in it, or in the home one.
        faults = []
        for prefers_home in (True, False):
            faults.append(_fault(question, trail, Expected(self.books, prefers_home)))
            if not faults[-1]:
                return None
        return faults[0]


def _fault(question, trail, expected):
    try:
        wanted = (expected.verdict if isinstance(question, q.Verdict) else expected.table)(question)
    except NoAnswer as reason:
        return trail.answer and f"answered, though: {reason}"
    if not trail.answer:
        return None if expected.may_decline else f"declined: {trail.reason}"
    if isinstance(question, q.Verdict):
        return None if trail.answer.verdict == wanted else f"verdict: it should be {wanted}"
    shown = _rows(question, trail.answer)
    return _difference(wanted, shown) or _disorder(question, shown)


def _rows(question, answer):
    """As dictionaries in the evaluator's terms: a side by its number, and a table unfolded."""
    names = [column.name for column in answer.columns]
    rows = [dict(zip(names, row, strict=True)) for row in answer.rows]
    for row in (row for row in rows if row.get("value_currency")):  # what was ranked
        row.update(amount=row["value"], currency=row["value_currency"])
    if isinstance(question, q.Comparison):
        number = {label: n for n, label in enumerate(side_labels(question.sides))}
        if all(f"{label}'" in names for label in number):  # one had the heading of the outcome
            number = {f"{label}'": n for label, n in number.items()}
        if question.shares_rows and len({side.counts for side in question.sides}) > 1:
            return _stacked(rows, side_labels(question.sides), question.sides)
        naming = ("side", "higher", "lower")
        headings = {name: number[name] for name in names if name in number}
        return [{headings.get(k, k): number.get(v, v) if k in naming else v for k, v in row.items()}
                for row in rows]  # fmt: skip
    if isinstance(question, q.Query) and question.pivot:
        across = next((g.column for g in question.groups if g.column not in names), None)
        side = {"currency", *(column for group in question.groups for column in group.columns)}
        value = "cumulative" if question.running else question.value
        if across:
            return [
                {k: row[k] for k in side & set(row)}
                | {across: _heading(name, across), value: row[name]}
                for row in rows
                for name in row
                if name not in side
            ]
    return rows


def _stacked(rows, labels, sides):
    """Counts beside amounts. A count stands again in the row of each currency."""
    stacked = []
    for row, (number, side) in product(rows, enumerate(sides)):
        keys = {name: cell for name, cell in row.items() if name not in labels}
        if side.counts and all(group.column != "currency" for group in side.groups):
            del keys["currency"]
        if (cells := keys | {"side": number, side.value: row[labels[number]]}) not in stacked:
            stacked.append(cells)
    return stacked


def _heading(name, column):
    return None if name == "(none)" else date.fromisoformat(name) if column == "date" else name


def _difference(wanted, shown):
    """A row of zeros says the same as no row."""
    columns = {name for row in wanted for name in row} - {TESTED}
    wanted = [row for row in wanted if not _is_zero(row, columns)]
    spare = list(shown)
    for row in wanted:
        twin = next((other for other in spare if _agrees(row, other)), None)
        if twin is None:
            return f"rows: {row} is missing"
        spare.remove(twin)
    extra = [row for row in spare if not _is_zero(row, columns or row)]
    return f"rows: {extra[0]} is too many" if extra else None


def _is_zero(row, columns):
    figures = [
        row.get(name) for name in columns if name not in ("side", "higher", "lower", "whole")
    ]
    if "cumulative" in columns and {"amount", "count"} & set(columns):
        figures = [row.get("amount"), row.get("count")]
    return not any(isinstance(f, Decimal | int) and abs(f) > _HALF_A_CENT for f in figures)


def _agrees(wanted, shown):
    def same(name, cell):
        found = shown.get(name, "absent")
        if isinstance(cell, Decimal | int) and isinstance(found, Decimal | int):
            return abs(cell - found) <= _SLACK.get(name, _HALF_A_CENT)
        return cell == found

    return all(same(name, cell) for name, cell in wanted.items() if name != TESTED)


def _disorder(question, shown):
    rank = getattr(question, "rank", None)
    if not rank or rank.by_date or rank.within or getattr(question, "pivot", False) or not shown:
        return None
    by = next(
        n for n in ("percent", "ratio", "difference", "value", "amount", "count") if n in shown[0]
    )
    figures = [row[by] for row in shown if row[by] is not None]
    return None if figures == sorted(figures, reverse=rank.end == "highest") else "out of order"
