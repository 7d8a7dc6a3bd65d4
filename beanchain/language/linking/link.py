"""One thing in the ledger that some words may mean."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

from beanchain.query.tree import Accounts, AnyOf, Filter, OneOf, selects_by


class Fit(IntEnum):
    """How well words fit a name. Two links of the same fit are equally good readings."""

    MENTION = 1  # in a narration, or in the middle of a payee's name
    FRAGMENT = 2  # some word of a name, but not the one that says what it is
    PART = 3  # the head of an account's name, the start of a payee's, a word of a tag
    SYNONYM = 4
    WHOLE = 5
    SPELLED_OUT = 6  # Expenses:Food, #tag, ^link, or an alias that the user has set


@dataclass(frozen=True)
class Link:
    sort: Literal["account", "payee", "tag", "link", "meta", "commodity", "narration"]
    filter: Filter
    fit: Fit
    label: str  # as the user would write it
    kind: str = ""  # of an account: assets … expenses
    exact: bool = False  # nothing about it needs to be stated
    remark: str = ""  # what to say of it besides, such as "12 spellings"
    rivals: tuple["Link", ...] = ()  # other fair readings, which must be offered beside it

    @property
    def is_a_class(self) -> bool:
        """Of holdings, as "bonds" are by their commodities' metadata."""
        return self.sort == "meta" and selects_by(self.filter, "holding")


def tag_link(tag: str, fit: Fit) -> Link:
    return Link("tag", OneOf("tags", (tag,)), fit, f"#{tag}", exact=fit >= Fit.WHOLE)


def meta_link(key: str, value: str, fit: Fit) -> Link:
    return Link("meta", OneOf("meta", (value,), key), fit, f"{key}: {value}")


def any_of(filters: list[Filter]) -> Filter:
    """The union of filters, as one filter where they are of a kind."""
    accounts = [name for f in filters if isinstance(f, Accounts) for name in f.names]
    merged: list[Filter] = [Accounts(tuple(dict.fromkeys(accounts)))] if accounts else []
    values: dict[tuple[str, str], OneOf] = {}
    for item in filters:
        if isinstance(item, OneOf) and item.values:
            earlier = values.get((item.field, item.key), item).values
            joined = tuple(dict.fromkeys((*earlier, *item.values)))
            values[item.field, item.key] = OneOf(item.field, joined, item.key)
        elif not isinstance(item, Accounts):
            merged.append(item)
    merged += values.values()
    return merged[0] if len(merged) == 1 else AnyOf(tuple(merged))
