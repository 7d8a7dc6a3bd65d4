"""Do the filters take in all that was named, and leave out no more than was said?"""

from itertools import permutations

from msgspec.structs import replace

from beanchain.books.words import name_stems
from beanchain.language.en import wordings
from beanchain.language.meaning.doubts.register import check
from beanchain.language.senses import (
    Ask,
    Back,
    Cue,
    Extreme,
    Hint,
    Join,
    Mark,
    Noun,
    Prep,
    Role,
    Row,
    Stat,
    State,
    Verb,
)
from beanchain.language.terms import NOUNS, Clause, Term, among, without
from beanchain.query.dimensions import TRANSACTION
from beanchain.query.measures import Measure
from beanchain.query.tree import (
    Accounts,
    OfKind,
    Query,
    selects_by,
)


@check
def _stray_accounts(query: Query, clause: Clause) -> list[Term]:
    """The word "accounts", where it neither groups the rows nor belongs to a name."""
    if query.groups or query.measure.level or clause.had(Cue.NAME, Cue.FILTER):
        return []
    return [t for t in clause.free(Noun.ACCOUNT) if not (clause.beside(t, Verb) or t.role)]


@check
def _no_antecedent(query: Query, clause: Clause) -> list[Term]:
    """ "What did she spend?" and "… on that?" point at something that was never named."""
    if query.filters or query.groups or clause.had(Cue.MEASURE):
        return []
    pronouns = [
        t
        for t in clause.had(Back.THING)
        if Hint.PERSON in t.hints or t.prep or t.says(wordings.DEMONSTRATIVE)
    ]
    return pronouns + among(without(clause.terms, clause.had(Mark))[-1:], Prep.ON, Prep.AT)


@check
def _only_of_groups(query: Query, clause: Clause) -> list[Term]:
    """ "Which shops did we only pay in cash" asks about all of their payments."""
    asked = clause.playing(Role.WHICH) or clause.had(Ask.WHO, Ask.WHERE) or query.tally
    tied = [t for t in clause.playing(Role.ONLY) if not among(clause.earlier(t), Mark)]
    tied = [term for term in tied if not among(clause.later(term), Mark.STOP)]
    return tied if asked and not query.rank else []


@check
def _denied_of_groups(query: Query, clause: Clause) -> list[Term]:
    """ "Months that did not have rail costs" have none, whatever else they have."""
    asked = clause.playing(Role.WHICH) + clause.had(Ask.WHO, Ask.WHERE, Cue.RELATIVE)
    of_groups = (
        query.tally or set(query.groups) - {TRANSACTION} or query.count not in (None, TRANSACTION)
    )
    return clause.playing(Role.DENIED) if asked and of_groups else []


@check
def _a_holding_beside_holdings(query: Query, clause: Clause) -> list[Term]:
    """In "stocks and bonds" neither word says what the other is."""
    return [
        joint
        for joint in clause.had(Join.AND, Join.OR)
        for first, second in permutations((Noun.HOLDING, Cue.NAME))
        if clause.follows(joint, first) and clause.precedes(joint, second)
    ]


@check
def _one_account_with_no_name(query: Query, clause: Clause) -> list[Term]:
    """ "The current account" is not all the accounts."""
    nouns = [t for t in clause.had(Noun.ACCOUNT) if not t.plural and not t.role]
    unnamed = all(isinstance(found, OfKind) for found in query.filters)
    unnamed = unnamed and all(group.is_time for group in query.groups)
    return nouns if query.measure is Measure.BALANCE and unnamed else []


@check
def _and_everything(query: Query, clause: Clause) -> list[Term]:
    """ "Flights and everything" are not just the flights."""
    joints = [joint for joint in clause.had(Join.AND) if clause.follows(joint, Cue.NAME)]
    return [thing for joint in joints if (thing := clause.precedes(joint, Cue.EVERYTHING))]


@check
def _and_some_more(query: Query, clause: Clause) -> list[Term]:
    """ "Groceries and bills" and "cash and funds" are more than the one that has a name."""
    joints = [joint for joint in clause.had(Join.AND) if clause.follows(joint, Cue.NAME)]
    vague = Mark, Row, Cue.PERIOD, Cue.TOGETHER, Stat.TOTAL
    return [
        joint
        for joint in joints
        if len(among(later := clause.later(joint), *vague)) == len(later)
        and not (later and joint.touches(later[0]) and not later[0].is_a(Row))
    ]


@check
def _a_way_there(query: Query, clause: Clause) -> list[Term]:
    """ "The ride home" is no cost of the home."""
    rows = [term for term in clause.had(Row.OCCASION) if term.definite and not term.plural]
    return [row for row in rows if (name := clause.precedes(row, Cue.NAME)) and row.touches(name)]


@check
def _denied_in_a_remark(query: Query, clause: Clause) -> list[Term]:
    """ "I never look at my pension. What is it worth?" does not leave the pension out."""
    stops = clause.had(Mark.STOP)
    asked = stops and among(clause.later(stops[0]), Back.THING)
    return [t for t in clause.playing(Role.DENIED) if asked and t.start < stops[0].start]


@check
def _half_of_both(query: Query, clause: Clause) -> list[Term]:
    """After "both A and", a second thing is named, whatever else its word may mean."""
    joints = [joint for joint in clause.had(Join.AND) if clause.follows(joint, Cue.NAME)]
    seconds = [term for joint in joints if (term := clause.precedes(joint, Stat, Ask.SHOW))]
    return seconds if clause.hinted(Hint.BOTH) else []


@check
def _lost_flag(query: Query, clause: Clause) -> list[Term]:
    """A shell may swallow the mark in "flagged with !"."""
    last = without(clause.terms, clause.had(Mark))[-1]
    flagged = clause.follows(last, State.PENDING, Cue.TAGGED) if last.is_a(Prep.WITH) else None
    return [replace(last, text=f"{flagged.text} {last.text}")] if flagged else []


@check
def _reach_of_a_negation(query: Query, clause: Clause) -> list[Term]:
    """In "except transfers to savings", the savings are a part of what is left out."""
    names = [term for term in clause.had(Cue.NAME) if term.prep in (Prep.TO, Prep.INTO)]
    return [
        term for term in names if (cue := clause.follows(term, Cue.NOT)) and cue.inner[-1].plural
    ]


@check
def _stray_but(query: Query, clause: Clause) -> list[Term]:
    """After a noun, "but" leaves out what follows, unless that has a word of its own for it."""
    joints = [t for t in clause.had(Join.BUT) if clause.follows(t, *NOUNS, Cue.NAME, Verb)]
    later = [clause.later(joint)[0] for joint in joints if clause.later(joint)]
    return [t for t in later if t.is_a(Cue.NAME, Cue.PERIOD, Extreme) and t.role is not Role.ONLY]


@check
def _two_currencies(query: Query, clause: Clause) -> list[Term]:
    """No posting is in two."""
    held = [f for f in query.filters if selects_by(f, "currency")]
    return clause.had(Cue.CURRENCY) if len(held) > 1 else []


@check
def _current_assets(query: Query, clause: Clause) -> list[Term]:
    """They are a class of accounts, and more than the current account."""
    said = [name for name in clause.had(Cue.NAME) if name.says(wordings.CURRENT_ASSETS)]
    named = [name for f in query.filters if isinstance(f, Accounts) for name in f.names]
    return said if any(wordings.ACCOUNT in name_stems(name) for name in named) else []
