"""Chain-of-Table: the model chooses a move, writes its arguments, and mends what is sent back."""

from dataclasses import replace

from beanchain.chain import Chain, Check, Finish
from beanchain.errors import Problem
from beanchain.models import Unusable
from beanchain.ops import AddColumn, Operation
from beanchain.planners.model import ending, views
from beanchain.planners.model.briefing import operations_for
from beanchain.planners.model.drafts import Draft, read_draft
from beanchain.planners.model.finishing import Finisher
from beanchain.planners.model.keys import with_key_columns
from beanchain.planners.model.labelling import labelled
from beanchain.planners.model.moves import Back, Choice, Decline
from beanchain.planners.model.review import refuse_typed_figures
from beanchain.planners.model.session import Session
from beanchain.planners.model.setbacks import refusal
from beanchain.planners.model.voting import vote
from beanchain.store import Cell

_CALLS_KEPT_FROM_VOTES = 8  # enough for three more steps and an ending


class Stepping:
    def __init__(self, session: Session) -> None:
        self._session, self._finisher = session, Finisher(session)
        self._question, self._workspace = session.question, session.workspace
        self._pending: tuple[Draft, Check | None] | None = None  # with the loop, to be run
        # The rest of a move that takes several steps.
        self._queued: list[tuple[Draft, Check | None]] = []

    @property
    def cited(self) -> tuple[Cell, ...]:
        """After a run, the cells that the worded answer names."""
        return self._finisher.cited

    def next_move(self, chain: Chain) -> Operation | Finish:
        self._accept(chain)
        while (move := self._try_to_move(chain)) is None:
            pass
        return move

    def recover(self, problem: Problem) -> None:
        assert self._pending
        session, (draft, _), self._pending = self._session, self._pending, None
        self._queued = []
        told = session.privacy.told(problem, draft.operation, session.chain)
        session.send_back(str(draft), problem, told)

    def _accept(self, chain: Chain) -> None:
        if self._pending:
            (draft, count), self._pending = self._pending, None
            self._session.drafts.append(draft)
            if not chain.latest.row_count:
                self._session.drop_planned_moves()
            if count:
                chain.steps[-1] = replace(chain.steps[-1], checks=(*chain.steps[-1].checks, count))

    def _try_to_move(self, chain: Chain) -> Operation | Finish | None:
        if self._queued:
            return self._handed_on(*self._queued.pop(0), chain)
        session, name = self._session, "the reply"
        moves = operations_for(self._workspace.ledger is not None)
        endings = ending.endings_for(session.english)
        moves += [*endings, "back"] if chain.steps else []
        try:
            choice = session.choose([*moves, "decline"], endings)
            match name := choice.next:
                case "answer" | "verdict":
                    return self._finisher.finish(choice)
                case "back":
                    self._go_back(session.move(Back, choice).to, choice.why, chain)
                case "decline":
                    raise refusal(session.move(Decline, choice).reason, self._question)
                case _:
                    return self._step(choice, chain)
        except Unusable as problem:
            chain.reject(None, problem)
            session.send_back(f"{name} {views.cut(session.calls.last_reply, 2000)}", problem)
        return None

    def _step(self, choice: Choice, chain: Chain) -> Operation | None:
        draft, count = self._elected(choice, chain)
        *key_columns, draft = with_key_columns(draft, chain)
        self._queued = [*((column, None) for column in key_columns), (draft, count)]
        return self._handed_on(*self._queued.pop(0), chain)

    def _handed_on(self, draft: Draft, count: Check | None, chain: Chain) -> Operation | None:
        session = self._session
        session.privacy.heard(draft.operation)
        operation = session.privacy.filled(draft.operation)
        try:
            self._screen(draft, chain)
            if isinstance(operation, AddColumn) and operation.labels:
                operation = labelled(
                    operation, draft.choices, chain, session.calls, session.privacy
                )
        except Unusable as problem:
            self._queued = []
            chain.reject(operation, problem)
            session.send_back(str(draft), problem)
            return None
        self._pending = draft, count
        return operation

    def _screen(self, draft: Draft, chain: Chain) -> None:
        if self._session.drafts and draft.operation == self._session.drafts[-1].operation:
            reason = f"That step has just run, and made {chain.latest.name}."
            raise Unusable(reason, "Go on from there, or end.")
        refuse_typed_figures(draft.operation, chain, self._question)

    def _elected(self, choice: Choice, chain: Chain) -> tuple[Draft, Check | None]:
        """The arguments; of several samples, those whose table most of the others make too."""
        session = self._session
        spare = max(1, session.calls.left - _CALLS_KEPT_FROM_VOTES)
        wanted = min(self._workspace.settings.samples, spare)
        drafts: list[Draft] = []
        for sample in range(wanted):
            try:
                reply = session.arguments(choice, varied=sample > 0)
                draft = read_draft(choice.next, reply, choice.why)
            except Unusable:
                if not drafts and sample == wanted - 1:
                    raise
                continue
            asks_for_labels = isinstance(draft.operation, AddColumn) and draft.operation.labels
            if wanted == 1 or (asks_for_labels and not drafts):  # that has no table to compare yet
                return draft, None
            drafts += [] if asks_for_labels else [draft]
        samples = [
            [session.privacy.filled(step.operation) for step in with_key_columns(draft, chain)]
            for draft in drafts
        ]
        winner, count = vote(samples, wanted, chain)
        return drafts[winner], count

    def _go_back(self, table: str, why: str, chain: Chain) -> None:
        session = self._session
        earlier = [chain.scope.start, *(step.name for step in chain.steps[:-1])]
        if table not in earlier:
            raise Unusable("The model cannot go back there.", f"It can to: {', '.join(earlier)}.")
        kept = earlier.index(table)
        undone, session.drafts = session.drafts[kept:], session.drafts[:kept]
        operations = [step.operation for step in chain.steps[kept:]]
        for _ in operations:
            chain.undo()
        chain.rejections[:] = [replace(r, after=min(r.after, kept)) for r in chain.rejections]
        problem = Problem(f"The model took the step back, to go on from {table}.")
        for operation in operations:
            chain.reject(operation, problem)
        dead_end = ", then ".join(map(str, undone))
        session.send_back(dead_end, problem, f"You took that back ({why}).", lasting=True)
