"""On generated ledgers: inverse and same-day quotes, hops, zero prices and missing ones."""

import random
from collections import Counter
from datetime import date, timedelta
from decimal import Decimal

import pytest
from beancount.core import convert, data, prices

from beanchain.ops import Convert, SelectColumn
from tests.sampling import sampled

MONEY, SHARES = ["USD", "EUR", "JPY", "CHF"], ["AAA", "BBB"]


def generated(chance):
    def day():
        return date(2024, 1, 1) + timedelta(chance.randrange(12))

    def number(most):
        return Decimal(chance.randrange(1, 10 ** chance.randint(1, most))).scaleb(
            -chance.choice([0, 2, 5])
        )

    lines = []
    for _ in range(chance.randint(4, 16)):
        base = chance.choice(MONEY + SHARES)
        quote = chance.choice([name for name in MONEY if name != base])
        lines.append(f"{day()} price {base} {number(5) * (chance.random() > 0.1):f} {quote}")
    for index in range(30):
        held = f"{chance.choice('+-')}{number(7):f} {chance.choice(MONEY)}"
        if chance.random() < 0.5:
            held = f"{number(4):f} {chance.choice(SHARES)} {{{number(4):f} {chance.choice(MONEY)}}}"
        lines.append(f'{day()} * ""\n  Assets:A{index}  {held}\n  Equity:Opening')
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize("seed", sampled(range(8), every=4))
def test_every_posting_converts_as_in_beancount(books, run_steps, seed):
    workspace, ways = books(generated(random.Random(seed))), Counter()
    entries = workspace.scope().entries()[0]
    price_map = prices.build_price_map(entries)
    postings = [(e.date, p) for e in entries if isinstance(e, data.Transaction) for p in e.postings]
    for target in MONEY:
        for at, fixed in (("date", None), ("DATE '2024-01-08'", date(2024, 1, 8))):
            rows = run_steps(workspace, Convert(target, at), SelectColumn(["number"])).answer.rows
            for (day, posting), (number, currency) in zip(postings, rows, strict=True):
                theirs = convert.convert_position(posting, target, price_map, fixed or day)
                assert currency == theirs.currency, (day, posting)
                assert abs(number - theirs.number) < Decimal("1e-12"), (day, posting)
                ways[currency == target, posting.cost is None] += 1
    assert len(ways) == 4
