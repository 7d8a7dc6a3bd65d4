"""Yes-or-no questions: a figure, and a test of its rows."""

from decimal import Decimal
from typing import cast

from msgspec.structs import replace

from beanchain.language.context import Context
from beanchain.language.en import wordings
from beanchain.language.meaning.comparisons import read_sides
from beanchain.language.meaning.figures import read_figure
from beanchain.language.meaning.names import GROUPING, resolve
from beanchain.language.meaning.sets import spell_out_lack
from beanchain.language.meaning.shapes import threshold
from beanchain.language.meaning.times import in_year_of
from beanchain.language.senses import (
    Ask,
    Change,
    Compare,
    Cue,
    Extreme,
    Hint,
    Join,
    Mark,
    Noun,
    Prep,
    Role,
    Row,
    Sign,
    Stat,
    State,
    Unit,
    Verb,
)
from beanchain.language.terms import NOUNS, Clause, Term, among, unfit, without
from beanchain.query import tree as q
from beanchain.query.dimensions import DAY, ITEM, TRANSACTION, By, Dimension
from beanchain.query.measures import Measure

_OPPOSITE: dict[q.Quantifier, q.Quantifier] = {
    "any": "none", "none": "any", "all": "not all", "not all": "all",
}  # fmt: skip
_MIRRORED = {">": "<", "<": ">", ">=": "<=", "<=": ">=", "=": "="}
_ZERO = Decimal(0)


def read_claim(terms: list[Term], context: Context) -> q.Verdict | None:
    clause = Clause(terms)
    if not is_claim(clause):
        return None
    context.claim = True
    if verdict := _some_lack_it(
        Clause(without(terms, clause.had(Cue.CLAIM, Cue.INVERTED))), context
    ):
        return verdict
    denials = clause.had(Cue.DENIAL)
    # A yes to "didn't we …?" could mean either.
    if len(denials) > 1 or any(
        clause.follows(cue, Cue.RELATIVE) or _opens(clause, cue) for cue in denials
    ):
        unfit(*denials)
    if denials and any(
        t.start < denials[0].start for t in clause.playing(Role.ANY, Role.EVERY, Role.EACH)
    ):
        unfit(*denials)  # "was there a month with no …" is not "was there no month with …"
    clause = Clause(without(terms, [*clause.had(Cue.CLAIM, Cue.INVERTED), *denials]))
    if not without(clause, clause.had(Mark)):
        unfit(*terms)
    if (tied := clause.playing(Role.ONLY)) and clause.had(Cue.LIMIT, Cue.THAN, Cue.BOUND, Extreme):
        unfit(*tied)
    readers = (_settled, _compared, _tested, _exclusive, _identified)
    found = next(filter(None, (reader(clause, context) for reader in readers)), None)
    verdict = found or _exists(clause, context)
    return replace(verdict, rows=_OPPOSITE[verdict.rows]) if denials else verdict


def _some_lack_it(clause: Clause, context: Context) -> q.Verdict | None:
    """ "Was there a month with no fuel?"."""
    nouns = [t for t in clause.had(Unit, Noun) if t.role is Role.ANY or (t.plural and not t.role)]
    if not nouns or nouns[0].prep or not among(clause.later(nouns[0]), Cue.DENIAL, Cue.NOT):
        return None
    spell_out_lack(clause, nouns[0])
    if not (denials := among(clause.later(nouns[0]), Cue.DENIAL)):
        return None
    clause.swap(nouns[0], replace(nouns[0], role=Role.WHICH))
    figure = read_figure(clause.terms, context)
    if not isinstance(figure, q.Query) or len(clause.had(Cue.DENIAL)) > 1:
        unfit(*denials)
    return q.Verdict(replace(figure, having=()), "any", figure.having)


def _opens(clause: Clause, denial: Term) -> bool:
    return any(cue.start == denial.start for cue in clause.had(Cue.INVERTED))


def is_claim(clause: Clause) -> bool:
    asking = clause.had(Ask.AMOUNT, Ask.WHICH, Ask.WHO, Ask.WHAT, Ask.WHEN, Ask.WHERE, Ask.DURATION)
    if any(not clause.follows(term, Cue.THAN, Cue.BOUND) for term in asking):
        return False
    if any(term.says(wordings.ASKS_HOW) for term in clause.had(Stat.COUNT)):
        return False
    if any(term.says(wordings.EITHER_WAY) for term in clause.had(Verb.GAIN, Verb.PROFIT)):
        return False
    if any(
        among(clause.later(m), Stat.LIST, Stat.TOTAL, Ask)
        for m in clause.had(Mark.QUESTION, Mark.STOP)
    ):
        return False  # "is there anything? list it"
    if clause.had(Cue.CLAIM):
        return True
    first, last = clause.terms[0], clause.terms[-1]
    if first.is_a(Cue.ANY) and last.is_a(Mark.QUESTION):
        return not clause.had(Unit, Noun.CATEGORY, Noun.PAYEE)
    if clause.had(Sign) and not clause.had(*NOUNS, Stat, Extreme):
        return True  # "March was profitable"
    return bool(clause.had(Cue.INVERTED))


