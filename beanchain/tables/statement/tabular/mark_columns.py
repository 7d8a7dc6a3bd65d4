"""The columns that may tell money in from money out, the likeliest first."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from beanchain.tables.grid import Record
from beanchain.tables.statement.source import Source
from beanchain.tables.statement.tabular.columns import Columns
from beanchain.tables.statement.tabular.headings import is_aside, roles_of
from beanchain.tables.statement.tabular.marks import meanings
from beanchain.tables.words import folded, terms

_MOST_MARKS = 3
_LONGEST_MARK, _LONGEST_CODE = 24, 2
_LEADING_WORD = re.compile(r"[(（【\[]?([^\W\d_]*)")
# Headings of columns that say who paid, where or how. Their few words are no direction.
_CIRCUMSTANCES = frozenset(
    terms(
        "who, person, user, owner, employee, initials, where, location, place, town, region,"
        "branch, store, channel, method, device, terminal, network, project, department, tag, tags,"
        "wer, nutzer, benutzer, inhaber, karteninhaber, ort, land, filiale, kanal, projekt,"
        "titulaire, lieu, ville, pays, canal, titular, lugar, ciudad, pais, sucursal, canale,"
        "kaarthouder, plaats, kanaal, 渠道, 交易渠道, 持卡人, 利用者, ご利用者"
    )
)


@dataclass(frozen=True)
class MarkColumn:
    """Each row's mark, and what is known of the marks. `headed`: its heading names it as such."""

    name: str
    marks: list[str]
    known: dict[str, int]
    headed: bool = False
    told: bool = False

    @property
    def coded(self) -> bool:
        return all(len(mark) <= _LONGEST_CODE for mark in set(self.marks))

    @property
    def rank(self) -> tuple[bool, ...]:
        distinct = set(self.marks)
        complete, varied = distinct <= self.known.keys(), len(distinct) > 1
        return self.told, self.headed, varied, complete, self.coded, bool(self.known)


def find_mark_columns(
    rows: Sequence[Record], columns: Columns, amount: int, source: Source, *, unsigned: bool
) -> list[MarkColumn]:
    """Beside amounts that have signs, a column must be known or told to be such a one."""
    if "direction" in source.options.columns:
        chosen = columns.all("direction")
        return [_column(columns.name(at), _cells(rows, at), True, source) for at in chosen]
    if unsigned or source.options.directions:
        named = {index for indexes in columns.roles.values() for index in indexes}
        taken = named - set(columns.all("direction", "type", "details")) | {amount}
        free = [at for at in range(max(len(row.cells) for row in rows)) if at not in taken]
        found = [*_candidates(rows, columns, free, source), *_first_words(rows, columns, source)]
    else:
        found = list(_candidates(rows, columns, columns.all("direction", "type"), source))
    return sorted(found, key=lambda column: column.rank, reverse=True)


def description_marks(rows: Sequence[Record], columns: Columns, source: Source) -> MarkColumn:
    """For a file with no such column, so that a line can still be named in --direction."""
    index = columns.first("payee", "description", "details", "memo", "type")
    name = "no heading" if index is None else columns.name(index)
    return _column(name, _cells(rows, index), False, source)


def _candidates(
    rows: Sequence[Record], columns: Columns, indexes: Sequence[int], source: Source
) -> Iterator[MarkColumn]:
    for index in indexes:
        heading, marks = columns.heading(index), _cells(rows, index)
        directs = index in columns.all("direction")
        # A nameless column that holds only D or C is read as one that is headed "D/C".
        headed = directs and (not heading or "direction" in roles_of(heading))
        column = _column(columns.name(index), marks, headed, source)
        typed = index in columns.all("type") and column.known
        if directs or typed or column.told or _has_few_marks(column, heading):
            yield column


def _first_words(rows: Sequence[Record], columns: Columns, source: Source) -> Iterator[MarkColumn]:
    described = description_marks(rows, columns, source)
    words = [found[1] if (found := _LEADING_WORD.match(mark)) else "" for mark in described.marks]
    leading = _column(f"{described.name}, first word", words, False, source)
    # "Credit card payment" does not start with a direction, but "消费 …" beside "退货 …" does.
    both_ways = {sign for word, sign in leading.known.items() if not word.isascii()} == {1, -1}
    if both_ways or leading.told:
        yield leading


def _has_few_marks(column: MarkColumn, heading: str) -> bool:
    distinct = set(column.marks)
    if not 1 < len(distinct) <= _MOST_MARKS:
        return False
    if column.coded:
        numbered = len(distinct) == len(column.marks) and all(map(str.isdigit, distinct))
        return not numbered
    worded = all(len(mark) <= _LONGEST_MARK and not re.search(r"\d", mark) for mark in distinct)
    if "" in distinct and any(" " in mark for mark in distinct):
        return False  # a remark on the odd line
    return worded and len(distinct) < len(column.marks) and not _is_about_something_else(heading)


def _is_about_something_else(heading: str) -> bool:
    last_word = folded(heading).rpartition(" ")[2]
    return is_aside(heading) or last_word in _CIRCUMSTANCES


def _column(name: str, marks: list[str], headed: bool, source: Source) -> MarkColumn:
    distinct = set(marks)
    given = {_key(mark): sign for mark, sign in source.options.directions.items()}
    told = {mark: given[_key(mark)] for mark in distinct if _key(mark) in given}
    known = meanings(distinct, headed=headed, card=source.account.is_debt) | told
    # Any column may have an empty cell, so that alone does not show which one is meant.
    return MarkColumn(name, marks, known, headed, told=any(told))


def _key(mark: str) -> str:
    return folded(mark) or mark


def _cells(rows: Sequence[Record], index: int | None) -> list[str]:
    return [row.cell(index) for row in rows]
