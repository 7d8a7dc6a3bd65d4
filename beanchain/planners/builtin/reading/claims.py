"""Yes-or-no questions: a figure, and a test of its rows."""

from dataclasses import replace
from decimal import Decimal

from beanchain.planners.builtin import intent
from beanchain.planners.builtin.intent import (
    TRANSACTION,
    Comparison,
    Dimension,
    Figure,
    Query,
    Share,
    Threshold,
    Verdict,
)
from beanchain.planners.builtin.reading.context import Context
from beanchain.planners.builtin.reading.dimensions import ROWS
from beanchain.planners.builtin.reading.figures import read_figure
from beanchain.planners.builtin.reading.names import resolve
from beanchain.planners.builtin.reading.negation import FILTERS
from beanchain.planners.builtin.reading.refusals import cannot_place
from beanchain.planners.builtin.terms import Clause, Term

_OPPOSITE = {"any": "none", "none": "any", "all": "not all", "not all": "all"}
_ASKING = ("ask.amount", "ask.which", "ask.who", "ask.what", "ask.when", "ask.where", "ask.duration")
_SIGNS = {"positive": ">", "negative": "<", "zero": "="}
ZERO = Decimal(0)


def read_claim(clause: Clause, context: Context) -> Verdict | None:
    if not _is_claim(clause):
        return None
    clause = clause.without(clause.all("claim"))
    denial = _denial(clause)
    verdict = _settled(clause, context) or _compared(clause, context) or _tested(clause, context)
    verdict = verdict or _identified(clause, context) or _exists(clause, context)
    return replace(verdict, rows=_OPPOSITE[verdict.rows]) if denial else verdict  # type: ignore[arg-type]


def _is_claim(clause: Clause) -> bool:
    if clause.had("claim"):
        return not clause.had("ask.amount", "ask.which")
    opening = [term for term in clause.terms if term.opens]
    asks = any(term.is_a("aux", "measure.held") and term.words[0] in ("did", "do", "doe", "is", "was", "were", "are", "has", "have", "am", "had") for term in opening)
    asks = asks or any(t.is_a("measure.net_worth", "measure.receivable") and t.words[0] in ("are", "am", "were", "was") for t in opening)
    counts = any(t.is_a("stat.count") and t.words[0] == "how" for t in clause.terms)
    return asks and not counts and not any(t.is_a(*_ASKING) and not clause.follows(t, "than", "bound") for t in clause.terms)


def _denial(clause: Clause) -> bool:
    """Take a negation of the whole sentence, as against one of a name."""
    cues = clause.all("not.verb", "not.never")
    cues += [t for t in clause.all("not") if t.words in (("no",), ("not",)) and not clause.precedes(t, *FILTERS, skipping=("prep",))]
    cues += [t for t in clause.all("not") if t.words == ("no",) and clause.follows(t, "aux") and t not in cues]
    cues = [t for t in cues if not clause.follows(t, "relative")]
    if len(cues) > 1 or cues and cues[0].start == 0 and cues[0].is_a("not.verb"):
        cannot_place(clause, *cues)
    for cue in cues:
        clause.replace(cue, *([replace(cue, kind="any")] if cue.is_a("not.never") else []))
    return bool(cues)


def _settled(clause: Clause, context: Context) -> Verdict | None:
    cues = clause.all("measure.settled")
    linked = any(link.sort == "link" for term in clause.all("name") for link in term.links)
    cues = cues or (clause.all("measure.paid", "measure.earned") if linked else [])
    cues = cues or ([t for t in clause.all("measure.repaid") if "off" in t.words] if not clause.had("limit") else [])
    if not cues:
        return None
    clause.replace(cues[0], replace(cues[0], kind="measure.open"))
    clause.use(*cues[1:])
    return Verdict(_totalled(read_figure(clause.without(()), context)), "none", (Threshold("<>", ZERO),))


def _compared(clause: Clause, context: Context) -> Verdict | None:
    cue = clause.find("than", "bound", "change.up", "change.down")
    if cue is None or cue.words == ("over",) and clause.precedes(cue, "period"):
        return None
    grouped = clause.had("by.every", "by.each", "always")
    figure = read_figure(clause.without(clause.all("always")), context)
    if not isinstance(figure, Comparison) or len(figure.sides) != 2 or clause.had("limit"):
        cannot_place(clause, cue)
    more = clause.had("compare.more", "bound.>", "change.up")
    operator = "=" if clause.had("bound.=") else ">"
    (_, first), (_, second) = figure.sides
    if first.period != second.period:  # the difference is the later minus the earlier
        said = [t.phrase for t in clause.all("period")]
        later_first = cue.is_a("change") or len(said) < 2 or said[0].lower() in (second.period or "").lower()
        if len(said) == 2 and not cue.is_a("change"):
            later_first = str(context.days(said[0]).end) >= str(context.days(said[1]).end) if context.days(said[0]) in (context.days(q.period or "through today") for q in (first, second)) and context.days(said[1]) in (context.days(q.period or "through today") for q in (first, second)) else later_first
        operator = operator if operator == "=" else ">" if more == later_first else "<"
    return Verdict(figure, "all" if grouped or not first.groups else "any", (Threshold(operator, ZERO),))  # type: ignore[arg-type]


