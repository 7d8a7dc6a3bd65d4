import os
import sys
from importlib.util import find_spec
from typing import TextIO

from beanchain.cli import exits, streams
from beanchain.cli.inputs import Inputs, LedgerArgument, default_ledger
from beanchain.cli.planning import Planning
from beanchain.errors import Misuse, Problem

_INSTALL = (
    "It comes with the extra beanchain[mcp]. In the clone, run: pip install '.[mcp]', "
    "or for a tool: uv tool install '.[mcp]'"
)


def mcp(inputs: Inputs, planning: Planning, ledger: LedgerArgument = None) -> int:
    """Serve the ledger to an AI assistant, over MCP.

    The assistant starts this command, and talks to it on standard input and output. Its tools
    only read. The assistant's vendor sees all that they return. It needs beanchain[mcp].

    Examples:
      claude mcp add beanchain -- beanchain mcp ~/books/main.beancount
      codex mcp add beanchain -- beanchain mcp ~/books/main.beancount
    """
    from beanchain.decoding import read_bytes

    if find_spec("mcp") is None:
        raise Problem("beanchain mcp needs the MCP SDK, which is not installed.", _INSTALL)
    settings = inputs.settings(**planning.flags())
    if settings.private:
        raise Misuse(
            "Private mode sends a model no rows or figures, and an assistant would get both.",
            "To allow that, leave out --private and set BEANCHAIN_PRIVATE=false for this command.",
        )
    # The ledger loads once the client is being heard, but a wrong command line fails at once.
    path = (ledger or default_ledger()).expanduser()  # a client starts this without a shell
    inputs.day()
    read_bytes(path, "ledger")
    for table in inputs.tables().values():
        read_bytes(table, "table")
    try:
        from beanchain.serving.server import serve
    except ImportError as error:
        raise Problem(f"The MCP SDK is too old or damaged: {error}.", _INSTALL) from error
    from beanchain.serving.session import Session

    if streams.is_interactive():
        streams.tell("Waiting for an MCP client on standard input. Ctrl-D ends it.", "dim")
    session = Session(lambda: inputs.open(path, **planning.flags()), planning.ask, inputs.day)
    asks_a_model = bool(settings.model) and planning.planner != "builtin"
    serve(session, *_take_standard_streams(), exits.as_problem, asks_a_model)
    return exits.ANSWERED


def _take_standard_streams() -> tuple[TextIO, TextIO]:
    """From now until the process ends, whatever else reads gets nothing, and prints to stderr."""
    nothing = os.open(os.devnull, os.O_RDWR)
    incoming = os.fdopen(os.dup(0), encoding="utf-8", errors="replace", closefd=False)
    outgoing = os.fdopen(os.dup(1), "w", encoding="utf-8", newline="\n", closefd=False)
    os.dup2(nothing, 0)
    os.dup2(2 if sys.stderr else nothing, 1)
    return incoming, outgoing
