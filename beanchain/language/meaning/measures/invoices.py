"""Invoices and bills: raised, paid or still open, in the receivable and payable accounts."""

from msgspec.structs import replace

from beanchain.books import Role
from beanchain.errors import Declined
from beanchain.language.linking.evidence import touched
from beanchain.language.meaning.measures.cues import Cues, Measured
from beanchain.language.meaning.names import (
    ASSETS,
    FLOWS,
    HOLDINGS,
    best_links,
    is_vague,
)
from beanchain.language.senses import Ask, Cue, Hint, Noun, Row, Stat, State, Tax, Verb
from beanchain.language.terms import Unfit, unfit
from beanchain.query.dimensions import ITEM
from beanchain.query.measures import Measure
from beanchain.query.tree import Accounts, Among, Mentions, Not, Query

_SIDES = {Role.RECEIVABLE: "receivables", Role.PAYABLE: "payables"}


def of_invoices(cues: Cues) -> Measured | None:
    clause, linked = cues.clause, cues.names_a("link")
    party = linked or cues.names_a("payee")
    owed_to_someone = party or cues.has_a_party or clause.had(Row.BILL, Row.INVOICE, Ask.WHO)
    refunds = [t for t in cues.terms if t.is_a(Verb.REFUNDS) and Hint.REIMBURSING not in t.hints]
    if cues.verb(Hint.REIMBURSING) and not refunds and (laid_out := _reimbursed(cues)):
        return laid_out
    if cues.main in (Verb.OPEN, Verb.RECEIVABLE) or (cues.main is Verb.OWED and owed_to_someone):
        return _owing(cues, named=bool(cues.kinds & set(HOLDINGS)) and not party)
    if cues.main is Verb.BALANCE and party and not cues.kinds and _side(cues):
        return _owing(cues, named=False)
    got = Verb.GOT in cues.said
    billed = clause.hinted(Hint.SUPPLIER) or (got and not cues.kinds and not clause.had(State))
    raised = linked or bool(clause.had(Row.INVOICE) or (clause.had(Row.BILL) and billed))
    dated = clause.had(Ask.WHEN) and cues.verb(Hint.PAYING) and cues.main is Verb.EARNED
    if dated and _is_invoiced(cues):  # income is dated by the invoice, and not by its payment
        return Measured(Measure.CREDITS, _book(Role.RECEIVABLE, cues))
    collected = cues.verb(Hint.COLLECTING) or (got and clause.had(Row.PAYMENT))
    if collected and not cues.kinds and _book(Role.RECEIVABLE, cues):
        raised = raised or _side(cues) is not Role.PAYABLE
    if linked and cues.verb(Hint.PASSIVE):  # "when did it get paid"
        return _raised(cues)
    if cues.main is Verb.SETTLED and clause.had(Row.INVOICE, Row.BILL) and not linked:
        return _settled(cues)
    if cues.main in (Verb.INVOICED, Verb.BILLED_US) or (raised and cues.main in (None, Verb.WORTH)):
        return _raised(cues)
    if (cues.verb(Hint.PAYING) or got or clause.had(Row.PAYMENT)) and _is_invoiced(cues):
        cues.context.note('income counts when it is invoiced, before tax; "collected" is the cash')
    return None


def _reimbursed(cues: Cues) -> Measured | None:
    """What is laid out for someone else waits in a receivable. A loan to a friend is another."""
    links = [link for term in cues.names for link in best_links(term)]
    linker, book = cues.context.linker, cues.context.catalog.books.having(Role.RECEIVABLE)
    for found in [link.filter for link in links] or [Mentions("reimburs")]:
        used = touched("account", found, linker)
        called = [] if links else [n for n in book if cues.accounts.is_a(n, "reimbursements")]
        book = tuple(name for name in book if name in (called or used))
    if not book and cues.main is Verb.OPEN:
        reason = "I find no account in which those expenses wait to be reimbursed."
        raise Unfit(reason, 'Name it, or give its open line the metadata role: "receivable".')
    if not book or cues.main not in (Verb.OPEN, Verb.REFUNDS):
        return None
    if vague := [term for term in cues.names if is_vague(term)]:
        unfit(*vague)  # a repayment does not repeat the words of what it repays
    for noun in cues.clause.free(Noun.TRIP):  # each is claimed by itself
        cues.clause.swap(noun, replace(noun, sense=Row.INVOICE))
    if cues.main is Verb.REFUNDS:
        return Measured(Measure.CREDITS, book)
    return Measured(Measure.RECEIVABLE, book, filters=() if links else (Accounts(book),))


def _book(side: Role | None, cues: Cues) -> tuple[str, ...]:
    return tuple(cues.accounts.of_role(side)) if side else ()


def _is_invoiced(cues: Cues) -> bool:
    links = [link for term in cues.names for link in best_links(term) if link.sort == "payee"]
    used = {name for link in links for name in touched("account", link.filter, cues.context.linker)}
    return any(cues.accounts.has_role(name, Role.RECEIVABLE) for name in used)


