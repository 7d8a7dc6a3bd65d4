"""What is offered in place of an answer."""

from collections.abc import Iterable
from itertools import islice

from beanchain.planners.querying import QueryPlanner
from beanchain.query.tree import Question
from beanchain.workspace import Workspace

_MOST_OFFERED = 3
_MOST_TRIED = 6


def offers(questions: Iterable[Question], workspace: Workspace) -> tuple[str, ...]:
    """The canonical texts of the first few that have an answer.

    It runs them, so the tables of the last chain are gone afterwards.
    """
    found: dict[str, None] = {}
    tried: set[Question] = set()
    new = (question for question in questions if question not in tried)
    for question in islice(new, _MOST_TRIED):
        tried.add(question)
        trail = workspace.run("", QueryPlanner(question, workspace))
        if trail.answer:
            found[trail.reading] = None
        if len(found) == _MOST_OFFERED:
            break
    return tuple(found)
