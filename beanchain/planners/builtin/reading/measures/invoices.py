"""Invoices and bills: raised, paid or still open, in the receivable and payable accounts."""

from beanchain.books import Role
from beanchain.errors import Declined
from beanchain.language.linking.evidence import touched
from beanchain.planners.builtin.reading.measures.cues import Cues, Measured
from beanchain.planners.builtin.reading.names import ASSETS, FLOWS, HOLDINGS, best_links
from beanchain.query.measures import Measure

_SIDES = {"receivables": Role.RECEIVABLE, "payables": Role.PAYABLE}


def of_sales_tax(cues: Cues) -> Measured | None:
    """Tax that was charged to customers is what its liability was credited."""
    clause = cues.clause
    charged = any(term.says("charge charged") for term in clause.had("measure dim.occasion"))
    if not (charged or cues.said & {"invoiced", "got"}):
        return None
    for term in cues.names:
        owed = [k for k in term.links if k.kind == "liabilities"]
        if owed := [k for k in owed if cues.accounts.has_role(k.label, Role.SALES_TAX)]:
            term.links = tuple(owed)
            clause.use(*(t for t in clause.all("dim.payee") if not clause.follows(t, "by ask")))
            return Measured(Measure.CREDITS, subject=term)
    return None


def of_invoices(cues: Cues) -> Measured | None:
    clause, linked = cues.clause, cues.names_a("link")
    party = linked or cues.names_a("payee")
    owed_to_someone = party or clause.had("party dim.bill dim.invoice ask.who")
    if cues.main in ("open", "receivable") or (cues.main == "owed" and owed_to_someone):
        return _owing(cues, named=bool(cues.kinds & set(HOLDINGS)) and not party)
    if cues.main == "balance" and party and not cues.kinds and _side(cues):
        return _owing(cues, named=False)
    billed = clause.had("party.supplier") or ("got" in cues.said and not cues.kinds)
    raised = linked or clause.had("dim.invoice") or (clause.had("dim.bill") and billed)
    collected = cues.verb("collect collected") or ("got" in cues.said and clause.had("dim.payment"))
    dated = clause.had("ask.when") and cues.verb("pay paid") and cues.main == "earned"
    if dated and cues.names_a("payee") and _is_invoiced(cues):  # income is dated by the invoice
        return Measured(Measure.CREDITS, _book("receivables", cues))
    if collected and not cues.kinds and _book("receivables", cues) and _side(cues) != "payables":
        raised = True
    if cues.main in ("invoiced", "billed_us") or (raised and cues.main in ("", "worth")):
        return _raised(cues)
    return None


def _book(side: str | None, cues: Cues) -> tuple[str, ...]:
    return tuple(cues.accounts.of_role(_SIDES[side])) if side else ()


def _is_invoiced(cues: Cues) -> bool:
    links = [link for term in cues.names for link in best_links(term) if link.sort == "payee"]
    used = {name for link in links for name in touched("account", link.filter, cues.context.linker)}
    return any(cues.accounts.has_role(name, Role.RECEIVABLE) for name in used)


def _side(cues: Cues) -> str | None:
    """Whether the invoices are ours or our suppliers': as the ledger has it, else as it is said."""
    clause = cues.clause
    for link in (link for term in cues.names for link in best_links(term) if link.sort != "meta"):
        used = touched("account", link.filter, cues.context.linker)
        sides = [s for s in _SIDES if any(name.startswith(_book(s, cues)) for name in used)]
        if len(sides) == 1 and not clause.had("party"):
            return sides[0]
    ours = cues.said & {"receivable", "invoiced"} and "billed_us" not in cues.said
    if clause.had("party.customer") and not cues.verb("owe"):
        return "receivables"
    if clause.had("party.supplier") or (cues.said & {"billed_us", "owed"} and not ours):
        return "payables"
    if cues.kinds & set(FLOWS):
        return "receivables" if "income" in cues.kinds else "payables"
    if ours or clause.had("party.customer dim.invoice"):
        return "receivables"
    return "payables" if clause.had("dim.bill") else None


def _owing(cues: Cues, named: bool) -> Measured:
    accounts = [k.label for term in cues.names for k in best_links(term) if k.kind]
    if named and not any(cues.accounts.has_role(name, *_SIDES.values()) for name in accounts):
        owed = "liabilities" in cues.kinds
        return Measured(Measure.OWED) if owed else Measured(Measure.BALANCE, roots=ASSETS)
    side = _side(cues)
    if side is None and (kept := [side for side in _SIDES if _book(side, cues)]):
        side = kept[cues.context.settle("unpaid", kept)]
    if book := _book(side, cues):
        cues.clause.take("tax.with")
        return Measured(Measure.RECEIVABLE if side == "receivables" else Measure.PAYABLE, book)
    if cues.main == "owed":
        return Measured(Measure.OWED)
    raise Declined(
        f"This ledger has no account for {side or 'receivables or payables'}.",
        "Ask for the balance of the account that holds them.",
    )


def _raised(cues: Cues) -> Measured:
    clause, side = cues.clause, _side(cues) or "receivables"
    book, ours = _book(side, cues), side != "payables"
    if clause.take("tax.without") or not book or cues.kinds & set(FLOWS):
        return Measured(Measure.EARNED if ours else Measure.SPENT)
    clause.take("tax.with")
    paid = clause.had("dim.payment") or (cues.verb("pay paid") and not clause.had("costly"))
    paid = paid or ("got" in cues.said and ours and not clause.had("dim.invoice"))
    what = "payments of " * bool(paid) + ("invoices" if ours else "bills")
    cues.context.note(f"{what} = postings to {', '.join(book)}, so tax is included")
    return Measured(Measure.DEBITS if ours != bool(paid) else Measure.CREDITS, book)
