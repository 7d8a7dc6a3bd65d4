"""The file that is being read, and the choice of one account and one currency from it."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import TypeVar

from beanchain.errors import Problem
from beanchain.tables.currencies import SIGNS
from beanchain.tables.statement.model import LedgerAccount, StatementOptions, Undecided
from beanchain.tables.words import plain

_Part = TypeVar("_Part")


@dataclass(frozen=True)
class Source:
    name: str
    options: StatementOptions
    account: LedgerAccount

    def fitting(self, parts: list[_Part], is_debt: Callable[[_Part], bool]) -> list[_Part]:
        """Those of cards and loans if the ledger's account is a debt, and else the others."""
        if self.account.name is None or self.options.bank_account:
            return parts
        return [part for part in parts if is_debt(part) == self.account.is_debt] or parts

    def choose_account(
        self, accounts: Collection[str], kinds: Mapping[str, str] | None = None
    ) -> str:
        """The file's name or number for the account; --bank-account may give just its end.

        `kinds` has each account's type, such as "SAVINGS", where the format gives one.
        """
        if len(accounts) == 1:
            return next(iter(accounts))
        wanted = self.options.bank_account
        named = list(filter(self._is_named_in_the_ledger, accounts))
        own_words = plain(self._own_name).split()
        named = named or [name for name, kind in (kinds or {}).items() if plain(kind) in own_words]
        if wanted is None and len(named) == 1:
            return named[0]
        ending = _compact(wanted or "")
        found = [account for account in accounts if _compact(account) == ending != ""]
        found = found or [account for account in accounts if _compact(account).endswith(ending)]
        if len(found) == 1:
            return found[0]
        names = ", ".join(sorted(accounts))
        if found:
            reason = f"{self.name} holds several accounts: {names}."
        else:
            reason = f"{self.name} has no account that ends in {wanted}, only {names}."
        hint = "Choose one with --bank-account and its last digits or letters."
        raise Undecided(reason, hint, "bank_account", sorted(found))

    @property
    def _own_name(self) -> str:
        return (self.account.name or "").rpartition(":")[2]

    def _is_named_in_the_ledger(self, account: str) -> bool:
        """In full, by the ledger account's name or metadata; or by its last digits: "Visa-4821"."""
        compact = _compact(account)
        noted = set(map(_compact, (self._own_name, *self.account.metadata))) - {""}
        last_digits = re.search("[0-9]{4,}$", self._own_name)
        return compact in noted or bool(last_digits and compact.endswith(last_digits[0]))

    def choose_currency(self, marks: Collection[str]) -> str:
        """The one that --currency names, else the only one that the ledger's account holds."""
        if len(marks) == 1:
            return next(iter(marks))
        wanted = {self.options.currency} if self.options.currency else set(self.account.currencies)
        found = [mark for mark in marks if wanted & set(SIGNS.get(mark, (mark,)))]
        if len(found) != 1:
            reason = f"{self.name} has amounts in {' and '.join(sorted(marks))}."
            raise Problem(reason, "Choose one with --currency.")
        return found[0]

    def unreadable(self, line: int, what: str) -> Problem:
        """`what` goes on from "Line 3 of FILE": "has no date"."""
        return Problem(
            f"Line {line} of {self.name} {what}.", "Mend it, or download the file again."
        )


def _compact(account: str) -> str:
    return re.sub(r"[\W_]", "", account).casefold()
