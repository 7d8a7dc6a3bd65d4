"""The daily case: recent entries were added, corrected or removed, and the old ones were not.

Beancount's own parser, booking, plugins and validation run on everything from the last snapshot
before the edit. What the snapshot knows is handed to them as stand-in entries. That equals a full
load when

1. the earlier load had no errors, and the options and plugins are the same (`can_replay`);
2. every directive before the snapshot has the same text, tags and order (`rereading`, `splicing`);
3. no pad before the snapshot serves an assertion after it, and no later pad is on a parent account;
4. the replay has no errors either.

Whatever cannot be shown to meet these raises `Unproven`, and gets a full load.
"""

from datetime import date, timedelta
from pathlib import Path

import msgspec
from beancount.core import data, getters
from beancount.ops import validation

from beanchain.books.findings import Bookkeeping
from beanchain.books.naming import is_under
from beanchain.ledger import splicing
from beanchain.ledger.building import survey_with
from beanchain.ledger.checkpoint import (
    IMPLICIT_PRICES,
    REPLAYED_PLUGINS,
    Checkpoint,
    can_replay,
    prices_in,
)
from beanchain.ledger.edits import shifted
from beanchain.ledger.inputs import Inputs
from beanchain.ledger.manifest import Build
from beanchain.ledger.outline import require
from beanchain.ledger.plugins import note_documents, run_step
from beanchain.ledger.rereading import Rereading
from beanchain.ledger.rows import Rows
from beanchain.ledger.snapshots import Balances, Recorder, postings_of
from beanchain.ledger.sources import shown_name
from beanchain.store.engine import duckdb

_MOST_SNAPSHOTS = 16
# The file names of the stand-in entries.
_FIRST_USE, _CARRIED = "<first use>", "<carried forward>"


class Replay:
    """The recent part of an edited ledger, ready to be written to a copy of its database."""

    def __init__(self, main: Path, earlier: Build) -> None:
        require(earlier.checkpoint)
        self._main, self._inputs = main, Inputs()
        self._had_splits = Bookkeeping.SPLIT in earlier.catalog.books.bookkeeping
        self._earlier = msgspec.msgpack.decode(earlier.checkpoint, type=Checkpoint)
        accounts = {account.name for account in earlier.catalog.accounts}
        self._files = Rereading(main, self._earlier.files, accounts)
        first_day = self._files.first_day()
        kept = [each for each in self._earlier.snapshots if each.day <= first_day]
        require(kept)
        self._start = kept[-1]

        parsed, self._marks = self._files.parse(self._start.day, self._inputs)
        require(can_replay(parsed) and any(mark.directives for mark in self._marks.values()))
        self._options = parsed.options()
        recorder = Recorder(self._start)
        booked, errors = recorder.book(parsed.entries, self._options)
        require(not errors)
        self._entries = self._finish(booked)
        self._snapshots = [*kept, *recorder.snapshots(self._entries)][-_MOST_SNAPSHOTS:]

    def write(self, connection: duckdb.DuckDBPyConnection) -> Build:
        since, main = self._start.day, self._main
        rows = Rows(main, self._options)
        shifts = {shown_name(name, main): each for name, each in self._files.shifts(since).items()}
        for (file, line), (day, number) in self._earlier.rounded.items():
            if day < since:
                rows.rounded[file, shifted(line, shifts.get(file, []))] = day, number
        splicing.drop_rows(connection, since)
        splicing.shift_lines(connection, shifts, [shown_name(n, main) for n in self._files.names])
        splicing.add_rows(connection, rows, self._entries)
        prices = [price for price in self._earlier.prices if price[0] < since]
        prices += prices_in(self._entries)
        # The rates on the day of a split are found by the study, and that split may be gone.
        rated = None if self._had_splits else self._earlier.prices
        splicing.renew_rates(connection, prices, rated)
        checkpoint = Checkpoint(self._marks, self._snapshots, prices, rows.rounded)
        return Build(
            inputs=self._inputs.noted(),
            catalog=survey_with(connection, self._options),
            errors=(),
            warnings=tuple(rows.warnings()),
            checkpoint=msgspec.msgpack.encode(checkpoint),
        )

    def _finish(self, entries: list[data.Directive]) -> list[data.Directive]:
        """The stages after booking, in the order of Beancount's loader."""
        start = self._start
        note_documents(entries, self._options, self._inputs)
        entries = [*map(_first_use, start.first_used.items()), *entries]
        entries = self._run("beancount.ops.documents", entries)
        for name, _ in self._options["plugin"]:
            for plugin in REPLAYED_PLUGINS[name]:
                # It takes a price from a lot that is bought, and none from one that is sold.
                held = start.booked if plugin == IMPLICIT_PRICES else None
                entries = self._run(plugin, entries, held)
        self._check_pads(entries)
        entries = self._run("beancount.ops.pad", entries, start.booked | start.padded)
        entries = self._run("beancount.ops.balance", entries, start.booked | start.checked)
        require(not validation.validate(entries, self._options))  # type: ignore[no-untyped-call]
        return [entry for entry in entries if entry.meta["filename"] != _FIRST_USE]

    def _run(
        self, plugin: str, entries: list[data.Directive], balances: Balances | None = None
    ) -> list[data.Directive]:
        """Run a plugin, which sees `balances` as a transaction on the eve of the snapshot."""
        if balances:
            eve, meta = self._start.day - timedelta(days=1), data.new_metadata(_CARRIED, 0)
            postings, none = list(postings_of(balances)), frozenset[str]()
            entries = [data.Transaction(meta, eve, "*", None, "", none, none, postings), *entries]
        entries, errors = run_step(plugin, entries, self._options)
        require(not errors)
        return [entry for entry in entries if entry.meta["filename"] != _CARRIED]

    def _check_pads(self, entries: list[data.Directive]) -> None:
        """A pad serves the next assertion of each currency, on its account or under it."""
        old_pads = dict(self._start.asserted)
        accounts = getters.get_accounts(entries)
        for entry in entries:
            if isinstance(entry, data.Pad):
                old_pads.pop(entry.account, None)
                require(not any(name.startswith(f"{entry.account}:") for name in accounts))
            elif isinstance(entry, data.Balance):
                for account, served in old_pads.items():
                    require(entry.amount.currency in served or not is_under(entry.account, account))


def _first_use(use: tuple[str, date]) -> data.Note:
    """It stands in for an account's old entries, wherever it matters that the account was used."""
    account, day = use
    return data.Note(data.new_metadata(_FIRST_USE, 0), day, account, _FIRST_USE, None, None)
