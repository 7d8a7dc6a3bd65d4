"""Chat around a question is set aside, and the answer says so. Anything in doubt is kept."""

import re
from itertools import pairwise

from beanchain.books.words import Words, stems
from beanchain.language.linking.link import Fit
from beanchain.language.linking.linker import Linker
from beanchain.planners.builtin.terms import Term, among
from beanchain.planners.builtin.vocabulary import vocabulary

_BOUNDARY = re.compile(
    r"""(?<=[.?!;])\ | [,:]\ | \ -+\ | [()]
      | \ (?=(?:but|so|because|as\ i|since\ i|and\ (?:i\ |we\ )?(?:need|want|wonder))\b)
      | \b(?:wondering|wonder|wants|needs|ask(?:s|ed|ing)(?:\ me)?\ for|to\ know)\ """,
    re.IGNORECASE | re.VERBOSE,
)
_SUBSTANCE = "measure name stat extreme period"
_ASKS = "ask.amount ask.which stat.count claim"
_BINDING = "not number period prefix currency bound tagged including"


def set_aside(text: str, terms: list[Term], linker: Linker, notes: list[str]) -> str:
    """The text without its small talk."""
    cuts = {0, len(text), *(match.end() for match in _BOUNDARY.finditer(text))}
    cuts -= {cut for cut in cuts for term in terms if term.start < cut < term.end}
    terms = [term for term in terms if not term.is_a("vague")]
    clauses = [
        (text[a:b], [t for t in terms if a <= t.start < b]) for a, b in pairwise(sorted(cuts))
    ]
    remarks = [clause for clause in clauses if _is_remark(*clause)]
    question = [term for clause in clauses if clause not in remarks for term in clause[1]]
    if not among(question, _SUBSTANCE):
        return text
    spare = [clause for clause in remarks if _can_go(*clause, question)]
    notes += [f'Set aside as small talk: "{words.strip(" ,:;-()")}"' for words, _ in spare]
    return "".join(words for words, own in clauses if (words, own) not in spare).strip(" ,:;-")


def _words(text: str) -> Words:
    words = stems(text)
    while words and vocabulary().listed("conjunctions", words[0]):
        words = words[1:]
    return words


def _is_remark(text: str, terms: list[Term]) -> bool:
    """Whether a clause is a statement of its own, in words that are not about a ledger."""
    known, words = vocabulary(), _words(text)
    asks = among(terms, _ASKS) or (among(terms, "ask.what") and among(terms, "measure"))
    if len(words) < 2 or not terms or asks:
        return False
    stated = terms[0].is_a("aux") and text.rstrip().endswith(".")  # "Had a long day."
    if terms[0].opens and terms[0].is_a("ask aux stat prep") and not stated:
        return False
    foreign = among(terms, "unknown unknowable") or any(map(_is_only_mentioned, terms))
    if not foreign and among(terms, "measure stat extreme by ask" + " dim" * (words[0] != "they")):
        return False
    subject = any(known.listed("subjects", word) for word in words[:4])
    finite = any(known.listed("finite", word) for word in words[1:])
    doing = words[0].endswith("ing") and len(words) > 2
    sentence = (
        len(words) > 2
        and text.rstrip().endswith((".", "!", ":"))
        and len(among(terms, "unknown")) > 1
    )
    opens = known.listed("openers", words[0]) and text.rstrip().endswith((".", "!"))
    contracted = re.match(r"\W*\w+'s (?:on|off|out|away|coming|here|due)\b", text) is not None
    return contracted or subject or finite or doing or sentence or opens or stated


def _is_only_mentioned(term: Term) -> bool:
    return term.kind == "name" and all(link.fit <= Fit.FRAGMENT for link in term.links)


def _can_go(text: str, terms: list[Term], question: list[Term]) -> bool:
    """Whether nothing in a remark could change the question."""
    known, words = vocabulary(), _words(text)
    if among(terms, _BINDING) or re.search(r"n't\b|\b(?:only|mean|meant)\b", text.lower()):
        return False
    if among(terms[:1], "since after before until numbered") and among(
        terms, "dim extreme measure"
    ):
        return False
    if len(among(terms, "extreme dim measure stat")) > 2:  # more of a question than a remark
        return False
    if any(known.listed("narrowing", word) for word in words[1:]):
        return False
    adds = words[0] in ("it", "they", "that", "those") or any(
        known.listed("wanting", w) for w in words
    )
    if terms[0].start > question[0].start and adds:
        return False
    names = [term for term in among(terms, "name") if not _is_only_mentioned(term)]
    if any(map(_is_proper, names)):
        return False
    # The question must stand without it: "The boat is dear. What did it cost?" does not.
    if among(question, "name"):
        return True
    refers = among(question, "anaphor.thing") or any(term.words == ("that",) for term in question)
    return (
        not names
        and not refers
        and bool(
            among(
                question,
                "period by extreme dim flag measure.net_worth measure.owed measure.receivable",
            )
        )
    )


def _is_proper(name: Term) -> bool:
    """A name that only this ledger has, as against an everyday word such as "bank"."""
    everyday = bool(vocabulary().concepts(name.words)) or name.otherwise is not None
    marked = name.text[0].isupper() and not name.opens
    return not everyday and (marked or any(link.fit >= Fit.SYNONYM for link in name.links))
