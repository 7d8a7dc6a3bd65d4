"""Yes-or-no questions: a figure, and a test of its rows."""

from decimal import Decimal

from msgspec.structs import replace

from beanchain.planners.builtin.reading.context import Context
from beanchain.planners.builtin.reading.figures import read_figure
from beanchain.planners.builtin.reading.names import resolve
from beanchain.planners.builtin.reading.negation import FILTERS
from beanchain.planners.builtin.reading.refusals import cannot_place
from beanchain.planners.builtin.reading.shapes.limits import threshold
from beanchain.planners.builtin.reading.shapes.shape import ROWS
from beanchain.planners.builtin.reading.times import in_year_of
from beanchain.planners.builtin.terms import Clause, Term
from beanchain.query.dimensions import (
    DAY,
    ITEM,
    TRANSACTION,
    By,
    Dimension,
)
from beanchain.query.measures import Measure
from beanchain.query.tree import (
    Accounts,
    Comparison,
    During,
    Operator,
    Quantifier,
    Query,
    Share,
    Threshold,
    Verdict,
)

_OPPOSITE: dict[Quantifier, Quantifier] = {
    "any": "none", "none": "any", "all": "not all", "not all": "all",
}  # fmt: skip
_ASKING = "ask.amount ask.which ask.who ask.what ask.when ask.where ask.duration"
_AUXILIARIES = "did do doe is was were are has have am had"
_EVERY = "by.every by.each always"
_ZERO = Decimal(0)


def read_claim(clause: Clause, context: Context) -> Verdict | None:
    if not _is_claim(clause):
        return None
    context.claim = True
    clause = clause.without(clause.all("claim"))
    denied = _take_denial(clause)
    for reader in (_settled, _compared, _tested, _identified):
        if verdict := reader(clause, context):
            break
    else:
        verdict = _exists(clause, context)
    return replace(verdict, rows=_OPPOSITE[verdict.rows]) if denied else verdict


def _is_claim(clause: Clause) -> bool:
    asks = any(not clause.follows(term, "than bound") for term in clause.had(_ASKING))
    asks = asks or any(
        clause.later(stop, until="claim aux") and not clause.had("claim") and stop.text == "?"
        for stop in clause.had("break.stop")
    )
    if asks or any(term.says("how") for term in clause.had("stat.count")):
        return False
    if clause.terms[0].is_a("any") and clause.terms[0].start == 0 and clause.terms[-1].text == "?":
        return not clause.had("dim.month dim.week dim.day dim.category dim.payee")
    openers = clause.had("aux measure.held measure.net_worth measure.receivable")
    if clause.had("test") and clause.had("aux") and not clause.had("dim stat by extreme"):
        return True  # "March was profitable"
    return bool(clause.had("claim")) or any(t.opens and t.says(_AUXILIARIES) for t in openers)


def _take_denial(clause: Clause) -> bool:
    """Take a negation of the whole sentence, as against one of a name."""
    cues = clause.all("not.verb not.never")
    for term in clause.all("not"):
        whole = clause.follows(term, "aux") or not clause.precedes(term, FILTERS, past="prep")
        cues += [term] if term.words in (("no",), ("not",)) and whole else []
    cues = [term for term in cues if not clause.follows(term, "relative")]
    if len(cues) > 1 or any(term.start == 0 and term.is_a("not.verb") for term in cues):
        cannot_place(clause, *cues)  # a yes to "didn't we …?" could mean either
    for cue in cues:
        clause.replace(cue, *[cue.as_a("any")] * cue.is_a("not.never"))
    return bool(cues)


def _settled(clause: Clause, context: Context) -> Verdict | None:
    linked = any(link.sort == "link" for term in clause.all("name") for link in term.links)
    whole = linked or bool(clause.had("all.rows"))  # "have they paid everything"
    cues = clause.all("measure.settled" + " measure.paid measure.earned" * whole)
    cues += [
        t for t in clause.all("measure.repaid") if "off" in t.words and not clause.had("limit")
    ]
    if not cues or not (
        linked or clause.had("dim.invoice dim.bill party") or not clause.had("period")
    ):
        return None
    clause.replace(cues[0], cues[0].as_a("measure.open"))
    figure = read_figure(clause.without(cues[1:]), context)
    return Verdict(figure, "none", (Threshold("<>", _ZERO),))


def _compared(clause: Clause, context: Context) -> Verdict | None:
    if not (cue := clause.find("than bound change.up change.down")):
        return None
    figure = read_figure(clause.without(clause.all("always")), context)
    if not isinstance(figure, Comparison) or len(figure.sides) != 2 or clause.had("limit"):
        cannot_place(clause, cue)
    first, second = figure.sides
    operator: Operator = "=" if clause.had("bound.=") else ">"
    if first.period != second.period and operator != "=":  # the later minus the earlier
        more = bool(clause.had("compare.more bound.> change.up"))
        operator = ">" if more == _is_about_later(clause, cue, second, context) else "<"
    rows: Quantifier = "all" if clause.had(_EVERY) or not first.groups else "any"
    return Verdict(figure, rows, (Threshold(operator, _ZERO),))


