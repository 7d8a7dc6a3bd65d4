"""What several of the standard reports need."""

from collections.abc import Sequence

from beanchain.books import Role
from beanchain.ops import SortBy, SortKey, Union
from beanchain.query.lowering.bench import Bench, Steps
from beanchain.query.tree import AccountFilter, Matching, OfRole
from beanchain.store import Table

# The line that holds what exchange rates and rounding leave over, so that a statement adds up.
CONVERSIONS = "Conversions and rounding"
SOURCE = "file || ':' || line"


def chosen_accounts(pattern: str, roles: tuple[Role, ...], bench: Bench) -> AccountFilter:
    """The filter for a report's `accounts`. With none, roles choose, and the answer says so."""
    if pattern:
        return Matching(pattern)
    if names := bench.workspace.catalog.books.having(*roles):
        bench.note(f"the {roles[0]} accounts are {', '.join(names)}")
    else:
        bench.warnings.append(no_account_has(roles))
    return OfRole(roles)


def no_account_has(roles: Sequence[Role]) -> str:
    return (
        f"No account has the role {' or '.join(roles)}, so there is nothing to report."
        f' Give its open line the metadata role: "{roles[0]}", or set accounts'
    )


def stacked(first: Table, *others: Table) -> Steps[Table]:
    if not others:
        return first
    return (yield Union([table.name for table in others], source=first.name))


def largest_first(table: Table, column: str) -> SortBy:
    """Within each currency."""
    return SortBy([SortKey("currency"), SortKey(column, descending=True)], source=table.name)
