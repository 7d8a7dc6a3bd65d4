"""A small, invented, untidy ledger, with the facts about it that only its author knows."""

import random
from datetime import date, timedelta
from decimal import Decimal

TODAY = date(2025, 11, 14)
FISCAL_YEAR_START = (4, 6)

BANK, EUROS, CARD = "Assets:Bank:1010-Checking", "Assets:Bank:1020-Euros", "Liabilities:2100-Visa"
RECEIVABLE, PAYABLE = "Assets:1200-Receivable", "Liabilities:2000-Payable"
SHARES, CLEARING, VAT = "Assets:Broker:Shares", "Assets:Clearing", "Liabilities:VAT"
ROLES = {
    BANK: "cash", EUROS: "cash", CARD: "card", RECEIVABLE: "receivable", PAYABLE: "payable",
    SHARES: "investment", CLEARING: "clearing", "Assets:Broker:Cash": "investment cash",
    VAT: "sales tax",
}  # fmt: skip
EXPENSES = [
    "Expenses:Food", "Expenses:Food:Groceries", "Expenses:Food:Dining:Lunch", "Expenses:Pet",
    "Expenses:Petrol", "Expenses:Travel:6100-Hotels",
]  # fmt: skip
ACCOUNTS = [*ROLES, *EXPENSES, "Income:Salary", "Income:Sales", "Income:Gains", "Equity:Opening",
            "Equity:Earnings"]  # fmt: skip
OF_THE_FUND = (SHARES, "Income:Gains")
OWNERS = {BANK: "Ann", CARD: "Bo", "Expenses:Pet": "Ann", "Expenses:Food:Groceries": "Bo"}
SHOPS = {
    "Kroger": ["Kroger", "Kroger", "KROGER #412", "KROGER #77"],
    "Blue Heron Cafe": ["Blue Heron Cafe", "Blue Heron Cafe", "SQ *BLUE HERON CAFE"],
    "O'Neil, Sons (Ltd)": ["O'Neil, Sons (Ltd)"],
    "全家便利店": ["全家便利店"],
}
CUSTOMERS, SUPPLIERS = ["Acme", "Globex"], ["Initech", "Umbrella"]
MERCHANTS = {spelling: name for name, spellings in SHOPS.items() for spelling in spellings} | {
    name: name for name in (*CUSTOMERS, *SUPPLIERS, "Hooli")
}
NARRATIONS = ["weekly shop", "Gift for Bo", "gifts", "workshop 100% off", "a_b"]
TAGS = ["trip-rome", "trip-oslo", "work"]
PROJECTS = ["alpha", "beta", "it's 🙂"]
EVENTS = [("location", "Rome", date(2024, 6, 10)), ("employer", "Hooli", date(2025, 2, 28))]
BOOKKEEPING = {
    "Close the year": "closing", "Closing balances": "carry-over",
    "Reopening balances": "carry-over", "Two for one": "split",
}  # fmt: skip

_FIRST_DAY, _YEAR_END = date(2023, 11, 1), date(2024, 12, 31)


def ledger_text(seed=1):
    rng = random.Random(seed)
    entries = [*_shopping(rng), *_pay(), *_invoices(), *_investing(), *_transfers(), *_taxed()]
    entries += _year_end(entries)
    return "\n".join([*_declarations(), *(_written(*entry) for entry in entries)])


def _declarations():
    yield 'option "operating_currency" "USD"'
    yield '2023-01-01 custom "fava-option" "fiscal-year-end" "04-05"'
    yield '2023-01-01 commodity FUND\n  class: "shares"'
    for account in ACCOUNTS:
        yield f"2023-01-01 open {account}"
        if account in ROLES:
            yield f'  role: "{ROLES[account]}"'
        if account in OWNERS:
            yield f'  owner: "{OWNERS[account]}"'
    yield from (f'{day} event "{name}" "{what}"' for name, what, day in EVENTS)
    # GBP has no price at all, and the fund has none between its split and June 2025.
    yield """
2023-10-01 price EUR 1.05 USD
2024-03-15 price EUR 1.10 USD
2024-09-01 price USD 0.80 EUR
2025-05-20 price EUR 1.16 USD
2025-12-01 price EUR 1.50 USD
2024-01-10 price FUND 100.00 USD
2024-07-01 price FUND 130.00 USD
2025-06-01 price FUND 71.50 USD
2023-11-02 balance Assets:Bank:1020-Euros 900.00 EUR
"""


