"""The filters of one query: names, flags, weekdays, and what an inner question found."""

from dataclasses import replace
from typing import Literal

from beanchain.books.naming import is_under
from beanchain.errors import Declined
from beanchain.language.linking.evidence import footprint
from beanchain.language.linking.link import Fit, Link, any_of
from beanchain.planners.builtin.reading import names
from beanchain.planners.builtin.reading.compounds import IN_A_LIST, listed_after
from beanchain.planners.builtin.reading.context import Context
from beanchain.planners.builtin.reading.measures import Measured
from beanchain.planners.builtin.reading.names import FLOWS, HOLDINGS, SHEET
from beanchain.planners.builtin.reading.negation import negated
from beanchain.planners.builtin.reading.refusals import cannot_place
from beanchain.planners.builtin.terms import Clause, Term
from beanchain.query.measures import Measure
from beanchain.query.tree import Accounts, Alongside, Filter, Mentions, Not, Numbered, OneOf

_DAYS = {
    "weekend": ("Saturday", "Sunday"),
    "working": ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday"),
}
_COLUMNS: dict[str, Literal["meta", "payee", "links", "tags"]] = {
    "key": "meta", "dim.payee": "payee", "dim.link": "links", "dim.tag": "tags", "tagged": "tags",
}  # fmt: skip
_PAID_WITH = "prep.using prep.with prep.on prep.from prep.outof prep.in prep.to by until"
Choice = list[tuple[Term, Filter]]  # a posting must meet one of these


def read_filters(clause: Clause, measured: Measured, context: Context) -> list[Filter]:
    return _FilterReader(clause, measured, context).read()


