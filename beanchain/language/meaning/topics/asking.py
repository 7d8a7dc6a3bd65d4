"""What the readers of topics share."""

from collections.abc import Callable

from msgspec.structs import replace

from beanchain.errors import Declined
from beanchain.language.context import Context
from beanchain.language.meaning.claims import is_claim
from beanchain.language.meaning.names import account_kinds, best_links
from beanchain.language.meaning.queries import read_query
from beanchain.language.senses import Ask, Cue, Noun, Role, Verb
from beanchain.language.terms import Clause, Kind, Term, unfit
from beanchain.query import tree as q
from beanchain.query.measures import Measure


class Asking:
    """A question with a topic. A term that is dropped has found its meaning in the topic."""

    def __init__(self, terms: list[Term], cue: Term, context: Context) -> None:
        self.clause, self.cue, self.context = Clause(terms), cue, context
        self.yes_or_no = is_claim(self.clause)
        self.drop(Cue.CLAIM, Cue.INVERTED)
        self.topics(cue.value)

    def drop(self, *kinds: Kind) -> list[Term]:
        return self.drop_terms(self.clause.had(*kinds))

    def drop_terms(self, terms: list[Term]) -> list[Term]:
        for term in terms:
            self.clause.remove(term)
        return terms

    def topics(self, *values: str) -> list[Term]:
        """Drops and returns these topics."""
        return self.drop_terms([t for t in self.clause.had(Cue.TOPIC) if t.value in values])

    def bounds(self, operator: str) -> list[Term]:
        """Drops and returns the words such as "over" that have no number."""
        return self.drop_terms([t for t in self.clause.had(Cue.BOUND) if t.value == operator])

    def query(self, measure: Measure | None = None) -> q.Query:
        """The rest as a query; with no measure, of the one that its words give, else spending."""
        if not self.clause.playing(Role.WHICH):  # the topic is what "which" asks for
            self.drop(Ask.WHICH)
        terms = list(self.clause)
        if measure is None:
            earning = any(account_kinds(name) == {"income"} for name in self.clause.had(Cue.NAME))
            said = earning or self.clause.had(Verb)
            return read_query(
                terms if said else [*terms, self.cue.meaning(Verb.SPENT)], self.context
            )
        if verbs := self.clause.had(Verb):
            unfit(*verbs)
        return read_query([*terms, self.cue.meaning(Cue.MEASURE, measure.value)], self.context)

    def plain(self, measure: Measure | None = None, *allowed: str) -> q.Query:
        """A query that has nothing but its filters, its period and the fields that are allowed."""
        query = self.query(measure)
        kept = {name: getattr(query, name) for name in ("filters", "period", *allowed)}
        if query != q.Query(query.measure, **kept):
            unfit(self.cue)
        return query

    def with_period(self, query: q.Query, usual: str) -> q.Query:
        if query.period or self.clause.had(Cue.EVER):
            return query
        self.context.note(f"no period was given, so it is {usual}")
        return replace(query, period=usual)

    def currency(self, query: q.Query) -> str:
        if currency := query.currency or self.context.catalog.home_currency:
            return currency
        raise Declined("This ledger has no main currency.", 'Name one, as in "in USD".')

    @property
    def names_investments(self) -> bool:
        links = (link for name in self.clause.had(Cue.NAME) for link in best_links(name))
        held = any(link.sort == "commodity" or link.kind == "assets" for link in links)
        return held or bool(self.clause.had(Noun.HOLDING, Cue.UNITS))

    def rows(self, figure: q.Figure) -> q.Question:
        """A list; or whether there is any, if that is what was asked."""
        return q.Verdict(figure, "any") if self.yes_or_no else figure

    def figure(self, figure: q.Figure) -> q.Figure:
        return unfit(self.cue) if self.yes_or_no else figure


TopicReader = Callable[[Asking], q.Question]
