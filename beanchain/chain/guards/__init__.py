"""Checks on each step after it has run. A guard raises `Tripped`, or says what it checked."""

from beanchain.chain.guards.cancelling_legs import cancelling_legs
from beanchain.chain.guards.candidate import Candidate, Guard, Tripped
from beanchain.chain.guards.conservation import conservation
from beanchain.chain.guards.emptied import emptied
from beanchain.chain.guards.fan_out import fan_out
from beanchain.chain.guards.left_out import no_label, no_price
from beanchain.chain.guards.mixed_currency import mixed_currency
from beanchain.chain.guards.oversights import future, sign
from beanchain.chain.guards.unknown_value import unknown_value

# In the order in which they run: the first to trip gives the reason.
GUARDS_BY_NAME: dict[str, Guard] = {
    "unknown value": unknown_value,
    "cancelling legs": cancelling_legs,
    "fan-out": fan_out,
    "mixed currency": mixed_currency,
    "conservation": conservation,
    "no price": no_price,
    "no label": no_label,
    "sign": sign,
    "future": future,
    "emptied": emptied,
}
GUARDS: tuple[Guard, ...] = tuple(GUARDS_BY_NAME.values())


def without(*names: str) -> tuple[Guard, ...]:
    """All the guards but these, for measuring what each is worth."""
    left_out = [GUARDS_BY_NAME[name] for name in names]
    return tuple(guard for guard in GUARDS if guard not in left_out)


__all__ = ["GUARDS", "GUARDS_BY_NAME", "Candidate", "Guard", "Tripped", "without"]
