"""What stands with a payee, or was paid to one that is owed: "what do we owe the bank"."""

from dataclasses import replace

from msgspec import structs

from beanchain.books import Role
from beanchain.books.naming import is_under
from beanchain.language.linking.creditors import Standing, owed_to, standings
from beanchain.language.linking.evidence import touched
from beanchain.language.linking.link import Fit
from beanchain.language.meaning.measures.cues import Cues, Measured
from beanchain.language.meaning.names import HOLDINGS, best_links, is_a_payee
from beanchain.language.senses import Ask, Cue, Hint, Stat, Verb
from beanchain.language.terms import Term, Unfit
from beanchain.query.measures import Measure
from beanchain.query.tree import AnyOf

_OWED = (Measure.OWED, Measure.TAX_OWED)
_LEVELS = (Measure.BALANCE, Measure.WORTH, *_OWED)


def paid_to_a_creditor(cues: Cues) -> Measured | None:
    """Most of what a lender is paid is no expense, so its interest and fees are not all of it."""
    if cues.said != {Verb.PAID} or not cues.verb(Hint.PAYING) or len(cues.names) != 1:
        return None
    [payee], linker = cues.names, cues.context.linker
    cash = tuple(cues.accounts.of_role(Role.CASH))
    if not cash or not is_a_payee(payee) or not cues.clause.had(Ask.AMOUNT, Ask.WHAT, Stat.TOTAL):
        return None
    found = AnyOf(tuple(link.filter for link in best_links(payee)))
    if not owed_to(found, linker):
        return None
    ways = ["all that was paid to it", "just what counts as an expense"]
    if "expenses" in touched("kind", found, linker) and cues.context.settle(payee.text, ways):
        return Measured(Measure.SPENT)
    cues.context.note(f"paid to {payee.text} = all that left the cash accounts, repayments too")
    return Measured(Measure.CREDITS, cash)


def with_its_party(measured: Measured, cues: Cues) -> Measured:
    """The measure, read from the accounts that hold what stands with the payee."""
    payees = list(filter(is_a_payee, cues.clause.free(Cue.NAME)))
    if measured.measure is Measure.OWED:
        _refuse_marked_purchases(cues)
    if measured.measure not in _LEVELS or not payees:
        return measured
    named = [k.label for term in cues.names for k in best_links(term) if k.kind in HOLDINGS]
    found = AnyOf(tuple(link.filter for term in payees for link in best_links(term)))
    accounts = {
        account: standing
        for account, standing in standings(found, cues.context.linker).items()
        if _is_read(account, measured, named, cues)
    }
    is_owed = measured.measure in _OWED
    if not is_owed and _as_accounts(payees, list(accounts), cues):
        return measured
    debts = [name for name, standing in accounts.items() if standing is Standing.CREDITOR]
    shared = [name for name, standing in accounts.items() if standing is Standing.PARTY]
    if debts and (named or is_owed) and not shared and Standing.PAID_TOO not in accounts.values():
        return _whole(measured, debts, payees, cues)
    if shared and shared == list(accounts):
        return measured
    if shared and not debts and not named:
        return replace(measured, accounts=tuple(shared))
    raise _no_account(payees)


def _refuse_marked_purchases(cues: Cues) -> None:
    """A tag or a narration picks out purchases on a card, and not what is still owed for them."""
    for term in cues.clause.free(Cue.NAME):
        links = best_links(term, ("liabilities",))
        if links and all(link.sort in ("tag", "narration") for link in links):
            used = touched("account", AnyOf(tuple(k.filter for k in links)), cues.context.linker)
            debts = [name for name in used if cues.accounts.kinds[name] == "liabilities"]
            if all(cues.accounts.has_role(name, Role.CARD) for name in debts):
                raise _no_account([term])


def _as_accounts(payees: list[Term], used: list[str], cues: Cues) -> bool:
    """A bank or a broker stands for the accounts that bear its name, if none of its lacks that."""
    held = {t: [k for k in t.links if k.kind in HOLDINGS and k.fit >= Fit.FRAGMENT] for t in payees}
    named = [link.label for links in held.values() for link in links]
    invested = [name for name in used if cues.accounts.has_role(name, Role.INVESTMENT)]
    if not all(held.values()) or not all(any(is_under(a, n) for n in named) for a in invested):
        return False
    for term, links in held.items():
        cues.clause.swap(term, structs.replace(term, links=tuple(links)))
    return True


def _is_read(account: str, measured: Measured, named: list[str], cues: Cues) -> bool:
    roles, within = measured.measure.roles, named or measured.accounts
    return (
        cues.accounts.kinds[account] in (measured.kinds or HOLDINGS)
        and (not roles or cues.accounts.has_role(account, *roles))
        and (not within or any(is_under(account, name) for name in within))
    )


def _whole(measured: Measured, debts: list[str], payees: list[Term], cues: Cues) -> Measured:
    taxes = [name for name in debts if cues.accounts.has_role(name, Role.SALES_TAX)]
    if taxes and taxes != debts:
        reason = f'"{payees[0].text}" is paid sales tax and more: {", ".join(debts)}.'
        raise Unfit(reason, "Ask what is owed of the sales tax, and then of the rest.")
    cues.clause.use(*payees)
    who = " and ".join(term.text for term in payees)
    cues.context.note(f"{who} = the accounts that are paid to it: {', '.join(debts)}")
    if taxes and len(payees) == len(cues.names):
        return Measured(Measure.TAX_OWED)
    return measured if measured.measure.roles else replace(measured, accounts=tuple(debts))


def _no_account(payees: list[Term]) -> Unfit:
    return Unfit(
        f'I find no account that holds a balance with "{payees[0].text}" alone.',
        "Name the account, or ask what was spent.",
    )
