"""Each tool's arguments in JSON Schema, made from the types that read them."""

from typing import Any

import msgspec

from beanchain.ops import AnyOperation
from beanchain.query.as_json import json_schema
from beanchain.query.measures import Measure
from beanchain.saved_chains import ready_made_chains
from beanchain.saved_chains.running import HOME_CURRENCY
from beanchain.serving import tools
from beanchain.serving.bounds import Json
from beanchain.store.expressions.functions import LISTED

_OPERATIONS = """\
`postings` has one row for each leg of a transaction, and the legs add up to zero: select accounts \
before you sum. `number` is signed, in `currency`; income and debts are negative. In sums of \
income or expenses keep only `bookkeeping IS NULL`. Entries can be dated in the future, which \
during(date, 'all dates') leaves out. Conditions and new columns are SQL expressions on one row, \
with no SELECT or sum(), and only these functions:"""


def input_schema(tool: type[tools.Tool]) -> Json:
    """An object at the top, as the protocol demands, with the types that it refers to."""
    schema: Json = msgspec.json.schema(tool)["$defs"][tool.__name__]
    del schema["description"]  # the tool has it
    arguments = schema["properties"]
    if tool is tools.RunQuery:
        query = json_schema()
        schema["$defs"] = query.pop("$defs")
        measures = "; ".join(f"{measure.words}: {measure.meaning}" for measure in Measure)
        arguments["query"] |= query | {"description": f"The measures are {measures}."}
    elif tool is tools.RunOperations:
        operation = msgspec.json.schema(AnyOperation)
        schema["$defs"] = operation.pop("$defs")
        functions = (f"{function.usage} {function.doc}" for function in LISTED.values())
        described = "\n".join([_OPERATIONS, *functions])
        arguments["operations"] |= {"items": operation, "description": described}
    elif tool is tools.RunReport:
        reports = ready_made_chains()
        about = (f"{name}: {report.question}" for name, report in reports.items())
        arguments["name"] |= {"enum": list(reports), "description": "\n".join(about)}
        defaults = (
            f"{name}: " + ", ".join(f"{key} = {value}" for key, value in report.parameters.items())
            for name, report in reports.items()
        )
        described = "\n".join(["Each report's own, with their defaults:", *defaults])
        arguments["parameters"]["description"] = described.replace(HOME_CURRENCY, "the main one")
    lean: Json = _lean(schema)
    return lean


def _lean(schema: Any, of_names: bool = False) -> Any:
    """Without the keywords that tell a model nothing: it reads these in every conversation."""
    if isinstance(schema, list):
        return [_lean(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    return {
        key: _lean(value, not of_names and key in ("properties", "$defs"))
        for key, value in schema.items()
        if of_names or key not in ("title", "discriminator")
    }
