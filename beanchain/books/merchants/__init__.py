"""Which merchants (shops, customers, members, employers) a ledger's payees and narrations name.

`reading` finds the name in one text. `names` gathers the texts with the same name, and `joining`
decides which names are one party. When in doubt, two names stay apart.
"""

from collections.abc import Iterable, Mapping

from beanchain.books.merchants.names import Sighting
from beanchain.books.merchants.reading import read

__all__ = ["Sighting", "find_merchants", "name_words", "names_a_party", "same_merchant"]

# An answer from the cache needs only `name_words`, so `finding` is imported when it is called.


def name_words(text: str) -> tuple[str, ...]:
    """The folded words that name the party in a payee or bank line. A mere reference has none."""
    return read(text).words


def names_a_party(payee: str) -> bool:
    """If so, the narrations beside this payee play no part in finding merchants."""
    from beanchain.books.merchants.spellings import only_carries

    return not only_carries(read(payee))


def same_merchant(one: str, other: str) -> bool:
    """Whether two texts name one party, as they would if a ledger had both in one account."""
    from beanchain.books.merchants import finding

    return finding.are_one_party(one, other)


def find_merchants(
    sightings: Iterable[Sighting], stated: Mapping[str, str] = {}
) -> dict[tuple[str | None, str], str]:
    """The merchant's display name for each payee and narration that names one.

    `stated` maps a spelling to the name that the user gave it, and always wins.
    """
    from beanchain.books.merchants import finding

    return finding.merchants_of(list(sightings), stated)
