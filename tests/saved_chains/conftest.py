import pytest

from beanchain import reports


@pytest.fixture(scope="session")
def report():
    """Run a ready-made report, which must answer, and return the trail."""

    def run(workspace, name, **given):
        trail = reports.run_saved(workspace, reports.find_chain(name), given)
        assert trail.answer, trail.reason
        return trail

    return run
