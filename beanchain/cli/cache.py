from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from beanchain.cli import exits, streams
from beanchain.cli.declaring import Argument
from beanchain.errors import Problem

if TYPE_CHECKING:
    from beanchain.ledger.cache import Slot


def cache(
    action: Annotated[Literal["show", "clear"], Argument(metavar="ACTION")] = "show",
) -> int:
    """Show the ledgers that are kept ready for the next question, or clear them all.

    Clearing is always safe. To keep nothing, use --no-cache or set BEANCHAIN_CACHE=false.

    Examples:
      beanchain cache
      beanchain cache clear
    """
    from beanchain.ledger.cache import cache_folder, slots
    from beanchain.render.lines import visible

    folder = cache_folder()
    if folder is None:
        lines = ["There is no home folder, so nothing is cached. Set BEANCHAIN_CACHE_DIR."]
    else:
        lines = (_clear if action == "clear" else _show)(folder, slots())
    streams.write("".join(f"{visible(line)}\n" for line in lines))
    return exits.ANSWERED


def _show(folder: Path, slots: "list[Slot]") -> list[str]:
    from beanchain.settings import load_settings

    settings = load_settings()
    lines = [f"{_summary(slots)} of at most {settings.cache_mib:,} MiB, in {folder}"]
    if not settings.cache:
        lines.append("The cache is turned off.")
    for slot in slots:
        used = slot.last_used()
        when = f"{datetime.fromtimestamp(used):%Y-%m-%d %H:%M}" if used else "unfinished"
        lines.append(f"  {when:16}  {_mib(slot.size()):>11}  {slot.ledger() or ''}".rstrip())
    return lines


def _clear(folder: Path, slots: "list[Slot]") -> list[str]:
    summary = _summary(slots)
    try:
        for slot in slots:
            slot.remove()
    except OSError as error:
        raise Problem(f"Cannot clear {folder}: {error.strerror}.", "Check who owns it.") from error
    return [f"Cleared {summary}."]


def _summary(slots: "list[Slot]") -> str:
    count = f"{len(slots):,} ledger{'' if len(slots) == 1 else 's'}"
    return f"{count}, {_mib(sum(slot.size() for slot in slots))}"


def _mib(size: int) -> str:
    return f"{size / 2**20:,.1f} MiB"