def _is_about_later(clause: Clause, cue: Term, later: Query, context: Context) -> bool:
    """Whether the period that is said before "than" is the later one."""
    periods = clause.all("period")
    before = [term for term in periods if term.start < cue.start]
    if cue.is_a("change") or not before or len(periods) < 2:
        return bool(cue.is_a("change") or before or clause.had("now"))
    said = [in_year_of(before[-1], other, context).phrase for other in periods]
    return context.days(later.period or "today") in map(context.days, said)


def _tested(clause: Clause, context: Context) -> Verdict | None:
    numbers = [term for term in clause.all("number") if not clause.follows(term, "extreme")]
    if not (terms := clause.all("limit test") or numbers):
        return None
    tests = tuple(map(threshold, terms))
    rest = clause.without([*terms, *clause.all("always")]).copy()
    every = bool(clause.had(_EVERY) or (clause.had("all") and clause.had(ROWS)))
    some = not every and _is_one_of_many(clause, terms[0])
    if not tests[0].currency and (counted := clause.precedes(terms[0], ROWS, past="name")):
        rest.terms.append(counted.as_a("stat.count"))  # "more than 20 times"
        some = False
    if every or some:
        _group_by_nouns(rest)
    figure = read_figure(rest, context)
    if isinstance(figure, Query):
        figure = _as_owed(_rows_to_test(figure, every or some), tests, context)
    return Verdict(figure, "any" if some else "all", tests)


def _is_one_of_many(clause: Clause, limit: Term) -> bool:
    """ "Was there a bill over 100", as against "was the bill over 100"."""
    if clause.had("any ever dim.day change.down") or (
        limit.says("overdrawn") and clause.had("period")
    ):
        return True
    if clause.had("stat extreme"):
        return False
    noun = clause.follows(limit, ROWS, past="prep.of relative aux")
    return bool(clause.had("by.a") or (noun and (noun.plural or not clause.had("period name"))))


def _group_by_nouns(rest: Clause) -> None:
    """The noun after "any" or "a" is what the rows are."""
    rest.take("change.down")
    for noun in rest.all("dim key"):
        if cue := rest.follows(noun, "by"):
            cue.kind = "by" if cue.is_a("by.a") else cue.kind
        elif not (noun.is_a("dim.account") and rest.follows(noun, "name")):
            rest.replace(noun, noun.as_a("by"), noun)


def _rows_to_test(query: Query, many: bool) -> Query:
    groups = query.groups
    if not many and not query.rank:
        groups = tuple(group for group in groups if group not in (TRANSACTION, ITEM))
    elif not groups and query.measure.open_items:
        groups = (ITEM,)
    elif not groups:
        groups = (DAY if query.measure.level else TRANSACTION,)
    return replace(query, groups=groups, pivot=False)


def _as_owed(query: Query, tests: tuple[Threshold, ...], context: Context) -> Query:
    """ "Is the loan under 5,000" speaks of what is owed, not of a negative balance."""
    names = [name for f in query.filters if isinstance(f, Accounts) for name in f.names]
    debts = {context.linker.accounts.kinds[name] for name in names} == {"liabilities"}
    owed = debts and query.measure is Measure.BALANCE and all(_is_positive(t) for t in tests)
    return replace(query, measure=Measure.OWED) if owed else query


def _is_positive(test: Threshold) -> bool:
    return isinstance(test.value, Decimal) and test.value > 0


def _identified(clause: Clause, context: Context) -> Verdict | None:
    """ "Was rent our biggest category?": the first name or period is tested against the top row."""
    cue = clause.find("extreme")
    subject = next((t for t in clause.all("name period") if cue and t.start < cue.start), None)
    if subject is None:
        return None
    others = [term for term in clause.all("period") if term is not subject]
    figure = read_figure(clause.without([subject]), context)
    if not isinstance(figure, Query) or len(figure.groups) != 1:
        cannot_place(clause, subject)
    if subject.period:
        if figure.groups[0].noun != subject.period.unit.replace("_", " "):
            cannot_place(clause, subject)
        dated = in_year_of(subject, others[0], context) if others else subject
        return Verdict(figure, "any", is_one_of=During(dated.phrase))
    link = resolve(subject, figure.measure.kinds, clause, context)
    if link.sort == "account" and figure.groups == (TRANSACTION,):
        figure = replace(figure, groups=(Dimension(By.CATEGORY, link.label.count(":") + 1),))
    return Verdict(figure, "any", is_one_of=link.filter)


def _exists(clause: Clause, context: Context) -> Verdict:
    every = clause.had(_EVERY)
    for cue in clause.all("measure.settled"):  # "has the rent been paid this month"
        clause.replace(cue, cue.as_a("measure.paid"))
    figure = read_figure(clause, context)
    if isinstance(figure, Comparison | Share) or clause.had("extreme stat.average"):
        cannot_place(clause, clause.terms[0])
    if not isinstance(figure, Query):
        return Verdict(figure, "any")
    if figure.measure.level or figure.measure == Measure.PROFIT or every:
        test = Threshold(">" if figure.measure == Measure.PROFIT else "<>", _ZERO)
        return Verdict(figure, "all" if every else "any", (test,))
    return Verdict(replace(figure, groups=(TRANSACTION,), count=None, pivot=False), "any")
