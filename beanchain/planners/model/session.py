"""One question's exchange with a model: what it has written, and what has been sent back."""

import re
from collections.abc import Sequence
from typing import TypeVar

from beanchain.chain import Chain
from beanchain.errors import Problem
from beanchain.models import Json, Model, Unusable
from beanchain.planners.builtin import Mention, mentions
from beanchain.planners.model import schemas
from beanchain.planners.model.calls import Calls
from beanchain.planners.model.drafts import Draft
from beanchain.planners.model.moves import Choice, Move
from beanchain.planners.model.named_cells import table_mentions
from beanchain.planners.model.privacy import Privacy
from beanchain.planners.model.prompts import Prompts
from beanchain.planners.model.setbacks import Setbacks
from beanchain.workspace import Workspace

M = TypeVar("M", bound=Move)


class Session:
    def __init__(self, question: str, workspace: Workspace, model: Model, chain: Chain) -> None:
        self.question, self.workspace, self.chain = question, workspace, chain
        self.calls = Calls(model, workspace.settings.max_calls)
        self.privacy = Privacy(workspace)
        self.mentions = [
            m for m in mentions(question, workspace) if not _begins_a_name(m, question)
        ]
        self.drafts: list[Draft] = []  # one for each step that the model planned
        self._prompts = Prompts(question, workspace, self.mentions, self.privacy)
        self._setbacks = Setbacks()
        if workspace.ledger is None:  # the prompts need none of these, since they show the table
            self.mentions = table_mentions(question, chain.latest, workspace.database)

    @property
    def _place(self) -> tuple[str, ...]:
        return tuple(map(str, self.drafts))

    def choose(self, moves: Sequence[str]) -> Choice:
        self.look()
        choice = schemas.read(Choice, self.calls.ask(self._prompts.choice(moves, self.calls.left)))
        if choice.next not in moves:
            raise Unusable("The model chose no possible move.", f"They are: {', '.join(moves)}.")
        return choice

    def look(self, *remarks: str) -> None:
        """Bring the prompts up to date. `remarks` are said this once."""
        setbacks = self._setbacks.lines(self._place)
        self._prompts.look_at(self.chain, self.drafts, [*setbacks, *remarks])

    def arguments(self, choice: Choice, varied: bool = False) -> Json:
        return self.calls.ask(self._prompts.arguments(choice.next, choice.why, self.chain, varied))

    def move(self, kind: type[M], choice: Choice) -> M:
        return schemas.read(kind, self.arguments(choice))

    def send_back(
        self, move: str, problem: Problem, told: str | None = None, lasting: bool = False
    ) -> None:
        """Put a rejection into the next prompt, in the words of `told` if there are any."""
        self._setbacks.add(self._place, move, problem, told or str(problem), lasting)


def _begins_a_name(mention: Mention, question: str) -> bool:
    """A short word that looks like a negation, as in "San Diego" and "No Frills"."""
    word = mention.words.capitalize()
    if mention.kind != "negation" or len(word) > 3 or word == "Not":
        return False
    uses = re.findall(rf"(?<!\w){re.escape(word)}(?!\w)", question, re.IGNORECASE)
    return len(re.findall(rf"(?<!\w){re.escape(word)} [A-Z]", question)) == len(uses) > 0
