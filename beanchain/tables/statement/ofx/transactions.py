"""The cash that each OFX transaction moves, once corrections and currencies are allowed for."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple
from xml.etree.ElementTree import Element

from beanchain.tables.currencies import PLACES
from beanchain.tables.statement.descriptions import check_number, joined
from beanchain.tables.statement.elements import amount_at, day_at, line_of, text_at
from beanchain.tables.statement.model import Line
from beanchain.tables.statement.ofx.tags import (
    BANK_LINES,
    LISTS,
    PURCHASES,
    SALES,
    TRANSACTIONS,
    WITHOUT_CASH,
)
from beanchain.tables.statement.source import Source
from beanchain.tables.words import left_out, listed, quoted

_AMOUNTS = ("TRNAMT", "TOTAL")


class Typed(NamedTuple):
    """A line with its TRNTYPE, or with the tag of its investment transaction."""

    line: Line
    kind: str


class Transactions:
    """Reads one account's transactions, and keeps a record of each that is not taken as it is."""

    def __init__(self, parts: Sequence[Element], root: Element, source: Source) -> None:
        self._parts, self._source = parts, source
        self._securities = {
            text_at(each, "UNIQUEID"): text_at(each, "SECNAME", "TICKER")
            for each in root.iter("SECINFO")
        }
        self._left_out: defaultdict[str, list[int]] = defaultdict(list)
        self._warned: defaultdict[str, list[int]] = defaultdict(list)
        self.faults: list[str] = []
        self.default_currency = text_at(parts[0], "CURDEF").upper() or None
        foreign = {text_at(each, "CURSYM").upper() for p in parts for each in p.iter("CURRENCY")}
        # An account that holds a second currency has it reconciled on its own.
        told = source.options.currency
        self.currency = told if told in foreign else self.default_currency
        if self.currency is None and len(foreign) == 1:
            self.currency = self.default_currency = foreign.pop() or None
        self._trades_follow_units = _trades_follow_units(parts)
        self.typed = [found for each in self._corrected() if (found := self._typed(each))]

    @property
    def notes(self) -> list[str]:
        return left_out(self._left_out)

    @property
    def warnings(self) -> list[str]:
        name = self._source.name
        return [f"{name}, {listed(lines)}: {what}." for what, lines in self._warned.items()]

    def _elements(self) -> Iterator[Element]:
        """Downloads that overlap bring a transaction twice. Within one, banks do reuse an id."""
        earlier: Counter[tuple[str, ...]] = Counter()
        for part in self._parts:
            self._name_the_unread(part)
            current: Counter[tuple[str, ...]] = Counter()
            for element in (each for each in part.iter() if each.tag in TRANSACTIONS):
                paths = (["FITID"], ["DTPOSTED", "DTTRADE"], _AMOUNTS)
                current[key := tuple(text_at(element, *path) for path in paths)] += 1
                if key[0] and current[key] <= earlier[key]:
                    self._left_out["repeated"].append(line_of(element))
                else:
                    yield element
            earlier |= current

    def _name_the_unread(self, part: Element) -> None:
        for pending in part.iter("STMTTRNP"):
            self._left_out["not booked"].append(line_of(pending))
        holders = [part, *(each for each in part if each.tag in LISTS)]
        strays = [each for holder in holders for each in holder if each.tag in ("FITID", "TRNAMT")]
        if strays:
            self.faults.append(
                f"{self._source.name} has transactions of a kind that OFX does not define, which "
                f"are not read: {listed({line_of(each) for each in strays})}."
            )

    def _corrected(self) -> list[Element]:
        """Without the transactions that another replaces, deletes or reverses."""
        elements = list(self._elements())
        by_id: defaultdict[str, list[Element]] = defaultdict(list)
        for element in elements:
            by_id[text_at(element, "FITID")].append(element)
        dropped: set[Element] = set()
        for element in elements:
            if not (target := text_at(element, "CORRECTFITID", "REVERSALFITID")):
                continue
            found = [each for each in by_id[target] if each is not element][:1]
            deletes = text_at(element, "CORRECTACTION").upper() == "DELETE"
            if deletes or (found and text_at(element, "REVERSALFITID")):
                dropped.add(element)
            dropped.update(found)
            if not found:
                what = "deletes" if deletes else "corrects"
                why = f"this {what} a transaction of an earlier statement, so check that one too"
                self._warned[why].append(line_of(element))
        for element in dropped:
            self._left_out["corrected or deleted by the bank"].append(line_of(element))
        return [element for element in elements if element not in dropped]

    def _typed(self, element: Element) -> Typed | None:
        number = line_of(element)
        kind = text_at(element, "TRNTYPE", "LOANTRNTYPE").upper() or element.tag
        if kind == "HOLD":
            self._left_out["not booked"].append(number)
            return None
        # Of a split, the fraction of a share that is left over is paid out.
        if element.tag in WITHOUT_CASH and not amount_at(element, "FRACCASH"):
            self._left_out["moving no cash"].append(number)
            return None
        is_bank_line = element.tag in BANK_LINES
        dated = "DTPOSTED" if is_bank_line else "DTTRADE"
        priced = "TRNAMT" if is_bank_line else "FRACCASH" if element.tag == "SPLIT" else "TOTAL"
        posted, written = day_at(element, dated), amount_at(element, priced)
        if len(element.findall(priced)) > 1:
            raise self._source.unreadable(number, f"has a transaction with more than one {priced}")
        if posted is None or written is None:
            tag = dated if posted is None else priced
            what = f"has a transaction with {quoted(text_at(element, tag))} as its {tag}"
            raise self._source.unreadable(number, what)
        if self._trades_follow_units and element.tag in PURCHASES + SALES:
            written = abs(written) if element.tag in SALES else -abs(written)
            self._warned["purchases are positive, and are read as money out"].append(number)
        amount = self._in_currency(element, written)
        if not amount:
            self._left_out["zero" if amount == 0 else "another currency's"].append(number)
            return None
        party, text = _bank_words(element) if is_bank_line else ("", self._trade_words(element))
        check = check_number(text_at(element, "CHECKNUM"), text)
        day = day_at(element, "DTUSER") or posted
        return Typed(Line(number, posted, day, text or kind, amount, party, check), kind)

    def _in_currency(self, element: Element, amount: Decimal) -> Decimal | None:
        """CURRENCY says that the amount is yet to be converted; ORIGCURRENCY that it has been."""
        own = text_at(element, "CURRENCY/CURSYM").upper() or self.default_currency
        if own == self.currency:
            return amount
        if self.currency != self.default_currency:
            return None
        rate = amount_at(element, "CURRENCY/CURRATE")
        if rate is None or rate <= 0 or (amount * rate).adjusted() > 15:
            what = f"has an amount in {own}, with no rate to {self.currency}"
            raise self._source.unreadable(line_of(element), what)
        why = f"the amount is converted from {own} at the file's rate, and may be a cent off"
        self._warned[why].append(line_of(element))
        cent = Decimal(1).scaleb(-PLACES.get(self.currency or "", 2))
        return (amount * rate).quantize(cent, ROUND_HALF_UP)

    def _trade_words(self, element: Element) -> str:
        security = text_at(element, "UNIQUEID")
        action = text_at(element, "INCOMETYPE", "BUYTYPE", "SELLTYPE") or element.tag
        about = f"{action.upper()} {self._securities.get(security) or security}".strip()
        return joined(about, text_at(element, "MEMO"))


def _trades_follow_units(parts: Sequence[Element]) -> bool:
    """Some brokers sign a trade's total like its units, though shares that come in cost cash."""
    purchases = [each for part in parts for each in part.iter() if each.tag in PURCHASES]
    figures = (amount_at(each, tag) or 0 for each in purchases for tag in ("UNITS", "TOTAL"))
    return bool(purchases) and all(figure > 0 for figure in figures)


def _bank_words(element: Element) -> tuple[str, str]:
    """The other side, and the whole description."""
    party, memo = text_at(element, "EXTDNAME", "NAME"), text_at(element, "MEMO")
    # NAME stops at 32 characters, so many banks repeat it in full in MEMO.
    return party, memo if party and memo.startswith(party) else joined(party, memo)
