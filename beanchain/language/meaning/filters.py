"""The filters of one query: names, flags, weekdays, and what is left out."""

from dataclasses import replace
from enum import Enum, auto

from beanchain.books import Role as AccountRole
from beanchain.books.naming import is_under
from beanchain.language.context import Context
from beanchain.language.en import wordings
from beanchain.language.linking.evidence import footprint, posted_beside
from beanchain.language.linking.link import Fit, Link, any_of
from beanchain.language.meaning import names
from beanchain.language.meaning.measures import Measured
from beanchain.language.meaning.names import FLOWS, HOLDINGS, SHEET
from beanchain.language.meaning.shapes import threshold
from beanchain.language.meaning.trips import the_trip
from beanchain.language.senses import Back, Cue, Join, Mark, Noun, Prep, Role, Row, State, Verb
from beanchain.language.terms import Clause, Kind, Term, among, unfit
from beanchain.query.measures import Measure
from beanchain.query.tree import (
    Accounts,
    AllOf,
    Alongside,
    Dearer,
    During,
    Field,
    Filter,
    Mentions,
    Not,
    Numbered,
    OfRole,
    OneOf,
    PartPaid,
    Repeated,
    Sized,
)

_DAYS = {
    "weekend": ("Saturday", "Sunday"),
    "working": ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday"),
}
_FIELDS: dict[Kind, Field] = {Noun.PAYEE: "payee", Noun.LINK: "links", Noun.TAG: "tags"}
_STATES: dict[Kind, Filter] = {
    State.PENDING: OneOf("flag", ("!",)),
    State.CLEARED: OneOf("flag", ("*",)),
    State.UNTAGGED: Not(OneOf("tags")),
    State.PART_PAID: PartPaid(),
    State.DUPLICATE: Repeated(),
    State.DEARER: Dearer(),
    State.UNINVESTED: OfRole((AccountRole.INVESTMENT_CASH,)),
}
_IN_A_LIST: tuple[Kind, ...] = (
    Join, Mark, Noun.ACCOUNT, Noun.CATEGORY, Row, Verb.SPENT, Verb.EARNED, Cue.ALL, Cue.ANY,
)  # fmt: skip
_PAID_WITH = (Prep.USING, Prep.WITH, Prep.ON, Prep.FROM, Prep.OUT_OF, Prep.IN, Prep.TO, Prep.BY)
Choice = list[tuple[Term, Filter]]  # a posting must meet one of these


class Sort(Enum):
    """A posting has only one of each of the first three."""

    ACCOUNT = auto()
    PAYEE = auto()
    PAYING = auto()
    LABEL = auto()
    NARRATION = auto()
    OTHER = auto()


def sort_of(found: Filter) -> Sort:
    match found:
        case Accounts() | Numbered():
            return Sort.ACCOUNT
        case OneOf(column):
            return Sort.PAYEE if column == "merchant" else Sort.LABEL
        case Mentions():
            return Sort.NARRATION
        case Alongside(_, None):
            return Sort.PAYING
    return Sort.OTHER


def items_of(terms: tuple[Term, ...]) -> list[list[Term]]:
    """A list cut at its commas and conjunctions."""
    items: list[list[Term]] = [[]]
    for term in terms:
        if term.is_a(Join, Mark):
            items.append([])
        else:
            items[-1].append(term)
    return [item for item in items if item]


def read_filters(clause: Clause, measured: Measured, context: Context) -> list[Filter]:
    return _FilterReader(clause, measured, context).read()


