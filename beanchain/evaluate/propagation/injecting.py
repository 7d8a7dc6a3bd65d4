"""Each right chain is run again with one fault of each kind at each step."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from random import Random

import msgspec

from beanchain.chain import Chain, Finish, Trail, run_chain
from beanchain.errors import Problem
from beanchain.evaluate.cases import Case
from beanchain.evaluate.judge import judge
from beanchain.evaluate.propagation.faults import FAULTS
from beanchain.evaluate.propagation.spread import Fate, Injection, Spread
from beanchain.evaluate.trying import Examiner
from beanchain.ops import Operation
from beanchain.planners.replay import Replay
from beanchain.workspace import Workspace


def propagate(
    examiner: Examiner,
    cases: Sequence[Case],
    seed: int = 0,
    sample: int | None = None,
    progress: Callable[[str, int, int], None] = lambda stage, done, total: None,
) -> Spread:
    """`sample` is the most cases to take."""
    asked = [case for case in cases if not case.account and not case.refusable]
    if sample and sample < len(asked):
        asked = [asked[i] for i in sorted(Random(seed).sample(range(len(asked)), sample))]
    injections: list[Injection] = []
    try:
        for done, case in enumerate(asked, 1):
            if judge(case, trail := examiner.trail(case)) == "right":
                injections += _Subject(case, trail, examiner.workspace(case)).injections(seed)
            progress("faults", done, len(asked))
    finally:
        examiner.close()
    if not injections:
        raise Problem("No case has a right chain to put a fault in.", "Run it without --faults.")
    return Spread(seed, injections)


@dataclass(frozen=True)
class _Subject:
    case: Case
    trail: Trail
    workspace: Workspace

    def injections(self, seed: int) -> Iterator[Injection]:
        chance, chain = (
            Random(f"{seed} {self.case.id}"),
            self.workspace.chain(self.trail.parameters),
        )
        steps = self.trail.steps
        for at, step in enumerate(steps):
            for kind, fault in FAULTS.items():
                if ways := [way for way in fault(step, self.workspace) if way != step.operation]:
                    faulty = chance.choice(ways)
                    guarded, unguarded, guard = self._fates(chain, faulty)
                    shown = msgspec.json.encode(faulty).decode()
                    yield Injection(
                        self.case.id, kind, at + 1, len(steps), shown, guarded, unguarded, guard
                    )
            chain.apply(step.operation)

    def _fates(self, chain: Chain, faulty: Operation) -> tuple[Fate, Fate, str]:
        """With guards, without them, and the guard that spoke."""
        trail = self._finished(chain, faulty)
        fate = self._fate(trail)
        if fate == "warned":
            cautions = [c for step in trail.steps for c in step.checks if c.level == "warning"]
            new = [check.guard for check in cautions if check.text not in self.trail.warnings]
            return fate, "unnoticed", next(iter(new), "")
        if fate != "caught":  # a guard that lets a step pass changes nothing in it
            return fate, fate, ""
        guards, chain.guards = chain.guards, ()
        unguarded = self._fate(self._finished(chain, faulty))
        chain.guards = guards
        return fate, unguarded, trail.rejections[-1].guard

    def _finished(self, chain: Chain, faulty: Operation) -> Trail:
        """Run the fault and the steps after it, and then take them all back."""
        at, warnings = len(chain.steps), list(chain.warnings)
        later = [step.operation for step in self.trail.steps[at + 1 :]]
        finish = Finish("", claim=self.trail.claim, zero_if_empty=self.trail.zero_if_empty)
        trail = run_chain(self.case.question, Replay([faulty, *later], finish), chain)
        while len(chain.steps) > at:
            chain.undo()
        chain.warnings, chain.rejections = warnings, []
        return trail

    def _fate(self, trail: Trail) -> Fate:
        if trail.status != "answered":
            return "caught" if trail.rejections and trail.rejections[-1].guard else "invalid"
        if judge(self.case, trail) == "right":
            return "harmless"
        return "warned" if set(trail.warnings) - set(self.trail.warnings) else "unnoticed"
