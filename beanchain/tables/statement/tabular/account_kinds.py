"""The words that show a column to hold the user's own accounts, as "Current" and "Savings" do."""

from collections.abc import Iterable

from beanchain.tables.words import folded, terms

_KINDS = {
    word: kind
    for kind, words in {
        "checking": "checking, chequing, current, girokonto, courant, corriente, betaalrekening",
        "savings": "savings, deposit, pocket, tagesgeld, sparkonto, epargne, ahorro, spaarrekening",
        "card": "card, visa, mastercard, amex, kreditkarte, carte, tarjeta, creditcard",
    }.items()
    for word in terms(words)
}


def are_of_several_kinds(accounts: Iterable[str]) -> bool:
    """Two cards may be on one account, but a card and a savings account are two."""
    return len(set(map(kind_of, set(accounts))) - {None}) > 1


def kind_of(account: str) -> str | None:
    return next(filter(None, map(_KINDS.get, folded(account).split())), None)
