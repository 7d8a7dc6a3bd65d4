"""The checked subset of DuckDB SQL in which conditions and new columns are written.

Text is parsed to a small tree, and SQL is printed from that tree alone. What the tree cannot
hold (a subquery, a file, a second statement, an unlisted function) never reaches the database.
"""

from beanchain.store.expressions.addends import addends
from beanchain.store.expressions.compiler import compile_expression
from beanchain.store.expressions.english import in_english
from beanchain.store.expressions.money import Compiled
from beanchain.store.expressions.parser import Context, parse
from beanchain.store.expressions.tree import Call, Days, Name, Node, Value, walk, written

__all__ = [
    "Call",
    "Compiled",
    "Context",
    "Days",
    "Name",
    "Node",
    "Value",
    "addends",
    "compile_expression",
    "in_english",
    "parse",
    "walk",
    "written",
]
