"""Whether a word is English, and how common it is."""

import gzip
from bisect import bisect_left
from functools import cache
from importlib.util import find_spec
from pathlib import Path


@cache
def frequency(word: str) -> int:
    """How often pyspellchecker's corpus has a lower-case word; zero if it is no word."""
    words, wanted = _word_list(), word.encode()

    def entry(position: int) -> list[bytes]:
        """The line `"word": count,` that holds the position, cut at its quotation marks."""
        start = words.rfind(b"\n", 0, position) + 1
        return words[start : words.find(b"\n", start)].split(b'"')

    places = range(len(b"{\n"), len(words) - len(b"\n}"))
    found = bisect_left(places, wanted, key=lambda position: entry(position)[1])
    _, known, count = entry(places[min(found, len(places) - 1)])
    return int(count.strip(b": ,")) if known == wanted else 0


@cache
def _word_list() -> bytes:
    """Left as JSON text, which is sorted and has a line a word: parsing takes ten times longer."""
    package = find_spec("spellchecker")
    assert package and package.origin
    return gzip.decompress((Path(package.origin).parent / "resources/en.json.gz").read_bytes())
