"""The filters of one query: names, flags, weekdays, and what a nested question found."""

from dataclasses import replace

from beanchain.errors import Declined
from beanchain.planners.builtin import intent
from beanchain.planners.builtin.intent import Accounts, Alongside, Filter, Not, OneOf
from beanchain.planners.builtin.linking.accounts import is_under
from beanchain.planners.builtin.linking.evidence import footprint
from beanchain.planners.builtin.linking.link import Fit, Link
from beanchain.planners.builtin.linking.linker import any_of
from beanchain.planners.builtin.reading.context import Context
from beanchain.planners.builtin.reading.measures import Measured
from beanchain.planners.builtin.reading.names import FLOWS, HOLDINGS, account_kinds, best_links, is_vague, is_wallet, resolve
from beanchain.planners.builtin.reading.negation import negated
from beanchain.planners.builtin.reading.refusals import cannot_place
from beanchain.planners.builtin.reading.tidying import merge
from beanchain.planners.builtin.terms import Clause, Term

_DAYS = {
    "weekend": ("Saturday", "Sunday"),
    "working": ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday"),
}
_PAID_WITH = ("prep.using", "prep.with", "prep.on", "prep.from", "prep.outof", "prep.in", "prep.to", "by", "until")
_IN_A_LIST = ("prep", "dim.account", "dim.category", "dim.occasion", "dim.bill", "measure.spent", "all", "any")


def combine_names(clause: Clause, context: Context) -> None:
    """Two names that are not a list may be one account: "interest on the mortgage"."""
    names = clause.all("name", "currency")
    for index, first in enumerate(names):
        for second in names[index + 1 :]:
            if _listed_after(clause, second) or bool(negated(clause, first)) != bool(negated(clause, second)):
                continue
            if _apart(clause, first, second):
                continue
            links = [k for k in context.linker.find(first.words + second.words) if k.sort == "account"]
            own = [k.filter for term in (first, second) for k in term.links]
            links = [k for k in links if k.fit >= Fit.PART and (k.fit >= Fit.SYNONYM or k.filter in own)]
            links = links or _one_holding(first, second, clause)
            if links:
                merge(clause, [first, second], kind="name", links=tuple(links), words=first.words + second.words, phrase="")
                return combine_names(clause, context)
    for term in clause.all("currency"):
        if term.links and clause.precedes(term, "dim.account"):
            term.kind, term.phrase = "name", ""
    return None


def _one_holding(first: Term, second: Term, clause: Clause) -> list[Link]:
    """In "the Acme card", one word names the account and the other says what it is."""
    if clause.after(first) is not second or second.start > first.end + 1:
        return []
    mine, theirs = ([k for k in term.links if k.kind in HOLDINGS] for term in (first, second))
    deeper = [a if is_under(a.label, b.label) else b for a in mine for b in theirs if is_under(a.label, b.label) or is_under(b.label, a.label)]
    return [replace(link, fit=max(link.fit, Fit.SYNONYM), exact=False) for link in deeper]


def _apart(clause: Clause, first: Term, second: Term) -> bool:
    between = clause.terms[clause.terms.index(first) + 1 : clause.terms.index(second)]
    converts = any(t.is_a("currency") and clause.follows(t, "prep.in", "prep.to", "prep.into") for t in (first, second))
    return converts or any(t.is_a("prep.into") for t in clause.terms) and clause.had("breakdown") or any(t.is_a("prep.to", "prep.into", "prep.using", "versus", "than", "name", "stat.share", "including", "extreme") for t in between)


def _listed_after(clause: Clause, term: Term) -> Term | None:
    """The name before this one, if the two are items of one list."""
    joint = clause.follows(term, "join.and", "join.or", "break.pause", "including", skipping=_IN_A_LIST)
    return joint and clause.follows(joint, "name", skipping=(*_IN_A_LIST, "break.pause", "join.and"))


