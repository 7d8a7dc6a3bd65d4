"""A filter on a name that the ledger does not have would report zero, or leave nothing out."""

from collections.abc import Iterator

from msgspec import Struct

from beanchain.chain.guards import domains
from beanchain.chain.guards.candidate import Candidate, Tripped
from beanchain.chain.guards.domains import Domain
from beanchain.chain.guards.origins import Origin, origin
from beanchain.chain.trail import Check
from beanchain.errors import nearest
from beanchain.ops import Convert
from beanchain.store import Column, Table, literal, quote
from beanchain.store.expressions import Call, Name, Node, Value, compile_expression, walk

NAME = "unknown value"
_PATTERNS = ("starts_with", "ends_with", "like", "ilike", "mentions", "contains", "regexp_matches")
_VALUES = Table("d", (Column("v", "text"),), 0)


def unknown_value(candidate: Candidate) -> Iterator[Check]:
    operation, scope = candidate.operation, candidate.scope
    if isinstance(operation, Convert):
        _require([operation.target(scope)], domains.currencies(scope), candidate)
    for tree in operation.trees(candidate.source, scope):
        yield from _Inspection(candidate).visit(tree, optional=False)


class _Inspection(Struct, frozen=True):
    candidate: Candidate

    def visit(self, node: Node, optional: bool) -> Iterator[Check]:
        """Under OR a pattern may match nothing, and under coalesce a key may be missing."""
        if not isinstance(node, Call):
            return
        for argument in node.arguments:
            lenient = node.function == "coalesce" or (node.function == "or" and _pattern(argument))
            yield from self.visit(argument, lenient or (optional and node.function != "or"))
        texts = [v.value for v in node.arguments if isinstance(v, Value) and type(v.value) is str]
        subjects = [part for part in node.arguments if not isinstance(part, Value)]
        if texts and len(subjects) == 1 and node.function in _TESTS:
            source = self._origin(subjects[0])
            if source and (node.function in ("=", "<>", "is") or subjects[0] is node.arguments[0]):
                yield from self._inspect(node, source, texts, optional)

    def _origin(self, subject: Node) -> Origin | None:
        table = self.candidate.source.name
        names = [part.column for part in walk(subject) if isinstance(part, Name)]
        others = self.candidate.operation.others()
        theirs = [name.startswith("other.") for name in names]
        if others and any(theirs):
            return origin(_unprefixed(subject), others[0], self.candidate) if all(theirs) else None
        return origin(subject, table, self.candidate)

    def _inspect(
        self, test: Call, source: Origin, texts: list[str], optional: bool
    ) -> Iterator[Check]:
        (table, subject), scope = source, self.candidate.scope
        if subject == Name("meta") and domains.is_ledger_table(table, scope):
            if not optional:
                _require(texts, domains.meta_keys(table), self.candidate)
            return
        if not domains.is_ledger_table(table, scope):
            if isinstance(subject, Name) and test.function in ("=", "<>", "in"):
                yield from _in_a_file(texts, table, subject.column, self.candidate)
            return
        if test.function == "item" or (domain := domains.domain(source, scope)) is None:
            return
        if test.function == "under":
            _require(texts, domains.with_parents(domain), self.candidate)
        elif test.function not in _PATTERNS or subject in (Name("tags"), Name("links")):
            _require([text for text in texts if text], domain, self.candidate)
        elif not optional:
            yield from self._match(test.function, texts[0], domain)

    def _match(self, function: str, pattern: str, domain: Domain) -> Iterator[Check]:
        test = Call(function, (Name("v"), Value(pattern)))
        sql = compile_expression(test, self.candidate.scope, _VALUES).sql
        if self.candidate.first(f"SELECT 1 FROM ({domain.values}) AS d(v) WHERE {sql}"):
            return
        reason = f'No {domain.noun} matches "{pattern}".'
        if domain.noun == "account" and ":" in pattern and function != "regexp_matches":
            raise Tripped(NAME, reason, _hint(pattern, domain, self.candidate))
        yield Check(NAME, reason.rstrip("."), "warning")


_TESTS = ("=", "<>", "is", "in", "under", "item", *_PATTERNS)


def _pattern(node: Node) -> bool:
    return isinstance(node, Call) and node.function in _PATTERNS


def _unprefixed(node: Node) -> Node:
    if isinstance(node, Call):
        return Call(node.function, tuple(map(_unprefixed, node.arguments)))
    return Name(node.column.removeprefix("other.")) if isinstance(node, Name) else node


def _in_a_file(wanted: list[str], table: str, column: str, candidate: Candidate) -> Iterator[Check]:
    """A file has no list of its names, so a value that it lacks may be a fair question."""
    if candidate.scope.database.table(table).column(column).type == "text":
        domain = Domain(column, f"SELECT {quote(column)} FROM {quote(table)}")
        if (missing := _missing(wanted, domain, candidate)) is not None:
            hint = _hint(missing, domain, candidate).rstrip(".")
            yield Check(NAME, f'No row of {table} has the {column} "{missing}". {hint}', "warning")


def _require(wanted: list[str], domain: Domain, candidate: Candidate) -> None:
    if (missing := _missing(wanted, domain, candidate)) is not None:
        reason = f'The ledger has no {domain.noun} "{missing}".'
        raise Tripped(NAME, reason, _hint(missing, domain, candidate))


def _missing(wanted: list[str], domain: Domain, candidate: Candidate) -> str | None:
    asked = f"SELECT unnest({literal(wanted)}::VARCHAR[]) AS v"
    found = candidate.first(
        f"SELECT v FROM ({asked}) ANTI JOIN ({domain.values}) AS d(v) USING (v) ORDER BY v"
    )
    return found[0] if found else None


def _hint(wanted: str, domain: Domain, candidate: Candidate) -> str:
    sql = f"SELECT DISTINCT v FROM ({domain.values}) AS d(v) WHERE v NOTNULL ORDER BY v"
    known = [value for (value,) in candidate.scope.database.query(sql)]
    if domain.noun == "account" and any(name.startswith(f"{wanted}:") for name in known):
        return f"It has accounts below that: write under(account, '{wanted}')."
    near = ", ".join(nearest(wanted, known))
    return f"Nearest: {near}." if near else "It has none at all."
