"""The daily case: entries were added at the end of a file, and nothing else has changed.

Beancount's own parser, booking and validation run on the new entries alone, from a checkpoint.
That equals a full load when the old ledger had no errors and no plugins, and

1. the old text is untouched, and the new text starts a new directive and sets no option;
2. no new posting comes before an old one whose booking looked at the same account, and a new
   one that looks at an account comes after all that the account has had;
3. no old balance assertion or pad depends on a new posting, and each new assertion holds
   without a pad (see `assertions`);
4. the new entries have no errors either.

Whatever cannot be shown to meet these raises `Unproven`, and gets a full load.
"""

import re
from collections.abc import Iterator
from pathlib import Path

import msgspec
from beancount.core import data
from beancount.ops import validation
from beancount.parser import booking

from beanchain.ledger import schema
from beanchain.ledger.assertions import assertions_hold, disturbs_assertions
from beanchain.ledger.building import survey_with
from beanchain.ledger.checkpoint import Checkpoint, FileMark, consults_holdings, overrides_place
from beanchain.ledger.inputs import Input, digest
from beanchain.ledger.manifest import Build
from beanchain.ledger.merging import NEW, merge
from beanchain.ledger.parsing import Options, Parsed, parse_text
from beanchain.ledger.rows import Rows
from beanchain.ledger.sources import Source, read_source, shown_name
from beanchain.store.engine import duckdb

_APPENDABLE = (data.Transaction, data.Price, data.Balance, data.Open, data.Note, data.Event)
_SETS_UP = re.compile(r'\b(?:option|plugin|include)\s*"')
_CONTINUES = re.compile(r"(?:[^\d\n].*\n|\n)*?[ \t]+[^\s;]")


class Unproven(Exception):
    """The short way cannot be shown to give what a full load would."""


def _require(condition: object) -> None:
    if not condition:
        raise Unproven


class Appended:
    """The entries added since an earlier build, ready to be written to a copy of its database."""

    def __init__(self, main: Path, earlier: Build) -> None:
        _require(earlier.checkpoint)
        self._main, self._earlier = main, earlier
        self._checkpoint = msgspec.msgpack.decode(earlier.checkpoint, type=Checkpoint)
        stale = [each for each in earlier.inputs if not each.holds()]
        _require(all(each.kind == "ledger" and Path(each.target).is_file() for each in stale))
        self._grown = {each.target: read_source(Path(each.target)) for each in stale}
        self._entries, self._options = self._parse()
        self._check_turns()

    def write(self, connection: duckdb.DuckDBPyConnection) -> Build:
        checkpoint, options = self._checkpoint, self._options
        entries = self._book(list(self._lives(connection)))
        rows = Rows(self._main, options)
        schema.create(connection, NEW)
        for table, content in rows.tables(entries).items():
            schema.insert(connection, table, content, NEW)
        _require(rows.exact and not any(rows.warnings()))
        _require(checkpoint.exact or not _any(entries, data.Price, data.Balance))
        _require(not disturbs_assertions(connection, entries, checkpoint.pads))
        merge(connection, [shown_name(mark.path, self._main) for mark in checkpoint.files])
        _require(assertions_hold(connection, entries, checkpoint.pads, options))
        return msgspec.structs.replace(
            self._earlier,
            inputs=tuple(map(self._renewed, self._earlier.inputs)),
            catalog=survey_with(connection, options),
            checkpoint=msgspec.msgpack.encode(checkpoint),
        )

    def _parse(self) -> tuple[list[data.Directive], Options]:
        parsed = Parsed()
        for index, mark in enumerate(self._checkpoint.files):
            source = self._grown.get(mark.path)
            if source or mark.option_lines or index == 0:
                _parse_tail(mark, source, parsed)
            if source:
                mark.characters, mark.digest = len(source.text), digest(source.text.encode())
        _require(not parsed.errors)
        _require(all(isinstance(entry, _APPENDABLE) for entry in parsed.entries))
        options = parsed.options()
        # A new account would take in the files that wait for it in a documents folder.
        _require(not (options["documents"] and _any(parsed.entries, data.Open)))
        for currency, counts in self._checkpoint.decimals.items():
            for places, count in counts.items():
                options["dcontext"].ccontexts[currency].fractional_dist.hist[places] += count
        return sorted(parsed.entries, key=data.entry_sortkey), options

    def _check_turns(self) -> None:
        for entry in self._entries:
            turn = (entry.date, entry.meta["lineno"])
            for posting in getattr(entry, "postings", ()):
                if mark := self._checkpoint.accounts.get(posting.account):
                    _require(mark.consulted < turn)
                    if mark.moved >= turn:  # summed in another order, the last digit may differ
                        mark.lots = None
                    _require(mark.lots is not None or not consults_holdings(posting))

    def _lives(self, connection: duckdb.DuckDBPyConnection) -> Iterator[data.Directive]:
        """The old `open` and `close` directives, which booking and validation go by."""
        query = "SELECT account, open_date, close_date, currencies FROM accounts"
        meta = data.new_metadata("", 0)
        for account, opened, closed, currencies in connection.execute(query).fetchall():
            mark = self._checkpoint.accounts.get(account)
            if mark is None or opened is None:
                raise Unproven
            method = data.Booking[mark.booking] if mark.booking else None
            yield data.Open(meta, opened, account, currencies, method)
            if closed:
                yield data.Close(meta, closed, account)

    def _book(self, lives: list[data.Directive]) -> list[data.Directive]:
        holdings = self._checkpoint.holdings()
        entries = sorted(lives + self._entries, key=data.entry_sortkey)
        entries, errors = booking.book(entries, self._options, holdings)  # type: ignore[no-untyped-call]
        _require(not errors)
        _require(not validation.validate(entries, self._options))  # type: ignore[no-untyped-call]
        self._checkpoint.advance(self._entries)
        self._checkpoint.settle(holdings, self._options)
        return [entry for entry in entries if entry.meta["filename"]]

    def _renewed(self, old: Input) -> Input:
        source = self._grown.get(old.target) if old.kind == "ledger" else None
        return Input(old.kind, old.target, source.digest) if source else old


def _parse_tail(mark: FileMark, source: Source | None, parsed: Parsed) -> None:
    """Parse what a file has gained, after its own options and with its true line numbers."""
    tail, first_line = "", 1
    if source:
        old, tail = source.text[: mark.characters], source.text[mark.characters :]
        _require(digest(old.encode()) == mark.digest and not source.encrypted)
        _require(not old or old.endswith("\n") or tail.startswith("\n"))
        _require(not (_SETS_UP.search(tail) or _CONTINUES.match(tail) or overrides_place(tail)))
        first_line = old.count("\n") + 1 - len(mark.option_lines)
        _require(first_line >= 1)
    text = "".join(f"{line}\n" for line in mark.option_lines) + tail
    entries, errors, options = parse_text(text, mark.path, first_line)
    _require(not options["include"] and not options["plugin"])
    parsed.entries += entries
    parsed.errors += errors
    parsed.files.append((Source(Path(mark.path), text, "", encrypted=False), options))


def _any(entries: list[data.Directive], *kinds: type) -> bool:
    return any(isinstance(entry, kinds) for entry in entries)
