"""Whether the names in a question are this ledger's."""

from collections.abc import Collection, Iterable

from msgspec import Struct
from msgspec.structs import replace

from beanchain.books.naming import NUMBERED, lineage
from beanchain.errors import Declined, Problem, nearest
from beanchain.periods import read_period
from beanchain.query import tree as q
from beanchain.query.dimensions import By, Dimension
from beanchain.query.text import WEEKDAY
from beanchain.store import literal
from beanchain.workspace import Workspace


class Names:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._catalog = workspace, workspace.catalog

    def checked(self, node: Struct) -> Struct:
        """The node, once its own names are known, with a merchant's as it is today."""
        if (period := getattr(node, "period", None)) is not None:
            read_period(period, self._workspace.calendar)
        if (currency := getattr(node, "currency", None)) is not None:
            _require("currency", [currency], self._currencies())
        match node:
            case q.Accounts(names):
                _require("account", names, self._accounts())
            case q.AgainstStatement(table, account):
                _require("table", [table], self._workspace.tables, "Give it with --table.")
                _require("account", filter(None, [account]), self._accounts())
            case q.Numbered() | q.Matching():
                self._require_some_account(node)
            case q.OneOf("merchant", values):
                return replace(node, values=tuple(dict.fromkeys(map(self._merchant, values))))
            case q.OneOf():
                self._require_values(node)
            case q.Price(commodity) | q.PriceChange(commodity):
                _require("commodity", [commodity], self._currencies())
            case q.Event(name, description):
                known = self._column(f"SELECT description FROM events WHERE type = {literal(name)}")
                _require("type of event", [name], self._column("SELECT type FROM events"))
                _require(f"event of the type {name}", [description], known)
            case Dimension(By.METADATA, _, key):
                _require("metadata key", [key], self._catalog.meta)
            case Dimension(By.ACCOUNT_METADATA, _, key):
                keys = {key for account in self._catalog.accounts for key in account.meta}
                _require("metadata key of an account", [key], keys)
            case Dimension(By.HOLDING_METADATA, _, key):
                _require("metadata key of a commodity", [key], self._catalog.commodity_keys)
        return node

    def _column(self, sql: str) -> set[str]:
        return {value for (value,) in self._workspace.database.query(sql) if value is not None}

    def _accounts(self) -> set[str]:
        names = [account.name for account in self._catalog.accounts]
        return {node for name in names for node in (name.partition(":")[0], *lineage(name))}

    def _currencies(self) -> set[str]:
        catalog = self._catalog
        return {*catalog.currencies, *catalog.operating_currencies, *catalog.places}

    def _require_some_account(self, found: q.Numbered | q.Matching) -> None:
        if isinstance(found, q.Numbered):
            if not f"{found.first}{found.last or ''}".isdecimal() or "" in (
                found.first,
                found.last,
            ):
                raise Declined("An account's number has only digits.", 'Write it like "1200".')
            numbers = (NUMBERED.match(name.rpartition(":")[2]) for name in self._accounts())
            if not any(found.takes(number[1]) for number in numbers if number):
                raise Declined("No account has such a number.", "See them with: beanchain schema")
            return
        try:
            self._column(f"SELECT regexp_matches('', {literal(found.pattern)})")
        except Problem as problem:
            reason = f'"{found.pattern}" is not a regular expression.'
            raise Declined(reason, problem.reason) from None

    def _require_values(self, found: q.OneOf) -> None:
        catalog, values = self._catalog, found.values
        match found.field:
            case "payee":
                _require("payee", values, {payee.name for payee in catalog.payees})
            case "tags":
                _require("tag", values, catalog.tags)
            case "links" if values:
                _require("link", values, self._column("SELECT unnest(links) FROM transactions"))
            case "currency":
                _require("currency", values, self._currencies())
            case "holding":
                _require("holding", values, catalog.holdings)
            case "weekday":
                _require("weekday", values, WEEKDAY.words)
            case "meta":
                _require("metadata key", [found.key], catalog.meta)
                used = f"SELECT DISTINCT meta[{literal(found.key)}] FROM postings"
                _require(found.key, values, catalog.meta[found.key] or self._column(used))

    def _merchant(self, name: str) -> str:
        """A saved question may know it by a name that a better spelling has since replaced."""
        known = [merchant.name for merchant in self._catalog.books.merchants]
        if name in known:
            return name
        from beanchain.books.merchants import name_words

        spelt = self._column(
            "SELECT merchant FROM transactions"
            f" WHERE lower({literal(name)}) IN (lower(merchant), lower(coalesce(payee, narration)))"
        )
        if not spelt and (words := name_words(name)):
            spelt = {p.merchant for p in self._catalog.payees if name_words(p.name) == words}
        if len(spelt) != 1:
            _require("payee", [name], sorted(spelt) or known)
        return spelt.pop()


def _require(noun: str, wanted: Iterable[str], known: Collection[str], otherwise: str = "") -> None:
    for name in wanted:
        if name not in known:
            near = ", ".join(nearest(name, sorted(known)))
            hint = f"Nearest: {near}." if near else otherwise or "It has none at all."
            raise Declined(f'The ledger has no {noun} "{name}".', hint)
