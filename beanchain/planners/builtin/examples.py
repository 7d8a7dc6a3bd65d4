"""Questions that can be asked of one ledger, made from its own names."""

from collections.abc import Iterator

from beanchain.errors import Declined
from beanchain.language.context import context_for
from beanchain.language.reader import Reader
from beanchain.ledger.catalog import Account, Catalog
from beanchain.workspace import Workspace


def examples_of(workspace: Workspace) -> Iterator[str]:
    """Only those that have a reading, since a ledger's names can be ambiguous."""
    if workspace.catalog.last_date is None:
        return
    year, context = min(workspace.catalog.last_date, workspace.today).year, context_for(workspace)
    for question in _questions(workspace.catalog, year):
        try:
            Reader(question, context).readings()
        except Declined:
            continue
        yield question


def _questions(catalog: Catalog, year: int) -> Iterator[str]:
    if spending := _busiest(catalog, "expenses"):
        yield f"expenses by category in {year}"
        yield f"how much did I spend on {_spoken(spending, catalog)} in {year}?"
        yield f"{spending.name} by month in {year}"
    if shop := next((m for m in catalog.books.merchants if m.spending and not m.earning), None):
        yield f"top 5 payees in {year}"
        yield f"list the last 5 transactions at {shop.name}"
    if catalog.tags:
        yield f"expenses tagged #{next(iter(catalog.tags))} by account"
    if _busiest(catalog, "income"):
        yield f"income in {year} versus {year - 1}"
    if bank := _busiest(catalog, "assets"):
        yield f"what is the balance of {bank.name}?"
        yield "what is my net worth?"


def _busiest(catalog: Catalog, kind: str) -> Account | None:
    used = [account for account in catalog.accounts if account.kind == kind and account.postings]
    return max(used, key=lambda account: account.postings, default=None)


def _spoken(account: Account, catalog: Catalog) -> str:
    """Its last part, as one would say it, where that names no other account."""
    leaf = account.name.rpartition(":")[2]
    alone = sum(leaf in other.name.split(":") for other in catalog.accounts) == 1
    return leaf.lower() if alone and leaf.isalpha() and leaf.istitle() else account.name
