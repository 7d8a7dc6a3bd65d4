"""`str.join` for text that comes in pieces."""

from collections.abc import Iterable, Iterator

Block = str | Iterable[str]  # a short text, or a long one in pieces


def joined(gap: str, blocks: Iterable[Block], skip_empty: bool = False) -> Iterator[str]:
    """The blocks' pieces, with the gap between one block and the next."""
    before = ""
    for block in blocks:
        pieces = filter(None, [block] if isinstance(block, str) else block)
        first = next(pieces, "")
        if first or not skip_empty:
            yield before + first
            yield from pieces
            before = gap
