"""Every operator and function that an expression may use."""

from typing import Literal

from msgspec import Struct

from beanchain.store.quoting import DECIMAL
from beanchain.store.table import ColumnType


class Function(Struct, frozen=True):
    """`sql` and `english` are templates: {0} is the first argument, {all} and {rest} are lists.

    A function without `sql` has a method of its own in the compiler. One without `usage` is an
    operator, or another name for a documented function.
    """

    sql: str
    returns: ColumnType | Literal["same"]
    arity: tuple[int, int]
    english: str = ""
    usage: str = ""
    doc: str = ""


MANY = 100_000
ONE, TWO, THREE = (1, 1), (2, 2), (3, 3)
_NUMBER_IN_TEXT = r"replace(regexp_extract({0}::VARCHAR, '-?\d[\d,]*(\.\d+)?'), ',', '')"

OPERATORS = {
    "and": Function("", "boolean", (2, MANY)),
    "or": Function("", "boolean", (2, MANY)),
    # Negations are true of a missing value: "not at X" keeps the rows that have no payee.
    "not": Function("({0} IS NOT TRUE)", "boolean", ONE, "not {0}"),
    "<>": Function("({0} IS DISTINCT FROM {1})", "boolean", TWO, "{0} is not {1}"),
    "=": Function("({0} = {1})", "boolean", TWO, "{0} is {1}"),
    "is": Function("({0} IS NOT DISTINCT FROM {1})", "boolean", TWO, "{0} is {1}"),
    "<": Function("({0} < {1})", "boolean", TWO, "{0} < {1}"),
    "<=": Function("({0} <= {1})", "boolean", TWO, "{0} ≤ {1}"),
    ">": Function("({0} > {1})", "boolean", TWO, "{0} > {1}"),
    ">=": Function("({0} >= {1})", "boolean", TWO, "{0} ≥ {1}"),
    "between": Function("({0} BETWEEN {1} AND {2})", "boolean", THREE, "{0} is from {1} to {2}"),
    "in": Function("({0} IN ({rest}))", "boolean", (2, MANY), "{0} is one of {rest}"),
    "is null": Function("({0} IS NULL)", "boolean", ONE, "there is no {0}"),
    "like": Function("({0} LIKE {1})", "boolean", TWO, "{0} is like {1}"),
    "ilike": Function("({0} ILIKE {1})", "boolean", TWO, "{0} is like {1}"),
    "+": Function("({0} + {1})", "same", TWO, "{0} + {1}"),
    "-": Function("({0} - {1})", "same", TWO, "{0} − {1}"),
    "negate": Function("(- {0})", "same", ONE, "−{0}"),
    "*": Function("", "same", TWO, "{0} × {1}"),
    "/": Function("exact_div({0}, {1})", "decimal", TWO, "{0} ÷ {1}"),
    "%": Function("({0} % {1})", "same", TWO, "{0} modulo {1}"),
    "||": Function("concat({0}, {1})", "text", TWO, "{0} joined to {1}"),
    "case": Function("", "same", (3, MANY)),
    "item": Function("{0}[{1}]", "text", TWO),
    "as text": Function("{0}::VARCHAR", "text", ONE, "{0}"),
    "as date": Function("{0}::DATE", "date", ONE, "{0}"),
    "as integer": Function("{0}::BIGINT", "integer", ONE, "{0}"),
    "as decimal": Function(f"{{0}}::{DECIMAL}", "decimal", ONE, "{0}"),
    "as boolean": Function("{0}::BOOLEAN", "boolean", ONE, "{0}"),
}


def _listed(
    usage: str,
    sql: str,
    returns: ColumnType | Literal["same"],
    doc: str,
    english: str = "",
    optional: int = 0,
) -> tuple[str, Function]:
    name, _, parameters = usage.rstrip(")").partition("(")
    count = len(parameters.split(",")) if parameters else 0
    arity = (count - 1, MANY) if "…" in parameters else (count - optional, count)
    return name, Function(sql, returns, arity, english, usage, doc)


