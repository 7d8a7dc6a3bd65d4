"""What a report says of a trail, whether it is set as text, Markdown or HTML."""

import re

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from beanchain.chain import Answer, Check, Rejection, Step, Trail, Usage, Why
from beanchain.render.grid import Field, grid_of
from beanchain.render.previews import preview_of
from beanchain.render.sheet import Sheet, sheet_of

BQL_TITLE = "As BQL, for bean-query or Fava"
_MOST_BARE_FIGURES = 6
_MOST_ARGUMENT_CHARACTERS = 200


class Entry(Struct, frozen=True):
    """A step that was taken."""

    number: int
    operation: str
    sentence: str
    counts: str
    checks: tuple[Check, ...]
    fields: list[Field]
    more: str  # how many rows the preview leaves out
    sql: str
    is_answer: bool  # its table is the answer, and need not be shown twice


class Setback(Struct, frozen=True):
    """A step that was rejected."""

    operation: str
    arguments: str
    reason: str


class Result(Struct, frozen=True):
    headline: str  # empty where it would only repeat the table
    fields: list[Field]
    bare: bool  # just an amount in each currency, which needs no heading
    sheet: Sheet | None = None  # if it is a financial statement


class Appendix(Struct, frozen=True):
    """A table that follows the answer."""

    title: str
    fields: list[Field]
    notes: tuple[str, ...] = ()


def entries_of(trail: Trail) -> list[Entry | Setback]:
    """Steps and rejections, in the order in which they happened."""
    last = len(trail.steps)
    found: list[Entry | Setback] = []
    for taken in range(last + 1):
        if taken:
            found.append(entry_of(trail, taken))
        found += [_setback(r, trail) for r in trail.rejections if min(r.after, last) == taken]
    return found


def entry_of(trail: Trail, number: int) -> Entry:
    step, later = trail.steps[number - 1], trail.steps[number:]
    left_out = step.table.row_count - len(step.preview)
    return Entry(
        number=number,
        operation=step.operation.op_name(),
        sentence=_sentence(step, number),
        counts=_counts(step),
        checks=step.checks,
        fields=preview_of(step, later) if step.preview else [],
        more=f"… {left_out:,} more" if left_out and step.preview else "",
        sql=step.sql,
        is_answer=bool(not later and trail.answer and trail.answer.columns == step.table.columns),
    )


def result_of(answer: Answer) -> Result:
    sheet = sheet_of(answer)
    if sheet and answer.verdict is None:
        return Result("", sheet.fields, False, sheet)
    fields = grid_of(answer.columns, answer.rows) if answer.rows else []
    if any(column.name == "posting_id" for column in answer.columns):
        fields = [field for field in fields if any(field.cells)]  # most of a posting is empty
    verdict = "" if answer.verdict is None else "Yes" if answer.verdict else "No"
    rest = answer.text.removeprefix(f"{verdict}: ") if verdict else answer.text
    bare = (
        len(fields) == 1
        and len(answer.rows) <= _MOST_BARE_FIGURES
        and any(column.unit for column in answer.columns)
        and not verdict
    )
    if not _repeats(rest, fields):
        said = re.match(rf"{verdict}\b", answer.text, re.IGNORECASE) or not verdict
        return Result(answer.text if said else f"{verdict}: {answer.text}", fields, bare)
    if len(fields) == len(answer.rows) == 1 and not bare:
        return Result(answer.text, [], bare)
    return Result(verdict, fields, bare)


def appendices_of(trail: Trail) -> list[Appendix]:
    found = [Appendix(e.title, grid_of(e.columns, e.rows)) for e in trail.exhibits if e.rows]
    return found + ([why_of(trail.why)] if trail.why else [])


def why_of(why: Why) -> Appendix:
    filled = [c.name for i, c in enumerate(why.columns) if any(r[i] is not None for r in why.rows)]
    fields = grid_of(why.columns, why.rows, filled)
    if any(field.heading == "payee" and all(field.cells) for field in fields):
        fields = [replace(field, minor=field.heading == "narration") for field in fields]
    return Appendix(why.text, fields, why.notes)


def title_of(trail: Trail) -> str:
    return trail.reading or trail.question


def usage_in_words(usage: Usage) -> str:
    return (
        f"Planned by {usage.model}: {counted(usage.calls, 'call')}, {usage.input_tokens:,} tokens"
        f" in and {usage.output_tokens:,} out, {usage.seconds:.1f} s"
    )


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _repeats(text: str, fields: list[Field]) -> bool:
    if not fields:
        return False
    if re.fullmatch(r"[\d,]+ rows", text):
        return True
    cells = (str(cell) for field in fields for cell in (field.heading, *field.cells[:5]))
    return _words(text) <= _words(" ".join(cells)) | {"and"}


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.replace(",", "")))


def _sentence(step: Step, number: int) -> str:
    sentence = step.sentence
    for other in step.operation.others():
        sentence = re.sub(rf"\b{re.escape(other)}\b", _table_in_words(other), sentence, count=1)
    usual = (f"t{number - 1}",) if number > 1 else ("postings", "data")
    if step.source.name in usual:
        return sentence
    return f"from {_table_in_words(step.source.name)}: {sentence}"


def _table_in_words(name: str) -> str:
    return f"step {name[1:]}" if re.fullmatch(r"t\d+", name) else name


def _counts(step: Step) -> str:
    before, after = step.source.row_count, step.table.row_count
    return ("" if before == after else f"{before:,} → ") + counted(after, "row")


def _setback(rejection: Rejection, trail: Trail) -> Setback:
    # What ended the run is said once, at the end.
    final = rejection.reason == trail.reason and rejection is trail.rejections[-1]
    reason = rejection.reason if final else f"{rejection.reason} {rejection.hint}".strip()
    if rejection.operation is None:
        return Setback("reply", "", reason)
    arguments = msgspec.to_builtins(rejection.operation)
    name = arguments.pop("op")
    text = "; ".join(
        f"{key}: {value if isinstance(value, str) else msgspec.json.encode(value).decode()}"
        for key, value in arguments.items()
    )
    if len(text) > _MOST_ARGUMENT_CHARACTERS:
        text = text[:_MOST_ARGUMENT_CHARACTERS] + "…"
    return Setback(name, text, reason)
