"""The list of commands, and the running of one."""

from collections.abc import Sequence
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from beanchain import __version__
from beanchain.cli import exits, streams
from beanchain.cli.declaring import PLAIN, command_from
from beanchain.errors import Misuse

# Each is the function of that name in the module of that name, which is imported only when used.
COMMANDS = (
    "ask",
    "run",
    "reconcile",
    "verify",
    "shell",
    "mcp",
    "schema",
    "export",
    "eval",
    "cache",
)

_EPILOG = """Example:
  beanchain ask main.beancount "what did I spend on food last month?"

The ledger defaults to $BEANCOUNT_FILE, then ./main.beancount or ./main.bean.
Exit codes: 0 answered, 1 failed, 2 wrong usage, 3 declined, 4 needs attention.
For a command's options and examples: beanchain COMMAND --help"""


class _Commands(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name in COMMANDS:
            module = import_module(f"beanchain.cli.{cmd_name}")
            return command_from(cmd_name, getattr(module, cmd_name))
        if ctx.resilient_parsing:  # a shell is asking for completions
            return None
        raise _unknown_command(cmd_name)

    def format_epilog(self, ctx: Any, formatter: Any) -> None:
        formatter.write(f"\n{_EPILOG}\n")


def _unknown_command(name: str) -> Misuse:
    from difflib import get_close_matches

    if near := get_close_matches(name, COMMANDS, 1):
        hint = f'Did you mean "{near[0]}"?'
    elif " " in name or "." in name:
        hint = 'To ask a question: beanchain ask [LEDGER] "QUESTION"'
    else:
        hint = f"The commands are: {', '.join(COMMANDS)}."
    return Misuse(f'There is no command "{name}".', hint)


def _show_version(wanted: bool) -> None:
    if wanted:
        streams.write(f"beanchain {__version__}\n")
        raise typer.Exit


app = typer.Typer(cls=_Commands, **PLAIN)


@app.callback(invoke_without_command=True)
def _beanchain(
    context: typer.Context,
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Ask a Beancount ledger a question in plain language, and see every step of the answer."""
    if context.invoked_subcommand is None:
        streams.write(context.get_help() + "\n")
        raise typer.Exit(exits.MISUSED)


def run(arguments: Sequence[str]) -> int:
    """Run one command line and return its exit code. Whatever goes wrong is one line."""
    streams.prepare()
    try:
        # Calling the Typer itself would also replace sys.excepthook.
        program = typer.main.get_command(app)
        return int(program.main(list(arguments), "beanchain", standalone_mode=False) or 0)
    except typer.Abort:
        return exits.INTERRUPTED
    except Exception as error:
        problem = _misuse(error) or exits.as_problem(error)
        streams.complain(problem)
        return exits.code_of(problem)


def _misuse(error: Exception) -> Misuse | None:
    """Typer's own complaint about the command line, if it is one."""
    if not isinstance(error, typer.TyperException):
        return None
    message = " ".join(error.format_message().split())
    ending = "" if message.endswith((".", "?", "?)")) else "."
    command = context.command_path if (context := getattr(error, "ctx", None)) else "beanchain"
    return Misuse(message + ending, f"See: {command} --help")
