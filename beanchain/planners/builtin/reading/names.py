"""Which of its links a name means here. Two that fit equally well are never guessed between."""

from dataclasses import replace

from beanchain.errors import Declined
from beanchain.planners.builtin.intent import Accounts, OneOf
from beanchain.planners.builtin.linking.accounts import differ_in_subject, topmost
from beanchain.planners.builtin.linking.evidence import footprint
from beanchain.planners.builtin.linking.link import Fit, Link
from beanchain.planners.builtin.linking.linker import any_of
from beanchain.planners.builtin.reading.context import Context
from beanchain.planners.builtin.terms import Clause, Term
from beanchain.planners.builtin.vocabulary import vocabulary

FLOWS = ("expenses", "income")
HOLDINGS = ("assets", "liabilities")
_WALLETS = ("card", "cash", "checking", "bank", "savings", "amex", "mastercard", "joint")
_SORT_ORDER = ("account", "meta", "tag", "link", "commodity", "payee", "narration")


def best_links(term: Term, kinds: tuple[str, ...] = ()) -> list[Link]:
    """The best-fitting links; of accounts, only those of the given kinds."""
    links = [k for k in term.links if k.sort != "account" or not kinds or k.kind in (*kinds, "")]
    best = max((link.fit for link in links), default=None)
    return [link for link in links if link.fit == best]


def account_kinds(term: Term) -> set[str]:
    """The kinds of account that a name most likely is; none if it is more likely no account."""
    return {link.kind for link in best_links(term) if link.sort == "account"}


def is_vague(term: Term) -> bool:
    """A word that is only mentioned somewhere, and may have been meant as plain English."""
    return term.is_a("name") and all(link.fit == Fit.MENTION for link in term.links)


def is_wallet(link: Link, context: Context) -> bool:
    """An account that things are paid from."""
    if link.kind not in HOLDINGS or not isinstance(link.filter, Accounts):
        return False
    accounts, name = context.linker.accounts, link.filter.names[0]
    lent = accounts.is_a(name, "mortgage", "loan", "vat", "tax") and not accounts.is_a(name, "card")
    return accounts.is_a(name, *_WALLETS) or (link.kind == "liabilities" and not lent)


def resolve(term: Term, kinds: tuple[str, ...], clause: Clause, context: Context) -> Link:
    """The one meaning of a name, where the measure reads accounts of these kinds."""
    links = _preferred(term, kinds, clause)
    if not links:
        labels = ", ".join(link.label for link in best_links(term)[:3])
        raise Declined(
            f'"{term.text}" is {labels}, which is not among the {" or ".join(kinds)}.',
            "Ask for its balance or its movement, or name another account.",
        )
    options = [
        *_accounts([link for link in links if link.sort == "account"], term, clause, context),
        *_labels([link for link in links if link.sort != "account"], term, clause),
    ]
    if len(options) > 1:
        options = _told_apart(options, kinds, context)
    if len(options) > 1 and (wider := [k for k in term.links if k.sort == "narration"]):
        options = wider if all(option.fit == Fit.MENTION for option in options) and term.text.islower() and term.words in vocabulary().concepts else options
    labels = [option.label for option in options]
    link = options[0 if len(options) == 1 else context.settle(term.text, labels)]
    if not link.exact:
        several = isinstance(link.filter, OneOf) and link.sort == "payee"
        label = ", ".join(link.filter.values) if isinstance(link.filter, OneOf) and several else link.label
        context.note(f"{term.text} = {label}")
    return link


def _preferred(term: Term, kinds: tuple[str, ...], clause: Clause) -> list[Link]:
    links = best_links(term, kinds)
    payees = [link for link in term.links if link.sort == "payee" and link.fit >= Fit.PART]
    if payees and clause.follows(term, "prep.at", "prep.to", "prep.from", "prep.with"):
        best = max(link.fit for link in payees)
        at = clause.follows(term, "prep.at") and all(link.fit <= Fit.PART for link in links)
        if best == Fit.WHOLE or at:
            return [link for link in payees if link.fit == best]
    if commodities := [link for link in links if link.sort == "commodity"]:
        flows = set(kinds) & set(FLOWS)
        links = ([k for k in links if k.sort != "commodity"] or links) if flows else commodities
    labelled = [link for link in links if link.sort != "payee"]
    if links and links[0].fit == Fit.PART and any(link.sort == "account" for link in links):
        # An everyday word in an account's name outweighs the same word in a firm's.
        return labelled if term.words in vocabulary().concepts else links
    return links


def _accounts(links: list[Link], term: Term, clause: Clause, context: Context) -> list[Link]:
    """Like-named accounts are taken together where the words or the tree say that they are one."""
    plain = {k.filter.names[0]: k for k in links if isinstance(k.filter, Accounts) and len(k.filter.names) == 1}
    names = topmost(list(plain))
    links = [plain[name] for name in names] + [k for k in links if k not in plain.values()]
    if len(links) < 2 or len({link.kind for link in links}) > 1:
        return links
    everything = clause.follows(term, "all", "stat.total", "by", skipping=("prep.of", "together"))
    everything = everything or clause.had("together", "all") or clause.had("by") and clause.had("dim.account")
    if vocabulary().listed("two_faced", *term.words):
        # In "power and gas", the company that it keeps tells which.
        near = {k.label.rpartition(":")[0] for t in clause.terms if t.is_a("name") and t is not term for k in best_links(t)}
        return [link for link in links if link.label.rpartition(":")[0] in near] or links
    if links[0].kind in HOLDINGS:
        together = everything or term.plural or clause.had("stat.total", "measure.owed") and links[0].kind == "liabilities" and not _definite(term)
    else:
        together = everything or links[0].fit >= Fit.PART and not differ_in_subject(names)
    if not together and links[0].fit != Fit.SPELLED_OUT:
        # An account right under its root is named in full by the word alone.
        full = [replace(k, exact=False) for k in links if k.label.count(":") == 1 and k.fit >= Fit.SYNONYM]
        return full if len(full) == 1 else links
    merged = any_of([link.filter for link in links])
    return [replace(links[0], filter=merged, label=", ".join(k.label for k in links), exact=False)]


def _definite(term: Term) -> bool:
    return vocabulary().concepts.get(term.words, frozenset()) != {"=card"}


def _labels(links: list[Link], term: Term, clause: Clause) -> list[Link]:
    tags = [link for link in links if link.sort == "tag"]
    if len(tags) > 1 and (term.plural or clause.follows(term, "all")):
        label = ", ".join(link.label for link in tags)
        merged = replace(tags[0], filter=any_of([link.filter for link in tags]), label=label)
        return [merged, *(link for link in links if link.sort != "tag")]
    return list(dict.fromkeys(links))


def _told_apart(options: list[Link], kinds: tuple[str, ...], context: Context) -> list[Link]:
    """Readings that select nothing drop out, and those that select the same postings are one."""
    if len(options) > 12:
        return options
    ordered = sorted(options, key=lambda link: _SORT_ORDER.index(link.sort))
    prints = {link: footprint(link.filter, kinds, context.linker) for link in ordered}
    alive = [link for link in ordered if prints[link].postings] or ordered
    if len({link.sort for link in alive}) == 1:
        return alive
    widest = max(alive, key=lambda link: prints[link].postings)
    together = footprint(any_of([link.filter for link in alive]), kinds, context.linker)
    # One reading may hold all the others: a person's metadata, and the account in their name.
    return [widest] if together == prints[widest] else alive
