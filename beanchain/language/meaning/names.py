"""Which of its links a name means here. Two that fit equally well are never guessed between."""

from dataclasses import replace

from beanchain.books import Role as AccountRole
from beanchain.books.naming import lineage
from beanchain.books.vocabulary import filed_under, names
from beanchain.language.context import Context
from beanchain.language.en import wordings
from beanchain.language.linking.accounts import topmost
from beanchain.language.linking.evidence import beside_mentions, footprint, touched, unsaid_in
from beanchain.language.linking.link import Fit, Link, any_of
from beanchain.language.linking.merchants import all_merchants
from beanchain.language.senses import Cue, Join, Noun, Prep, Role, Stat, Verb
from beanchain.language.terms import Clause, Term, Unfit
from beanchain.query.measures import Kind
from beanchain.query.tree import Accounts, During, OneOf

FLOWS: tuple[Kind, ...] = ("expenses", "income")
ASSETS: tuple[Kind, ...] = ("assets",)
HOLDINGS: tuple[Kind, ...] = ("assets", "liabilities")
SHEET: tuple[Kind, ...] = (*HOLDINGS, "equity")
GROUPING = (Role.BY, Role.PER, Role.EACH, Role.EVERY, Role.LY, Role.RATE)
_WALLETS = (AccountRole.CASH, AccountRole.CARD, AccountRole.INVESTMENT_CASH)
_AT_A_BROKER = AccountRole.INVESTMENT_CASH
_SORTS = ("account", "meta", "tag", "link", "commodity", "payee", "narration")
_OF_ACCOUNTS = (
    Noun.HOLDING, Verb.HELD, Verb.BALANCE, Verb.WORTH, Verb.GAIN, Verb.COST_BASIS, Verb.DEBITS,
    Verb.CREDITS,
)  # fmt: skip
_MOSTLY = 0.8
_MOST_WEIGHED = 12


class OfAnotherKind(Unfit):
    """A name is known, but the measure does not read such accounts."""


def best_links(term: Term, kinds: tuple[str, ...] = ()) -> list[Link]:
    """The best-fitting links; of accounts, only those of the given kinds."""
    links = [k for k in term.links if k.sort != "account" or not kinds or k.kind in (*kinds, "")]
    return _best(links)


def _best(links: list[Link]) -> list[Link]:
    best = max((link.fit for link in links), default=None)
    return [link for link in links if link.fit == best]


def account_kinds(term: Term) -> set[str]:
    """The kinds of account that a name most likely is; none if it is more likely no account."""
    return {link.kind for link in best_links(term) if link.sort == "account"}


def is_a_payee(name: Term) -> bool:
    return all(link.sort == "payee" for link in best_links(name))


def may_be_a_commodity(name: Term) -> bool:
    return any(link.sort == "commodity" for link in best_links(name))


def is_vague(term: Term) -> bool:
    """A word that is only mentioned somewhere, and may have been meant as plain English."""
    return term.is_a(Cue.NAME) and all(link.fit == Fit.MENTION for link in term.links)


def is_wallet(link: Link, context: Context) -> bool:
    """An account that things are paid from."""
    if link.kind not in HOLDINGS or not isinstance(link.filter, Accounts):
        return False
    return context.linker.accounts.has_role(link.filter.names[0], *_WALLETS)


def is_a_fund(name: Term, context: Context) -> bool:
    """A tag or a value of metadata that marks both what was received and what was spent."""
    marks = [link for link in name.links if link.sort in ("meta", "tag")]
    if not marks or account_kinds(name) - set(FLOWS):
        return False
    return any(set(touched("kind", k.filter, context.linker)) >= set(FLOWS) for k in marks)


