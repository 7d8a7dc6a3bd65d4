"""Which column is which, by its heading and by what it holds, never by its position."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from beanchain.errors import Problem
from beanchain.tables.currencies import currency_mark
from beanchain.tables.dates import read_bare_day, read_day
from beanchain.tables.grid import Record
from beanchain.tables.numbers import read_number
from beanchain.tables.statement.tabular.account_kinds import are_of_several_kinds, kind_of
from beanchain.tables.statement.tabular.columns import DATE_ROLES, MONEY_ROLES, TEXT_ROLES, Columns
from beanchain.tables.statement.tabular.headings import HEADINGS, PARTLY, Role, is_aside, roles_of
from beanchain.tables.statement.tabular.marks import is_direction
from beanchain.tables.words import folded, quoted, terms

# Columns that may have one role: the rank of each one's heading, and its position.
_Ranked = list[tuple[int, int]]

_SAMPLE_ROWS = 200
_VAGUE_ACCOUNT_HEADINGS = terms(
    "account, konto, compte, cuenta, product, produkt, produit, producto"
)
_IBAN = re.compile(r"[A-Z]{2}[0-9]{2}(?: ?[A-Z0-9]{4}){2,}(?: ?[A-Z0-9]{1,3})?$")
_CURRENCY_CODE = re.compile("[A-Z]{3,4}")


@dataclass(frozen=True)
class _Sample:
    """A column's heading and some of its filled cells."""

    index: int
    heading: str
    cells: list[str]

    def mostly(self, test: Callable[[str], object]) -> bool:
        return sum(bool(test(cell)) for cell in self.cells) * 2 >= len(self.cells) > 0

    @cached_property
    def numeric(self) -> bool:
        return self.mostly(read_number)

    @property
    def constant(self) -> bool:
        return len(self.cells) > 2 and len(set(self.cells)) == 1

    @cached_property
    def wordy(self) -> bool:
        if self.numeric or self.mostly(read_day) or self.fits("currency"):
            return False
        return not self.cells or any(map(str.isalpha, "".join(self.cells)))

    def fits(self, role: Role) -> bool:
        if role in DATE_ROLES:
            return self.mostly(read_bare_day)
        if role == "balance" and self.constant:
            return False  # the balance on the day of the download, repeated on every line
        if role in MONEY_ROLES:
            return self.numeric or not any(any(map(str.isalnum, cell)) for cell in self.cells)
        if role == "currency":
            return self.mostly(currency_mark)
        if role == "direction":
            return self.mostly(is_direction)
        return role not in TEXT_ROLES or (self.wordy and not self.fits("direction"))

    def bears_out(self, role: Role) -> bool:
        """Whether the cells are of the kind that the heading announces, known to us or not."""
        if role == "currency":
            return self.fits(role) or self.mostly(_CURRENCY_CODE.fullmatch)
        if role == "direction":
            codes = all(len(cell) < 3 for cell in self.cells) and len(set(self.cells)) < 4
            return bool(self.cells) and (codes or not self.numeric)
        return self.fits(role)


def find_columns(
    header: Record | None, rows: list[Record], chosen: Mapping[str, tuple[str, ...]]
) -> Columns:
    header = header and _over_the_figures(header, rows)
    samples = _samples(header, rows)
    roles = {_role(role): _positions(names, samples) for role, names in chosen.items()}
    taken = {index for indexes in roles.values() for index in indexes}
    free = [sample for sample in samples if sample.index not in taken]
    ranked = _by_heading(free, settled=_settled_by(roles))
    if "amount" in ranked:
        ranked["amount"] = _without_gaps(ranked["amount"], samples)
    roles |= {role: tuple(index for _, index in found) for role, found in ranked.items()}
    ranks = [rank for rank, _ in ranked.get("amount", [])]
    named = {index for indexes in roles.values() for index in indexes}
    rest = [sample for sample in free if sample.index not in named and sample.cells]
    roles |= _by_content(free, rest, roles)
    unnamed = tuple(sample.index for sample in rest if _holds_amounts(sample, rest))
    roles |= _other_side(roles, unnamed, rows, chosen)
    return Columns(header, roles, unnamed, tied=len(ranks) > 1 and ranks[0] == ranks[1])


