"""Three ways for one model to answer from a table: the chain, and two baselines of one call."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

from beanchain.chain import Usage
from beanchain.chain.number_text import shown_rows
from beanchain.errors import Declined, Problem
from beanchain.evaluate.public.cases import Case
from beanchain.models import Json, Model, Request, Unusable
from beanchain.planners.model import ModelPlanner, views
from beanchain.planners.model.calls import Calls
from beanchain.planners.model.schemas import object_schema
from beanchain.store import Table, literal
from beanchain.workspace import PLAIN_TABLE, Workspace

Method = Literal["chain", "direct", "sql"]
Status = Literal["answered", "declined", "failed"]

_SYSTEM = "You answer questions about a table. Reply with one JSON object."
_OUTLINE_CHARACTERS = 2000
_TEXT = {"type": "string"}
_DIRECT: dict[str, tuple[str, Json]] = {
    "denotation": (
        'Under "answer", list each value that answers the question, and nothing else.',
        {"type": "array", "items": _TEXT},
    ),
    "claim": ('Under "answer", put true or false.', {"type": "boolean"}),
    "free form": ('Under "answer", answer the question in one whole sentence.', _TEXT),
}
_SQL_RESULT = {
    "denotation": "just the values that answer it",
    "claim": "one boolean: whether it is true",
    "free form": "the cells that answer it",
}
_MOST_SQL_ROWS = 1000
# These make a value of any size, which DuckDB's memory limit does not catch.
_UNBOUNDED = {"repeat", "range", "generate_series", "lpad", "rpad", "list_resize", "array_resize"}
_UNBOUNDED |= {"format", "printf", "bar", "bitstring"}


@dataclass(frozen=True)
class Attempt:
    status: Status
    usage: Usage
    items: tuple[str, ...] = ()
    text: str = ""
    verdict: bool | None = None
    steps: int = 0
    reason: str = ""


def by_chain(case: Case, workspace: Workspace, model: Model) -> Attempt:
    planner = ModelPlanner(case.prompt, workspace, model)
    trail = workspace.run(case.prompt, planner)
    usage, steps = trail.usage or Usage(model.name), len(trail.steps)
    if (answer := trail.answer) is None:
        return Attempt(trail.status, usage, steps=steps, reason=trail.reason)
    # Of a table with several columns, the answer is the cells that the wording names.
    whole = tuple(cell for row in answer.rows for cell in row)
    cells = whole if len(answer.columns) == 1 else planner.cited or whole
    items = tuple(map(views.cell_text, cells))
    return Attempt("answered", usage, items, answer.text, answer.verdict, steps)


def straight_from_the_table(case: Case, workspace: Workspace, model: Model) -> Attempt:
    """The whole table goes into the prompt, and the model does any arithmetic itself."""
    table = workspace.database.table(PLAIN_TABLE)
    rows = [table.names, *shown_rows(table, workspace.scope())]
    lines = [" | ".join(" ".join(views.cell_text(cell).split()) for cell in row) for row in rows]
    form, schema = _DIRECT[case.task]
    outline = views.outline(table, table.columns, _OUTLINE_CHARACTERS)
    user = "\n".join([outline, *lines, "", f"Question: {case.prompt}", form])
    request = Request(_SYSTEM, user, "answer", object_schema({"answer": schema}))

    def cells(reply: Json) -> list[Any]:
        answer = reply.get("answer")
        return answer if isinstance(answer, list) else [answer]

    return _one_call(case, model, request, cells)


def by_one_statement(case: Case, workspace: Workspace, model: Model) -> Attempt:
    """The model sees what the chain's first prompt shows, and has one shot."""
    table = workspace.database.table(PLAIN_TABLE)
    lines = [
        *_described(table, workspace, case.prompt),
        "",
        f"Question: {case.prompt}",
        f"Write one DuckDB SELECT on the table {PLAIN_TABLE} that gives {_SQL_RESULT[case.task]}.",
        'Put the statement under "sql".',
    ]
    request = Request(_SYSTEM, "\n".join(lines), "sql", object_schema({"sql": _TEXT}))
    return _one_call(case, model, request, lambda reply: _run(str(reply.get("sql")), workspace))


def _described(table: Table, workspace: Workspace, question: str) -> list[str]:
    room = views.room_in(workspace.settings.context_tokens)
    contents = views.contents(table, workspace.scope(), question, room)
    return [views.outline(table, table.columns, _OUTLINE_CHARACTERS), *contents]


def _run(sql: str, workspace: Workspace) -> list[Any]:
    sql = sql.strip().rstrip(";")
    parsed = json.loads(workspace.database.value(f"SELECT json_serialize_sql({literal(sql)})"))
    if parsed["error"] or len(parsed["statements"]) != 1:
        raise Unusable(f"It is not one SELECT: {parsed.get('error_message', 'it is several')}.")
    for node in _nodes(parsed):
        if node.get("type") == "TABLE_FUNCTION" or node.get("function_name") in _UNBOUNDED:
            raise Unusable("The statement makes up rows or values, and was not run.")
    try:
        rows = workspace.database.query(f"SELECT * FROM ({sql}\n) LIMIT {_MOST_SQL_ROWS}")
    except Problem as problem:
        raise Unusable(problem.reason) from None
    return [cell for row in rows for cell in row]


def _nodes(tree: Any) -> Iterator[Json]:
    if isinstance(tree, dict):
        yield {key: value for key, value in tree.items() if isinstance(value, str)}
        tree = list(tree.values())
    for branch in tree if isinstance(tree, list) else ():
        yield from _nodes(branch)


def _one_call(
    case: Case, model: Model, request: Request, cells_of: Callable[[Json], list[Any]]
) -> Attempt:
    calls = Calls(model, limit=1)
    try:
        cells = cells_of(calls.ask(request))
    except Problem as problem:
        status: Status = "declined" if isinstance(problem, Declined | Unusable) else "failed"
        return Attempt(status, calls.usage, reason=problem.reason)
    items = tuple(str(cell) for cell in cells if cell is not None)
    said = items[0].lower() if case.task == "claim" and len(items) == 1 else ""
    verdict = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
    return Attempt("answered", calls.usage, items, ", ".join(items), verdict.get(said))


METHODS: dict[Method, Callable[[Case, Workspace, Model], Attempt]] = {
    "chain": by_chain,
    "direct": straight_from_the_table,
    "sql": by_one_statement,
}
