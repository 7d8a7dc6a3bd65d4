"""From a statement's file to the chain of operations that pairs its lines with postings."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from beanchain.errors import Misuse
from beanchain.ops import AddColumn, Match, Operation, Rename, SelectColumn, SelectRow
from beanchain.reconcile.account import find_account, guess_account
from beanchain.reconcile.book import Book
from beanchain.reconcile.choices import DraftReader
from beanchain.reconcile.merchants import with_merchants
from beanchain.reconcile.options import Options
from beanchain.reconcile.period import Period, find_period
from beanchain.reconcile.signs import with_ledger_signs
from beanchain.store import literal
from beanchain.tables import Statement, read_draft, store_statement
from beanchain.workspace import Workspace

STATEMENT_TABLE = "statement_lines"
COLUMNS = (
    "status",
    "statement_line",
    "statement_date",
    "description",
    "statement_amount",
    "ledger_date",
    "payee",
    "ledger_amount",
    "source",
    "currency",
)


@dataclass(frozen=True)
class Pairing:
    """`operations` must open a chain, as they name its tables. Their last table has COLUMNS."""

    operations: tuple[Operation, ...]
    statement: Statement
    book: Book
    period: Period
    window: int
    warnings: tuple[str, ...]

    @property
    def account(self) -> str:
        return self.book.account.name

    @property
    def reading(self) -> str:
        days = f"{self.period.start} to {self.period.end}"
        return f"{self.statement.name} against {self.account}, {days}"

    @property
    def assumptions(self) -> list[str]:
        stated = self.statement.start and self.statement.end
        origin = "as stated" if stated else "going by its lines"
        return [
            f"The statement runs from {self.period.start} to {self.period.end}, {origin}",
            f"A match is one to one: equal amounts at most {self.window} days apart",
        ]


def pairing(
    workspace: Workspace, path: Path, account: str | None, options: Options | None = None
) -> Pairing:
    """Load the statement as STATEMENT_TABLE. With no account, take the one that its amounts fit."""
    if workspace.ledger is None:
        raise Misuse("A statement is reconciled against a ledger.", "Name the ledger first.")
    if path.exists() and path.samefile(workspace.ledger.path):
        raise Misuse(f"{path.name} is the ledger itself.", "Name the statement after the ledger.")
    database, catalog, options = workspace.database, workspace.catalog, options or Options()
    if account is None:
        found = guess_account(database, catalog, read_draft(path, options.reading))
    else:
        found = find_account(catalog, account)
    options, warnings = options.over(found.name, found.meta)
    draft, book = DraftReader(database, catalog, found, path).read(options)
    statement = with_merchants(with_ledger_signs(draft, book, options), book)
    period = find_period(statement, book, options.window)
    database.drop(STATEMENT_TABLE)
    loaded = store_statement(database, STATEMENT_TABLE, statement, book.currency)
    checks = bool(book.check_keys) and any(line.check_number for line in statement.lines)
    operations = tuple(_operations(book, period, options.window, checks))
    return Pairing(
        operations, statement, book, period, options.window, (*warnings, *loaded.warnings)
    )


def _operations(book: Book, period: Period, window: int, checks: bool) -> list[Operation]:
    check = ["check_number"] if checks else []
    operations: list[Operation] = [
        SelectColumn(
            source=STATEMENT_TABLE,
            columns=["line", "date", "description", "merchant", "amount", *check],
            rename=[Rename(name, f"statement_{name}") for name in ("line", "date", "amount")],
        ),
        *_ledger_side(book, period, check),
    ]
    match = Match(
        source="t1",
        other=f"t{len(operations)}",
        amount="statement_amount",
        other_amount="ledger_amount",
        date="statement_date",
        other_date="ledger_date",
        days=window,
        text=["description", "merchant"],
        other_text=["payee", "narration", "links", "merchant"],
        party="merchant",
        reference="check_number" if checks else None,
        near=True,
        optional=f"not ({_dated('ledger_date', period.start, period.end, period)})",
        unmatched="only_in_statement",
        other_unmatched="only_in_ledger",
    )
    return [*operations, match, SelectColumn(columns=list(COLUMNS))]


def _ledger_side(book: Book, period: Period, check: list[str]) -> Iterator[Operation]:
    tests = [
        f"under(account, {literal(book.account.name)})",
        f"currency = {literal(book.currency)}",
        f"({_dated('date', period.earliest, period.latest, period)})",
    ]
    if inner := book.inner_transfers(period.earliest, period.latest):
        tests.append(f"not (txn_id in ({', '.join(map(str, inner))}))")
    yield SelectRow(source="postings", where=" and ".join(tests))
    yield AddColumn(name="source", expression="file || ':' || line")
    if book.lacks_payees(period.earliest, period.latest):
        yield AddColumn(name="payee", expression="coalesce(payee, narration)")
    if check:
        yield AddColumn(name="check_number", expression=book.check_number)
    words = ["payee", "merchant", "narration"]
    yield SelectColumn(
        columns=["date", *words, "number", *check, "links", "source", "posting_id"],
        rename=[Rename("date", "ledger_date"), Rename("number", "ledger_amount")],
    )


def _dated(column: str, start: date, end: date, period: Period) -> str:
    test = f"{column} between {literal(start)} and {literal(end)}"
    carried = ", ".join(map(str, period.carried))
    return f"{test} or posting_id in ({carried})" if carried else test
