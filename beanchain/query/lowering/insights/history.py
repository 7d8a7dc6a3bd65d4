"""The time before a period, and a flow's postings in both."""

from datetime import date

from msgspec.structs import replace

from beanchain.errors import Declined
from beanchain.ops import Aggregate, Union
from beanchain.periods import Period
from beanchain.periods.phrases import moved_back
from beanchain.query import tree as q
from beanchain.query.dimensions import By, Dimension
from beanchain.query.lowering.bench import Bench, Steps
from beanchain.query.lowering.conditions import is_among
from beanchain.query.lowering.money import comparable
from beanchain.query.lowering.selection import selected
from beanchain.query.measures import Measure
from beanchain.store import Table, literal

IS_NOW, IS_BEFORE = "side = 'now'", "side = 'before'"


def edges(period: str | None, bench: Bench) -> tuple[date, date]:
    days = bench.days(period)
    return days.start or date.min, days.end or bench.workspace.today


def recorded(bench: Bench) -> tuple[date, date]:
    """The first and the last day with income or expenses, through today."""
    [(first, last)] = bench.workspace.database.query(
        f"SELECT min(date), max(date) FROM postings WHERE {is_among('kind', Measure.PROFIT.kinds)}"
        f" AND bookkeeping IS NULL AND date <= {literal(bench.workspace.today)}"
    )
    if first is None:
        raise Declined("This ledger has no income or expenses yet.", "Ask for a balance.")
    return first, last


def earlier(period: str, count: int, unit: str | None, bench: Bench) -> Period:
    """The same days, so many units back; with no unit, so many periods of its own length."""
    try:
        return moved_back(bench.days(period), count, unit, bench.workspace.calendar)
    except (ValueError, OverflowError):
        raise Declined(f'There is no time before "{period}".', "Give a shorter period.") from None


def warn_of_unrecorded_days(now: Period, before: Period, bench: Bench) -> None:
    """A side that the ledger covers only in part looks smaller than it was."""
    first, last = recorded(bench)
    if before.start and before.start < first.replace(day=1):
        bench.warnings.append(f"Income and expenses begin on {first}, so {before} is incomplete.")
    if now.start and last < now.start:
        bench.warnings.append(f"Income and expenses end on {last}, before this period.")


def now_and_before(now: q.Query, before: q.Query, bench: Bench) -> Steps[Table]:
    """The postings of both in one currency, told apart by the column `side`."""
    rows = yield from selected(now, bench)
    others = yield from selected(before, bench)
    rows = yield Union([others.name], ["now", "before"], "side", source=rows.name)
    return (yield from comparable(rows, now.currency, "date", bench))


def both_sums(of: str, where: str = "") -> list[Aggregate]:
    also = f" AND {where}" if where else ""
    return [
        Aggregate("previous", "sum", of, IS_BEFORE + also),
        Aggregate("amount", "sum", of, IS_NOW + also),
    ]


def category_of(query: q.Query) -> Dimension:
    """The level under the root; inside a named account, the level under that account."""
    names = [name for f in query.filters if isinstance(f, q.Accounts) for name in f.names]
    return Dimension(By.CATEGORY, max((name.count(":") + 2 for name in names), default=2))


def payments_through(query: q.Query, bench: Bench) -> Steps[Table]:
    """The postings from the ledger's first day to the period's last.

    Tax and fees that are kept back from income follow that income, and have no habits of their own.
    """
    filters = query.filters
    named = any(isinstance(found, q.Accounts | q.OneOf) for found in filters)
    if query.measure is not Measure.EARNED and not named:
        bench.note("what is kept back from income, such as tax on pay, is left out")
        filters += (q.Not(q.Alongside(q.OfKind(("income",)), "credit")),)
    period = query.period and f"through {edges(query.period, bench)[1]}"
    return (yield from selected(replace(query, filters=filters, period=period), bench))
