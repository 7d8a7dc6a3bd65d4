"""Worked examples for the prompts, on a made-up ledger and a made-up table. Tests run them."""

from dataclasses import dataclass

from beanchain.ops import (
    AddColumn,
    Aggregate,
    Convert,
    FillPeriods,
    GroupBy,
    Join,
    Labels,
    Operation,
    Pivot,
    SelectColumn,
    SelectRow,
    SortBy,
    SortKey,
    Window,
)
from beanchain.planners.model.drafts import Draft
from beanchain.planners.model.moves import Answer, Decline, Move, Verdict


@dataclass(frozen=True)
class Example:
    question: str
    steps: tuple[Draft, ...]
    ending: Move


def _example(question: str, *steps: tuple[str, Operation], ending: Move) -> Example:
    drafts = (
        Draft(step, why, ("yes", "no") if isinstance(step, AddColumn) and step.labels else ())
        for why, step in steps
    )
    return Example(question, tuple(drafts), ending)


def _total(*by: str, of: str = "number") -> GroupBy:
    return GroupBy([*by, "currency"], [Aggregate("amount", "sum", of)])


def _highest(column: str) -> SortBy:
    return SortBy([SortKey(column, descending=True)], limit=1)


_SPENT = "kind = 'expenses' AND "
_MONTH = AddColumn("month", "period(date, 'month')")

# fmt: off
LEDGER_EXAMPLES = (
    _example(
        "How much went on moorings last month?",
        ("keep last month's moorings",
         SelectRow("under(account, 'Expenses:Mooring') AND during(date, 'last month')")),
        ("add them up", _total()),
        ending=Answer("Moorings cost {amount} last month."),
    ),
    _example(
        "Who paid us most in 2021, leaving out #salvage?",
        ("keep that year's income without the tag",
         SelectRow("kind = 'income' AND during(date, '2021') AND NOT 'salvage' IN tags")),
        ("add up each payee, shown positive", _total("payee", of="-number")),
        ("keep the largest", _highest("amount")),
        ending=Answer("{payee} paid most: {amount}."),
    ),
    _example(
        "Who did we pay in our dearest month of 2021?",
        ("keep that year's expenses", SelectRow(_SPENT + "during(date, '2021')")),
        ("give each row its month", _MONTH),
        ("add up each month", _total("month")),
        ("keep the dearest", _highest("amount")),
        ("keep the rows of t2 in that month", Join("t4", "semi", ["month"], source="t2")),
        ("add up each payee", _total("payee")),
        ending=Answer("In that month you paid {payee}."),
    ),
    _example(
        "Monthly average for sails in 2021",
        ("keep that year's sails",
         SelectRow("under(account, 'Expenses:Sails') AND during(date, '2021')")),
        ("give each row its month", _MONTH),
        ("add up each month", _total("month")),
        ("add the empty months", FillPeriods("month", "month", "2021")),
        ("average the months", GroupBy(["currency"], [Aggregate("average", "average", "amount")])),
        ending=Answer("Sails cost {average} a month."),
    ),
    _example(
        "What were we worth at the end of 2021?",
        ("keep assets and debts up to then",
         SelectRow("kind IN ('assets', 'liabilities') AND during(date, 'through 2021')")),
        ("value them at that day's prices", Convert("NOK", "last_day('2021')")),
        ("add them up", _total()),
        ending=Answer("You were worth {amount}."),
    ),
    _example(
        "Did we spend more in 2021 than in 2020?",
        ("keep the expenses of both years", SelectRow(_SPENT + "during(date, '2020 to 2021')")),
        ("add up each year, side by side", GroupBy(["currency"], [
            Aggregate("earlier", "sum", "number", "during(date, '2020')"),
            Aggregate("later", "sum", "number", "during(date, '2021')"),
        ])),
        ending=Verdict("later > earlier", "all"),
    ),
    _example(
        "Which payees are public bodies?",
        ("list the payees", GroupBy(["payee"])),
        ("judge each", AddColumn("public", labels=Labels("payee", "Is it a public body?"))),
        ("keep those", SelectRow("public = 'yes'")),
        ending=Answer("The public bodies are {payee}."),
    ),
    _example("Should we sell the ketch?", ending=Decline("A ledger cannot give advice.")),
)

TABLE_EXAMPLES = (
    _example(
        "How many lighthouses were lit before 1860?",
        ("keep those lit before 1860", SelectRow("lit < 1860")),
        ("count them", GroupBy([], [Aggregate("lighthouses", "count")])),
        ending=Answer("{lighthouses} were lit before 1860."),
    ),
    _example(
        "Which is the tallest on the north coast?",
        ("keep the north coast", SelectRow("mentions(coast, 'north')")),
        ("keep the tallest", _highest("height")),
        ("keep its name", SelectColumn(["name"])),
        ending=Answer("The tallest is {name}."),
    ),
    _example(
        "Which is listed after Gannet Rock?",
        ("give each row the name above", AddColumn("above", window=Window("previous", "name"))),
        ("keep the row under Gannet Rock", SelectRow("above = 'Gannet Rock'")),
        ("keep its name", SelectColumn(["name"])),
        ending=Answer("{name} comes next."),
    ),
    _example(
        "How much taller is Gannet Rock than Selkie Point?",
        ("put the two heights side by side", GroupBy([], [
            Aggregate("gannet", "max", "height", "name = 'Gannet Rock'"),
            Aggregate("selkie", "max", "height", "name = 'Selkie Point'"),
        ])),
        ("subtract", AddColumn("difference", "gannet - selkie")),
        ending=Answer("It is {difference} taller."),
    ),
    _example(
        "Is it true that the south coast has 2 lighthouses?",
        ("keep the south coast", SelectRow("coast = 'South'")),
        ("count them", GroupBy([], [Aggregate("lighthouses", "count")])),
        ending=Verdict("lighthouses = 2", "all"),
    ),
)
# fmt: on

# Shown only when arguments are asked for, since the examples above have no use for them.
SPARE_ARGUMENTS = (
    Draft(Pivot(["account"], "month", "number")),
    Draft(AddColumn("percent", window=Window("share", "amount"))),
    Draft(SelectColumn(["date", "payee", "number"])),
)
