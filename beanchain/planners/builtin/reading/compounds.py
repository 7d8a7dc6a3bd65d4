"""Two names that are one account: "interest on the mortgage", "the Acme card"."""

from dataclasses import replace
from itertools import combinations

from beanchain.books import Role
from beanchain.books.naming import is_under
from beanchain.language.linking.evidence import touched
from beanchain.language.linking.link import Fit, Link
from beanchain.planners.builtin.reading.context import Context
from beanchain.planners.builtin.reading.names import HOLDINGS, best_links
from beanchain.planners.builtin.reading.negation import negated
from beanchain.planners.builtin.terms import Clause, Term, among

IN_A_LIST = "prep dim.account dim.category dim.occasion dim.bill measure.spent all any"
_APART = "by prep.to prep.into prep.using versus than name stat.share including extreme"


def listed_after(clause: Clause, term: Term) -> Term | None:
    """The name before this one, if the two are items of one list."""
    joint = clause.follows(term, "join.and join.or break.pause including", past=IN_A_LIST)
    return joint and clause.follows(joint, "name", past=f"{IN_A_LIST} break.pause join.and")


def combine_names(clause: Clause, context: Context) -> None:
    for first, second in combinations(clause.all("name currency"), 2):
        if _may_combine(clause, first, second) and (links := _combined(first, second, context)):
            words = first.words + second.words
            name = clause.merge(first, second)
            name.kind, name.links, name.words, name.phrase = "name", tuple(links), words, ""
            return combine_names(clause, context)
    for term in clause.all("currency"):
        if term.links and clause.precedes(term, "dim.account"):  # "the dollar account"
            term.kind, term.phrase = "name", ""
    return None


def _may_combine(clause: Clause, first: Term, second: Term) -> bool:
    between = clause.between(first, second)
    if clause.had("breakdown") and clause.precedes(first, "prep.into"):
        return False
    in_list = listed_after(clause, second) or (
        among(between, "break")
        and clause.precedes(second, "join break.pause")
        and len(clause.all("name")) > 2
    )
    converts = any(
        clause.follows(t, "prep.in prep.to prep.into") for t in among((first, second), "currency")
    )
    alike = bool(negated(clause, first)) == bool(negated(clause, second))
    return alike and not (in_list or converts or among(between, _APART))


def _combined(first: Term, second: Term, context: Context) -> list[Link]:
    own = [link.filter for term in (first, second) for link in term.links]
    found = [k for k in context.linker.find(first.words + second.words) if k.sort == "account"]
    whole = [k for k in found if k.fit >= Fit.SYNONYM or (k.fit == Fit.PART and k.filter in own)]
    if whole or not first.touches(second):
        return whole
    # One word names the account, and the other only says what it is.
    mine, theirs = ([k for k in term.links if k.kind in HOLDINGS] for term in (first, second))
    deeper = [a for a in mine for b in theirs if is_under(a.label, b.label)]
    deeper += [b for a in mine for b in theirs if is_under(b.label, a.label)]
    named = [link for link in first.links if link.sort == "meta"] if theirs else []
    found = deeper or named or _kept_with(first, theirs, context)
    return [replace(k, fit=max(k.fit, Fit.SYNONYM), exact=False) for k in found]


def _kept_with(lender: Term, accounts: list[Link], context: Context) -> list[Link]:
    """In "the Acme loan" the payee only says which loan it is. Its payments are not the balance."""
    payees = [link for link in best_links(lender) if link.sort == "payee"]
    loans = [k for k in accounts if context.linker.accounts.has_role(k.label, Role.LOAN)]
    if len(payees) != 1 or not loans:
        return []
    used = touched("account", payees[0].filter, context.linker)
    return [loan for loan in loans if any(is_under(name, loan.label) for name in used)]
