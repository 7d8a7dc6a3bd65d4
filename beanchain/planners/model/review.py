"""Before an answer: do the steps use all that the question says, and nothing made up?"""

import re
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from decimal import Decimal
from typing import get_args

from beanchain.chain import Chain, Claim, Step
from beanchain.errors import Problem
from beanchain.ledger.catalog import KINDS
from beanchain.models import Unusable
from beanchain.ops import AddColumn, Bql, GroupBy, Join, Match, Operation
from beanchain.periods import Grain, Period, read_period
from beanchain.planners.builtin import Mention
from beanchain.planners.model.drafts import texts_in
from beanchain.planners.model.numerals import numbers_in
from beanchain.store import literal, quote
from beanchain.store.expressions import Call, Days, Name, Node, Value, parse, walk

# Counts of parts, places and days, which a step may need though the question has none of them.
_ORDINARY = {*range(32), 52, 60, 90, 100, 360, 365, 366}
_NEGATING = ("not", "<>", "is null")
_SAY_NOTHING = {*KINDS, *get_args(Grain)}  # as parts of a name: 'expenses' in "car expenses"
_COLUMNS = {"account": ("account",), "payee": ("merchant", "payee")}  # where such a name stands
_DAY = timedelta(days=1)
_TYPED = "The step types in a figure that no row gave."
_JOIN = "Take it from a table, by a join if need be."


def contributing(chain: Chain) -> list[Step]:
    """The steps that lead to the last table."""
    wanted, found = {chain.latest.name}, []
    for step in reversed(chain.steps):
        if step.name in wanted:
            found.append(step)
            wanted |= {step.source.name, *step.operation.others()}
    return found[::-1]


class Review:
    def __init__(self, chain: Chain, claim: Claim | None, private: bool) -> None:
        """A verdict's test counts as a step. In private, what is sent back depends on no row."""
        self._scope = scope = chain.scope
        steps = contributing(chain)
        self._tables = [] if private else [step.table for step in steps]
        self._operations = [step.operation for step in steps]
        trees = [tree for step in steps for tree in step.operation.trees(step.source, scope)]
        trees += [parse(claim.where, scope)] if claim and claim.where else []
        self._denies = claim is not None and claim.rows in ("none", "not all")
        self._nodes = [node for tree in trees for node in walk(tree)]
        self._values = [node.value for node in self._nodes if isinstance(node, Value)]
        self._prose = " ".join(text for step in self._operations for text in _prose(step)).lower()

    @property
    def looks_at_dates(self) -> bool:
        return self._dates_read() > 0

    @property
    def narrows_dates(self) -> bool:
        """By more than `during(date, 'all dates')`, which only leaves out the future."""
        phrases = [node.phrase.lower() for node in self._nodes if isinstance(node, Days)]
        return self._dates_read() > phrases.count("all dates")

    def _dates_read(self) -> int:
        names = [node.column for node in self._nodes if isinstance(node, Name)]
        return max(sum("date" in name for name in [*names, self._prose]), len([*self._periods()]))

    def unused(self, mentions: Sequence[Mention]) -> list[Mention]:
        periods = sum(mention.period is not None for mention in mentions)
        return [mention for mention in mentions if not self._uses(mention, periods > 1)]

    def supplied_numbers(self, question: str) -> list[Decimal | int]:
        """Numbers in the steps that only the model vouches for."""
        years = {day.year for p in self._periods() for day in (p.start, p.end) if day}
        today = self._scope.calendar.today.year
        known = {*_ORDINARY, *numbers_in(question), *years, today, today - 1}
        numbers = [value for value in self._values if isinstance(value, Decimal | int)]
        return list(dict.fromkeys(number for number in numbers if abs(number) not in known))

    def _uses(self, mention: Mention, several_periods: bool) -> bool:
        if mention.kind == "negation":
            return self._denies or self._negates()
        if _has(self._prose, mention.words):
            return True
        if mention.period is not None:
            return self._uses_period(mention.period, several_periods)
        tests = (self._spells, self._covers, self._reads_as_a_column, self._keeps_only)
        return any(test(mention) for test in tests)

    def _reads_as_a_column(self, mention: Mention) -> bool:
        """In "the highest total", the word may be a cell of a plain table and a heading too."""
        read = [node.column for node in self._nodes if isinstance(node, Name)]
        read += [
            text for step in self._operations for text in texts_in(step) if text.isidentifier()
        ]
        words = "_".join(mention.words.lower().split())
        return mention.kind == "cell" and words in {name.lower() for name in read}

    def _keeps_only(self, mention: Mention) -> bool:
        """Whether a step came to just the rows of that name in another way, as by a ranking."""
        names = [name.lower() for name in mention.values or [mention.words]]
        for table in self._tables:
            columns = [column.name for column in table.columns if column.type == "text"]
            if mention.kind != "cell":
                columns = [name for name in columns if name in _COLUMNS.get(mention.kind, ())]
            tests = [f"bool_and({_is_named(column, names)} IS TRUE)" for column in columns]
            select = f"SELECT {' OR '.join(tests)} FROM {quote(table.name)}"
            if tests and self._scope.database.value(select):
                return True
        return False

    def _spells(self, mention: Mention) -> bool:
        """Whether a step has the name, an account under it, or a telling part of its words."""
        texts = {str(value).lower().strip("%^$ ") for value in self._values} - _SAY_NOTHING
        if any(_has(text, name) for name in mention.values for text in [*texts, self._prose]):
            return True
        if mention.kind == "account":  # another account can have the same word in its name
            texts = {text for text in texts if ":" not in text}
        names = [mention.words, *(value.rpartition(":")[2] for value in mention.values)]
        return any(
            _has(text, name) or (len(text) > 2 and text in name.lower())
            for name in names
            for text in texts
        )

    def _covers(self, mention: Mention) -> bool:
        """A root is reached by its kind, whatever the ledger calls it, or by an account in it."""
        by_kind = Name("kind") in self._nodes or Name("account") in self._nodes
        return mention.kind == "account" and by_kind and all(":" not in v for v in mention.values)

    def _negates(self) -> bool:
        calls = [node for node in self._nodes if isinstance(node, Call)]
        return any(
            call.function in _NEGATING or (call.function == "=" and Value(0) in call.arguments)
            for call in calls
        ) or any(
            isinstance(step, Match)
            or (isinstance(step, Join) and step.how == "anti")
            or (isinstance(step, AddColumn) and step.labels)
            for step in self._operations
        )

    def _uses_period(self, wanted: Period, several: bool) -> bool:
        """Its edges must be those of a step. Of several periods, a step may span them all."""
        today = self._scope.calendar.today
        used = [(p.start, min(p.end or today, today)) for p in self._periods()]
        start, end = wanted.start, min(wanted.end or today, today)
        days = set(self._days())
        up_to = start in (None, end)  # one day is also the day of a balance
        if (start, end) in used or (up_to and any(end == last for _, last in used)):
            return True
        if (start is None or days & {start, start - _DAY}) and days & {end, end + _DAY}:
            return True
        if end == today and start and days & {start, start - _DAY}:
            return True
        within = [(a, b) for a, b in used if (a or date.min) <= (start or date.min) and end <= b]
        return several and any(start == a or end == b for a, b in within)

    def _days(self) -> Iterator[date]:
        for value in self._values:
            if isinstance(value, date):
                yield value
        for period in self._periods():
            if period.start and period.start == period.end:
                yield period.start

    def _periods(self) -> Iterator[Period]:
        """Those in words, and those written as a label, a date or a year."""
        yield from (node.period for node in self._nodes if isinstance(node, Days))
        for text in map(str, self._values):
            if re.fullmatch(r"(FY)?(19|20)\d\d(-Q\d|-\d\d|-\d\d-\d\d)?", text):
                try:
                    yield read_period(text, self._scope.calendar)
                except Problem:
                    continue


