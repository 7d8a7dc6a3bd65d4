"""The ledger in German or French, while the question stays English."""

import re
from random import Random

from beanchain.evaluate.cases import Case
from beanchain.evaluate.variants.books import ACCOUNT, Books, Edit
from beanchain.evaluate.variants.change import Change, everywhere
from beanchain.evaluate.variants.words import lists, words

_ROOTS = ("Assets", "Liabilities", "Equity", "Income", "Expenses")
GERMAN, FRENCH = 0, 1


def roots(books: Books, chance: Random) -> Change:
    if any(re.search('^option "name_', text, re.MULTILINE) for text in books.texts.values()):
        return Change()
    language = chance.choice((GERMAN, FRENCH))
    names = {root: lists().accounts[root.lower()][language] for root in _ROOTS}

    def translate(account: str) -> str:
        root, _, rest = account.partition(":")
        return f"{names.get(root, root)}:{rest}"

    # Beancount checks an account's root as it parses each file, so each must have the options.
    options = "".join(f'option "name_{root.lower()}" "{name}"\n' for root, name in names.items())
    texts = {name: options + text for name, text in books.rewritten(account=translate).items()}
    return Change(texts, lambda case, chance: _with_accounts(case, translate))


def german_accounts(books: Books, chance: Random) -> Change:
    return _accounts(books, GERMAN)


def french_accounts(books: Books, chance: Random) -> Change:
    return _accounts(books, FRENCH)


def _accounts(books: Books, language: int) -> Change:
    """A part that the table lacks stays English, as loanwords and people's names would."""

    def part(name: str) -> str:
        number = name[: len(name) - len(name.lstrip("0123456789-"))]
        names = lists().accounts.get(" ".join(words(name)).lower())
        return number + names[language] if names else name

    def translate(account: str) -> str:
        root, *parts = account.split(":")
        return ":".join([root, *map(part, parts)])

    accounts = books.tokens("account")
    if len(set(map(translate, accounts))) < len(accounts):
        return Change()
    texts = books.rewritten(account=translate)
    return Change(texts, lambda case, chance: _with_accounts(case, translate))


def _with_accounts(case: Case, translate: Edit) -> Case:
    """Only an account's full name is translated, as its owner would paste it."""
    return everywhere(case, lambda text: re.sub(ACCOUNT, lambda found: translate(found[0]), text))
