"""What a clause says that bears on its measure."""

from dataclasses import dataclass, field

from beanchain.planners.builtin.reading.context import Context
from beanchain.planners.builtin.reading.names import (
    FLOWS,
    SHEET,
    account_kinds,
    best_links,
    is_wallet,
)
from beanchain.planners.builtin.reading.negation import negated
from beanchain.planners.builtin.reading.refusals import cannot_place
from beanchain.planners.builtin.terms import Clause, Term
from beanchain.query.dimensions import (
    WALLET,
)
from beanchain.query.measures import Kind, Measure
from beanchain.query.tree import Among

# Verbs that go with any measure, and decide only when nothing else does.
LOOSE = frozenset({"paid", "got", "held", "sent"})
# Of several measures the first here is meant, provided that the others are its usual company.
_COMPANY = {
    "gain": "worth profit gained balance earned",
    "cost_basis": "spent worth invested balance",
    "net_worth": "worth balance",
    "open": "owed receivable balance invoiced billed_us worth settled",
    "receivable": "balance owed worth",
    "profit": "earned saved balance",
    "refunds": "spent credits worth earned",
    "purchases": "spent",
    "debits": "movement spent worth inflow",
    "credits": "movement earned worth outflow",
    "repaid": "owed transfer",
    "transfer": "inflow outflow saved worth invested",
    "billed_us": "spent invoiced",
    "invoiced": "earned worth",
    "spent": "worth outflow",
    "earned": "worth inflow",
    "inflow": "saved invested worth",
    "outflow": "worth",
    "movement": "balance",
    "owed": "balance",
    "worth": "balance invested",
    "balance": "saved invested",
    "gained": "",
    "invested": "",
    "saved": "",
    "settled": "",
}


@dataclass
class Measured:
    measure: Measure
    accounts: tuple[str, ...] = ()  # to read when the question names none
    subject: Term | None = None  # a name that must be read as the measure's own account
    sources: list[Term] = field(default_factory=list)  # names of where the money came from
    roots: tuple[Kind, ...] = ()  # where to look, for a measure that can read any account

    @property
    def kinds(self) -> tuple[Kind, ...]:
        return self.roots or self.measure.kinds


class Cues:
    """Takes the clause's measure terms."""

    def __init__(self, clause: Clause, context: Context, default: Measure | None) -> None:
        self.clause, self.context, self.default = clause, context, default
        self.accounts = context.linker.accounts
        self.names = [term for term in clause.all("name") if not negated(clause, term)]
        self.kinds = {kind for term in self.names for kind in account_kinds(term)}
        for found in (context.found[term] for term in clause.all("found")):
            if isinstance(found, Among) and found.dimension == WALLET:
                self.kinds.add("liabilities")
        self.terms = clause.take("measure")
        self.said = {term.value for term in self.terms}
        self.main = next((name for name in _COMPANY if name in self.said), "")
        allowed = {self.main, *LOOSE, *_COMPANY.get(self.main, "").split()}
        if odd := [term for term in self.terms if term.value not in allowed]:
            cannot_place(clause, *odd)

    @property
    def only_flows(self) -> bool:
        """Whether it names accounts, and all of them are income or expenses."""
        return bool(self.kinds) and self.kinds <= set(FLOWS)

    def verb(self, words: str) -> bool:
        return any(term.says(words) for term in self.terms)

    def names_a(self, sort: str) -> bool:
        return any(link.sort == sort for term in self.names for link in best_links(term))

    def names_a_wallet(self) -> bool:
        return any(is_wallet(k, self.context) for term in self.names for k in best_links(term))

    def holders(self, after: str = "") -> list[Term]:
        """The names of balance-sheet accounts; with kinds of term, those that follow one."""
        found = [term for term in self.names if account_kinds(term) & set(SHEET)]
        return [t for t in found if not after or self.clause.follows(t, after, "dim.account all")]

    def accounts_with_holdings(self) -> tuple[str, ...]:
        catalog = self.context.catalog
        held = set(catalog.holdings)
        return tuple(
            a.name for a in catalog.accounts if a.kind == "assets" and held & {*a.currencies}
        )
