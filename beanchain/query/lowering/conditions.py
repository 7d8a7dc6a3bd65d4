"""A plain filter as a condition on one posting."""

from collections.abc import Callable, Iterable

from beanchain.query import tree as q
from beanchain.query.dating import as_of
from beanchain.query.dimensions import By
from beanchain.query.measures import Side
from beanchain.store.expressions import written
from beanchain.store.patterns import as_a_word

PARTY = "coalesce(party, merchant)"  # an account with no role has no party of its own
SIDES: dict[Side, str] = {"debit": "number > 0", "credit": "number < 0"}


def condition(found: q.Filter, merchant: str = "merchant") -> str:
    """`merchant` is the expression that says whom a posting is with."""
    return joined(found, lambda leaf: _of_leaf(leaf, merchant))


def joined(found: q.Filter, of_leaf: Callable[[q.Filter], str]) -> str:
    match found:
        case q.Not(inner):
            return f"NOT ({joined(inner, of_leaf)})"
        case q.AnyOf(filters):
            return "(" + " OR ".join(joined(part, of_leaf) for part in filters) + ")"
        case q.AllOf(filters):
            return "(" + " AND ".join(joined(part, of_leaf) for part in filters) + ")"
    return of_leaf(found)


def during(period: str | None) -> str:
    return f"during(date, {written(period or 'all dates')})"


def last_day_of(period: str | None) -> str:
    """An expression for the day on which a level stands."""
    return f"last_day({written(as_of(period))})"


def is_among(subject: str, values: Iterable[str]) -> str:
    listed = list(map(written, values))
    return f"{subject} = {listed[0]}" if len(listed) == 1 else f"{subject} IN ({', '.join(listed)})"


def _of_leaf(found: q.Filter, merchant: str) -> str:
    match found:
        case q.Accounts(names):
            return f"under(account, {', '.join(map(written, names))})"
        case q.Numbered(first, None):
            return f"starts_with(account_number(account), {written(first)})"
        case q.Numbered(first, str(last)):
            return f"account_number(account)::INTEGER BETWEEN {int(first)} AND {int(last)}"
        case q.OfKind(kinds):
            return is_among("kind", kinds)
        case q.OfRole(roles):
            return is_among("role", roles)
        case q.Matching(pattern):
            return f"regexp_matches(account, {written(f'(?i){pattern}')})"
        case q.Mentions():
            return _mentions(found)
        case q.During(period):
            return during(period)
    assert isinstance(found, q.OneOf)
    return _one_of(found, merchant)


def _mentions(found: q.Mentions) -> str:
    test, text = ("mentions", found.text)
    if found.as_word:
        test, text = "regexp_matches", as_a_word(found.text)
    tests = [f"{test}({column}, {written(text)})" for column in found.place.split(" or ")]
    return tests[0] if len(tests) == 1 else f"({' OR '.join(tests)})"


def _one_of(found: q.OneOf, merchant: str) -> str:
    field, values = found.field, found.values
    if field in ("tags", "links"):
        tests = [f"{written(value)} IN {field}" for value in values] or [f"length({field}) > 0"]
        return tests[0] if len(tests) == 1 else f"({' OR '.join(tests)})"
    others = {"meta": f"meta[{written(found.key)}]", "weekday": "dayname(date)"}
    subject = (others | {"merchant": merchant, "term": By.TERM.expression}).get(field, field)
    return is_among(subject, values) if values else f"{subject} IS NOT NULL"
