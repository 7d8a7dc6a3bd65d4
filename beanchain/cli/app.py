"""The list of commands, and the running of one."""

from collections.abc import Sequence
from importlib import import_module

import click

from beanchain import __version__
from beanchain.cli import exits, streams
from beanchain.cli.declaring import Command, command_from
from beanchain.errors import Misuse

# Each is the function of that name in the module of that name, which is imported only when used.
COMMANDS = (
    "ask",
    "run",
    "reconcile",
    "verify",
    "shell",
    "schema",
    "export",
    "cache",
    "completion",
)

_ABOUT = "Ask a Beancount ledger a question in plain language, and see every step of the answer."
_EPILOG = """Example:
  beanchain ask main.beancount "what did I spend on food last month?"

The ledger defaults to $BEANCOUNT_FILE, then ./main.beancount or ./main.bean.
Exit codes: 0 answered, 1 failed, 2 wrong usage, 3 declined, 4 needs attention.
For a command's options and examples: beanchain COMMAND --help"""


class _Commands(Command, click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in COMMANDS:
            module = import_module(f"beanchain.cli.{cmd_name}")
            return command_from(cmd_name, getattr(module, cmd_name))
        if ctx.resilient_parsing:  # a shell is asking for completions
            return None
        raise _unknown_command(cmd_name)


def _unknown_command(name: str) -> Misuse:
    from difflib import get_close_matches

    if near := get_close_matches(name, COMMANDS, 1):
        hint = f'Did you mean "{near[0]}"?'
    elif " " in name or "." in name:
        hint = 'To ask a question: beanchain ask [LEDGER] "QUESTION"'
    else:
        hint = f"The commands are: {', '.join(COMMANDS)}."
    return Misuse(f'There is no command "{name}".', hint)


@click.group(
    cls=_Commands,
    help=_ABOUT,
    epilog=_EPILOG,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, message="beanchain %(version)s")
def program() -> None:
    pass


def run(arguments: Sequence[str]) -> int:
    """Run one command line and return its exit code. Whatever goes wrong is one line."""
    streams.prepare()
    try:
        return int(program.main(list(arguments), prog_name="beanchain", standalone_mode=False))
    except click.Abort:
        return exits.INTERRUPTED
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return exits.MISUSED
    except Exception as error:
        problem = _misuse(error) if isinstance(error, click.UsageError) else exits.as_problem(error)
        streams.complain(problem)
        return exits.code_of(problem)


def _misuse(error: click.UsageError) -> Misuse:
    message = " ".join(error.format_message().split())
    ending = "" if message.endswith((".", "?", "?)")) else "."
    command = error.ctx.command_path if error.ctx else "beanchain"
    return Misuse(message + ending, f"See: {command} --help")
