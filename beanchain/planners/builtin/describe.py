"""An intent in one line of words: how the question was read."""

from collections.abc import Sequence

from beanchain.periods import Calendar, read_period
from beanchain.planners.builtin import intent
from beanchain.planners.builtin.intent import Dimension, Filter, Intent, Query, Rank, Threshold

_OPERATORS = {">": "over", "<": "under", ">=": "at least", "<=": "at most", "=": "exactly", "<>": "not"}
_COLUMNS = {"payee": "payee ", "currency": "in ", "flag": "flag ", "weekday": "on "}
_ONLY = {
    "overdue": "past their due date",
    "part_paid": "partly paid",
    "duplicate": "entered more than once",
    "dearer": "dearer than the one before",
}
_QUANTIFIERS = {"any": "Is there any", "none": "Is there no", "all": "Is every", "not all": "Is not every"}


def describe(asked: Intent, calendar: Calendar) -> str:
    text = _Describer(calendar).whole(asked)
    return text[0].upper() + text[1:]


def side_label(query: Query, sides: Sequence[Query]) -> str:
    """What tells one side of a comparison from the others, in words that hold next month too."""
    parts = []
    own = [found for found in query.filters if not all(found in side.filters for side in sides)]
    if not own and len({side.measure for side in sides}) > 1:
        parts.append(query.measure.name.removeprefix("net ") if query.measure == intent.SPENT else query.measure.name)
    parts += map(_name, own)
    if len({side.period for side in sides}) > 1:
        parts.append(query.period or "now")
    return ", ".join(parts) or "all"


def _name(found: Filter) -> str:
    match found:
        case intent.Accounts(names):
            return " + ".join(names)
        case intent.Alongside(accounts):
            return _name(accounts)
        case intent.OneOf(column, values) if values:
            return values[0] if column == "payee" else " + ".join(values)
        case intent.Narration(text):
            return text
    return _Describer(None).filter(found)


class _Describer:
    def __init__(self, calendar: Calendar | None) -> None:
        self.calendar = calendar

    def whole(self, asked: Intent) -> str:
        match asked:
            case intent.Query():
                return self.query(asked)
            case intent.Comparison(sides, rank=rank):
                text = "; against ".join(self.query(query) for _, query in sides)
                return text + (f"; {_ranked(rank, 'difference')}" if rank else "")
            case intent.Share(part, whole, name, rank):
                text = f"{self.query(part)}; as a percentage of {self.query(whole)}"
                return (f"{name}: " if name else "") + text + (f"; {_ranked(rank, 'share')}" if rank else "")
            case intent.Unpaired(query):
                return f"postings that no opposite amount cancels, in {self.query(query)}"
            case intent.DaysToSettle(query, average):
                return f"{'average ' * average}days until settled, for {self.query(query)}"
            case intent.Price(commodity, currency, period):
                return f"price of {commodity} in {currency}, {self.period(period, stock=True)}"
            case intent.Directives(table):
                return f"number of {table} directives"
            case intent.AgainstStatement(_, account, _, statuses, _):
                rows = " or ".join(status.replace("_", " ") for status in statuses)
                return f"the statement against {account or 'its account'}: {rows or 'the difference'}"
        return self.verdict(asked)

    def verdict(self, verdict: intent.Verdict) -> str:
        what = "difference" if isinstance(verdict.figure, intent.Comparison) else "row"
        tests = " and ".join(map(_test, verdict.tests))
        tests = _name(verdict.is_one_of) if verdict.is_one_of else tests
        return f"{_QUANTIFIERS[verdict.rows]} {what} {tests}".rstrip() + f" in: {self.whole(verdict.figure)}?"

    def query(self, query: Query) -> str:
        head = query.measure.name
        if query.count:
            counted = _noun(query.count) + "s"
            head = f"number of {counted}" + ("" if query.measure == intent.ACTIVITY else f" in {head}")
        if query.average:
            head = f"{query.average.function} {head} per {_noun(query.average.per)}"
        accounts = [f for f in query.filters if isinstance(f, intent.Accounts | intent.Numbered)]
        head += "".join(f" {self.filter(found)}" for found in accounts)
        if query.groups:
            head += " by " + " and ".join(map(_noun, query.groups))
        parts = [
            ("cumulative " if query.running else "") + head,
            self.period(query.period, query.measure.stock and not any(g.is_time for g in query.groups)),
            *(self.filter(found) for found in query.filters if found not in accounts),
            *(_ONLY[name] for name in query.only if name in _ONLY),
            *(f"those {_test(test)}" for test in query.having),
            *([f"in {query.currency}"] if query.currency else []),
            *([_ranked(query.rank, "value")] if query.rank else []),
            *(["counted"] if query.tally else []),
        ]
        return ", ".join(parts)

    def period(self, phrase: str | None, stock: bool = False) -> str:
        if self.calendar is None:
            return phrase or "through today"
        period = read_period(phrase or "through today", self.calendar)
        return f"at the end of {period.end}" if stock else str(period)

    def filter(self, found: Filter) -> str:
        match found:
            case intent.Accounts(names):
                return "in " + (" + ".join(names) if len(names) < 5 else f"{len(names)} accounts")
            case intent.Numbered():
                return f"in accounts {found}"
            case intent.OneOf():
                return _one_of(found)
            case intent.Narration(text):
                return f'mentioning "{text}"'
            case intent.During(period):
                return self.period(period)
            case intent.Not(inner):
                said = self.filter(inner)
                return said.replace("with", "without", 1) if said.startswith("with ") else f"not {said}"
            case intent.AnyOf(filters):
                return " or ".join(map(self.filter, filters))
            case intent.Alongside(accounts, side):
                return f"{'from' if side else 'paid with'} {self.filter(accounts).removeprefix('in ')}"
            case intent.Among(dimension, query):
                return f"for the {_noun(dimension)} found by ({self.whole(query)})"
            case intent.Around(relation, query, days):
                return f"{f'{days} days ' if days else ''}{relation} the day of ({self.query(query)})"
        return "transactions " + " and ".join(map(_test, found.tests))


def _one_of(found: intent.OneOf) -> str:
    if found.column in ("tags", "links"):
        sign = "#" if found.column == "tags" else "^"
        return "with " + (" or ".join(sign + value for value in found.values) or found.column)
    if not found.values:
        return f"with a {found.key or found.column}"
    values = found.values[:1] if found.column == "payee" and len(found.values) > 3 else found.values
    more = f" (and {len(found.values) - 1} more)" if values != found.values else ""
    return _COLUMNS.get(found.column, f"{found.key} ") + " or ".join(values) + more


def _noun(dimension: Dimension) -> str:
    return {"wallet": "paying account", "item": "invoice"}.get(dimension.name, dimension.name).replace("_", " ")


def _test(test: Threshold) -> str:
    value = "the average" if test.value is None else f"{test.value:f} {test.currency or ''}".strip()
    return f"{_OPERATORS[test.operator]} {value}"


def _ranked(rank: Rank, by: str) -> str:
    end = ("earliest", "latest")[rank.highest] if rank.by == "date" else f"{('lowest', 'highest')[rank.highest]} {by}"
    if rank.limit is None:
        return f"{end} first"
    return f"number {rank.limit} by {end}" if rank.skip else f"the {end}" if rank.limit == 1 else f"the {rank.limit} {end}{'s' * (rank.by == 'value')}"
