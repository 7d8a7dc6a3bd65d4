"""Words that say what sort of name stands beside them: tagged, project, mentioning, invoice."""

from dataclasses import replace

from beanchain.books.words import name_stems
from beanchain.errors import Declined, nearest
from beanchain.language.linking.link import Fit, Link
from beanchain.planners.builtin.reading.context import Context
from beanchain.planners.builtin.terms import Clause, Term, among
from beanchain.query.tree import OneOf, Place

_OWN_DIMENSIONS = "dim.trip dim.account dim.category dim.day dim.invoice dim.bill"


def make_name(clause: Clause, links: list[Link], main: Term, *others: Term | None) -> None:
    name = clause.merge(main, *others)
    name.kind, name.links, name.phrase, name.number = "name", tuple(links), "", None


def keyed_value(clause: Clause, term: Term, context: Context) -> None:
    """A metadata key beside one of its values."""
    if term.is_a("dim") and (key := context.linker.meta_key(term.words)) in context.catalog.meta:
        term.phrase = str(key)
        if name_stems(term.phrase) == term.words and not term.is_a(_OWN_DIMENSIONS):
            term.kind = "key"
    if not term.phrase:
        return None
    following = clause.after(term, past="numero" + " break.pause bound.= aux" * term.is_a("key"))
    for other in among(
        filter(None, (following, clause.before(term))), "name number unknown period"
    ):
        if link := _value_of(term.phrase, other, context):
            linking = clause.between(term, other) if other is following else []
            return make_name(clause, [link], other, term, *linking)
    if term.is_a("key") and following and following.is_a("unknown") and term.touches(following):
        near = ", ".join(nearest(following.text, context.catalog.meta.get(term.phrase, ())))
        raise Declined(f'No {term.phrase} is called "{following.text}".', f"Nearest: {near}.")
    return None


def _value_of(key: str, term: Term, context: Context) -> Link | None:
    own = [k for k in term.links if isinstance(k.filter, OneOf) and k.filter.key == key]
    if len(own) == 1:
        return replace(own[0], fit=Fit.SPELLED_OUT, exact=own[0].fit >= Fit.WHOLE)
    return context.linker.marked(key, term.text)


def tagged(clause: Clause, term: Term, context: Context) -> None:
    """Beside "tagged" any word is a tag, even one that the grammar knows, such as "ignore"."""
    following = clause.after(term, past="break.pause")
    for other in filter(None, (following, clause.before(term))):
        if other.is_a("prep by break extreme ask period") or (term.plural and other.is_a("not")):
            continue
        links = [k for k in (*other.links, *context.linker.find(other.words)) if k.sort == "tag"]
        if not links and other.is_a("key name") and other.phrase:
            links = list(filter(None, [context.linker.marked(other.phrase, None)]))
        if not links and term.is_a("tagged") and other is following:
            links = [link for link in other.links if link.sort == "meta"]
        if links:
            twins = [t for t in clause.terms if t.start == other.start]
            return make_name(clause, links, other, term, *twins)
    if term.is_a("tagged") and following and following.is_a("flag dim.tag dim.trip"):
        clause.replace(term)
    elif term.is_a("tagged") and following and following.is_a("name unknown"):
        near = ", ".join(f"#{tag}" for tag in nearest(following.text, context.catalog.tags))
        raise Declined(f'No tag is called "{following.text}".', f"Nearest: {near or 'no tags'}.")
    return None


def mentioned(clause: Clause, term: Term, context: Context) -> None:
    other = clause.before(term) if term.value == "after" else clause.after(term)
    if other is None:
        return None
    # "Containing" looks at all that a line says; the other cues speak of the narration.
    of_payees = clause.follows(term, "dim.payee", past="relative aux")
    anywhere = term.says("contain containing matching")
    places: list[Place] = ["payee or narration"] if anywhere else ["narration"]
    if not {"description", "narration", "memo"} & set(term.words):
        places.append("payee")
    words = other.text.lower()
    places = ["payee"] if of_payees else places
    for place in places:
        if found := context.linker.containing(words, place):
            link = replace(found, fit=Fit.SPELLED_OUT, exact=True)
            summed = of_payees if not clause.had("ask.which stat.list by") else None
            return make_name(clause, [link], other, term, summed)
    return None


def reference(clause: Clause, term: Term, context: Context) -> None:
    """ "Invoice 1042" is the link that ends in that number."""
    number = clause.precedes(term, "number", past="numero")
    if number and number.text.isdecimal() and (term.touches(number) or clause.had("numero")):
        if link := context.linker.link_named(number.text, loosely=True):
            make_name(clause, [link], number, clause.follows(number, "numero"))


def trip(clause: Clause, term: Term, context: Context) -> None:
    """ "The Oslo trip" and "the trip to Oslo" are a tag, or a value of metadata."""
    for other in filter(None, (clause.before(term, "period"), clause.after(term, "prep period"))):
        if links := [link for link in other.links if link.sort in ("tag", "meta")]:
            return make_name(clause, links, other, term)
    return None


def dated_tag(clause: Clause, term: Term, context: Context) -> None:
    """ "Oslo 2024" is the tag that has the year too, if there is one."""
    for year in among(filter(None, (clause.before(term), clause.after(term))), "period"):
        dated = [link for link in term.links if link.sort == "tag" and year.phrase in link.label]
        if dated and year.phrase.isdecimal():
            return make_name(clause, dated, term, year)
    return None