def _every(clause: Clause) -> list[Term]:
    every = clause.playing(Role.EVERY, Role.EACH) + clause.had(Cue.ALWAYS, Cue.EACH)
    several = [t for t in clause.playing(Role.ALL) if t.plural and t.prep is None]
    return every + ([] if clause.hinted(Hint.BOTH) else several)


def _settled(clause: Clause, context: Context) -> q.Verdict | None:
    linked = any(link.sort == "link" for term in clause.had(Cue.NAME) for link in term.links)
    whole = linked or clause.had(Cue.EVERYTHING)  # "have they paid everything"
    cues = clause.had(Verb.SETTLED, *((Verb.PAID, Verb.EARNED) if whole else ()))
    cues += [] if clause.had(Cue.LIMIT) else clause.hinted(Hint.IN_FULL)
    items = (
        linked or clause.had(Row.INVOICE, Row.BILL) or clause.hinted(Hint.CUSTOMER, Hint.SUPPLIER)
    )
    if not cues or (clause.had(Cue.PERIOD) and not items):
        return None
    terms = [cues[0].meaning(Verb.OPEN) if t is cues[0] else t for t in without(clause, cues[1:])]
    return q.Verdict(read_figure(terms, context), "none", (q.Threshold("<>", _ZERO),))


def _compared(clause: Clause, context: Context) -> q.Verdict | None:
    cue = clause.first(Cue.THAN, Cue.BOUND, Change.UP, Change.DOWN, Compare)
    if not cue or clause.had(Cue.LIMIT):
        return None
    operator = _operator(clause)
    spare = clause.had(Cue.ALWAYS) + [t for t in clause.had(Cue.BOUND) if clause.had(Compare.SAME)]
    said = read_sides(Clause(without(clause, spare)), context)
    if len(said) != 2 or clause.had(Join.OR, Stat.SHARE, Extreme, Change.ANY):
        unfit(cue)
    first, second = (replace(side, pivot=False) for side in said)
    if first.period == second.period:
        figure = q.Comparison((first, second), "change" if "<" in operator else "difference")
        operator = _MIRRORED[operator] if "<" in operator else operator
    else:  # the later minus the earlier
        ends = [str(context.days(side.period or "today").end) for side in said]
        later_first = ends[0] > ends[1]
        figure = q.Comparison((second, first) if later_first else (first, second), "change")
        if not later_first and not clause.had(Change):
            operator = _MIRRORED[operator]
    rows: q.Quantifier = "all" if _every(clause) or not first.groups else "any"
    return q.Verdict(figure, rows, (q.Threshold(cast(q.Operator, operator), _ZERO),))


def _operator(clause: Clause) -> str:
    """How the first side is said to stand to the second."""
    said = {term.value for term in clause.had(Cue.BOUND)}
    said |= {">" for _ in clause.had(Compare.MORE, Change.UP)}
    said |= {"<" for _ in clause.had(Compare.LESS, Change.DOWN)}
    said |= {"=" for _ in clause.had(Compare.EQUAL)}
    if not said and clause.had(Compare.SAME):
        said = {">="}
    return (
        said.pop() if len(said) == 1 else unfit(*clause.had(Cue.BOUND, Compare, Change, Cue.THAN))
    )


