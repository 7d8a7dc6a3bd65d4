"""The values that a ledger has for an account, a payee, a tag and so on, whatever the period."""

from msgspec import Struct

from beanchain.books import Role
from beanchain.chain.guards.origins import Origin
from beanchain.ops import Scope
from beanchain.store import literal, quote
from beanchain.store.expressions import Call, Name, Node, Value, compile_expression, walk

_KINDS = "SELECT unnest(['assets', 'liabilities', 'equity', 'income', 'expenses'])"
_CURRENCIES = """SELECT currency FROM commodities UNION ALL SELECT base FROM rates
    UNION ALL SELECT unnest(currencies) FROM accounts
    UNION ALL SELECT unnest([currency, cost_currency, price_currency])
    FROM (SELECT DISTINCT currency, cost_currency, price_currency FROM postings)"""
_LEDGER_TABLES = frozenset(
    "postings transactions accounts prices rates balances commodities notes documents"
    " events".split()
)
_SAME_NAME = ("lower", "upper", "trim", "each", "as text")
_ACCOUNT_PARTS = {
    "cut": "account",
    "leaf": "account name",
    "account_number": "account number",
    "split_part": "account name",
}


class Domain(Struct, frozen=True):
    noun: str
    values: str  # a SELECT of one column


def currencies(scope: Scope) -> Domain:
    return Domain("currency", f"{_CURRENCIES} UNION ALL SELECT {literal(scope.home_currency)}")


def is_ledger_table(table: str, scope: Scope) -> bool:
    return scope.entries is not None and table in _LEDGER_TABLES


def meta_keys(table: str) -> Domain:
    keys = (f"SELECT unnest(map_keys(meta)) FROM {name}" for name in _with_meta(table))
    return Domain("metadata key", " UNION ALL ".join(keys))


def domain(source: Origin, scope: Scope) -> Domain | None:
    """None for what is free text, a date or a number: any value of those may be asked for."""
    table, node = source
    if not is_ledger_table(table, scope):
        return None
    match node:
        case Name("kind"):
            return Domain("kind of account", _KINDS)
        case Name("account"):
            return Domain("account", "SELECT account FROM accounts")
        case Name("payee"):
            return Domain("payee", "SELECT payee FROM transactions")
        case Name("merchant"):
            return Domain("merchant", "SELECT merchant FROM transactions")
        case Name("role"):
            return Domain("role", f"SELECT unnest({literal([role.value for role in Role])})")
        case Name("tags" | "links" as column):
            holders = "transactions" if table == "postings" else table
            return Domain(column[:-1], f"SELECT unnest({column}) FROM {holders}")
        case Name(column) if column.endswith("currency") or column in ("base", "quote"):
            return currencies(scope)
        case Name("type"):
            return Domain("type of event", "SELECT type FROM events")
        case Call("item", (Name("meta"), Value(str(key)))):
            values = (f"SELECT meta[{literal(key)}] FROM {name}" for name in _with_meta(table))
            return Domain(key, " UNION ALL ".join(values))
        case Call("item", (Name("tags" | "links") as items, _)):
            return domain((table, items), scope)
        case Call("coalesce", (inner, Value(str(blank)))) if whole := domain((table, inner), scope):
            return Domain(whole.noun, f"{whole.values} UNION ALL SELECT {literal(blank)}")
        case Call(function, (inner,)) if function in _SAME_NAME:
            whole = domain((table, inner), scope)
            if whole is None or function in ("each", "as text"):
                return whole
            return Domain(whole.noun, f"SELECT {function}(v) FROM ({whole.values}) AS d(v)")
        case Call(function, _) if function in _ACCOUNT_PARTS and _names(node) == {"account"}:
            part = compile_expression(node, scope, scope.database.table("accounts")).sql
            return Domain(_ACCOUNT_PARTS[function], f"SELECT {part} FROM accounts")
    return None


def with_parents(accounts: Domain) -> Domain:
    depths = "range(1, len(string_split(v, ':')) + 1)"
    parents = f"unnest(list_transform({depths}, lambda n: account_cut(v, n)))"
    return Domain("account", f"SELECT {parents} FROM ({accounts.values}) AS d(v)")


def _with_meta(table: str) -> list[str]:
    return ["transactions", "postings"] if table in ("transactions", "postings") else [quote(table)]


def _names(node: Node) -> set[str]:
    return {part.column for part in walk(node) if isinstance(part, Name)}
