from typing import Annotated

from msgspec import Meta

from beanchain.ops.base import Operation, Scope, Select
from beanchain.ops.lineage import Link, Term
from beanchain.ops.match_sides import Sides, solve
from beanchain.store import Table


class Match(Operation, frozen=True, tag="match"):
    """Pair rows one to one, by equal amounts on nearby dates, making as many pairs as can be.

    The result has a row for each pair and each leftover. Its `status` is matched, amount_differs,
    unmatched (only in this table) or other_unmatched. A column name that both tables have gets
    `other_` before it. With no other table, each outflow pairs with an inflow of the same size, as
    the halves of a transfer do, and every leftover is unmatched.
    """

    other: Annotated[str | None, Meta(description="The other table, if not this one.")] = None
    amount: Annotated[str | None, Meta(description="If not `amount` or `number`.")] = None
    other_amount: Annotated[str | None, Meta(description="The same, in the other table.")] = None
    date: Annotated[str, Meta(description="The column of dates.")] = "date"
    other_date: Annotated[str, Meta(description="The same, in the other table.")] = "date"
    days: Annotated[int, Meta(ge=0, le=366, description="How far apart a pair may be.")] = 3
    opposite: Annotated[bool, Meta(description="The other table's signs are reversed.")] = False
    on: Annotated[list[str], Meta(description="Columns that must be equal too.")] = []
    differing: Annotated[
        str | None, Meta(description="A column that must differ within a pair, such as account.")
    ] = None
    text: Annotated[list[str], Meta(description="Columns whose words break ties, name first.")] = []
    other_text: Annotated[list[str], Meta(description="The same, in the other table.")] = []
    reference: Annotated[
        str | None,
        Meta(description="A column in both, such as a check number, that pairs beyond `days`."),
    ] = None
    party: Annotated[
        str | None,
        Meta(description="A column in both, such as merchant, that `near` takes for one name."),
    ] = None
    near: Annotated[
        bool,
        Meta(
            description="Also pair leftovers of one name whose amounts differ, and give one "
            "`sum_group` to a leftover and the few that add up to it."
        ),
    ] = False
    optional: Annotated[
        str | None,
        Meta(description="A condition on the other's rows: these may pair, but are no leftovers."),
    ] = None
    unmatched: Annotated[str, Meta(description="Another word for that status.")] = "unmatched"
    other_unmatched: Annotated[str, Meta(description="Likewise.")] = "other_unmatched"

    @property
    def against_itself(self) -> bool:
        return self.other is None or self.other == self.source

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
