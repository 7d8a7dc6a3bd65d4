"""The line editor, and the history that it keeps."""

import contextlib
from collections.abc import Iterable

from platformdirs import user_state_path
from prompt_toolkit import PromptSession
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.output import ColorDepth

from beanchain.shell.completion import Names
from beanchain.shell.session import Session


class _History(FileHistory):
    def store_string(self, string: str) -> None:
        with contextlib.suppress(OSError, UnicodeError):  # a full disk must not end the shell
            super().store_string(string)


def line_editor(
    session: Session, commands: Iterable[str], keep_history: bool, colour: bool
) -> PromptSession[str]:
    return PromptSession(
        [("bold", "beanchain> ")],
        history=_history() if keep_history else InMemoryHistory(),
        completer=Names(session, commands),
        complete_while_typing=False,
        reserve_space_for_menu=5,
        color_depth=None if colour else ColorDepth.MONOCHROME,
    )


def _history() -> History:
    """Questions name payees and sums, so the file is its owner's alone."""
    try:
        path = user_state_path("beanchain") / "history"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
    except (OSError, RuntimeError, KeyError):  # no home folder, or one that cannot be written to
        return InMemoryHistory()
    return _History(path)
