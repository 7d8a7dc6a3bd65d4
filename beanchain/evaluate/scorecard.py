"""The two figures, what they are made of, and each failure."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median

import msgspec

from beanchain.evaluate.judge import OUTCOMES
from beanchain.evaluate.layout import Block, Grid, Verbatim, laid_out
from beanchain.evaluate.tallies import Gap, Tally, by_family, percent
from beanchain.evaluate.trying import Result

_CAVEAT = (
    "A failed variant is a defect. A passed one proves nothing: it is a known question with one"
    " thing changed, and a new question changes everything."
)
_WORST_FIRST = ("wrong", "crashed", "declined")


@dataclass(frozen=True)
class Report:
    planner: str
    seed: int
    originals: Sequence[Result]
    variants: Sequence[Result]
    skipped: Mapping[str, int]  # for each kind that was asked for

    @cached_property
    def total(self) -> Tally:
        return Tally.of(self.originals)

    @cached_property
    def gaps(self) -> dict[str, Gap]:
        """For each kind, and for `all`; nothing when no variant was asked for."""
        originals = {result.id: result for result in self.originals}
        gaps = {
            kind: Gap.of([r for r in self.variants if r.variant == kind], originals, skipped)
            for kind, skipped in self.skipped.items()
        }
        overall = Gap.of(self.variants, originals, sum(self.skipped.values()))
        return gaps and gaps | {"all": overall}

    def failures(self) -> list[Result]:
        """The worst first. A variant that fails just as its original does is no news."""
        before = {result.id: result.outcome for result in self.originals}
        news = [result for result in self.variants if result.outcome != before[result.id]]
        failed = [result for result in (*self.originals, *news) if result.outcome != "right"]
        return sorted(failed, key=lambda result: _WORST_FIRST.index(result.outcome))

    def missed(self, least_right: float | None, most_wrong: float | None) -> list[str]:
        """The gates are on the originals, and with either of them a crash fails too."""
        total, missed = self.total, []
        right, wrong = percent(total.right, total.cases), percent(total.wrong, total.cases)
        if least_right is not None and right < least_right:
            missed.append(f"{right:.2f}% are right, and the least allowed is {least_right:g}%.")
        if most_wrong is not None and wrong > most_wrong:
            missed.append(f"{wrong:.2f}% are wrong, and the most allowed is {most_wrong:g}%.")
        if total.crashed and (least_right, most_wrong) != (None, None):
            missed.append(f"{total.crashed:,} of {total.cases:,} crashed.")
        return missed

    def as_json(self) -> str:
        whole = {
            "version": 1,
            "planner": self.planner,
            "seed": self.seed,
            "originals": self.total,
            "families": by_family(self.originals),
            "gaps": self.gaps,
            "results": [*self.originals, *self.variants],
        }
        return msgspec.json.format(msgspec.json.encode(whole)).decode() + "\n"

    def as_text(self, markdown: bool = False, failures: bool = False) -> str:
        listed = [Verbatim(_failure(result)) for result in self.failures()] if failures else []
        return laid_out([*listed, *self._blocks()], markdown)

    def _blocks(self) -> Iterator[Block]:
        total = self.total
        yield self._families()
        if self.gaps:
            yield self._kinds()
        yield f"Originals ({self.planner}): {_shares(total)}"
        if asked := [result for result in self.originals if result.calls]:
            calls = median(result.calls for result in asked)
            tokens = median(result.prompt_tokens for result in asked)
            yield (
                f"Medians of the {len(asked):,} that went to the model:"
                f" calls {calls:g}, prompt tokens {tokens:,.0f}."
            )
        if gap := self.gaps.get("all"):
            yield f"Variants (seed {self.seed}): {_shares(gap.variants)}"
            yield (
                f"Gap: {gap.points:.1f} points (95% interval {_interval(gap)})."
                f" Right answers turned wrong: {gap.right_to_wrong:,}."
            )
            yield _CAVEAT

    def _families(self) -> Grid:
        tallies = [*by_family(self.originals).items(), ("all", self.total)]
        used = ("calls", "tokens") if self.total.calls else ()
        columns = ("cases", *OUTCOMES, *used, "seconds")
        rows = [[name, *(getattr(tally, c) for c in columns)] for name, tally in tallies]
        return Grid([["family", *columns], *rows])

    def _kinds(self) -> Grid:
        rows: list[Sequence[object]] = [
            ["variant", "run", "skipped", *OUTCOMES[1:], "before %", "after %", "gap", "95%"]
        ]
        for kind, gap in self.gaps.items():
            tally = gap.variants
            counts = [tally.cases, gap.skipped, tally.wrong, tally.declined, tally.crashed]
            figures = [gap.originals, tally.accuracy, gap.points, _interval(gap)]
            rows.append([kind, *counts, *(figures if tally.cases else ["-"] * len(figures))])
        return Grid(rows)


def _shares(tally: Tally) -> str:
    shares = [f"{percent(getattr(tally, o), tally.cases):.1f}% {o}" for o in OUTCOMES]
    return f"{', '.join(shares)}, of {tally.cases:,}."


def _interval(gap: Gap) -> str:
    return "{:.1f} to {:.1f}".format(*gap.interval)


def _failure(result: Result) -> list[str]:
    title = "  ".join(filter(None, [result.outcome, result.id, result.variant]))
    details = [result.question, result.reading, result.said, result.command]
    return [title, *(f"  {line}" for line in details if line)]