def _without_gaps(found: _Ranked, samples: list[_Sample]) -> _Ranked:
    """Of two columns with one heading, the one with gaps has the foreign purchases' own amounts."""
    best = [index for rank, index in found if rank == found[0][0]]
    dated = max((len(each.cells) for each in samples if each.fits("date")), default=0)
    full = [index for index in best if len(samples[index].cells) >= dated]
    if len(full) != 1:
        return found
    return [(rank, index) for rank, index in found if index in full or index not in best]


def _over_the_figures(header: Record, rows: list[Record]) -> Record:
    """A heading may span two columns, the currency and then the figure. Move it to the figure."""
    cells = header.cells[:]
    for left, right in pairwise(_samples(header, rows) if "" in cells else ()):
        priced = roles_of(left.heading).keys() & set(MONEY_ROLES) and right.index < len(cells)
        if priced and not right.heading and left.fits("currency") and right.numeric:
            cells[left.index], cells[right.index] = "", left.heading
    return Record(header.line, cells)


def _other_side(
    roles: Mapping[Role, tuple[int, ...]],
    unnamed: tuple[int, ...],
    rows: list[Record],
    chosen: Collection[str],
) -> dict[Role, tuple[int, ...]]:
    """With debits or credits known, the other is the column that is filled when that one is not."""
    sides: tuple[Role, ...] = ("debit", "credit")
    known = [side for side in sides if roles.get(side)]
    missing = [side for side in sides if side not in known and side not in chosen]
    if roles.get("amount") or len(known) != 1 or not missing:
        return {}

    def has_figure(row: Record, index: int) -> bool:
        return bool(re.search("[1-9]", row.cell(index)))

    dated = [row for row in rows[:_SAMPLE_ROWS] if any(map(read_day, row.filled))]
    ours = roles[known[0]][0]
    others = [
        i for i in unnamed if not any(has_figure(r, i) and has_figure(r, ours) for r in dated)
    ]
    return {missing[0]: (others[0],)} if len(others) == 1 else {}


def _settled_by(chosen: Mapping[Role, tuple[int, ...]]) -> set[Role]:
    """The roles that the reader must leave alone, given those that the user has chosen."""
    settled = set(chosen)
    if "amount" in chosen:
        settled |= {"debit", "credit"}
    if chosen.keys() & {"debit", "credit"}:
        settled.add("amount")
    if "date" in chosen:
        settled.update(DATE_ROLES)
    if "description" in chosen:
        settled.update(TEXT_ROLES)
    return settled


def _by_heading(samples: list[_Sample], settled: set[Role]) -> dict[Role, _Ranked]:
    ranked: dict[Role, _Ranked] = {}
    empty = not any(sample.cells for sample in samples)
    for sample in samples:
        named = roles_of(sample.heading)
        role = next((role for role in named if empty or sample.bears_out(role)), None)
        if role and role not in settled and (sample.cells or role != "amount" or empty):
            ranked.setdefault(role, []).append((named[role], sample.index))
    constant = {sample.index for sample in samples if sample.constant}
    for role in ranked.keys() & set(TEXT_ROLES):
        # Beside "Name" or a text that varies, "Card holder name" or a fixed text is about the user.
        found = [each for each in ranked[role] if each[1] not in constant] or ranked[role]
        ranked[role] = [each for each in found if each[0] < PARTLY] or found
    return {role: sorted(found) for role, found in ranked.items()}


