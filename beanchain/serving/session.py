"""What the server keeps between calls: the open ledger, and how each recent result was made."""

import contextlib
import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date

from beanchain import limits
from beanchain.chain import Finish, Trail
from beanchain.errors import Problem
from beanchain.ops import Operation
from beanchain.planners.replay import Replay
from beanchain.store.engine import duckdb
from beanchain.workspace import Workspace

_AGAIN = "Repeat the call that made it, and use the new result_id."


@dataclass(frozen=True)
class _Kept:
    trail: Trail  # without its answer, which may be large
    edition: int


class Session:
    def __init__(
        self,
        open_workspace: Callable[[], Workspace],
        ask: Callable[[Workspace, str], Trail],
        today: Callable[[], date],
    ) -> None:
        self._open, self.ask, self._today = open_workspace, ask, today
        self._workspace: Workspace | None = None
        self._closed = False
        self._edition = 0  # goes up whenever the files or the day change
        self._kept: dict[str, _Kept] = {}

    def refreshed(self) -> Workspace:
        """The files as they are now. If they cannot be read, the old tables are not used."""
        workspace = self._workspace
        if workspace and (workspace.changed() or workspace.today != self._today()):
            self._edition += 1
            self.close()
        if workspace is None or self._closed:
            workspace = self._workspace = self._open()
            workspace.preview_rows, self._closed = 0, False
        return workspace

    def interrupt(self) -> None:
        """Stop the running statement; safe from another thread."""
        if self._workspace:
            with contextlib.suppress(duckdb.Error):  # it may just have been closed
                self._workspace.database.interrupt()

    def close(self) -> None:
        """The next call opens the files again, and so meets no half-made table."""
        if self._workspace:
            self._workspace.database.close()
        self._closed = True

    def keep(self, trail: Trail) -> str:
        """Ids are random, so that one from before a restart cannot name another result."""
        result_id = secrets.token_hex(4)
        self._kept[result_id] = _Kept(replace(trail, answer=None, exhibits=()), self._edition)
        if len(self._kept) > limits.KEPT_RESULTS:
            del self._kept[next(iter(self._kept))]
        return result_id

    def rerun(self, result_id: str, more: Sequence[Operation] = ()) -> tuple[Workspace, Trail]:
        """An earlier result, with any further steps. Its tables are left in the database."""
        workspace = self.refreshed()
        earlier = self._earlier(result_id)
        for given in earlier.given:  # another question may have made a table of that name since
            workspace.database.drop(given.name)
            workspace.database.create(given.name, given.columns, given.rows)
        operations = [*(step.operation for step in earlier.steps), *more]
        if more:  # the query and its verdict belong to the steps that were planned for it
            question, planner = "", Replay(operations, Finish(earlier.reading), "assistant")
        else:
            finish = Finish(
                earlier.reading, None, earlier.claim, earlier.zero_if_empty, earlier.query
            )
            question, planner = earlier.question, Replay(operations, finish, earlier.planner)
        trail = workspace.run(question, planner, earlier.parameters)
        return workspace, replace(
            trail,
            assumptions=tuple(dict.fromkeys([*earlier.assumptions, *trail.assumptions])),
            warnings=tuple(dict.fromkeys([*earlier.warnings, *trail.warnings])),
        )

    def _earlier(self, result_id: str) -> Trail:
        if (kept := self._kept.get(result_id)) is None:
            reason = f'"{result_id}" is not among the last {limits.KEPT_RESULTS} results.'
            raise Problem(reason, _AGAIN)
        if kept.edition != self._edition:
            raise Problem(f'The files or the date have changed since "{result_id}".', _AGAIN)
        return kept.trail