def _tested(clause: Clause, context: Context) -> Verdict | None:
    terms = clause.all("limit", "test") or [t for t in clause.all("number") if not clause.follows(t, "extreme")]
    if not terms:
        return None
    tests = tuple(
        Threshold(_SIGNS[t.value], ZERO) if t.is_a("test") else Threshold(t.value or "=", t.number, t.phrase or None)  # type: ignore[arg-type]
        for t in terms
    )
    rest = clause.without([*terms, *clause.all("always")])
    every = clause.had("by.every", "by.each", "always") or clause.had("all") and clause.had(*ROWS)
    some = clause.had("any", "ever") or not every and _one_of_many(clause, terms[0])
    counted = clause.precedes(terms[0], *ROWS, skipping=("name",))
    if counted and not tests[0].currency:  # "more than 20 times"
        rest.terms.append(replace(counted, kind="stat.count"))
        some = False
    if every or some:
        _quantify(rest)
    figure = read_figure(rest, context)
    if isinstance(figure, Query):
        figure = _rows_to_test(figure, every or some, tests, context)
    return Verdict(figure, "any" if some and not every else "all", tests)


def _one_of_many(clause: Clause, limit: Term) -> bool:
    """ "Was there a bill over 100", as against "was the bill over 100"."""
    noun = clause.follows(limit, *ROWS, skipping=("prep.of", "relative", "aux"))
    dipped = clause.had("dim.day", "change.down") or any(t.words == ("overdrawn",) for t in clause.terms) and clause.had("period")
    return dipped or clause.had("by.a") and not clause.had("stat.average") or bool(noun and not clause.had("stat", "extreme") and not clause.had("period", "name") )


def _quantify(rest: Clause) -> None:
    """The noun after "any" or "a" is what the rows are."""
    for noun in rest.all("dim", "key"):
        if cue := rest.follows(noun, "by.a"):
            cue.kind = "by"
        elif not rest.follows(noun, "by") and not (noun.is_a("dim.account") and rest.follows(noun, "name")):
            rest.replace(noun, replace(noun, kind="by"), noun)


def _rows_to_test(query: Query, many: bool, tests: tuple[Threshold, ...], context: Context) -> Query:
    if not many and not query.rank:
        query = replace(query, groups=tuple(g for g in query.groups if g not in (TRANSACTION, intent.ITEM)))
    elif not query.groups:
        level = query.measure.stock and not query.measure.open_items
        query = replace(query, groups=(Dimension("day") if level else TRANSACTION,))
    debts = [n for f in query.filters if isinstance(f, intent.Accounts) for n in f.names]
    if query.measure.name == "balance" and debts and all(context.linker.accounts.kinds[n] == "liabilities" for n in debts):
        if all(test.value and test.value > 0 for test in tests):
            query = replace(query, measure=intent.OWED)
    return replace(query, pivot=False)


def _identified(clause: Clause, context: Context) -> Verdict | None:
    """ "Was rent our biggest category?": the first name or period is tested against the top row."""
    cue = clause.find("extreme")
    subject = next((t for t in clause.all("name", "period") if cue and t.start < cue.start), None)
    if cue is None or subject is None:
        return None
    figure = read_figure(clause.without([subject]), context)
    if not isinstance(figure, Query) or len(figure.groups) != 1:
        cannot_place(clause, subject)
    if subject.is_a("period"):
        if figure.groups[0].name != (subject.period and subject.period.unit):
            cannot_place(clause, subject)
        if figure.period is None:
            cannot_place(clause, cue)
        year = context.days(figure.period)
        dated = any(c.isdigit() for c in subject.phrase[2:]) or year.unit != "year"
        return Verdict(figure, "any", is_one_of=intent.During(subject.phrase if dated else f"{subject.phrase} {figure.period}"))
    link = resolve(subject, figure.measure.kinds, clause, context)
    if link.sort == "account" and figure.groups == (TRANSACTION,):
        figure = replace(figure, groups=(Dimension("category", link.label.count(":") + 1),))
    return Verdict(figure, "any", is_one_of=link.filter)


def _exists(clause: Clause, context: Context) -> Verdict:
    every = clause.had("by.every", "by.each")
    figure = read_figure(clause, context)
    if isinstance(figure, Comparison | Share) or clause.had("extreme", "stat.average"):
        cannot_place(clause, clause.terms[0])
    if not isinstance(figure, Query):
        return Verdict(figure, "any")
    if figure.measure.stock or figure.measure == intent.PROFIT or every:
        test = Threshold(">" if figure.measure == intent.PROFIT else "<>", ZERO)
        return Verdict(figure, "all" if every else "any", (test,))
    return Verdict(replace(figure, groups=(TRANSACTION,), count=None), "any")


def _totalled(figure: Figure) -> Figure:
    return replace(figure, groups=()) if isinstance(figure, Query) and not figure.measure.open_items else figure
