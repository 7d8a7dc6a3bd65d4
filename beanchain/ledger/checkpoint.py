"""What a load keeps so that the next one, after an edit, can replay the last months alone."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date
from decimal import Decimal

import beancount
import msgspec
from beancount.core import data

from beanchain.ledger.parsing import Options, Parsed
from beanchain.ledger.rows import Rounded
from beanchain.ledger.snapshots import Snapshot
from beanchain.ledger.sources import Source

# The argument in `replaying` follows this release's parser, booking, plugins and validation.
_STUDIED_RELEASE = "3.2."
_LASTING = (data.Open, data.Close, data.Commodity, data.Document)

AUTO_ACCOUNTS = "beancount.plugins.auto_accounts"
IMPLICIT_PRICES = "beancount.plugins.implicit_prices"
# Each plugin that can be replayed, with those that it stands for. The checks among them look at
# one transaction or one day at a time, or at the `commodity` directives.
REPLAYED_PLUGINS = {
    AUTO_ACCOUNTS: [AUTO_ACCOUNTS],
    IMPLICIT_PRICES: [IMPLICIT_PRICES],
    "beancount.plugins.auto": [AUTO_ACCOUNTS, IMPLICIT_PRICES],
} | {
    f"beancount.plugins.{name}": [f"beancount.plugins.{name}"]
    for name in ("check_commodity", "noduplicates", "sellgains", "unique_prices")
}

Decimals = dict[str, dict[int, int]]  # how often a currency is written with so many decimals
Price = tuple[date, str, Decimal, str]  # the table `prices` may have it rounded


class FileMark(msgspec.Struct, frozen=True, array_like=True):
    """A file as it was loaded."""

    digest: str
    packed_text: bytes
    directives: int
    needed_until: date  # a replay from a later day can leave the file out
    decimals: Decimals

    def text(self) -> str:
        return zlib.decompress(self.packed_text).decode()


class Checkpoint(msgspec.Struct, frozen=True):
    files: dict[str, FileMark]  # in the order that they are read
    snapshots: list[Snapshot]  # the earliest first
    prices: list[Price]
    rounded: Rounded


def can_replay(parsed: Parsed) -> bool:
    options = parsed.files[0][1]
    return (
        beancount.__version__.startswith(_STUDIED_RELEASE)
        and options["plugin_processing_mode"] == "default"
        and all(name in REPLAYED_PLUGINS and config is None for name, config in options["plugin"])
        and not any(_overrides_place(source.text) for source, _ in parsed.files)
        # The parser may spell a name that is not UTF-8 differently.
        and all(str(source.path).isprintable() for source, _ in parsed.files)
    )


def mark_files(parsed: Parsed) -> dict[str, FileMark]:
    """Call it before the files' options are merged."""
    entries = defaultdict(list)
    for entry in parsed.entries:
        entries[entry.meta["filename"]].append(entry)
    marks = {}
    for source, options in parsed.files:
        own = entries[str(source.path)]
        lasting = any(isinstance(entry, _LASTING) for entry in own)
        last_day = date.max if lasting else max((each.date for each in own), default=date.min)
        marks[str(source.path)] = mark_file(source, options, len(own), last_day)
    return marks


def mark_file(source: Source, options: Options, directives: int, needed_until: date) -> FileMark:
    if options["include"] or options["plugin"] or "\noption" in f"\n{source.text}":
        needed_until = date.max
    packed = zlib.compress(source.text.encode(), level=1)
    return FileMark(source.digest, packed, directives, needed_until, decimals_in(options))


def decimals_in(options: Options) -> Decimals:
    return {
        currency: dict(context.fractional_dist.hist)
        for currency, context in options["dcontext"].ccontexts.items()
        if hasattr(context, "fractional_dist")
    }


def add_decimals(options: Options, whole: Decimals, less: Decimals) -> None:
    """Have a file's options count the numbers in the part of it that was not parsed."""
    for currency, counts in whole.items():
        for places, count in (Counter(counts) - Counter(less.get(currency, {}))).items():
            options["dcontext"].ccontexts[currency].fractional_dist.hist[places] += count


def prices_in(entries: Iterable[data.Directive]) -> list[Price]:
    return [
        (each.date, each.currency, *each.amount)  # type: ignore[misc]
        for each in entries
        if isinstance(each, data.Price)
    ]


def _overrides_place(text: str) -> bool:
    """Metadata with these keys replaces an entry's own place, by which it is sorted."""
    return "lineno:" in text or "filename:" in text
