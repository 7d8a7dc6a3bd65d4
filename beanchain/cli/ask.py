from typing import Annotated

from beanchain.cli.declaring import Argument
from beanchain.cli.inputs import Inputs, ledger_and
from beanchain.cli.output import Output
from beanchain.cli.planning import Planning


def ask(
    output: Output,
    inputs: Inputs,
    planning: Planning,
    words: Annotated[list[str] | None, Argument(metavar="[LEDGER] QUESTION")] = None,
) -> int:
    """Answer a question, and show each step.

    Examples:
      beanchain ask main.beancount "expenses by category last quarter"
    """
    ledger, question = ledger_and(words, "QUESTION")
    workspace = inputs.open(ledger, **planning.flags())
    output.prepare(workspace)
    return output.emit(planning.ask(workspace, question))
