"""The ready-made chains, against plain Python on Beancount's own entries."""

import re
from collections import defaultdict
from datetime import date, timedelta
from decimal import Decimal
from itertools import combinations, pairwise
from types import SimpleNamespace

import pytest
from beancount.core import convert, data, prices

from beanchain import saved_chains
from tests.sampling import sampled

TODAY = date(2025, 11, 14)
CENT = Decimal("0.01")
SPELLINGS = {"NETFLIX.COM": "Netflix"}  # the only charge that recurs under two names


@pytest.fixture(scope="module", params=["household", "studio"])
def ledger(request):
    workspace = request.getfixturevalue(request.param)
    entries, _, options = workspace.scope().entries()
    price_map, home = prices.build_price_map(entries), options["operating_currency"][0]

    def run(name, **given):
        trail = saved_chains.run_saved(workspace, saved_chains.find_chain(name), given)
        assert trail.answer, trail.reason
        names = [column.name for column in trail.answer.columns]
        return [dict(zip(names, row, strict=True)) for row in trail.answer.rows]

    def postings(*roots, first=date.min, last=TODAY):
        return [
            (entry, posting)
            for entry in entries
            if isinstance(entry, data.Transaction) and first <= entry.date <= last
            for posting in entry.postings
            if not roots or posting.account.startswith(roots)
        ]

    def worth(posting, day):
        return convert.convert_position(posting, home, price_map, day)

    def paid(posting, day):
        stated = posting.price and posting.price.currency == home
        return convert.get_weight(posting) if stated else worth(posting, day)

    return SimpleNamespace(
        run=run, postings=postings, worth=worth, paid=paid, home=home, prices=price_map
    )


def totals(pairs):
    found = defaultdict(Decimal)
    for key, number in pairs:
        found[key] += number
    return {key: n.quantize(CENT) for key, n in found.items() if n.quantize(CENT)}


def category(posting):
    return ":".join(posting.account.split(":")[:2])


def test_income_statement(ledger):
    expected = []
    for entry, posting in ledger.postings("Income", "Expenses", last=date(2024, 12, 31)):
        (number, currency), month = ledger.paid(posting, entry.date), f"{entry.date:%Y-%m}"
        sign = -1 if posting.account.startswith("Income") else 1
        expected += [((category(posting), month, currency), sign * number)]
        expected += [((None, month, currency), -number)]
    rows = ledger.run("income-statement", period="2023 to 2024")
    months = [name for name in rows[0] if name[0] == "2"]
    found = totals(((r["category"], m, r["currency"]), r[m]) for r in rows for m in months)
    assert (found, len(months)) == (totals(expected), 24)


def test_balance_sheet(ledger):
    rows = ledger.run("balance-sheet", depth=9)
    held = ((p, ledger.worth(p, TODAY)) for _, p in ledger.postings("Assets", "Liabilities"))
    expected = totals(((p.account, value.currency), value.number) for p, value in held)
    signed = [(r, r["amount"] if r["section"] == "assets" else -r["amount"]) for r in rows]
    owned = [((r["line"], r["currency"]), n) for r, n in signed if r["section"] != "equity"]
    assert totals(owned) == expected
    assert totals((r["currency"], n) for r, n in signed) == {}
    earned = ((e, ledger.paid(p, e.date)) for e, p in ledger.postings("Income", "Expenses"))
    earnings = ((r["currency"], r["amount"]) for r in rows if r["line"] == "Earnings to date")
    assert totals(earnings) == totals((value.currency, -value.number) for _, value in earned)


def test_net_worth(ledger):
    ends = [date(2025, month, 1) - timedelta(1) for month in range(2, 12)] + [TODAY]
    expected = totals(
        ((f"{end:%Y-%m}", value.currency), value.number)
        for end in ends
        for _, posting in ledger.postings("Assets", "Liabilities", last=end)
        for value in [ledger.worth(posting, end)]
    )
    rows = ledger.run("net-worth", period="this year")
    assert totals(((r["month"], r["currency"]), r["amount"]) for r in rows) == expected


def test_cash_flow(ledger):
    def is_cash(posting):
        return re.match(r"Assets:.*(Bank|Cash|Tax-Reserve)", posting.account)

    expected = totals(
        (
            category(p),
            -convert.convert_amount(
                convert.get_weight(p), ledger.home, ledger.prices, e.date
            ).number,
        )
        for e, p in ledger.postings(first=date(2025, 1, 1))
        if any(map(is_cash, e.postings)) and not is_cash(p)
    )
    rows = ledger.run("cash-flow")
    assert totals((row["category"], row["net"]) for row in rows) == expected
    assert all(abs(row["inflow"] - row["outflow"] - row["net"]) <= CENT for row in rows)


