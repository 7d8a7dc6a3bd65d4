"""Whether a word is English, and how common it is."""

import gzip
from functools import cache
from importlib.util import find_spec
from pathlib import Path


def frequency(word: str) -> int:
    """How often pyspellchecker's corpus has a lower-case word; zero if it is no word."""
    words, entry = _word_list(), f'"{word}":'.encode()
    if (start := words.find(entry)) < 0:
        return 0
    count = words[start + len(entry) : start + len(entry) + 16]
    return int(count.replace(b"}", b",").partition(b",")[0])


@cache
def _word_list() -> bytes:
    """Left as JSON text: parsing it takes ten times longer."""
    package = find_spec("spellchecker")
    assert package and package.origin
    return gzip.decompress((Path(package.origin).parent / "resources/en.json.gz").read_bytes())
