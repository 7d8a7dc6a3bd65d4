"""What rows are grouped by: after "by" or "each", after "which", or as a table's axes."""

from beanchain.planners.builtin.reading.names import FLOWS, account_kinds
from beanchain.planners.builtin.reading.negation import negated
from beanchain.planners.builtin.reading.shapes.shape import CATEGORY, ROWS, Shape, head_noun
from beanchain.planners.builtin.terms import Clause, Term, among
from beanchain.query.dimensions import ACCOUNT, PAYEE, TRANSACTION, WALLET, By, Dimension

_AFTER_A_BARE_BY = "measure stat name extreme currency ask dim period break found limit"


def _dimension_nouns(clause: Clause) -> list[Term]:
    return [term for term in clause.all("dim key") if not term.is_a(ROWS)]


def axes(shape: Shape) -> None:
    """In a table, every noun of a dimension is an axis: "months across the top"."""
    clause = shape.clause
    nouns = _dimension_nouns(clause)
    crossed = any(cue.says("x") for cue in clause.all("by"))
    tabled = clause.take("stat.pivot axis")
    accounts = [term for term in clause.all("name") if account_kinds(term) & set(FLOWS)]
    if tabled and len(nouns) == 1 and len(accounts) > 1:  # the names go down the side
        shape.cued.append((tabled[0], CATEGORY))
    if (tabled or crossed) and len(nouns) >= 2:
        shape.tabled = True
        clause.take("by versus")
        shape.cued += [(noun, found) for noun in nouns if (found := shape.dimension(noun))]


def groupings(shape: Shape) -> None:
    clause = shape.clause
    for cue in clause.all("by"):
        noun, count = _noun_after(clause, cue), len(shape.cued)
        if (key := clause.follows(cue, "key")) and (found := shape.dimension(key)):
            shape.cued.append((cue, found))  # "child by year"
        while noun and (found := shape.dimension(noun)):
            if found != TRANSACTION or not noun.is_a("name"):
                shape.cued.append((cue, found))
            joint = clause.precedes(noun, "join.and break.pause", past="party")
            noun = joint and clause.precedes(joint, "dim key")
        if period := len(shape.cued) == count and clause.precedes(cue, "period", past="prep"):
            if cue.is_a("by.each by.every"):  # "in each of the last three months"
                shape.cued += [
                    (cue, Dimension(by)) for by in By if by.is_time and by.noun in period.words
                ]
        # A "by" with no noun is harmless only before what a ranking goes by, or who or how.
        if (
            len(shape.cued) > count
            or (cue.says("by per") and clause.precedes(cue, _AFTER_A_BARE_BY))
            or cue.is_a("by.every")
        ):
            clause.use(cue)


def _noun_after(clause: Clause, cue: Term) -> Term | None:
    if cue.is_a("by.ly by.a"):
        return clause.after(cue)
    noun = head_noun(clause, cue)
    if (
        cue.says("by")
        and clause.had("extreme order")
        and clause.precedes(cue, "measure stat dim.day")
    ):
        return None  # "top payees by number of visits"
    if noun and noun.is_a("name") and cue.says("by"):
        # "Spending by card" has a row for each card; "spent by Sam" and "paid by card" have not.
        verb = clause.follows(cue, "measure")
        if clause.had("extreme order") or (
            verb and verb.says("spent spend paid earned bought withheld")
        ):
            return None
    return noun


def focus(shape: Shape) -> None:
    clause = shape.clause
    for cue in clause.all("ask.which ask.what stat.list ask.show"):
        if shape.focus is None and (noun := _asked_noun(clause, cue)):
            shape.focus = shape.dimension(noun)
    first = clause.terms[0]
    if first.is_a("name") and first.plural and clause.precedes(first, "relative"):
        shape.focus = shape.focus or (shape.dimension(first) if clause.had("limit") else None)
    if clause.take("ask.who") and shape.focus is None:
        shape.focus = _who(shape)
    if clause.take("ask.where") and not shape.groups and not _dimension_nouns(clause):
        shape.focus = PAYEE if clause.had("name stat.count") else CATEGORY
        shape.context.note(f"where = by {shape.focus.noun}")
    means = clause.had("prep.from prep.using prep.with prep.outof")
    if shape.focus == ACCOUNT and any(not clause.precedes(m, "name period") for m in means):
        shape.focus = WALLET  # "which account was it paid from"


def _asked_noun(clause: Clause, cue: Term) -> Term | None:
    noun = head_noun(clause, cue)
    if noun is None or clause.follows(noun, "by"):
        return None
    between = clause.between(cue, noun)
    if cue.is_a("ask.what") and not cue.touches([*between, noun][0]):
        return None  # "what would the account fetch"
    if among(between, "stat.total stat.count stat.average") or (
        among(between, "measure.owed") and cue.is_a("ask.what")
    ):
        return None
    if noun.is_a("name") and not noun.phrase:
        return noun if cue.is_a("ask.which") and not clause.precedes(cue, "extreme") else None
    shown = cue.is_a("stat.list ask.show")
    return None if shown and not noun.plural and noun.is_a(f"{ROWS} dim.account name") else noun


def _who(shape: Shape) -> Dimension:
    """One of the family, where the ledger marks such, unless the words point at a payee."""
    clause, key = shape.clause, shape.context.linker.meta_key(("person",))
    outsider = clause.had("prep.with prep.at prep.from party measure.receivable measure.owed")
    paid = any(term.says("pay paid buy bought") for term in clause.had("measure"))
    if key and clause.had("measure.spent costly") and not outsider and not paid:
        shape.context.note(f"who = by {key}")
        return Dimension(By.METADATA, key=key)
    return PAYEE


def plural_nouns(shape: Shape) -> None:
    """Words that ask for rows without a "by": "categories, please", "trend", "split"."""
    clause = shape.clause
    for noun in _dimension_nouns(clause):
        asked = clause.had("limit stat.list breakdown")
        modifies = clause.had("party") or (
            noun.is_a("dim.account dim.holding") and clause.had("name")
        )
        placed = clause.follows(
            noun, "prep.in prep.at prep.to prep.from prep.with prep.on", "all measure"
        )
        summed = clause.had("ask.amount") and not (
            asked or noun.opens or clause.had("ask.which ask.who")
        )
        if noun.plural and not (noun.is_a("dim.trip") or placed or summed or negated(clause, noun)):
            if (asked or not modifies) and (found := shape.dimension(noun)):
                shape.cued += [(noun, found)] if shape.focus else []
                shape.focus = shape.focus or found
    for cue in clause.take("trend"):
        if not any(group.is_time for group in shape.groups):
            shape.cued.append((cue, Dimension(By.MONTH)))
    for cue in clause.take("breakdown"):
        if not shape.groups and not shape.average:
            if keys := [
                t for t in clause.all("name") if t.phrase in shape.context.catalog.meta and t.plural
            ]:
                shape.cued += [(cue, found) for found in [shape.dimension(keys[0])] if found]
                continue
            invoices = clause.had("dim.invoice measure.open party.supplier")
            shape.cued.append((cue, TRANSACTION if invoices else CATEGORY))
