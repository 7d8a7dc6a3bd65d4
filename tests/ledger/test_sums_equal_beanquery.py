"""On generated ledgers, a chain's filtered and grouped sums are beanquery's, digit for digit."""

import random
from datetime import date, timedelta

import beanquery
import pytest
from beancount import loader

from beanchain.ops.add_column import AddColumn
from beanchain.ops.group_by import Aggregate, GroupBy
from beanchain.ops.select_row import SelectRow
from beanchain.settings import Settings
from beanchain.workspace import Workspace
from benchmarks.ledgers import FIRST_DAY, LAST_DAY, SPENDING, TAGS, generate
from tests.sampling import sampled

# Each is a pair: as an expression of ours, and in beanquery's language.
KEYS = [
    ("account", "account"),
    ("cut(account, 2)", "root(account, 2)"),
    ("year(date)", "year"),
    ("month(date)", "month"),
    ("payee", "payee"),
    ("flag", "flag"),
    ("cost_date", "cost_date"),
]
MEASURES = [
    (("number", "currency"), ("number", "currency")),
    (("weight_number", "weight_currency"), ("number(weight)", "currency(weight)")),
]


def random_condition(pick):
    parts = pick.choice([*SPENDING, "Assets:Bank:Current", "Assets:Pension:Fund", "Income:Gains"])
    account = ":".join(parts.split(":")[: pick.randint(1, 2)])
    day = FIRST_DAY + timedelta(pick.randrange((LAST_DAY - FIRST_DAY).days))
    tag, amount, order = pick.choice(TAGS), pick.randint(-50, 80), pick.choice(["<", ">="])
    ours, theirs = pick.choice([
        (f"under(account, '{account}')", f"account ~ '^{account}(:|$)'"),
        (f"date {order} '{day}'", f"date {order} {day}"),
        (f"during(date, '{day.year}')", f"year = {day.year}"),
        (f"'{tag}' IN tags", f"'{tag}' IN tags"),
        (f"number {order} {amount}.50", f"number {order} {amount}.50"),
        ("mentions(payee, 'érable')", "coalesce(payee, '') ~ 'Érable'"),
        ("flag = '!'", "flag = '!'"),
        ("currency = 'EUR'", "currency = 'EUR'"),
        ("meta['receipt'] IS NOT NULL", "any_meta('receipt') IS NOT NULL"),
    ])  # fmt: skip
    return (f"NOT ({ours})", f"NOT ({theirs})") if pick.random() < 0.4 else (ours, theirs)


@pytest.mark.parametrize("seed", sampled(range(3), every=3))
def test_sums_equal_beanquerys(seed, tmp_path, run_steps):
    main = generate(700, tmp_path, seed).main
    workspace = Workspace.open(main, Settings(), date(2025, 1, 1))
    workspace.guards = ()  # a random filter may well leave whole transactions, which sum to zero
    entries, errors, options = loader._uncached_load_file(str(main), None, None, None)
    oracle = beanquery.connect("beancount:", entries=entries, errors=errors, options=options)
    pick, compared = random.Random(seed), 0
    for _ in range(15):
        conditions = [random_condition(pick) for _ in range(pick.randint(1, 3))]
        keys = pick.sample(KEYS, pick.randint(1, 2))
        (number, currency), (their_number, their_currency) = pick.choice(MEASURES)
        names = [f"key{index}" for index in range(len(keys))]
        trail = run_steps(
            workspace,
            *(SelectRow(where=ours) for ours, _ in conditions),
            *(
                AddColumn(name=name, expression=key[0])
                for name, key in zip(names, keys, strict=True)
            ),
            GroupBy(by=[*names, currency], aggregates=[Aggregate("amount", "sum", number)]),
        )
        assert trail.status == "answered", trail.reason
        columns = ", ".join(theirs for _, theirs in keys)
        where = " AND ".join(f"({theirs})" for _, theirs in conditions)
        query = f"SELECT {columns}, sum({their_number}), {their_currency} WHERE {where}"
        expected = oracle.execute(query).fetchall()
        assert set(trail.answer.rows) == set(expected), query
        assert len(trail.answer.rows) == len(expected)
        compared += len(expected)
    assert compared > 100
