"""One question's exchange with a model: what it has written, and what has been sent back."""

from collections.abc import Sequence
from typing import TypeVar

from beanchain.chain import Chain
from beanchain.errors import Problem
from beanchain.models import Json, Unusable
from beanchain.planners.builtin import mentions
from beanchain.planners.model import schemas
from beanchain.planners.model.batches import read_batch
from beanchain.planners.model.calls import Calls
from beanchain.planners.model.drafts import Draft
from beanchain.planners.model.moves import Choice, Move
from beanchain.planners.model.named_cells import table_mentions
from beanchain.planners.model.privacy import Privacy
from beanchain.planners.model.prompts import Prompts
from beanchain.planners.model.setbacks import Setbacks
from beanchain.workspace import Workspace

M = TypeVar("M", bound=Move)
_ROOM_FOR_BATCHES = 12_000  # tokens


class Session:
    def __init__(
        self,
        question: str,
        english: str,
        workspace: Workspace,
        calls: Calls,
        privacy: Privacy,
        chain: Chain,
    ) -> None:
        """`english` is a translation of the question, or empty if there is none."""
        self.question, self.english = question, english or question
        self.workspace, self.calls, self.privacy, self.chain = workspace, calls, privacy, chain
        self.mentions = mentions(self.english, workspace)
        settings = workspace.settings
        # A vote is on one step, and a small context has no room for every move's arguments.
        self._one_at_a_time = (
            settings.one_step or settings.samples > 1 or settings.context_tokens < _ROOM_FOR_BATCHES
        )
        self._planned: list[tuple[Choice, Json]] = []  # the rest of the last reply's moves
        self._given: Json | None = None  # the arguments that came with the chosen move
        self.drafts: list[Draft] = []  # one for each step that the model planned
        self._prompts = Prompts(question, workspace, self.mentions, self.privacy)
        self._setbacks = Setbacks()
        if workspace.ledger is None:  # the prompts need none of these, since they show the table
            self.mentions = table_mentions(question, chain.latest, workspace.database)

    @property
    def _place(self) -> tuple[str, ...]:
        return tuple(map(str, self.drafts))

    def choose(self, moves: Sequence[str], endings: Sequence[str]) -> Choice:
        """`endings` are possible once a step has run."""
        if self._one_at_a_time:
            self.look()
            request = self._prompts.choice(moves, self.calls.left)
            choice = schemas.read(Choice, self.calls.ask(request))
        else:
            if not self._planned:
                self.look()
                request = self._prompts.batch(list(dict.fromkeys([*moves, *endings])))
                self._planned = read_batch(self.calls.ask(request))
            choice, self._given = self._planned.pop(0)
        if choice.next not in moves:
            raise Unusable("The model chose no possible move.", f"They are: {', '.join(moves)}.")
        return choice

    @property
    def has_arguments(self) -> bool:
        """Whether the chosen move's arguments need no further call."""
        return self._given is not None

    def drop_planned_moves(self) -> None:
        """The model has to see what happened before it goes on."""
        self._planned, self._given = [], None

    def look(self, *remarks: str) -> None:
        """Bring the prompts up to date. `remarks` are said this once."""
        setbacks = self._setbacks.lines(self._place)
        self._prompts.look_at(self.chain, self.drafts, [*setbacks, *remarks])

    def arguments(self, choice: Choice, varied: bool = False) -> Json:
        given, self._given = self._given, None
        if given is not None:
            return given
        return self.calls.ask(self._prompts.arguments(choice.next, choice.why, self.chain, varied))

    def move(self, kind: type[M], choice: Choice) -> M:
        return schemas.read(kind, self.arguments(choice))

    def send_back(
        self, move: str, problem: Problem, told: str | None = None, lasting: bool = False
    ) -> None:
        """Put a rejection into the next prompt, in the words of `told` if there are any."""
        self.drop_planned_moves()
        self._setbacks.add(self._place, move, problem, told or str(problem), lasting)
