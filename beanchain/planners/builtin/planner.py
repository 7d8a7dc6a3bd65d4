"""The built-in planner: text to terms, terms to a query, and the query to operations."""

from collections.abc import Iterator, Sequence

from beanchain.chain import Chain, Finish
from beanchain.errors import Declined, Problem
from beanchain.language.linking.evidence import footprint
from beanchain.language.linking.linker import Linker
from beanchain.planners.builtin.reading import Context, read_question
from beanchain.planners.builtin.reading.context import Ambiguous, Chooser
from beanchain.planners.builtin.scanning import scan
from beanchain.planners.builtin.terms import Unread
from beanchain.planners.querying import QueryPlanner, StepwisePlanner, bench_for, planned
from beanchain.query import tree as q
from beanchain.query.check import check
from beanchain.query.lowering import Steps
from beanchain.query.text import canonical, read_canonical
from beanchain.workspace import Workspace

_MOST_SUGGESTIONS = 3
_MOST_TRIED = 6


def context_for(workspace: Workspace, choose: Chooser | None = None) -> Context:
    linker = Linker(workspace.catalog, workspace.database, workspace.settings.aliases)
    return Context(linker, workspace.calendar, list(workspace.tables), choose)


def understand(question: str, context: Context) -> q.Question:
    return read_question(scan(question, context.linker, context.calendar, context.notes), context)


class BuiltinPlanner(StepwisePlanner):
    """Needs no model. It reads a canonical text as it stands, and any other by its words."""

    name = "builtin"

    def __init__(self, question: str, workspace: Workspace, choose: Chooser | None = None) -> None:
        self.unread = False  # it declined because of the wording, and not because of the ledger
        self._question, self._workspace, self._choose = question, workspace, choose
        self._ambiguity: Ambiguous | None = None

    def plan(self, chain: Chain) -> Steps[Finish]:
        workspace = self._workspace
        try:
            if workspace.ledger is None:
                reason = "The built-in planner reads ledgers, not plain tables."
                raise Unread(reason, "Name a model with --model.")
            if asked := read_canonical(self._question, workspace.calendar):
                return (yield from planned(asked, bench_for(workspace, chain)))
            return (yield from self._by_its_words(chain))
        except Unread:
            self.unread = True
            raise
        except Ambiguous as ambiguity:
            self._ambiguity = ambiguity
            raise

    def _by_its_words(self, chain: Chain) -> Steps[Finish]:
        context = context_for(self._workspace, self._choose)
        context.notes = chain.assumptions
        asked = understand(self._question, context)
        try:
            check(asked, self._workspace)
        except Declined as senseless:  # the fault is the reading's, so a model may do better
            raise Unread(senseless.reason, senseless.hint) from None
        bench = bench_for(self._workspace, chain)
        finish = yield from planned(asked, bench)
        if context.guessed and not bench.claim:
            for query in (query for query in bench.empty if _may_be_misread(query, context)):
                raise Unread(
                    f"No posting fits this reading: {canonical(query, context.calendar)}.",
                    "If you meant that, the answer is zero. If not, use the ledger's own names.",
                )
        return finish

    def recover(self, problem: Problem) -> None:
        self.unread = True
        super().recover(problem)

    def suggestions(self) -> tuple[str, ...]:
        """After an ambiguous name: the question in each meaning that has an answer.

        It runs them, so the tables of the last chain are gone afterwards.
        """
        found: dict[str, None] = {}
        for asked in self._other_readings():
            trail = self._workspace.run("", QueryPlanner(asked, self._workspace))
            found |= {trail.reading: None} if trail.answer else {}
            if len(found) == _MOST_SUGGESTIONS:
                break
        return tuple(found)

    def _other_readings(self) -> Iterator[q.Question]:
        if (ambiguity := self._ambiguity) is None:
            return
        context = context_for(self._workspace)
        for index in range(min(len(ambiguity.options), _MOST_TRIED)):
            context.chosen = {(ambiguity.words, *ambiguity.options): index}
            try:
                yield understand(self._question, context)
            except Declined:
                continue


def _may_be_misread(query: q.Query, context: Context) -> bool:
    """A zero needs a reason. A quiet period is one; conditions that never meet are not."""
    filters: Sequence[q.Filter] = query.filters
    if len(filters) > 1 and any(isinstance(f, q.Alongside | q.Among | q.Mentions) for f in filters):
        return True
    plain = [f for f in filters if q.is_plain(f) and not isinstance(f, q.During)]
    if not plain or query.measure.side is None:
        return False
    kinds, linker = query.measure.kinds, context.linker
    return not footprint(plain, kinds, linker, query.measure.side).postings
