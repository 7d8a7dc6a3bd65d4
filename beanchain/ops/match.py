from beanchain.ops.base import Scope, Select
from beanchain.ops.lineage import Link, Term
from beanchain.ops.match_arguments import MatchArguments
from beanchain.ops.match_sides import Sides, solve
from beanchain.store import Table


class Match(MatchArguments, frozen=True, tag="match"):
    """Pair rows one to one, by equal amounts on nearby dates, making as many pairs as can be.

    The result has a row for each pair and each leftover. Its `status` is matched, amount_differs,
    unmatched (only in this table) or other_unmatched. A column name that both tables have gets
    `other_` before it. With no other table, each outflow pairs with an inflow of the same size, as
    the halves of a transfer do, and every leftover is unmatched.
    """

    def others(self) -> list[str]:
        return [self.other] if self.other else []

    def select(self, source: Table, scope: Scope) -> Select:
        sides = Sides(self, source, scope)
        sides.check()
        return Select(sides.select(solve(sides)), sides.units)

    def describe(self, scope: Scope) -> str:
        opposite = self.opposite or self.against_itself
        words = f"paired one to one with {self.other or 'each other'}: "
        words += f"{'opposite' if opposite else 'equal'} amounts "
        words += f"at most {self.days} day{'s' * (self.days != 1)} apart"
        words += f", with the same {' and '.join(self.on)}" if self.on else ""
        words += f", with another {self.differing}" if self.differing else ""
        words += f", or with the same {self.reference}" if self.reference else ""
        return words + ("; then leftovers of the same name" if self.near else "")

    def brought(self, source: Table, scope: Scope) -> dict[str, str]:
        """The other table's columns that the result has, with their names there."""
        return Sides(self, source, scope).brought

    def links(self, source: Table, scope: Scope) -> list[Link]:
        sides = Sides(self, source, scope)
        return sides.links(solve(sides))

    def terms(self, column: str, source: Table, scope: Scope) -> list[Term]:
        sides = Sides(self, source, scope)
        this, other = sides.links(solve(sides))
        if column in sides.shared and not self.against_itself:
            alone = f"SELECT * FROM ({other.pairs}) ANTI JOIN ({this.pairs}) USING (child)"
            return [Term(this, column), Term(Link(other.table, alone), column)]
        if column in source.names:
            return [Term(this, column)]
        brought = [Term(other, old) for old, new in sides.brought.items() if new == column]
        return brought or [Term(this, None, "mention"), Term(other, None, "mention")]
