from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from beanchain.cli.declaring import Argument, Option
from beanchain.cli.failing import failure_reported
from beanchain.cli.inputs import Inputs, ledger_and
from beanchain.cli.output import Output, WhyOption
from beanchain.cli.planning import Planning
from beanchain.cli.protecting import Protected, is_same_file
from beanchain.errors import Misuse

if TYPE_CHECKING:
    from beanchain.chain import Trail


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
            from beanchain.saved_chains import refuse_another_file

            Protected.of_workspace(workspace).refuse(save)
            refuse_another_file(save)
        trail = _minding_unused(planning.ask(workspace, question), inputs)
        trail = output.audited(workspace, trail, why)
    code = output.emit(trail)
    if save and trail.answer:
        from beanchain.saved_chains import save_chain

        save_chain(trail, save)
    return code


def _minding_unused(trail: "Trail", inputs: Inputs) -> "Trail":
    """A table that was given for the question, and that no step reads, is worth a warning."""
    sources = ((step.source.name, *step.operation.others()) for step in trail.steps)
    read = {name.lower() for names in sources for name in names}
    unused = [name for name in inputs.tables() if name.lower() not in read]
    said = [f'The answer does not use the table "{name}".' for name in unused]
    is_all_told = trail.answer and not trail.given  # a statement is read into a table of its own
    return replace(trail, warnings=(*trail.warnings, *said)) if is_all_told else trail
