"""What a noun groups by: "month", "payee", "project", or a name as in "which restaurant"."""

from beanchain.errors import Declined
from beanchain.planners.builtin.intent import ACCOUNT, PAYEE, TRANSACTION, Accounts, Dimension, Filter, Not
from beanchain.planners.builtin.reading.context import Context
from beanchain.planners.builtin.reading.names import best_links, is_wallet
from beanchain.planners.builtin.terms import Clause, Term
from beanchain.planners.builtin.vocabulary import vocabulary

ROWS = ("dim.transaction", "dim.occasion", "dim.payment", "dim.bill", "dim.invoice")
NOUNS = ("dim", "key", "name")
CATEGORY = Dimension("category")  # its depth is set once the accounts are known
SUBCATEGORY = Dimension("subcategory")


def dimension_of(term: Term, clause: Clause, context: Context) -> Dimension | None:
    """The dimension that a noun stands for. A name stays in the clause, to be a filter too."""
    if term.phrase and term.is_a("key", "name", "dim.trip"):
        on_accounts = term.phrase not in context.catalog.meta
        if not (term.is_a("name") and on_accounts):
            clause.use(term)
            return Dimension(term.phrase, key=term.phrase, of_account=on_accounts)
    if term.is_a("name"):
        return _of_name(term, context)
    clause.use(term)
    if term.is_a(*ROWS):
        return TRANSACTION
    if term.is_a("dim.holding"):
        return Dimension("holding")
    return Dimension(term.value)


def _of_name(term: Term, context: Context) -> Dimension | None:
    links = [link for link in best_links(term) if isinstance(link.filter, Accounts)]
    if not links:
        return None
    if any(is_wallet(link, context) for link in links):
        return Dimension("wallet")
    vendor = vocabulary().listed("vendors", *term.words[-1:])
    if not vendor and context.linker.accounts.children(links[0].label):
        return SUBCATEGORY
    if vendor:
        return PAYEE
    return ACCOUNT if len(links) > 1 else TRANSACTION


def placed(dimension: Dimension, filters: list[Filter], context: Context) -> Dimension:
    """A category is the level under the root, or under the account that is named."""
    if dimension not in (CATEGORY, SUBCATEGORY):
        return dimension
    named = [name for found in filters if isinstance(found, Accounts) for name in found.names]
    nested = [f.dimension.depth for f in filters if hasattr(f, "dimension") and f.dimension.depth]
    depths = [name.count(":") + 1 for name in named] or nested
    if len(set(depths)) > 1 or len(named) > 1:
        return Dimension("category", max(depths) + (dimension == SUBCATEGORY))
    return Dimension("category", depths[0] + 1 if depths else 2 + (dimension == SUBCATEGORY and not _vague(context)))


def _vague(context: Context) -> bool:
    return all(account.name.count(":") < 2 for account in context.catalog.accounts)


def trip_filter(term: Term, context: Context) -> Filter:
    trips = context.linker.trips()
    if trips is None:
        raise Declined(f'No tag in this ledger looks like a "{term.text}".', "Name a tag, as in #name.")
    return trips


__all__ = ["Not"]
