"""The last resort for a word that names nothing well: the transactions' own narrations."""

from dataclasses import replace

from beanchain.books.words import is_unspaced, stems
from beanchain.language.linking.evidence import footprint
from beanchain.language.linking.link import Fit, Link
from beanchain.language.linking.linker import Linker
from beanchain.planners.builtin.terms import Term
from beanchain.planners.builtin.vocabulary import vocabulary

_NEIGHBOURS = "unknown name key measure.refunds measure.outflow measure.inflow"
_NEVER_IN_A_NAME = "prep break join not period ask aux by dim number extreme stat measure.paid"
_OFTEN = 3


def with_narrations(terms: list[Term], text: str, linker: Linker) -> list[Term]:
    for term in list(terms):
        weak = term.kind == "name" and max(link.fit for link in term.links) <= Fit.PART
        if term not in terms or not (weak or term.kind == "unknown"):
            continue
        if term.kind == "unknown" and len(term.words) == 1:
            if shortened := linker.accounts.cut_short(term.words[0]):
                terms[terms.index(term)] = replace(term, kind="name", links=tuple(shortened))
                continue
        link = _in_text(term, linker)
        if link and link not in term.links and not _is_passing_mention(term, link, linker):
            found = replace(term, kind="name", links=(*term.links, link, *_pets(term, linker)))
            found = _widened(found, terms.index(term), terms, text, linker)
            covered = [t for t in terms if t.start < found.end and t.end > found.start]
            position = terms.index(covered[0])
            terms[position : position + len(covered)] = [found]
    return terms


def _in_text(term: Term, linker: Linker) -> Link | None:
    if is_unspaced(term.text):
        return linker.narration(term.text, "payee or narration")
    return linker.narration(term.text) if len(term.text) > 2 or term.text.istitle() else None


def _widened(found: Term, position: int, terms: list[Term], text: str, linker: Linker) -> Term:
    """Take in each neighbour that narrations have beside the word: "boat hire", not "boat"."""
    for neighbours in (terms[position + 1 :], reversed(terms[:position])):
        for other in neighbours:
            start, end = min(found.start, other.start), max(found.end, other.end)
            words = text[start:end]
            if other.is_a(_NEVER_IN_A_NAME) or not (link := linker.narration(words)):
                break
            if not (other.is_a(_NEIGHBOURS) or _always_together(found, link, linker)):
                break
            found = Term("name", words, start, end, stems(words), links=(link,))
    return found


def _always_together(found: Term, wider: Link, linker: Linker) -> bool:
    """Whether a word of the grammar is a part of the thing's name here: "tyre change"."""
    own = [link.filter for link in found.links if link.sort == "narration"]
    return len(own) == len(found.links) and footprint(own, (), linker) == footprint(
        [wider.filter], (), linker
    )


def _pets(term: Term, linker: Linker) -> list[Link]:
    """A dog that narrations know of is not in every one of them: the pets' account is wider."""
    animal = vocabulary().concepts(term.words) & {"=dog", "=cat"}
    pets = linker.accounts.of_concept("pets", "expenses") if animal else []
    return [linker.accounts.link(name, Fit.MENTION) for name in pets]


def _is_passing_mention(term: Term, link: Link, linker: Linker) -> bool:
    owned = term.owned and vocabulary().listed("possessions", *term.words)
    return owned and footprint([link.filter], ("expenses",), linker).postings < _OFTEN
