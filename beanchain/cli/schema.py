from typing import Annotated

from beanchain.cli import exits
from beanchain.cli.declaring import Option
from beanchain.cli.failing import failure_reported
from beanchain.cli.inputs import Inputs, LedgerArgument
from beanchain.cli.output import FileOption, FormatOption, Output, warn_all


def schema(
    inputs: Inputs,
    ledger: LedgerArgument = None,
    format: FormatOption = None,
    file: FileOption = None,
    quiet: Annotated[
        bool, Option("--quiet", "-q", help="Show the names without the tables and examples.")
    ] = False,
) -> int:
    """List what there is to ask about, with example questions.

    That is the ledger's tables, accounts, payees, tags, currencies, metadata and dates.

    Examples:
      beanchain schema main.beancount
      beanchain schema | grep -i insurance
    """
    from beanchain.overview import overview_of
    from beanchain.render.overview import render_overview

    output = Output(format, file, quiet)
    with failure_reported(output, inputs, ledger):
        workspace = inputs.open(ledger)
        output.prepare(workspace)
        text = render_overview(overview_of(workspace), output.chosen_format, output.view())
    output.deliver([text])
    warn_all(workspace.warnings)
    return exits.ATTENTION if workspace.ledger and workspace.ledger.errors else exits.ANSWERED
