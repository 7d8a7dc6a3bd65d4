"""Saying why a question is not answered: what was understood, and what is nearest."""

from typing import NoReturn

from beanchain.errors import Declined, nearest
from beanchain.planners.builtin.reading.context import Context
from beanchain.planners.builtin.terms import Clause, Term, Unread
from beanchain.planners.builtin.vocabulary import vocabulary

# Terms that only hold a sentence together. Any other that is left over declines the question.
GLUE = (
    "prep", "ask.what", "ask.which", "ask.amount", "ask.show", "aux", "relative", "break",
    "join.and", "anaphor.thing", "all", "any", "stat.total", "together", "now", "so_far", "ever",
    "edge", "convert", "costly", "party", "hearsay", "dim.account", "dim.transaction",
    "dim.occasion", "dim.payment", "dim.bill", "flagword",
)  # fmt: skip
_UNKNOWABLE = {
    "advice": "That asks for advice, which a ledger cannot give.",
    "future": "That asks about the future, which a ledger cannot know.",
    "cause": "That asks for a cause or a what-if, which a ledger does not record.",
}


def refuse_unknown(clause: Clause, context: Context) -> None:
    if (term := clause.find("unknowable")) and not (term.value == "future" and clause.had("future")):
        raise Declined(_UNKNOWABLE[term.value], "Ask about what has been recorded.")
    clause.take("unknowable")
    if not (unknown := clause.all("unknown")):
        return
    words = _joined(unknown)
    catalog = context.catalog
    names = [a.name for a in catalog.accounts] + [f"#{tag}" for tag in catalog.tags]
    near = nearest(words[0], names + [payee.name for payee in catalog.payees])
    quoted = " or ".join(f'"{word}"' for word in words)
    reason = f"No account, payee or tag is called {quoted}, and it is not a word that I know."
    hint = f"{_understood(clause)}Nearest: {', '.join(near) or 'nothing'}."
    # A capital, or a word for a kind of account, names a thing that this ledger lacks.
    missing = any(t.words in vocabulary().concepts or (t.start and t.text[0].isupper()) for t in unknown)
    if missing and len(words) == 1:
        reason = f"No account, payee or tag is called {quoted}."
    raise (Declined if missing else Unread)(reason, f"{hint} See them all with: beanchain schema")


def require_all_used(clause: Clause) -> None:
    if left := [term for term in clause if not term.is_a(*GLUE)]:
        cannot_place(clause, *left)


def cannot_place(clause: Clause, *terms: Term) -> NoReturn:
    quoted = " or ".join(f'"{words}"' for words in _joined(list(terms)))
    understood = _understood(clause, *terms)
    raise Unread(
        f"I cannot tell how {quoted} fits the rest of the question.",
        f"{understood}Ask for one figure at a time; for examples, run: beanchain schema",
    )


def _understood(clause: Clause, *unplaced: Term) -> str:
    said = []
    for term in clause.terms:
        if term in unplaced:
            continue
        if term.is_a("period"):
            said.append(f"{term.text} ({term.period})")
        elif term.is_a("name"):
            said.append(f"{term.text} ({max(term.links, key=lambda link: link.fit).label})")
        elif term.is_a("measure", "stat", "extreme"):
            said.append(term.text)
    return f"Understood: {', '.join(dict.fromkeys(said))}. " if said else ""


def _joined(terms: list[Term]) -> list[str]:
    """The terms' words, with neighbours as one phrase."""
    phrases: list[str] = []
    for previous, term in zip([None, *terms], terms, strict=False):
        if previous and term.start == previous.end + 1:
            phrases[-1] += f" {term.text}"
        elif not previous or term.start != previous.start:
            phrases.append(term.text)
    return phrases
