"""What the accounts, merchants and entries of one ledger are. It knows nothing of questions.

`studying.study` works it out once for each load. What holds for a posting becomes a column of the
base tables (see `marking`), and the rest is a `Books`, which is cached with them.
"""

from beanchain.books.findings import Bookkeeping, Books, Merchant, Role

__all__ = ["Bookkeeping", "Books", "Merchant", "Role"]
