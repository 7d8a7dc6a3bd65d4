"""A statement broken into its clauses, for reading."""

import re

_PIECE = re.compile(
    r"""'[^']*'|"[^"]*"|[()]| (?=(?:SELECT|(?<!DISTINCT )FROM|WHERE|GROUP BY|HAVING|QUALIFY"""
    r"""|ORDER BY|UNION|(?:ASOF LEFT|(?<!ASOF )LEFT|INNER|FULL|SEMI|ANTI) JOIN) )"""
)
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]")


def clauses(sql: str) -> list[str]:
    # Values have their control characters as chr(), so these can only be in a column's name,
    # which is then changed alike wherever it stands.
    sql = _CONTROL.sub(lambda found: ascii(found[0])[1:-1], sql)
    depth, start, found = 0, 0, []
    for piece in _PIECE.finditer(sql):
        depth += {"(": 1, ")": -1}.get(piece[0], 0)
        if piece[0] == " " and depth == 0:
            found.append(sql[start : piece.start()])
            start = piece.end()
    return [*found, sql[start:]]
