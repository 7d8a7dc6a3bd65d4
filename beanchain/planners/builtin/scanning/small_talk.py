"""Chat around a question is set aside, and the answer says so. Anything in doubt is kept."""

import re

from beanchain.planners.builtin.linking.link import Fit
from beanchain.planners.builtin.linking.linker import Linker
from beanchain.planners.builtin.terms import Term
from beanchain.planners.builtin.vocabulary import vocabulary
from beanchain.planners.builtin.words import stems

_BOUNDARY = re.compile(
    r"(?<=[.?!;]) |[,:] | -+ |[()]| (?=(?:but|so|because|as i|since i) )"
    r"| (?=(?:how (?:much|many)|what) )(?:(?<=wondering )|(?<=wonder )|(?<=know )|(?<=asking ))",
    re.IGNORECASE,
)
_CONJUNCTIONS = ("but", "so", "and", "because", "as", "since", "sorry", "ok", "well", "anyway")
_SUBSTANCE = ("measure", "name", "stat", "extreme", "period")


def set_aside(text: str, terms: list[Term], linker: Linker, notes: list[str]) -> str:
    """The text without its small talk."""
    cuts = [0, *(match.end() for match in _BOUNDARY.finditer(text)), len(text)]
    inside = [cut for cut in cuts if any(t.start < cut < t.end for t in terms)]
    cuts = sorted(set(cuts) - set(inside))
    clauses = [(text[a:b], [t for t in terms if a <= t.start < b]) for a, b in zip(cuts, cuts[1:], strict=False)]
    talk = [_is_talk(words, own) for words, own in clauses]
    rest = [term for (_, own), chat in zip(clauses, talk, strict=True) if not chat for term in own]
    if not any(term.is_a(*_SUBSTANCE) for term in rest):
        return text
    kept = []
    for (words, own), chat in zip(clauses, talk, strict=True):
        if chat and _can_go(words, own, rest):
            notes.append(f'Set aside as small talk: "{words.strip(" ,:;-()")}"')
        else:
            kept.append(words)
    return "".join(kept).strip(" ,:;-")


def _is_talk(text: str, terms: list[Term]) -> bool:
    """Whether a clause is a remark of its own, in words that are not about a ledger."""
    known = vocabulary()
    words = stems(text)
    while words and words[0] in _CONJUNCTIONS:
        words = words[1:]
    foreign = any(t.is_a("unknown", "unknowable") or _only_mentioned(t) for t in terms)
    foreign = foreign or not any(t.is_a("measure", "stat", "extreme", "by", "dim", "ask") for t in terms)
    if len(words) < 2 or not terms or not foreign or (terms[0].is_a("ask", "aux", "stat") and "?" in text):
        return False
    if any(term.is_a("ask.amount", "ask.which", "stat.count", "claim", "hearsay") for term in terms):
        return False
    finite = any(known.listed("finite", word) for word in words[1:])
    opens = known.listed("openers", words[0]) and (finite or text.rstrip().endswith((".", "!")))
    doing = words[0].endswith("ing") and len(words) > 2 and terms[0].is_a("unknown")
    sentence = len(words) > 3 and text[0].isupper() and text.rstrip().endswith((".", "!")) and finite
    return known.listed("subjects", words[0]) or opens or doing or sentence or words[:1] == ("doing",)


def _only_mentioned(term: Term) -> bool:
    return term.kind == "name" and all(link.fit <= Fit.FRAGMENT for link in term.links)


def _can_go(text: str, terms: list[Term], rest: list[Term]) -> bool:
    """Whether nothing in a remark could change the question."""
    known, words = vocabulary(), stems(text)
    if any(term.is_a("not", "number", "period", "prefix", "currency", "bound", "tagged", "including") for term in terms):
        return False
    if any(known.listed("narrowing", word) for word in words[2:] if word != "just"):
        return False
    if re.search(r"n't\b|\b(?:only|mean|meant)\b", text.lower()):
        return False
    follows = terms[0].start > rest[0].start
    about_it = words[0] in ("it", "they", "theyre", "that", "those")
    if follows and (about_it or any(known.listed("wanting", word) for word in words)):
        return False
    names = [term for term in terms if term.kind == "name" and not _only_mentioned(term)]
    if any(_is_proper(name) for name in names):
        return False
    # The question must stand without it: "The boat is dear. What did it cost?" does not.
    subject = any(term.kind == "name" for term in rest)
    if any(term.is_a("anaphor.thing") or term.words == ("that",) for term in rest) and not subject:
        return False
    return subject or not names


def _is_proper(name: Term) -> bool:
    """A name that only this ledger has, as against an everyday word such as "bank"."""
    everyday = name.words in vocabulary().concepts or name.words in vocabulary().grammar
    return not everyday and any(link.fit >= Fit.SYNONYM or name.text[0].isupper() for link in name.links)
