"""Whether a query's names are those that the built-in planner's linking gives for the words."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from beanchain.books import Role
from beanchain.books.naming import is_under
from beanchain.books.roles import SALES_TAX
from beanchain.language.context import Ambiguous, Context
from beanchain.language.linking.link import Link
from beanchain.language.meaning.names import HOLDINGS, best_links, resolve
from beanchain.language.senses import Cue, Hint, Prep, Verb
from beanchain.language.terms import Clause, Term, Unfit
from beanchain.planners.model.queries.parts import Part, single_names
from beanchain.planners.model.queries.phrases import Phrase, Phrases
from beanchain.query import tree as q
from beanchain.query.measures import Measure

_NAMES = ("name", "label", "text")
_JOINS = ("join.and", "join.or", "comma")
_BEFORE_A_NAME = ("the", "a", "their", "all")
_KEPT_IN = {
    Role.RECEIVABLE: ("row.invoice", "verb.invoiced"),
    Role.PAYABLE: ("row.bill", "verb.billed_us"),
}


class Names:
    def __init__(self, phrases: Phrases, parts: Sequence[Part], context: Context) -> None:
        self._phrases, self._context = phrases, context
        self._parts = [part for part in parts if part.sort == "name"]
        self._queries = {part.place.query for part in parts if part.place.query}
        self._terms = [t for p in phrases for meaning in p.meanings[:1] for t in meaning.terms]
        self.ambiguity: Ambiguous | None = None  # the model chose where only the user may

    def met_by(self, phrase: Phrase, term: Term) -> list[Part] | None:
        """The parts that stand for the name. None if the query does not have all that it means."""
        if term.is_a(Cue.TEXT):
            return self._placed(phrase, [q.Mentions(term.text.lower())]) or None
        if isinstance(term.filter, q.Around):
            return [part for part in self._parts if part.name == term.filter.day] or None
        for kinds in dict.fromkeys(_kinds_read(part) for part in self._parts):
            for link in self._links(phrase, term, kinds):
                if found := self._placed(phrase, self._spellings(link)):
                    if not link.exact:
                        remark = f" ({link.remark})" if link.remark else ""
                        self._context.note(f"{term.text} = {link.label}{remark}")
                    return found
        taxes = [query for query in self._queries if Role.SALES_TAX in query.measure.roles]
        if taxes and term.concepts & SALES_TAX:
            return []
        roots = [link.kind for link in term.links if link.kind and ":" not in link.label]
        implied = any(query.measure.kinds == (kind,) for query in self._queries for kind in roots)
        if implied and not self._follows(phrase, "not"):
            return []
        return [] if self._follows(phrase, "including") or self._only_qualifies(term) else None

    def _only_qualifies(self, term: Term) -> bool:
        """In "the bank's savings", the account that "savings" names lies in the bank's."""
        if len(self._queries) > 1 or self._phrases.having("join"):
            return False
        wider = [link.label for link in best_links(term) if link.sort == "account"]
        own = [p.name for p in self._parts if not (p.place.negated or p.place.alongside)]
        inner = [name for found in own if isinstance(found, q.Accounts) for name in found.names]
        return bool(inner) and all(
            any(name != outer and is_under(name, outer) for outer in wider) for name in inner
        )

    def is_invoicing(self, part: Part) -> bool:
        """Whether it is the account that the question's invoices or bills are kept in."""
        for role, words in _KEPT_IN.items():
            kept = self._context.catalog.books.having(role)
            names = [q.OfRole((role,)), *(q.Accounts((name,)) for name in kept if len(kept) == 1)]
            if part.name in names and not part.place.negated and self._phrases.having(*words):
                return True
        return False

    def is_implied(self, part: Part) -> bool:
        """ "In Expenses" adds nothing to net expenses."""
        query, roots = part.place.query, self._context.catalog.roots
        if self.is_invoicing(part):
            return True
        if self._phrases.having("noun.trip") and part.name in self._all_trips():
            return not part.place.negated
        if part.name == q.OfKind(("expenses",)) and any(map(_is_of_spending, self._terms)):
            return not part.place.negated  # "how many purchases"
        if query and part.name == q.OfKind(("assets",)) and self.counts_units(query):
            return not part.place.negated
        if not query or part.place.negated or part.place.alongside or len(query.measure.kinds) != 1:
            return False
        [kind] = query.measure.kinds
        return part.name in (q.OfKind((kind,)), q.Accounts((roots[kind],)))

    def _all_trips(self) -> list[q.Filter]:
        """The trips' tags, if the query has every one."""
        trips = single_names(q.OneOf("tags", self._context.linker.trips()))
        return trips if set(trips) <= {part.name for part in self._parts} else []

    def counts_units(self, query: q.Query) -> bool:
        """Whether it is the balance of something that is not money, such as shares."""
        held = [p.name for p in self._parts if p.place.query == query and not p.place.negated]
        codes = [n.values[0] for n in held if isinstance(n, q.OneOf) and n.field == "currency"]
        is_money = self._context.linker.is_money
        return query.measure is Measure.BALANCE and not all(map(is_money, codes))

    def kind_of(self, part: Part) -> str:
        """Of an account; else nothing."""
        if isinstance(part.name, q.OfKind):
            return part.name.kinds[0]
        name = part.name.names[0] if isinstance(part.name, q.Accounts) else ""
        return next(
            (k for k, root in self._context.catalog.roots.items() if is_under(name, root)), ""
        )

    def _links(self, phrase: Phrase, term: Term, kinds: tuple[str, ...]) -> Iterator[Link]:
        placed = replace(term, prep=self._preposition(phrase))
        terms = [other for other in self._terms if other.start != term.start]
        clause = Clause(sorted([*terms, placed], key=lambda each: each.start))
        for tried in [kinds] if kinds else [HOLDINGS, ()]:
            try:
                yield resolve(placed, tried, clause, self._context.fresh())
            except Unfit:
                continue
            except Ambiguous as ambiguity:
                meant = {name for link in term.links for name in single_names(link.filter)}
                if any(part.name in meant for part in self._parts):
                    self.ambiguity = self.ambiguity or ambiguity
                return

    def _spellings(self, link: Link) -> list[q.Filter]:
        """The link's names, or the root or role in the query that selects the same accounts."""
        own = single_names(link.filter)
        for part in self._parts:
            if isinstance(part.name, q.OfKind):
                same = [self._context.catalog.roots[part.name.kinds[0]]]
            elif isinstance(part.name, q.OfRole):
                same = list(self._context.catalog.books.having(*part.name.roles))
            else:
                continue
            if isinstance(link.filter, q.Accounts):
                if self._under(same) == self._under(link.filter.names):
                    return [part.name]
        return own

    def _under(self, names: Sequence[str]) -> set[str]:
        used = (account.name for account in self._context.catalog.accounts if account.postings)
        return {account for account in used if any(is_under(account, name) for name in names)}

    def _placed(self, phrase: Phrase, names: Sequence[q.Filter]) -> list[Part]:
        found = [part for part in self._parts if part.name in names and self._stands(part, phrase)]
        return found if {part.name for part in found} == set(names) else []

    def _stands(self, part: Part, phrase: Phrase) -> bool:
        """Whether it is left out just where the words have it so, and may stand as it does."""
        leaving = ("only", "join.minus", "join.but")
        doubtful = any(p.negates or p.can_be(*leaving) for p in self._clause_to(phrase))
        doubtful = doubtful or bool(self._phrases.having("back.elsewhere", "back.rest"))
        if part.place.negated and not (doubtful or self.is_left_out(phrase)):
            return False
        return self.may_stand(part, phrase)

    def may_stand(self, part: Part, phrase: Phrase) -> bool:
        """Unless the words leave it out, or have it on the other side of the transaction."""
        place, kind = part.place, self.kind_of(part)
        if self.is_left_out(phrase) and not place.negated:
            return False
        if self._follows(phrase, "including") and len(self._parts) == 1:
            return False
        measure = place.query.measure if place.query else None
        if place.alongside and not place.negated and measure and measure.kinds == (kind,):
            return False  # it would count whatever else was bought at the same time
        if kind not in HOLDINGS or not measure or measure.level or measure.valuation:
            return True
        if (prep := self._preposition(phrase)) in (Prep.FROM, Prep.OUT_OF, Prep.USING):
            return place.alongside != "debit" if place.alongside else measure.side != "debit"
        if prep in (Prep.TO, Prep.INTO):
            return place.alongside != "credit" if place.alongside else measure.side != "credit"
        return True

    def _clause_to(self, phrase: Phrase) -> Iterator[Phrase]:
        for earlier in self._phrases.before(phrase):
            if earlier.ends_a_clause and not earlier.can_be("comma"):
                return
            yield earlier

    def _follows(self, phrase: Phrase, *categories: str) -> bool:
        """Whether it is the first name after such a word, or in a list that begins there."""
        joined, adjacent = False, True
        for earlier in self._clause_to(phrase):
            if earlier.category in categories:
                return True
            if earlier.category in _NAMES:
                if not joined:
                    return False
                joined = False
            elif earlier.can_be(*_JOINS):
                joined = adjacent
            elif not earlier.can_be(*_BEFORE_A_NAME):
                if joined or earlier.category == "period":
                    return False
                adjacent = earlier.can_be("prep")
        return False

    def is_left_out(self, phrase: Phrase) -> bool:
        """As in "without rent" and "rent excluded"."""
        after = next(self._phrases.after(phrase), None)
        excluded = after is not None and after.category == "left_out"
        return excluded or self._follows(phrase, "not", "without", "non", "plain_not")

    def _preposition(self, phrase: Phrase) -> Prep | None:
        before = (p for p in self._phrases.before(phrase) if not p.can_be(*_BEFORE_A_NAME))
        terms = nearest.terms if (nearest := next(before, None)) else []
        return next((term.sense for term in terms if isinstance(term.sense, Prep)), None)


def _is_of_spending(term: Term) -> bool:
    return term.is_a(Verb.SPENT) or Hint.RECEIPT in term.hints


def _kinds_read(part: Part) -> tuple[str, ...]:
    query = part.place.query
    if not query or part.place.alongside or query.measure is Measure.ACTIVITY:
        return ()
    return query.measure.kinds
