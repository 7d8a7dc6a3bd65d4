"""Names that are written as the ledger writes them. One that it lacks declines the question."""

from beanchain.books.words import is_unspaced
from beanchain.errors import Declined, nearest
from beanchain.language.linking.link import Fit, Link, tag_link
from beanchain.language.linking.linker import Linker
from beanchain.planners.builtin.scanning.tokens import Token


def written_name(token: Token, linker: Linker) -> tuple[Link, ...]:
    if token.kind == "quoted":
        named = linker.find(token.words) if token.words else ()
        text = token.text[1:-1]
        found = linker.narration(text, "payee or narration" if is_unspaced(text) else "narration")
        return (*named, *filter(None, [found]))
    if token.kind == "tag":
        return _tag(token.text[1:], linker)
    if token.kind == "account":
        return _account(token.text, linker)
    if link := linker.link_named(token.text[1:]):
        return (link,)
    raise Declined(f"No transaction has the link {token.text}.", "Check its spelling.")


def _tag(name: str, linker: Linker) -> tuple[Link, ...]:
    known = linker.catalog.tags
    tags = [name] if name in known else [tag for tag in known if tag.lower() == name.lower()]
    if not tags:
        near = ", ".join(f"#{tag}" for tag in nearest(name, known))
        raise Declined(f"No transaction is tagged #{name}.", f"Nearest: {near or 'no tags'}.")
    return tuple(tag_link(tag, Fit.SPELLED_OUT) for tag in tags)


def _account(text: str, linker: Linker) -> tuple[Link, ...]:
    """A full name, the tail of one, or KEY:VALUE of metadata."""
    wanted, known = text.lower(), linker.accounts.kinds
    names = [name for name in known if name.lower() == wanted]
    names = names or [name for name in known if name.lower().endswith(f":{wanted}")]
    if names:
        return tuple(linker.accounts.link(name, Fit.SPELLED_OUT, exact=True) for name in names)
    key, _, value = text.partition(":")
    if link := linker.marked(key, value):
        return (link,)
    raise Declined(f"There is no account {text}.", f"Nearest: {', '.join(nearest(text, known))}.")
