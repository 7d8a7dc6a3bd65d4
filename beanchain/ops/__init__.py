"""The whole language of a chain: one module an operation, and this list."""

from typing import get_args

from beanchain.ops.add_column import AddColumn, Labels, Window
from beanchain.ops.base import Entries, Operation, Scope, Select, SortKey
from beanchain.ops.bql import Bql
from beanchain.ops.convert import Convert
from beanchain.ops.fill_periods import FillPeriods
from beanchain.ops.group_by import Aggregate, GroupBy
from beanchain.ops.join import Join
from beanchain.ops.match import Match
from beanchain.ops.pivot import Pivot
from beanchain.ops.select_column import Rename, SelectColumn
from beanchain.ops.select_row import SelectRow
from beanchain.ops.sort_by import SortBy
from beanchain.ops.union import Union

AnyOperation = (
    SelectRow
    | SelectColumn
    | AddColumn
    | GroupBy
    | SortBy
    | Join
    | Pivot
    | Convert
    | FillPeriods
    | Union
    | Match
    | Bql
)
OPERATIONS: dict[str, type[Operation]] = {op.op_name(): op for op in get_args(AnyOperation)}

__all__ = [
    "OPERATIONS",
    "AddColumn",
    "Aggregate",
    "AnyOperation",
    "Bql",
    "Convert",
    "Entries",
    "FillPeriods",
    "GroupBy",
    "Join",
    "Labels",
    "Match",
    "Operation",
    "Pivot",
    "Rename",
    "Scope",
    "Select",
    "SelectColumn",
    "SelectRow",
    "SortBy",
    "SortKey",
    "Union",
    "Window",
]
