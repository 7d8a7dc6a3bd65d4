"""Which measure a query asks for: from its verbs and nouns, else from what it names."""

from dataclasses import dataclass, field

from beanchain.errors import Declined
from beanchain.planners.builtin import intent
from beanchain.planners.builtin.intent import Accounts, Among, Measure
from beanchain.planners.builtin.linking.evidence import accounts_touched, kinds_touched
from beanchain.planners.builtin.linking.link import Fit
from beanchain.planners.builtin.reading.context import Context
from beanchain.planners.builtin.reading.names import FLOWS, HOLDINGS, account_kinds, best_links, is_wallet
from beanchain.planners.builtin.reading.negation import negated
from beanchain.planners.builtin.reading.refusals import cannot_place
from beanchain.planners.builtin.terms import Clause, Term, Unread

# Where several are said, the first here is meant, provided that the others are its usual company.
_LOOSE = {"paid", "got", "held", "sent"}
_COMPANY = {
    "gain": {"worth", "profit", "gained", "balance", "earned"},
    "cost_basis": {"spent", "worth", "invested"},
    "net_worth": {"worth", "balance"},
    "open": {"owed", "receivable", "balance", "invoiced", "billed_us", "worth", "settled"},
    "receivable": {"balance", "owed", "worth"},
    "profit": {"earned", "saved", "balance"},
    "refunds": {"spent", "credits", "worth", "earned"},
    "purchases": {"spent"},
    "debits": {"movement", "spent", "worth", "inflow"},
    "credits": {"movement", "earned", "worth", "outflow"},
    "repaid": {"owed", "transfer"},
    "transfer": {"inflow", "outflow", "saved", "worth", "invested"},
    "billed_us": {"spent", "invoiced"},
    "invoiced": {"earned", "worth"},
    "spent": {"worth", "outflow"},
    "earned": {"worth", "inflow"},
    "inflow": {"saved", "invested", "worth"},
    "outflow": {"worth"},
    "movement": {"balance"},
    "owed": {"balance"},
    "worth": {"balance", "invested"},
    "balance": {"saved", "invested"},
    "gained": set(),
    "invested": set(),
    "saved": set(),
}
_PLAIN = {
    "gain": intent.GAIN,
    "cost_basis": intent.COST_BASIS,
    "net_worth": intent.WORTH,
    "profit": intent.PROFIT,
    "refunds": intent.REFUNDS,
    "purchases": intent.PURCHASES,
    "debits": intent.DEBITS,
    "credits": intent.CREDITS,
    "movement": intent.MOVEMENT,
    "spent": intent.SPENT,
    "earned": intent.EARNED,
}
_ROOT_OF = {"spent": "expenses", "earned": "income"}


@dataclass
class Measured:
    measure: Measure
    accounts: tuple[str, ...] = ()  # to read when the question names none
    subject: Term | None = None  # where a name must be read as the measure's own account
    source: list[Term] = field(default_factory=list)  # names of the accounts that it came from


