"""The exchange for a whole query: ask, check, run, and send back what does not fit."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from beanchain.chain import Chain, Finish
from beanchain.chain.answer import make_answer
from beanchain.errors import Declined, Problem
from beanchain.language.context import Context, context_for
from beanchain.language.linking.evidence import footprint
from beanchain.language.reader import Reader
from beanchain.models import Request, Unusable
from beanchain.planners.model import schemas, views
from beanchain.planners.model.calls import Calls
from beanchain.planners.model.privacy import Privacy
from beanchain.planners.model.queries import prompt, translation
from beanchain.planners.model.queries.fit import Fit, fit
from beanchain.planners.model.queries.phrases import Phrases
from beanchain.planners.model.queries.reply import SMALL_TALK, Proposal, read_query
from beanchain.planners.model.setbacks import refusal
from beanchain.planners.querying import QueryPlanner, bench_for, planned
from beanchain.query import tree as q
from beanchain.query.check import check
from beanchain.query.lowering import Bench, Steps
from beanchain.workspace import Workspace

MOST_SENT_BACK, _MOST_LOOKS = 2, 2
_MOST_FAULTS = 4
_MEND = "Mend the query, or decline if none can say that."
_MEND_OR_CITE = (
    "If the query is right, cite those words with the part that they stand for, a few at a time: "
    "a noun with the name that it describes. If you did, and they do not mean here what they "
    'usually do, send the same reply with the move "confirm". Else mend it, or decline.'
)
_CONFIRMED = "The model stood by a reading that the vocabulary disputes. Check the first line."
_HINT = "Reword the question, or see the names with: beanchain schema"
_PRIVATE_ERROR = "The query does not suit this ledger. The reason may quote it, and is private."


class NeedsSteps(Exception):
    """The model says that no query can say it."""

    def __init__(self, english: str) -> None:
        self.english = english  # its translation of the question, if that needs one


class Asking:
    def __init__(
        self,
        question: str,
        workspace: Workspace,
        calls: Calls,
        privacy: Privacy,
        readings: Sequence[str],
    ) -> None:
        self._question, self._workspace = question, workspace
        self._calls, self._privacy = calls, privacy
        self._context = context_for(workspace)
        self._request = Request(
            prompt.start(self._context, privacy),
            prompt.tail(question, readings, self._context, privacy),
            "query",
            schemas.schema_of(Proposal),
        )
        self._first: Proposal | None = None
        self._disputed: set[q.Question] = set()  # the queries that were sent back for their words
        self._looks = 0
        self._told = ""  # what the model is told of the latest problem, if that is not all of it
        self.guess: q.Question | None = None  # its last sound query, to offer after a refusal

    def finish(self, chain: Chain) -> Finish:
        """Runs the query's steps on the chain. Raises `NeedsSteps` or `Declined`."""
        replies: list[str] = []
        while True:
            self._told = ""
            try:
                return self._try(chain, may_step=not replies)
            except Unusable as problem:
                chain.reject(None, problem)
                reply = views.cut(self._calls.last_reply, 2000) or "{}"
                if reply in replies or len(replies) == MOST_SENT_BACK or not self._calls.left:
                    reason = f"The model gave no query that fits the question. {problem.reason}"
                    raise Declined(reason, _HINT) from None
                replies.append(reply)
                told = views.cut(self._told or str(problem), 900)
                self._request = self._request.followed_by(reply, f"Rejected. {told}")

    def _try(self, chain: Chain, may_step: bool) -> Finish:
        while (proposal := schemas.read(Proposal, self._calls.ask(self._request))).move == "look":
            reply = views.cut(self._calls.last_reply, 2000)
            self._request = self._request.followed_by(reply, self._look(proposal.query, chain))
        self._first = self._first or proposal
        if proposal.move == "decline":
            self.guess = None
            raise refusal(proposal.say, self._question)
        context = self._context.fresh()
        phrases, english = self._in_english(proposal, context)
        if proposal.move == "steps":
            if not may_step:  # or a query that failed its check could come back as steps
                raise Declined("The model gave no query that fits the question.", _HINT)
            chain.assumptions += context.notes
            raise NeedsSteps(english)
        question = self.guess = self._checked(proposal.query)
        # Words that were sent back cannot then be waved away.
        cites = [
            c for c in proposal.cites if c.part.lower() != SMALL_TALK or c in self._first.cites
        ]
        confirmed = proposal.move == "confirm" and question in self._disputed
        show = partial(prompt.shown_name, privacy=self._privacy)
        found = self._read_alike(question, phrases.text, context) or fit(
            question, cites, phrases, context, show, confirmed
        )
        if found.faults:
            self._disputed.add(question)
            reason = " ".join(found.faults[:_MOST_FAULTS])
            names = prompt.found_in(phrases, self._privacy) if english else []
            self._told = " ".join([reason, *names, _MEND_OR_CITE])
            raise Unusable(reason, _MEND)
        finish = self._run(question, chain)
        chain.assumptions += context.notes
        chain.warnings += [*found.vouched, *([_CONFIRMED] if confirmed else [])]
        if not english:
            return finish
        answer = make_answer(chain.latest, finish, chain.scope)
        said = f"{self._question} {english}"
        return replace(finish, text=translation.worded(proposal.say, answer, said))

    def _look(self, text: str, chain: Chain) -> str:
        """A query's rows, for the model alone. They are no answer, and leave no step behind."""
        self._looks += 1
        if self._privacy.private or self._looks > _MOST_LOOKS:
            raise Unusable(
                "The model asked to see rows that it may not.", "Give a query, or decline."
            )
        undo = _undoing(chain)
        try:
            self._steps(QueryPlanner(self._checked(text), self._workspace), chain)
            room = views.room_in(self._workspace.settings.context_tokens) // 2
            rows = views.contents(chain.latest, chain.scope, self._question, room)
        finally:
            undo()
        return "\n".join(["Its rows:", *(rows or ["none"]), "Now give the query, or decline."])

    def _read_alike(self, question: q.Question, text: str, context: Context) -> Fit | None:
        """A query needs no citations if the built-in planner reads the words as just that."""
        try:
            [reading] = Reader(text, context.fresh()).readings()
            if check(reading.question, self._workspace) != question:
                return None
        except (Declined, ValueError):  # it has no reading, or several
            return None
        context.notes += reading.context.notes
        return Fit()

    def _in_english(self, proposal: Proposal, context: Context) -> tuple[Phrases, str]:
        """The phrases to check against, and the translation if they are its phrases."""
        english = views.cut(proposal.english, 2 * len(self._question) + 200)
        original = Phrases(self._question, self._context.fresh())
        # An English question is never reworded, since that could lose its hard words.
        if not english or english == self._question or original.is_english:
            return Phrases(self._question, context), ""
        context.note(f'The model translated the question as: "{english}"')
        try:
            phrases = Phrases(english, context)
        except Declined as unknown:
            raise self._about_the_ledger(unknown) from None
        if faults := list(translation.lost(original, phrases)):
            raise Unusable(" ".join(faults), "Translate all of the question.")
        return phrases, english

    def _checked(self, text: str) -> q.Question:
        try:
            question = read_query(self._privacy.unmasked(text), self._context.calendar)
            return check(question, self._workspace)
        except Declined as senseless:
            raise self._about_the_ledger(senseless) from None

    def _run(self, question: q.Question, chain: Chain) -> Finish:
        """A run that fails, or that finds nothing for no good reason, leaves no trace but that."""
        planner, undo = _Watched(question, self._workspace), _undoing(chain)
        try:
            finish = self._steps(planner, chain)
            if not planner.bench.claim and any(map(self._never_meets, planner.bench.empty)):
                raise Unusable("No posting fits that query.", _MEND)
        except Unusable:
            undo()
            raise
        return finish

    def _steps(self, planner: QueryPlanner, chain: Chain) -> Finish:
        try:
            while not isinstance(move := planner.next_move(chain), Finish):
                chain.apply(move)
        except Problem as problem:
            raise self._about_the_ledger(problem) from None
        return move

    def _never_meets(self, query: q.Query) -> bool:
        """A zero needs a reason. A quiet period is one; conditions that never meet are not."""
        filters = query.filters
        if len(filters) > 1 and any(isinstance(f, q.Alongside | q.Among) for f in filters):
            return True
        plain = [f for f in filters if q.is_plain(f) and not isinstance(f, q.During)]
        if not plain or (len(plain) == 1 and isinstance(plain[0], q.Accounts)):
            return False
        measure = query.measure
        return not footprint(plain, measure.kinds, self._context.linker, measure.side).postings

    def _about_the_ledger(self, problem: Problem) -> Unusable:
        if self._privacy.private:
            self._told = _PRIVATE_ERROR
        return Unusable(problem.reason, problem.hint)


def _undoing(chain: Chain) -> Callable[[], None]:
    """A function that takes back all the steps, and the notes that are made from now on."""
    assumptions, warnings = list(chain.assumptions), list(chain.warnings)

    def undo() -> None:
        while chain.steps:
            chain.undo()
        chain.assumptions[:], chain.warnings[:] = assumptions, warnings
        chain.rejections[:] = [replace(each, after=0) for each in chain.rejections]

    return undo


class _Watched(QueryPlanner):
    """Keeps the bench, which knows the queries that selected nothing."""

    bench: Bench

    def plan(self, chain: Chain) -> Steps[Finish]:
        self.bench = bench_for(self._workspace, chain)
        return planned(self._question, self.bench)
