"""What became of the faults, by kind and by position."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

import msgspec

from beanchain.evaluate.layout import Block, Grid, Verbatim, laid_out
from beanchain.evaluate.propagation.faults import FAULTS
from beanchain.evaluate.tallies import percent

Fate = Literal["caught", "warned", "invalid", "harmless", "unnoticed"]
FATES: tuple[Fate, ...] = get_args(Fate)
_POSITIONS = ("first step", "middle step", "last step")
_KEY = (
    "Each figure but the first is a percentage. Caught: a guard stopped the chain. Warned: the"
    " answer is wrong, with a new warning. Invalid: a step could not run. Harmless: it is still"
    " right. Unnoticed: it is wrong, and only a reader of the trail could tell."
)


class Injection(msgspec.Struct, frozen=True):
    id: str
    kind: str
    step: int  # from 1
    steps: int
    operation: str  # the faulty one, as JSON
    guarded: Fate
    unguarded: Fate
    guard: str

    @property
    def position(self) -> str:
        return _POSITIONS[0 if self.step == 1 else 2 if self.step == self.steps else 1]


class Shares(msgspec.Struct, frozen=True):
    faults: int
    guarded: dict[Fate, float]
    unguarded: dict[Fate, float]


@dataclass(frozen=True)
class Spread:
    seed: int
    injections: Sequence[Injection]

    def shares(self) -> dict[str, Shares]:
        """For each kind, each position, and `all`."""
        parts = {
            name: [i for i in self.injections if name in (i.kind, i.position, "all")]
            for name in (*FAULTS, *_POSITIONS, "all")
        }
        return {
            name: Shares(
                len(part),
                _percentages([each.guarded for each in part]),
                _percentages([each.unguarded for each in part]),
            )
            for name, part in parts.items()
            if part
        }

    def as_json(self) -> str:
        whole = {
            "version": 1,
            "seed": self.seed,
            "shares": self.shares(),
            "faults": self.injections,
        }
        return msgspec.json.format(msgspec.json.encode(whole)).decode() + "\n"

    def as_text(self, markdown: bool = False, failures: bool = False) -> str:
        missed = [i for i in self.injections if failures and i.guarded == "unnoticed"]
        lines = [f"{i.id}  {i.kind}  step {i.step} of {i.steps}  {i.operation}" for i in missed]
        return laid_out([*([Verbatim(lines)] if lines else []), *self._blocks()], markdown)

    def _blocks(self) -> Iterator[Block]:
        rows = [
            [name, each.faults, *each.guarded.values(), each.unguarded["unnoticed"]]
            for name, each in self.shares().items()
        ]
        yield Grid([["fault", "run", *FATES, "unnoticed, guards off"], *rows])
        guards = Counter(each.guard for each in self.injections if each.guard).most_common()
        chains = len({each.id for each in self.injections})
        spoke = ", ".join(f"{name} {count:,}" for name, count in guards) or "none"
        yield f"{chains:,} right chains, seed {self.seed}. Guards that spoke: {spoke}."
        yield _KEY


def _percentages(fates: list[Fate]) -> dict[Fate, float]:
    return {fate: round(percent(fates.count(fate), len(fates)), 1) for fate in FATES}
