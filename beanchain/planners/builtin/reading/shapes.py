"""The shape of one query: its groups, counting, averaging, limits and ranking."""

from dataclasses import dataclass, field

from beanchain.planners.builtin.intent import PAYEE, TRANSACTION, Average, Dimension, Rank, Threshold
from beanchain.planners.builtin.reading.context import Context
from beanchain.planners.builtin.reading.dimensions import CATEGORY, NOUNS, ROWS, dimension_of
from beanchain.planners.builtin.reading.names import account_kinds
from beanchain.planners.builtin.reading.negation import negated
from beanchain.planners.builtin.reading.refusals import cannot_place
from beanchain.planners.builtin.terms import Clause, Term

# What may stand between "which", "each" or "top" and its noun.
_ADJECTIVES = (
    "measure", "number", "party", "costly", "distinct", "stat.total", "stat.count", "period", "all",
    "extreme", "nth", "flag", "only", "prep.of", "currency", "stat.average",
)  # fmt: skip
_OPPOSITE = {">": "<=", "<": ">=", ">=": "<", "<=": ">"}


@dataclass
class Shape:
    groups: list[Dimension] = field(default_factory=list)
    count: Dimension | None = None
    average: Average | None = None
    having: list[Threshold] = field(default_factory=list)
    sized: list[Threshold] = field(default_factory=list)
    rank: Rank | None = None
    judged: str = ""  # "best" or "worst": which end that is depends on the measure
    running: bool = False
    pivot: bool = False
    tally: bool = False


def head_noun(clause: Clause, cue: Term) -> Term | None:
    """The noun that a word such as "which" points at: the last of a run, as in "vet bills"."""
    first = clause.precedes(cue, *NOUNS, skipping=_ADJECTIVES)
    if first is None:
        return None
    run = [first]
    while following := clause.precedes(run[-1], *NOUNS, skipping=("party", "measure.spent", "measure.earned")):
        if following.start > run[-1].end + 12 or run[-1].is_a("dim") and not run[-1].is_a("dim.trip", "dim.payee"):
            break
        run.append(following)
    return run[-1]


