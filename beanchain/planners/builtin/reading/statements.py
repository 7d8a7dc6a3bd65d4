"""Questions about a bank statement that was given with --table."""

from beanchain.errors import Declined
from beanchain.planners.builtin.reading.compounds import combine_names
from beanchain.planners.builtin.reading.context import Context
from beanchain.planners.builtin.reading.names import HOLDINGS, account_kinds, resolve
from beanchain.planners.builtin.reading.negation import negated
from beanchain.planners.builtin.reading.refusals import cannot_place, require_all_used
from beanchain.planners.builtin.reading.times import read_period
from beanchain.planners.builtin.terms import Clause
from beanchain.query.tree import Accounts, AgainstStatement, Status

_COMPARING = "change bound compare than versus comparison join.minus between"


def against_statement(clause: Clause, context: Context) -> AgainstStatement:
    if not (tables := context.tables):
        hint = "Add --table statement=FILE, or use: beanchain reconcile"
        raise Declined("The question is about a statement, and none was given.", hint)
    table = "statement" if "statement" in tables else tables[context.settle("statement", tables)]
    account = _account(clause, context)
    period, _ = read_period(clause, context, stock=False)
    statuses = _statuses(clause)
    counted = clause.take("stat.count")
    summed = (
        clause.had("ask.amount")
        or any(not clause.precedes(t, "together") for t in clause.had("stat.total"))
        or not statuses
    )
    clause.take("statement measure stat.list by.each by.every ask.where anaphor distinct")
    require_all_used(clause)
    return AgainstStatement(
        table, account, period, statuses, "count" if counted else "sum" if summed else "rows"
    )


def _account(clause: Clause, context: Context) -> str | None:
    combine_names(clause, context)
    names = clause.take("name")
    if stray := [term for term in names if not account_kinds(term) & set(HOLDINGS)]:
        cannot_place(clause, *stray)
    named = [term for term in names if term.words != ("bank",)]
    found = resolve(named[0], HOLDINGS, clause, context).filter if named else None
    return found.names[0] if isinstance(found, Accounts) else None


def _statuses(clause: Clause) -> tuple[Status, ...]:
    """Which rows of the pairing are asked for; none for the difference of the two sums."""
    differing = clause.take("differing")
    excused = [
        negated(clause, t) or clause.follows(t, "not", "ask.where dim relative") for t in differing
    ]
    clause.use(*excused)
    missing, matched = clause.take("unseen not only.unpaired"), clause.take("matched")
    if missing:
        also: tuple[Status, ...] = ("amount_differs",) if differing and not any(excused) else ()
        return ("only_in_ledger" if _statement_lacks(clause) else "only_in_statement", *also)
    if differing:
        return ("amount_differs",)
    if clause.take(_COMPARING):
        return ()
    if not matched:
        cannot_place(clause, *clause.had("statement"))
    return ("matched",)


def _statement_lacks(clause: Clause) -> bool:
    """What comes after "missing from" or "not on" is the place that lacks the rows."""
    cue, statement = clause.had("unseen not only.unpaired")[0], clause.had("statement")[0]
    after = clause.precedes(cue, "statement", past="prep matched measure dim") is not None
    if cue.says("only"):
        return not after
    if not after and statement.start > cue.start and not clause.follows(statement, "prep aux"):
        cannot_place(clause, cue)
    return after
