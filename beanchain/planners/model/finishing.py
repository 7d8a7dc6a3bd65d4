"""From a model's wish to end, to a checked answer."""

from beanchain.chain import Claim, Finish
from beanchain.chain.answer import holds
from beanchain.chain.number_text import shown_rows
from beanchain.errors import Declined, Problem
from beanchain.models import Unusable
from beanchain.ops import AddColumn, Bql, SelectRow
from beanchain.planners.model import ending, facts, wording
from beanchain.planners.model.drafts import arguments_of, as_json
from beanchain.planners.model.moves import Answer, Choice, Verdict
from beanchain.planners.model.review import Review, contributing
from beanchain.planners.model.session import Session
from beanchain.planners.model.setbacks import rejection
from beanchain.store import Cell
from beanchain.store.expressions import Name, parse, walk

_WORDING_TRIES = 2
_MOST_ROWS_WORDED = 200


class Finisher:
    def __init__(self, session: Session) -> None:
        self._session, self._chain = session, session.chain
        self._reminded: set[str] = set()
        self.cited: tuple[Cell, ...] = ()  # the cells that the wording names

    def finish(self, choice: Choice) -> Finish | None:
        """None when the model has been sent back."""
        claim = None
        if choice.next == "verdict" and not (claim := self._claim(choice)):
            return None
        review = Review(self._chain, claim, self._session.privacy.private)
        if not self._passes(review, choice):
            return None
        self._caution(review)
        reading = ending.reading(self._chain, claim)
        for rounding in ending.roundings(self._chain):
            self._chain.apply(rounding)
        return Finish(reading, None if claim else self._words(choice), claim)

    def _claim(self, choice: Choice) -> Claim | None:
        session, chain = self._session, self._chain
        written = session.move(Verdict, choice)
        claim = Claim(written.rows, session.privacy.filled(written).where)
        try:
            holds(claim, chain.latest, chain.scope)
        except Problem as problem:
            chain.reject(None, problem)
            told = session.privacy.told(problem, SelectRow(written.where or ""), chain)
            session.send_back(f"verdict {as_json(arguments_of(written))}", problem, told)
            return None
        if claim.where and not any(
            isinstance(node, Name) for node in walk(parse(claim.where, chain.scope))
        ):
            raise Unusable("The verdict tests no column.", "Let the table decide it.")
        return claim

    def _passes(self, review: Review, choice: Choice) -> bool:
        """Words that no step uses are sent back once. If the model insists, the user is told."""
        session = self._session
        unused = review.unused(session.mentions)
        if fresh := [mention for mention in unused if mention.words not in self._reminded]:
            self._reminded |= {mention.words for mention in fresh}
            words = ", ".join(f'"{mention.words}"' for mention in fresh)
            problem = Problem(f"No step uses the question's {words}.", "Add a step, or go back.")
            self._chain.reject(None, problem)
            catalog = session.workspace.catalog
            how = "; ".join(facts.reading(mention, catalog, session.privacy) for mention in fresh)
            told = f"{problem} {how}. End again only if those words truly need no step."
            session.send_back(f"{choice.next} without {words}", problem, told, lasting=True)
            return False
        for mention in unused:
            if mention.period and not review.narrows_dates:
                reason = f'The model left out the period "{mention.words}", though it was told.'
                raise Declined(reason, "Reword the question, or name a stronger model.")
        if unused and session.workspace.ledger and not session.workspace.settings.one_step:
            reason = f'The model left out "{unused[0].words}", though it was told.'
            raise Declined(reason, "Reword the question, or name a stronger model.")
        self._chain.warnings += (
            f'No step uses "{mention.words}" from the question: check the steps.'
            for mention in unused
        )
        return True

    def _caution(self, review: Review) -> None:
        chain, workspace = self._chain, self._session.workspace
        if numbers := review.supplied_numbers(self._session.question):
            listed = ", ".join(map(str, numbers[:5]))
            chain.warnings.append(f"A step uses {listed}, which the model supplied itself.")
        last = workspace.catalog.last_date
        if last and last > workspace.today and not review.looks_at_dates:
            chain.warnings.append(f"No step leaves out entries dated after {workspace.today}.")
        for operation in (step.operation for step in contributing(chain)):
            if isinstance(operation, AddColumn) and operation.labels:
                note = f'"{operation.name}" is model-labelled: it is not a fact of the data'
                chain.assumptions.append(note)
            if isinstance(operation, Bql) and operation.query:
                chain.warnings.append("The model wrote a BQL query, inside which no guard sees.")

    def _words(self, choice: Choice) -> str | None:
        """None leaves the wording to the table: the model cannot see it, or keeps inventing."""
        session, table = self._session, self._chain.latest
        if session.privacy.private or not 0 < table.row_count <= _MOST_ROWS_WORDED:
            return None
        rows = shown_rows(table, self._chain.scope)
        phrases = [mention.words for mention in session.mentions if not mention.words.isdigit()]
        phrases += wording.conditions_in(session.question)
        phrases += self._years()
        remarks: list[str] = []
        for _ in range(min(_WORDING_TRIES, session.calls.left + session.has_arguments)):
            session.look(*remarks)
            try:
                worded = wording.fill(session.move(Answer, choice).text, table, rows, phrases)
            except Unusable as problem:
                self._chain.reject(None, problem)
                remarks = [rejection(session.calls.last_reply, str(problem))]
            else:
                self.cited = worded.cells
                return worded.text if worded.cells else None
        return None

    def _years(self) -> list[str]:
        """Those that the question gives, or means: "last year" may be worded as "2024"."""
        periods = [mention.period for mention in self._session.mentions if mention.period]
        meant = [p.start.year for p in periods if p.start and p.end and p.start.year == p.end.year]
        return [*wording.years_in(self._session.question), *map(str, meant)]
