"""Tests of many like cases run a few by default, and the rest with `pytest -m full`."""

import pytest


def sampled(cases, every):
    """For `parametrize`: the first case and each `every`th after it run by default."""
    return [
        pytest.param(case, marks=[pytest.mark.full] if index % every else [])
        for index, case in enumerate(cases)
    ]


def sizes(quick, full):
    """For `parametrize`: how many cases a test draws by default, and in the full run."""
    return [quick, pytest.param(full, marks=pytest.mark.full)]