def _tested(clause: Clause, context: Context) -> q.Verdict | None:
    numbers = [term for term in clause.had(Cue.NUMBER) if not clause.beside(term, Extreme)]
    if not (terms := clause.had(Cue.LIMIT, Sign) or numbers):
        return None
    if len(counts := [term for term in terms if term.role is Role.TIMES]) == 1:
        terms = counts  # in "three visits over 100", the other limit picks the visits
    if cleared := [cue for term in terms if (cue := clause.follows(term, State.CLEARED))]:
        unfit(*cleared)  # "I cleared 500" is about no flag
    if placed := [
        t for t in among(terms, Cue.NUMBER) if t.prep in (Prep.IN, Prep.ON, Prep.FROM, Prep.BY)
    ]:
        unfit(*placed)
    tests = tuple(map(threshold, terms))
    rest = Clause(without(clause, [*terms, *clause.had(Cue.ALWAYS, Cue.EACH)]))
    things = clause.had(Cue.EVERYTHING)
    every = bool(_every(clause)) or (
        bool(things) and not clause.hinted(Hint.SOME) and not clause.had(Stat)
    )
    some = not every and _is_one_of_many(clause, terms[0])
    if terms[0].role in (Role.TIMES, Role.HOW_MANY):  # "more than 20 times"
        rest.terms.append(terms[0].meaning(Stat.COUNT, terms[0].text))
        some = some and any(noun.role is Role.ANY for noun in clause.had(Unit, Noun))
    elif len(terms) == 2 and len({term.role for term in terms}) > 1:
        unfit(*terms)
    if every or some:
        _group_by_nouns(rest)
    figure = read_figure(rest.terms, context)
    if isinstance(figure, q.Query):
        figure = _as_owed(_rows_to_test(figure, every or some), tests, context)
    return q.Verdict(figure, "any" if some else "all", tests)


def _is_one_of_many(clause: Clause, limit: Term) -> bool:
    """ "Was there a bill over 100", as against "was the bill over 100"."""
    if clause.had(Cue.ANY, Cue.EVER, Unit.DAY, Change.DOWN) or clause.playing(Role.ANY, Role.RATE):
        return not clause.had(Stat.AVERAGE)
    if clause.hinted(Hint.SOME):
        return True
    if limit.is_a(Sign.NEGATIVE) and clause.had(Verb.BALANCE) and clause.had(Cue.PERIOD):
        return True
    if clause.had(Stat, Extreme):
        return False
    noun = among(without(clause.earlier(limit), clause.had(Cue.RELATIVE))[-1:], Row)
    return bool(noun and (noun[0].plural or not clause.had(Cue.PERIOD, Cue.NAME)))


def _group_by_nouns(rest: Clause) -> None:
    """The noun after "any", "a" or "every" is what the rows are."""
    for change in rest.had(Change.DOWN):  # "did it fall below"
        rest.remove(change)
    for noun in rest.had(Noun, Unit):
        if not (noun.is_a(Noun.ACCOUNT) and rest.beside(noun, Cue.NAME)):
            if noun.role not in (Role.COUNTED, Role.LY, Role.PER):
                rest.swap(noun, replace(noun, role=Role.BY))


def _rows_to_test(query: q.Query, many: bool) -> q.Query:
    groups = query.groups
    if not many and not query.rank:
        groups = tuple(group for group in groups if group not in (TRANSACTION, ITEM))
    elif not groups and query.measure.open_items:
        groups = (ITEM,)
    elif not groups:
        groups = (DAY if query.measure.level else TRANSACTION,)
    return replace(query, groups=groups, pivot=False)


def _as_owed(query: q.Query, tests: tuple[q.Threshold, ...], context: Context) -> q.Query:
    """ "Is the loan under 5,000" speaks of what is owed, not of a negative balance."""
    names = [name for f in query.filters if isinstance(f, q.Accounts) for name in f.names]
    debts = {context.linker.accounts.kinds[name] for name in names} == {"liabilities"}
    positive = all(isinstance(test.value, Decimal) and test.value > 0 for test in tests)
    owed = debts and query.measure is Measure.BALANCE and positive
    return replace(query, measure=Measure.OWED) if owed else query


def _exclusive(clause: Clause, context: Context) -> q.Verdict | None:
    """ "Only groceries at X" and "always by card at X" deny that there is anything else."""
    tied = clause.playing(Role.ONLY)
    cues = clause.had(Cue.ALWAYS, Cue.ONLY)
    if (
        not clause.hinted(Hint.BOTH)
        and len(clause.had(Cue.NAME, Cue.DAYS)) + len(clause.had(Row, Verb.SPENT)) > 1
    ):
        cues += among(clause.playing(Role.ALL, Role.EVERY, Role.EACH), Row, Cue.NAME)
        cues += [
            t for t in clause.had(Cue.ALL, Cue.EVERYTHING) if t.says(wordings.BARE_ALL) and not cues
        ]
    if cues and cues[0].definite and cues[0].is_a(Cue.ONLY):  # "is X the only shop"
        tied = among(clause.earlier(cues[0]), Cue.NAME)[:1] or unfit(*cues)
    if not tied and cues:
        names = clause.had(Cue.NAME, Cue.DAYS)
        later = [term for term in names if term.phrase > cues[0].phrase]
        means = [term for term in later if term.prep in (Prep.USING, Prep.WITH, Prep.BY)]
        if (
            not later
            or (len(names) < 2 and cues[0].is_a(Cue.ALWAYS))
            or any(t.role in GROUPING for t in clause.had(Unit))
        ):
            return None
        tied = means or [later[context.settle(cues[0].text, [term.text for term in later])]]
    if not tied:
        return None
    others = without(
        clause, [*tied, *among(cues, Cue.ALWAYS, Cue.ONLY), *clause.had(Join.AND, Join.OR)]
    )
    inner = [
        t
        for t in clause
        if t in tied or (t.is_a(Join) and tied[0].start < t.start < tied[-1].start)
    ]
    negation = replace(tied[0].meaning(Cue.NOT), inner=tuple(inner))
    figure = read_figure([*others, negation], context)
    if not isinstance(figure, q.Query) or figure.measure.level or figure.rank or figure.summary:
        unfit(*tied)
    return q.Verdict(replace(figure, groups=(TRANSACTION,), count=None, pivot=False), "none")


