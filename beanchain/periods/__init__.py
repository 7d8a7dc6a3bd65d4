"""Periods in words ("last month", "Q1", "since 3 March") to first and last days.

Chains keep the words and not the days, so that a saved chain moves with the calendar.
"""

from beanchain.periods.calendar import Calendar, FiscalYear, Grain, Period
from beanchain.periods.phrases import find_period, read_period

__all__ = ["Calendar", "FiscalYear", "Grain", "Period", "find_period", "read_period"]
