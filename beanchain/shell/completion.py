"""Tab completion of commands, columns, files, accounts, payees and tags."""

import re
from collections.abc import Iterable, Iterator

from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document

from beanchain.ledger.catalog import Catalog
from beanchain.ops import OPERATIONS
from beanchain.shell.session import Session

_MOST_WORDS = 6  # in a payee's name, as far as it has been typed
_TAKE_FILES = (".save", ".write")


class Names(Completer):
    def __init__(self, session: Session, commands: Iterable[str]) -> None:
        self._session = session
        self._commands = [f".{name}" for name in commands]

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        typed = document.text_before_cursor.lstrip()
        command, space, rest = typed.partition(" ")
        if command.startswith(".") and not space:
            yield from _starting(command, self._commands, "")
        elif command in _TAKE_FILES:
            yield from PathCompleter(expanduser=True).get_completions(Document(rest), event)
        elif command[1:] in OPERATIONS and command[0] == "." and not typed.count("'") % 2:
            yield from _starting(re.split(r"\W", typed)[-1], self._columns(), "column")
        else:
            yield from _names(
                re.split("[\"]|(?<!\\w)'", typed)[-1], self._session.workspace.catalog
            )

    def _columns(self) -> list[str]:
        trail, workspace = self._session.trail, self._session.workspace
        if trail and trail.steps:
            return trail.steps[-1].table.names
        return workspace.database.table(workspace.scope().start).names


def _names(typed: str, catalog: Catalog) -> Iterator[Completion]:
    starts = [word.start() for word in re.finditer(r"\S+", typed)][-_MOST_WORDS:]
    payees = [payee.name for payee in catalog.payees]
    for start in starts[:-1]:  # a name of several words, the longest stretch first
        if found := list(_starting(typed[start:], payees, "payee")):
            yield from found
            return
    word = typed[starts[-1] :] if starts else ""
    if word.startswith(("#", ":")):
        yield from _starting(word, [f"{word[0]}{tag}" for tag in catalog.tags], "tag")
    elif word:
        for account in _accounts(catalog):
            # From the start of any part, and no further than the part that is being typed.
            if re.search(rf"(?i)(^|:){re.escape(word)}[^:]*$", account):
                yield Completion(account, -len(word), display_meta="account")
        yield from _starting(word, payees, "payee")
        yield from _starting(word, catalog.tags, "tag")


def _accounts(catalog: Catalog) -> list[str]:
    """Parents too, though they may never have been opened."""
    parts = [account.name.split(":") for account in catalog.accounts]
    return sorted({":".join(each[: depth + 1]) for each in parts for depth in range(len(each))})


def _starting(typed: str, names: Iterable[str], kind: str) -> Iterator[Completion]:
    for name in names:
        if name.casefold().startswith(typed.casefold()) and name.isprintable():
            yield Completion(name, -len(typed), display_meta=kind)
