"""Counts of outcomes, and the gap between cases and their variants."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Self

from msgspec import Struct

from beanchain.evaluate.trying import Result

_RESAMPLES = 2000


def percent(part: float, whole: float) -> float:
    return 100 * part / whole if whole else 0.0


class Tally(Struct, frozen=True):
    cases: int
    right: int
    wrong: int
    declined: int
    crashed: int
    accuracy: float
    calls: int
    tokens: int
    seconds: float

    @classmethod
    def of(cls, results: Sequence[Result]) -> Self:
        counts = Counter(result.outcome for result in results)
        return cls(
            cases=len(results),
            right=counts["right"],
            wrong=counts["wrong"],
            declined=counts["declined"],
            crashed=counts["crashed"],
            accuracy=round(percent(counts["right"], len(results)), 2),
            calls=sum(result.calls for result in results),
            tokens=sum(result.tokens for result in results),
            seconds=round(sum(result.seconds for result in results), 1),
        )


class Gap(Struct, frozen=True):
    """Variants beside their own originals, so that skipped cases weigh on neither side."""

    variants: Tally
    skipped: int
    originals: float  # the accuracy of the originals, each counted once for each of its variants
    points: float
    interval: tuple[float, float]  # 95%
    right_to_wrong: int

    @classmethod
    def of(cls, varied: Sequence[Result], originals: Mapping[str, Result], skipped: int) -> Self:
        lost: defaultdict[str, list[int]] = defaultdict(list)
        were_right = [result for result in varied if originals[result.id].outcome == "right"]
        for result in varied:
            before, after = originals[result.id].outcome, result.outcome
            lost[result.id].append((before == "right") - (after == "right"))
        by_case = [(sum(each), len(each)) for each in lost.values()]
        return cls(
            variants=Tally.of(varied),
            skipped=skipped,
            originals=round(percent(len(were_right), len(varied)), 2),
            points=_points(by_case),
            interval=_bootstrap(by_case),
            right_to_wrong=sum(result.outcome == "wrong" for result in were_right),
        )


def _points(by_case: Sequence[tuple[int, int]]) -> float:
    return round(percent(sum(lost for lost, _ in by_case), sum(n for _, n in by_case)), 2)


def _bootstrap(by_case: Sequence[tuple[int, int]]) -> tuple[float, float]:
    """Cases are drawn with all their variants, since those tend to fail together."""
    if not any(lost for lost, _ in by_case):
        return 0.0, 0.0
    chance = random.Random(0)
    gaps = sorted(_points(chance.choices(by_case, k=len(by_case))) for _ in range(_RESAMPLES))
    tail = _RESAMPLES // 40
    return gaps[tail], gaps[-tail - 1]


def by_family(results: Iterable[Result]) -> dict[str, Tally]:
    families = defaultdict(list)
    for result in results:
        families[result.family].append(result)
    return {name: Tally.of(families[name]) for name in sorted(families)}
