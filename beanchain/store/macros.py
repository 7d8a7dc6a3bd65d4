"""SQL macros: exact arithmetic, account names and period labels.

They are plain DuckDB, so a script that defines them runs anywhere.
"""

import re

from beanchain.store.quoting import DECIMAL

_ATTO = "0.000000000000000001::DECIMAL(19,18)"
_MILLION = "1000000"

# A one-item list with a lambda names each operand once. Without it a macro's operands are
# pasted in at every use, and nested products grow exponentially.
MACROS: dict[str, str] = {
    # DuckDB's own product of two such numbers has 36 decimals and overflows at 100. Whole and
    # fractional parts multiply without that.
    "exact_mul": f"""(a, b) AS list_transform([{{'a': a::{DECIMAL}, 'b': b::{DECIMAL}}}], lambda x:
    x.a * trunc(x.b) + trunc(x.a) * (x.b % 1)
    + ((x.a % 1)::DECIMAL(19,18) * (x.b % 1)::DECIMAL(19,18))::{DECIMAL})[1]""",
    "exact_digits": """(a) AS trunc(a)::HUGEINT * 1000000000000000000
    + ((a % 1)::DECIMAL(19,18) * 1000000000000000000::DECIMAL(19,0))::HUGEINT""",
    # Long division, six digits at a time, because `/` gives a float. Dividing by zero gives NULL.
    # A divisor of 15 digits or more would overflow, and can spare its last six decimals.
    "exact_div": f"""(a, b) AS list_transform(list_transform(list_transform(
    [{{'a': a::{DECIMAL}, 'b': b::{DECIMAL}}}],
    lambda x: {{'a': x.a, 'b': x.b, 'cut': if(abs(x.b) < 100000000000000, 1, {_MILLION})}}),
    lambda w: {{'n': exact_digits(w.a) // w.cut, 'd': nullif(exact_digits(w.b) // w.cut, 0)}}),
    lambda y:
    (y.n // y.d)::{DECIMAL} + (((y.n % y.d * {_MILLION}) // y.d * 1000000000000
    + (y.n % y.d * {_MILLION} % y.d * {_MILLION}) // y.d * {_MILLION}
    + (y.n % y.d * {_MILLION} % y.d * {_MILLION} % y.d * {_MILLION}) // y.d
    )::DECIMAL(19,0) * {_ATTO})::{DECIMAL})[1]""",
    # The tail is a rate's digits past the 18th, which matter in the inverse of a large quote.
    "at_rate": f"""(n, rate, tail) AS CASE WHEN tail = 0 THEN exact_mul(n, rate)
    ELSE exact_mul(n, rate) + exact_mul(exact_mul(n, tail), {_ATTO}) END""",
    "account_under": "(a, parent) AS starts_with(a || ':', parent || ':')",
    "account_cut": "(a, depth) AS array_to_string(string_split(a, ':')[1:depth], ':')",
    "account_with_parents": """(a) AS list_transform(
    range(1, len(string_split(a, ':')) + 1), lambda n: account_cut(a, n))""",
    "account_leaf": "(a) AS string_split(a, ':')[-1]",
    "account_digits": r"(a) AS nullif(regexp_extract(a, '.*:(\d+)(?:[^\w:][^:]*)?(?::|$)', 1), '')",
    "label_first_day": """(p) AS CASE
    WHEN p LIKE '____-W%' THEN strptime(p || '-1', '%G-W%V-%u')::DATE
    WHEN p LIKE '____-Q_' THEN make_date(p[1:4]::INTEGER, p[7]::INTEGER * 3 - 2, 1)
    ELSE (p || '-01-01')[1:10]::DATE END""",
    "label_last_day": """(p) AS (label_first_day(p) + CASE
    WHEN p LIKE '____-W%' THEN INTERVAL 7 DAY WHEN p LIKE '____-Q_' THEN INTERVAL 3 MONTH
    WHEN length(p) = 4 THEN INTERVAL 1 YEAR WHEN length(p) = 7 THEN INTERVAL 1 MONTH
    ELSE INTERVAL 1 DAY END)::DATE - 1""",
}
_CALL = re.compile(rf"\b({'|'.join(MACROS)})\(")


def macros_in(sql: str) -> list[str]:
    """The macros that a statement needs, each after those that it needs itself."""
    needed = set(_CALL.findall(sql))
    for name in reversed(MACROS):
        if name in needed:
            needed.update(_CALL.findall(MACROS[name]))
    return [name for name in MACROS if name in needed]


def definition(name: str) -> str:
    return f"CREATE OR REPLACE TEMP MACRO {name}{MACROS[name]}"