class ShapeReader:
    def __init__(self, clause: Clause, context: Context) -> None:
        self.clause, self.context = clause, context
        self.shape = Shape()
        self.cued: list[tuple[Term, Dimension]] = []  # each "by" or "each" with its dimension
        self.focus: Dimension | None = None  # what "which" or "top" asks for

    def read(self) -> Shape:
        clause, shape = self.clause, self.shape
        self._axes()
        self._groupings()
        self._average()
        self._focus()
        self._count()
        shape.groups = [dimension for _, dimension in self.cued]
        self._rank()
        if self.focus and self.focus not in shape.groups:
            shape.groups.append(self.focus)
        self._defaults()
        self._limits()
        shape.groups = list(dict.fromkeys(shape.groups))
        shape.running = bool(clause.take("stat.running"))
        shape.pivot = len(shape.groups) == 2 and not shape.rank and (shape.pivot or any(g.is_time for g in shape.groups))
        return shape

    def _dimension(self, noun: Term | None) -> Dimension | None:
        if noun is None or not self.clause.free(noun, *NOUNS):
            return None
        return dimension_of(noun, self.clause, self.context)

    def _axes(self) -> None:
        """In a table, every noun of a dimension is an axis: "months across the top"."""
        clause = self.clause
        tabled = clause.take("stat.pivot", "axis")
        nouns = [t for t in clause.all("dim", "key") if not t.is_a(*ROWS)]
        crossed = any(clause.follows(term, "by") and term.words != ("x",) and (cue := clause.before(term)) and cue.words == ("x",) for term in nouns)
        if (tabled or crossed) and len(nouns) >= 2:
            self.shape.pivot = True
            clause.take("by", "versus")
            self.cued += [(noun, found) for noun in nouns if (found := self._dimension(noun))]

    def _groupings(self) -> None:
        clause = self.clause
        for cue in clause.all("by"):
            noun = head_noun(clause, cue) if not cue.is_a("by.ly", "by.a") else clause.after(cue)
            sorts = cue.words == ("by",) and (clause.had("extreme", "order") or clause.follows(cue, "measure"))
            if noun and noun.is_a("name") and not noun.phrase and (cue.words == ("by",) or clause.precedes(cue, "measure")):
                noun = None  # "paid by card", "by revenue"
            if sorts and clause.precedes(cue, "measure", "stat", "dim.day"):
                noun = None
            while found := self._dimension(noun):
                assert noun
                self.cued.append((cue, found))
                joint = clause.precedes(noun, "join.and", "break.pause", skipping=("party",))
                noun = joint and clause.free(clause.after(joint), "dim", "key")
            if cue.is_a("by.each") and not any(c is cue for c, _ in self.cued):
                if len(clause.all("name")) > 1 or clause.had("period"):
                    self._each_name(cue)
            else:
                clause.use(cue)

    def _each_name(self, cue: Term) -> None:
        """ "In each of the last three months" groups by the unit of the period."""
        if period := self.clause.precedes(cue, "period", skipping=("prep",)):
            grains = [g for g in ("day", "week", "month", "quarter", "year") if g in period.words]
            if grains:
                self.clause.use(cue)
                self.cued.append((cue, Dimension(grains[0])))

    def _average(self) -> None:
        clause = self.clause
        habitual = clause.had("aux.do") and any(c.words == ("per",) and d.is_time for c, d in self.cued)
        cues = clause.take("stat.average", "stat.median")
        if not cues and not habitual and not any(cue.is_a("by.a") for cue, _ in self.cued):
            return
        bound = cues and clause.follows(cues[-1], "bound", "than", skipping=("anaphor", "by.ly", "dim", "period", "name", "measure"))
        noun = head_noun(clause, cues[0]) if cues else None
        rates = [pair for pair in self.cued if pair[1].is_time and (pair[0].words != ("by",) and not pair[0].is_a("by.each") or len(self.cued) == 1 and not (noun and noun.is_a(*ROWS)) and pair[0].words != ("by",))]
        rates = rates or [pair for pair in self.cued if pair[1] == TRANSACTION]
        if bound:
            self._against_average(bound, rates, noun)
            return
        per = TRANSACTION
        if noun and noun.is_a("dim") and (found := self._dimension(noun)) and not rates:
            per = found
        elif rates:
            self.cued.remove(rates[0])
            per = rates[0][1]
        elif (last := next((p for p in self.cued if p[0].words == ("per",) and p[1].name == "trip"), None)):
            self.cued.remove(last)
            per = last[1]
        median = any(cue.is_a("stat.median") for cue in cues)
        self.shape.average = Average(per, "median" if median else "average")

    def _against_average(self, bound: Term, rates: list[tuple[Term, Dimension]], noun: Term | None) -> None:
        clause = self.clause
        compare = clause.take("compare")
        operator = bound.value or (">" if compare and compare[0].value == "more" else "<")
        clause.use(bound, *clause.all("anaphor.period"))
        test = Threshold(operator, None)  # type: ignore[arg-type]
        (self.shape.having if rates and rates[0][1].is_time else self.shape.sized).append(test)

    def _focus(self) -> None:
        clause = self.clause
        for cue in clause.all("ask.which", "ask.what", "stat.list", "ask.show"):
            noun = head_noun(clause, cue)
            if noun is None or clause.follows(noun, "by"):
                continue
            between = clause.terms[clause.terms.index(cue) : clause.terms.index(noun)]
            if any(term.is_a("stat.total", "stat.count", "stat.average") for term in between):
                continue
            if noun.is_a("name") and not noun.phrase and not (cue.is_a("ask.which") and not clause.precedes(cue, "extreme")):
                continue
            if noun.is_a("name", "dim.account") and not cue.is_a("ask.which", "ask.what") and not noun.plural:
                continue
            if self.focus is None:
                self.focus = self._dimension(noun)
        first = clause.terms[0]
        if self.focus is None and first.is_a("name") and first.plural and clause.precedes(first, "relative") and clause.had("limit"):
            self.focus = self._dimension(first)
        if clause.take("ask.who") and self.focus is None:
            key = self.context.linker.meta_key(("person",))
            spender = key and clause.had("measure.spent") and not clause.had("prep.with", "prep.at", "prep.to", "party")
            self.focus = Dimension(key, key=key) if key and spender else PAYEE
        if clause.take("ask.where") and self.focus is None and not clause.had("measure.balance") and not (self.cued or clause.all("dim.category", "dim.payee")):
            self.focus = PAYEE if clause.had("name", "stat.count") else CATEGORY
            self.context.note(f"where = by {self.focus.name}")

    def _count(self) -> None:
        clause, shape = self.clause, self.shape
        cues = clause.take("stat.count")
        if not cues and clause.terms[0].words == ("time",) and clause.terms[0].plural:
            shape.count = TRANSACTION
        if not cues:
            return
        noun = None if any(clause.follows(cue, "extreme") for cue in cues) else head_noun(clause, cues[0])
        distinct = clause.take("distinct")
        if noun and noun.is_a("name") and not noun.phrase and not distinct:
            noun = None
        if noun and noun.is_a("dim.trip") and clause.had("name"):
            clause.use(noun)
            noun = None
        shape.count = self._dimension(noun) or TRANSACTION
        if shape.count != TRANSACTION and clause.had("limit", "test") or shape.having:
            self.focus, shape.count, shape.tally = shape.count, None, True

    def _rank(self) -> None:
        clause, shape = self.clause, self.shape
        order = clause.take("order")
        cues = clause.all("extreme")
        if len({cue.value for cue in cues} - {"top"}) > 1:
            cannot_place(clause, *cues)
        if not cues:
            shape.rank = Rank(order[0].value == "down", None) if order else None
            if order and not shape.groups and not self.focus:
                self.focus = self._dimension(clause.find("dim", "key")) or TRANSACTION
            return
        cue = cues[-1]
        clause.use(*cues)
        number = self._how_many(cues)
        noun = self._ranked_noun(cue)
        by_date = cue.value in ("latest", "earliest")
        named = self._dimension(noun) if self.focus is None or noun and noun.is_a("dim") else None
        if named and self.focus and named not in (self.focus, TRANSACTION):
            cannot_place(clause, cue)
        if noun and noun.is_a("name") and not noun.phrase and named and (by_date or named.name in ("subcategory", "account") and not (noun.plural and cue.value == "top")):
            named = TRANSACTION
        rates = [d for c, d in self.cued if c.is_a("by.ly") and d.is_time]
        self.focus = self.focus or named or (rates[0] if rates else None)
        if self.focus is None or self.focus == TRANSACTION and rates and not named:
            self.focus = shape.groups[0] if len(shape.groups) == 1 and not shape.groups[0].is_time else TRANSACTION
        plural = any(t.plural for t in clause.terms if t.is_a("dim", "key") and t.start >= cue.start and not clause.free(t, "dim", "key") and t is noun) or bool(noun is None and (n := clause.precedes(cue, "measure.spent")) and n.plural and not clause.had("ask.which"))
        if number is None and plural and not clause.had("ask.which") and named == self.focus or number is None and plural and named is None and self.focus == TRANSACTION:
            number = 10
            self.context.note("no number was given, so the first 10 are shown")
        nth = clause.take("nth")
        skip = int(nth[0].value) - 1 if nth else 0
        highest = cue.value in ("most", "top", "latest", "best", "worst")
        within = tuple(group for group in shape.groups if group != self.focus)
        if any(dimension in within and c.words == ("by",) for c, dimension in self.cued) and self.focus != TRANSACTION and not number:
            cannot_place(clause, cue)
        shape.rank = Rank(highest, (number or 1) + skip, "date" if by_date else "value", within, skip)
        shape.judged = cue.value if cue.value in ("best", "worst") else ""

    def _how_many(self, cues: list[Term]) -> int | None:
        clause = self.clause
        if (first := clause.free(clause.terms[0], "number")) and clause.precedes(first, *NOUNS, skipping=_ADJECTIVES) and first.number and first.number <= 100 and not first.phrase:
            clause.use(first)
            return int(first.number)
        asking = clause.terms[:1] + [t for t in clause.terms if t.is_a("ask.which", "ask.what")]
        for cue in (*cues, *asking):
            for term in (clause.after(cue, "measure", "costly", "stat.count"), clause.before(cue)):
                if term and clause.free(term, "number") and term.number and not term.phrase:
                    if term.number == int(term.number) and 0 < term.number <= 1000:
                        clause.use(term)
                        return int(term.number)
        return None

    def _ranked_noun(self, cue: Term) -> Term | None:
        """ "Dearest month", else "the month with the most"."""
        clause = self.clause
        noun = head_noun(clause, cue)
        if self.focus:
            return noun if noun and noun.is_a("dim") and not noun.is_a("dim.account") else None
        if noun and noun.is_a("dim", "key") and not noun.is_a(*ROWS):
            return noun
        earlier = [t for t in clause.all("dim", "key") if t.start < cue.start and not t.is_a(*ROWS)]
        earlier = [t for t in earlier if not (t.is_a("dim.account") and clause.follows(t, "name"))]
        related = [t for t in clause.all("name") if t.start < cue.start and (t.phrase or clause.precedes(t, "relative", "prep.with", "measure", "ask.where"))]
        return earlier[0] if earlier else noun or next(iter(related), None)

    def _defaults(self) -> None:
        """Words that ask for rows without saying by what."""
        clause, shape = self.clause, self.shape
        groups = shape.groups
        for noun in clause.all("dim", "key"):
            lone = noun.plural and not noun.is_a(*ROWS, "dim.trip") and not negated(clause, noun)
            lone = lone and not clause.follows(noun, "prep.in", "prep.at", "prep.to", "prep.from", "prep.with", "prep.on", skipping=("all",))
            if lone and not (noun.is_a("dim.account") and clause.had("name")) and not clause.had("party") or lone and clause.had("limit", "stat.list", "breakdown"):
                found = self._dimension(noun)
                groups += filter(None, [found])
                self.focus = self.focus or found
        if clause.take("trend") and not any(group.is_time for group in groups):
            groups.append(Dimension("month"))
        if clause.take("breakdown") and not groups:
            groups.append(CATEGORY)
        listed = clause.take("stat.list", "ask.when")
        summed = clause.had("ask.amount", "stat.total", "together") or shape.count or shape.average
        rows = any(t.is_a("dim.transaction") and t.plural for t in clause.terms) or clause.had("only.duplicate")
        shown = clause.had("ask.show", "ask.which", "all", "any", "by.every") and any(t.is_a(*ROWS) and t.plural for t in clause.terms)
        spent = any(t.is_a("measure.spent", "measure.refunds") and t.plural for t in clause.terms)
        labelled = any(not account_kinds(t) for t in clause.terms if t.is_a("name"))
        shown = shown or clause.had("ask.show") and (clause.had("all.rows") or spent and labelled)
        verb = any(t.is_a("measure") and t.words[-1] in ("spent", "spend", "earned", "earn", "cost", "spending") for t in clause.terms)
        asked = clause.had("limit", "flag", "future") and not verb and not any(negated(clause, t) for t in clause.all("flag", "future"))
        asked = asked or bool(shape.sized)
        what = any(t.is_a("ask.what", "ask.which") and (n := clause.after(t)) and n.is_a("measure.refunds", "measure.spent", "measure.transfer", "measure.inflow", "measure.outflow") and n.plural for t in clause.terms)
        bought = clause.had("ask.what") and any(t.words in (("buy",), ("bought",)) for t in clause.terms)
        if not groups and (listed and not (shape.count or shape.average) or not summed and (rows or shown or asked or what or bought)):
            groups.append(TRANSACTION)
        if groups == [TRANSACTION] and not shape.rank and (shape.count or shape.average or summed and not listed and self.focus != TRANSACTION and not self.cued):
            groups.clear()

    def _limits(self) -> None:
        clause, shape = self.clause, self.shape
        for term in clause.all("number"):
            if term.phrase or term.number is not None and term.number != int(term.number):
                term.kind = "limit.="
        for term in clause.all("limit"):
            cue = negated(clause, term)
            if cue and term.value == "=":
                cannot_place(clause, cue, term)
            clause.use(term, cue)
            test = Threshold(_OPPOSITE[term.value] if cue else term.value, term.number, term.phrase or None)  # type: ignore[arg-type]
            of_rows = clause.follows(term, *ROWS, skipping=("prep.of", "relative", "aux", "measure.paid"))
            of_groups = self.focus not in (None, TRANSACTION) and not shape.rank and not (of_rows and of_rows.plural)
            (shape.having if of_groups else shape.sized).append(test)
        for term in clause.take("test"):
            operator = {"positive": ">", "negative": "<", "zero": "="}[term.value]
            shape.having.append(Threshold(operator, __import__("decimal").Decimal(0)))  # type: ignore[arg-type]


def read_shape(clause: Clause, context: Context) -> Shape:
    return ShapeReader(clause, context).read()
