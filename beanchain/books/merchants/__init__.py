"""Which merchants (shops, customers, members, employers) a ledger's payees and narrations name.

`reading` finds the name in one text. `names` gathers the texts with the same name, and `joining`
decides which names are one party. When in doubt, two names stay apart.
"""

from beanchain.books.merchants.finding import find_merchants, name_words, same_merchant
from beanchain.books.merchants.names import Sighting

__all__ = ["Sighting", "find_merchants", "name_words", "same_merchant"]
