"""The periods, names and negations in a question, for checking another planner's steps."""

from dataclasses import dataclass

from beanchain.errors import Declined
from beanchain.language.context import context_for
from beanchain.language.linking.link import Fit
from beanchain.language.meaning.names import best_links
from beanchain.language.reader import Reader
from beanchain.language.senses import Cue
from beanchain.language.terms import Term
from beanchain.periods import Period
from beanchain.query.tree import Accounts, OneOf
from beanchain.workspace import Workspace

NEGATIONS = (
    "not",
    "plain_not",
    "bare_not",
    "non",
    "no",
    "without",
    "neither",
    "denial",
    "left_out",
)


@dataclass(frozen=True)
class Mention:
    words: str
    kind: str  # period, account, payee, tag, link, meta or negation
    values: tuple[str, ...] = ()  # the ledger's names for it; for a period, its phrase
    period: Period | None = None


def mentions(question: str, workspace: Workspace) -> list[Mention]:
    """They are found even where the question has no reading."""
    if workspace.ledger is None:
        return []
    context = context_for(workspace)
    try:
        spans = Reader(question, context, longest=len(question)).cut
    except Declined:
        return []
    found = []
    for piece in spans.longest():
        span = piece.span
        term = span.terms[0] if span and span.terms else None
        if span and span.category.partition(".")[0] in NEGATIONS:
            found.append(Mention(spans.text[piece.start : piece.end], "negation"))
        elif term and term.is_a(Cue.PERIOD):
            found.append(Mention(term.text, "period", (term.value,), context.days(term.value)))
        elif term and term.is_a(Cue.NAME):
            found += _of_name(term)
    return found


def _of_name(term: Term) -> list[Mention]:
    links = [link for link in best_links(term) if link.fit >= Fit.PART]
    filters = [link.filter for link in links if link.sort != "commodity"]
    values = [name for f in filters if isinstance(f, Accounts) for name in f.names]
    values += [value for f in filters if isinstance(f, OneOf) for value in f.values]
    return [Mention(term.text, links[0].sort, tuple(values))] if values else []
