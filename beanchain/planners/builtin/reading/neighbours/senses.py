"""Names that may not be names here: "state the total" beside "the state tax"."""

from dataclasses import replace

from beanchain.books.naming import is_under
from beanchain.language.linking.link import Fit
from beanchain.planners.builtin.reading.context import Context
from beanchain.planners.builtin.reading.names import account_kinds, best_links
from beanchain.planners.builtin.reading.negation import negated
from beanchain.planners.builtin.terms import Clause, Term

_POINTERS = "by ask.which extreme stat.count distinct"
_QUALIFIED = "measure.spent measure.earned dim.payee dim.trip dim.payment dim.bill"
_BEFORE_A_NOUN = "number measure costly nth"


def _pointer(clause: Clause, term: Term) -> Term | None:
    """The "which" or "each" that makes this the noun that rows are grouped by."""
    heads = not clause.precedes(term, "dim key") or clause.precedes(term, "dim.invoice")
    return clause.follows(term, _POINTERS, past=_BEFORE_A_NOUN) if heads else None


def name_or_word(clause: Clause, term: Term, context: Context) -> None:
    """A word of the grammar is a name only where the question needs one."""
    a_key = term.phrase in context.catalog.meta and term.otherwise != ("vague",)
    if term.otherwise is None or a_key or (term.is_a("name") and _is_needed(clause, term)):
        return
    for link in best_links(term)[:1]:
        if link.fit == Fit.WHOLE and link.sort == "account" and ":" in link.label:
            context.note(f'"{term.text}" is read as a plain word, not as {link.label}')
    clause.replace(term, *map(term.as_a, term.otherwise))


def _is_needed(clause: Clause, term: Term) -> bool:
    kinds = term.otherwise or ()
    others = [name for name in clause.had("name") if name is not term and name.otherwise is None]
    if not any(link.fit >= Fit.WHOLE for link in term.links):
        return _synonym_is_needed(clause, term, others)
    noun = any(kind.startswith("dim.") for kind in kinds)
    ranked = _pointer(clause, term) or clause.had("extreme ask.who")
    only_a_root = not any(":" in link.label for link in best_links(term))
    if ("dim.payee" in kinds and ranked) or (noun and only_a_root):
        return term.text.istitle()  # "top clients" and "charges" are not Clients and Charges
    if kinds == ("measure.owed",) and not clause.had("measure.balance"):
        return False  # "total liabilities" is what is owed
    listed = clause.follows(term, "join versus") or clause.precedes(term, "join versus")
    if listed or (term.plural and not noun) or clause.follows(term, "not prep", past="all"):
        return True
    commands = term.opens and kinds == ("vague",) and clause.precedes(term, "stat measure ask")
    rivals = any(_rivals(name, term) and not negated(clause, name) for name in others)
    return not rivals and not (commands and others)


def _rivals(name: Term, term: Term) -> bool:
    """Whether a name is an account that lies neither above nor below the term's."""
    mine, theirs = ([k.label for k in best_links(t) if k.sort == "account"] for t in (term, name))
    return bool(theirs) and not any(is_under(a, b) or is_under(b, a) for a in mine for b in theirs)


def _synonym_is_needed(clause: Clause, term: Term, others: list[Term]) -> bool:
    """ "Trade debtors at year end" names an account; "our top debtors" names no one."""
    kinds = term.otherwise or ()
    if kinds == ("measure.paid",):  # "my pay", as against "we pay"
        return term.owned or bool(clause.follows(term, "name") and not clause.had("aux"))
    if clause.follows(term, "prep.on") and not clause.precedes(term, "name"):
        return "dim.trip" not in kinds or not clause.had("by")
    if kinds == ("vague",):
        return term.plural and not others
    party = "dim.payee" in kinds and clause.had("measure.receivable measure.owed ask.who stat.list")
    opposed = clause.follows(term, "versus") or clause.precedes(term, "versus")
    return not (party or "dim.trip" in kinds or _pointer(clause, term) or (others and not opposed))


