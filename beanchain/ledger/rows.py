"""Beancount's entries to the rows of the base tables, in the column order of `schema`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Sized
from datetime import date
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any

from beancount.core import convert, data, getters, prices
from beancount.core.amount import Amount

from beanchain.ledger.catalog import KINDS
from beanchain.ledger.numbers import TooLarge, fit, is_quotient, split_rate
from beanchain.ledger.parsing import Options
from beanchain.ledger.schema import Row
from beanchain.ledger.sources import shown_name

_NOT_USERS = frozenset({"filename", "lineno", "__tolerances__", "__automatic__"})
_NO_META: dict[str, str] = {}
_NO_COST = (None, None, None, None)
_NO_PRICE = (None, None)

Place = tuple[str, int]
Rounded = dict[Place, tuple[date, str]]  # the day of each such number, and its digits


def roots(options: Options) -> dict[str, str]:
    return {kind: options[f"name_{kind}"] for kind in KINDS}


class Rows:
    """Makes the rows of one ledger, and remembers which numbers it had to round."""

    def __init__(self, main: Path, options: Options) -> None:
        kinds = {root: kind for kind, root in roots(options).items()}
        self._kind = cache(lambda account: kinds.get(account.partition(":")[0]))
        self._name = cache(lambda filename: shown_name(str(filename), main))
        self._main = str(main)
        self.rounded: Rounded = {}
        self._rootless: list[str] = []

    def tables(
        self, entries: Sequence[data.Directive], last_txn_id: int = 0, last_posting_id: int = 0
    ) -> dict[str, Iterable[Row]]:
        of: defaultdict[type, list[Any]] = defaultdict(list)
        for entry in entries:
            kind: type = type(entry)
            of[_directive(kind)].append(entry)
        return {
            "accounts": self._accounts(entries),
            "prices": map(self._price, of[data.Price]),
            "rates": rates(of[data.Price]),
            "balances": map(self._balance, of[data.Balance]),
            "commodities": map(self._commodity, of[data.Commodity]),
            "events": ((e.date, e.type, e.description, *self._source(e)) for e in of[data.Event]),
            "notes": (self._remark(e, e.comment) for e in of[data.Note]),
            "documents": (self._remark(e, self._name(e.filename)) for e in of[data.Document]),
            "queries": (
                (e.date, e.name, e.query_string, *self._place(e.meta)) for e in of[data.Query]
            ),
            "custom_directives": (
                (e.date, e.type, [_plain(v.value) for v in e.values], *self._source(e))
                for e in of[data.Custom]
            ),
            "transactions": (
                (txn_id, *_header(entry), *self._source(entry))
                for txn_id, entry in enumerate(of[data.Transaction], last_txn_id + 1)
            ),
            "postings": self._postings(of[data.Transaction], last_txn_id, last_posting_id),
        }

    def warnings(self) -> Iterator[str]:
        if self.rounded:
            (file, line), (_, number) = min(self.rounded.items())
            yield f"{file}:{line}: {number} was rounded to 18 decimals{_more(self.rounded)}"
        if self._rootless:
            yield (
                f"{self._rootless[0]} is under none of the main file's five roots, so totals"
                f" by kind leave it out{_more(self._rootless)}"
            )

    def _postings(
        self, transactions: list[data.Transaction], last_txn_id: int, posting_id: int
    ) -> Iterator[Row]:
        for txn_id, entry in enumerate(transactions, last_txn_id + 1):
            header, inherited = _header(entry), _user_meta(entry.meta)
            for posting in entry.postings:
                posting_id += 1
                own = posting.meta
                place = self._place(own if own and "lineno" in own else entry.meta)
                meta = _user_meta(own)
                yield (
                    posting_id,
                    txn_id,
                    *header,
                    posting.account,
                    self._kind(posting.account),
                    *self._amounts(posting, place, entry.date),
                    posting.flag,
                    inherited | meta if meta else inherited,
                    *place,
                )

    def _amounts(self, posting: Any, place: Place, day: date) -> Row:
        """Units, cost, price and weight. What booking could not fill in is NULL."""
        units, cost, price = posting.units, posting.cost, posting.price
        held = (self._number(units.number, place, day), _text(units.currency))
        if cost is None and price is None:
            return (*held, *_NO_COST, *_NO_PRICE, *held)
        weight = convert.get_weight(posting) if held[0] else units  # type: ignore[no-untyped-call]
        lot = _NO_COST
        if cost is not None:
            each = self._unit_price(getattr(cost, "number", None), place, day)
            lot = (each, _text(cost.currency), cost.date, cost.label)  # type: ignore[assignment]
        return (
            *held,
            *lot,
            *(
                (self._unit_price(price.number, place, day), _text(price.currency))
                if price
                else _NO_PRICE
            ),
            _fitted(weight.number, place),
            _text(weight.currency),
        )

    def _accounts(self, entries: Sequence[data.Directive]) -> Iterator[Row]:
        lives = getters.get_account_open_close(entries)  # type: ignore[no-untyped-call]
        first_uses: dict[str, data.Directive] = {}
        for entry in entries:
            if isinstance(entry, data.Transaction):
                for posting in entry.postings:
                    first_uses.setdefault(posting.account, entry)
            elif isinstance(entry, data.Pad):
                first_uses.setdefault(entry.account, entry)
                first_uses.setdefault(entry.source_account, entry)
            elif account := getattr(entry, "account", None):
                first_uses.setdefault(account, entry)
        for account, first_use in sorted(first_uses.items()):
            opened, closed = lives.get(account, (None, None))
            if self._kind(account) is None:
                self._rootless.append(account)
            yield (
                account,
                self._kind(account),
                opened and opened.date,
                closed and closed.date,
                (opened and opened.currencies) or (),
                _user_meta(opened and opened.meta),
                *self._place((opened or first_use).meta),
            )

    def _price(self, entry: data.Price) -> Row:
        number = self._number(
            entry.amount.number, self._place(entry.meta), entry.date, quotients=True
        )
        return (entry.date, entry.currency, number, entry.amount.currency, *self._source(entry))

    def _balance(self, entry: data.Balance) -> Row:
        place = self._place(entry.meta)
        return (
            entry.date,
            entry.account,
            self._number(entry.amount.number, place, entry.date),
            entry.amount.currency,
            _fitted(entry.tolerance, place),
            _fitted(entry.diff_amount.number, place) if entry.diff_amount is not None else None,
            *self._source(entry),
        )

    def _commodity(self, entry: data.Commodity) -> Row:
        name = _user_meta(entry.meta).get("name")
        return (entry.currency, entry.date, name, *self._source(entry))

    def _remark(self, entry: data.Note | data.Document, text: str) -> Row:
        labels = sorted(entry.tags or ()), sorted(entry.links or ())
        return (entry.date, entry.account, text, *labels, *self._source(entry))

    def _source(self, entry: data.Directive) -> Row:
        return (_user_meta(entry.meta), *self._place(entry.meta))

    def _place(self, meta: data.Meta) -> Place:
        return self._name(meta.get("filename") or self._main), meta.get("lineno") or 0

    def _number(
        self, number: object, place: Place, day: date, quotients: bool = False
    ) -> str | None:
        text = _fitted(number, place)
        if text and len(text) > 19 and isinstance(number, Decimal):
            cut_by_beancount = quotients and is_quotient(number)
            if Decimal(text) != number and not cut_by_beancount:
                self.rounded.setdefault(place, (day, f"{number:f}"))
        return text

    def _unit_price(self, number: object, place: Place, day: date) -> str | None:
        if isinstance(number, Decimal) and is_quotient(number):
            return _fitted(number, place)
        return self._number(number, place, day)


def rates(entries: Sequence[data.Price]) -> Iterator[Row]:
    price_map = prices.build_price_map(entries)  # type: ignore[no-untyped-call]
    for (base, quote), history in sorted(price_map.items()):
        if base != quote:
            for day, rate in history:
                where = f"The price of {base} in {quote} on {day}"
                yield (base, quote, day, *split_rate(rate, where))


@cache
def _directive(kind: type) -> type:
    """Plugins may use subclasses of Beancount's directives."""
    return next((known for known in data.ALL_DIRECTIVES if issubclass(kind, known)), kind)


