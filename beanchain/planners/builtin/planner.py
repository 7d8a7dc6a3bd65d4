"""The built-in planner: the one reading of a question, or a refusal with what to ask instead."""

from collections.abc import Iterable

from beanchain.chain import Chain, Finish
from beanchain.errors import Declined
from beanchain.language.context import Ambiguous, Choices, Chooser, Context, context_for
from beanchain.language.guesses import guesses, meanings
from beanchain.language.linking.evidence import footprint
from beanchain.language.reader import Reader, Reading
from beanchain.language.refusals import asks_for_help
from beanchain.language.terms import Unread
from beanchain.planners.builtin.examples import examples_of
from beanchain.planners.builtin.offers import offers
from beanchain.planners.querying import QueryPlanner, StepwisePlanner, bench_for, planned
from beanchain.query import tree as q
from beanchain.query.lowering import Steps
from beanchain.query.text import canonical, read_canonical
from beanchain.workspace import Workspace


class BuiltinPlanner(StepwisePlanner):
    """Needs no model. It reads a canonical text as it stands, and any other by its words."""

    name = "builtin"

    def __init__(self, question: str, workspace: Workspace, choose: Chooser | None = None) -> None:
        self.final = False  # no model may overrule its refusal
        self._question, self._workspace, self._choose = question, workspace, choose
        self._others: Iterable[q.Question] = ()  # to offer; worked out only if they are wanted

    def plan(self, chain: Chain) -> Steps[Finish]:
        workspace = self._workspace
        try:
            if workspace.ledger is None:
                reason = "The built-in planner reads ledgers, not plain tables."
                raise Unread(reason, "Name a model with --model.")
            if asked := read_canonical(self._question, workspace.calendar):
                self.final = True
                return (yield from planned(asked, bench_for(workspace, chain)))
            return (yield from self._by_its_words(chain))
        except Ambiguous:
            self.final = True
            raise

    def suggestions(self) -> tuple[str, ...]:
        """After a refusal. It runs them, so the tables of the last chain are gone afterwards."""
        return offers(self._others, self._workspace)

    def _by_its_words(self, chain: Chain) -> Steps[Finish]:
        if asks_for_help(self._question):
            self.final = True
            raise self._help()
        asked, context = self._the_one(self._readings())
        chain.assumptions += context.notes
        bench = bench_for(self._workspace, chain)
        finish = yield from planned(asked, bench)
        if context.guessed and not bench.claim:
            for query in (query for query in bench.empty if _may_be_misread(query, context)):
                self._others = [asked]
                raise Unread(
                    f"No posting fits this reading: {canonical(query, context.calendar)}.",
                    "If you meant that, the answer is zero. If not, use the ledger's own names.",
                )
        return finish

    def _help(self) -> Declined:
        examples, context = list(examples_of(self._workspace)), context_for(self._workspace)
        self._others = (Reader(text, context).readings()[0].question for text in examples)
        lines = ["Ask about this ledger in your own words. For example:", *examples]
        return Declined("\n  ".join(lines), "See its names with: beanchain schema")

    def _readings(self) -> list[Reading]:
        reader = Reader(self._question, context_for(self._workspace))
        chosen: Choices = {}
        while True:
            try:
                return reader.readings(chosen)
            except Ambiguous as ambiguity:
                picked = self._choose(ambiguity.words, ambiguity.options) if self._choose else None
                if picked is None:
                    self._others = meanings(reader, ambiguity)
                    raise
                chosen[ambiguity.key] = picked
            except Unread:
                self._others = guesses(reader)
                raise

    def _the_one(self, readings: list[Reading]) -> Reading:
        """Readings that are equally good must have one answer."""
        if len(readings) == 1:
            return readings[0]
        answers = {self._answer_to(reading.question) for reading in readings}
        self._workspace.chain()  # drops the tables that finding them left behind
        if len(answers) > 1:
            self._others = [reading.question for reading in readings]
            raise Declined("The question can be read in more than one way.", "Say which is meant.")
        return readings[0]

    def _answer_to(self, question: q.Question) -> str:
        answer = self._workspace.run("", QueryPlanner(question, self._workspace)).answer
        return repr(answer and (answer.verdict, answer.rows))


def _may_be_misread(query: q.Query, context: Context) -> bool:
    """A zero needs a reason. A quiet period is one; conditions that never meet are not."""
    filters = query.filters
    if len(filters) > 1 and any(isinstance(f, q.Alongside | q.Among | q.Mentions) for f in filters):
        return True
    plain = [f for f in filters if q.is_plain(f) and not isinstance(f, q.During)]
    if not plain or query.measure.side is None:
        return False
    kinds, linker = query.measure.kinds, context.linker
    return not footprint(plain, kinds, linker, query.measure.side).postings
