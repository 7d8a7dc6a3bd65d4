from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from beanchain.cli import exits
from beanchain.cli.declaring import Argument, Option
from beanchain.cli.failing import failure_reported
from beanchain.cli.files import LEDGER_SUFFIXES, TABLE_SUFFIXES
from beanchain.cli.inputs import Inputs, pairs
from beanchain.cli.output import Output, WhyOption
from beanchain.errors import Misuse
from beanchain.render import FOR_PEOPLE

if TYPE_CHECKING:
    from beanchain.chain import Trail
    from beanchain.saved_chains import SavedChain


def run(
    output: Output,
    inputs: Inputs,
    words: Annotated[list[str] | None, Argument("[LEDGER] CHAIN...")] = None,
    values: Annotated[
        list[str] | None,
        Option("--set", metavar="NAME=VALUE", help="Give a parameter another value. Repeatable."),
    ] = None,
    only_alerts: Annotated[
        bool, Option("--only-alerts", help="Print nothing unless an alert fires or a chain fails.")
    ] = False,
    why: WhyOption = None,
    list_chains: Annotated[bool, Option("--list", help="List the ready-made chains.")] = False,
    show: Annotated[
        bool, Option("--show", help="Print the chain's file, to copy and change, and run nothing.")
    ] = False,
) -> int:
    """Run saved or ready-made chains, with no planner.

    Examples:
      beanchain run main.beancount groceries.toml --set period="last year"
      beanchain run main.beancount income-statement net-worth -o report.html
    """
    if list_chains:
        if output.path:
            inputs.protected(Path(words[0]) if words else None).refuse(output.path)
        return output.emit(_ready_made(inputs))
    ledger, names = _ledger_and_chains(words or [])
    if len(names) > 1 and (show or why is not None):
        raise Misuse(f"{'--show' if show else '--why'} takes one chain.", "Name only one.")
    if show:
        return _show(names[0], output, inputs, ledger)
    with failure_reported(output, inputs, ledger, map(Path, names)):
        trails = _run_all(names, pairs("--set", "VALUE", values), why, output, inputs, ledger)
    if only_alerts:
        trails = [trail for trail in trails if trail.attention or trail.status != "answered"]
        if not any(trail.answer for trail in trails):
            output.clear()  # of an alert that no longer fires
    return output.emit(*trails) if trails else exits.ANSWERED


def _run_all(
    names: list[str],
    values: dict[str, str],
    why: int | None,
    output: Output,
    inputs: Inputs,
    ledger: Path | None,
) -> list["Trail"]:
    from beanchain import saved_chains
    from beanchain.saved_chains.finding import chain_path

    chains = [saved_chains.find_chain(name) for name in names]
    given = saved_chains.settle_parameters(chains, values)
    workspace = inputs.open(ledger)
    output.prepare(workspace, also_read=map(chain_path, names))
    trails = []
    for chain, parameters in zip(chains, given, strict=True):
        chain = _under_flags(chain, inputs)
        dated = saved_chains.on_its_calendar(workspace, chain)
        trail = saved_chains.run_saved(dated, chain, parameters, output.chosen_format in FOR_PEOPLE)
        trails.append(output.audited(dated, trail, why))
    return trails


def _show(name: str, output: Output, inputs: Inputs, ledger: Path | None) -> int:
    from beanchain.decoding import read_text
    from beanchain.saved_chains.finding import chain_path, find_chain

    find_chain(name)  # fails for a file that is no chain
    path = chain_path(name)
    if output.path:
        inputs.protected(ledger).with_files([path]).refuse(output.path)
    output.deliver([read_text(path, "chain").text])
    return exits.ANSWERED


def _under_flags(chain: "SavedChain", inputs: Inputs) -> "SavedChain":
    """Without what the file says of dates, where a flag says it instead."""
    if inputs.fiscal_year_start:
        chain = replace(chain, fiscal_year_start=None)
    return replace(chain, date_order=None) if inputs.date_order else chain


def _ledger_and_chains(words: list[str]) -> tuple[Path | None, list[str]]:
    """A ledger is known by its extension; or it is a file, before a chain, that is no TOML."""
    first = Path(words[0]) if words else Path()
    named = first.suffix.lower() in (*LEDGER_SUFFIXES, *TABLE_SUFFIXES, ".gpg", ".asc")
    if named or (len(words) > 1 and first.is_file() and first.suffix.lower() != ".toml"):
        ledger, names = first, words[1:]
    else:
        ledger, names = None, words
    if not names:
        hint = "Name a file or a ready-made chain. See those with: beanchain run --list"
        raise Misuse("The CHAIN is missing.", hint)
    return ledger, names


def _ready_made(inputs: Inputs) -> "Trail":
    from beanchain import saved_chains
    from beanchain.chain import Answer, Trail
    from beanchain.store import Column

    chains = saved_chains.ready_made_chains().values()
    columns = (Column("chain", "text"), Column("shows", "text"), Column("parameters", "list"))
    rows = tuple((chain.name, chain.question, list(chain.parameters)) for chain in chains)
    answer = Answer(f"{len(rows)} chains", columns, rows)
    return Trail("answered", "", "none", inputs.day(), "Ready-made chains", answer=answer)
