"""The shape of one query: what its rows are, and how they are counted, averaged and tested."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import cast

from beanchain.books.vocabulary import names
from beanchain.language.context import Context
from beanchain.language.en import wordings
from beanchain.language.meaning.names import FLOWS, GROUPING, account_kinds, best_links, is_wallet
from beanchain.language.senses import (
    Ask,
    Back,
    Compare,
    Cue,
    Extreme,
    Hint,
    Noun,
    Order,
    Prep,
    Role,
    Row,
    Sign,
    Stat,
    Unit,
    Verb,
)
from beanchain.language.terms import HEADS, Clause, Term, among, unfit
from beanchain.query.dimensions import ACCOUNT, PAYEE, TRANSACTION, TRIP, WALLET, By, Dimension
from beanchain.query.tree import Accounts, Mean, Operator, Rank, Summary, Threshold

CATEGORY = Dimension(By.CATEGORY)  # its depth is set once the accounts are known
SUBCATEGORY = Dimension(By.CATEGORY, -1)  # likewise, and it is always below them
_SIGNS: dict[object, Operator] = {Sign.POSITIVE: ">", Sign.NEGATIVE: "<", Sign.ZERO: "="}
_PLACES = (Prep.IN, Prep.AT, Prep.TO, Prep.FROM, Prep.WITH, Prep.ON, Prep.ACROSS, Prep.FOR)


@dataclass
class Shape:
    clause: Clause
    context: Context
    cued: list[tuple[Role, Dimension]] = field(default_factory=list)  # each grouping, as it is said
    focus: Dimension | None = None  # what "which" or "top" asks for
    count: Dimension | None = None
    summary: Summary | None = None
    having: list[Threshold] = field(default_factory=list)
    sized: list[Threshold] = field(default_factory=list)
    rank: Rank | None = None
    judged: Term | None = None  # "best" or "worst": which end that is depends on the measure
    tabled: bool = False
    tally: bool = False

    @property
    def groups(self) -> list[Dimension]:
        cued = (dimension for _, dimension in self.cued)
        return list(dict.fromkeys([*cued, *filter(None, [self.focus])]))

    def dimension(self, noun: Term | None) -> Dimension | None:
        """Take a noun as a dimension. A name stays in the clause, to be a filter too."""
        if noun is None or not noun.is_a(*HEADS) or not self.clause.is_free(noun):
            return None
        if noun.is_a(Cue.NAME):
            return self._of_name(noun)
        self.clause.use(noun)
        if noun.is_a(Noun.KEY):
            if noun.value in self.context.catalog.meta:
                return Dimension(By.METADATA, key=noun.value)
            of_accounts = noun.value in self.context.linker.account_keys
            by = By.ACCOUNT_METADATA if of_accounts else By.HOLDING_METADATA
            return Dimension(by, key=noun.value)
        return dimension_of(noun)

    def _of_name(self, name: Term) -> Dimension | None:
        """ "Which card", "which restaurant", "which utility"; else "which repair"."""
        links = [link for link in best_links(name) if isinstance(link.filter, Accounts)]
        if not links:
            return None
        if any(is_wallet(link, self.context) for link in links):
            return WALLET
        # Only a payee is gone to, spent at or called "they".
        someone = self.clause.had(Prep.AT, Prep.TO, Prep.WITH, Stat.COUNT, Verb.BILLED_US)
        someone += self.clause.hinted(Hint.PERSON) + self.clause.playing(Role.TIMES)
        parts = self.context.linker.accounts.children(links[0].label)
        if names().listed("vendors", *name.words[-1:]) or (someone and not parts):
            return PAYEE
        if parts:
            return SUBCATEGORY
        return ACCOUNT if len(links) > 1 else TRANSACTION

    def dimension_nouns(self) -> list[Term]:
        return self.clause.free(Noun, Unit)


def dimension_of(noun: Term) -> Dimension:
    if noun.is_a(Row):
        return TRANSACTION
    return SUBCATEGORY if noun.is_a(Noun.SUBCATEGORY) else Dimension(By[noun.sense.name])


def threshold(term: Term) -> Threshold:
    """Of a limit, of a bare number (which must be equalled), or of a word such as "overdrawn"."""
    if term.is_a(Sign):
        return Threshold(_SIGNS[term.sense], Decimal(0))
    operator = term.value if term.is_a(Cue.LIMIT) else "="
    return Threshold(cast(Operator, operator), term.number or Decimal(0), term.currency)


def axes(shape: Shape) -> None:
    """In a table, every noun of a dimension is an axis: "months across the top"."""
    clause, nouns = shape.clause, shape.dimension_nouns()
    if not (tabled := clause.take(Stat.PIVOT, Cue.AXIS)):
        return
    accounts = [term for term in clause.free(Cue.NAME) if account_kinds(term) & set(FLOWS)]
    if tabled and len(nouns) == 1 and len(accounts) > 1:  # the names go down the side
        shape.cued.append((Role.BY, CATEGORY))
    if len(nouns) >= 2:
        shape.tabled = True
        clause.take(Cue.VERSUS)
        shape.cued += [(Role.BY, found) for noun in nouns if (found := shape.dimension(noun))]


def groupings(shape: Shape) -> None:
    clause = shape.clause
    for term in clause:
        if term.is_a(Cue.PERIOD) and term.role in GROUPING:  # "in each of the last three months"
            units = [Dimension(by) for by in By if by.is_time and by.noun in term.words]
            shape.cued.append((Role.EACH, units[0] if units else unfit(term)))
        elif role := term.role if term.role in GROUPING else _by_a_name(term, clause):
            found = shape.dimension(term)
            if found and (found != TRANSACTION or not term.is_a(Cue.NAME)):
                shape.cued.append((role, found))
            elif not found and role is not Role.EVERY:
                unfit(term)
    shape.tabled |= sum(role is Role.BY for role, _ in shape.cued) > 1 and bool(
        clause.hinted(Hint.CROSSED)
    )


def _by_a_name(term: Term, clause: Clause) -> Role | None:
    """ "Spending by card" has a row for each card; "spent by Sam" and "paid by card" have not."""
    if not term.is_a(Cue.NAME) or term.prep is not Prep.BY or clause.had(Extreme, Order):
        return None
    verb = clause.follows(term, Verb)
    named = not account_kinds(term) or clause.precedes(term, *HEADS) in clause.beside(term, *HEADS)
    return None if named or (verb and verb.verbal) or term.definite else Role.BY


def _above_average(shape: Shape) -> Term | None:
    """The "above" or "than" of "above that year's monthly average"."""
    clause, cues = shape.clause, shape.clause.had(Stat.AVERAGE)
    before = (
        [t for t in clause.earlier(cues[0]) if t.is_a(Cue.BOUND) or t.phrase != cues[0].phrase]
        if cues
        else []
    )
    bounds = among(before[-1:], Cue.BOUND, Cue.THAN)
    return bounds[0] if bounds and len(cues) == 1 else None


def average(shape: Shape) -> None:
    clause = shape.clause
    habit = clause.had(Cue.HABIT) and any(role is Role.PER and d.is_time for role, d in shape.cued)
    cues = clause.take(Stat.AVERAGE, Stat.MEDIAN)
    if not cues and not habit and not clause.playing(Role.RATE):
        return None
    if len(cues) > 1 and len({cue.sense for cue in cues}) > 1:
        unfit(*cues)
    noun = next(iter(clause.playing(Role.AVERAGED)), None)
    rate = _rate(shape, noun)
    if bound := _above_average(shape):
        return _test_against_average(shape, bound, rate)
    if rate:
        shape.cued.remove(rate)
    per = rate[1] if rate else shape.dimension(noun)
    if per is None and not rate:  # "in a month", "for a visit"
        units = [t for t in clause.free(Unit) if t.role is Role.ANY]
        per = shape.dimension(units[0]) if units else None
    if per is None and len(clause.had(Cue.PERIOD)) > 1 and not clause.had(Row):
        unfit(*cues)  # "the average of May and June" is of the two months, and not of a purchase
    median = any(cue.is_a(Stat.MEDIAN) for cue in cues)
    shape.summary = Summary(per or TRANSACTION, "median" if median else "average")
    return None


def _rate(shape: Shape, noun: Term | None) -> tuple[Role, Dimension] | None:
    """The "per month" that an average is over, as against a "by month" that it is grouped by."""
    of_rows = noun is not None and noun.is_a(Row) and not noun.is_a(Row.BILL)
    for role, dimension in shape.cued:
        if dimension.is_time and role is not Role.BY:
            if role is not Role.EACH or (len(shape.cued) == 1 and not of_rows):
                return role, dimension
    units = (TRANSACTION, TRIP)
    if (Role.PER, PAYEE) in shape.cued and len(shape.cued) == 1 and not shape.clause.had(Row):
        meanings = ["one figure for all the payees", "the average transaction of each"]
        if shape.context.settle("average per payee", meanings) == 0:
            return Role.PER, PAYEE
    return next(((r, d) for r, d in shape.cued if d in units and r is not Role.BY), None)


def _test_against_average(shape: Shape, bound: Term, rate: tuple[Role, Dimension] | None) -> None:
    clause = shape.clause
    more = bound.value in (">", ">=") or bool(among(clause.take(Compare), Compare.MORE))
    clause.use(bound, *clause.free(Back.PERIOD))
    nouns = among(clause.earlier(bound), Noun, Unit)
    of_groups = nouns or (rate and rate[1].is_time)
    if of_groups:
        clause.use(
            *(t for t in among(clause.later(bound), Unit) if t.sense is nouns[0].sense)
            if nouns
            else ()
        )
    (shape.having if of_groups else shape.sized).append(Threshold(">" if more else "<", Mean()))


def focus(shape: Shape) -> None:
    """What "which", "who", "where" or "list" asks for."""
    clause = shape.clause
    for noun in clause.playing(Role.WHICH):
        if shape.focus is not None:
            unfit(noun)
        shape.focus = shape.dimension(noun) or unfit(noun)
    if shape.focus is None and clause.had(Ask.WHICH):  # "of the accounts, which rose most"
        among_them = [t for t in shape.dimension_nouns() if t.plural and t.prep is Prep.OF]
        shape.focus = shape.dimension(next(iter(among_them), None))
    for cue in clause.had(Stat.LIST, Ask.SHOW, Ask.FIND):
        nouns = [t for t in clause.free(Noun, Unit, Row) if t.start > cue.start and not t.role]
        if shape.focus is None and nouns and nouns[0].plural and nouns[0].prep in (None, Prep.OF):
            if not clause.beside(nouns[0], Stat.TOTAL, Stat.AVERAGE) and not clause.had(Stat.COUNT):
                if not (nouns[0].is_a(Row) and shape.cued):
                    shape.focus = shape.dimension(nouns[0])
    first = clause.terms[0]
    lying = clause.precedes(first, Verb.BALANCE) if first.is_a(Ask.WHAT) else None
    if shape.focus is None and lying and first.touches(lying) and len(lying.words) > 1:
        shape.focus = shape.dimension(clause.first(Noun.ACCOUNT))  # "what's sitting in the account"
    if first.is_a(Cue.NAME) and first.plural and clause.precedes(first, Cue.RELATIVE):
        shape.focus = shape.focus or (shape.dimension(first) if clause.had(Cue.LIMIT) else None)
    if clause.take(Ask.WHO) and shape.focus is None:
        shape.focus = _who(shape)
    if clause.take(Ask.WHERE) and not shape.groups and not shape.dimension_nouns():
        shape.focus = (
            PAYEE if clause.had(Cue.NAME, Stat.COUNT) or clause.playing(Role.TIMES) else CATEGORY
        )
        shape.context.note(f"where = by {shape.focus.noun}")
    means = clause.had(Prep.FROM, Prep.USING, Prep.WITH, Prep.OUT_OF)
    means += [t for t in clause.had(Noun.ACCOUNT) if t.prep in (Prep.FROM, Prep.USING, Prep.WITH)]
    if shape.focus == ACCOUNT and means:
        shape.focus = WALLET  # "which account was it paid from"


def _who(shape: Shape) -> Dimension:
    """One of the family, where the ledger marks such, unless the words point at a payee."""
    clause, key = shape.clause, shape.context.linker.meta_key(("person",))
    places = (Prep.WITH, Prep.AT, Prep.FROM)
    outsider = clause.had(*places, Verb.RECEIVABLE, Verb.OWED)
    outsider += [term for term in clause.terms if term.prep in places]
    outsider += clause.hinted(Hint.CUSTOMER, Hint.SUPPLIER, Hint.PAYING, Hint.BUYING)
    if key and (clause.had(Verb.SPENT) or clause.hinted(Hint.COSTLY)) and not outsider:
        shape.context.note(f"who = by {key}")
        return Dimension(By.METADATA, key=key)
    return PAYEE


def count(shape: Shape) -> None:
    clause = shape.clause
    cues = clause.take(Stat.COUNT)
    if not cues:
        opening = clause.terms[0]  # "times we ate out"
        if opening.is_a(Row.OCCASION) and opening.says(wordings.BARE_TIME) and opening.plural:
            shape.count = TRANSACTION
        return
    ranks = any(cue.prep is Prep.BY or clause.beside(cue, Extreme) for cue in cues)
    nouns = [t for t in clause.playing(Role.COUNTED) if t.phrase == cues[0].phrase]
    noun, distinct = nouns[0] if nouns else None, clause.take(Cue.DISTINCT)
    # "Over three shops" are payees, though "how many takeaways" are meals.
    places = noun and cues[0].value and names().listed("vendors", *noun.words[-1:])
    if noun and noun.is_a(Cue.NAME) and not (distinct or places):
        noun = None
    if noun is None and not ranks and not clause.had(Cue.NAME):  # "count the clients"
        noun = next((t for t in shape.dimension_nouns() if t.plural and not t.role), None)
    shape.count = shape.dimension(noun) or TRANSACTION
    tested = clause.had(Cue.LIMIT, Sign, Cue.DENIAL)
    if shape.having or (shape.count != TRANSACTION and tested):
        shape.focus, shape.count, shape.tally = shape.count, None, True


def plural_nouns(shape: Shape) -> None:
    """Words that ask for rows without a "by": "categories, please", "trend", "split"."""
    clause = shape.clause
    asked = clause.had(Cue.LIMIT, Stat.LIST, Stat.BREAKDOWN, Sign, Cue.DENIAL)
    for noun in shape.dimension_nouns():
        several = noun.plural or (noun.role is Role.ANY and clause.beside(noun, Cue.ANY) and asked)
        if not several or (noun.is_a(Noun.TRIP) and not asked):
            continue
        spread = noun.prep in (Prep.ACROSS, Prep.INTO, Prep.IN) and clause.had(Stat.BREAKDOWN)
        summed = clause.had(Ask.AMOUNT, Stat.TOTAL, Cue.TOGETHER)
        if spread or (noun.prep is Prep.ACROSS and not summed and noun.role is not Role.ALL):
            shape.cued.append((Role.BY, shape.dimension(noun) or unfit(noun)))
            continue
        modifies = {Hint.CUSTOMER, Hint.SUPPLIER} & set(noun.hints) or (
            noun.is_a(Noun.ACCOUNT, Noun.HOLDING) and clause.had(Cue.NAME)
        )
        one_sum = clause.had(Ask.AMOUNT) and not (
            asked or noun is clause.terms[0] or clause.had(Ask.WHICH, Ask.WHO)
        )
        if noun.is_a(Noun.HOLDING) and shape.cued and not noun.role:
            continue  # "our investments by sector"
        if noun is clause.terms[0] and clause.precedes(noun, Cue.RELATIVE):
            modifies = False  # "customers that ordered signs"
        if noun.prep not in _PLACES and not one_sum and (asked or not modifies):
            found = shape.dimension(noun) or unfit(noun)
            shape.cued += [(Role.BY, found)] if shape.focus else []
            shape.focus = shape.focus or found
    several = (
        any(term.plural for term in clause.had(Verb.BALANCE)) and len(clause.had(Cue.NAME)) > 1
    )
    if several and not shape.groups and not clause.had(Stat, Cue.TOGETHER):  # "A and B balances"
        shape.focus = ACCOUNT
    if clause.take(Stat.TREND) and not any(group.is_time for group in shape.groups):
        shape.cued.append((Role.BY, Dimension(By.MONTH)))
    if clause.take(Stat.BREAKDOWN) and not shape.groups and not shape.summary:
        invoices = clause.had(Row.INVOICE, Verb.OPEN) or clause.hinted(Hint.SUPPLIER)
        shape.cued.append((Role.BY, TRANSACTION if invoices else CATEGORY))


def limits(shape: Shape) -> None:
    """Whether "over 100" tests each transaction, or each group's sum or count."""
    clause = shape.clause
    amounts = [t for t in clause.free(Cue.NUMBER) if t.currency or (t.number and t.number % 1)]
    for term in (*clause.free(Cue.LIMIT), *amounts):
        clause.use(term, clause.follows(term, Cue.ALWAYS))
        rows = clause.follows(term, Row)
        if earlier := clause.follows(term, Cue.RELATIVE, Verb.PAID, Verb.SPENT):
            rows = clause.follows(earlier, Row)
        if term.role is Role.TIMES:
            if shape.focus in (None, TRANSACTION) or shape.rank:
                unfit(term)
            counted = [t for t in clause.beside(term, *HEADS) if not t.is_a(Cue.NAME)]
            shape.count = shape.dimension(counted[-1] if counted else None) or TRANSACTION
            shape.having.append(threshold(term))
            continue
        of_groups = shape.focus not in (None, TRANSACTION) and not shape.rank
        of_rows = term.role is Role.OF_ROWS or (rows and (rows.plural or rows.role is Role.ANY))
        (shape.having if of_groups and not of_rows else shape.sized).append(threshold(term))
    shape.having += map(threshold, clause.take(Sign))
