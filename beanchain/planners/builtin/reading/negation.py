"""What a "not", an "except" or an "excluded" applies to."""

from beanchain.planners.builtin.terms import Clause, Term

FILTERS = "name bookkeeping flag days found foreign key period limit dim.trip currency"
# What may stand between a negation and the thing that it negates.
_BETWEEN = """prep aux relative any all dim.transaction dim.occasion dim.payment dim.bill
    dim.account dim.category anaphor.thing ask.what ask.which measure.spent measure.paid
    measure.earned measure.got flagword denominated tagged"""
_JOINTS = "join.and join.or break.pause"


def negated(clause: Clause, term: Term) -> Term | None:
    """The negation that governs a term, directly or as a later item of a list."""
    cue = clause.follows(term, "not join.minus", past=_BETWEEN)
    if cue and not cue.is_a("not.after"):
        return cue
    if cue := _negated_afterwards(clause, term):
        return cue
    joint = clause.follows(term, _JOINTS, past=_BETWEEN)
    if joint is None or joint.says("but"):
        return None
    earlier = clause.follows(joint, FILTERS, past=f"{_BETWEEN} break.pause")
    if earlier is None or earlier.is_a("period") != term.is_a("period"):
        return None
    # After a comma alone the list goes on only if an "and" or an "or" is still to come.
    if joint.is_a("break") and not _list_goes_on(clause, term):
        return None
    return negated(clause, earlier)


def _list_goes_on(clause: Clause, term: Term) -> bool:
    joint = clause.precedes(term, _JOINTS)
    following = joint and clause.precedes(joint, FILTERS, past="join.and join.or")
    return following is not None and following.is_a("period") == term.is_a("period")


def _negated_afterwards(clause: Clause, term: Term) -> Term | None:
    if term.is_a("period"):
        return None
    if cue := clause.precedes(term, "not.after", past="aux dim measure.spent"):
        return cue
    joint = clause.precedes(term, "join.and")
    later = joint and clause.precedes(joint, "name")
    return _negated_afterwards(clause, later) if later else None
