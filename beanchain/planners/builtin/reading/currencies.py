"""A currency in a question converts ("in euros"), or selects ("billed in euros")."""

from beanchain.planners.builtin.reading.negation import negated
from beanchain.planners.builtin.reading.refusals import cannot_place
from beanchain.planners.builtin.terms import Clause, Term
from beanchain.query.measures import Measure
from beanchain.query.tree import Filter, Not, OneOf

_CONVERTING = "prep.in prep.to prep.into convert extreme change by ask.amount"


def selects(clause: Clause, currency: Term) -> bool:
    verbs = "denominated measure.invoiced measure.paid measure.held"
    verb = clause.follows(currency, verbs, past="prep.in")
    if verb is None or verb.is_a("denominated"):
        return verb is not None
    return verb.text.lower().endswith(("ed", "paid", "held")) and not clause.had("convert")


def read_currency(clause: Clause, measure: Measure) -> tuple[str | None, list[Filter]]:
    """The currency to convert to, and filters for those that only select."""
    targets: dict[str, Term] = {}
    filters: list[Filter] = []
    for term in clause.all("currency"):
        cue = negated(clause, term)
        clause.use(term, cue, clause.follows(term, "denominated", past="prep.in"))
        if cue or selects(clause, term) or not _converts(clause, term, measure):
            found = OneOf("currency", (term.phrase,))
            filters.append(Not(found) if cue else found)
        else:
            targets[term.phrase] = term
    if len(targets) > 1:
        cannot_place(clause, *targets.values())
    return next(iter(targets), None), filters


def _converts(clause: Clause, term: Term, measure: Measure) -> bool:
    if clause.had("measure.held"):  # "how many euros do we have"
        return bool(clause.follows(term, "prep.in convert"))
    trails = clause.after(term, past="break") is None and clause.follows(term, "break period")
    return bool(
        clause.follows(term, _CONVERTING) or measure.valuation or (trails and not measure.level)
    )
