"""A fragment that changes the last question: "and last year?", "by month", "without rent"."""

import re

from beanchain.errors import Declined
from beanchain.planners.builtin.planner import context_for
from beanchain.planners.builtin.reading.names import account_kinds, best_links
from beanchain.planners.builtin.scanning.scanner import Scanner
from beanchain.planners.builtin.scanning.tokens import tidy
from beanchain.planners.builtin.terms import Clause, Term
from beanchain.workspace import Workspace

_LEAD = re.compile(r"(?:(?:and|but|now|ok|same for|what about|how about|instead)\b[, ]*)+", re.I)
_ADDING = "not by bound between prep tagged extreme convert versus"


def follow_up(previous: str, text: str, workspace: Workspace) -> str | None:
    """The whole changed question, or None when the text is a question of its own."""
    context = context_for(workspace)
    question, text = tidy(previous).rstrip("?.! "), tidy(text).rstrip("?.! ")
    lead = _LEAD.match(text)
    fragment = text[lead.end() :] if lead else text
    try:
        old, new = (
            Clause(Scanner(t, context.linker, context.calendar).terms())
            for t in (question, fragment)
        )
    except Declined:
        return None
    if not new.terms or new.had("ask aux claim"):
        return None
    narrows = new.terms[0].is_a(_ADDING) or fragment.lower().startswith(("only ", "just "))
    whole = new.had("measure") or (new.had("extreme") and new.had("dim name"))
    if not lead and (whole or not (narrows or all(t.is_a("period ever prep") for t in new))):
        return None
    replaced = [] if new.terms[0].is_a("not versus") else _replaced(old, new)
    for start, end in sorted({(term.start, term.end) for term in replaced}, reverse=True):
        question = question[:start] + question[end:]
    return f"{' '.join(question.split()).rstrip(' ,')}, {fragment}".lstrip(", ")


def _replaced(old: Clause, new: Clause) -> list[Term]:
    """The terms of the last question that the fragment says anew, with their prepositions."""
    gone: list[Term] = []
    if new.had("period ever"):
        gone += old.all("period ever")
    if new.had("by"):
        gone += [t for cue in old.all("by") for t in (cue, old.precedes(cue, "dim key")) if t]
    if new.had("bound between"):
        gone += [
            t
            for cue in old.all("bound")
            for t in (
                cue,
                old.precedes(cue, "currency"),
                old.precedes(cue, "number", past="currency"),
            )
            if t
        ]
    elif new.had("currency"):
        gone += old.all("currency")
    if new.had("measure"):
        gone += old.all("measure")
    sorts = {_sort(term) for term in new.all("name")}
    gone += [
        t for t in old.all("name") if _sort(t) in sorts and not old.follows(t, "not", past="prep")
    ]
    return gone + [
        cue for term in gone if not term.is_a("measure") and (cue := old.follows(term, "prep"))
    ]


def _sort(term: Term) -> tuple[str, bool]:
    return best_links(term)[0].sort, bool(account_kinds(term) & {"assets", "liabilities"})
