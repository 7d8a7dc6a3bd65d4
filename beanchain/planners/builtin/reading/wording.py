"""Words with two jobs, settled by their neighbours: "state the total", "the state tax"."""

from dataclasses import replace

from beanchain.errors import Declined
from beanchain.planners.builtin.linking.link import Fit
from beanchain.planners.builtin.reading.context import Context
from beanchain.planners.builtin.reading.names import best_links
from beanchain.planners.builtin.terms import Clause, Term

_POINTERS = ("by", "ask.which", "extreme", "stat.count", "distinct")
_BEFORE_A_NOUN = ("number", "measure", "costly", "nth")


def _pointed_at(clause: Clause, term: Term) -> bool:
    """Whether a word such as "which" or "each" makes this the noun that rows are grouped by."""
    last = not clause.precedes(term, "name", "dim", "key") or clause.precedes(term, "dim.day")
    return bool(last and clause.follows(term, *_POINTERS, skipping=_BEFORE_A_NOUN))


def _name_or_word(clause: Clause, term: Term, context: Context) -> None:
    """A word of the grammar is a name only where the question needs one."""
    if not term.is_a("name", "key") or term.otherwise is None:
        return
    noun = any(kind.startswith("dim.") for kind in term.otherwise)
    if term.phrase and noun:
        return
    others = [t for t in clause.all("name") if t is not term and t.otherwise is None]
    listed = any(clause.follows(t, "join", "versus") for t in (term, *others) if t.start >= term.start)
    left_out = clause.follows(term, "not", skipping=("prep",))
    whole = any(link.fit >= Fit.WHOLE for link in term.links)
    accounts = [t for t in others if any(link.sort == "account" for link in best_links(t))]
    if others and (listed or left_out) and whole:
        return
    placed = clause.follows(term, "prep") or left_out
    if noun and _pointed_at(clause, term) and not whole:
        spare = True
    elif term.otherwise:
        spare = bool(accounts and not (placed and whole)) or bool(others and not whole)
        spare = spare or not whole and not _stands_alone(clause, term)
    else:
        opens = term is clause.terms[0] and bool(clause.precedes(term, "stat", "measure", "ask"))
        spare = opens and len(term.text) < 8 and term.text.lower() != "books" and bool(others) or bool(accounts and not placed) or not whole and not term.plural
    if spare:
        clause.replace(term, *(replace(term, kind=kind, links=(), phrase="") for kind in term.otherwise))


def _stands_alone(clause: Clause, term: Term) -> bool:
    """ "Trade debtors at year end" names an account; "our top debtors" names no one."""
    party = "dim.payee" in (term.otherwise or ()) and clause.had("measure.receivable", "measure.owed", "ask.who", "stat.list")
    return "dim.trip" not in (term.otherwise or ()) and not party and not _pointed_at(clause, term)


def _key_or_name(clause: Clause, term: Term, context: Context) -> None:
    """ "Per car" is the metadata key, even where "car" is an account too."""
    if term.is_a("name") and term.phrase in context.catalog.meta:
        pointed = clause.follows(term, *_POINTERS, skipping=_BEFORE_A_NOUN)
        pointed = pointed and not clause.precedes(term, "dim", "measure.spent" if pointed.is_a("extreme") else "")
        if pointed or clause.precedes(term, "relative", "prep.with") and clause.had("extreme"):
            term.kind, term.links = "key", ()


def _said_twice(clause: Clause, term: Term, context: Context) -> None:
    """ "Debtors (1400)" names one account. So does "the food category"."""
    if not term.is_a("name") or len(best := best_links(term)) != 1:
        return
    earlier = [t for t in clause.all("name") if t.start < term.start and t.words != term.words]
    if term.text.isdecimal() and any(best_links(t)[0].filter == best[0].filter for t in earlier):
        joint = clause.follows(term, "join.and")
        for spare in filter(None, (term, joint)):
            clause.replace(spare)
    elif (noun := clause.precedes(term, "dim.category")) and not noun.plural:
        if not clause.follows(term, *_POINTERS, "ask.what", skipping=_BEFORE_A_NOUN):
            clause.replace(noun)


def _explained(clause: Clause, term: Term, context: Context) -> None:
    """A word that the question itself spells out: "staff costs (wages plus pensions)"."""
    bracket = term.is_a("unknown") and clause.precedes(term, "break.pause", skipping=("measure",))
    if bracket and bracket.text == "(" and (first := clause.precedes(bracket, "name")):
        if clause.precedes(first, "join.and", "break.pause") and len(clause.all("name")) > 1:
            context.note(f"{term.text} = what follows it in brackets")
            clause.replace(term)


def _hearsay(clause: Clause, term: Term, context: Context) -> None:
    """Who says so does not matter: "my brother reckons that …"."""
    if term.is_a("hearsay") and (speaker := clause.follows(term, "name", "unknown", "key", "dim.payee")):
        clause.replace(speaker)
        term.kind = "claim"


def _counted_names(clause: Clause, term: Term, context: Context) -> None:
    """ "The two cards" are all the cards, if there are two."""
    name = term.is_a("number") and term.text.isalpha() and clause.precedes(term, "name")
    if name and name.plural and not clause.had("extreme") and not clause.follows(term, "bound"):
        found = [link.label for link in best_links(name) if link.sort == "account"]
        below = [child for label in found for child in context.linker.accounts.children(label)]
        if term.number in (len(found), len(below)):
            term.kind = "all"


def _small_words(clause: Clause, term: Term, context: Context) -> None:
    before = clause.before(term)
    if term.is_a("ask.where", "ask.when", "ask.who", "ask.which") and before and before.is_a("dim", "key", "name", "measure"):
        term.kind = term.kind if term.opens or term.words == ("whichever",) else "relative"
    elif term.is_a("numbered") and not clause.precedes(term, "number", "name.never"):
        term.kind = "since"
    elif term.is_a("dim.account") and clause.precedes(term, "prep.for") and clause.had("stat.share"):
        if not clause.follows(term, "by", "ask.which"):
            clause.replace(term)  # "accounts for"
    elif term.is_a("previous.year") and "on" in term.words + ("on" * ("over" in term.words),) and not clause.had("period"):
        clause.replace(term, replace(term, kind="by.ly"), replace(term, kind="dim.year"))
    elif term.is_a("dim.payee") and term.words == ("shop",) and before and before.is_a("name"):
        if not clause.follows(before, "ask.which") and (term.plural or clause.had("stat.average")):
            term.kind = "dim.occasion"
    elif term.is_a("bound.>") and term.words == ("over",) and clause.precedes(term, "dim", "key", skipping=("anaphor",)):
        term.kind = "by"
    elif term.is_a("prep.into") and clause.had("breakdown") and clause.precedes(term, "dim", "key"):
        term.kind = "by"
    elif term.is_a("individual"):
        plural = any(t.plural for t in clause.terms if t.start > term.start) and not clause.had("extreme", "stat")
        clause.replace(term, *([replace(term, kind="stat.list")] if plural else []))
    elif term.is_a("stat.count") and clause.precedes(term, "currency"):
        term.kind = "ask.amount"  # "how many euros"
    elif term.is_a("season"):
        raise Declined(f'"{term.text}" has no fixed days.', 'Name the months, as in "June to August".')
    elif term.is_a("compare") and not clause.had("than", "bound", "join.or", "versus", "change", "previous"):
        if len(clause.all("period")) < 2 and not clause.follows(term, "ask.amount"):
            term.kind = "extreme.most" if term.value == "more" else "extreme.least"


RULES = (_name_or_word, _key_or_name, _said_twice, _explained, _hearsay, _counted_names, _small_words)
