"""The one kind of error that users and models are shown."""

from collections.abc import Iterable


class Problem(Exception):
    """Something failed: the reason names the cause, and the hint names the next step."""

    def __init__(self, reason: str, hint: str = "") -> None:
        super().__init__(reason, hint)
        self.reason = reason
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.reason} {self.hint}".strip()


class Declined(Problem):
    """Nothing is broken, but any figure would be a guess."""


class Misuse(Problem):
    """The command line itself is wrong."""


def nearest(wanted: str, known: Iterable[str], limit: int = 3) -> list[str]:
    """The known names most like the wanted one, best first, for a hint."""
    from rapidfuzz import fuzz, process, utils

    found = process.extract(
        wanted, list(known), scorer=fuzz.WRatio, processor=utils.default_process, limit=limit
    )
    return [name for name, _, _ in found]