class _FilterReader:
    def __init__(self, clause: Clause, measured: Measured, context: Context) -> None:
        self.clause, self.measured, self.context = clause, measured, context
        self.measure = measured.measure
        self.choices: list[Choice] = []
        self.others: list[Filter] = []

    def read(self) -> list[Filter]:
        for term in self.clause.all("name"):
            self._name(term)
        self._drop_parents()
        self._refuse_clashes()
        filters = [any_of([found for _, found in choice]) for choice in self.choices]
        self._refuse_strangers(filters)
        named = any(isinstance(found, Accounts) for found in filters)
        if self.measured.accounts and not named and not self.measure.open_items:
            filters.insert(0, Accounts(self.measured.accounts))
        self._words()
        self._keys()
        return filters + self.others

    def _add(self, terms: list[Term], found: Filter) -> None:
        if terms:
            cue = negated(self.clause, terms[0])
            self.clause.use(cue, *terms, *(self.clause.follows(t, "join.or") for t in terms))
            self.others.append(Not(found) if cue else found)

    def _words(self) -> None:
        clause = self.clause
        days = [day for term in clause.all("days") for day in _DAYS.get(term.value, (term.value,))]
        self._add(clause.all("days"), OneOf("weekday", tuple(dict.fromkeys(days))))
        for flags, flag in ((clause.all("flag.pending"), "!"), (clause.all("flag.cleared"), "*")):
            if cues := [cue for term in flags if (cue := _inclusion(clause, term))]:
                clause.use(*flags, *cues)
            else:
                self._add(flags, OneOf("flag", (flag,)))
        home = self.context.catalog.home_currency or ""
        self._add(clause.all("foreign"), Not(OneOf("currency", (home,))))
        for term in clause.all("found"):
            self._add([term], self.context.found[term])

    def _keys(self) -> None:
        """ "With no payee", "has no project", "deductible"."""
        clause = self.clause
        for term in clause.all(" ".join(_COLUMNS)):
            if clause.follows(term, "not", past="any prep aux"):
                self._add([term], OneOf(_COLUMNS[term.kind], (), term.phrase * term.is_a("key")))
            elif term.is_a("key") and (marked := self.context.linker.marked(term.phrase, None)):
                if marked.label.startswith("any ") and not clause.follows(term, "prep aux any"):
                    cannot_place(clause, term)
                self.context.note(f"{term.text} = {marked.label}")
                self._add([term], marked.filter)

    def _name(self, term: Term) -> None:
        clause = self.clause
        cue, found = negated(clause, term), self._meaning(term)
        clause.use(term, cue, clause.follows(term, "join.or", past=IN_A_LIST))
        earlier = listed_after(clause, term)
        choice = next((choice for choice in self.choices if choice[-1][0] is earlier), None)
        comma = clause.follows(term, "break.pause", past=IN_A_LIST)
        if cue:
            self.others.append(Not(found))
        elif including := _inclusion(clause, term) or (earlier and _inclusion(clause, earlier)):
            self._include(term, found, including)
        elif choice and (
            _sort(choice[-1][1]) == _sort(found) or not (comma or _sort(found) == "paying")
        ):
            choice.append((term, found))
        else:
            self.choices.append([(term, found)])

    def _include(self, term: Term, found: Filter, cue: Term) -> None:
        """ "Including X" adds an account to others, and changes nothing where X is in already."""
        self.clause.use(cue)
        accounts = next((c for c in self.choices if isinstance(c[0][1], Accounts)), None)
        if accounts and isinstance(found, Accounts):
            accounts.append((term, found))
        elif self.choices and _sort(found) != "label":
            cannot_place(self.clause, cue, term)

    def _drop_parents(self) -> None:
        """In "travel, split into trains and hotels" the parent says no more than its children."""
        for outer in [choice for choice in self.choices if _account_names(choice)]:
            inners = [_account_names(inner) for inner in self.choices if inner is not outer]
            parents = _account_names(outer)
            if any(i and all(any(is_under(n, p) for p in parents) for n in i) for i in inners):
                self.choices.remove(outer)

    def _refuse_clashes(self) -> None:
        """A posting has one account and one payee, and a list has no item inside another."""
        for sort in ("account", "payee", "paying"):
            rivals = {c[0][1]: c[0][0] for c in self.choices if _sort(c[0][1]) == sort}
            if len(rivals) > 1 and not any(isinstance(f, Numbered) for f in rivals):
                cannot_place(self.clause, *rivals.values())
        for term, found in (item for choice in self.choices for item in choice):
            if Not(found) in self.others:
                cannot_place(self.clause, term)
        for choice in self.choices:
            listed = {name: item[0] for item in choice for name in _account_names([item])}
            nested = [
                t
                for n, t in listed.items()
                for p, u in listed.items()
                if u is not t and is_under(n, p)
            ]
            if nested and not self.clause.had("including"):
                cannot_place(self.clause, *nested)

    def _refuse_strangers(self, filters: list[Filter]) -> None:
        """Names that never meet in a posting were more likely misread than meant."""
        plain = [f for f in filters if _sort(f) in ("account", "payee", "label", "narration")]
        terms = [choice[0][0] for choice in self.choices]
        loose = any(max(link.fit for link in term.links) <= Fit.PART for term in terms)
        parts = [
            t for t in terms if names.account_kinds(t) and max(k.fit for k in t.links) <= Fit.PART
        ]
        if any(names.is_vague(t) and t.touches(part) for t in terms for part in parts):
            cannot_place(self.clause, *terms)  # two half-fitting words are one name that is missing
        if len(plain) > 1 and (loose or not self.context.claim) and not self.measure.open_items:
            if not footprint(plain, self.measured.kinds, self.context.linker).postings:
                cannot_place(self.clause, *terms)

    def _meaning(self, term: Term) -> Filter:
        clause, context, measured = self.clause, self.context, self.measured
        if term in measured.sources:
            return Alongside(
                names.resolve(term, (*SHEET, "income"), clause, context).filter, "credit"
            )
        if term is measured.subject:
            kinds = ("liabilities",) if clause.had("measure.repaid") else SHEET
            return names.resolve(term, kinds, clause, context).filter
        if other_side := self._other_side(term):
            link = names.resolve(term, other_side, clause, context)
            context.guessed |= not clause.follows(term, "prep.using prep.with")
            context.note(f"{term.text} = in transactions that also post to {link.label}")
            return Alongside(link.filter)
        if measured.accounts and (self.measure.open_items or not self.measure.level):
            return self._of_invoices(term)
        link = names.resolve(term, self.measured.kinds, clause, context)
        if link.sort == "commodity" and link.label in context.catalog.holdings:
            if set(self.measure.kinds) & set(FLOWS):  # its dividends are paid in money
                link = replace(link, filter=OneOf("holding", (link.label,)))
        self._check_evidence(term, link)
        return link.filter

    def _of_invoices(self, term: Term) -> Filter:
        """Among receivables, an income account means the invoices that post to it."""
        usable = [k for k in term.links if k.sort != "account" or self._is_in_book(k)]
        if usable and max(k.fit for k in usable) >= min(Fit.PART, max(k.fit for k in term.links)):
            term.links = tuple(usable)
        link = names.resolve(term, (), self.clause, self.context)
        return Alongside(link.filter) if link.kind in FLOWS else link.filter

    def _is_in_book(self, link: Link) -> bool:
        return any(is_under(link.label, book) for book in self.measured.accounts)

    def _other_side(self, term: Term) -> tuple[str, ...]:
        """The kinds of account that a name has if it is the other side of the transaction."""
        clause, kinds = self.clause, names.account_kinds(term)
        if (
            self.measure is Measure.EARNED
            and kinds
            and kinds <= set(HOLDINGS)
            and negated(clause, term)
        ):
            return HOLDINGS  # dividends, but not those "inside the pension"
        if self.measure.level or self.measure.kinds != ("expenses",):
            return ()
        if kinds & set(HOLDINGS) and clause.follows(term, "prep.using", past="dim.account"):
            return HOLDINGS
        if any(link.kind == "expenses" and link.fit >= Fit.SYNONYM for link in term.links):
            return ()
        spending = any("expenses" in names.account_kinds(name) for name in clause.had("name"))
        if kinds == {"income"} and spending and not names.best_links(term, ("expenses",)):
            return ("income",)  # "tax on my salary"
        wallets = [k for k in names.best_links(term, HOLDINGS) if names.is_wallet(k, self.context)]
        card = any(link.kind == "liabilities" for link in wallets)
        paid = wallets and kinds and (card or not spending or clause.follows(term, _PAID_WITH))
        return HOLDINGS if paid else ()

    def _check_evidence(self, term: Term, link: Link) -> None:
        """A name that never meets the measure would give a zero that only looks like an answer."""
        kinds = self.measured.kinds
        if link.fit == Fit.MENTION and link.sort != "account" and self.measure.level:
            cannot_place(self.clause, term)  # a narration has no balance
        if link.sort == "account":
            closer = [k for k in names.best_links(term) if k.kind and k.fit >= Fit.SYNONYM]
            if link.fit <= Fit.FRAGMENT and closer and link.kind in FLOWS:
                self.context.settle(term.text, [link.label, closer[0].label])
        elif kinds and not negated(self.clause, term):
            if not footprint([link.filter], kinds, self.context.linker).postings:
                raise Declined(
                    f"{link.label} has no postings under the {' or '.join(kinds)}.",
                    f'To see what it has, ask: "list transactions with {term.text}".',
                )


def _inclusion(clause: Clause, term: Term) -> Term | None:
    cue = clause.follows(term, "including", past=IN_A_LIST)
    return cue if cue and not cue.value else clause.precedes(term, "including.after", past="dim")


def _account_names(choice: Choice) -> list[str]:
    if all(isinstance(found, Accounts) for _, found in choice):
        return [n for _, found in choice if isinstance(found, Accounts) for n in found.names]
    return []


def _sort(found: Filter) -> str:
    match found:
        case Accounts() | Numbered():
            return "account"
        case OneOf(column):
            return "payee" if column == "merchant" else "label"
        case Mentions():
            return "narration"
        case Alongside(_, None):
            return "paying"
    return "other"
