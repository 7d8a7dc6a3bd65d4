"""A stored result, replayed against the ledger as it is now."""

from dataclasses import replace

from msgspec import structs

from beanchain.audit.fingerprints import fingerprint
from beanchain.audit.movement import COLUMNS, movements
from beanchain.audit.second_engine import Opinion, second_opinion
from beanchain.audit.stored import StoredResult
from beanchain.books.marking import FOUND_COLUMNS
from beanchain.chain import Answer, Finish, Trail
from beanchain.chain.number_text import counted, in_a_list
from beanchain.chain.trail import Exhibit
from beanchain.errors import Problem
from beanchain.planners.replay import Replay
from beanchain.store import Column, Row
from beanchain.workspace import Workspace

_COLUMNS = (Column("checked", "text"), Column("finding", "text"), Column("detail", "text"))
_AGREES, _DIFFERS, _SKIPPED = "agrees", "differs", "not checked"


def verify(workspace: Workspace, stored: StoredResult) -> Trail:
    """A trail whose answer lists what was compared. Periods are read as on the stored day."""
    record = stored.record
    then = structs.replace(
        workspace.settings,
        fiscal_year_start=record.fiscal_year_start or 1,
        date_order=record.date_order,
    )
    workspace = replace(workspace, today=record.today, settings=then, preview_rows=0)
    for name, (columns, cells) in record.given.items():
        workspace.database.drop(name)
        if name.lower() in workspace.database.table_names():
            raise Problem(f'The result has a table "{name}" of its own.', "That name is taken.")
        workspace.database.create(name, columns, cells)
    finish = Finish(stored.reading, claim=record.claim, zero_if_empty=record.zero_if_empty)
    replay = workspace.run(stored.question, Replay(stored.operations, finish), stored.parameters)
    if replay.answer:
        replay = replace(replay, answer=_without_gained_columns(replay.answer, stored))
    moved = movements(stored, replay.answer) if replay.answer else []
    opinion = second_opinion(workspace, replay) if replay.answer else None
    steps, answer = _steps(workspace, stored, replay), _answer(stored, replay, moved)
    rows = (*_inputs(workspace, stored), *steps, answer, *([_engine(opinion)] if opinion else []))
    agrees = all(row[1] != _DIFFERS for row in rows)
    return Trail(
        status="answered",
        question=stored.question,
        planner="verify",
        today=record.today,
        reading=f"Verification of: {stored.reading or stored.question}",
        warnings=replay.warnings,
        answer=Answer(_in_words(steps, answer, opinion), _COLUMNS, rows, agrees),
        attention=replay.attention or not agrees,
        exhibits=(Exhibit("moved", "How the answer moved", COLUMNS, tuple(moved)),)
        if moved
        else (),
        bql="\n".join(opinion.queries.values()) if opinion else "",
    )


def _without_gained_columns(answer: Answer, stored: StoredResult) -> Answer:
    """An answer of whole postings has the found columns too, which an earlier release lacked."""
    names, then = [c.name for c in answer.columns], [c.name for c in stored.columns]
    gained = {name.removeprefix("other_") for name in set(names) - set(then)}
    if not set(then) < set(names) or not gained <= set(FOUND_COLUMNS["postings"]):
        return answer
    places = list(map(names.index, then))
    rows = tuple(tuple(row[place] for place in places) for row in answer.rows)
    return replace(answer, columns=tuple(answer.columns[place] for place in places), rows=rows)


def _inputs(workspace: Workspace, stored: StoredResult) -> list[Row]:
    """An input may change without touching this answer, so that alone is no difference."""
    record, database = stored.record, workspace.database
    same = {"ledger": workspace.ledger.fingerprint == record.ledger} if workspace.ledger else {}
    for name in workspace.tables:
        same[f"table {name}"] = fingerprint(database.table(name), database) == record.tables.get(
            name
        )
    return [(name, "unchanged" if kept else "edited", "") for name, kept in same.items()]


def _steps(workspace: Workspace, stored: StoredResult, replay: Trail) -> list[Row]:
    rows: list[Row] = []
    for index, (operation, before) in enumerate(
        zip(stored.operations, stored.row_counts, strict=True)
    ):
        name = f"step {index + 1} ({operation.op_name()})"
        if index >= len(replay.steps):
            return [*rows, (name, _DIFFERS, f"it no longer runs. {replay.reason} {replay.hint}")]
        table = replay.steps[index].table
        now = fingerprint(table, workspace.database, stored.step_columns[index])
        if now == stored.record.tables.get(table.name):
            rows.append((name, _AGREES, counted(before, "row")))
        elif table.row_count == before:
            rows.append((name, _DIFFERS, f"still {counted(before, 'row')}, with other values"))
        else:
            rows.append((name, _DIFFERS, f"{counted(before, 'row')} then, {table.row_count:,} now"))
    return rows


def _answer(stored: StoredResult, replay: Trail, moved: list[Row]) -> Row:
    now = replay.answer
    if now is None:
        return "answer", _DIFFERS, "there is none now"
    said = []
    if now.verdict != stored.verdict:
        said.append(f"the verdict is now {'yes' if now.verdict else 'no'}")
    if len(moved) == 1 and None not in moved[0]:
        label, figure, before, after, change = moved[0]
        said.append(f"{figure}{f' ({label})' if label else ''} went from {before:,f} to {after:,f}")
        said[-1] += f", by {change:+,f}"
    elif moved:
        said.append(f"{counted(len(moved), 'figure')} moved")
    elif now.rows != stored.rows:
        said.append("its rows are in another order")
    return ("answer", _DIFFERS, "; ".join(said)) if said else ("answer", _AGREES, now.text)


def _engine(opinion: Opinion) -> Row:
    if not opinion.queries:
        return "beanquery", _SKIPPED, f"the chain cannot be put as BQL: {opinion.obstacle}"
    finding = _AGREES if opinion.agrees else _DIFFERS
    if not opinion.obstacle:
        return "beanquery", finding, "on the answer as it is now"
    steps = in_a_list([name[1:] for name in opinion.queries])
    reach = f"on step{'s' * (len(opinion.queries) > 1)} {steps} only; the rest cannot be put as BQL"
    return "beanquery", finding, f"{reach}: {opinion.obstacle}"


def _in_words(steps: list[Row], answer: Row, opinion: Opinion | None) -> str:
    said = []
    if first := next((row for row in steps if row[1] == _DIFFERS), None):
        said.append(f"The first to differ is {first[0]}: {str(first[2]).strip().rstrip('.')}.")
    if answer[1] == _DIFFERS:
        said.append(f"The answer differs: {answer[2]}.")
    elif said:
        said.append("The answer has not moved.")
    if opinion and not opinion.agrees:
        said.append("beanquery gives other figures.")
    words = " ".join(said)
    return f"No: {words[0].lower()}{words[1:]}" if said else "Yes: all agrees"