def resolve(term: Term, kinds: tuple[str, ...], clause: Clause, context: Context) -> Link:
    """The one meaning of a name, where the measure reads accounts of these kinds."""
    links = _preferred(term, kinds, clause)
    if not links:
        labels = ", ".join(link.label for link in best_links(term)[:3])
        raise OfAnotherKind(
            f'"{term.text}" is {labels}, which is not among the {" or ".join(kinds)}.',
            "Ask for its balance or its movement, or name another account.",
        )
    options = [
        *_accounts([link for link in links if link.sort == "account"], term, clause, context),
        *_others([link for link in links if link.sort != "account"], term),
    ]
    if 1 < len(options) <= _MOST_WEIGHED:
        options = _told_apart(options, kinds, context)
    if 1 < len(options) <= _MOST_WEIGHED:
        options = _met_by_others(options, term, clause, context)
    if len(options) > 1 and all(option.sort == "payee" for option in options):
        options.insert(0, all_merchants(options, term.text))
    elif len(options) == 1:
        if options[0].sort == "payee":
            options = [beside_mentions(options[0], term.text, kinds, context.linker)]
        options += options[0].rivals or _wider_than_narrations(options[0], term, kinds, context)
    link = options[context.settle(term.text, [option.label for option in options])]
    if not link.exact:
        context.guessed = True
        context.note(f"{term.text} = {link.label}{f' ({link.remark})' if link.remark else ''}")
    return link


def _wider_than_narrations(
    link: Link, term: Term, kinds: tuple[str, ...], context: Context
) -> list[Link]:
    """Finding "groceries" in a few narrations does not answer a question about groceries."""
    concepts = term.concepts
    if link.sort != "narration" or link.fit > Fit.MENTION or not concepts:
        return []
    accounts = context.linker.accounts
    silent = unsaid_in(link.filter, kinds, context.linker)
    return [
        accounts.link(name, Fit.MENTION)
        for name, is_blank in silent.items()
        if is_blank or concepts & filed_under(map(accounts.concepts, lineage(name)))
    ]


def _preferred(term: Term, kinds: tuple[str, ...], clause: Clause) -> list[Link]:
    links = best_links(term, kinds)
    payees = _best([link for link in term.links if link.sort == "payee"])
    held = _best([k for k in term.links if k.kind in HOLDINGS and k.fit >= Fit.FRAGMENT])
    if held and not set(kinds) & set(FLOWS) and clause.had(*_OF_ACCOUNTS):
        if set(held) & set(links) or links == payees:  # a broker is also a payee
            links, payees = [k for k in links if k.sort != "payee"] or held, []
    cards = [link for link in links if link.kind == "liabilities" and link.fit >= Fit.SYNONYM]
    if cards and "=card" in names().concepts(term.words[-1:]):  # its issuer is a payee too
        return cards
    if payees and term.prep in (Prep.AT, Prep.TO, Prep.FROM, Prep.WITH):
        own = [k for k in links if k.kind in FLOWS and k.exact and k.fit == Fit.WHOLE]
        if own and payees[0].fit == Fit.WHOLE and len(term.words) > 1:
            return [*own, *payees]  # an account of its own may have more of its entries
        if payees[0].fit == Fit.WHOLE or (term.prep is Prep.AT and payees[0].fit == links[0].fit):
            return payees
    noun = clause.precedes(term, Noun.ACCOUNT)
    if noun and noun.plural and links and links[0].kind in HOLDINGS:  # "all bank accounts"
        return [replace(k, fit=Fit.SPELLED_OUT) for k in term.links if k.kind == links[0].kind]
    if commodities := [link for link in links if link.sort == "commodity"]:
        others = [link for link in links if link.sort != "commodity"]
        return (others or links) if set(kinds) & set(FLOWS) else commodities
    if term.concepts and any(link.sort == "account" for link in links):
        # An everyday word in an account's name outweighs the same word in a firm's.
        return [link for link in links if link.sort != "payee" or link.fit >= Fit.WHOLE]
    return links


def _accounts(links: list[Link], term: Term, clause: Clause, context: Context) -> list[Link]:
    """Like-named accounts are taken together where the words or the tree say that they are one."""
    inside = {link.label for link in links} - set(topmost([link.label for link in links]))
    links = [link for link in dict.fromkeys(links) if link.label not in inside]
    if len(links) < 2 or len({link.kind for link in links}) > 1:
        return links
    at_brokers = [k for k in links if context.linker.accounts.has_role(k.label, _AT_A_BROKER)]
    if at_brokers and len(at_brokers) < len(links) and links[0].fit == Fit.SYNONYM:
        links = [link for link in links if link not in at_brokers]  # "cash on hand" is not there
        if len(links) == 1:
            return links
    if names().listed("two_faced", *term.words):  # in "power and gas", the company tells
        others = (k for name in clause.had(Cue.NAME) if name is not term for k in best_links(name))
        parents = {link.label.rpartition(":")[0] for link in others}
        return [link for link in links if link.label.rpartition(":")[0] in parents] or links
    if links[0].fit == Fit.SPELLED_OUT or _are_meant_together(links, term, clause, context):
        merged = any_of([link.filter for link in links])
        label = ", ".join(link.label for link in links)
        return [replace(links[0], filter=merged, label=label, exact=False)]
    # An account right under its root is named in full by the word alone.
    full = [k for k in links if k.label.count(":") == 1 and k.fit >= Fit.SYNONYM]
    return [replace(full[0], exact=False)] if len(full) == 1 else links


