"""The generator itself: Beancount and plain sums, on a varied ledger, give the transformed key."""

import csv
from collections import Counter
from datetime import date
from decimal import Decimal
from functools import cache
from pathlib import Path

import pytest
from beancount import loader
from beancount.core import convert, data, prices

from beanchain.evaluate.cases import Case, Expected, Number, read_cases
from beanchain.evaluate.variants import Generator
from tests.sampling import sampled

LEDGER_KINDS = {
    "household": "labels/accounts labels/tags order/entries order/postings order/includes"
    " values/amounts values/years language/french-accounts",
    "studio": "labels/accounts labels/payees labels/tags order/postings values/amounts values/years"
    " values/identifiers values/account-numbers language/roots language/german-accounts",
}


@cache
def sums(ledger):
    """Sums by every sort of label, and the market value of each account."""
    entries, errors, options = loader._load([(ledger, True)], None, None, None)  # with no pickle
    assert not errors
    rates, totals = prices.build_price_map(entries), Counter()
    for entry in data.filter_txns(entries):
        for leg in entry.postings:
            meta = [*entry.meta.items(), *(leg.meta or {}).items()]
            noted = [value for key, value in meta if key in ("project", "car", "check")]
            month = f"{entry.date:%Y-%m}"
            for label in (month, entry.payee or "", *entry.tags, *entry.links, *noted):
                totals[leg.account, label, leg.units.currency] += leg.units.number
            value = convert.convert_position(
                leg, options["operating_currency"][0], rates, entry.date
            )
            totals[leg.account, "", value.currency] += value.number
    return totals


VARIANTS = [f"{name} {kind}" for name, kinds in LEDGER_KINDS.items() for kind in kinds.split()]


@pytest.mark.parametrize("variant", sampled(VARIANTS, every=5))
def test_the_transformed_key_is_what_the_varied_ledger_holds(variant, fixtures, tmp_path):
    name, kind = variant.split()
    ledger = str(fixtures / name / "main.beancount")
    rows = tuple((*labels, Number(f"{total:f}")) for labels, total in sums(ledger).items())
    case = Case(
        id="all", ledger=ledger, today=date(2025, 11, 14), question="totals",
        accept=(Expected(rows=rows),),
    )  # fmt: skip
    varied = Generator(tmp_path, seed=1).variant(kind, case)
    assert varied.ledger != ledger
    key = {tuple(labels): Decimal(total.n) for *labels, total in varied.accept[0].rows}
    found = sums(varied.ledger)
    assert key.keys() == found.keys()
    assert all(abs(key[labels] - found[labels]) < Decimal("1e-12") for labels in key)
    assert (key == sums(ledger)) == kind.startswith("order/")


@pytest.fixture(scope="module")
def statement(fixtures):
    return read_cases([fixtures / "statements.json"])[0]


def cells(case):
    with Path(case.tables["statement"]).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("kind", ["order/columns", "order/rows"])
def test_a_reordered_statement_has_the_same_lines(statement, kind, tmp_path):
    varied = Generator(tmp_path).variant(kind, statement)
    before, after = ([tuple(line.items()) for line in cells(c)] for c in (statement, varied))
    assert after != before
    assert Counter(map(frozenset, after)) == Counter(map(frozenset, before))


@pytest.mark.parametrize("kind", ["values/amounts", "values/years"])
def test_the_leftovers_in_the_key_are_in_the_varied_statement(statement, kind, tmp_path):
    varied = Generator(tmp_path).variant(kind, statement)
    lines = {(line["Posting Date"], Decimal(line["Amount"])) for line in cells(varied)}
    wanted = [row[1:] for row in varied.accept[0].rows if row[0] == "only_in_statement"]
    assert wanted and varied.accept != statement.accept
    assert {(f"{date.fromisoformat(day):%m/%d/%Y}", Decimal(x.n)) for day, x in wanted} <= lines
