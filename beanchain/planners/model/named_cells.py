"""What a question on a plain table mentions: its cells, and negations. A ledger has a catalog."""

import re

from beanchain.planners.builtin import Mention
from beanchain.store import Database, Table, quote

_NEGATION = r"\b(?:not|never|except|excluding|without|besides|other than|apart from|\w+n['’]t)\b"
_MOST_COLUMNS = _MOST_CELLS = 50


def table_mentions(question: str, table: Table, database: Database) -> list[Mention]:
    """Texts of four letters or more, and years: anything shorter is too often a coincidence."""
    text = question.lower().encode(errors="replace").decode()
    found: set[str] = set()
    for column in [c for c in table.columns if c.type in ("text", "integer")][:_MOST_COLUMNS]:
        name = quote(column.name)
        telling = (
            f"length({name}) > 3" if column.type == "text" else f"{name} BETWEEN 1500 AND 2200"
        )
        cells = database.query(
            f"SELECT DISTINCT lower({name}::VARCHAR) AS cell FROM {quote(table.name)}"
            f" WHERE {telling} AND contains(?, cell) ORDER BY cell LIMIT {_MOST_CELLS}",
            text,
        )
        found |= {cell for (cell,) in cells if re.search(rf"(?<!\w){re.escape(cell)}(?!\w)", text)}
    longest = sorted(cell for cell in found if not any(cell in other for other in found - {cell}))
    negations = dict.fromkeys(re.findall(_NEGATION, text))
    return [Mention(c, "cell") for c in longest] + [Mention(n, "negation") for n in negations]