def _more(cases: Sized) -> str:
    return f" (and {len(cases) - 1:,} more like it)" if len(cases) > 1 else ""


def _header(entry: data.Transaction) -> Row:
    tags, links = sorted(entry.tags or ()), sorted(entry.links or ())
    return (entry.date, entry.flag, entry.payee or None, entry.narration or "", tags, links)


def _fitted(number: object, place: Place) -> str | None:
    if not isinstance(number, Decimal | int):
        return None
    text = str(number)
    if len(text) < 20 and "E" not in text:  # nearly every number, and far quicker than rounding
        return text
    fitted = fit(Decimal(number))
    if fitted is None:
        raise TooLarge(Decimal(number), f"{place[0]}:{place[1]}")
    return f"{fitted:f}"


def _text(value: object) -> str | None:
    return value if isinstance(value, str) else None


def _user_meta(meta: data.Meta | None) -> dict[str, str]:
    if not meta or _NOT_USERS.issuperset(meta):
        return _NO_META
    return {
        str(key): _plain(value)
        for key, value in meta.items()
        if key not in _NOT_USERS and not str(key).startswith("__") and value is not None
    }


def _plain(value: object) -> str:
    match value:
        case bool():
            return "TRUE" if value else "FALSE"
        case Decimal():
            return f"{value:f}"
        case Amount():
            return f"{value.number:f} {value.currency}"
        case _:
            return str(value)