class MeasureReader:
    def __init__(self, clause: Clause, context: Context, default: Measure | None) -> None:
        self.clause, self.context, self.default = clause, context, default
        self.accounts = context.linker.accounts
        self.names = [term for term in clause.all("name") if not negated(clause, term)]
        self.kinds = {kind for term in self.names for kind in account_kinds(term)}
        for found in (context.found[term] for term in clause.all("found")):
            if isinstance(found, Among) and found.dimension.name == "wallet":
                self.kinds.add("liabilities")
        self.said = {term.value for term in clause.all("measure")}

    def read(self) -> Measured:
        strong = next((name for name in _COMPANY if name in self.said), None)
        allowed = _LOOSE | _COMPANY.get(strong or "", set()) | {strong}
        if odd := [term for term in self.clause.all("measure") if term.value not in allowed]:
            if strong or any(term.value != "settled" for term in odd):
                cannot_place(self.clause, *odd)
        self.clause.take("measure")
        found = self._sales_tax() or self._invoices(strong) or self._named(strong) or self._implied()
        if strong == "net_worth" or found.measure.valuation == "market" and not self.names:
            self.context.note("net worth = assets plus liabilities, at market value")
        return found

    def _sales_tax(self) -> Measured | None:
        """Tax that was charged to customers is what its liability was credited."""
        verbs = [t.words[0] for t in self.clause.terms if t.is_a("measure", "dim.occasion")]
        if not (self.said & {"invoiced", "got"} or {"charge", "charged"} & set(verbs)):
            return None
        for term in self.names:
            owed = [k for k in term.links if k.kind == "liabilities" and self.accounts.is_a(k.label, "vat", "output_vat")]
            if owed:
                term.links = tuple(owed)
                self.clause.use(*(t for t in self.clause.all("dim.payee") if not self.clause.follows(t, "by", "ask.which")))
                return Measured(intent.CREDITS, subject=term)
        return None

    # Invoices and bills

    def _book(self, side: str) -> tuple[str, ...]:
        kind = "assets" if side == "receivables" else "liabilities"
        found = self.accounts.of_concept(side, kind)
        return tuple(name for name in found if not self.accounts.is_a(name, "vat", "tax", "salary"))

    def _side(self) -> str | None:
        """Whether the invoices are ours or our suppliers'."""
        clause, books = self.clause, {s: self._book(s) for s in ("receivables", "payables")}
        for term in self.names:
            for link in best_links(term):
                touched = accounts_touched(link.filter, self.context.linker) if link.sort != "meta" else {}
                sides = [s for s, names in books.items() if any(a.startswith(names) for a in touched if names)]
                if len(sides) == 1 and not clause.had("party.customer", "party.supplier"):
                    return sides[0]
        if clause.had("party.supplier") or self.said & {"billed_us", "owed"} and "receivable" not in self.said:
            return "payables"
        if clause.had("party.customer", "dim.invoice") or self.said & {"receivable", "invoiced"}:
            return "receivables"
        return "payables" if clause.had("dim.bill") else None

    def _invoices(self, strong: str | None) -> Measured | None:
        clause = self.clause
        linked = any(link.sort == "link" for term in self.names for link in term.links)
        person = any(link.sort == "payee" for term in self.names for link in best_links(term))
        owing = strong in ("open", "receivable") or strong == "owed" and (person or linked or clause.had("party", "dim.bill", "dim.invoice", "ask.who"))
        owing = owing or strong == "balance" and linked
        raised = clause.had("dim.invoice") or strong in ("invoiced", "billed_us") or linked
        raised = raised or clause.had("dim.bill") and (clause.had("party.supplier") or "got" in self.said and not self.kinds)
        if not owing and not (raised and strong in (None, "invoiced", "billed_us", "worth")):
            return None
        side = self._side()
        named_book = self.kinds & set(HOLDINGS) and not (person or linked)
        if owing and named_book and not any(self._is_book(term) for term in self.names):
            return Measured(intent.OWED if "liabilities" in self.kinds else intent.BALANCE)
        if side is None and owing:
            books = [s for s in ("receivables", "payables") if self._book(s)]
            side = books[0 if len(books) == 1 else self.context.settle("unpaid", books)] if books else None
        book = self._book(side) if side else ()
        clause.take("dim.invoice") if not owing and not book else None
        if owing:
            return self._owing(side, book, strong)
        if not book or clause.take("tax.without") or self.kinds & set(FLOWS):
            clause.take("tax.without")
            return Measured(intent.SPENT if side == "payables" else intent.EARNED)
        clause.take("tax.with")
        paying = (clause.had("dim.payment") or self.said & {"paid", "settled"}) and not clause.had("costly")
        paying = paying or "got" in self.said and side == "receivables" and not clause.had("dim.invoice")
        what = "payments of " if paying else ""
        what += "invoices" if side == "receivables" else "bills"
        self.context.note(f"{what} = postings to {', '.join(book)}, so tax is included")
        return Measured(intent.DEBITS if (side == "receivables") != bool(paying) else intent.CREDITS, book)

    def _is_book(self, term: Term) -> bool:
        books = (*self._book("receivables"), *self._book("payables"))
        return any(link.label in books for link in best_links(term))

    def _owing(self, side: str | None, book: tuple[str, ...], strong: str | None) -> Measured:
        clause = self.clause
        if not book:
            if strong == "owed":
                return Measured(intent.OWED)
            raise Declined(
                f"This ledger has no account for {side or 'receivables or payables'}.",
                "Ask for the balance of the account that holds them.",
            )
        clause.take("tax.with")
        return Measured(intent.RECEIVABLE if side == "receivables" else intent.PAYABLE, book)

    # Everything else that is said

    def _named(self, strong: str | None) -> Measured | None:
        flows_only = bool(self.kinds) and self.kinds <= set(FLOWS)
        holding = self.clause.had("dim.holding", "units") or self._names_a("commodity")
        if strong in ("transfer", "inflow", "outflow", "repaid") or self._moves():
            return self._moved(strong)
        if strong in ("spent", "invested") and self._names_a("commodity") and not flows_only:
            return Measured(intent.BOUGHT)
        if strong == "earned" and self._has_name("prep.into", "prep.in"):
            return self._moved("inflow")
        if strong == "earned" and self.kinds == {"expenses"} and self._words() & {"get", "got"}:
            return Measured(intent.SPENT)  # "did the rent get paid"
        if strong in _PLAIN:
            if strong == "spent" and self.kinds == {"liabilities"} and self._pays_down():
                return self._moved("repaid")
            return Measured(_PLAIN[strong])
        if strong == "gained" and (holding or "assets" in self.kinds):
            return Measured(intent.GAIN)
        if strong == "owed":
            return Measured(intent.OWED)
        if strong == "worth" and not flows_only and not self.clause.had("dim.occasion", "dim.transaction"):
            held = self.accounts_with_holdings() if holding and not self.kinds else ()
            return Measured(intent.WORTH, held)
        if strong == "balance":
            return self._balance()
        if strong == "saved":
            if self.kinds & set(HOLDINGS):
                return self._moved("inflow") if self.clause.had("period") else Measured(intent.BALANCE)
            return Measured(intent.PROFIT)
        if strong in ("gained", "invested", "invoiced", "billed_us"):
            cannot_place(self.clause, *(t for t in self.clause.terms if t.is_a(f"measure.{strong}")))
        return None

    def accounts_with_holdings(self) -> tuple[str, ...]:
        held = set(self.context.catalog.holdings)
        return tuple(a.name for a in self.context.catalog.accounts if a.kind == "assets" and held & set(a.currencies))

    def _balance(self) -> Measured:
        if self.kinds and self.kinds <= set(FLOWS) and not any(best_links(t, HOLDINGS) for t in self.names):
            return Measured(Measure("balance", FLOWS, stock=True))
        if not self.names and not self.clause.had("by", "extreme", "all", "ask.which", "found", "currency", "breakdown", "stat.list"):
            raise Unread("The question names no account to take the balance of.", "Name one, or ask for net worth.")
        if not self.kinds and any(link.sort == "payee" for t in self.names for link in best_links(t)):
            if side := self._side():
                return self._owing(side, self._book(side), "balance")
        return Measured(Measure("balance", HOLDINGS, stock=True))

    def _words(self) -> set[str]:
        return {word for term in self.clause.terms if term.is_a("measure") for word in term.words}

    def _names_a(self, sort: str) -> bool:
        return any(link.sort == sort for term in self.names for link in best_links(term))

    def _has_name(self, *cues: str) -> list[Term]:
        """The names of balance-sheet accounts that come after such a word."""
        skipped = ("dim.account", "all")
        return [
            term
            for term in self.names
            if self.clause.follows(term, *cues, skipping=skipped) and account_kinds(term) & {*HOLDINGS, "equity"}
        ]

    def _pays_down(self) -> bool:
        return not any(is_wallet(link, self.context) for t in self.names for link in best_links(t))

    def _moves(self) -> bool:
        """Money into or out of an account, said with a preposition alone."""
        if self.said - _LOOSE - {"saved", "invested"}:
            return False
        if self._has_name("prep.into") or "income" in self.kinds and self._has_name("prep.in", "prep.to"):
            return True
        if self.kinds & set(FLOWS) or any(not account_kinds(term) for term in self.names):
            return False
        return bool(self._has_name("prep.to", "prep.outof")) or "paid" in self.said and self.kinds == {"liabilities"} and not self.clause.had("prep.using", "prep.with") and (self._pays_down() or not any(t.words[:1] != ("pay",) and t.words[:1] != ("paid",) for t in self.clause.terms if t.is_a("measure.paid")))

    def _moved(self, strong: str | None) -> Measured:
        if self.kinds and self.kinds <= set(FLOWS) and not any(best_links(t, HOLDINGS) and account_kinds(t) - set(FLOWS) for t in self.names):
            if strong != "repaid" or not any(best_links(t, ("liabilities",)) for t in self.names):
                return self._implied()
        sources = self._has_name("prep.from", "prep.outof", "measure.outflow", "prep.using")
        targets = self._has_name("prep.to", "prep.into", "prep.in", "measure.inflow", "measure.repaid")
        others = [t for t in self.names if account_kinds(t) & {*HOLDINGS, "equity"} and t not in sources + targets]
        if targets and not sources and strong != "repaid":
            sources, others = [t for t in others if t.start < targets[0].start], []
        elif not targets and (strong != "outflow" or sources):
            targets, others = others, []
        if not targets and not sources and not others:
            if strong in ("inflow", "outflow"):
                return Measured(intent.EARNED if strong == "inflow" else intent.SPENT)
            raise Unread("The question names no account that the money moved to or from.", "Name one.")
        if not targets:
            return Measured(intent.CREDITS, subject=(sources or others)[0])
        if strong == "outflow" and not sources:
            return Measured(intent.CREDITS, subject=targets[0])
        debt = best_links(targets[0], ("liabilities",))
        if strong is None and debt and "liabilities" in account_kinds(targets[0]) and self._pays_down() and self.accounts.of_concept("interest", "expenses"):
            principal = f"the principal repaid ({debt[0].label})"
            self.context.settle(f"paid on {targets[0].text}", [principal, "that and the interest (ask for each)"])
        sources += [t for t in self.names if account_kinds(t) == {"income"}]
        measure = intent.TRANSFERS if strong == "transfer" and not sources and not debt else intent.DEBITS
        return Measured(measure, subject=targets[0], source=sources)

    # Nothing is said but a loose verb, or nothing at all

    def _implied(self) -> Measured:
        clause, kinds = self.clause, set(self.kinds)
        paying = "paid" in self.said or clause.had("dim.bill", "costly")
        if "held" in self.said and not clause.had("dim.transaction", "dim.occasion") or clause.had("units"):
            if any(best_links(term, HOLDINGS) for term in self.names) or not self.names:
                return Measured(Measure("balance", ("assets",) if not kinds else HOLDINGS, stock=True))
        for cue, kind in ((paying, "expenses"), ("got" in self.said, "income")):
            if cue and kinds and any(link.kind == kind and link.fit >= Fit.PART for t in self.names for link in t.links):
                return Measured(intent.SPENT if kind == "expenses" else intent.EARNED)
        if kinds >= set(FLOWS) and self.default not in (intent.SPENT, intent.EARNED):
            term = next(t for t in self.names if account_kinds(t) & set(FLOWS))
            options = [link for link in best_links(term) if link.kind in FLOWS]
            if len({link.kind for link in options}) > 1:
                kinds = {options[self.context.settle(term.text, [o.label for o in options])].kind}
        if kinds & set(FLOWS):
            both = kinds >= set(FLOWS) and self.default
            return Measured(both or (intent.SPENT if "expenses" in kinds else intent.EARNED))
        rows = clause.had("dim.transaction", "stat.list", "stat.count", "ask.when")
        if kinds and not paying and all(account_kinds(term) for term in self.names):
            if rows and not clause.had("dim.holding") or clause.had("dim.occasion", "dim.payment"):
                return Measured(intent.DEBITS if clause.had("dim.payment") and "liabilities" in kinds else intent.MOVEMENT)
            if "got" in self.said and clause.had("period") and clause.had("prep.in") and not clause.had("aux"):
                return Measured(intent.DEBITS)
            if not self._pays_down() and (self.default is intent.SPENT or clause.had("prep.using")):
                return Measured(intent.SPENT)
            if clause.had("extreme") and not clause.had("ask.which", "dim.account", "dim.day", "dim.month", "ask.when"):
                if kinds == {"liabilities"} and not self._pays_down() and clause.had("prep.on"):
                    return Measured(intent.SPENT)
            self._check_level()
            return Measured(Measure("balance", (*HOLDINGS, "equity"), stock=True))
        if self._names_a("commodity"):
            if paying or "got" in self.said:
                return Measured(intent.BOUGHT if paying else intent.EARNED)
            return Measured(Measure("net movement", ("assets",)) if clause.had("dim.transaction", "stat.list") else intent.BALANCE)
        if clause.had("dim.holding") and not paying:
            return Measured(intent.WORTH if clause.had("extreme", "stat.share") else intent.BALANCE, self.accounts_with_holdings())
        return Measured(self._by_evidence(paying))

    def _check_level(self) -> None:
        """An account and a span of days, with no verb, may ask for the balance or for the flow."""
        spans = [t for t in self.clause.all("period") if t.period and t.period.start and t.period.start != t.period.end]
        if spans and not self.clause.had("by", "trend", "extreme", "stat.average", "limit", "test", "versus"):
            raise Unread(
                f"That may ask for the balance at the end of {spans[0].text}, or for what moved during it.",
                'Add "balance", "movement" or "spent".',
            )

    def _by_evidence(self, paying: bool) -> Measure:
        """For a payee, a tag or nothing at all: what the ledger has under that name."""
        clause = self.clause
        spent = earned = 0
        for term in self.names:
            for link in best_links(term)[:3] if not account_kinds(term) else ():
                touched = kinds_touched(link.filter, self.context.linker)
                spent, earned = spent + touched.get("expenses", 0), earned + touched.get("income", 0)
        whole = clause.had("dim.transaction") and not paying and not self.said
        if paying and (spent or not earned):
            return intent.SPENT
        if whole and (clause.had("stat.count") or not (spent and not earned)):
            return intent.ACTIVITY
        from_them = any(clause.follows(term, "prep.from") for term in self.names)
        if clause.had("party.customer") or earned and (not spent or from_them or "got" in self.said):
            return intent.EARNED
        if self.default:
            return self.default
        if earned and not paying and not clause.had("prep.at"):
            if clause.had("stat.list", "stat.count", "ask.when"):
                return intent.ACTIVITY
            options = [intent.SPENT, intent.EARNED]
            return options[self.context.settle(self.names[0].text, ["expenses", "income"])]
        if "got" in self.said and not self.names and not clause.had("dim.occasion"):
            return intent.EARNED
        if self.names and not spent:
            return intent.ACTIVITY
        if not self.names and clause.had("flag", "future", "stat.list", "ask.show") and not clause.had("dim.category", "dim.payee", "by", "dim.payment"):
            return intent.ACTIVITY
        if not self.names and not clause.had("dim", "key", "found", "breakdown", "ask.where", "only", "days", "flag"):
            raise Unread("The question does not say what to add up.", 'Name a measure, such as "spending" or "income", or an account.')
        if not self.names:
            self.context.note("no measure was named, so this is spending")
        return intent.SPENT


def read_measure(clause: Clause, context: Context, default: Measure | None = None) -> Measured:
    return MeasureReader(clause, context, default).read()


__all__ = ["Accounts", "Measured", "read_measure"]
