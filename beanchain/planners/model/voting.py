"""Several samples of one step, compared by the table that each would make."""

from collections import defaultdict
from collections.abc import Sequence

from beanchain.chain import Chain, Check
from beanchain.errors import Problem
from beanchain.ops import Operation
from beanchain.store import quote


def vote(samples: Sequence[Sequence[Operation]], asked: int, chain: Chain) -> tuple[int, Check]:
    """The place of the earliest sample of the largest camp, and the count for the trail.

    A sample that is rejected has no vote. If all are, the first stands, to be sent back.
    """
    camps: dict[object, list[int]] = defaultdict(list)
    for place, sample in enumerate(samples):
        if (table := _fingerprint(sample, chain)) is not None:
            camps[table].append(place)
    winners = max(camps.values(), key=len, default=[0])
    text = f"{len(winners)} of {asked} samples gave this table"
    if 2 * len(winners) > asked:
        return winners[0], Check("vote", text)
    step = len(chain.steps) + len(samples[winners[0]])
    return winners[0], Check("vote", f"Only {text} (step {step}).", "warning")


def _fingerprint(sample: Sequence[Operation], chain: Chain) -> object:
    """The cells in their order, whatever the columns are called."""
    steps, rejections = len(chain.steps), len(chain.rejections)
    try:
        for operation in sample:
            chain.apply(operation)
        cells = ", ".join(map(quote, chain.latest.names))
        digest = f"SELECT count(*), sum(hash(rowid, {cells})) FROM {quote(chain.latest.name)}"
        return chain.scope.database.query(digest)[0]
    except Problem:
        del chain.rejections[rejections:]
        return None
    finally:
        while len(chain.steps) > steps:
            chain.undo()
