"""The requests of one run. Each begins as the last one did, so that servers can cache it."""

import re
from collections.abc import Mapping, Sequence

from msgspec import Struct

from beanchain.chain import Chain
from beanchain.models import Json, Request
from beanchain.ops import OPERATIONS, SelectRow
from beanchain.planners.builtin import Mention
from beanchain.planners.model import facts, schemas, views
from beanchain.planners.model.batches import batch_schema
from beanchain.planners.model.briefing import briefing, examples_for
from beanchain.planners.model.drafts import Draft, as_json
from beanchain.planners.model.examples import SPARE_ARGUMENTS
from beanchain.planners.model.moves import MOVES, Answer, Back, Decline
from beanchain.planners.model.privacy import Privacy
from beanchain.store import Table
from beanchain.workspace import Workspace

_PRIVATE = (
    "The rows are private, so you see only each table's size and columns."
    " A name such as '<payee 1>' stands for a real one: write it just so."
)
_NEED_NO_EXAMPLE = (SelectRow, Decline)  # one text each, which a weak model would only copy
_WHEN_TO_END = "If the latest table holds what was asked, end now."
_BATCH = (
    "Write all the moves that you are sure of, in order, and the ending too if you can. You are"
    " asked again after an error or an empty table, or to look at the last table if you give no"
    ' ending. Reply like {"moves": [{"move": "select_row", "why": "a few words", "arguments":'
    ' "the JSON object, as a text"}]}. An answer is worded in the language of the question, with'
    " {column} or {column:2} for each cell, and no figure of your own."
)


class Prompts:
    def __init__(
        self, question: str, workspace: Workspace, mentions: Sequence[Mention], privacy: Privacy
    ) -> None:
        self._question, self._privacy = question, privacy
        self._workspace, self._ledger = workspace, workspace.ledger is not None
        self._room = views.room_in(workspace.settings.context_tokens)
        self._opening = [
            *facts.about_the_data(workspace, question, privacy, self._room),
            *([_PRIVATE] if privacy.private else []),
            *([] if self._ledger else self._table_lines()),
            "",
            f"Question: {' '.join(question.split())}",
            *facts.about_the_question(workspace, question, mentions, privacy),
            "",
        ]
        self._state: list[str] = []

    def _table_lines(self) -> list[str]:
        scope = self._workspace.scope()
        table = scope.database.table(scope.start)
        outline = views.outline(table, table.columns, self._room // 2)
        if self._privacy.private:
            return [outline]
        return [outline, *views.contents(table, scope, self._question, self._room)]

    def look_at(self, chain: Chain, drafts: Sequence[Draft], setbacks: Sequence[str]) -> None:
        """Take in the chain so far, its latest table, and what has been sent back."""
        steps = []
        for step, draft in zip(chain.steps, drafts, strict=False):
            lines = [f"{step.name} ({views.cut(draft.why, 120)}): {views.cut(str(draft), 700)}"]
            lines.append(
                views.outline(step.table, self._privacy.columns(step.table), 600, step.source)
            )
            steps.append("\n".join(lines))
        steps = views.fitting(reversed(steps), self._room + views.LEAST_ROOM)[::-1]
        if unshown := len(drafts) - len(steps):
            steps.insert(0, f"… {unshown} earlier steps")
        if len(chain.steps) > len(drafts):
            steps.append(f"{chain.latest.name} is that table, rounded:")
        self._state = steps or [f"No step has run. The first reads {chain.latest.name}."]
        if chain.steps and not self._privacy.private:
            room = self._room // 2
            self._state += views.contents(chain.latest, chain.scope, self._question, room)
            remarks = [check.text for check in chain.steps[-1].checks if check.level != "ok"]
            self._state += (f"Note: {views.cut(remark, 240)}" for remark in remarks[:3])
        self._state += setbacks

    def choice(self, moves: Sequence[str], calls_left: int) -> Request:
        task = [
            *([_WHEN_TO_END] if "back" in moves else []),
            f"Choose the next move, one of: {', '.join(moves)}.",
            *([f"Calls left: {calls_left}; a move takes two."] if calls_left <= 8 else []),
            'Reply like {"why": "a few words on what to do next", "next": "the move"}.',
        ]
        keys = {"why": schemas.text_schema(), "next": schemas.text_schema(moves)}
        return self._request(task, "choice", schemas.object_schema(keys))

    def batch(self, moves: Sequence[str]) -> Request:
        user = "\n".join([*self._opening, *self._state, "", _BATCH])
        return Request(briefing(self._ledger, True), user, "moves", batch_schema(moves))

    def arguments(self, name: str, why: str, chain: Chain, varied: bool = False) -> Request:
        kinds: Mapping[str, type[Struct]] = OPERATIONS | MOVES
        kind = kinds[name]
        task = [f"You chose {name} ({views.cut(why, 300)}). Write its arguments:"]
        if kind is Answer:
            return self._request(_wording_task(chain.latest), name, schemas.schema_of(kind))
        task += [*schemas.paragraphs(kind)[1:], *schemas.field_lines(kind)]
        task += (f"On other data: {as_json(example)}" for example in self._examples(kind))
        task.append(f"Now for: {views.cut(self._question, 300)}")
        steps = [step.name for step in chain.steps]
        given = [n for n in chain.scope.database.table_names() if not re.fullmatch(r"t\d+", n)]
        options = {"to": [chain.scope.start, *steps[:-1]]} if kind is Back else {}
        if name in OPERATIONS:
            options = {"source": [*given, *steps]}
        return self._request(task, name, schemas.schema_of(kind, options), varied)

    def _examples(self, kind: type[Struct]) -> list[Json]:
        """One for each different set of keys, with all the keys written out."""
        worked = examples_for(self._ledger)
        drafts = [*(draft for example in worked for draft in example.steps), *SPARE_ARGUMENTS]
        shapes: dict[object, Json] = {}
        for move in (*(draft.operation for draft in drafts), *(e.ending for e in worked)):
            if type(move) is kind and kind not in _NEED_NO_EXAMPLE:
                spelled = schemas.spelled_out(move)
                shapes.setdefault(tuple(value is None for value in spelled.values()), spelled)
        return list(shapes.values())

    def _request(self, task: list[str], name: str, schema: Json, varied: bool = False) -> Request:
        user = "\n".join([*self._opening, *self._state, "", *task])
        return Request(briefing(self._ledger), user, name, schema, varied)


def _wording_task(table: Table) -> list[str]:
    """The example has the table's own slot, since weak models copy whatever they are shown."""
    slots = [f"{{{name}}}" for name in table.names if name not in table.units.values()]
    task = [
        f"Word the answer from {table.name} in one sentence, in the question's language."
        " Write no figure yourself: a slot"
        f" stands for a column's cells. The slots: {views.listing(slots, 600)}."
    ]
    if table.row_count > 1:
        task.append("For the cell of one row, add the row's number: {column:2}.")
    if table.units:
        task.append("Money is filled in with its currency and its sign.")
    return [*task, f"For example: {as_json({'text': f'It is {views.cut(slots[-1], 80)}.'})}"]