def _is_named(column: str, names: Sequence[str]) -> str:
    """SQL for whether the cell is one of the names, or an account under one."""
    tests = (f"account_under(lower({quote(column)}), {literal(name)})" for name in names)
    return f"({' OR '.join(tests)})"


def _has(text: str, name: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(name.lower().lstrip('#^'))}(?!\w)", text))


def _prose(operation: Operation) -> list[str]:
    """The texts of a step that are no expressions and may still hold the question's words."""
    if isinstance(operation, AddColumn) and operation.labels:
        return [operation.labels.question]
    return texts_in(operation) if isinstance(operation, Bql) else []


def refuse_typed_figures(operation: Operation, chain: Chain, question: str) -> None:
    """A column of one typed number would put the model's own figure in a cell."""
    texts: list[str | None] = []
    if isinstance(operation, AddColumn):
        texts = [operation.expression]
    elif isinstance(operation, Bql):
        bare = re.sub(r"'[^']*'|\"[^\"]*\"|\b(19|20)\d\d\b(?![.,]\d)", "", operation.query or "")
        if numbers_in(bare) - numbers_in(question) - _ORDINARY:
            raise Unusable(_TYPED, _JOIN)
    elif isinstance(operation, GroupBy):
        texts = [a.of for a in operation.aggregates if a.of not in chain.latest.names]
    for text in filter(None, texts):
        try:
            nodes = list(walk(parse(text, chain.scope)))
        except Problem:
            continue  # running the step will say so
        if not any(isinstance(node, Name) for node in nodes) and _typed(nodes, question):
            raise Unusable(_TYPED, _JOIN)


def _typed(nodes: Sequence[Node], question: str) -> bool:
    values = [n.value for n in nodes if isinstance(n, Value) and not isinstance(n.value, date)]
    typed = {number for value in values for number in numbers_in(str(value))}
    return bool(typed - numbers_in(question) - {0, 1})
