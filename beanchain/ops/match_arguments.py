"""What a `match` is told: which columns to pair rows by, and how near a pair must be."""

from typing import Annotated

from msgspec import Meta

from beanchain.ops.base import Operation


class MatchArguments(Operation, frozen=True):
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
