"""What is matched, and what comes of it."""

from dataclasses import dataclass
from typing import NamedTuple


class Item(NamedTuple):
    """A row to be paired. Its partner must have the same `key`, and another `side` if it has one.

    `amount` counts any unit small enough to make it whole: integers hash far faster than decimals.
    `name` says who it is about and `text` anything more. An `optional` row lies just outside what
    is compared: it may pair, but is not missed if it doesn't. Rows with the same `party` are
    about the same one, however their names are spelled.
    """

    row: int
    day: int
    amount: int
    key: str = ""
    side: str | None = None
    name: str = ""
    text: str = ""
    reference: str | None = None
    optional: bool = False
    party: str | None = None


Pair = tuple[Item, Item]


class Sum(NamedTuple):
    """One row on one side that equals a few rows on the other."""

    left: tuple[Item, ...]
    right: tuple[Item, ...]


@dataclass(frozen=True)
class Matching:
    pairs: list[Pair]
    sums: list[Sum]
