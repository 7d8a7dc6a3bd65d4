"""Long sequences of rows or cells, kept compressed and read a batch at a time.

A listing's rows outlive their table, and are read more than once to line up columns. As Python
objects they take many times the room that they take here. They stay off the disk, since
the ledger may be encrypted.
"""

import hashlib
import pickle
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, TypeVar, overload

from beanchain.store.quoting import Cell, Row

BATCH = 2_000  # a sequence no longer than this is a plain tuple
Item = TypeVar("Item")


class Packed(Sequence[Item]):
    """Reading it in order is fast; jumping about unpacks a batch at each jump."""

    def __init__(self) -> None:
        self._batches: list[bytes] = []
        self._length = 0
        self._last_read: tuple[int, Sequence[Item]] = (-1, ())

    def add_batch(self, items: Sequence[Item]) -> None:
        """Each but the last must have `BATCH` items."""
        self._batches.append(zlib.compress(pickle.dumps(items), level=1))
        self._length += len(items)

    def batches(self) -> Iterator[Sequence[Item]]:
        return map(_unpacked, self._batches)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Item]:
        return chain.from_iterable(self.batches())

    @overload
    def __getitem__(self, index: int) -> Item: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[Item, ...]: ...
    def __getitem__(self, index: int | slice) -> Item | tuple[Item, ...]:
        if isinstance(index, slice):
            return tuple(self[position] for position in range(self._length)[index])
        number, place = divmod(range(self._length)[index], BATCH)
        if self._last_read[0] != number:
            self._last_read = number, _unpacked(self._batches[number])
        return self._last_read[1][place]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Packed | tuple) or len(self) != len(other):
            return False
        return all(ours == theirs for ours, theirs in zip(self, other, strict=True))

    def __repr__(self) -> str:
        """Short, and yet the same only for the same items, as a tuple's is."""
        digest = hashlib.sha256()
        for item in self:
            digest.update(ascii(item).encode())
        return f"<{self._length} packed items, {digest.hexdigest()}>"


def packed(items: Iterable[Item]) -> Sequence[Item]:
    """The items as a tuple if they are few, and else packed."""
    items = iter(items)
    start = tuple(islice(items, BATCH + 1))
    if len(start) <= BATCH:
        return start
    items, whole = chain(start, items), Packed[Item]()
    while batch := tuple(islice(items, BATCH)):
        whole.add_batch(batch)
    return whole


def columns_of(rows: Sequence[Row], count: int) -> Sequence[Sequence[Cell]]:
    """The cells of each of the rows' `count` columns, packed if the rows are."""
    if not isinstance(rows, Packed):
        return [[row[index] for row in rows] for index in range(count)]
    columns = [Packed[Cell]() for _ in range(count)]
    for batch in rows.batches():
        for column, cells in zip(columns, zip(*batch, strict=True), strict=True):
            column.add_batch(cells)
    return columns


def _unpacked(batch: bytes) -> Any:
    return pickle.loads(zlib.decompress(batch))  # only ever what `add_batch` made
