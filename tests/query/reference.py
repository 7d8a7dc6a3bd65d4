"""Writes the manual's tables of measures and dimensions, and the JSON schema, from the types."""

import json
from pathlib import Path

from beanchain.query.as_json import json_schema
from beanchain.query.dimensions import By
from beanchain.query.measures import Measure

PAGE = Path(__file__).parents[2] / "docs" / "queries.md"
SCHEMA = PAGE.with_name("query.schema.json")
MARK = "<!-- The rest, and the schema, are generated: python -m tests.query.reference -->\n"


def page():
    measures = [
        f"| `{m.words}` | {'on a date' if m.level else 'in a period'} | {m.meaning} |"
        for m in Measure
    ]
    dimensions = ", ".join(f"`{by.noun}`" for by in By)
    lines = [
        PAGE.read_text("utf-8").partition(MARK)[0] + MARK,
        "## Measures\n",
        "| Measure | Holds | Is |\n| --- | --- | --- |",
        *measures,
        "\n## Dimensions\n",
        f"{dimensions}.\n",
        "Metadata takes its key (`metadata project`). Below a category are `subcategory` and",
        "`category at depth 4`.",
    ]
    return "\n".join(lines) + "\n"


def schema():
    """One line for each type, so that a change shows as one."""
    whole = json_schema()
    types = [
        f"  {json.dumps(name)}: {json.dumps(each)}" for name, each in whole.pop("$defs").items()
    ]
    return json.dumps(whole)[:-1] + ', "$defs": {\n' + ",\n".join(types) + "\n}}\n"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
    SCHEMA.write_text(schema(), "utf-8")