class FilterReader:
    def __init__(self, clause: Clause, measured: Measured, context: Context) -> None:
        self.clause, self.measured, self.context = clause, measured, context
        self.measure = measured.measure
        self.wanted: list[list[tuple[Term, Filter]]] = []  # all of the lists; any within one
        self.others: list[Filter] = []

    def read(self) -> list[Filter]:
        clause = self.clause
        for term in clause.all("name"):
            self._name(term)
        filters = [any_of([found for _, found in group]) for group in self._merged()]
        if self.measured.accounts and not any(isinstance(f, Accounts) for f in filters):
            filters.insert(0, Accounts(self.measured.accounts))
        days = [day for term in clause.all("days") for day in _DAYS.get(term.value, (term.value,))]
        for terms, found in (
            (clause.all("days"), OneOf("weekday", tuple(dict.fromkeys(days)))),
            (clause.all("flag.pending"), OneOf("flag", ("!",))),
            (clause.all("flag.cleared"), OneOf("flag", ("*",))),
            (clause.all("foreign"), Not(OneOf("currency", (self.context.catalog.home_currency or "",)))),
            *(([term], self.context.found[term]) for term in clause.all("found")),
        ):
            if terms:
                clause.use(*terms, *(clause.follows(term, "join.or") for term in terms))
                self._add(terms[0], found)
        self._absent()
        self._check_mentions(filters)
        return filters + self.others

    def _check_mentions(self, filters: list[Filter]) -> None:
        """A word found in some narration is no filter if it meets none of the other names."""
        vague = [group[0][0] for group in self.wanted if is_vague(group[0][0])]
        plain = [f for f in filters if not isinstance(f, Alongside | intent.AnyOf)]
        if vague and len(plain) > 1 and not self.measure.open_items:
            if not footprint(plain, self.measure.kinds, self.context.linker).postings:
                cannot_place(self.clause, *vague)

    def _add(self, term: Term, found: Filter) -> None:
        cue = negated(self.clause, term)
        self.clause.use(term, cue)
        self.others.append(Not(found) if cue else found)

    def _absent(self) -> None:
        """ "With no payee", "has no project"."""
        clause = self.clause
        for term in clause.all("key", "dim.payee", "dim.tag", "dim.link", "tagged"):
            cue = clause.follows(term, "not", skipping=("any", "prep", "aux"))
            if cue and clause.free(cue, "not"):
                column = {"key": "meta", "dim.payee": "payee", "dim.link": "links"}.get(term.kind, "tags")
                self._add(term, OneOf(column, (), term.phrase if term.is_a("key") else ""))  # type: ignore[arg-type]
            elif term.is_a("key") and (marked := self.context.linker.marked(term.phrase, None)):
                self.context.note(f"{term.text} = {marked.label}")
                self._add(term, marked.filter)

    def _name(self, term: Term) -> None:
        clause = self.clause
        cue = negated(clause, term)
        found = self._meaning(term)
        joint = clause.follows(term, "join.or", skipping=_IN_A_LIST)
        clause.use(term, cue, joint, clause.precedes(term, "dim.category", "dim.subcategory") if not clause.had("by", "extreme", "ask.which") else None)
        if cue:
            self.others.append(Not(found))
        elif not self._merely_included(term, found):
            earlier = _listed_after(clause, term)
            comma = clause.follows(term, "break.pause", skipping=_IN_A_LIST)
            group = next((g for g in self.wanted if g[-1][0] is earlier), None)
            if clause.follows(term, "prep.into", "prep.to") and clause.had("breakdown"):
                group = None
            if group and (_sort(group[-1][1]) == _sort(found) or not comma and not isinstance(found, Alongside)):
                group.append((term, found))
            else:
                self.wanted.append([(term, found)])

    def _merely_included(self, term: Term, found: Filter) -> bool:
        """ "Including X" adds an account to others, and changes nothing where X is in already."""
        clause = self.clause
        earlier = _listed_after(clause, term)
        cue = clause.follows(term, "including", skipping=_IN_A_LIST) or clause.precedes(term, "including.after")
        cue = cue or (earlier and clause.follows(earlier, "including"))
        if not cue:
            return False
        clause.use(cue)
        group = next((g for g in self.wanted if isinstance(g[0][1], Accounts)), None)
        if group and isinstance(found, Accounts):
            group.append((term, found))
        elif self.wanted and _sort(found) != "label":
            cannot_place(clause, cue, term)
        return True

    def _merged(self) -> list[list[tuple[Term, Filter]]]:
        """A posting has one account: two lists of accounts must be one inside the other."""
        accounts = [group for group in self.wanted if all(isinstance(f, Accounts) for _, f in group)]
        for outer in list(accounts):
            parents = [name for _, f in outer if isinstance(f, Accounts) for name in f.names]
            for inner in accounts:
                names = [name for _, f in inner if isinstance(f, Accounts) for name in f.names]
                if inner is not outer and all(any(is_under(n, p) for p in parents) for n in names):
                    accounts.remove(outer)
                    self.wanted.remove(outer)
                    break
        for group in accounts:  # "taxes and the health tax" was not meant as a list
            names = [(term, name) for term, f in group if isinstance(f, Accounts) for name in f.names]
            nested = [t for t, n in names for u, p in names if u is not t and n != p and is_under(n, p)]
            if nested and not self.clause.had("including"):
                cannot_place(self.clause, *nested)
        paying = [group for group in self.wanted if isinstance(group[0][1], Alongside) and not group[0][1].side]
        if len({group[0][1] for group in paying}) > 1:
            cannot_place(self.clause, *(group[0][0] for group in paying))
        payees = {group[0][1]: group for group in self.wanted if _sort(group[0][1]) == "payee"}
        for clash in (accounts, list(payees.values())):
            if len(clash) > 1:
                cannot_place(self.clause, *(group[0][0] for group in clash))
        return self.wanted

    def _meaning(self, term: Term) -> Filter:
        clause, context, measure = self.clause, self.context, self.measure
        if term in self.measured.source:
            return Alongside(resolve(term, (*HOLDINGS, "equity", "income"), clause, context).filter, "<")
        if term is self.measured.subject:
            kinds = ("liabilities",) if clause.had("measure.repaid") else (*HOLDINGS, "equity")
            return resolve(term, kinds, clause, context).filter
        if set(measure.kinds) & set(FLOWS) and not measure.stock and self._is_means_of_payment(term):
            link = resolve(term, HOLDINGS, clause, context)
            if measure == intent.EARNED:  # gross income and what reached the account differ
                cannot_place(clause, term)
            context.note(f"with {term.text} = in transactions that also post to {link.label}")
            return Alongside(link.filter)
        kinds = measure.kinds
        if measure.open_items or self.measured.accounts and not measure.stock:
            others = tuple(k for k in term.links if k.sort != "account" or k.label in self.measured.accounts)
            term, kinds = _with_links(clause, term, others or term.links), ()
        link = resolve(term, kinds, clause, context)
        self._check_evidence(term, link)
        return link.filter

    def _is_means_of_payment(self, term: Term) -> bool:
        if not account_kinds(term) & set(HOLDINGS):
            return False
        links = best_links(term, HOLDINGS)
        wallet = any(is_wallet(link, self.context) for link in links)
        rival = [k for k in term.links if k.kind in self.measure.kinds and k.fit >= Fit.SYNONYM]
        if self.clause.follows(term, "prep.using", skipping=("dim.account",)):
            return True
        if rival or not wallet:
            return False
        alone = not any(account_kinds(t) & set(FLOWS) for t in self.clause.terms if t.is_a("name"))
        card = any(link.kind == "liabilities" for link in links)
        return bool(alone or card or self.clause.follows(term, *_PAID_WITH))

    def _check_evidence(self, term: Term, link: Link) -> None:
        """A name that never meets the measure would give a zero that only looks like an answer."""
        kinds = self.measure.kinds
        if link.sort == "account":
            closer = [k for k in best_links(term) if k.sort == "account" and k.fit >= Fit.SYNONYM]
            if link.fit <= Fit.FRAGMENT and closer and link.kind in FLOWS:
                self.context.settle(term.text, [link.label, closer[0].label])
        elif kinds and not self.measure.open_items and not negated(self.clause, term):
            if not footprint(link.filter, kinds, self.context.linker).postings:
                raise Declined(
                    f"{link.label} has no postings under the {' or '.join(kinds)}.",
                    f'To see what it has, ask: "list transactions with {term.text}".',
                )


def _with_links(clause: Clause, term: Term, links: tuple[Link, ...]) -> Term:
    term.links = links
    return term


def _sort(found: Filter) -> str:
    if isinstance(found, OneOf) and found.column == "payee" or isinstance(found, intent.Narration):
        return "payee" if isinstance(found, OneOf) else "narration"
    return "label" if isinstance(found, OneOf) else "account" if isinstance(found, Accounts | intent.Numbered) else "other"


def read_filters(clause: Clause, measured: Measured, context: Context) -> list[Filter]:
    return FilterReader(clause, measured, context).read()


__all__ = ["combine_names", "read_filters", "replace"]
