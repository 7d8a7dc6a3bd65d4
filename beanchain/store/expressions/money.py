"""Which currency a computed value is in, and where an expression could mix two."""

from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from beanchain.store.table import ColumnType

_COMBINING = ("=", "<>", "is", "<", "<=", ">", ">=", "between", "in", "+", "-", "/", "%")
_CHOOSING = ("least", "greatest")
_PER_UNIT = ("cost_currency", "price_currency", "quote_currency")
_PAID = (*_PER_UNIT, "weight_currency")


class Mix(Struct, frozen=True):
    """Two amounts that are added, compared or divided in one row. Each part is SQL."""

    currencies: tuple[str, str]
    wrong: str  # true of a row in which they are in different currencies, and that matters


class Compiled(Struct, frozen=True):
    sql: str
    type: ColumnType | None  # None for NULL
    unit: str | None = None  # for money, the column that holds its currency as a rule
    currency: str | None = None  # SQL for each row's currency, which may come from another column
    mixes: tuple[Mix, ...] = ()


def denominated(function: str, result: Compiled, arguments: Sequence[Compiled]) -> Compiled:
    """The result of a call, with its currency and its mixes."""
    mixes = tuple(dict.fromkeys([*_inherited(function, arguments), *_mixes(function, arguments)]))
    leader = _leader(function, arguments) if result.type == "decimal" else None
    if leader is None:
        return replace(result, mixes=mixes)
    currency = _currency(function, arguments, leader)
    return replace(result, unit=leader.unit, currency=currency, mixes=mixes)


def outcomes(function: str, arguments: Sequence[Compiled]) -> Sequence[Compiled]:
    """The arguments that a call's value can come from."""
    return [*arguments[1::2], arguments[-1]] if function == "case" else arguments


def _leader(function: str, arguments: Sequence[Compiled]) -> Compiled | None:
    money = [value for value in outcomes(function, arguments) if value.unit]
    if not money or (function == "/" and arguments[1].unit and not _is_unit_price(arguments)):
        return None
    if function == "*":  # units times their cost or price
        return max(money, key=lambda value: str(value.unit).endswith(_PER_UNIT))
    return money[0]


def _is_unit_price(arguments: Sequence[Compiled]) -> bool:
    """What was paid, over the units that it bought: two currencies by design."""
    paid, units = (str(value.unit).endswith(_PAID) for value in arguments)
    return paid and not units


def _currency(function: str, arguments: Sequence[Compiled], leader: Compiled) -> str | None:
    money = [value for value in outcomes(function, arguments) if value.unit]
    if function in ("*", "/", "nullif") or len({value.currency for value in money}) == 1:
        return leader.currency
    if function == "case":
        tests = [when.sql for when in arguments[:-1:2]] + ["TRUE"]
        pairs = list(zip(tests, outcomes(function, arguments), strict=True))
    else:  # the first that is there or, as zero is zero in any currency, the first that counts
        pairs = [(f"{v.sql} {'NOTNULL' if function == 'coalesce' else '<> 0'}", v) for v in money]
    whens = " ".join(f"WHEN {test} THEN {v.currency or leader.currency}" for test, v in pairs)
    return f"CASE {whens} ELSE {leader.currency} END"


def _mixes(function: str, arguments: Sequence[Compiled]) -> Iterator[Mix]:
    if function not in (*_COMBINING, *_CHOOSING) or (function == "/" and _is_unit_price(arguments)):
        return
    money = [value for value in arguments if value.currency]
    for index, first in enumerate(money):
        for second in money[index + 1 :]:
            if first.currency != second.currency:
                tests = [f"{first.currency} <> {second.currency}"]
                tests += [f"{first.sql} <> 0", f"{second.sql} <> 0"]
                if function in ("=", "<>", "is", "in"):  # unlike numbers differ in any currency
                    tests.append(f"{first.sql} = {second.sql}")
                yield Mix((str(first.currency), str(second.currency)), " AND ".join(tests))


def _inherited(function: str, arguments: Sequence[Compiled]) -> Iterator[Mix]:
    """A mix does no harm in a row that the rest of the expression rules out."""
    for index, argument in enumerate(arguments):
        if argument.mixes:
            reached = _reached(function, arguments, index)
            for mix in argument.mixes:
                yield replace(mix, wrong=" AND ".join([*reached, mix.wrong]))


def _reached(function: str, arguments: Sequence[Compiled], index: int) -> list[str]:
    if function in ("and", "or"):
        truth = "IS TRUE" if function == "and" else "IS NOT TRUE"
        return [f"({other.sql} {truth})" for other in arguments if not other.mixes]
    if function != "case":
        return []
    passed = [f"({when.sql} IS NOT TRUE)" for when in arguments[: index - index % 2 : 2]]
    return [*passed, arguments[index - 1].sql] if index % 2 else passed
