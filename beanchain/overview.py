"""The tables and names that a workspace has, and questions made from them."""

from collections.abc import Iterable, Iterator

from beanchain.books import Books
from beanchain.books.naming import lineage
from beanchain.chain.trail import Exhibit
from beanchain.ledger.catalog import Catalog
from beanchain.render.outline import counted
from beanchain.render.overview import Overview
from beanchain.store import Column, ColumnType, Row
from beanchain.workspace import PLAIN_TABLE, Workspace

_MOST_VALUES = 8


def overview_of(workspace: Workspace) -> Overview:
    from beanchain.planners.builtin import examples_of

    catalog, database = workspace.catalog, workspace.database
    names = [name for name in database.table_names() if not _is_step(name)]
    tables = [database.table(name) for name in sorted(names, key=lambda n: n != "postings")]
    path = workspace.ledger.path if workspace.ledger else workspace.tables[PLAIN_TABLE]
    return Overview(
        title=catalog.title if catalog.title not in ("", "Beancount") else path.name,
        summary=summary_of(workspace),
        today=workspace.today,
        first_date=catalog.first_date,
        last_date=catalog.last_date,
        tables=tuple(tables),
        lists=(*_lists(catalog), *_findings(workspace)) if workspace.ledger else (),
        fiscal_year=workspace.calendar.fiscal_year,
        examples=tuple(examples_of(workspace)),
        warnings=tuple(workspace.warnings),
    )


def summary_of(workspace: Workspace) -> str:
    catalog = workspace.catalog
    if workspace.ledger is None:
        return counted(workspace.database.table(PLAIN_TABLE).row_count, "row")
    days = f", {catalog.first_date} to {catalog.last_date}" if catalog.first_date else ""
    return counted(catalog.transactions, "transaction") + days


def _is_step(name: str) -> bool:
    return name[0] == "t" and name[1:].isdigit()


def _lists(catalog: Catalog) -> Iterator[Exhibit]:
    books = catalog.books
    accounts = (
        (a.name, a.postings, list(a.currencies), books.roles.get(a.name), _read_as(a.name, books))
        for a in catalog.accounts
    )
    yield _list(
        "accounts",
        accounts,
        name="text",
        postings="integer",
        currencies="list",
        role="text",
        read_as="list",
    )
    payees = ((payee.name, payee.transactions) for payee in catalog.payees)
    yield _list("payees", payees, name="text", transactions="integer")
    yield _list("tags", catalog.tags.items(), name="text", transactions="integer")
    yield _list("currencies", catalog.currencies.items(), name="text", postings="integer")
    meta = ((key, list(values[:_MOST_VALUES])) for key, values in catalog.meta.items())
    yield _list("metadata", meta, name="text", some_values="list")


def _read_as(account: str, books: Books) -> list[str]:
    """The shortened words of its name, each with what it is taken for."""
    shortened = [
        item for node in lineage(account) for item in books.shortened.get(node, {}).items()
    ]
    return [f"{short}: {' or '.join(words[:2])}" for short, words in shortened]


def _findings(workspace: Workspace) -> Iterator[Exhibit]:
    merchants = workspace.database.query(
        """SELECT merchant, sum(uses)::INTEGER, list(spelling ORDER BY uses DESC, spelling) FROM (
            SELECT merchant, coalesce(payee, narration) AS spelling, count(*) AS uses
            FROM transactions WHERE merchant NOTNULL GROUP BY ALL
        ) GROUP BY merchant ORDER BY 2 DESC, 1"""
    )
    yield _list("merchants", merchants, name="text", transactions="integer", spellings="list")
    entries = workspace.database.query(
        """SELECT bookkeeping, date, narration, file || ':' || line FROM transactions
        WHERE bookkeeping NOTNULL ORDER BY txn_id"""
    )
    yield _list("bookkeeping", entries, name="text", date="date", narration="text", source="text")


def _list(key: str, rows: Iterable[Row], **types: ColumnType) -> Exhibit:
    columns = tuple(Column(name, kind) for name, kind in types.items())
    return Exhibit(key, key.capitalize(), columns, tuple(rows))
