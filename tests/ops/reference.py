"""Makes docs/operations.md from the operations' types: python -m tests.ops.reference"""

import inspect as source
import re
from pathlib import Path

import msgspec
from msgspec import inspect

from beanchain import limits
from beanchain.ops import OPERATIONS
from beanchain.store.expressions.functions import LISTED

PAGE = Path(__file__).parents[2] / "docs/operations.md"
OPENING = """# Operations

<!-- Generated from the types. Remake it with: python -m tests.ops.reference -->

A chain is a list of steps, each one operation. The first reads `postings`, and each later one reads
the table before it. Step 1 makes `t1`, step 2 `t2`, and so on; any step can name an earlier table
or a base table as its `source`. `beanchain schema` lists the base tables, and
[Saved chains](chains.md) shows a whole file.

A money column knows which column holds its currency, and takes it along through every step.
"""
EXPRESSIONS = f"""## Expressions

Conditions and new columns are written in a subset of DuckDB's SQL:

| Part | Written |
| --- | --- |
| columns | `number`, `"2025-03"`; in a join, `other.number` |
| values | `'text'`, `12.50`, `DATE '2025-03-31'`, `TRUE`, `NULL` |
| parameters | `$limit`; inside a period too, as in `'through $period'` |
| operators | `+ - * / %`, `= <> < <= > >=`, `AND OR NOT`, `\\|\\|` |
| tests | `IN (…)`, `BETWEEN`, `LIKE`, `ILIKE`, `IS NULL`, `'trip' IN tags` |
| items | `meta['project']`, `links[1]` |
| choices | `CASE WHEN … THEN … ELSE … END` |
| casts | `::DECIMAL`, `::INTEGER`, `::TEXT`, `::DATE`, `::BOOLEAN` |

An expression is checked before it runs. A subquery, a file, a setting, a second statement or a
function that is not listed below is refused by name.

Two things differ from SQL. A negation is true of a missing value, so `payee <> 'Shop'` keeps the
rows that have no payee. And there are no floats: a number has up to 20 digits before the point and
18 after it, products and quotients included. Dividing by zero gives a missing value.

| Function | Gives |
| --- | --- |
{{functions}}

## Limits

| What | At most |
| --- | --- |
| steps in a chain | {limits.CHAIN_STEPS} |
| nesting of an expression | {limits.EXPRESSION_DEPTH} |
| characters in an expression | {limits.EXPRESSION_CHARACTERS:,} |
| columns made by a pivot | {limits.PIVOT_COLUMNS} |
| rows made by `fill_periods` | {limits.FILLED_ROWS:,} |
| time for a step | the setting `step_seconds` |
| memory for the tables | the setting `memory_mib` |
"""


def page():
    parts = {}
    sections = [section(f"## {name}", op, parts) for name, op in OPERATIONS.items()]
    sections.append("## Parts of arguments\n")
    done = set()
    while waiting := [name for name in parts if name not in done]:
        done.update(waiting)
        sections += [section(f"### {name}", parts[name], parts) for name in waiting]
    functions = "\n".join(f"| `{f.usage}` | {f.doc} |" for f in LISTED.values())
    return "\n".join([OPENING, *sections, EXPRESSIONS.replace("{functions}", functions)])


def section(heading, struct, parts):
    rows = [
        f"| `{field.name}` | {kind(field.type, parts)} | {default(field)} | {meaning(field.type)} |"
        for field in inspect.type_info(struct).fields
        if field.name != "source"
    ]
    about = [source.cleandoc(struct.__doc__), ""] if struct.__doc__ else []
    table = ["| Key | Type | Default | Meaning |", "| --- | --- | --- | --- |", *rows]
    return "\n".join([heading, "", *about, *table, ""])


def inner(info):
    return info.type if isinstance(info, inspect.Metadata) else info.types[0]


def kind(info, parts):
    match info:
        case inspect.Metadata() | inspect.UnionType():
            return kind(inner(info), parts)
        case inspect.ListType():
            return f"list of {kind(info.item_type, parts)}"
        case inspect.LiteralType():
            return ", ".join(f"`{value}`" for value in info.values)
        case inspect.StructType():
            name = re.sub(r"(?<=.)([A-Z])", r" \1", info.cls.__name__).lower()
            parts[name] = info.cls
            return f"[{name}](#{name.replace(' ', '-')})"
    words = {"StrType": "text", "IntType": "integer", "BoolType": "boolean"}
    return (words | {"DictType": "table of texts"})[type(info).__name__]


def meaning(info):
    if isinstance(info, inspect.Metadata):
        return info.extra_json_schema["description"]
    return meaning(inner(info)) if isinstance(info, inspect.UnionType) else ""


def default(field):
    if field.required:
        return "required"
    plain = field.default not in (None, msgspec.NODEFAULT)
    return f"`{msgspec.json.encode(field.default).decode()}`" if plain else ""


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