# fmt: off
LISTED = dict([
    _listed("under(account, parent, …)", "", "boolean",
            "The account is a parent or one of its sub-accounts.", "{0} is under {rest}"),
    _listed("cut(account, depth)", "account_cut({0}, {1})", "text",
            "The first parts of the name; depth 2 is the category.", "{0} cut to depth {1}"),
    _listed("leaf(account)", "account_leaf({0})", "text",
            "The last part of the name.", "the last part of {0}"),
    _listed("with_parents(account)", "account_with_parents({0})", "list",
            "The account's parents, and last itself.", "{0} and its parents"),
    _listed("account_number(account)", "account_digits({0})", "text",
            "The digits that begin a part of the name (the last such part).", "account number"),
    _listed("during(date, period)", "", "boolean",
            "The date lies in a period given in words, such as 'last month'."),
    _listed("period(date, grain)", "", "text",
            "The label of the date's 'day', 'week', 'month', 'quarter', 'year' or 'fiscal_year'."),
    _listed("first_day(period)", "", "date",
            "The first day of a period in words, or of a label.", "the first day of {0}"),
    _listed("last_day(period)", "", "date",
            "The last day of a period in words, or of a label.", "the last day of {0}"),
    _listed("today()", "", "date", "The day given by --today, else the system date."),
    _listed("year(date)", "year({0})", "integer", "The year.", "the year of {0}"),
    _listed("quarter(date)", "quarter({0})", "integer", "1 to 4.", "the quarter of {0}"),
    _listed("month(date)", "month({0})", "integer", "1 to 12.", "the month of {0}"),
    _listed("day(date)", "day({0})", "integer", "The day of the month.", "the day of {0}"),
    _listed("dayname(date)", "dayname({0})", "text", "'Monday' to 'Sunday'.", "the weekday"),
    _listed("monthname(date)", "monthname({0})", "text", "'January' to 'December'.",
            "the month of {0}"),
    _listed("add_months(date, count)", "({0} + to_months({1}::INTEGER))::DATE", "date",
            "So many months later. For days, write date + 30.", "{0} + {1} months"),
    _listed("abs(number)", "abs({0})", "same", "Without its sign.", "the size of {0}"),
    _listed("sign(number)", "sign({0})", "integer", "-1, 0 or 1.", "the sign of {0}"),
    _listed("power(number, exponent)", f"printf('%.13e', pow({{0}}, {{1}}))::{DECIMAL}", "decimal",
            "To 14 digits. For a ratio or a factor, and never for money.", "{0} to the power {1}"),
    _listed("round(number, places)", "", "decimal",
            "Rounded half to even; no places means 0.", "{0} rounded", optional=1),
    _listed("round_money(number, currency)", "", "decimal",
            "Rounded half to even, to the currency's usual places and at least 2.", "{0} rounded"),
    _listed("floor(number)", f"floor({{0}}::{DECIMAL})::{DECIMAL}", "decimal", "Rounded down."),
    _listed("ceil(number)", f"ceil({{0}}::{DECIMAL})::{DECIMAL}", "decimal", "Rounded up."),
    _listed("least(value, …)", "least({all})", "same", "The smallest."),
    _listed("greatest(value, …)", "greatest({all})", "same", "The largest."),
    _listed("coalesce(value, …)", "coalesce({all})", "same", "The first that is not missing."),
    _listed("nullif(value, other)", "nullif({0}, {1})", "same", "Missing where the two are equal."),
    _listed("contains(whole, part)", "contains({0}, {1})", "boolean",
            "A list has the item, or a text the part; the same as part IN whole.",
            "{0} contains {1}"),
    _listed("mentions(text, words)", "contains(lower({0}), lower({1}))", "boolean",
            "The text contains the words, in any letter case.", "{0} mentions {1}"),
    _listed("starts_with(text, start)", "starts_with({0}, {1})", "boolean",
            "The text starts so.", "{0} starts with {1}"),
    _listed("ends_with(text, end)", "ends_with({0}, {1})", "boolean",
            "The text ends so.", "{0} ends with {1}"),
    _listed("regexp_matches(text, pattern)", "regexp_matches({0}, {1})", "boolean",
            "The regular expression is found in the text.", "{0} matches {1}"),
    _listed("regexp_extract(text, pattern, group)", "regexp_extract({all})", "text",
            "What the regular expression, or one group of it, finds.", optional=1),
    _listed("lower(text)", "lower({0})", "text", "In lower case."),
    _listed("upper(text)", "upper({0})", "text", "In upper case."),
    _listed("trim(text)", "trim({0})", "text", "Without spaces at its ends."),
    _listed("length(value)", "length({0})", "integer", "Characters of a text, or items of a list."),
    _listed("left(text, count)", "left({0}, {1})", "text", "The first characters."),
    _listed("right(text, count)", "right({0}, {1})", "text", "The last characters."),
    _listed("substring(text, start, count)", "substring({all})", "text",
            "Part of a text; the first character is 1.", optional=1),
    _listed("split_part(text, separator, index)", "split_part({all})", "text",
            "One piece of a split text; the first is 1."),
    _listed("number_in(text)", f"try_cast({_NUMBER_IN_TEXT} AS {DECIMAL})", "decimal",
            "The first number in a text such as '1,250 km'.", "the number in {0}"),
    _listed("each(list)", "", "text",
            "As a whole add_column expression: one row for each item (tag, link).", "each of {0}"),
])
# fmt: on

FUNCTIONS = OPERATORS | LISTED