def test_spending_change(ledger):
    def spent(first, last):
        chosen = ledger.postings("Expenses", first=first, last=last)
        return totals((category(p), ledger.paid(p, e.date).number) for e, p in chosen)

    rows = ledger.run("spending-change", period="last quarter")
    now, before = (
        spent(date(2025, 7, 1), date(2025, 9, 30)),
        spent(date(2025, 4, 1), date(2025, 6, 30)),
    )
    assert totals((row["category"], row["amount"]) for row in rows) == now
    assert totals((row["category"], row["previous"]) for row in rows) == before
    assert all(abs(row["amount"] - row["previous"] - row["change"]) <= CENT for row in rows)


def test_holdings(ledger):
    lots = [posting for _, posting in ledger.postings("Assets") if posting.cost]
    rows = ledger.run("holdings")
    for column, figure in {
        "units": lambda p: p.units.number,
        "cost": lambda p: p.units.number * p.cost.number,
        "value": lambda p: ledger.worth(p, TODAY).number,
        "gain": lambda p: ledger.worth(p, TODAY).number - p.units.number * p.cost.number,
    }.items():
        assert totals((r["account"], r[column]) for r in rows) == totals(
            (p.account, figure(p)) for p in lots
        )


def test_open_items(ledger):
    chosen = [(e, p) for e, p in ledger.postings() if re.search("Receivable|Payable", p.account)]
    owed = totals((min(e.links), p.units.number) for e, p in chosen)
    began = {min(entry.links): entry.date for entry, _ in reversed(chosen)}
    found = {
        row["item"]: (row["amount"] * (1 if row["side"] == "receivable" else -1), row["days"])
        for row in ledger.run("open-items")
    }
    assert found == {item: (number, (TODAY - began[item]).days) for item, number in owed.items()}


def test_recurring(ledger):
    charges = defaultdict(lambda: defaultdict(Decimal))
    for entry, posting in ledger.postings("Expenses", first=TODAY - timedelta(399)):
        if entry.payee and posting.units.number > 0:
            key = SPELLINGS.get(entry.payee, entry.payee), posting.account, posting.units.currency
            charges[key][entry.date] += posting.units.number
    expected = {}
    for key, days in charges.items():
        changes = [(a[1], b[0]) for a, b in pairwise(days.items()) if a[1] != b[1]]
        if len(days) >= 3 and len(changes) * 2 < len(days):
            expected[key] = (days[max(days)], *(changes or [(None, None)])[-1])
    assert expected
    assert expected == {
        (r["payee"], r["account"], r["currency"]): (r["amount"], r["before"], r["changed"])
        for r in ledger.run("recurring")
    }


def test_duplicates(ledger):
    alike = defaultdict(list)
    for entry, posting in ledger.postings("Income", "Expenses"):
        alike[entry.payee or entry.narration, posting.account, posting.units].append(entry)
    expected = [
        (first.date, key[0], key[2].number)
        for key, entries in alike.items()
        for first, second in combinations(entries, 2)
        if first is not second and (second.date - first.date).days <= 5
    ]
    rows = ledger.run("duplicates", days=5)
    assert sorted((row["date"], row["payee"], row["number"]) for row in rows) == sorted(expected)


def test_unpaired_transfers(ledger):
    waiting = []
    for entry, posting in ledger.postings("Assets:Clearing"):
        number = posting.units.number
        halves = [h for h in waiting if h[1] == -number and (entry.date - h[0]).days <= 7]
        if halves:
            waiting.remove(halves[0])
        else:
            waiting.append((entry.date, number))
    assert [(row["date"], row["number"]) for row in ledger.run("unpaired-transfers")] == waiting


@pytest.mark.parametrize("name", sampled(saved_chains.ready_made(), every=4))
def test_each_runs_on_other_roots_and_with_a_missing_price(books, name):
    workspace = books("""
        option "name_assets" "Aktiva"
        option "name_income" "Ertrag"
        option "name_expenses" "Aufwand"
        2025-06-01 * "Firma" ""
          Aktiva:Konto  100.00 CHF
          Ertrag:Lohn
        2025-10-01 * "Firma" ""
          Aktiva:Konto  100.00 CHF
          Ertrag:Lohn
        2025-10-02 * "Broker" ""
          Aktiva:Depot  2 GOLD {10.00 CHF}
          Aktiva:Konto
        2025-10-03 * "Kiosk" ""
          Aufwand:Essen  500 JPY
          Aktiva:Bar
    """)
    trail = saved_chains.run_saved(workspace, saved_chains.find_chain(name))
    assert trail.status == "answered", trail.reason
    assert "{" not in trail.reading
