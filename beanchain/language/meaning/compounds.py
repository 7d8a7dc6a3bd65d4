"""Two names that are one account: "interest on the mortgage", "the Acme card"."""

from dataclasses import replace as changed
from itertools import combinations

from msgspec.structs import replace

from beanchain.books import Role as AccountRole
from beanchain.books.naming import is_under
from beanchain.books.vocabulary import names
from beanchain.language.context import Context
from beanchain.language.linking.evidence import touched
from beanchain.language.linking.link import Fit, Link
from beanchain.language.meaning.names import GROUPING, HOLDINGS, best_links
from beanchain.language.senses import (
    Ask,
    Cue,
    Extreme,
    Join,
    Mark,
    Noun,
    Prep,
)
from beanchain.language.terms import Clause, Kind, Term, among

_APART: tuple[Kind, ...] = (Cue.VERSUS, Cue.THAN, Cue.NAME, Extreme, Join, Cue.BOUND, Ask)


def combine_names(clause: Clause, context: Context) -> None:
    for first, second in combinations(clause.had(Cue.NAME, Cue.CURRENCY), 2):
        if _may_combine(clause, first, second) and (links := _combined(first, second, context)):
            name = replace(
                first, sense=Cue.NAME, text=f"{first.text} {second.text}", value="",
                words=first.words + second.words, links=tuple(links),
                role=first.role or second.role, plural=second.plural,
            )  # fmt: skip
            clause.swap(first, name)
            clause.remove(second)
            return combine_names(clause, context)
    for term in clause.had(Cue.CURRENCY):
        if term.links and clause.precedes(term, Noun.ACCOUNT):  # "the dollar account"
            clause.swap(term, replace(term, sense=Cue.NAME, value=""))
    return None


def _may_combine(clause: Clause, first: Term, second: Term) -> bool:
    between = [term for term in clause.later(first) if term in clause.earlier(second)]
    if first.phrase != second.phrase:
        if second.prep in (Prep.BY, Prep.TO, Prep.INTO, Prep.USING) or second.role in GROUPING:
            return False
    in_a_list = len(clause.had(Cue.NAME)) > 2 or clause.precedes(second, Join.AND)
    listed = among(between, Mark) and in_a_list
    converts = any(
        t.prep in (Prep.IN, Prep.TO, Prep.INTO) and not clause.beside(t, Cue.NAME)
        for t in among((first, second), Cue.CURRENCY)
    )
    return not (listed or converts or among(between, *_APART))


def _combined(first: Term, second: Term, context: Context) -> list[Link]:
    own = [link.filter for term in (first, second) for link in term.links]
    found = [k for k in context.linker.find(first.words + second.words) if k.sort == "account"]
    whole = [k for k in found if k.fit >= Fit.SYNONYM or (k.fit == Fit.PART and k.filter in own)]
    if names().listed("two_faced", *first.words) and names().listed("mortgaged", *second.words):
        is_a = context.linker.accounts.is_a  # gas "for the house" is no fuel
        return whole or [k for k in best_links(first) if is_a(k.label, "utilities", "home")]
    if whole or not first.touches(second):
        return whole
    # One word names the account, and the other only says what it is.
    mine, theirs = ([k for k in term.links if k.kind in HOLDINGS] for term in (first, second))
    deeper = [a for a in mine for b in theirs if is_under(a.label, b.label)]
    deeper += [b for a in mine for b in theirs if is_under(b.label, a.label)]
    named = [link for link in first.links if link.sort == "meta"] if theirs else []
    found = deeper or named or _kept_with(first, theirs, context)
    return [changed(k, fit=max(k.fit, Fit.SYNONYM), exact=False) for k in found]


def _kept_with(lender: Term, accounts: list[Link], context: Context) -> list[Link]:
    """In "the Acme loan" the payee only says which loan it is. Its payments are not the balance."""
    payees = [link for link in best_links(lender) if link.sort == "payee"]
    loans = [k for k in accounts if context.linker.accounts.has_role(k.label, AccountRole.LOAN)]
    if len(payees) != 1 or not loans:
        return []
    used = touched("account", payees[0].filter, context.linker)
    return [loan for loan in loans if any(is_under(name, loan.label) for name in used)]
