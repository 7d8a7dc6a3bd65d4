"""What a clause says that bears on its measure."""

from dataclasses import dataclass, field

from beanchain.language.context import Context
from beanchain.language.meaning.names import FLOWS, SHEET, account_kinds, best_links, is_wallet
from beanchain.language.senses import Cue, Hint, Sense, Verb
from beanchain.language.terms import Clause, Term, unfit
from beanchain.query.dimensions import WALLET
from beanchain.query.measures import Kind, Measure
from beanchain.query.tree import Among, Filter

# Verbs that go with any measure, and decide only when nothing else does.
LOOSE = frozenset({Verb.PAID, Verb.GOT, Verb.HELD, Verb.SENT})
# Of several measures the first here is meant, provided that the others only say the same again.
_SAID_AGAIN_BY: dict[Verb, tuple[Verb, ...]] = {
    Verb.TAKE_HOME: (Verb.EARNED,),
    Verb.GAIN: (Verb.WORTH, Verb.PROFIT, Verb.GAINED, Verb.BALANCE, Verb.EARNED),
    Verb.COST_BASIS: (Verb.SPENT, Verb.WORTH, Verb.INVESTED, Verb.BALANCE),
    Verb.NET_WORTH: (Verb.WORTH, Verb.BALANCE),
    Verb.OPEN: (Verb.OWED, Verb.RECEIVABLE, Verb.BALANCE, Verb.INVOICED, Verb.BILLED_US,
                Verb.WORTH, Verb.SETTLED),
    Verb.RECEIVABLE: (Verb.BALANCE, Verb.OWED, Verb.WORTH),
    Verb.PROFIT: (Verb.EARNED, Verb.SAVED, Verb.BALANCE),
    Verb.REFUNDS: (Verb.SPENT, Verb.CREDITS, Verb.WORTH, Verb.EARNED),
    Verb.PURCHASES: (Verb.SPENT,),
    Verb.DEBITS: (Verb.MOVEMENT, Verb.SPENT, Verb.WORTH, Verb.INFLOW),
    Verb.CREDITS: (Verb.MOVEMENT, Verb.EARNED, Verb.WORTH, Verb.OUTFLOW),
    Verb.REPAID: (Verb.OWED, Verb.TRANSFER),
    Verb.TRANSFER: (Verb.INFLOW, Verb.OUTFLOW, Verb.SAVED, Verb.WORTH, Verb.INVESTED),
    Verb.BILLED_US: (Verb.SPENT, Verb.INVOICED),
    Verb.INVOICED: (Verb.EARNED, Verb.WORTH),
    Verb.SPENT: (Verb.WORTH, Verb.OUTFLOW),
    Verb.EARNED: (Verb.WORTH, Verb.INFLOW),
    Verb.INFLOW: (Verb.SAVED, Verb.INVESTED, Verb.WORTH),
    Verb.OUTFLOW: (Verb.WORTH,),
    Verb.CASH_FLOW: (),
    Verb.MOVEMENT: (Verb.BALANCE,),
    Verb.OWED: (Verb.BALANCE,),
    Verb.GAINED: (Verb.WORTH,),
    Verb.WORTH: (Verb.BALANCE, Verb.INVESTED),
    Verb.BALANCE: (Verb.SAVED, Verb.INVESTED),
    Verb.INVESTED: (),
    Verb.SAVED: (),
    Verb.SETTLED: (),
}  # fmt: skip


@dataclass
class Measured:
    measure: Measure
    accounts: tuple[str, ...] = ()  # to read when the question names none
    subject: Term | None = None  # a name that must be read as the measure's own account
    sources: list[Term] = field(default_factory=list)  # names of where the money came from
    roots: tuple[Kind, ...] = ()  # where to look, for a measure that can read any account
    filters: tuple[Filter, ...] = ()  # that the measure's own words stand for
    left_out: tuple[Filter, ...] = ()  # likewise; they follow the question's own

    @property
    def kinds(self) -> tuple[Kind, ...]:
        return self.roots or self.measure.kinds


class Cues:
    """Takes the clause's verbs."""

    def __init__(self, clause: Clause, context: Context, default: Measure | None) -> None:
        self.clause, self.context, self.default = clause, context, default
        self.accounts = context.linker.accounts
        self.names = clause.free(Cue.NAME)
        self.kinds = {kind for term in self.names for kind in account_kinds(term)}
        for term in clause.free(Cue.FILTER):
            if isinstance(term.filter, Among) and term.filter.dimension == WALLET:
                self.kinds.add("liabilities")
        self.terms = clause.take(Verb)
        self.said = {term.sense for term in self.terms}
        self.main = next((verb for verb in _SAID_AGAIN_BY if verb in self.said), None)
        allowed = {self.main, *LOOSE, *(_SAID_AGAIN_BY[self.main] if self.main else ())}
        if self.verb(Hint.REIMBURSING):  # "which expenses are not yet reimbursed"
            allowed.add(Verb.SPENT)
        if odd := [term for term in self.terms if term.sense not in allowed]:
            unfit(*odd)

    @property
    def only_flows(self) -> bool:
        """Whether it names accounts, and all of them are income or expenses."""
        return bool(self.kinds) and self.kinds <= set(FLOWS)

    @property
    def has_a_party(self) -> bool:
        return bool(self.clause.hinted(Hint.CUSTOMER, Hint.SUPPLIER))

    def verb(self, hint: Hint) -> bool:
        return any(hint in term.hints for term in self.terms)

    def names_a(self, sort: str) -> bool:
        return any(link.sort == sort for term in self.names for link in best_links(term))

    def names_a_wallet(self) -> bool:
        return any(is_wallet(k, self.context) for term in self.names for k in best_links(term))

    def holders(self, *governors: Sense) -> list[Term]:
        """The names of balance-sheet accounts; those after such a preposition or verb, if given."""
        found = [term for term in self.names if account_kinds(term) & set(SHEET)]
        return [term for term in found if not governors or self._governor(term) in governors]

    def _governor(self, name: Term) -> Sense | None:
        earlier = [term for term in self.clause.earlier(name) if term.phrase != name.phrase]
        return name.prep or (earlier[-1].sense if earlier else None)

    def accounts_with_holdings(self) -> tuple[str, ...]:
        catalog = self.context.catalog
        held = set(catalog.holdings)
        return tuple(
            a.name for a in catalog.accounts if a.kind == "assets" and held & {*a.currencies}
        )
