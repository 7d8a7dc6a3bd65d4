"""What each account holds at cost, with its market value and its gain."""

from beanchain.query import statements as s
from beanchain.query.lowering.bench import Bench, Steps, add, choose
from beanchain.query.lowering.lots import positions, with_value
from beanchain.query.lowering.money import round_columns
from beanchain.query.lowering.selection import selected
from beanchain.query.measures import Measure
from beanchain.query.tree import Query
from beanchain.store import Table

_IF_PRICED = "CASE WHEN value_currency = cost_currency THEN {} END"
_COLUMNS = "account units currency cost cost_currency value gain value_currency percent".split()


def holdings(statement: s.Holdings, bench: Bench) -> Steps[Table]:
    rows = yield from selected(Query(Measure.WORTH, period=statement.period), bench)
    table = yield from positions(rows, ["account"], bench)
    table = yield from with_value(table, statement.currency, statement.period, bench)
    percent = "round((value - cost) * 100 / abs(cost), 1)"
    table = yield add(table, "percent", _IF_PRICED.format(percent))
    table = yield add(table, "gain", _IF_PRICED.format("round_money(value - cost, value_currency)"))
    table = yield from round_columns(table, ["cost", "value"], bench)  # and never the units
    return (yield choose(table, *_COLUMNS))
