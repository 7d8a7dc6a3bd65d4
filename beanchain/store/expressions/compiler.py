"""A tree to SQL, with its type and, for money, the column that holds its currency."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from typing import get_args

from beanchain.errors import Problem
from beanchain.periods import Grain
from beanchain.store import labels
from beanchain.store.expressions.functions import FUNCTIONS
from beanchain.store.expressions.money import Compiled, denominated, outcomes
from beanchain.store.expressions.parser import Context, parse_date
from beanchain.store.expressions.tree import Call, Days, Name, Node, Value
from beanchain.store.quoting import DECIMAL, literal, quote
from beanchain.store.table import ColumnType, Table

_TYPES: dict[type, ColumnType] = {
    str: "text",
    int: "integer",
    Decimal: "decimal",
    date: "date",
    bool: "boolean",
}
_COMPARING = ("=", "<>", "is", "<", "<=", ">", ">=", "between", "in")


def compile_expression(
    node: Node, context: Context, table: Table, other: Table | None = None
) -> Compiled:
    """With another table, the SQL names the two `this` and `other`."""
    return _Compiler(context, table, other).compile(node, top=True)


class _Compiler:
    def __init__(self, context: Context, table: Table, other: Table | None) -> None:
        self.context, self.table, self.other = context, table, other

    def compile(self, node: Node, top: bool = False) -> Compiled:
        match node:
            case Name(name):
                return self._column(name)
            case Value(value):
                return Compiled(literal(value), _TYPES.get(type(value)))
            case Days():
                return Compiled("", None)
        if node.function == "each" and not top:
            raise Problem("each() must be a whole expression.", "Give it an add_column of its own.")
        arguments = [self.compile(argument) for argument in node.arguments]
        if node.function in _COMPARING:
            arguments = self._comparable(node, arguments)
        kind = _result_type(node.function, outcomes(node.function, arguments))
        result = Compiled(self._sql(node, arguments, kind), kind)
        return denominated(node.function, result, arguments)

    def _column(self, name: str) -> Compiled:
        table, prefix = self.table, ""
        if self.other and name.startswith("other."):
            table, prefix, name = self.other, "other.", name.removeprefix("other.")
        column = table.column(table.spelled(name))
        qualifier = (prefix or "this.") if self.other else ""
        unit = column.unit and prefix + column.unit
        currency = column.unit and qualifier + quote(column.unit)
        return Compiled(qualifier + quote(column.name), column.type, unit, currency)

    def _comparable(self, call: Call, arguments: list[Compiled]) -> list[Compiled]:
        """Refuse to compare unlike things, which DuckDB would cast in silence or never match."""
        kinds = {argument.type for argument in arguments} - {None}
        if kinds == {"date", "text"}:
            arguments = [
                Compiled(literal(parse_date(node.value)), "date")
                if isinstance(node, Value) and isinstance(node.value, str)
                else argument
                for node, argument in zip(call.arguments, arguments, strict=True)
            ]
            kinds = {argument.type for argument in arguments} - {None}
        if len(kinds) > 1 and kinds != {"integer", "decimal"}:
            hint = "Quote texts and not numbers. For a list, write 'item' IN tags."
            raise Problem(f"Cannot compare {' with '.join(sorted(map(str, kinds)))}.", hint)
        return arguments

    def _sql(self, call: Call, arguments: list[Compiled], kind: ColumnType | None) -> str:
        sql = [argument.sql for argument in arguments]
        if call.function in ("+", "-") and kind in ("date", "integer"):
            width = "INTEGER" if kind == "date" else "BIGINT"  # a date takes nothing wider
            sql = [
                f"{a.sql}::{width}" if a.type == "integer" and not _is_small(a.sql) else a.sql
                for a in arguments
            ]
        if template := FUNCTIONS[call.function].sql:
            return template.format(*sql, all=", ".join(sql), rest=", ".join(sql[1:]))
        match call.function, call.arguments:
            case "and" | "or", _:
                return "(" + f" {call.function.upper()} ".join(sql) + ")"
            case "*", _ if kind == "integer":
                return f"({sql[0]}::BIGINT * {sql[1]})"
            case "*", _:
                whole = any(argument.type == "integer" for argument in arguments)
                return f"({sql[0]} * {sql[1]})" if whole else f"exact_mul({sql[0]}, {sql[1]})"
            case "case", _:
                pairs = zip(sql[:-1:2], sql[1::2], strict=True)
                return f"CASE {' '.join(f'WHEN {w} THEN {t}' for w, t in pairs)} ELSE {sql[-1]} END"
            case "under", _:
                return "(" + " OR ".join(f"account_under({sql[0]}, {p})" for p in sql[1:]) + ")"
            case "round", (_,):
                return _rounded(sql[0], 0)
            case "round", (_, Value(int(places))) if 0 <= places <= 18:
                return _rounded(sql[0], places)
            case "round_money", _:
                return self._round_money(*sql)
            case "each", _ if arguments[0].type == "list":
                return f"unnest(CASE WHEN len({sql[0]}) > 0 THEN {sql[0]} ELSE [NULL] END)"
        return self._calendar_sql(call, arguments)

    def _calendar_sql(self, call: Call, arguments: list[Compiled]) -> str:
        first, calendar = arguments[0], self.context.calendar
        match call.function, call.arguments:
            case "during", (_, Days(_, period)) if first.type == "date":
                bounds = [(">=", period.start), ("<=", period.end)]
                tests = [f"{first.sql} {sign} {literal(day)}" for sign, day in bounds if day]
                return f"({' AND '.join(tests) or 'TRUE'})"
            case "period", (_, Value(str(grain))) if first.type == "date" and grain in get_args(
                Grain
            ):
                return labels.label(first.sql, grain, calendar)
            case "first_day", (Days(_, period),):
                return literal(period.start or date.min)
            case "last_day", (Days(_, period),):
                return literal(period.end or date.max)
            case "first_day" | "last_day", _ if first.type == "date":
                return first.sql
            case "first_day" | "last_day", (Name() | Call("period", _),) if first.type == "text":
                return labels.edge(first.sql, call.function.removesuffix("_day"), calendar)
        function = FUNCTIONS[call.function]
        raise Problem(f"These arguments do not fit {function.usage}.", function.doc)

    def _round_money(self, number: str, currency: str) -> str:
        finer = {name: places for name, places in self.context.places.items() if places > 2}
        if not finer:
            return _rounded(number, 2)
        cases = " ".join(f"WHEN {literal(name)} THEN {min(n, 18)}" for name, n in finer.items())
        places = sorted({2, *(min(n, 18) for n in finer.values())})
        rounds = " ".join(f"WHEN {n} THEN {_rounded('x', n)}" for n in places)
        chosen = f"CASE (CASE {currency} {cases} ELSE 2 END) {rounds} END"
        return f"list_transform([{number}], lambda x: {chosen})[1]"


def _is_small(sql: str) -> bool:
    return sql.isdecimal() and len(sql) < 8


def _rounded(number: str, places: int) -> str:
    return f"round_even({number}::{DECIMAL}, {places})::{DECIMAL}"


def _result_type(function: str, values: Sequence[Compiled]) -> ColumnType | None:
    kinds = [value.type for value in values if value.type]
    if function == "power" and any(value.unit for value in values):  # it goes through a float
        raise Problem("power does not take money.", "Give it a ratio of two amounts.")
    if function in ("+", "-", "*", "/", "%", "negate", "abs", "power", "round", "round_money"):
        operands = kinds[:1] if function == "round_money" else kinds
        if {"text", "list", "boolean"} & set(operands):
            raise Problem(f"{function} needs numbers.", "For a number in a text, use number_in().")
    if function == "period":
        return "text" if values[1].sql != "'day'" else "date"
    if (returns := FUNCTIONS[function].returns) != "same":
        return returns
    if function == "-" and kinds == ["date", "date"]:
        return "integer"
    order: tuple[ColumnType, ...] = ("date", "decimal")
    return next((kind for kind in (*order, *kinds) if kind in kinds), None)