def _written(day, head, postings):
    return "\n  ".join([f"{day} {head}", *(" ".join(map(str, posting)) for posting in postings)])


def _moved(to, source, amount, currency="USD"):
    return [(to, Decimal(amount), currency), (source, -Decimal(amount), currency)]


def _shopping(rng):
    edges = [date(2024, 4, 5), date(2024, 4, 6), date(2025, 4, 5), date(2025, 4, 6), _YEAR_END,
             date(2025, 1, 1), date(2024, 2, 29), TODAY, TODAY + timedelta(1), date(2026, 1, 5),
             *(day + timedelta(n) for *_, day in EVENTS for n in (-1, 0, 3))]  # fmt: skip
    days = [_FIRST_DAY + timedelta(rng.randrange(5, 740)) for _ in range(55)]
    for number, day in enumerate(edges + days):
        payee = rng.choice([*(f'"{s}" ' for names in SHOPS.values() for s in names), "", ""])
        marks = [f"#{tag}" for tag in TAGS if rng.random() < 0.2]
        marks += [f"^{link}" for link in ("order-1", "order-2") if rng.random() < 0.1]
        head = f'{rng.choice("****!")} {payee}"{rng.choice(NARRATIONS)}" {" ".join(marks)}'
        if rng.random() < 0.25:
            head += f'\n  project: "{rng.choice(PROJECTS)}"'
        entry = day, head, _purchase(rng)
        yield from [entry, entry] if number % 17 == 3 else [entry]


def _purchase(rng):
    currency, way = rng.choice([*[("USD", "")] * 7, ("EUR", ""), ("EUR", "@"), ("EUR", "@@"),
                                ("GBP", "")])  # fmt: skip
    postings, total = [], 0
    for account in rng.sample(EXPENSES, rng.choice([1, 1, 2])):
        amount = Decimal(rng.choice([2000, 5000, rng.randrange(100, 20000)])).scaleb(-2)
        amount *= -1 if rng.random() < 0.15 else 1
        paid = round(amount * Decimal("1.2"), 2) if way else amount
        price = {"": "", "@": "@ 1.2 USD", "@@": f"@@ {abs(paid)} USD"}[way]
        note = f'\n    project: "{rng.choice(PROJECTS)}"' if rng.random() < 0.15 else ""
        postings.append((account, amount, currency, price + note))
        total += paid
    currency = "USD" if way else currency
    if currency == "USD" and rng.random() < 0.15:
        return [*postings, (BANK, Decimal("-1.00"), "USD"), (CARD, 1 - total, "USD")]
    wallet = {"USD": rng.choice([BANK, CARD]), "EUR": EUROS, "GBP": CARD}[currency]
    return [*postings, (wallet, -total, currency)]


def _pay():
    opening = _moved(BANK, "Equity:Opening", "9000.00")
    yield _FIRST_DAY, '* "Opening"', opening + _moved(EUROS, "Equity:Opening", "900.00", "EUR")
    for number in range(8):
        day, pay = date(2023, 12, 28) + timedelta(91 * number), f"{3000 + 100 * (number // 3)}.00"
        lunch = _moved("Expenses:Food:Dining:Lunch", BANK, "20.00") if number % 2 else []
        yield day, '* "Hooli" "pay"', _moved(BANK, "Income:Salary", pay) + lunch


