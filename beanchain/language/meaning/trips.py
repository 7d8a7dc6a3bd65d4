"""The word "trip", where no place is named with it."""

from beanchain.errors import Declined
from beanchain.language.context import Context
from beanchain.language.senses import Hint
from beanchain.language.terms import Term
from beanchain.query.tree import Accounts, Filter, OneOf


def the_trip(term: Term, context: Context, grouped: bool = False) -> Filter:
    """Grouping by trip keeps to the trips' tags. "The trip" must be the only one."""
    trips = context.linker.trips()
    travel = context.linker.accounts.of_concept("travel", "expenses")
    found: Filter
    if travel and not grouped and (term.plural or not trips) and Hint.JOURNEY not in term.hints:
        found, label = Accounts(tuple(travel)), ", ".join(travel)
    elif not trips:
        reason = f'No tag in this ledger looks like a "{term.text}".'
        raise Declined(reason, "Name a tag, as in #name.")
    else:
        if not (grouped or term.plural):
            trips = (trips[context.settle(term.text, [f"#{tag}" for tag in trips])],)
        found, label = OneOf("tags", trips), ", ".join(f"#{tag}" for tag in trips)
    context.note(f"{term.text} = {label}")
    return found
