"""The register of functions that each settle one kind of term."""

from collections.abc import Callable
from typing import cast

from beanchain.errors import Declined
from beanchain.language.context import Context
from beanchain.language.senses import Beyond
from beanchain.language.terms import Clause, Kind, Term

Settle = Callable[[Clause, Term, Context], None]
SETTLERS: list[tuple[tuple[Kind, ...], Settle]] = []


def settles(*kinds: Kind) -> Callable[[Settle], Settle]:
    def register(settle: Settle) -> Settle:
        SETTLERS.append((kinds, settle))
        return settle

    return register


def refuse(term: Term) -> Declined:
    hints = {
        Beyond.SEASON: 'Name the months, as in "June to August".',
        Beyond.PROMPTNESS: 'Ask what is overdue, or "how long did they take to pay".',
        Beyond.DUTY: "Ask what is owed, what is unpaid, or what the budget is.",
        Beyond.CREDIT_LIMIT: "Ask what is owed on it.",
        Beyond.REFUNDING: "Ask for the debits in an income account, which include them.",
        Beyond.EDIT: "Edit the ledger's file, and then ask again.",
    }
    hint = hints.get(cast(Beyond, term.sense), "Ask about what is recorded, by its accounts.")
    return Declined(term.sense.value, hint)
