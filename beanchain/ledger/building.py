"""A ledger's files to filled base tables, by a full load."""

from collections import defaultdict
from pathlib import Path

import msgspec
from beancount.core.display_context import Precision
from beancount.core.inventory import Inventory

from beanchain.books.studying import study
from beanchain.errors import Problem
from beanchain.ledger import schema
from beanchain.ledger.catalog import Catalog, survey
from beanchain.ledger.checkpoint import Checkpoint
from beanchain.ledger.inputs import Inputs
from beanchain.ledger.loading import describe_error, finish
from beanchain.ledger.manifest import Build
from beanchain.ledger.parsing import Options, parse_ledger
from beanchain.ledger.rows import Rows, roots
from beanchain.store.engine import duckdb


class FullLoad:
    """A ledger as Beancount loads it, ready to be written to a database."""

    def __init__(self, main: Path) -> None:
        self._main = main
        self._inputs = Inputs()
        parsed = parse_ledger(main, self._inputs)
        checkpoint = Checkpoint.start(parsed)
        holdings: defaultdict[str, Inventory] = defaultdict(Inventory)
        self._entries, errors, self._options = finish(parsed, self._inputs, holdings)
        self._errors = tuple(describe_error(error, main) for error in errors)
        if not self._entries:
            cause = f" ({self._errors[0]})" if errors else ""
            raise Problem(
                f"{main} has no Beancount entries{cause}.", "Name the ledger's main file."
            )
        self._checkpoint = None if errors else checkpoint
        if self._checkpoint:
            self._checkpoint.settle(holdings, self._options)

    @property
    def cacheable(self) -> bool:
        return self._inputs.cacheable

    def write(self, connection: duckdb.DuckDBPyConnection) -> Build:
        rows = Rows(self._main, self._options)
        schema.create(connection)
        for table, content in rows.tables(self._entries).items():
            schema.insert(connection, table, content)
        if self._checkpoint:
            self._checkpoint.exact = rows.exact
        return Build(
            inputs=self._inputs.noted(),
            catalog=survey_with(connection, self._options),
            errors=self._errors,
            warnings=tuple(rows.warnings()),
            checkpoint=msgspec.msgpack.encode(self._checkpoint) if self._checkpoint else b"",
        )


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
