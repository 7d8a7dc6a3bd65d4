"""The options that say what to read and how, and the opening of it."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from beanchain.cli import streams
from beanchain.cli.declaring import Argument, Option
from beanchain.cli.files import LEDGER_SUFFIXES, TABLE_SUFFIXES
from beanchain.cli.interrupts import stop_on_ctrl_c
from beanchain.cli.protecting import Protected
from beanchain.errors import Misuse, Problem

if TYPE_CHECKING:
    from beanchain.settings import Settings
    from beanchain.workspace import Workspace

LedgerArgument = Annotated[Path | None, Argument("LEDGER")]


@dataclass(frozen=True)
class Inputs:
    today: Annotated[
        str | None, Option(metavar="DATE", help="Answer as on this day, written 2025-11-14.")
    ] = None
    table: Annotated[
        list[str] | None,
        Option(metavar="NAME=PATH", help="Add a CSV file or spreadsheet as a table. Repeatable."),
    ] = None
    fiscal_year_start: Annotated[
        str | None,
        Option(metavar="START", help="The fiscal year's first month or day: 4, april, or 04-06."),
    ] = None
    date_order: Annotated[
        Literal["mdy", "dmy"] | None, Option(help="How to read a date such as 3/8/2025.")
    ] = None
    no_cache: Annotated[
        bool, Option("--no-cache", help="Load the ledger afresh, and keep no copy on disk.")
    ] = False

    def day(self) -> date:
        try:
            return date.today() if self.today is None else date.fromisoformat(self.today)
        except ValueError:
            hint = "Write it as year-month-day, such as 2025-11-14."
            raise Misuse(f'--today "{self.today}" is not a date.', hint) from None

    def tables(self) -> dict[str, Path]:
        return {n: Path(p).expanduser() for n, p in pairs("--table", "PATH", self.table).items()}

    def settings(self, **flags: Any) -> "Settings":
        """The user's settings, under these options and any other flags that were given."""
        from msgspec.structs import replace

        from beanchain.settings import load_settings

        flags |= {
            "fiscal_year_start": _year_start(self.fiscal_year_start),
            "date_order": self.date_order,
            "cache": False if self.no_cache else None,
        }
        return replace(load_settings(), **{k: v for k, v in flags.items() if v is not None})

    def open(self, ledger: Path | None, **flags: Any) -> "Workspace":
        from beanchain.workspace import Workspace

        today, tables, settings = self.day(), self.tables(), self.settings(**flags)
        with streams.progress() as progress:
            workspace = Workspace.open(
                ledger or default_ledger(), settings, today, tables, progress
            )
        stop_on_ctrl_c(workspace.database.interrupt)
        return workspace

    def protected(self, ledger: Path | None) -> Protected:
        """The files that `open` would read, as far as they can be known where it is not called."""
        from beanchain.settings import Settings

        tables = Protected(tuple(self.tables().values()))
        try:
            settings = self.settings()
        except Problem:
            settings = Settings(cache=False)
        try:
            return tables.with_ledger(ledger or default_ledger(), settings)
        except Problem:  # there is no ledger
            return tables


def pairs(flag: str, what: str, given: Sequence[str] | None) -> dict[str, str]:
    """The values of a repeatable NAME=VALUE option."""
    found: dict[str, str] = {}
    for item in given or ():
        name, _, value = item.partition("=")
        if not name or not value:
            raise Misuse(f'{flag} "{item}" is not NAME={what}.', f"Write {flag} NAME={what}.")
        if name in found:
            raise Misuse(f'{flag} names "{name}" twice.', "Give it once.")
        found[name] = value
    return found


def default_ledger() -> Path:
    if named := os.environ.get("BEANCOUNT_FILE"):
        if not (path := Path(named).expanduser()).exists():
            reason = f"BEANCOUNT_FILE names {named}, and there is no such file."
            raise Problem(reason, "Mend the variable, or name the ledger after the command.")
        return path
    for path in (Path(f"main{suffix}") for suffix in LEDGER_SUFFIXES):
        if path.exists():
            return path
    raise Problem(
        "No ledger was named, and this folder has no main.beancount or main.bean.",
        "Name it after the command, or set BEANCOUNT_FILE.",
    )


def ledger_and(words: Sequence[str] | None, what: str) -> tuple[Path | None, str]:
    """Split the arguments `[LEDGER] WHAT`."""
    tables = TABLE_SUFFIXES if what == "QUESTION" else ()
    match words:
        case [only] if not only.lower().endswith((*LEDGER_SUFFIXES, *tables)):
            return None, only
        case [first, last] if last.endswith(LEDGER_SUFFIXES) and not first.endswith(
            LEDGER_SUFFIXES
        ):
            raise Misuse("The ledger comes first.", f"Give [LEDGER] {what}.")
        case [ledger, other] if " " in other or not ledger.isalpha() or Path(ledger).exists():
            return Path(ledger), other
        case None | [] | [_]:
            raise Misuse(f"The {what} is missing.", f"Give [LEDGER] {what}.")
    # Joining the words is not safe: the shell has by now dropped any #tag or $50 among them.
    raise Misuse("There are too many arguments.", f"Give [LEDGER] {what}; quote any with spaces.")


def _year_start(given: str | None) -> int | str | None:
    if given is None:
        return None
    from beanchain.periods import FiscalYear
    from beanchain.periods.names import MONTHS

    first, second = [*re.split(r"[ -]+", given.strip().lower(), maxsplit=1), "1"][:2]
    month, day = (second, first) if second in MONTHS else (first, second)
    month = str(MONTHS.get(month, month))
    if month.isdecimal() and day.isdecimal() and 0 < int(month) <= 12 and 0 < int(day) <= 28:
        return FiscalYear(int(month), int(day)).start
    hint = "Give a month from 1 to 12 or its name, or a day up to the 28th as MM-DD."
    raise Misuse(f'--fiscal-year-start "{given}" is not a month or a day.', hint)
