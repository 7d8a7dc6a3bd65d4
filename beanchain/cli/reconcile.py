from contextlib import nullcontext, suppress
from dataclasses import dataclass, fields
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from beanchain.cli import streams
from beanchain.cli.declaring import Argument, Option
from beanchain.cli.failing import failure_reported
from beanchain.cli.files import LEDGER_SUFFIXES
from beanchain.cli.inputs import Inputs, default_ledger, ledger_and
from beanchain.cli.output import Output, exit_code, warn_all
from beanchain.errors import Misuse, Problem

if TYPE_CHECKING:
    from beanchain.reconcile import Reconciliation
    from beanchain.workspace import Workspace

Text = str | None


@dataclass(frozen=True)
class Overrides:
    """Each of these can also be kept as metadata on the account."""

    window: Annotated[
        Text,
        Option(metavar="DAYS", help="How far apart a line and its posting may be. Default: 3."),
    ] = None
    signs: Annotated[
        Text,
        Option(metavar="normal|reversed", help="reversed: the file counts spending as positive."),
    ] = None
    date_order: Annotated[
        Text, Option(metavar="dmy|mdy|ymd", help="The order of day, month and year in the file.")
    ] = None
    decimal_mark: Annotated[
        Text, Option(metavar="point|comma", help="What stands before the cents in the file.")
    ] = None
    column: Annotated[
        list[str] | None,
        Option(
            metavar="ROLE=HEADING",
            help="Name or number a column: date, amount, debit, credit, direction, balance, "
            "currency, payee, description or check. Repeatable.",
        ),
    ] = None
    direction: Annotated[
        list[str] | None,
        Option(
            metavar="MARK=in|out|skip",
            help="What a mark beside an amount without a sign means, such as K=in. Repeatable.",
        ),
    ] = None
    separator: Annotated[
        Text, Option(metavar="CHAR", help="Between cells: a character, or tab.")
    ] = None
    encoding: Annotated[Text, Option(metavar="NAME", help="The file's, such as cp1250.")] = None
    currency: Annotated[Text, Option(metavar="CODE", help="The currency to reconcile.")] = None
    bank_account: Annotated[
        Text,
        Option(metavar="DIGITS", help="Of several accounts in the file, the one that ends so."),
    ] = None
    sheet: Annotated[
        Text, Option(metavar="NAME", help="Of a workbook's sheets, the one to read.")
    ] = None

    def given(self) -> dict[str, str]:
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        values["columns"] = ";".join(values.pop("column") or ()) or None
        values["directions"] = ";".join(values.pop("direction") or ()) or None
        return {name: value for name, value in values.items() if value is not None}


@dataclass(frozen=True)
class Report(Output):
    """As text, the steps come without their tables, which would push the findings out of sight."""

    rows: Annotated[
        str,
        Option(
            metavar="N|all",
            help="How many rows of each step to show; all also lists the matched lines. "
            "auto: none as text, else 3.",
        ),
    ] = "auto"

    def __post_init__(self) -> None:
        if self.rows == "auto":
            object.__setattr__(self, "rows", "0" if self.chosen_format == "text" else Output.rows)
        super().__post_init__()


def reconcile(
    output: Report,
    overrides: Overrides,
    account: Annotated[
        str, Option(metavar="ACCOUNT", help="The ledger's account that the statement is for.")
    ],
    words: Annotated[list[str] | None, Argument(metavar="[LEDGER] STATEMENT")] = None,
    entries: Annotated[
        bool,
        Option("--entries", help="Print Beancount entries for the lines that the ledger lacks."),
    ] = False,
    start: Annotated[
        Text, Option("--from", metavar="DATE", help="The period's first day, if not the file's.")
    ] = None,
    end: Annotated[
        Text, Option("--to", metavar="DATE", help="The period's last day, if not the file's.")
    ] = None,
    today: Annotated[Text, Option(metavar="DATE", help="The day that the report is dated.")] = None,
    no_cache: Annotated[
        bool, Option("--no-cache", help="Load the ledger afresh, and keep no copy on disk.")
    ] = False,
) -> int:
    """Check a bank statement against the ledger.

    It may be CSV, a spreadsheet, OFX, QIF, camt, MT940, or an importer's Beancount output.
    Exits with 0 when they agree and with 4 when they don't. The ledger is never written to.

    Examples:
      beanchain reconcile main.beancount october.csv --account Assets:Checking
      beanchain reconcile october.csv --account Checking --entries -o missing.txt
    """
    from beanchain import reconcile as job

    ledger, statement = _ledger_and_statement(words or [])
    if entries and output.format not in (None, "text"):
        raise Misuse("--entries prints Beancount text, in no other format.", "Leave -f out.")
    options = job.Options(overrides.given(), _day("--from", start), _day("--to", end))
    inputs, path = Inputs(today=today, no_cache=no_cache), Path(statement)
    # A file of entries gets appended to the ledger, so it has no place for a failure.
    with nullcontext() if entries else failure_reported(output, inputs, ledger, [path]):
        workspace = inputs.open(ledger)
        output.prepare(workspace, [path], for_entries=entries)
        result = job.reconcile(workspace, job.pairing(workspace, path, account, options))
        if entries:
            return _emit_entries(output, workspace, result)
        trail = output.audited(workspace, result.trail)
    return output.emit(trail)


def _ledger_and_statement(words: list[str]) -> tuple[Path | None, str]:
    """A lone Beancount file is the statement, if there is a default ledger and it is another."""
    if len(words) == 1 and words[0].lower().endswith(LEDGER_SUFFIXES):
        with suppress(Problem, OSError):
            if not default_ledger().samefile(words[0]):
                return None, words[0]
    return ledger_and(words, "STATEMENT")


def _emit_entries(output: Output, workspace: "Workspace", result: "Reconciliation") -> int:
    """The entries alone go to the output, so that it can be appended to the ledger."""
    from beanchain.reconcile.entries import propose

    proposal = propose(workspace, result)
    output.deliver([proposal.text])
    warn_all(result.trail.warnings)
    for finding in result.findings:
        if finding.kind != "edge":
            streams.tell(finding.text + " No entry is proposed for it." * (finding.kind == "split"))
    for remark in proposal.remarks:
        streams.tell(remark)
    if not output.quiet:
        count = f"{proposal.count:,} {'entry' if proposal.count == 1 else 'entries'}"
        more = f" Commented out, each under its reason: {proposal.suspected:,}."
        said = f"Proposed {count}.{more if proposal.suspected else ''}"
        streams.tell(said if proposal.count or proposal.suspected else "The ledger lacks no line.")
    return exit_code([result.trail])


def _day(flag: str, text: str | None) -> date | None:
    try:
        return None if text is None else date.fromisoformat(text)
    except ValueError:
        hint = "Write it as year-month-day, such as 2025-10-31."
        raise Misuse(f'{flag} "{text}" is not a date.', hint) from None
