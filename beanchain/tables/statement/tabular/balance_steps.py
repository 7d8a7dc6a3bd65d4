"""What a running balance shows about single rows, before their signs are known."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise


def signs_by_balance(
    sizes: Sequence[Decimal], balances: Sequence[Decimal | None], newest_first: bool | None
) -> list[int]:
    """For each row 1 or -1 if the balance rose or fell by just its amount, else 0.

    `newest_first` is what the dates show, if they do.
    """
    steps = [None if a is None or b is None else b - a for a, b in pairwise(balances)]
    downwards = [0, *map(_sign, steps, sizes[1:])]
    upwards = [*(-sign for sign in map(_sign, steps, sizes)), 0]
    orders = (upwards, downwards) if newest_first else (downwards, upwards)
    signs = max(orders, key=lambda signs: sum(map(abs, signs)))
    if newest_first is not None and signs is orders[1]:
        signs = [-sign for sign in signs]  # each balance is from before its row, not after it
    # In a column that is no running balance, a step fits only by chance.
    fits = sum(map(abs, signs)) * 2 >= sum(bool(step) for step in steps)
    return signs[: len(sizes)] if fits else [0] * len(sizes)


def _sign(step: Decimal | None, size: Decimal) -> int:
    if not step or abs(step) != abs(size):
        return 0
    return 1 if step > 0 else -1
