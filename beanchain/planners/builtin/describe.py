"""An intent in one line of words: how the question was read."""

from collections.abc import Sequence

from beanchain.periods import Calendar, read_period
from beanchain.planners.builtin import intent
from beanchain.planners.builtin.intent import Dimension, Filter, Intent, Query, Rank, Threshold

_OPERATORS = {
    ">": "over", "<": "under", ">=": "at least", "<=": "at most", "=": "exactly", "<>": "not",
}  # fmt: skip
_COLUMNS = {"payee": "payee", "currency": "held in", "flag": "flagged", "weekday": "on"}
_ONLY = {
    "overdue": "past their due date",
    "part_paid": "partly paid",
    "duplicate": "entered more than once",
    "dearer": "dearer than the one before",
}
_QUANTIFIERS = {"any": "one is", "none": "none is", "all": "each is", "not all": "not all are"}
_NOUNS = {"wallet": "paying account", "item": "invoice", "fiscal_year": "fiscal year"}
_ACCOUNTS = (intent.Accounts, intent.Numbered)
_MOST_NAMED = 4


def describe(asked: Intent, calendar: Calendar) -> str:
    text = _Describer(calendar).whole(asked)
    return text[0].upper() + text[1:]


def side_label(query: Query, sides: Sequence[Query]) -> str:
    """What tells one side of a comparison from the others, in words that hold next month too."""
    own = [found for found in query.filters if not all(found in side.filters for side in sides)]
    parts = list(map(_name, own))
    if not own and len({side.measure for side in sides}) > 1:
        parts.append("expenses" if query.measure == intent.SPENT else query.measure.name)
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
                return text + (f"; {_ranked(rank)} by difference" if rank else "")
            case intent.Share(part, whole, name, rank):
                text = f"{self.query(part)}; as a percentage of {self.query(whole)}"
                return f"{name}: " * bool(name) + text + (f"; {_ranked(rank)}" if rank else "")
            case intent.Unpaired(query):
                return f"postings that no opposite amount cancels, in {self.query(query)}"
            case intent.DaysToSettle(query, average):
                return f"{'average ' * average}days until settled, for {self.query(query)}"
            case intent.Price(commodity, currency, period):
                return f"price of {commodity} in {currency}, {self.period(period, level=True)}"
            case intent.Directives(table):
                return f"number of {table.removesuffix('s')} directives"
            case intent.AgainstStatement(_, account, _, statuses):
                rows = " or ".join(status.replace("_", " ") for status in statuses)
                return f"the statement against {account or 'its account'}: {rows or 'the sums'}"
        return f"{self.whole(asked.figure)}; yes if {_claimed(asked)}"

    def query(self, query: Query) -> str:
        level = query.measure.stock and not any(group.is_time for group in query.groups)
        parts = [
            self._head(query),
            self.period(query.period, level),
            *(self.filter(found) for found in query.filters if not isinstance(found, _ACCOUNTS)),
            *(_ONLY[name] for name in query.only if name in _ONLY),
            *([f"by over {query.days_old} days"] if query.days_old else []),
            *(f"those {_test(test)}" for test in query.having),
            *([f"in {query.currency}"] if query.currency else []),
            *([_ranked(query.rank)] if query.rank else []),
            *(["counted"] if query.tally else []),
        ]
        return ", ".join(parts)

    def _head(self, query: Query) -> str:
        accounts = [self.filter(found) for found in query.filters if isinstance(found, _ACCOUNTS)]
        head = (
            "net worth"
            if query.measure == intent.WORTH and not query.filters
            else query.measure.name
        )
        if query.count:
            plain = query.measure == intent.ACTIVITY or (
                accounts and not (query.measure.side or query.measure.stock)
            )
            head = f"number of {_plural(query.count)}" + ("" if plain else f" with {head}")
        if query.count == intent.TRANSACTION and query.measure.open_items:
            head = f"number of {query.measure.name}"
        if query.average:
            head = f"{query.average.function} {head} per {_noun(query.average.per)}"
        head = " ".join(["cumulative"] * query.running + [head, *accounts])
        groups = [_noun(group) for group in query.groups if group != intent.TRANSACTION]
        head += f" by {' and '.join(groups)}" * bool(groups)
        listed = intent.TRANSACTION in query.groups and query.measure != intent.ACTIVITY
        return (
            head + " of each transaction" * listed
            if not accounts
            else head + ", each transaction" * listed
        )

    def period(self, phrase: str | None, level: bool = False) -> str:
        if self.calendar is None:
            return phrase or "all dates"
        period = read_period(phrase or "all dates", self.calendar)
        return f"at the end of {period.end}" if level else str(period)

    def filter(self, found: Filter) -> str:
        match found:
            case intent.Accounts(names):
                many = len(names) > _MOST_NAMED
                return "in " + (f"{len(names)} accounts" if many else " + ".join(names))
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
                return f"without {said[5:]}" if said.startswith("with ") else f"not {said}"
            case intent.AnyOf(filters):
                return " or ".join(map(self.filter, filters))
            case intent.Alongside(accounts, side):
                return (
                    f"{'from' if side else 'against'} {self.filter(accounts).removeprefix('in ')}"
                )
            case intent.Among(dimension, query):
                return f"for the {_noun(dimension)} found by ({self.whole(query)})"
            case intent.Around(relation, query) if relation in intent.GRAINS:
                return f"in the {relation} of ({self.query(query)})"
            case intent.Around(relation, query, days):
                return f"{days} days " * bool(days) + f"{relation} the day of ({self.query(query)})"
        return "transactions " + " and ".join(map(_test, found.tests))


def _claimed(verdict: intent.Verdict) -> str:
    tests = " and ".join(map(_test, verdict.tests))
    if verdict.is_one_of:
        return f"that is {'not ' * (verdict.rows == 'none')}{_name(verdict.is_one_of)}"
    if not tests:
        return "there is any" if verdict.rows == "any" else "there is none"
    of = " difference" * isinstance(verdict.figure, intent.Comparison)
    return f"{_QUANTIFIERS[verdict.rows].replace(' ', f'{of} ', 1)} {tests}"


def _one_of(found: intent.OneOf) -> str:
    if found.column in ("tags", "links"):
        sign = "#" if found.column == "tags" else "^"
        return "with " + (" or ".join(sign + value for value in found.values) or found.column)
    if not found.values:
        return f"with a {found.key or found.column}"
    shown = found.values[:_MOST_NAMED] if found.column == "payee" else found.values
    more = f" or {len(found.values) - len(shown)} more" * (shown != found.values)
    return f"{_COLUMNS.get(found.column, found.key)} {' or '.join(shown)}{more}"


def _noun(dimension: Dimension) -> str:
    return dimension.key or _NOUNS.get(dimension.name, dimension.name)


def _plural(dimension: Dimension) -> str:
    noun = _noun(dimension)
    return noun[:-1] + "ies" if noun.endswith(("ry", "cy", "ty")) else noun + "s"


def _test(test: Threshold) -> str:
    value = "the average" if test.value is None else f"{test.value:f} {test.currency or ''}"
    return f"{_OPERATORS[test.operator]} {value}".rstrip()


def _ranked(rank: Rank) -> str:
    end = (("earliest", "latest") if rank.by == "date" else ("lowest", "highest"))[rank.highest]
    if rank.limit is None:
        return f"{end} first"
    if rank.skip:
        return f"number {rank.limit} from the {end}"
    return f"the {end}" if rank.limit == 1 else f"the {rank.limit} {end}"
