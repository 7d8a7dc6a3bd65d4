"""An operation as a model wrote it, before labels are given and private names filled in."""

import json
from dataclasses import dataclass
from typing import Any

import msgspec
from msgspec import Struct

from beanchain.models import Json
from beanchain.ops import OPERATIONS, Operation
from beanchain.planners.model import schemas
from beanchain.planners.model.moves import LabelRequest


@dataclass(frozen=True)
class Draft:
    """Prompts quote drafts and never the steps that ran, which can hold the ledger's own text."""

    operation: Operation
    why: str = ""
    choices: tuple[str, ...] = ()  # for a column of labels

    def __str__(self) -> str:
        arguments = arguments_of(self.operation)
        if self.choices:
            arguments["labels"]["choices"] = self.choices
        return f"{self.operation.op_name()} {as_json(arguments)}"


def read_draft(name: str, reply: Json, why: str) -> Draft:
    arguments = {key: value for key, value in reply.items() if key != "op"}
    choices: list[str] = []
    if isinstance(labels := arguments.get("labels"), dict):
        request = schemas.read(LabelRequest, labels)
        arguments["labels"] = {"of": request.of, "question": request.question}
        choices = request.choices
    return Draft(schemas.read(OPERATIONS[name], arguments), why, tuple(dict.fromkeys(choices)))


def arguments_of(move: Struct) -> Json:
    return {key: value for key, value in msgspec.to_builtins(move).items() if key != "op"}


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def texts_in(value: Any) -> list[str]:
    """Every text among some arguments."""
    if isinstance(value, Struct):
        value = arguments_of(value)
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return [text for item in value for text in texts_in(item)]
    return [value] if isinstance(value, str) else []
