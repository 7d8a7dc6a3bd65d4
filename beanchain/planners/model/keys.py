"""An expression as a key of group_by or sort_by. It becomes a step of its own, for the guards."""

from msgspec.structs import replace

from beanchain.chain import Chain
from beanchain.errors import Problem
from beanchain.ops import AddColumn, GroupBy, SortBy
from beanchain.planners.model.drafts import Draft
from beanchain.store.expressions import Call, Value, parse


def with_key_columns(draft: Draft, chain: Chain) -> list[Draft]:
    """An add_column for each such key, and last the draft with those columns as its keys."""
    operation, database = draft.operation, chain.scope.database
    if not isinstance(operation, GroupBy | SortBy):
        return [draft]
    if operation.source not in (None, *database.table_names()):
        return [draft]  # running it will say so
    columns = (database.table(operation.source) if operation.source else chain.latest).names
    if isinstance(operation, GroupBy):
        keys, made = operation.by, [aggregate.name for aggregate in operation.aggregates]
    else:
        keys, made = [*(key.column for key in operation.keys), *operation.within], []
    names: dict[str, str] = {}
    for key in dict.fromkeys(keys):
        if key not in columns and (name := _name_of(key, chain)):
            names[key] = _free(name, [*columns, *made, *names.values()])
    if not names:
        return [draft]
    first, *others = (AddColumn(name, key) for key, name in names.items())
    steps = [replace(first, source=operation.source), *others, _renamed(operation, names)]
    return [Draft(step, draft.why) for step in steps]


def _name_of(key: str, chain: Chain) -> str | None:
    """None unless the key is an expression."""
    try:
        tree = parse(key, chain.scope)
    except Problem:
        return None
    match tree:
        case Call("period", (_, Value(str(grain)))):
            return grain
        case Call("year" | "quarter" | "month" | "day" as part, _):
            return part
    return "key" if isinstance(tree, Call) else None


def _free(name: str, taken: list[str]) -> str:
    lower = {each.lower() for each in taken}
    numbered = (f"{name}_{number}" for number in range(2, len(taken) + 3))
    return next(free for free in (name, *numbered) if free.lower() not in lower)


def _renamed(operation: GroupBy | SortBy, names: dict[str, str]) -> GroupBy | SortBy:
    if isinstance(operation, GroupBy):
        return replace(operation, source=None, by=[names.get(key, key) for key in operation.by])
    keys = [replace(key, column=names.get(key.column, key.column)) for key in operation.keys]
    within = [names.get(key, key) for key in operation.within]
    return replace(operation, source=None, keys=keys, within=within)
