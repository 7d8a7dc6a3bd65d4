"""Other amounts, years and identifiers, with the expected answer moved by the same rule."""

import re
from decimal import Decimal
from random import Random

from msgspec.structs import replace

from beanchain.evaluate.cases import Case, Cell, Expected, Number
from beanchain.evaluate.variants.books import ACCOUNT, Books
from beanchain.evaluate.variants.change import Change, everywhere, with_cells
from beanchain.evaluate.variants.words import MONTH

_FIGURE = r"\d[\d,]*\d(?:\.\d+)?|\d(?:\.\d+)?"
_BOOKED = re.compile(
    rf"^((?:[ \t]+(?:[*!][ \t]+)?|\S+[ \t]+balance[ \t]+){ACCOUNT}[ \t]+)([^A-Z;\n]*[\d)])(.*)",
    re.MULTILINE,
)
_COUNTED = re.compile(r"how (?:many|often)|number of|count\b|%|percent|pct|share\b|margin|rate\b")
_THRESHOLD = re.compile(r"(?:over|under|above|below|than|least|most|exceed\w*|of exactly) \d")
_WEEKS = re.compile(r"week(?!s)|(?:mon|tues|wednes|thurs|fri|satur|sun)day", re.IGNORECASE)
_SHORT_YEAR = re.compile(
    rf"(['’]|\bFY ?|\d (?:{MONTH}) |\b\d\d?[./]\d\d?[./])(\d\d)\b(?![,/]? ?\d)", re.IGNORECASE
)
_ACCOUNT_NUMBER = re.compile(r"(?<=:)\d{3,}(?=-|:|$)")


def amounts(books: Books, chance: Random) -> Change:
    """Ten times each amount, by moving its point: so each rounding in the ledger scales too."""
    currencies = set(books.tokens("currency"))
    unit = "|".join([r"[$€£]", *(rf"\b{re.escape(each)} " for each in sorted(currencies))])
    after = "|".join([r"k\b", r" (?:dollars|euros|bucks)", *(f" {c}" for c in sorted(currencies))])
    money = re.compile(rf"(?:({unit})|(?=(?:{_FIGURE})(?:{after})))({_FIGURE})")

    def case(original: Case, chance: Random) -> Case | None:
        rest = money.sub("…", original.question).lower()
        if _THRESHOLD.search(rest) or re.search(r"price of|per share|exchange rate", rest):
            return None
        counted = bool(_COUNTED.search(rest))
        accept = [_scaled(e, currencies, counted, bool(original.account)) for e in original.accept]
        if None in accept:
            return None
        question = money.sub(lambda m: (m[1] or "") + _tenfold(m[2]), original.question)
        return replace(original, question=question, accept=tuple(filter(None, accept)))

    return Change(
        books.edited(lambda text: _BOOKED.sub(_booked_tenfold, text)),
        case,
        lambda sheet, chance: sheet.with_amounts(lambda n, mark: f"{n * 10}".replace(".", mark)),
        may_unbalance=True,
    )


def _booked_tenfold(line: re.Match[str]) -> str:
    """Units and totals grow. The price or cost of one unit stays."""
    lead, units, rest = line.groups()
    if re.search(r"[(*/]", units):
        units = f"({units}) * 10"
    else:
        units = re.sub(_FIGURE, lambda found: _tenfold(found[0]), units)
    return (
        lead + units + re.sub(rf"(@@ *|{{{{ *)({_FIGURE})", lambda m: m[1] + _tenfold(m[2]), rest)
    )


def _tenfold(figure: str) -> str:
    return format(Decimal(figure.replace(",", "") + "e1"), ",f" if "," in figure else "f")


def _scaled(
    expected: Expected, currencies: set[str], counted: bool, money: bool
) -> Expected | None:
    """A number beside a currency is an amount. None where it could be either that or a count."""
    rows = expected.rows or [expected.cells or ()]
    most = max(sum(isinstance(c, Number) and c.n != "0" for c in row) for row in rows)
    money = money or any(cell in currencies for row in rows for cell in row)
    if not most or (counted and not money):
        return expected
    if not money or (counted and most > 1):
        return None

    def tenfold(cell: Cell) -> Cell:
        if isinstance(cell, str):
            return cell
        # The key's own rounding grows tenfold, and the new answer is rounded once more.
        return Number(_tenfold(cell.n), f"{cell.tolerance * 11:f}")

    return with_cells(expected, tenfold)


def years(books: Books, chance: Random) -> Change:
    """By a multiple of four, which keeps leap days but not weekdays."""
    step = chance.choice((-8, -4, 4, 8))
    used = [int(day[:4]) for day in books.tokens("date")] or [0]
    near = range(min(used) - 5, max(used) + 6)
    numbers = {n for name in books.tokens("account") for n in re.findall(r"\d{4}", name)}

    def year(found: re.Match[str]) -> str:
        return str(int(found[0]) + step) if int(found[0]) in near else found[0]

    def moved(text: str) -> str:
        if re.fullmatch(rf"{ACCOUNT}|-?\d+[.,]\d+", text):
            return text
        text = re.sub(r"(?<![\d$€£:])\d{4}(?!\d|\.\d\d\b)", year, text)
        return _SHORT_YEAR.sub(lambda m: f"{m[1]}{(int(m[2]) + step) % 100:02}", text)

    def case(original: Case, chance: Random) -> Case | None:
        unclear = any(int(n) in near and n in original.question for n in numbers)
        if unclear or _WEEKS.search(original.question) or original.today.year not in near:
            return None
        today = original.today.replace(year=original.today.year + step)
        return replace(everywhere(original, moved), today=today)

    texts = books.rewritten(date=moved, string=moved, tag=moved, link=moved)
    return Change(texts, case, lambda sheet, chance: sheet.with_cells(moved))


def identifiers(books: Books, chance: Random) -> Change:
    """The last number of each link, and metadata that is a number, such as a check's."""
    step = chance.randrange(300, 700)
    given = [link[1:] for link in books.tokens("link")]
    given += [value for value in books.metadata_values if re.fullmatch(r"\d{4,}", value)]
    known = {name for name in given if not re.search(r"\b(?:19|20)\d\d$", name)}

    def name(found: re.Match[str]) -> str:
        if found[0] not in known:
            return found[0]
        return re.sub(r"\d+$", lambda n: f"{int(n[0]) + step:0{len(n[0])}}", found[0])

    def renumbered(text: str) -> str:
        return re.sub(r"[\w/.-]*\d", name, text)

    def case(original: Case, chance: Random) -> Case | None:
        varied = everywhere(original, renumbered)
        return varied if original.account or (varied != original and not varied.refusable) else None

    texts = books.rewritten(link=renumbered, string=renumbered)
    return Change(texts, case, lambda sheet, chance: sheet.with_cells(renumbered))


def account_numbers(books: Books, chance: Random) -> Change:
    """A closing 0 becomes another digit, so that each account stays in its series."""
    digit = str(chance.randrange(1, 10))
    used = {n for name in books.tokens("account") for n in _ACCOUNT_NUMBER.findall(name)}
    new = {n: n[:-1] + digit for n in used if n.endswith("0") and n[:-1] + digit not in used}

    def renumbered(text: str) -> str:
        return re.sub(r"(?<![\d$€£,.-])\d+", lambda found: new.get(found[0], found[0]), text)

    def case(original: Case, chance: Random) -> Case | None:
        varied = everywhere(original, renumbered)
        ranged = re.search(r"99\b|series|\d(?: to | through |-)\d{3}", original.question)
        return None if ranged or varied == original else varied

    return Change(books.rewritten(account=renumbered), case)
