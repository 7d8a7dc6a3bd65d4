"""The questions that explain the books, as nodes of the tree. Each has columns of its own.

A `query` here is a plain flow: it gives the measure, the filters and the period.
"""

from typing import Literal

from beanchain.query.node import Node
from beanchain.query.sums import Query

Baseline = Literal["period before", "year before", "usual"]
Selection = Literal["all", "running", "stopped", "risen"]


class Why(Node, frozen=True, tag="why"):
    """The change of a flow, split by category and payee so that the parts add up."""

    query: Query
    against: Baseline = "period before"  # the usual is the average of twelve periods before


class Unusual(Node, frozen=True, tag="unusual"):
    """What stands out in a period against the time before it, each with its reason."""

    query: Query


class Overview(Node, frozen=True, tag="overview"):
    """The main figures of a period, beside those of the same days a year before."""

    period: str
    currency: str | None = None


class RegularPayments(Node, frozen=True, tag="regular_payments"):
    """Each payee that charges or pays in a rhythm, as it stands at the end of the period."""

    query: Query
    only: Selection = "all"
    total: bool = False  # the answer is what they come to in a month


class MissingMonths(Node, frozen=True, tag="missing_months"):
    """The months in which a monthly charge or payment did not come."""

    query: Query


OfAFlow = Why | Unusual | RegularPayments | MissingMonths
Insight = OfAFlow | Overview
