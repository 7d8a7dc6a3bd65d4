"""The outcomes of a benchmark, as a whole and split by table size and chain length."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal

import msgspec

from beanchain.evaluate.public.cases import Task
from beanchain.evaluate.public.methods import Method
from beanchain.evaluate.public.overlap import overlap
from beanchain.models import Json

# The paper's bands, at about four characters a token.
_SIZES = {"small table": 8_000, "medium table": 16_000, "large table": None}
_LONG_CHAIN = 5


class Outcome(msgspec.Struct, frozen=True):
    id: str | int
    status: Literal["answered", "declined", "failed", "crashed"]
    right: bool = False  # never so for a free-form answer, which has no exact match
    given: str = ""
    expected: str = ""
    reason: str = ""
    table_characters: int = 0
    steps: int = 0
    calls: int = 0
    tokens: int = 0
    seconds: float = 0

    @property
    def size(self) -> str:
        characters = self.table_characters
        return next(name for name, most in _SIZES.items() if not most or characters < most)


class Report(msgspec.Struct, frozen=True):
    """A case that was declined, failed or crashed stays in every denominator."""

    benchmark: str
    task: Task
    method: Method
    model: str
    outcomes: tuple[Outcome, ...]

    def splits(self) -> dict[str, Json]:
        return {name: self._figures(part) for name, part in self._parts() if part}

    def as_json(self) -> str:
        whole = {"version": 1, "splits": self.splits(), **msgspec.to_builtins(self)}
        return msgspec.json.format(msgspec.json.encode(whole)).decode() + "\n"

    def as_markdown(self) -> str:
        splits = self.splits()
        columns = list(splits["all"])
        rows = [["", *columns], ["---", *("---:" for _ in columns)]]
        rows += [[name, *map(str, figures.values())] for name, figures in splits.items()]
        title = f"{self.benchmark}: {self.method}, {self.model}"
        return "\n".join([f"## {title}", "", *(f"| {' | '.join(row)} |" for row in rows), ""])

    def _parts(self) -> Iterator[tuple[str, Sequence[Outcome]]]:
        yield "all", self.outcomes
        for size in _SIZES:
            yield size, [outcome for outcome in self.outcomes if outcome.size == size]
        for steps in range(_LONG_CHAIN + 1) if self.method == "chain" else ():
            name = f"{steps}{'+' * (steps == _LONG_CHAIN)} step{'s' * (steps != 1)}"
            yield name, [o for o in self.outcomes if min(o.steps, _LONG_CHAIN) == steps]

    def _figures(self, part: Sequence[Outcome]) -> Json:
        statuses, right = Counter(o.status for o in part), sum(o.right for o in part)
        if self.task == "free form":
            scores = overlap([o.given for o in part], [o.expected for o in part])
            scores["answered"] = statuses["answered"]
        else:
            percent = round(100 * right / len(part), 1)
            scores = {"accuracy": percent, "right": right, "wrong": statuses["answered"] - right}
        return {
            "cases": len(part),
            **scores,
            **{status: statuses[status] for status in ("declined", "failed", "crashed")},
            "calls": sum(o.calls for o in part),
            "tokens": sum(o.tokens for o in part),
            "seconds": round(sum(o.seconds for o in part)),
        }
