import random
from datetime import date
from decimal import Decimal

import pytest

from beanchain import limits
from beanchain.errors import Problem
from beanchain.periods import Calendar, FiscalYear
from beanchain.settings import Settings
from beanchain.store import Column, Database
from beanchain.store.expressions import Context, compile_expression, in_english, parse
from beanchain.store.expressions.functions import LISTED

ROW = {
    Column("date", "date"): date(2024, 12, 30),
    Column("payee", "text"): None,
    Column("narration", "text"): " Ran 1,250.5 km ",
    Column("account", "text"): "Expenses:6400-Travel:Rail",
    Column("number", "decimal", "currency"): Decimal("-10.125"),
    Column("currency", "text"): "KWD",
    Column("tags", "list"): ["trip", "work"],
    Column("n", "integer"): 7,
}
VALUES = {
    "under(account, 'Expenses:6400-Travel')": True,
    "under(account, 'Expenses:6400', 'Assets')": False,
    "cut(account, 2)": "Expenses:6400-Travel",
    "leaf(account)": "Rail",
    "with_parents('A:B:C')": ["A", "A:B", "A:B:C"],
    "account_number(account)": "6400",
    "account_number('Assets:401k')": None,
    "during(date, 'last year')": True,
    "during(date, $period)": False,
    "during(date, 'through $period')": True,
    "during(date, '$period the period before')": True,
    "period(date, 'day')": date(2024, 12, 30),
    "period(date, 'week')": "2025-W01",
    "period(date, 'month')": "2024-12",
    "period(date, 'quarter')": "2024-Q4",
    "period(date, 'fiscal_year')": "FY2025",
    "first_day('last month')": date(2025, 2, 1),
    "last_day('last month')": date(2025, 2, 28),
    "first_day(period(date, 'week'))": date(2024, 12, 30),
    "last_day(period(date, 'quarter'))": date(2024, 12, 31),
    "last_day(period(date, 'fiscal_year'))": date(2025, 3, 31),
    "today() - date": 74,
    "date + n": date(2025, 1, 6),
    "date > '2024-12-01'": True,
    "year(date) + quarter(date) + month(date) + day(date)": 2070,
    "dayname(date)": "Monday",
    "monthname(date)": "December",
    "power(1.05, 2)": Decimal("1.1025"),
    "power(number / number * 1.21, 1 / 2)": Decimal("1.1"),
    "power(n, 12)": 13841287201,
    "power(10, -30)": 0,
    "power(NULL, 2)": None,
    "add_months(date, 2)": date(2025, 2, 28),
    "number * number": Decimal("102.515625"),
    "n / 2": Decimal("3.5"),
    "0.1 + 0.2 = 0.3": True,
    "2000000000 + 2000000000": 4_000_000_000,
    "n * 2000000000": 14_000_000_000,
    "abs(number) * sign(number)": Decimal("-10.125"),
    "round(number, 2)": Decimal("-10.12"),
    "round(2.5)": 2,
    "round_money(number / 3, currency)": Decimal("-3.375"),
    "round_money(number, 'USD')": Decimal("-10.12"),
    "floor(number) + ceil(number)": -21,
    "least(n, 3) + greatest(n, 3)": 10,
    "coalesce(payee, nullif('a', 'a'), 'b')": "b",
    "payee <> 'Shop' AND NOT payee = 'Shop' AND payee NOT IN ('Shop')": True,
    "'trip' IN tags AND contains(narration, 'km')": True,
    "mentions(narration, 'RAN') AND starts_with(account, 'Ex') AND ends_with(account, 'l')": True,
    "regexp_matches(account, '\\d{4}') AND account LIKE '%Rail' AND account ILIKE 'ex%'": True,
    "regexp_extract(account, '(\\d+)-', 1)": "6400",
    "lower(currency) || upper(left(trim(narration), 3)) || right(account, 1) || payee": "kwdRANl",
    "length(tags) + length(currency)": 5,
    "substring(currency, 2) || split_part(account, ':', 1)": "WDExpenses",
    "number_in(narration)": Decimal("1250.5"),
    "each(tags)": "trip",
    "CASE n WHEN 7 THEN 'seven' ELSE 'other' END": "seven",
    "CASE WHEN number BETWEEN -20 AND 0 THEN -number END": Decimal("10.125"),
    "NUMBER::INTEGER": -10,
}


