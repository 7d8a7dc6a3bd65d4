"""A chain's steps folded into one BQL query, as far as BQL reaches."""

from collections.abc import Mapping
from dataclasses import replace

from beanchain.audit.bql_findings import in_own_columns
from beanchain.audit.bql_query import Query, aggregated
from beanchain.audit.bql_words import KINDS, POSTING_COLUMNS, Inexpressible, in_bql
from beanchain.chain import Step
from beanchain.ops import (
    AddColumn,
    Aggregate,
    Convert,
    FillPeriods,
    GroupBy,
    Join,
    Scope,
    SelectColumn,
    SelectRow,
    SortBy,
)
from beanchain.store import Table, quote
from beanchain.store.expressions import Call, Name, Node, Value, parse, walk

_MOST_NODES = 2_000


class Folding:
    """Gives each step's table a query, from those of the tables that it reads."""

    def __init__(self, scope: Scope, roots: Mapping[str, str]) -> None:
        self._scope, self._roots = scope, roots
        self.queries = {"postings": Query({n: Name(bql) for n, bql in POSTING_COLUMNS.items()})}

    def add(self, step: Step) -> None:
        self.queries[step.name] = self._folded(step, self._query(step.source.name))

    def _query(self, table: str) -> Query:
        if table not in self.queries:
            raise Inexpressible(f"the table {table}")
        return self.queries[table]

    def _folded(self, step: Step, query: Query) -> Query:
        operation, source = step.operation, step.source
        if query.filled and not isinstance(operation, AddColumn | SelectColumn):
            raise Inexpressible("empty periods")
        match operation:
            case SelectRow(where=where):
                test = self._node(where, query, source)
                if (
                    query.limit is None
                    and query.groups
                    and aggregated(test)
                    and not _has_bare_column(test)
                ):
                    return replace(query, having=(*query.having, test))
                query = self._filterable(query)
                return _filtered(query, self._node(where, query, source))
            case SelectColumn():
                kept = operation.kept(source).items()
                return replace(
                    query, columns={b: query.columns[a] for a, b in kept if a in query.columns}
                )
            case AddColumn(name=name, expression=str(expression)):
                return self._added(name, expression, query, step)
            case GroupBy():
                return self._grouped(operation, query, step)
            case SortBy(keys=keys, limit=limit) if not (limit and operation.within):
                query = self._nested(query) if query.limit is not None else query
                order = [(name, False) for name in operation.within]
                order += [(key.column, key.descending) for key in keys]
                nodes = tuple((_column(name, query), down) for name, down in order)
                return replace(query, order=nodes, limit=step.table.row_count if limit else None)
            case Convert():
                return self._converted(operation, query, source)
            case FillPeriods():
                return replace(query, filled=True)
            case Join(how="semi" | "anti", on=[key], where=None):
                return self._among(operation, key, self._filterable(query))
        window = isinstance(operation, AddColumn)
        raise Inexpressible("a window or labels" if window else f"such a {operation.op_name()}")

    def _node(self, text: str, query: Query, source: Table) -> Node:
        def placed(node: Node) -> Node:
            if isinstance(node, Call):
                node = in_own_columns(node, self._scope)
                return Call(node.function, tuple(map(placed, node.arguments)))
            return _column(source.spelled(node.column), query) if isinstance(node, Name) else node

        whole = placed(parse(text, self._scope))
        if sum(1 for _ in walk(whole)) > _MOST_NODES:
            raise Inexpressible("so long an expression")
        return whole

    def _added(self, name: str, expression: str, query: Query, step: Step) -> Query:
        node = self._node(expression, query, step.source)
        if isinstance(node, Call) and node.function == "round_money":
            node = Call("round", (node.arguments[0], Value(self._places(name, step.table))))
        elif query.filled:
            raise Inexpressible("empty periods")
        in_bql(node, self._roots)
        if query.groups is not None and aggregated(node) and _has_bare_column(node):
            query = self._nested(query)  # BQL cannot mix a key and an aggregate in one target
            node = self._node(expression, query, step.source)
        return replace(query, columns={**query.columns, name: node})

    def _places(self, name: str, table: Table) -> int:
        unit = quote(table.units[name]) if name in table.units else "NULL"
        used = self._scope.database.query(f"SELECT DISTINCT {unit} FROM {quote(table.name)}")
        places = {max(2, self._scope.places.get(currency, 2)) for (currency,) in used}
        if len(places) > 1:
            raise Inexpressible("rounding by currency")
        return max(places, default=2)

    def _grouped(self, operation: GroupBy, query: Query, step: Step) -> Query:
        if query.groups is not None or query.limit is not None:
            query = self._nested(query)
        aggregates = {a.name: a for a in operation.aggregates}
        keys = {n: _column(n, query) for n in step.table.names if n not in aggregates}
        match operation.aggregates:
            case [Aggregate(function="count_distinct", where=None) as counting]:
                counted = self._node(str(counting.value(step.source)), query, step.source)
                pairs = replace(
                    query, columns={**keys, counting.name: counted}, order=(), distinct=True
                )
                query = self._nested(pairs)
                keys = {name: query.columns[name] for name in keys}
                values: dict[str, Node] = {
                    counting.name: Call("count", (query.columns[counting.name],))
                }
            case _:
                values = {n: self._aggregate(a, query, step.source) for n, a in aggregates.items()}
        columns = {name: (keys | values)[name] for name in step.table.names}
        return replace(query, columns=columns, groups=tuple(keys.values()), order=())

    def _aggregate(self, aggregate: Aggregate, query: Query, source: Table) -> Node:
        text, function = aggregate.value(source), aggregate.function
        value = self._node(text, query, source) if text else Name("*")
        if aggregate.where and (function == "sum" or text is None):
            test = self._node(aggregate.where, query, source)
            return Call("sum", (Call("case", (test, value if text else Value(1), Value(0))),))
        if aggregate.where or function in ("median", "count_distinct", "xirr", "annual_growth"):
            raise Inexpressible(f"such a {function.replace('_', ' ')}")
        if function == "average":
            return Call("/", (Call("sum", (value,)), Call("count", (value,))))
        return Call(function, (value,))

    def _converted(self, operation: Convert, query: Query, source: Table) -> Query:
        """The postings are converted in place of their sums, which comes to the same."""
        name, unit = operation.money(source)
        held: dict[Node, str] = {Name("currency"): "position", Name("currency(weight)"): "weight"}
        amount = None if query.source else held.get(_column(unit, query))
        day = self._node(operation.at, query, source)
        if amount is None or aggregated(day) or operation.into or query.limit is not None:
            raise Inexpressible("such a convert")
        if operation.as_paid:
            raise Inexpressible("a posting's own price")
        number = Name("number" if amount == "position" else "number(weight)")
        if amount == "position" and "cost_currency" not in source.names:
            amount = "units(position)"
        to = in_bql(Value(operation.target(self._scope)), self._roots)
        converted = f"convert({amount}, {to}, {in_bql(day, self._roots)})"
        moved = {
            column: _rescaled(_column(column, query), number, Name(f"number({converted})"))
            for column in source.units
            if source.units[column] == unit and (column in query.columns or column == name)
        }
        return replace(
            query, columns={**query.columns, **moved, unit: Name(f"currency({converted})")}
        )

    def _among(self, operation: Join, key: str, query: Query) -> Query:
        other = self._query(operation.other)
        if other.filled:
            raise Inexpressible("empty periods")
        other = other if other.groups is None and other.limit is None else self._nested(other)
        values = replace(other, columns={key: _column(key, other)}, order=()).text(self._roots)
        test = Call("among", (_column(key, query), Name(values)))
        return _filtered(query, test if operation.how == "semi" else Call("not", (test,)))

    def _filterable(self, query: Query) -> Query:
        return self._nested(query) if query.limit is not None or query.groups is not None else query

    def _nested(self, query: Query) -> Query:
        aliases = query.aliases()
        columns = {name: Name(alias) for name, alias in aliases.items()}
        for name in (name for name, node in query.columns.items() if node in KINDS):
            if name != "kind":
                raise Inexpressible("the kind of an account under another name")
            columns[name] = KINDS[1]
        return Query(columns, source=query.text(self._roots))


def _filtered(query: Query, test: Node) -> Query:
    return replace(query, where=(*query.where, test))


def _column(name: str, query: Query) -> Node:
    if name not in query.columns:
        raise Inexpressible(f'the column "{name}"')
    return query.columns[name]


def _rescaled(node: Node, number: Name, converted: Name) -> Node:
    """A sum of postings' numbers, with each number converted."""
    match node:
        case Call("case", (when, then, otherwise)):
            return Call(
                "case", (when, *(_rescaled(n, number, converted) for n in (then, otherwise)))
            )
        case Call("sum" | "negate" | "+" | "-" as function, parts):
            return Call(function, tuple(_rescaled(part, number, converted) for part in parts))
        case Value(0):
            return node
    if node != number:
        raise Inexpressible("a conversion of a computed amount")
    return converted


def _has_bare_column(node: Node) -> bool:
    if isinstance(node, Call):
        inside = node.function in ("sum", "count", "min", "max")
        return not inside and any(map(_has_bare_column, node.arguments))
    return isinstance(node, Name)