def vague_word(clause: Clause, term: Term, context: Context) -> None:
    """ "Work" in "repair work" says nothing. In "work expenses" or "spent on work" it is a name."""
    beside = clause.follows(term, "name") or clause.precedes(term, "name")
    noun = clause.precedes(term, _QUALIFIED)
    verb = term.says("state") or clause.follows(term, "aux ask")
    qualifies = noun and term.touches(noun) and not verb
    if not beside and (qualifies or clause.follows(term, "prep.on prep.at prep.to")):
        _as_narration(term, context)
    else:
        clause.replace(term)


def lone_noun(clause: Clause, term: Term, context: Context) -> None:
    """ "Train tickets" are transactions of a name. "Tickets" alone would have to be the name."""
    specific = term.is_a("specific")
    noun = clause.before(term) if specific else term
    if specific:
        clause.replace(term)
    if noun is None or clause.follows(noun, "name") or clause.precedes(noun, "name", past="prep"):
        return
    spent_on = clause.follows(noun, "prep.on")
    narrowed = clause.had("limit flag party measure.open")
    if (specific and (spent_on or not clause.had("name"))) or (
        spent_on and noun.plural and not narrowed
    ):
        _as_narration(noun, context)


def _as_narration(term: Term, context: Context) -> None:
    link = context.linker.narration(term.text)
    term.kind, term.links = ("name", (link,)) if link else ("unknown", ())


def key_or_name(clause: Clause, term: Term, context: Context) -> None:
    """ "Per car" is the metadata key, even where "car" is an account too."""
    if term.phrase not in context.catalog.meta:
        return
    pointer, others = _pointer(clause, term), len(clause.had("name")) > 1
    if pointer and pointer.is_a("extreme") and clause.precedes(term, "measure.spent name"):
        return  # "the biggest car expense"
    described = clause.precedes(term, "relative prep.with ask.who")
    crossed = clause.precedes(term, "by") and clause.follows(term, "break")
    axis = others and (crossed or clause.had("stat.pivot axis"))
    if pointer or axis or (described and clause.had("extreme compare")):
        term.kind, term.links = "key", ()
    elif others and term.plural and clause.follows(term, "all"):
        clause.replace(term)  # "for all properties but X"


def key_and_name(clause: Clause, term: Term, context: Context) -> None:
    """ "Each child's activities" is no account Children:Activities, but a key and a name."""
    key = context.linker.meta_key(term.words[:1])
    owns = key in context.catalog.meta and len(term.words) > 1 and "'" in term.text
    if owns and clause.follows(term, "by.each by.every ask.which"):
        clause.replace(term, replace(term.as_a("key"), phrase=str(key)), term)


def said_twice(clause: Clause, term: Term, context: Context) -> None:
    """ "Debtors (1400)" names one thing. So do "the food category" and "legal fees"."""
    mine = {link.filter for link in best_links(term)}
    earlier = [name for name in clause.had("name") if name.start < term.start]
    same = [name for name in earlier if mine & {link.filter for link in name.links}]
    bracket = clause.follows(term, "break.pause", past="name join.and")
    if same and bracket and bracket.text == "(":
        same[0].links = tuple(link for link in same[0].links if link.filter in mine)
        for spare in filter(None, (clause.follows(term, "join.and"), term)):
            clause.replace(spare)
    elif term.says("fee") and (kind := clause.follows(term, "name")) and kind.touches(term):
        if account_kinds(kind) == {"expenses"}:
            clause.merge(kind, term)
    elif (noun := clause.precedes(term, "dim.category")) and not noun.plural:
        if not clause.follows(term, f"{_POINTERS} ask.what", past=_BEFORE_A_NOUN):
            clause.replace(noun)


def explained(clause: Clause, term: Term, context: Context) -> None:
    """A word that the question itself spells out: "staff costs (wages plus pensions)"."""
    bracket = clause.precedes(term, "break.pause", past="measure")
    first = bracket and bracket.text == "(" and clause.precedes(bracket, "name")
    if first and clause.precedes(first, "join.and break.pause"):
        context.note(f"{term.text} = what follows it in brackets")
        clause.replace(term)


def speaker(clause: Clause, term: Term, context: Context) -> None:
    """Who says so does not matter: "my brother reckons that …"."""
    if who := clause.follows(term, "name unknown key dim.payee"):
        clause.replace(who)
        term.kind = "claim"
