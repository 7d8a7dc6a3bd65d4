"""Asking a person at a terminal what a name means, or which suggestion to ask."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from beanchain.cli import streams
from beanchain.errors import Problem

if TYPE_CHECKING:
    from beanchain.chain import Trail
    from beanchain.workspace import Workspace


class Person:
    """The one at the terminal. For one question, they are offered a choice only once."""

    def __init__(self, workspace: "Workspace") -> None:
        self._workspace, self._has_refused = workspace, False

    def choose(self, words: str, options: Sequence[str]) -> int | None:
        picked = _pick(f'Which does "{words}" mean?', options)
        self._has_refused = picked is None
        if picked is not None and _is_a_name(options[picked], self._workspace):
            _offer_to_remember(words, options[picked], self._workspace)
        return picked

    def in_place_of(self, trail: "Trail") -> "Trail":
        """The answer to the suggestion that they pick; else the trail as it is."""
        from beanchain.planners import choice

        if self._has_refused or not trail.suggestions:
            return trail
        picked = _pick(f"{trail.reason} Ask one of these?", trail.suggestions, one_key=True)
        if picked is None:
            return trail
        return choice.ask(self._workspace, trail.suggestions[picked], "builtin")


def _pick(question: str, options: Sequence[str], one_key: bool = False) -> int | None:
    streams.tell(question, "bold")
    for number, option in enumerate(options, 1):
        streams.tell(f"  {number}  {option}")
    while reply := streams.reply_to(f"1 to {len(options)}, or Enter for none: ", one_key):
        if reply in map(str, range(1, len(options) + 1)):
            return int(reply) - 1
    return None


def _is_a_name(option: str, workspace: "Workspace") -> bool:
    """An alias can stand for one account, tag or payee."""
    catalog = workspace.catalog
    return (
        any(f"{account.name}:".startswith(f"{option}:") for account in catalog.accounts)
        or option in (f"#{tag}" for tag in catalog.tags)
        or option in (merchant.name for merchant in catalog.books.merchants)
    )


def _offer_to_remember(words: str, name: str, workspace: "Workspace") -> None:
    from beanchain.settings import remember_alias

    if streams.reply_to("Remember that in your settings? [y/N] ").lower() not in ("y", "yes"):
        return
    try:
        path = remember_alias(words.lower(), name)
    except Problem as problem:
        streams.warn(str(problem))
    else:
        workspace.settings.aliases[words.lower()] = name  # for the rest of a shell
        streams.tell(f'Added "{words.lower()}" to the aliases in {path}.', "dim")
