from pathlib import Path
from typing import Annotated

from beanchain.cli.declaring import Argument, Option
from beanchain.cli.failing import failure_reported
from beanchain.cli.inputs import Inputs, ledger_and
from beanchain.cli.output import Output, WhyOption
from beanchain.cli.planning import Planning
from beanchain.cli.protecting import Protected, is_same_file
from beanchain.errors import Misuse


def ask(
    output: Output,
    inputs: Inputs,
    planning: Planning,
    words: Annotated[list[str] | None, Argument("[LEDGER] QUESTION")] = None,
    why: WhyOption = None,
    save: Annotated[
        Path | None, Option(metavar="CHAIN", help="Save the chain to this file, for `run`.")
    ] = None,
) -> int:
    """Answer a question, and show each step.

    Examples:
      beanchain ask main.beancount "expenses by category last quarter"
      beanchain ask "top 5 payees this year" --why 1
      beanchain ask "net worth by month" -o worth.html --save worth.toml
    """
    ledger, question = ledger_and(words, "QUESTION")
    if save and output.path and is_same_file(save, output.path):
        raise Misuse("--save and -o name the same file.", "Give each its own.")
    with failure_reported(output, inputs, ledger):
        workspace = inputs.open(ledger, **planning.flags())
        output.prepare(workspace)
        if save:
            Protected.of_workspace(workspace).refuse(save)
        trail = output.audited(workspace, planning.ask(workspace, question), why)
    code = output.emit(trail)
    if save and trail.answer:
        from beanchain.saved_chains import save_chain

        save_chain(trail, save)
    return code
