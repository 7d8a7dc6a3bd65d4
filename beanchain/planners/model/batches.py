"""Several moves in one reply."""

from collections.abc import Sequence

import msgspec

from beanchain.models import Json, Unusable
from beanchain.planners.model import schemas
from beanchain.planners.model.moves import Choice

_FORM = 'Reply like {"moves": [{"move": "…", "why": "…", "arguments": "{…}"}]}.'


def batch_schema(moves: Sequence[str]) -> Json:
    """Arguments are JSON in a text, since a union of every move's is more than servers take."""
    text = schemas.text_schema()
    move = {"move": schemas.text_schema(moves), "why": text, "arguments": text}
    return schemas.object_schema({"moves": {"type": "array", "items": schemas.object_schema(move)}})


def read_batch(reply: Json) -> list[tuple[Choice, Json]]:
    moves = reply.get("moves")
    if not (moves and isinstance(moves, list) and all(isinstance(move, dict) for move in moves)):
        raise Unusable("The reply has no list of moves.", _FORM)
    return [
        (Choice(str(move.get("move")), str(move.get("why") or "")), _arguments(move))
        for move in moves
    ]


def _arguments(move: Json) -> Json:
    given = move.get("arguments") or {}
    try:
        return given if isinstance(given, dict) else msgspec.json.decode(str(given), type=Json)
    except (msgspec.DecodeError, RecursionError):
        raise Unusable("A move's arguments are no JSON object.", _FORM) from None
