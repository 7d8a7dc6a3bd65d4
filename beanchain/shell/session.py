"""What the shell remembers: the open ledger, the last question, and the chain as it stands."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date

from beanchain.chain import Finish, Trail
from beanchain.errors import Misuse
from beanchain.ops import Operation
from beanchain.planners.replay import Replay
from beanchain.workspace import Workspace


class Session:
    """A question that is declined, fails or is interrupted leaves the chain as it was."""

    def __init__(
        self,
        open_workspace: Callable[[], Workspace],
        answer: Callable[[Workspace, str], Trail],
        today: Callable[[], date],
    ) -> None:
        self._open, self._answer, self._today = open_workspace, answer, today
        self.workspace = open_workspace()
        self.question = ""
        self.trail: Trail | None = None
        self._asked: Trail | None = None  # the trail before any change by hand

    def refresh(self) -> bool:
        """Open the files again if any has changed, and say whether one had."""
        self.workspace.today = self._today()
        if not self.workspace.changed():
            return False
        old, self.workspace = self.workspace, self._open()
        old.database.close()
        return True

    def in_full(self, text: str) -> str:
        """The question that the text asks: itself, or the last one as it changes it.

        Raises `Unclear` for a follow-up that has no one reading.
        """
        from beanchain.planners.builtin import follow_up

        return (self._asked and follow_up(self._asked.query, text, self.workspace)) or text

    def ask(self, question: str) -> Trail:
        return self.keep(self._answer(self.workspace, question))

    def keep(self, trail: Trail) -> Trail:
        """Make it the last question, if it was answered."""
        if trail.status == "answered":
            self.question, self.trail, self._asked = trail.question, trail, trail
        return trail

    def forget(self) -> None:
        self.question, self.trail, self._asked = "", None, None

    def current(self) -> Trail:
        if self.trail is None:
            raise Misuse("There is no chain yet.", "Ask a question first.")
        return self.trail

    def rerun(self) -> Trail:
        """The chain on the ledger as it is now, with its tables left in the database."""
        return self._run(_operations(self.current()))

    def apply(self, operation: Operation) -> Trail:
        return self._run([*_operations(self.trail), operation])

    def undo(self) -> Trail | None:
        if operations := _operations(self.current())[:-1]:
            return self._run(operations)
        self.forget()
        return None

    def _run(self, operations: Sequence[Operation]) -> Trail:
        asked = self._asked
        if asked and list(operations) == _operations(asked):
            finish = Finish(asked.reading, None, asked.claim, asked.zero_if_empty, asked.query)
            trail = self.workspace.run(asked.question, Replay(operations, finish, asked.planner))
        else:
            # The question and its verdict belong to the chain that was planned for it.
            finish = Finish(_reading(operations, asked))
            trail = self.workspace.run("", Replay(operations, finish, "by hand"))
        if asked:
            notes = tuple(dict.fromkeys([*trail.assumptions, *asked.assumptions]))
            trail = replace(trail, assumptions=notes)
        if trail.status == "answered":
            self.trail = trail
        return trail


def _operations(trail: Trail | None) -> list[Operation]:
    return [step.operation for step in trail.steps] if trail else []


def _reading(operations: Sequence[Operation], asked: Trail | None) -> str:
    planned = _operations(asked)
    same = [ours == theirs for ours, theirs in zip(operations, planned, strict=False)]
    kept = [*same, False].index(False)
    added = len(operations) - kept
    by_hand = f"{added} step{'s' * (added > 1)} by hand"
    if asked is None or kept == 0:
        return by_hand
    start = f'"{asked.reading}"' + (f" as far as step {kept}" if kept < len(planned) else "")
    return f"{start}, then {by_hand}" if added else start
