"""Annual rates of return, as SQL aggregates.

A rate is no money: it is found in floating point, and given as a percentage with two places.
"""

from beanchain.store import DECIMAL

# The unknown is x = ln(1 + rate). It is sought from -99.99% to 2,000,000% a year.
_LOWEST, _STEP, _STEPS, _HALVINGS = -10, 0.02, 1000, 40


def xirr(amount: str, date: str, only: str) -> str:
    """The rate at which the amounts' present value is zero; missing unless there is just one."""
    flows = f"list({{'amount': ({amount})::DOUBLE, 'day': {date} - DATE '2000-01-01'}}){only}"
    present_value = (
        "list_sum([f.amount * exp(least(({x}) * (first_day - f.day) / 365, 600)) FOR f IN flows])"
    )

    def is_positive(x: str) -> str:
        return f"({present_value.format(x=x)} > 0)"

    def at(step: str) -> str:
        return f"({_LOWEST} + ({step}) * {_STEP})::DOUBLE"

    signs = f"[{is_positive(at('step'))} FOR step IN range(1, {_STEPS} + 1)]"
    crossings = f"[step FOR step IN range(1, {_STEPS}) IF signs[step] <> signs[step + 1]]"
    further = f"low + {_STEP} / pow(2, halving)"
    root = (
        f"list_reduce([n::DOUBLE FOR n IN range(1, {_HALVINGS})], lambda low, halving:"
        f" CASE WHEN {is_positive(further)} = signs[crossings[1]] THEN {further} ELSE low END,"
        f" {at('crossings[1]')})"
    )
    sql = f"CASE WHEN len(crossings) = 1 THEN {_percent(root)} END"
    for name, value in (
        ("crossings", crossings),
        ("signs", signs),
        ("first_day", "list_min([f.day FOR f IN flows])"),
        ("flows", flows),
    ):
        sql = f"list_transform([{value}], lambda {name}: {sql})[1]"  # gives the value a name
    return sql


def annual_growth(factor: str, date: str, only: str) -> str:
    """The product of growth factors, as a rate a year from the first date to the last."""
    logarithm = f"sum(ln(greatest(({factor})::DOUBLE, 1e-300))){only}"
    days = f"nullif(max({date}){only} - min({date}){only}, 0)"
    return _percent(f"{logarithm} * 365 / {days}")


def _percent(logarithm: str) -> str:
    percent = f"100 * (exp({logarithm}) - 1)"
    return f"TRY_CAST({percent} AS DECIMAL(20, 2))::{DECIMAL}"
