"""What a model can reply besides an operation's arguments. The docstrings go into the prompt."""

from typing import Annotated, Literal

from msgspec import Meta, Struct


class Move(Struct, frozen=True, omit_defaults=True):
    """A reply with a schema of its own."""


class Choice(Move, frozen=True):
    next: str
    why: str = ""


class Answer(Move, frozen=True):
    """End: the latest table is the answer. You then word it in a sentence."""

    text: Annotated[str, Meta(description="The sentence, with a {slot} for each cell.")]


class Verdict(Move, frozen=True):
    """End a yes-or-no question with a test on the latest table. The database decides it."""

    where: Annotated[
        str | None, Meta(description="A condition on a row; null asks only if there are rows.")
    ]
    rows: Annotated[
        Literal["any", "all", "none", "not all"],
        Meta(description="How many rows must meet it for the answer to be yes."),
    ]


class Back(Move, frozen=True):
    """Take back the latest steps, when a table shows that one was a mistake."""

    to: Annotated[str, Meta(description="The last table that is still right.")]


class Decline(Move, frozen=True):
    """End without an answer: the data cannot know it, or a name is missing or ambiguous."""

    reason: Annotated[str, Meta(description="One sentence for the user, with no figures.")]


class LabelRequest(Move, frozen=True):
    """For what only general knowledge can tell. You are then asked to label each value."""

    of: Annotated[str, Meta(description="The column whose values are labelled.")]
    question: Annotated[str, Meta(description="What each label answers.")]
    choices: Annotated[list[str], Meta(description="The possible labels; [] for free text.")] = []


MOVES: dict[str, type[Move]] = {
    "answer": Answer,
    "verdict": Verdict,
    "back": Back,
    "decline": Decline,
}
