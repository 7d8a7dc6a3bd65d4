"""The file that is being read, and the choice of one account and one currency from it."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from beanchain.errors import Problem
from beanchain.tables.currencies import SIGNS
from beanchain.tables.statement.model import LedgerAccount, StatementOptions, Undecided


@dataclass(frozen=True)
class Source:
    name: str
    options: StatementOptions
    account: LedgerAccount

    def choose_account(self, accounts: Collection[str]) -> str:
        """The file's name or number for the account; --bank-account may give just its end."""
        if len(accounts) == 1:
            return next(iter(accounts))
        wanted = self.options.bank_account
        own_name = (self.account.name or "").rpartition(":")[2]
        noted = set(map(_compact, (own_name, *self.account.metadata))) - {""}
        named = [account for account in accounts if _compact(account) in noted]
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