@pytest.fixture(scope="module")
def context():
    database = Database.open(None, Settings())
    database.create("t", list(ROW), [list(ROW.values())])
    return Context(
        database, Calendar(date(2025, 3, 14), FiscalYear(4)), {"KWD": 3}, {"period": "january 2025"}
    )


def value(text, context):
    compiled = compile_expression(parse(text, context), context, context.database.table("t"))
    return context.database.value(f"SELECT {compiled.sql} FROM t")


@pytest.mark.parametrize(("text", "expected"), VALUES.items())
def test_an_expression_has_its_value(context, text, expected):
    found = value(text, context)
    assert found == expected
    assert not isinstance(found, float)


def test_every_function_is_tried_above():
    assert [name for name in LISTED if f"{name}(" not in " ".join(VALUES)] == []


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("read_text('notes.txt')", r"read_text\(\) is not allowed"),
        ("current_setting('threads')", r"current_setting\(\) is not allowed"),
        ("repeat('a', 1000000000)", r"repeat\(\) is not allowed"),
        ("(SELECT 1)", "subquery is not allowed"),
        ("n IN (SELECT 1)", "subquery is not allowed"),
        ("1; DROP TABLE t", "second statement"),
        ("1; SELECT 2", "second statement"),
        ("n FROM 'other.csv'", "not one expression"),
        ("1 UNION SELECT 2", "not one expression"),
        ("n, n", "not one expression"),
        ("sum(number)", "Aggregates belong in a group_by"),
        ("rank() OVER ()", "OVER is not allowed"),
        ("number::DOUBLE", "cast to DOUBLE is not allowed"),
        ("number = 'ten'", "Cannot compare decimal with text"),
        ("date > 'yesterday'", "is not a date"),
        ("power(number, 2)", "power does not take money"),
        ("narration + 1", "needs numbers"),
        ("during(date, 'some day')", "not a period"),
        ("period(date, 'eon')", "do not fit period"),
        ("cut(account)", r"Write cut\(account, depth\)"),
        ("acount", 'Did you mean "account"'),
        ("$limit", "--set limit=VALUE"),
        ("1e400", "20 digits"),
        ("n +", "Cannot read"),
        ("", "Cannot read|not one expression"),
        ("abs(" * 50 + "n" + ")" * 50, "nested over 40 deep"),
        ("n" + " + n" * 3000, "nested over 40 deep|Cannot read"),
        ("n" + " " * limits.EXPRESSION_CHARACTERS, "over 200,000 characters"),
    ],
    ids=lambda text: text[:30],
)
def test_a_refusal_names_the_cause(context, text, said):
    with pytest.raises(Problem, match=said):
        value(text, context)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            "kind = 'expenses' AND during(date, 'Q1 2024')",
            "expenses and dated 2024-01-01 to 2024-03-31",
        ),
        ("'ignore' NOT IN tags", "not tagged #ignore"),
        ("NOT mentions(payee, 'x')", 'payee does not mention "x"'),
        ("(a OR b) AND c", "(a or b) and c"),
        ("a - (b - c)", "a − (b − c)"),
    ],
)
def test_an_expression_in_words(context, text, words):
    assert in_english(parse(text, context)) == words


def test_any_expression_has_a_value_or_a_reason(context):
    chance = random.Random(5)
    atoms = [c.name for c in ROW] + "0 -1 2.5 NULL TRUE '' 'month' '2024' $period today() *".split()
    signs = "+ - * / % = <> < AND OR || IN LIKE , IS :: ; --".split()

    def made(depth):
        if depth == 0 or chance.random() < 0.2:
            return chance.choice(atoms)
        parts = [made(depth - 1) for _ in range(chance.randint(1, 3))]
        a, b = parts[0], parts[-1]
        forms = [f"{chance.choice(list(LISTED))}({', '.join(parts)})"] * 4
        forms += [f"({a} {chance.choice(signs)} {b})"] * 3
        return chance.choice(
            [*forms, f"CASE WHEN {a} THEN {b} END", f"{a}[{b}]", f"-{a}", f"NOT {a}"]
        )

    valued = 0
    for text in (made(chance.randint(1, 3)) for _ in range(1500)):
        try:
            in_english(parse(text, context))
            assert not isinstance(value(text, context), float), text
            valued += 1
        except Problem as problem:
            assert problem.reason and problem.hint, text
    assert valued > 200
