"""A text that changes the last question, as the canonical text of the changed one."""

from beanchain.errors import Declined
from beanchain.language.context import Ambiguous, context_for
from beanchain.language.follow_ups import follow_up_reader
from beanchain.language.guesses import meanings
from beanchain.planners.builtin.offers import offers
from beanchain.query.as_json import from_json
from beanchain.query.text import canonical, read_canonical
from beanchain.workspace import Workspace


class Unclear(Declined):
    """A follow-up that has no one reading. It is never asked as a question of its own."""

    def __init__(self, reason: str, hint: str, suggestions: tuple[str, ...] = ()) -> None:
        super().__init__(reason, hint)
        self.suggestions = suggestions


def follow_up(last: object, text: str, workspace: Workspace) -> str | None:
    """None when the text is a question of its own. `last` is the JSON of the last query, if any."""
    if workspace.ledger is None or read_canonical(text, workspace.calendar):
        return None
    reader = follow_up_reader(text, from_json(last) if last else None, context_for(workspace))
    if reader is None:
        return None
    try:
        readings = [reading.question for reading in reader.readings()]
    except Ambiguous as ambiguity:
        offered = offers(meanings(reader, ambiguity), workspace)
        raise Unclear(ambiguity.reason, ambiguity.hint, offered) from None
    except Declined as refusal:
        raise Unclear(refusal.reason, "Ask the whole question.") from None
    if len(readings) > 1:
        reason = "That could change the last question in more than one way."
        raise Unclear(reason, "Ask the whole question.", offers(readings, workspace))
    return canonical(readings[0], workspace.calendar)
