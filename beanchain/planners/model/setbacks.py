"""What has been sent back to the model, and when that ends the run."""

from dataclasses import dataclass

from beanchain.errors import Declined, Problem
from beanchain.planners.model.numerals import numbers_in
from beanchain.planners.model.views import cut

MOST_IN_A_ROW = 5
_SHOWN = 3
_HINT = "The steps so far are in the trail. Reword the question, or name a stronger model."


@dataclass(frozen=True)
class _Setback:
    place: tuple[str, ...]  # the steps that had run
    move: str
    told: str
    lasting: bool  # still worth knowing after further steps


class Setbacks:
    def __init__(self) -> None:
        self._all: list[_Setback] = []

    def add(
        self, place: tuple[str, ...], move: str, problem: Problem, told: str, lasting: bool = False
    ) -> None:
        """Raises Declined when the model is getting nowhere. `told` is for the model."""
        here = [setback.move for setback in self._all if setback.place == place]
        if move in here:
            raise Declined(f"The model repeated a rejected move. {problem.reason}", _HINT)
        if len(here) + 1 >= MOST_IN_A_ROW:
            reason = f"The model's last {MOST_IN_A_ROW} moves were rejected. {problem.reason}"
            raise Declined(reason, _HINT)
        self._all.append(_Setback(place, move, told, lasting))

    def lines(self, place: tuple[str, ...]) -> list[str]:
        shown = [
            setback
            for setback in self._all
            if setback.place == place
            or (setback.lasting and setback.place == place[: len(setback.place)])
        ]
        return [rejection(setback.move, setback.told) for setback in shown[-_SHOWN:]]


def refusal(reason: str, question: str) -> Declined:
    """The model's own. It is no place for a figure either."""
    hint = "Reword the question, or see the names with: beanchain schema"
    if not reason or numbers_in(reason) - numbers_in(question) - {1}:
        return Declined("The model declined the question.", hint)
    return Declined(f'The model declined: "{cut(reason, 300)}"', hint)


def rejection(move: str, why: str) -> str:
    return f"Rejected, do not repeat: {cut(move, 400)}\nWhy: {cut(why, 500)}"
