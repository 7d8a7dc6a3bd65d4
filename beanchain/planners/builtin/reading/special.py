"""Figures that are not a sum of postings: statements, prices, days to pay, unpaired legs."""

from dataclasses import replace

from beanchain.errors import Declined
from beanchain.planners.builtin import intent
from beanchain.planners.builtin.intent import (
    Accounts,
    AgainstStatement,
    DaysToSettle,
    Directives,
    Figure,
    Price,
    Unpaired,
)
from beanchain.planners.builtin.reading.context import Context
from beanchain.planners.builtin.reading.filters import combine_names
from beanchain.planners.builtin.reading.names import HOLDINGS, account_kinds, best_links, resolve
from beanchain.planners.builtin.reading.negation import negated
from beanchain.planners.builtin.reading.queries import read_query
from beanchain.planners.builtin.reading.refusals import cannot_place, require_all_used
from beanchain.planners.builtin.reading.times import read_period
from beanchain.planners.builtin.terms import Clause


def read_special(clause: Clause, context: Context) -> Figure | None:
    for cues, reader in (
        (("statement",), _against_statement),
        (("directive",), _directives),
        (("only.unpaired",), _unpaired),
        (("ask.duration",), _days_to_settle),
        (("measure.price",), _price),
    ):
        if clause.had(*cues) and (figure := reader(clause.without(()), context)):
            return figure
    return None


def _directives(clause: Clause, context: Context) -> Directives:
    [cue, *_] = clause.take("directive")
    if not clause.take("stat.count"):
        cannot_place(clause, cue)
    require_all_used(clause)
    return Directives(cue.value)


def _unpaired(clause: Clause, context: Context) -> Unpaired:
    clause.take("only.unpaired", "measure.transfer", "measure.got", "stat.list")
    names = clause.all("name")
    clearing = context.linker.accounts.of_concept("clearing", "assets", "equity", "liabilities")
    if not names and not clearing:
        raise Declined("The question names no account to look for unpaired legs in.", "Name one.")
    clause.terms.append(replace(clause.terms[0], kind="measure.movement"))
    query = read_query(clause, context)
    filters = query.filters if names else (Accounts(tuple(clearing)), *query.filters)
    context.note("a leg is paired by the opposite amount, at most 7 days apart")
    return Unpaired(replace(query, filters=filters, groups=()))


def _days_to_settle(clause: Clause, context: Context) -> DaysToSettle:
    cue = clause.take("ask.duration")[0]
    if not clause.had("dim.invoice", "dim.bill", "name", "party"):
        cannot_place(clause, cue)
    average = bool(clause.take("stat.average"))
    clause.take("measure.settled", "measure.paid", "measure.earned", "until", "dim.day", "dim.payment")
    clause.terms.append(replace(cue, kind="dim.invoice"))
    query = read_query(clause, context)
    if query.measure not in (intent.DEBITS, intent.CREDITS):
        cannot_place(clause, cue)
    return DaysToSettle(replace(query, groups=(intent.TRANSACTION,)), average)


def _price(clause: Clause, context: Context) -> Price | None:
    held = [link.label for t in clause.all("name") for link in best_links(t) if link.sort == "commodity"]
    codes = [*held, *(term.phrase for term in clause.all("currency"))]
    if not codes or len(codes) > 2 or len(held) > 1:
        return None
    clause.take("measure.price", "name", "currency", "extreme.latest", "stat.share", "dim.holding")
    period, others = read_period(clause, context, stock=True)
    require_all_used(clause)
    quote = codes[1] if len(codes) > 1 else context.catalog.home_currency
    return None if others or quote in (None, codes[0]) else Price(codes[0], str(quote), period)


def _against_statement(clause: Clause, context: Context) -> AgainstStatement:
    if not context.tables:
        raise Declined("The question is about a statement, and none was given.", "Add --table statement=FILE.")
    table = "statement" if "statement" in context.tables or len(context.tables) > 1 else context.tables[0]
    if table not in context.tables:
        table = context.tables[context.settle("statement", context.tables)]
    combine_names(clause, context)
    names = [term for term in clause.take("name") if account_kinds(term) & set(HOLDINGS)]
    if stray := [term for term in clause.terms if term.is_a("name") and term not in names]:
        cannot_place(clause, *stray)
    named = [t for t in names if t.words != ("bank",)]
    found = resolve(named[0], HOLDINGS, clause, context).filter if named else None
    period, _ = read_period(clause, context, stock=False)
    statuses, result = _wanted_rows(clause)
    clause.take("statement", "measure", "stat.list", "by.each", "by.every", "ask.where", "anaphor", "distinct")
    require_all_used(clause)
    account = found.names[0] if isinstance(found, Accounts) else None
    return AgainstStatement(table, account, period, statuses, result)  # type: ignore[arg-type]


def _wanted_rows(clause: Clause) -> tuple[tuple[str, ...], str]:
    statement = clause.all("statement")[0]
    differing = clause.take("differing")
    excused = [cue for term in differing if (cue := negated(clause, term) or clause.follows(term, "not", skipping=("ask.where", "dim", "relative")))]
    clause.use(*excused)
    result = "count" if clause.take("stat.count") else "rows"
    missing = clause.take("unseen", "not", "only.unpaired")
    matched = clause.take("matched")
    if missing:
        # What comes after "missing from" or "not on" is the place that lacks them.
        lacking = clause.precedes(missing[0], "statement", skipping=("prep", "matched", "measure", "dim")) is not None
        if missing[0].words[:1] == ("only",):
            lacking = not lacking
        elif not lacking and statement.start > missing[0].start and not clause.follows(statement, "prep.on", "prep.in", "prep.from", "aux"):
            cannot_place(clause, missing[0])
        both = ("amount_differs",) if differing and not excused else ()
        return ("only_in_ledger" if lacking else "only_in_statement", *both), result
    if differing:
        return ("amount_differs",), result
    if clause.take("change", "bound", "compare", "than", "versus", "comparison", "join.minus", "between"):
        return (), "difference"
    if matched:
        return ("matched",), result
    cannot_place(clause, statement)
