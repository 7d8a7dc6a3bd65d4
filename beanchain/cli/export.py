from pathlib import Path
from typing import Annotated

from beanchain.cli import exits, streams
from beanchain.cli.declaring import Option
from beanchain.cli.inputs import Inputs, LedgerArgument, default_ledger
from beanchain.cli.output import warn_all
from beanchain.cli.protecting import Protected


def export(
    inputs: Inputs,
    ledger: LedgerArgument = None,
    file: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="Default: the ledger's name, as .duckdb."),
    ] = None,
) -> int:
    """Write the base tables as a DuckDB file, on which a script from -f sql runs.

    Example:
      beanchain export main.beancount -o books.duckdb
    """
    from beanchain.audit import exporting

    ledger = ledger or default_ledger()
    workspace = inputs.open(ledger)
    path = file or Path(f"{ledger.stem}.duckdb")
    Protected.of_workspace(workspace).refuse(path)
    counts = exporting.export(workspace, path)
    warn_all(workspace.warnings)
    held = ", ".join(f"{name} ({count:,})" for name, count in counts.items())
    streams.tell(f"Wrote {path}: {held}")
    return exits.ATTENTION if workspace.ledger and workspace.ledger.errors else exits.ANSWERED