class _FilterReader:
    def __init__(self, clause: Clause, measured: Measured, context: Context) -> None:
        self.clause, self.measured, self.context = clause, measured, context
        self.measure = measured.measure
        self.choices: list[Choice] = []

    def read(self) -> list[Filter]:
        clause = self.clause
        for term in clause.take(Cue.NAME):
            self._name(term)
        for term in clause.take(Cue.INCLUDING):
            self._include(term)
        left_out = [Not(f) for term in clause.take(Cue.NOT) for f in self._left_out(term)]
        self._drop_parents()
        self._refuse_clashes(left_out)
        filters = [any_of([found for _, found in choice]) for choice in self.choices]
        self._refuse_if_they_never_meet(filters)
        named = any(isinstance(found, Accounts) for found in filters)
        if self.measured.accounts and not named and not self.measure.open_items:
            filters.insert(0, Accounts(self.measured.accounts))
        return [
            *self.measured.filters,
            *filters,
            *self.measured.left_out,
            *left_out,
            *self._conditions(clause),
        ]

    def _conditions(self, clause: Clause) -> list[Filter]:
        """Those that need no name."""
        found = [_STATES[term.sense] for term in clause.take(*_STATES)]
        terms = clause.take(Cue.DAYS)
        if days := [day for term in terms for day in _DAYS.get(term.value, (term.value,))]:
            clause.use(*(clause.follows(term, Join.OR) for term in terms))
            found.append(OneOf("weekday", tuple(dict.fromkeys(days))))
        if clause.take(State.FOREIGN):
            found.append(Not(OneOf("currency", (self.context.catalog.home_currency or "",))))
        found += [term.filter for term in clause.take(Cue.FILTER) if term.filter]
        for key in clause.free(Noun.KEY):
            if marked := self.context.linker.marked(key.value, None):
                has_any = marked.label.startswith("any ")
                but_one = key.plural and key.prep and clause.precedes(key, Cue.NOT)
                if but_one and key.role is Role.ALL:  # "for all properties but X"
                    clause.use(key)
                    continue
                if has_any and clause is self.clause and not (key.prep is Prep.WITH or but_one):
                    unfit(key)
                self.context.note(f"{key.text} = {marked.label}")
                found.append(marked.filter)
                clause.use(key)
        return found

    def _left_out(self, negation: Term) -> list[Filter]:
        if negation.role is Role.DENIED and self.context.claim:
            if not self.clause.follows(negation, Cue.RELATIVE):
                unfit(negation)
        found: list[Filter] = []
        for item in map(Clause, items_of(negation.inner)):
            parts = [self._meaning(name, left_out=True) for name in item.take(Cue.NAME)]
            parts += self._conditions(item)
            parts += [During(term.value) for term in item.take(Cue.PERIOD)]
            parts += [OneOf("currency", (term.value,)) for term in item.take(Cue.CURRENCY)]
            if not parts and len(item.free(Cue.LIMIT)) == 2:  # "not between"
                parts.append(Sized(tuple(map(threshold, item.take(Cue.LIMIT)))))
            parts += [OneOf("tags") for _ in item.take(Cue.TAGGED) if not parts]
            if not parts:
                parts += [OneOf(_FIELDS[noun.sense]) for noun in item.take(*_FIELDS)]
                parts += [the_trip(trip, self.context) for trip in item.take(Noun.TRIP)]
            odd = item.free(Cue.LIMIT, State, Cue.BOOKKEEPING, Noun.KEY, Back)
            if odd or not parts:
                unfit(negation)
            found.append(parts[0] if len(parts) == 1 else AllOf(tuple(parts)))
        return found

    def _name(self, term: Term) -> None:
        found, earlier = self._meaning(term), self._listed_after(term)
        choice = next((choice for choice in self.choices if choice[-1][0] is earlier), None)
        joined = choice and among(self._between(choice[-1][0], term), Join.AND, Join.OR, Join.ALSO)
        alone = choice and not any(
            self.clause.precedes(t, Cue.NAME) or self.clause.follows(t, Cue.NAME)
            for t in (term, choice[-1][0])
            if self.clause.beside(t, Cue.NAME)
        )
        sorts = {sort_of(found), sort_of(choice[-1][1])} if choice else set()
        if joined and len(sorts) > 1 and Sort.PAYING in sorts and not among(joined, Join.OR):
            if sort_of(found) is not Sort.PAYING:
                unfit(*joined)  # "card and bank fees" are not all that was paid by card
        if choice and joined and not alone and sort_of(choice[-1][1]) is not sort_of(found):
            unfit(*joined)
        if choice and (
            sort_of(choice[-1][1]) is sort_of(found)
            or (joined and (sort_of(found) is not Sort.PAYING or among(joined, Join.OR)))
        ):
            self.clause.use(*(joined or ()))
            choice.append((term, found))
        else:
            self.choices.append([(term, found)])

    def _between(self, first: Term, last: Term) -> list[Term]:
        return [term for term in self.clause.later(first) if term in self.clause.earlier(last)]

    def _listed_after(self, term: Term) -> Term | None:
        """The name before this one, if the two are items of one list."""
        earlier = among(self.clause.earlier(term), Cue.NAME)
        between = self._between(earlier[-1], term) if earlier else []
        listed = among(between, Join, Mark.PAUSE) and not among(between, Join.BUT, Join.MINUS)
        return earlier[-1] if listed and between == among(between, *_IN_A_LIST) else None

    def _include(self, including: Term) -> None:
        """ "Including X" adds an account to others, and changes nothing where X is in already."""
        odd = among(including.inner, Cue.PERIOD, Cue.LIMIT, Cue.DAYS, Cue.CURRENCY)
        if odd and self.clause.had(*(term.sense for term in odd)):
            unfit(including)
        for term in among(including.inner, Cue.NAME):
            found = self._meaning(term, left_out=True)
            rivals = [c for c in self.choices if sort_of(c[0][1]) is sort_of(found)]
            if rivals and isinstance(found, Accounts):
                parents = _account_names(rivals[0])
                if not all(any(is_under(n, p) for p in parents) for n in found.names):
                    rivals[0].append((term, found))
            elif rivals or not self._meets_the_rest(found):
                unfit(including)
            self.context.note(f"{term.text} is included")

    def _meets_the_rest(self, found: Filter) -> bool:
        chosen = [any_of([item[1] for item in choice]) for choice in self.choices]
        plain = [f for f in (*chosen, found) if sort_of(f) not in (Sort.PAYING, Sort.OTHER)]
        return not plain or footprint(plain, self.measured.kinds, self.context.linker).postings > 0

    def _drop_parents(self) -> None:
        """In "travel, split into trains and hotels" the parent says no more than its children."""
        for outer in [choice for choice in self.choices if _account_names(choice)]:
            inners = [_account_names(inner) for inner in self.choices if inner is not outer]
            parents = _account_names(outer)
            if any(i and all(any(is_under(n, p) for p in parents) for n in i) for i in inners):
                self.choices.remove(outer)

    def _refuse_clashes(self, left_out: list[Not]) -> None:
        """A posting has one account and one payee, and a list has no item inside another."""
        for sort in (Sort.ACCOUNT, Sort.PAYEE, Sort.PAYING):
            rivals = {c[0][1]: c[0][0] for c in self.choices if sort_of(c[0][1]) is sort}
            if len(rivals) > 1 and not any(isinstance(f, Numbered) for f in rivals):
                unfit(*rivals.values())
        for term, found in (item for choice in self.choices for item in choice):
            if Not(found) in left_out:
                unfit(term)
        for choice in self.choices:
            listed = [(name, item[0]) for item in choice for name in _account_names([item])]
            if nested := [t for n, t in listed for p, u in listed if u is not t and is_under(n, p)]:
                unfit(*nested)

    def _refuse_if_they_never_meet(self, filters: list[Filter]) -> None:
        """Names that never meet in a posting were more likely misread than meant."""
        plain = [f for f in filters if sort_of(f) not in (Sort.PAYING, Sort.OTHER)]
        terms = [choice[0][0] for choice in self.choices]
        loose = [term for term in terms if max(link.fit for link in term.links) <= Fit.PART]
        parts = [term for term in loose if names.account_kinds(term)]
        if any(names.is_vague(t) and t.touches(part) for t in terms for part in parts):
            unfit(*terms)  # two half-fitting words are one name that is missing
        if len(plain) > 1 and (loose or not self.context.claim) and not self.measure.open_items:
            if not footprint(plain, self.measured.kinds, self.context.linker).postings:
                unfit(*terms)

    def _meaning(self, term: Term, left_out: bool = False) -> Filter:
        context, measured = self.context, self.measured
        clause = Clause([*self.clause.terms, term]) if left_out else self.clause
        if term in measured.sources or term == measured.subject:
            return self._end_of_a_movement(term, clause)
        if other_side := self._other_side(term, left_out):
            link = names.resolve(term, other_side, clause, context)
            context.guessed |= term.prep not in (Prep.USING, Prep.WITH)
            context.note(f"{term.text} = in transactions that also post to {link.label}")
            return Alongside(link.filter)
        if measured.accounts and (self.measure.open_items or not self.measure.level):
            return self._of_invoices(term, clause)
        link = names.resolve(term, measured.kinds, clause, context)
        if link.sort == "commodity" and link.label in context.catalog.holdings:
            if set(self.measure.kinds) & set(FLOWS):  # its dividends are paid in money
                link = replace(link, filter=OneOf("holding", (link.label,)))
        self._check_evidence(term, link, left_out)
        return link.filter

    def _end_of_a_movement(self, term: Term, clause: Clause) -> Filter:
        """Money moves between accounts, though a bank or a friend is a payee too."""
        is_the_source = term in self.measured.sources
        kinds: tuple[str, ...] = (*SHEET, "income") if is_the_source else SHEET
        if not is_the_source and clause.had(Verb.REPAID) and self.measure is Measure.DEBITS:
            kinds = ("liabilities",)
        held = [link for link in term.links if link.kind in kinds and link.kind in SHEET]
        if held and (not is_the_source or names.account_kinds(term) <= set(SHEET)):
            clause = Clause(clause.terms)
            clause.swap(term, term := term.linked(held))
        found = names.resolve(term, kinds, clause, self.context).filter
        return Alongside(found, "credit") if is_the_source else found

    def _of_invoices(self, term: Term, clause: Clause) -> Filter:
        """Among receivables, an income account means the invoices that post to it."""
        usable = [k for k in term.links if k.sort != "account" or self._in_book(k.label)]
        if usable and max(k.fit for k in usable) >= min(Fit.PART, max(k.fit for k in term.links)):
            clause = Clause(clause.terms)
            clause.swap(term, term := term.linked(usable))
        link = names.resolve(term, (), clause, self.context)
        if link.kind not in FLOWS:
            return link.filter
        beside = posted_beside(link.filter, self.context.linker)
        if self.measure.open_items and not any(map(self._in_book, beside)):
            reason = f"{link.label} is never invoiced, so the ledger does not say what is owed."
            raise names.OfAnotherKind(reason, 'Ask who has not paid, as in "not in May".')
        return Alongside(link.filter)

    def _in_book(self, account: str) -> bool:
        return any(is_under(account, book) for book in self.measured.accounts)

    def _other_side(self, term: Term, left_out: bool) -> tuple[str, ...]:
        """The kinds of account that a name has if it is the other side of the transaction."""
        kinds = names.account_kinds(term)
        if self.measure is Measure.EARNED and left_out and kinds and kinds <= set(HOLDINGS):
            return HOLDINGS  # dividends, but not those "inside the pension"
        if self.measure.level or self.measure.kinds != ("expenses",):
            return ()
        if kinds & set(HOLDINGS) and term.prep is Prep.USING:
            return HOLDINGS
        a_card = term.says(wordings.CARD) and "=fees" not in self.context.concepts
        if a_card and any(link.kind == "liabilities" for link in term.links):
            return ("liabilities",)  # "card purchases" are not the fees for taking cards
        if any(link.kind == "expenses" and link.fit >= Fit.SYNONYM for link in term.links):
            return ()
        spending = any("expenses" in names.account_kinds(n) for n in self.clause.had(Cue.NAME))
        if kinds == {"income"} and spending and not names.best_links(term, ("expenses",)):
            return ("income",)  # "tax on my salary"
        accounts = self.context.linker.accounts
        if any(accounts.has_role(k.label, AccountRole.LOAN) for k in names.best_links(term)):
            if "=interest" in self.context.concepts and spending:  # "interest on the van loan"
                return HOLDINGS
        wallets = [k for k in names.best_links(term, HOLDINGS) if names.is_wallet(k, self.context)]
        card = any(link.kind == "liabilities" for link in wallets)
        paid = wallets and kinds and (card or not spending or term.prep in _PAID_WITH)
        return HOLDINGS if paid else ()

    def _check_evidence(self, term: Term, link: Link, left_out: bool) -> None:
        """A name that never meets the measure would give a zero that only looks like an answer."""
        kinds = self.measured.kinds
        if link.fit == Fit.MENTION and link.sort != "account" and self.measure.level:
            unfit(term)  # a narration has no balance
        if link.sort == "account":
            closer = [k for k in names.best_links(term) if k.kind and k.fit >= Fit.SYNONYM]
            if link.fit <= Fit.FRAGMENT and closer and link.kind in FLOWS:
                self.context.settle(term.text, [link.label, closer[0].label])
        elif kinds and not left_out:
            if not footprint([link.filter], kinds, self.context.linker).postings:
                raise names.OfAnotherKind(
                    f"{link.label} has no postings under the {' or '.join(kinds)}.",
                    f'To see what it has, ask: "list transactions with {term.text}".',
                )


def _account_names(choice: Choice) -> list[str]:
    if all(isinstance(found, Accounts) for _, found in choice):
        return [n for _, found in choice if isinstance(found, Accounts) for n in found.names]
    return []
