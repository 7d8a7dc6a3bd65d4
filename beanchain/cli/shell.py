import sys
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from beanchain.cli import exits, files, streams
from beanchain.cli.choosing import Person
from beanchain.cli.declaring import Option
from beanchain.cli.inputs import Inputs, LedgerArgument
from beanchain.cli.interrupts import stop_on_ctrl_c
from beanchain.cli.output import FormatOption, Output, QuietOption, RowsOption, SqlOption
from beanchain.cli.planning import Planning
from beanchain.cli.protecting import Protected
from beanchain.render.lines import prose

if TYPE_CHECKING:
    from beanchain.chain import Trail
    from beanchain.shell.commands import Commands
    from beanchain.shell.session import Session
    from beanchain.workspace import Workspace

_BARE_COMMANDS = ("help", "quit", "exit")


def shell(
    inputs: Inputs,
    planning: Planning,
    ledger: LedgerArgument = None,
    format: FormatOption = None,
    quiet: QuietOption = False,
    rows: RowsOption = Output.rows,
    sql: SqlOption = False,
    no_history: Annotated[
        bool, Option("--no-history", help="Neither read nor write the file of past questions.")
    ] = False,
) -> int:
    """Ask one question after another, and follow them up.

    The ledger is loaded once, and again when it is edited. Type .help for the commands.

    Examples:
      beanchain shell main.beancount
      printf 'expenses last month\\nby category\\n' | beanchain shell -q
    """
    from beanchain.shell.commands import Commands
    from beanchain.shell.session import Session

    output = Output(format, None, quiet, rows, sql)

    def open_workspace() -> "Workspace":
        workspace = inputs.open(ledger, **planning.flags())
        output.prepare(workspace)
        return workspace

    session = Session(open_workspace, planning.ask, inputs.day)
    commands = Commands(session, output.view)
    if not streams.is_interactive():
        return _converse(_piped(), session, commands, output, interactive=False)
    _converse(_typed(session, commands, not no_history), session, commands, output, True)
    return exits.ANSWERED


def _piped() -> Iterator[str]:
    return map(streams.decoded, sys.stdin.buffer if sys.stdin else ())


def _typed(session: "Session", commands: "Commands", keep_history: bool) -> Iterator[str]:
    from beanchain.overview import summary_of
    from beanchain.shell.prompt import line_editor

    colour = streams.screen_of(sys.stdout).colour
    editor = line_editor(session, commands.names, keep_history, colour)
    streams.tell(f"{summary_of(session.workspace)}. Ask a question, or type .help", "dim")
    while True:
        try:
            streams.write("\n")
            yield editor.prompt()
        except KeyboardInterrupt:
            continue
        except EOFError:
            return


def _converse(
    lines: Iterator[str],
    session: "Session",
    commands: "Commands",
    output: Output,
    interactive: bool,
) -> int:
    """Returns the first exit code that is not 0, for a script's sake."""
    first = exits.ANSWERED
    for text in (line.strip() for pasted in lines for line in pasted.splitlines() if line.strip()):
        try:
            code = _respond(text, session, commands, output)
        except KeyboardInterrupt:
            if not interactive:
                raise
            streams.tell("\nStopped.", "dim")
            continue
        except Exception as error:
            streams.complain(problem := exits.as_problem(error))
            code = exits.code_of(problem)
        if code is None:
            break
        first = first or code
    return first


def _respond(text: str, session: "Session", commands: "Commands", output: Output) -> int | None:
    """The line's exit code, or None to leave."""
    from beanchain.chain import Trail
    from beanchain.shell.commands import ChainFile, File, Leave

    text = f".{text.lower()}" if text.lower() in _BARE_COMMANDS else text
    if text not in (".quit", ".exit", ".help") and session.refresh():
        streams.tell("The files have changed, and were read again.", "dim")
    stop_on_ctrl_c(session.workspace.database.interrupt)
    match commands.obey(text) if text.startswith(".") else _ask(text, session):
        case Leave():
            return None
        case Trail() as trail:
            trail = output.audited(session.workspace, trail)
            return replace(output, quiet=commands.quiet).emit(trail)
        case ChainFile(path):
            from beanchain.saved_chains import save_chain

            Protected.of_workspace(session.workspace).refuse(path)
            save_chain(session.current(), path)
            streams.show(prose(f"Saved. Run it with: beanchain run {path}"))
        case File(path, pieces):
            Protected.of_workspace(session.workspace).refuse(path)
            files.write_whole(path, pieces)
            streams.tell(f"Wrote {path}.")
        case lines:
            streams.show(lines)
    return exits.ANSWERED


def _ask(text: str, session: "Session") -> "Trail":
    from beanchain.chain import Trail
    from beanchain.planners.builtin import Unclear

    try:
        question = session.in_full(text)
    except Unclear as unclear:
        declined = Trail("declined", text, "builtin", session.workspace.today)
        offered = replace(
            declined, reason=unclear.reason, hint=unclear.hint, suggestions=unclear.suggestions
        )
        person = Person(session.workspace) if streams.is_interactive() else None
        return session.keep(person.in_place_of(offered)) if person else offered
    if question != text:
        streams.tell(f"→ {question}", "cyan")
    return session.ask(question)