def _invoices():
    # The day of issue, the days until it is due, the amount, and payments as (days later, amount).
    invoices = [
        (date(2024, 2, 1), 30, "500.00 USD", [(20, "500.00")]),
        (date(2024, 11, 20), 30, "800.00 USD", [(10, "300.00"), (70, "500.00")]),
        (date(2024, 12, 10), 14, "250.00 USD", []),
        (date(2025, 3, 3), 30, "400.00 EUR", [(40, "150.00")]),
        (date(2025, 9, 15), 60, "1200.00 USD", [(15, "200.00"), (80, "1000.00")]),
        (date(2025, 11, 1), 30, "50.00 USD", []),
    ]
    for number, (day, term, money, payments) in enumerate(invoices):
        amount, currency = money.split()
        bank = BANK if currency == "USD" else EUROS
        for parties, prefix, issue, payment in (
            (CUSTOMERS, "inv", (RECEIVABLE, "Income:Sales"), (bank, RECEIVABLE)),
            (SUPPLIERS, "bill", ("Expenses:Travel:6100-Hotels", PAYABLE), (PAYABLE, bank)),
        ):
            party, link = parties[number % 2], f"^{prefix}-{number}"
            issued = day + timedelta(2 if prefix == "bill" else 0)
            head = f'* "{party}" "issued" {link}{" #work" if number == 3 else ""}'
            head += f"\n  due: {issued + timedelta(term)}"
            head += '\n  project: "alpha"' if number in (1, 4) else ""
            yield issued, head, _moved(*issue, amount, currency)
            for later, paid in payments:
                head = f'* "{party}" "paid" {link}'
                yield issued + timedelta(later), head, _moved(*payment, paid, currency)


def _investing():
    cash = "Assets:Broker:Cash"
    yield date(2024, 1, 8), '* "to invest"', _moved(cash, BANK, "2000.00")
    for day, units, cost in ((date(2024, 1, 10), 10, "100.00"), (date(2024, 5, 2), 4, "120.00")):
        paid = (cash, -units * Decimal(cost), "USD")
        yield day, '* "buy"', [(SHARES, units, "FUND", f"{{{cost} USD}}"), paid]
    yield date(2024, 8, 5), '* "sell"', [
        (SHARES, -4, "FUND", "{100.00 USD} @ 135.00 USD"), (cash, Decimal("540.00"), "USD"),
        ("Income:Gains", Decimal("-140.00"), "USD"),
    ]  # fmt: skip
    yield date(2025, 3, 10), '* "Two for one"', [
        (SHARES, -6, "FUND", "{100.00 USD}"), (SHARES, 12, "FUND", "{50.00 USD}"),
        (SHARES, -4, "FUND", "{120.00 USD}"), (SHARES, 8, "FUND", "{60.00 USD}"),
    ]  # fmt: skip


def _transfers():
    for day, amount, days_under_way in (
        (date(2024, 3, 1), "300.00", 2), (date(2025, 2, 3), "450.00", 9),
        (date(2025, 10, 30), "75.00", None),
    ):  # fmt: skip
        yield day, '* "sent"', _moved(CLEARING, BANK, amount)
        if days_under_way:
            yield day + timedelta(days_under_way), '* "arrived"', _moved(CARD, CLEARING, amount)


def _taxed():
    for day, side, account, net, tax in (
        (date(2024, 5, 3), "output", "Income:Sales", "-400.00", "-80.00"),
        (date(2024, 6, 12), "input", "Expenses:Pet", "100.00", "20.00"),
        (date(2025, 2, 7), "output", "Income:Sales", "50.00", "10.00"),
        (date(2025, 10, 9), "input", "Expenses:Petrol", "30.00", "6.00"),
    ):
        yield day, f'* "Acme" "{side}"', _moved(account, BANK, net) + _moved(VAT, BANK, tax)
    yield date(2024, 8, 7), '* "settlement"', _moved(VAT, BANK, "60.00")


def _year_end(entries):
    """Income and expenses go to equity; the bank and the card are closed, and opened again."""
    balances = {}
    for day, _, postings in entries:
        for account, number, currency, *_ in postings if day <= _YEAR_END else ():
            balances[account, currency] = balances.get((account, currency), 0) + number

    def emptied(accounts, into, sign=1):
        moves = [(a, c, sign * n) for (a, c), n in balances.items() if a.startswith(accounts) and n]
        return [posting for a, c, n in moves for posting in _moved(into, a, n, c)]

    carried = (BANK, EUROS, CARD)
    return [
        (_YEAR_END, '* "Close the year"', emptied(("Income", "Expenses"), "Equity:Earnings")),
        (_YEAR_END, '* "Closing balances"', emptied(carried, "Equity:Opening")),
        (date(2025, 1, 1), '* "Reopening balances"', emptied(carried, "Equity:Opening", -1)),
    ]
