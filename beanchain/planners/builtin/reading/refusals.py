"""Saying why a question is not answered: what was understood, and what is nearest."""

from typing import NoReturn

from beanchain.errors import Declined, nearest
from beanchain.planners.builtin.reading.context import Context
from beanchain.planners.builtin.terms import Clause, Term, Unread
from beanchain.planners.builtin.vocabulary import vocabulary

# Terms that only hold a sentence together. Any other that is left over declines the question.
GLUE = """prep ask.what ask.which ask.amount ask.show aux relative break join.and anaphor.thing all
    any stat.total together now so_far ever edge convert costly party hearsay flagword dim.account
    dim.transaction dim.occasion dim.payment dim.bill"""
_UNKNOWABLE = {
    "advice": "That asks for advice, which a ledger cannot give.",
    "future": "That asks about the future, which a ledger cannot know.",
    "rule": "That depends on which accounts count, and the ledger does not say.",
    "cause": "That asks for a cause or a what-if, which a ledger does not record.",
}


def refuse_unknown(clause: Clause, context: Context) -> None:
    for term in clause.take("unknowable"):
        if term.value != "future" or not clause.had("future"):
            raise Declined(_UNKNOWABLE[term.value], "Ask about what is recorded, by its accounts.")
    if not (unknown := clause.all("unknown")):
        return
    words, catalog = _phrases(unknown), context.catalog
    names = [account.name for account in catalog.accounts] + [f"#{tag}" for tag in catalog.tags]
    near = ", ".join(nearest(words[0], names + [payee.name for payee in catalog.payees]))
    quoted = " or ".join(f'"{word}"' for word in words)
    hint = f"{_understood(clause)}Nearest: {near or 'none'}. See them all with: beanchain schema"
    if all(_is_missing_thing(term, clause) for term in unknown):
        raise Declined(f"No account, payee or tag is called {quoted}.", hint)
    raise Unread(f"I do not know {quoted} as a word, or as an account, payee or tag.", hint)


def _is_missing_thing(term: Term, clause: Clause) -> bool:
    """A capital, a kind of account or a place after "on" or "at" names a thing."""
    named = bool(vocabulary().concepts(term.words)) or (term.text[0].isupper() and not term.opens)
    return named or bool(clause.follows(term, "prep.on prep.at", past="unknown"))


def require_all_used(clause: Clause) -> None:
    if left := [term for term in clause if not term.is_a(GLUE)]:
        cannot_place(clause, *left)


def cannot_place(clause: Clause, *terms: Term) -> NoReturn:
    quoted = " or ".join(f'"{words}"' for words in _phrases(list(terms)))
    advice = "Ask for one figure at a time; for examples, run: beanchain schema"
    raise Unread(
        f"I cannot tell how {quoted} fits the rest of the question.",
        _understood(clause.without(terms)) + advice,
    )


def _understood(clause: Clause) -> str:
    said = []
    for term in clause.had("period name measure stat extreme"):
        meaning = term.period or (term.links and max(term.links, key=lambda k: k.fit).label)
        said.append(f"{term.text} ({meaning})" if meaning and meaning != term.text else term.text)
    return f"Understood: {', '.join(dict.fromkeys(said))}. " if said else ""


def _phrases(terms: list[Term]) -> list[str]:
    """The terms' words, with neighbours as one phrase."""
    phrases: list[str] = []
    for previous, term in zip([None, *terms], terms, strict=False):
        if previous and previous.touches(term):
            phrases[-1] += f" {term.text}"
        elif not previous or term.start != previous.start:
            phrases.append(term.text)
    return phrases
