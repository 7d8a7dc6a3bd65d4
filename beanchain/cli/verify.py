from dataclasses import replace
from pathlib import Path
from typing import Annotated

from beanchain.cli.declaring import Argument
from beanchain.cli.failing import failure_reported
from beanchain.cli.inputs import Inputs, ledger_and
from beanchain.cli.output import Output


def verify(
    output: Output,
    inputs: Inputs,
    words: Annotated[list[str] | None, Argument("[LEDGER] RESULT.json")] = None,
) -> int:
    """Replay a stored result, and say whether the ledger still gives it.

    Periods are read as on the day of the result. Where the chain can be put as BQL, beanquery
    computes it too. The exit code is 4 if anything differs.

    Examples:
      beanchain ask main.beancount "expenses by category in 2024" -o result.json
      beanchain verify main.beancount result.json
    """
    from beanchain.audit import verifying
    from beanchain.audit.stored import read_results
    from beanchain.workspace import PLAIN_TABLE

    ledger, name = ledger_and(words, "RESULT.json")
    with failure_reported(output, inputs, ledger, [Path(name)]):
        results = read_results(Path(name))
    first = results[0].record
    files = {n: path for n, path in first.files.items() if first.ledger or n != PLAIN_TABLE}
    tables = [f"{n}={path}" for n, path in (files | inputs.tables()).items()]
    reading = replace(inputs, table=tables, date_order=inputs.date_order or first.date_order)
    with failure_reported(output, reading, ledger, [Path(name)]):
        workspace = reading.open(ledger)
        output.prepare(workspace, also_read=[Path(name)])
        trails = [verifying.verify(workspace, result) for result in results]
    return output.emit(*trails)
