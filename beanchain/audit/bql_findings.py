"""A test of a merchant or a role as a test of payees or accounts, which BQL has."""

from beanchain.ops import Scope
from beanchain.store import literal
from beanchain.store.expressions import Call, Name, Node, Value


def in_own_columns(test: Call, scope: Scope) -> Call:
    """Any other expression is returned as it is."""
    subject, *values = test.arguments or (None,)
    wanted = [str(value.value) for value in values if isinstance(value, Value)]
    if test.function not in ("=", "in") or len(wanted) != len(values):
        return test
    options: list[Node] = []
    if subject == Name("role"):
        found = f"SELECT account FROM accounts WHERE role IN {literal(wanted)} ORDER BY 1"
        options = [_equals("account", account) for (account,) in scope.database.query(found)]
    elif subject == Name("merchant"):
        spellings = scope.database.query(
            "SELECT DISTINCT payee, CASE WHEN payee IS NULL THEN narration END FROM transactions"
            f" WHERE merchant IN {literal(wanted)} ORDER BY ALL"
        )
        no_payee = Call("is null", (Name("payee"),))
        options = [
            _equals("payee", payee)
            if payee
            else Call("and", (no_payee, _equals("narration", text)))
            for payee, text in spellings
        ]
    return Call("or", tuple(options)) if options else test


def _equals(column: str, value: str) -> Call:
    return Call("=", (Name(column), Value(value)))
