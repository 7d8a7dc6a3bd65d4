"""Beancount text for the lines that the ledger lacks."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from itertools import count
from typing import NamedTuple

from beanchain.chain.number_text import trimmed
from beanchain.reconcile.book import TEXT_KEY
from beanchain.reconcile.history import Guess, History
from beanchain.reconcile.period import DAY
from beanchain.reconcile.running import Reconciliation
from beanchain.reconcile.trial import try_out
from beanchain.render.lines import in_source
from beanchain.store import literal, quote
from beanchain.tables import Line, Signs
from beanchain.tables.statement.descriptions import tidy
from beanchain.workspace import Workspace

PLACEHOLDER = "Uncategorized"
_AMOUNT_COLUMN = 60
_SIGN_ASSUMED = "Only assumed to be money in. Settle it with --signs normal or --signs reversed."


@dataclass(frozen=True)
class Proposal:
    """`text` can be appended to the ledger as it is. `remarks` are for the user, not the ledger.

    `count` is without the `suspected` entries, which are commented out: as likely duplicates, or
    because their signs are only assumed.
    """

    text: str
    count: int
    suspected: int
    remarks: tuple[str, ...]


class _Missing(NamedTuple):
    """`suspicion` says why the line may not belong in the ledger as it is."""

    line: Line
    suspicion: str | None


def propose(workspace: Workspace, reconciliation: Reconciliation) -> Proposal:
    assert workspace.ledger is not None
    writer = _Writer(workspace, reconciliation)
    missing = _missing_lines(reconciliation)
    transactions = writer.transactions(missing) if missing else []
    added = [line for line, suspicion in missing if not suspicion]
    balance, remarks = writer.balance(added)
    directives = [*writer.openings([line for line, _ in missing]), *transactions, *balance]
    # It starts with a line break, in case the ledger does not end with one.
    text = "".join(f"\n{directive}\n" for directive in directives)
    if added or balance:
        remarks += try_out(workspace.ledger, text)
    return Proposal(text, len(added), len(missing) - len(added), tuple(remarks))


def _missing_lines(reconciliation: Reconciliation) -> list[_Missing]:
    """A line that is the sum of postings, or a part of one, is in the ledger already."""
    # All of an OFX file can be on one line, so its number alone does not identify a transaction.
    lines = {
        (line.line, line.date, line.amount, line.description): line
        for line in reconciliation.pairing.statement.lines
    }
    suspicions = {id(f.duplicate): f.text for f in reconciliation.findings if f.duplicate}
    assumed = reconciliation.pairing.statement.signs is Signs.ASSUMED
    missing = [
        _Missing(
            lines[row.line, row.statement_date, row.statement_amount, row.description],
            suspicions.get(id(row), _SIGN_ASSUMED if assumed else None),
        )
        for row in reconciliation.leftovers
        if row.status == "only_in_statement" and not row.sum_group
    ]
    return sorted(missing, key=lambda each: each.line.date)


class _Writer:
    def __init__(self, workspace: Workspace, reconciliation: Reconciliation) -> None:
        self._catalog, self._reconciliation = workspace.catalog, reconciliation
        self._pairing = reconciliation.pairing
        self._book = self._pairing.book
        self._accounts: dict[str, tuple[date | None, date | None, list[str] | None]] = {
            account: (opened, closed, currencies)
            for account, opened, closed, currencies in workspace.database.query(
                "SELECT account, open_date, close_date, currencies FROM accounts"
            )
        }
        self._to_open: dict[str, bool] = {}  # false if only a commented-out entry uses it

    def transactions(self, missing: list[_Missing]) -> list[str]:
        taught = self._book.database.query(
            "SELECT DISTINCT description, coalesce(other_merchant, payee)"
            f" FROM {quote(self._reconciliation.paired)} WHERE status = 'matched' AND payee NOTNULL"
        )
        history = History(self._book, self._pairing.statement.lines, taught)
        return [self._entry(each, history.guess(each.line)) for each in missing]

    def openings(self, lines: list[Line]) -> list[str]:
        """Dated as early as the ledger, so that an older statement can use them too."""
        first = min([self._catalog.first_date or date.max, *(line.date for line in lines)])
        return [
            f"{'' if needed else '; '}{first} open {account}"
            for account, needed in sorted(self._to_open.items())
        ]

    def balance(self, lines: list[Line]) -> tuple[list[str], list[str]]:
        """The closing assertion if it would hold and is not there yet; else why it would not."""
        proof, period, book = self._reconciliation.proof, self._pairing.period, self._book
        closing, day = proof.statement.closing, period.end + DAY
        if closing is None or proof.ledger.closing is None or self._is_asserted(day):
            return [], []
        added = sum(line.amount for line in lines if line.date <= period.end)
        if off := closing - proof.ledger.closing - added:
            return [], [
                f"No balance is asserted: the ledger would still be {self._money(off)} off."
            ]
        if not self._takes(book.account.name, period.end):
            return [], []
        return [f"{day} balance {book.account.name}  {self._money(closing)}"], []

    def _entry(self, missing: _Missing, guess: Guess) -> str:
        rows = self._transaction(missing.line, guess, active=not missing.suspicion)
        if not missing.suspicion:
            return "\n".join(rows)
        return "\n".join(f"; {row}" for row in (_one_line(missing.suspicion), *rows))

    def _transaction(self, line: Line, guess: Guess, active: bool) -> Iterator[str]:
        narration = line.description.removeprefix(f"{line.party} / ")
        payee = f"{_string(guess.payee)} " if guess.payee else ""
        yield f"{line.date} ! {payee}{_string('' if narration == guess.payee else narration)}"
        yield f"  statement: {_string(f'{self._pairing.statement.name}:{line.line}')}"
        yield f"  {TEXT_KEY}: {_string(line.description)}"
        if line.check_number:
            yield f"  {next(iter(self._book.check_keys), 'check')}: {_string(line.check_number)}"
        yield self._posting(self._book.account.name, line.amount)
        learned = guess.account or ""
        if PLACEHOLDER not in learned and self._takes(learned, line.date):
            yield self._posting(learned, -line.amount)
            return
        seen = [name for name in (*guess.candidates, learned) if name and PLACEHOLDER not in name]
        before = f" (used before: {', '.join(seen)})" if seen else ""
        posting = self._posting(f"! {self._placeholder(line, active)}", -line.amount)
        yield f"{posting}  ; placeholder: choose the account{before}"

    def _placeholder(self, line: Line, active: bool) -> str:
        kind = "income" if line.amount > 0 else "expenses"
        base = f"{self._catalog.roots.get(kind, kind.title())}:{PLACEHOLDER}"
        names = (f"{base}{number if number > 1 else ''}" for number in count(1))
        name = next(n for n in names if n not in self._accounts or self._takes(n, line.date))
        if name not in self._accounts:
            self._to_open[name] = active or self._to_open.get(name, False)
        return name

    def _takes(self, account: str, day: date) -> bool:
        """Whether the account is open on that day, and for this currency."""
        opened, closed, currencies = self._accounts.get(account, (None, None, None))
        is_open = opened is not None and opened <= day <= (closed or date.max)
        return is_open and self._book.currency in (currencies or [self._book.currency])

    def _is_asserted(self, day: date) -> bool:
        return bool(
            self._book.database.value(
                f"SELECT count(*) FROM balances WHERE account = {literal(self._book.account.name)}"
                f" AND currency = {literal(self._book.currency)} AND date = {literal(day)}"
            )
        )

    def _posting(self, account: str, amount: Decimal) -> str:
        money = self._money(amount)
        return f"  {account}  {money:>{max(_AMOUNT_COLUMN - len(account) - 4, 0)}}"

    def _money(self, amount: Decimal) -> str:
        currency = self._book.currency
        return f"{trimmed(amount, self._catalog.places.get(currency, 2)):f} {currency}"


def _one_line(text: str) -> str:
    return in_source(tidy(text))


def _string(text: str) -> str:
    escaped = _one_line(text).replace("\\", "\\\\").replace('"', '\\"')
    return f'"{escaped}"'
