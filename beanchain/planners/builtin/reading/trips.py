"""The word "trip", where no place is named with it."""

from beanchain.errors import Declined
from beanchain.planners.builtin.reading.context import Context
from beanchain.planners.builtin.reading.negation import negated
from beanchain.planners.builtin.reading.refusals import cannot_place
from beanchain.planners.builtin.reading.shapes import Shape
from beanchain.planners.builtin.terms import Clause
from beanchain.query.dimensions import (
    By,
    Dimension,
)
from beanchain.query.tree import Accounts, Filter, Not, OneOf


def read_trips(clause: Clause, shape: Shape, context: Context) -> list[Filter]:
    """Grouping by trip keeps to the trips' tags. "The trip" must be the only one."""
    if not (terms := clause.had("dim.trip")):
        return []
    term, trips = terms[0], context.linker.trips()
    grouped = Dimension(By.TRIP) in (
        *shape.groups,
        shape.count,
        shape.average and shape.average.per,
    )
    if not grouped and not clause.is_free(term):
        return []
    cue = negated(clause, term)
    clause.use(term, cue)
    if not grouped and (clause.follows(term, "name") or clause.precedes(term, "prep.to")):
        cannot_place(clause, term)  # the place is no tag
    travel = context.linker.accounts.of_concept("travel", "expenses")
    found: Filter
    if travel and not grouped and (term.plural or not trips) and not term.says("trip"):
        found, label = Accounts(tuple(travel)), ", ".join(travel)
    elif not trips:
        raise Declined(
            f'No tag in this ledger looks like a "{term.text}".', "Name a tag, as in #name."
        )
    else:
        if not (grouped or term.plural):
            trips = (trips[context.settle(term.text, [f"#{tag}" for tag in trips])],)
        found, label = OneOf("tags", trips), ", ".join(f"#{tag}" for tag in trips)
    context.note(f"{term.text} = {label}")
    return [Not(found) if cue else found]
