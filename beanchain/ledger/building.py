"""A ledger's files to filled base tables, by a full load."""

from pathlib import Path

import msgspec
from beancount.core.display_context import Precision
from beancount.parser import booking

from beanchain.books.studying import study
from beanchain.errors import Problem
from beanchain.ledger import schema
from beanchain.ledger.catalog import Catalog, survey
from beanchain.ledger.checkpoint import Checkpoint, can_replay, mark_files, prices_in
from beanchain.ledger.inputs import Inputs
from beanchain.ledger.loading import describe_error, finish
from beanchain.ledger.manifest import Build
from beanchain.ledger.parsing import Options, parse_ledger
from beanchain.ledger.rows import Rows, roots
from beanchain.ledger.snapshots import Recorder, Snapshot
from beanchain.store.engine import duckdb


class FullLoad:
    """A ledger as Beancount loads it, ready to be written to a database."""

    def __init__(self, main: Path) -> None:
        self._main = main
        self._inputs = Inputs()
        parsed = parse_ledger(main, self._inputs)
        self._marks = mark_files(parsed) if self._inputs.cacheable and can_replay(parsed) else None
        self._recorder = Recorder(Snapshot())
        book = self._recorder.book if self._marks else booking.book
        self._entries, errors, self._options = finish(parsed, self._inputs, book)
        self._errors = tuple(describe_error(error, main) for error in errors)
        if not self._entries:
            cause = f" ({self._errors[0]})" if errors else ""
            raise Problem(
                f"{main} has no Beancount entries{cause}.", "Name the ledger's main file."
            )

    @property
    def cacheable(self) -> bool:
        return self._inputs.cacheable

    @property
    def encrypted(self) -> bool:
        return self._inputs.encrypted

    def write(self, connection: duckdb.DuckDBPyConnection) -> Build:
        rows = Rows(self._main, self._options)
        schema.create(connection)
        for table, content in rows.tables(self._entries).items():
            schema.insert(connection, table, content)
        return Build(
            inputs=self._inputs.noted(),
            catalog=survey_with(connection, self._options),
            errors=self._errors,
            warnings=tuple(rows.warnings()),
            checkpoint=b"" if self._errors else self._checkpoint(rows),
        )

    def _checkpoint(self, rows: Rows) -> bytes:
        if not self._marks:
            return b""
        snapshots = list(self._recorder.snapshots(self._entries))
        checkpoint = Checkpoint(self._marks, snapshots, prices_in(self._entries), rows.rounded)
        return msgspec.msgpack.encode(checkpoint)


def survey_with(connection: duckdb.DuckDBPyConnection, options: Options) -> Catalog:
    return survey(
        connection,
        title=options["title"],
        roots=roots(options),
        operating_currencies=tuple(options["operating_currency"]),
        places={
            currency: max(places, 0)
            for currency, context in sorted(options["dcontext"].ccontexts.items())
            if (places := context.get_fractional(Precision.MOST_COMMON)) is not None
        },
        display_places={
            currency: max(-example.as_tuple().exponent, 0)
            for currency, example in options["display_precision"].items()
        },
        books=study(connection, tuple(options["operating_currency"])),
    )
