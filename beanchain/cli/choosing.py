"""Asking a person at a terminal what a name means, and offering to remember the answer."""

import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from beanchain.cli import streams
from beanchain.errors import Problem

if TYPE_CHECKING:
    from beanchain.workspace import Workspace


def chooser_for(workspace: "Workspace") -> Callable[[str, Sequence[str]], int | None]:
    def choose(words: str, options: Sequence[str]) -> int | None:
        picked = _pick(f'Which does "{words}" mean?', options)
        if picked is not None and _is_a_name(options[picked], workspace):
            _offer_to_remember(words, options[picked], workspace)
        return picked

    return choose


def _pick(question: str, options: Sequence[str]) -> int | None:
    streams.tell(question, "bold")
    for number, option in enumerate(options, 1):
        streams.tell(f"  {number}  {option}")
    while reply := _reply(f"1 to {len(options)}, or Enter for none: "):
        if reply in map(str, range(1, len(options) + 1)):
            return int(reply) - 1
    return None


def _reply(prompt: str) -> str:
    print(prompt, end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip()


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

    if _reply("Remember that in your settings? [y/N] ").lower() not in ("y", "yes"):
        return
    try:
        path = remember_alias(words.lower(), name)
    except Problem as problem:
        streams.warn(str(problem))
    else:
        workspace.settings.aliases[words.lower()] = name  # for the rest of a shell
        streams.tell(f'Added "{words.lower()}" to the aliases in {path}.', "dim")
