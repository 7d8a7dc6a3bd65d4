"""Saying why no parse covers a question."""

import re

from beanchain.books.vocabulary import names
from beanchain.books.words import fold
from beanchain.errors import Declined
from beanchain.language.context import Context
from beanchain.language.cuts import Cut
from beanchain.language.en.spelling import HELP
from beanchain.language.meaning.preparing import refuse
from beanchain.language.terms import Unread
from beanchain.language.tokens import Token
from beanchain.language.typos import slip_for

_SEE_NAMES = "See the ledger's names with: beanchain schema"


def asks_for_help(question: str) -> bool:
    return re.fullmatch(HELP, " ".join(fold(question).split())) is not None


def unexplained(cut: Cut, stuck: list[int], context: Context) -> Declined:
    found, unknown = cut.spans, cut.unknown()
    for span in found:
        if span.category == "beyond" and span.cost == min(
            s.cost for s in found if s.start == span.start
        ):
            return refuse(span.terms[0])
    if not unknown:
        words = " or ".join(f'"{words}"' for words in _phrases([cut.tokens[i] for i in stuck]))
        return Unread(f"I cannot tell how {words or 'one part'} fits the rest of the question.",
                      'Ask for one figure at a time. For examples, ask "help".')  # fmt: skip
    quoted = " or ".join(f'"{words}"' for words in _phrases(unknown))
    slips = filter(
        None, (slip_for(token.text.lower(), context.linker, names_only=True) for token in unknown)
    )
    hint = "".join(f'Did you mean "{slip}"? ' for slip in slips) + _SEE_NAMES
    if all(_is_missing_thing(token, cut, unknown) for token in unknown):
        return Declined(f"No account, payee or tag is called {quoted}.", hint)
    return Unread(f"I do not know {quoted} as a word, or as an account, payee or tag.", hint)


def _is_missing_thing(token: Token, cut: Cut, unknown: list[Token]) -> bool:
    """A capital, a kind of account or a place after "on" or "at" names a thing."""
    index = cut.tokens.index(token)
    inside = index > 0 and cut.tokens[index - 1].kind == "word"
    while index and cut.tokens[index - 1] in unknown:
        index -= 1
    leads = ("prep.on", "prep.at", "tagged", "key")
    placed = any(span.end == index and span.category in leads for span in cut.spans)
    return placed or bool(names().concepts(token.words)) or (inside and token.text[0].isupper())


def _phrases(unknown: list[Token]) -> list[str]:
    """The words, with neighbours as one phrase."""
    phrases: list[str] = []
    for previous, token in zip([None, *unknown], unknown, strict=False):
        if previous and token.start - previous.end <= 1:
            phrases[-1] += f" {token.text}"
        else:
            phrases.append(token.text)
    return phrases