def _side(cues: Cues) -> Role | None:
    """Whether the invoices are ours or our suppliers': as the ledger has it, else as it is said."""
    clause = cues.clause
    for link in (link for term in cues.names for link in best_links(term) if link.sort != "meta"):
        used = touched("account", link.filter, cues.context.linker)
        sides = [s for s in _SIDES if any(name.startswith(_book(s, cues)) for name in used)]
        if len(sides) == 1 and not cues.has_a_party:
            return sides[0]
    ours = cues.said & {Verb.RECEIVABLE, Verb.INVOICED} and Verb.BILLED_US not in cues.said
    customers = clause.hinted(Hint.CUSTOMER)
    if customers and not any(
        clause.precedes(t, Noun.PAYEE) for t in clause.had(Verb.OWED) if t.verbal
    ):
        return Role.RECEIVABLE
    if clause.hinted(Hint.SUPPLIER) or (cues.said & {Verb.BILLED_US, Verb.OWED} and not ours):
        return Role.PAYABLE
    if cues.kinds & set(FLOWS):
        return Role.RECEIVABLE if "income" in cues.kinds else Role.PAYABLE
    received = Verb.GOT in cues.said and not (cues.names or clause.had(Row.PAYMENT, Ask.AMOUNT))
    if received and clause.had(Row.INVOICE) and not (ours or customers or cues.main):
        return Role.PAYABLE
    late = clause.had(Ask.WHO) and clause.had(State.OVERDUE)
    if ours or customers or late or clause.had(Row.INVOICE):
        return Role.RECEIVABLE
    return Role.PAYABLE if clause.had(Row.BILL) else None


def _owing(cues: Cues, named: bool) -> Measured:
    accounts = [k.label for term in cues.names for k in best_links(term) if k.kind]
    if named and not any(cues.accounts.has_role(name, *_SIDES) for name in accounts):
        owed = "liabilities" in cues.kinds
        if cues.main is Verb.RECEIVABLE and cues.kinds == {"liabilities"} and cues.names_a_wallet():
            unfit(*cues.terms)  # a card is owed by us
        return Measured(Measure.OWED) if owed else Measured(Measure.BALANCE, roots=ASSETS)
    if cues.main is Verb.OWED and _is_owed_on_account(cues):
        return Measured(Measure.OWED)
    side = _side(cues)
    if side is None and (kept := [side for side in _SIDES if _book(side, cues)]):
        side = kept[cues.context.settle("unpaid", [_SIDES[side] for side in kept])]
    if book := _book(side, cues):
        cues.clause.take(Tax.WITH, Cue.GROSS)
        return Measured(Measure.RECEIVABLE if side is Role.RECEIVABLE else Measure.PAYABLE, book)
    if cues.main is Verb.OWED:
        return Measured(Measure.OWED)
    raise Declined(
        f"This ledger has no account for {_SIDES[side] if side else 'receivables or payables'}.",
        "Ask for the balance of the account that holds them.",
    )


def _is_owed_on_account(cues: Cues) -> bool:
    """A lender or a tax office sends no bills: what it is owed stands in an account of its own."""
    links = [link for term in cues.names for link in best_links(term)]
    if named := [link.label for link in links if link.kind == "liabilities"]:
        return not any(cues.accounts.has_role(name, *_SIDES) for name in named)
    paid = (link.filter for link in links if link.sort == "payee")
    used = [name for found in paid for name in touched("account", found, cues.context.linker)]
    debts = [name for name in used if cues.accounts.kinds[name] == "liabilities"]
    if any(cues.accounts.has_role(name, *_SIDES) for name in used):
        return False
    return any(not cues.accounts.has_role(name, Role.CARD) for name in debts)


def _settled(cues: Cues) -> Measured | None:
    """The invoices or bills of which nothing is open today."""
    raised = _raised(cues)
    if not raised.accounts:
        return None
    measure = Measure.RECEIVABLE if raised.measure is Measure.DEBITS else Measure.PAYABLE
    raised.left_out = (Not(Among(ITEM, Query(measure, groups=(ITEM,)))),)
    return raised


def _raised(cues: Cues) -> Measured:
    clause, side = cues.clause, _side(cues) or Role.RECEIVABLE
    book, ours = _book(side, cues), side is Role.RECEIVABLE
    if clause.take(Tax.WITHOUT, Cue.NET) or not book or cues.kinds & set(FLOWS):
        return Measured(Measure.EARNED if ours else Measure.SPENT)
    clause.take(Tax.WITH, Cue.GROSS)
    whole = clause.had(Cue.EVERYTHING) or any(t.plural for t in clause.had(Row.TRANSACTION))
    bare = not clause.had(Row, Ask.AMOUNT, Stat, Ask.WHEN, Ask.WHO, Verb) and len(cues.names) == 1
    if cues.names_a("link") and bare and not whole:
        clause.terms.append(cues.names[0].meaning(Stat.LIST))
    if cues.names_a("link") and (whole or bare) and not cues.said:
        return Measured(Measure.MOVEMENT, book)  # the invoice and its payments
    paid = bool(clause.had(Row.PAYMENT)) or cues.verb(Hint.PAYING)
    paid = paid or (Verb.GOT in cues.said and ours and not clause.had(Row.INVOICE))
    what = "invoices" if ours else "bills"
    if paid:
        what = f"payments of {what}"
    cues.context.note(f"{what} = postings to {', '.join(book)}, so tax is included")
    return Measured(Measure.DEBITS if ours != paid else Measure.CREDITS, book)
