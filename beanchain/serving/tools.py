"""The tools. A class's fields are its arguments, and its docstring is what the assistant reads."""

import json
from dataclasses import replace
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from beanchain import limits, saved_chains
from beanchain.audit import explained, fingerprinted
from beanchain.chain import Finish, Trail
from beanchain.errors import Misuse, Problem
from beanchain.ops import Bql
from beanchain.ops.reading import converted, read_operation
from beanchain.overview import overview_of
from beanchain.planners.querying import QueryPlanner
from beanchain.planners.replay import Replay
from beanchain.query.tree import Question
from beanchain.render import View
from beanchain.render.as_json import VERSION, document
from beanchain.render.overview import render_overview
from beanchain.serving.bounds import Json, Pager, bounded, page
from beanchain.serving.names import Kind, find_names
from beanchain.serving.session import Session
from beanchain.workspace import Workspace

ResultId = Annotated[str, Meta(description="The `result_id` of an earlier result.")]
Section = Literal["accounts", "merchants", "payees", "tags", "currencies", "metadata"]
_UNGUARDED = "A step is a BQL query, inside which no guard sees."


class Tool(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    limit: Annotated[int, Meta(ge=1, le=1000, description="The most rows to return.")] = 200
    offset: Annotated[int, Meta(ge=0, description="How many rows to pass over first.")] = 0

    def run(self, session: Session) -> Pager:
        raise NotImplementedError

    def _answered(self, session: Session, workspace: Workspace, trail: Trail) -> Pager:
        """The JSON result of the command line, with a `result_id` if there is an answer."""
        whole = document(fingerprinted(workspace, trail))
        whole["result_id"] = session.keep(trail) if trail.answer else None
        tables = [key for key in ("answer", *(e.name for e in trail.exhibits)) if whole[key]]

        def paged(limit: int) -> tuple[Json, list[str]]:
            shown, cut = dict(whole), []
            for key in tables:
                rows, said = page(key, whole[key]["rows"], self.offset, limit)
                shown[key] = whole[key] | {"rows": rows, "row_count": len(whole[key]["rows"])}
                cut += said
            return shown | ({"record": None} if cut else {}), cut  # a part cannot be verified

        return paged


class Ask(Tool, frozen=True):
    """Answer a question about the ledger in plain English, such as "top 5 payees last year".
    Each question stands alone. `reading` says how it was understood: change a word of it and ask
    that, to follow up. A question that would need a guess is declined, with a reason and
    `suggestions` that can be asked as they are. Decimals are exact, and come as strings."""

    question: str

    def run(self, session: Session) -> Pager:
        workspace = session.refreshed()
        return self._answered(session, workspace, session.ask(workspace, self.question))


class DescribeBooks(Tool, frozen=True):
    """What there is to ask about: today's date, the ledger's dates, its accounts with their roles,
    merchants, tags, currencies and metadata, and the columns of its tables."""

    section: Annotated[Section, Meta(description="Only this list.")] | None = None

    def run(self, session: Session) -> Pager:
        workspace = session.refreshed()
        overview = overview_of(workspace)
        whole: Json = json.loads(render_overview(overview, "json", View()))
        lists = {names.name: whole.pop(names.name) for names in overview.lists}
        whole |= {"today": workspace.today, "main_currency": workspace.catalog.home_currency}
        if self.section:
            whole, lists = {"version": VERSION}, {self.section: lists.get(self.section, [])}
        else:  # the merchants stand for the payees, and a query leaves bookkeeping out itself
            lists = {key: lists[key] for key in lists if key not in ("payees", "bookkeeping")}
        for merchant in lists.get("merchants", ()):  # there can be one for each transaction
            merchant["spellings"] = len(merchant["spellings"])

        def paged(limit: int) -> tuple[Json, list[str]]:
            shown, cut = dict(whole), []
            for key, rows in lists.items():
                shown[key], said = page(key, rows, self.offset, limit, f'section "{key}" and ')
                cut += said
            return shown, cut

        return paged


class FindNames(Tool, frozen=True):
    """Find the accounts, payees, tags, links, currencies and metadata that a word or name may
    mean, closest first. Each comes with a `filter` for `run_query`. If several fit and would give
    different figures, ask the user which is meant."""

    words: Annotated[str, Meta(min_length=1, max_length=200, description='Such as "groceries".')]
    kind: Kind | None = None

    def run(self, session: Session) -> Pager:
        found = find_names(_with_a_ledger(session), self.words, self.kind)
        hint = {} if found else {"hint": "No name is like that. Try one word, or describe_books."}

        def paged(limit: int) -> tuple[Json, list[str]]:
            names, cut = page("names", found, self.offset, limit)
            return {"version": VERSION, "names": names, **hint}, cut

        return paged


class RunQuery(Tool, frozen=True):
    """Run a query that is given as a tree, like the `query` of an earlier result. It is checked
    against the ledger first, and it handles signs, currencies and closing entries itself. Names
    must be exact: see `find_names`. Periods are words, such as "last month" or "Q1 2025"."""

    query: dict[str, Any]

    def run(self, session: Session) -> Pager:
        workspace = _with_a_ledger(session)
        question: Question = converted(self.query, Question, "The query")  # type: ignore[arg-type]
        trail = workspace.run("", QueryPlanner(question, workspace))
        return self._answered(session, workspace, trail)


class RunOperations(Tool, frozen=True):
    """Run table operations, for what no query can say. With `result_id` they go on from that
    result's last table; without, from `postings` (or `data`, for a plain table). Step N makes the
    table tN, which `source` or a join can name. A step that would mix currencies, repeat amounts
    or name an unknown value is refused with a hint."""

    operations: Annotated[list[Any], Meta(min_length=1, max_length=limits.CHAIN_STEPS)]
    result_id: ResultId | None = None

    def run(self, session: Session) -> Pager:
        steps = [read_operation(o, f"Operation {n}") for n, o in enumerate(self.operations, 1)]
        if self.result_id is None:
            workspace = session.refreshed()
            trail = workspace.run("", Replay(steps, Finish(""), "assistant"))
        else:
            workspace, trail = session.rerun(self.result_id, steps)
        if trail.answer:
            added = [
                f"from {s.source.name}, {s.sentence}" if s.operation.source else s.sentence
                for s in trail.steps[-len(steps) :]
            ]
            trail = replace(trail, reading=" → ".join(filter(None, [trail.reading, *added])))
        if any(isinstance(step, Bql) for step in steps) and _UNGUARDED not in trail.warnings:
            trail = replace(trail, warnings=(*trail.warnings, _UNGUARDED))
        return self._answered(session, workspace, trail)


class ExplainRow(Tool, frozen=True):
    """List the postings behind one row of an earlier result, each with what it adds to the figure
    and its file and line."""

    result_id: ResultId
    row: Annotated[int, Meta(ge=1, description="The first row of the whole answer is 1.")] = 1

    def run(self, session: Session) -> Pager:
        workspace, trail = session.rerun(self.result_id)
        if trail.answer is None:
            raise Problem(trail.reason, trail.hint)
        try:
            whole = document(explained(workspace, trail, self.row))
        except Misuse as misuse:
            raise Problem(f"The answer has no row {self.row}.", misuse.hint) from None
        about = {key: whole[key] for key in ("version", "status", "reading", "warnings")}

        def paged(limit: int) -> tuple[Json, list[str]]:
            why = whole["why"]
            rows, cut = page("why", why["rows"], self.offset, limit)
            return about | {"why": why | {"rows": rows, "row_count": len(why["rows"])}}, cut

        return paged


class RunReport(Tool, frozen=True):
    """Run a ready-made report, such as the income statement or the balance sheet."""

    name: str
    parameters: dict[str, str | int | bool] = {}

    def run(self, session: Session) -> Pager:
        shipped = saved_chains.ready_made_chains()  # `find_chain` would take a path too
        if self.name not in shipped:
            hint = f"The reports are: {', '.join(shipped)}."
            raise Problem(f'There is no report "{self.name}".', hint)
        report, workspace = shipped[self.name], _with_a_ledger(session)
        given = {name: str(value) for name, value in self.parameters.items()}
        try:
            [parameters] = saved_chains.settle_parameters([report], given)
        except Misuse as misuse:
            raise Problem(misuse.reason.replace("--set", "The parameter", 1), misuse.hint) from None
        return self._answered(
            session, workspace, saved_chains.run_saved(workspace, report, parameters)
        )


TOOLS: dict[str, type[Tool]] = {
    "ask": Ask,
    "describe_books": DescribeBooks,
    "find_names": FindNames,
    "run_query": RunQuery,
    "run_operations": RunOperations,
    "explain_row": ExplainRow,
    "run_report": RunReport,
}


def call(session: Session, name: str, arguments: Json) -> str:
    """The result as JSON. Raises a Problem when the call itself is at fault."""
    if name not in TOOLS:
        raise Problem(f'There is no tool "{name}".', f"The tools are: {', '.join(TOOLS)}.")
    _refuse_floats(arguments)
    tool = converted(arguments, TOOLS[name], name)
    return bounded(tool.run(session), tool.limit)


def _with_a_ledger(session: Session) -> Workspace:
    workspace = session.refreshed()
    if workspace.ledger is None:
        raise Problem("This tool needs a ledger, and this is a plain table.", "Use run_operations.")
    return workspace


def _refuse_floats(value: object) -> None:
    """By now JSON's 0.1 is a float, which may have lost digits."""
    if isinstance(value, float):
        hint = 'Write a whole number without a point, and a decimal as a string, such as "12.50".'
        raise Problem(f"The number {value} may not be exact.", hint)
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            _refuse_floats(item)