def _by_content(
    free: list[_Sample], rest: list[_Sample], roles: Mapping[Role, tuple[int, ...]]
) -> dict[Role, tuple[int, ...]]:
    found: dict[Role, tuple[int, ...]] = {}
    if not roles.keys() & set(DATE_ROLES):
        found["date"] = tuple(sample.index for sample in rest if _holds_dates(sample))
    if "direction" not in roles:
        found["direction"] = tuple(sample.index for sample in free if _holds_directions(sample))
    if "account" not in roles:
        found["account"] = tuple(sample.index for sample in rest if _holds_own_accounts(sample))
    if "currency" not in roles:
        blank = (sample for sample in rest if not sample.heading or not roles)
        found["currency"] = tuple(sample.index for sample in blank if sample.fits("currency"))
    if not roles.keys() & {"payee", "payer", "description", "memo", "details"}:
        wordy = [sample for sample in rest if sample.fits("description")]
        wordy.sort(key=_distinct_words, reverse=True)
        found["description"] = tuple(sample.index for sample in wordy[:1])
    elif not roles.keys() & {"payee", "payer"}:
        # The other side may stand under a heading that is not known; pairing needs its name.
        found["memo"] = roles.get("memo", ()) + tuple(s.index for s in rest if _holds_names(s))[:1]
    return {role: indexes for role, indexes in found.items() if indexes}


def _distinct_words(sample: _Sample) -> int:
    """Without the cells that hold an IBAN, whose groups would each count as a word."""
    texts = [cell for cell in sample.cells if not _IBAN.match(cell)]
    return len(set(folded(" ".join(texts)).split()))


def _holds_directions(sample: _Sample) -> bool:
    """Under "Card type", the one word "Credit" on every line is no direction."""
    about_the_card = is_aside(sample.heading) and len(set(sample.cells)) == 1
    dashes = set(sample.cells) == {"-"} and sample.heading
    return sample.fits("direction") and not about_the_card and not dashes


def _holds_own_accounts(sample: _Sample) -> bool:
    """These headings stand over other things too, so the cells must bear them out."""
    if folded(sample.heading) not in _VAGUE_ACCOUNT_HEADINGS:
        return False
    return all(map(kind_of, sample.cells)) and are_of_several_kinds(sample.cells)


def _holds_names(sample: _Sample) -> bool:
    varied = len(set(sample.cells)) * 2 > len(sample.cells) > 2
    spoken = sample.mostly(lambda cell: " " in cell and sum(map(str.isalpha, cell)) * 2 > len(cell))
    return varied and spoken and sample.fits("payee") and not is_aside(sample.heading)


def _holds_dates(sample: _Sample) -> bool:
    return sample.mostly(lambda cell: read_day(cell) or (len(cell) == 8 and read_bare_day(cell)))


def _holds_amounts(sample: _Sample, others: list[_Sample]) -> bool:
    """Whole numbers are taken for references, where another column has cents or signs."""

    def like_money(column: _Sample) -> bool:
        return column.numeric and any(read_number(c) and not c.isdigit() for c in column.cells)

    if not sample.numeric or _holds_dates(sample):
        return False
    return like_money(sample) or not any(map(like_money, others))


def _samples(header: Record | None, rows: list[Record]) -> list[_Sample]:
    rows = rows[:: len(rows) // _SAMPLE_ROWS + 1]
    rows = [row for row in rows if any(map(read_bare_day, row.filled))] or rows
    rows = [row for row in rows if len(row.filled) > 1]
    width = max((len(row.cells) for row in [*rows, *filter(None, [header])]), default=0)
    return [
        _Sample(
            index,
            header.cell(index) if header else "",
            [cell for row in rows if (cell := row.cell(index))],
        )
        for index in range(width)
    ]


def _role(name: str) -> Role:
    for role in HEADINGS:
        if role == name:
            return role
    raise Problem(f"A column cannot be {quoted(name)}.", f"The roles are: {', '.join(HEADINGS)}.")


def _positions(names: tuple[str, ...], samples: list[_Sample]) -> tuple[int, ...]:
    """The columns that the user means, by heading or by number. "none" is no column."""
    positions = []
    for name in names:
        wanted = folded(name) or name
        found = [one.index for one in samples if (folded(one.heading) or one.heading) == wanted]
        found += [one.index for one in samples if name == str(one.index + 1)]
        if not found and wanted != "none":
            headings = ", ".join(quoted(one.heading) for one in samples if one.heading)
            raise Problem(
                f"The statement has no column {quoted(name)}.",
                f"Its columns are: {headings or f'1 to {len(samples)}'}.",
            )
        positions += found[:1]
    return tuple(positions)