def _identified(clause: Clause, context: Context) -> q.Verdict | None:
    """ "Was rent our biggest category?": the first name or period is tested against the top row."""
    cue = clause.first(Extreme)
    before = [t for t in clause.had(Cue.NAME, Cue.PERIOD) if cue and t.start < cue.start]
    if not before:
        return None
    subject = next((term for term in before if not term.prep), before[0])
    if (verb := clause.precedes(subject, Verb.PAID)) and clause.had(Row.INVOICE, Row.BILL):
        unfit(verb)  # "has Acme paid its last invoice" is about no ranking
    others = without(clause.had(Cue.PERIOD), [subject])
    figure = read_figure(without(clause, [subject]), context)
    if not isinstance(figure, q.Query) or len(figure.groups) != 1:
        unfit(subject)
    if subject.is_a(Cue.PERIOD):
        if figure.groups[0].noun != context.days(subject.value).unit.replace("_", " "):
            unfit(subject)
        dated = in_year_of(subject, others[0], context) if others else subject
        return q.Verdict(figure, "any", is_one_of=q.During(dated.value))
    link = resolve(subject, figure.measure.kinds, clause, context)
    if link.sort == "account" and figure.groups == (TRANSACTION,):
        figure = replace(figure, groups=(Dimension(By.CATEGORY, link.label.count(":") + 1),))
    return q.Verdict(figure, "any", is_one_of=link.filter)


def _exists(clause: Clause, context: Context) -> q.Verdict:
    """ "Did we pay the rent?" Every word must have found its place in the figure."""
    every = [term for term in _every(clause) if term.is_a(Unit, Noun, Cue.PERIOD)]
    terms = [t.meaning(Verb.PAID) if t.is_a(Verb.SETTLED) else t for t in clause]
    terms = without(terms, [t for t in clause.had(Unit) if t.role is Role.ANY])
    if every:
        terms = without(terms, clause.had(Cue.ALWAYS))
    figure = read_figure(terms, context)
    odd = clause.had(Extreme, Stat.AVERAGE, Stat.MEDIAN, Cue.FACTOR, Join.ALSO)
    odd += without(_every(clause), every) if not every else []
    odd += clause.had(Cue.ALL) if not every and len(clause.had(Cue.NAME)) > 1 else []
    odd += clause.had(Join.AND) if len(clause.had(Cue.NAME)) > 1 else []
    odd += (
        among(every, Noun) if isinstance(figure, q.Query) and not figure.measure.level else []
    )  # one with none has no row
    if isinstance(figure, q.Comparison | q.Share) or odd:
        unfit(*(odd or clause.terms[:1]))
    if not isinstance(figure, q.Query):
        return q.Verdict(figure, "any")
    if clause.hinted(Hint.STILL) and not (
        figure.period or figure.measure.level or clause.had(State)
    ):
        unfit(*clause.had(Cue.NOW))  # "do we still pay it" is not answered by a payment of long ago
    if (
        figure.groups == (ITEM,)
        and not clause.had(Row)
        and clause.terms[0].is_a(Cue.NAME)
        and not clause.had(Cue.NOW)
    ):
        figure = replace(figure, groups=())  # "does X owe us anything" asks about one sum
    if figure.measure.level or figure.measure == Measure.PROFIT or every:
        test = q.Threshold(">" if figure.measure == Measure.PROFIT else "<>", _ZERO)
        return q.Verdict(figure, "all" if every else "any", (test,))
    return q.Verdict(replace(figure, groups=(TRANSACTION,), count=None, pivot=False), "any")
