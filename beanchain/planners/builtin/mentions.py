"""The periods, names and negations in a question, for checking another planner's steps."""

from dataclasses import dataclass

from beanchain.errors import Declined
from beanchain.periods import Period
from beanchain.language.linking.link import Fit
from beanchain.planners.builtin.planner import context_for
from beanchain.planners.builtin.reading.names import best_links
from beanchain.planners.builtin.scanning import scan
from beanchain.query.tree import Accounts, OneOf
from beanchain.workspace import Workspace


@dataclass(frozen=True)
class Mention:
    words: str
    kind: str  # period, account, payee, tag, link, meta or negation
    values: tuple[str, ...] = ()  # the ledger's names for it; for a period, its phrase
    period: Period | None = None


def mentions(question: str, workspace: Workspace) -> list[Mention]:
    if workspace.ledger is None:
        return []
    context = context_for(workspace)
    try:
        terms = scan(question, context.linker, context.calendar, [])
    except Declined:
        return []
    found = []
    for term in terms:
        if term.is_a("period"):
            found.append(Mention(term.text, "period", (term.phrase,), context.days(term.phrase)))
        elif term.is_a("number") and (numbered := context.linker.accounts.numbers.get(term.text)):
            found.append(Mention(term.text, "account", tuple(numbered)))
        elif term.is_a("not"):
            found.append(Mention(term.text, "negation"))
        elif term.is_a("name") and (links := [k for k in best_links(term) if k.fit >= Fit.PART]):
            filters = [link.filter for link in links if link.sort != "commodity"]
            values = [n for f in filters if isinstance(f, Accounts) for n in f.names]
            values += [v for f in filters if isinstance(f, OneOf) for v in f.values]
            if values:
                found.append(Mention(term.text, links[0].sort, tuple(values)))
    return found
