"""Questions about a bank statement that was given with --table."""

from beanchain.errors import Declined
from beanchain.language.context import Context
from beanchain.language.en import wordings
from beanchain.language.meaning.compounds import combine_names
from beanchain.language.meaning.names import HOLDINGS, account_kinds, resolve
from beanchain.language.meaning.queries import require_all_used
from beanchain.language.meaning.times import read_period
from beanchain.language.senses import (
    Ask,
    Back,
    Bank,
    Change,
    Compare,
    Cue,
    Join,
    Stat,
    State,
    Verb,
)
from beanchain.language.terms import Clause, among, unfit
from beanchain.query.tree import Accounts, AgainstStatement, Status


def against_statement(clause: Clause, context: Context) -> AgainstStatement:
    if not (tables := list(context.workspace.tables)):
        hint = "Add --table statement=FILE, or use: beanchain reconcile"
        raise Declined("The question is about a statement, and none was given.", hint)
    table = "statement" if "statement" in tables else tables[context.settle("statement", tables)]
    account = _account(clause, context)
    period, _ = read_period(clause, context, level=False)
    statuses = _statuses(clause)
    counted = clause.take(Stat.COUNT)
    totals = [term for term in clause.had(Stat.TOTAL) if not clause.precedes(term, Cue.TOGETHER)]
    summed = clause.had(Ask.AMOUNT) or totals or not statuses
    clause.take(Bank.STATEMENT, Verb, Stat.LIST, Cue.EACH, Ask.WHERE, Back, Cue.DISTINCT)
    require_all_used(clause)
    return AgainstStatement(
        table, account, period, statuses, "count" if counted else "sum" if summed else "rows"
    )


def _account(clause: Clause, context: Context) -> str | None:
    combine_names(clause, context)
    names = clause.take(Cue.NAME)
    if stray := [term for term in names if not account_kinds(term) & set(HOLDINGS)]:
        unfit(*stray)
    named = [term for term in names if not term.says(wordings.BANK)]
    found = resolve(named[0], HOLDINGS, clause, context).filter if named else None
    return found.names[0] if isinstance(found, Accounts) else None


def _statuses(clause: Clause) -> tuple[Status, ...]:
    """Which rows of the pairing are asked for; none for the difference of the two sums."""
    differing = clause.take(Bank.DIFFERING)
    excused = [cue for cue in clause.free(Cue.NOT) if among(cue.inner, Bank.DIFFERING)]
    clause.use(*excused)
    missing = clause.take(Bank.MISSING, Bank.ONLY, Cue.DENIAL, State.UNPAIRED)
    matched = clause.take(Bank.MATCHED)
    if missing:
        also: tuple[Status, ...] = ("amount_differs",) if differing else ()
        return ("only_in_ledger" if _statement_lacks(clause) else "only_in_statement", *also)
    if differing:
        return ("amount_differs",)
    if clause.take(
        Change, Cue.BOUND, Compare, Cue.THAN, Cue.VERSUS, Cue.COMPARISON, Join.MINUS, Cue.BETWEEN
    ):
        return ()
    if not matched:
        unfit(*clause.had(Bank.STATEMENT))
    return ("matched",)


def _statement_lacks(clause: Clause) -> bool:
    """What comes after "missing from" or "not on" is the place that lacks the rows."""
    cue = clause.had(Bank.MISSING, Bank.ONLY, Cue.DENIAL, State.UNPAIRED)[0]
    statement = clause.had(Bank.STATEMENT)[0]
    between = [term for term in clause.later(cue) if term in clause.earlier(statement)]
    after = statement.start > cue.start and not among(between, Ask, Join, Cue.NOT)
    return not after if cue.is_a(Bank.ONLY) else after