def _are_meant_together(links: list[Link], term: Term, clause: Clause, context: Context) -> bool:
    every = term.role in (*GROUPING, Role.WHICH) or term.prep is Prep.BY
    by_account = any(noun.role in GROUPING for noun in clause.had(Noun.ACCOUNT))
    if every or by_account or clause.follows(term, Stat.TOTAL) or clause.had(Cue.TOGETHER, Cue.ALL):
        return True
    accounts, labels = context.linker.accounts, [link.label for link in links]
    if links[0].kind in HOLDINGS:
        if len(set(labels) - accounts.closed) == 1:  # one took the others' place
            return True
        debt = clause.precedes(term, Verb.OWED) or term.prep is Prep.USING
        any_card = links[0].kind == "liabilities" and term.says(wordings.CREDIT_CARD)
        return term.plural or bool(debt and any_card)
    return links[0].fit >= Fit.PART and not accounts.differ_in_subject(labels)


def _others(links: list[Link], term: Term) -> list[Link]:
    tags = [link for link in links if link.sort == "tag"]
    if len(tags) > 1 and (term.plural or term.role is Role.ALL):
        label = ", ".join(link.label for link in tags)
        merged = replace(tags[0], filter=any_of([link.filter for link in tags]), label=label)
        return [merged, *(link for link in links if link.sort != "tag")]
    return list(dict.fromkeys(links))


def _told_apart(options: list[Link], kinds: tuple[str, ...], context: Context) -> list[Link]:
    """Readings that select nothing drop out, and one that holds all the others stands for them."""
    ordered = sorted(options, key=lambda link: _SORTS.index(link.sort))
    prints = {link: footprint([link.filter], kinds, context.linker) for link in ordered}
    alive = [link for link in ordered if prints[link].postings] or ordered
    if len({link.sort for link in alive}) == 1:
        return alive
    # A payee that is called as an account is, and mostly posts to it, is only a label for it.
    for account in (link for link in alive if link.sort == "account" and link.exact):
        others = [link for link in alive if link != account]
        shared = {k: footprint([k.filter, account.filter], kinds, context.linker) for k in others}
        if all(
            k.sort == "payee" and shared[k].postings > _MOSTLY * prints[k].postings for k in others
        ):
            return [account]
    widest = max(alive, key=lambda link: prints[link].postings)
    together = footprint([any_of([link.filter for link in alive])], kinds, context.linker)
    return [widest] if together == prints[widest] else alive


def _met_by_others(options: list[Link], term: Term, clause: Clause, context: Context) -> list[Link]:
    """In "Sam's activities" only the readings that Sam has postings in are left."""
    said, accounts = context.concepts - term.concepts, context.linker.accounts
    akin = [k for k in options if k.label in accounts.kinds and accounts.concepts(k.label) & said]
    if len(akin) == 1:
        return akin  # beside "mortgage", "interest" is the mortgage's
    others = [best_links(name) for name in clause.had(Cue.NAME) if name is not term]
    sure = [links[0].filter for links in others if len(links) == 1 and links[0].sort != "account"]
    keys = [key.value for key in clause.had(Noun.KEY) if key.value in context.catalog.meta]
    sure += [OneOf("meta", (), key) for key in keys]
    periods = clause.had(Cue.PERIOD)
    if not sure and len(periods) == 1 and all(link.sort == "tag" for link in options):
        days = context.days(periods[0].value)  # "Oslo in 2024" is that year's trip
        sure = [During(f"{days.start} to {days.end}")] if days.start and days.end else []
    if len(sure) != 1 or clause.had(Cue.NOT, Join):
        return options
    met = [k for k in options if footprint([k.filter, *sure], (), context.linker).postings]
    return met or options
