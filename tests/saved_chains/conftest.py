import pytest

from beanchain import saved_chains


@pytest.fixture(scope="session")
def report():
    """Run a ready-made report, which must answer, and return the trail."""

    def run(workspace, name, **given):
        trail = saved_chains.run_saved(workspace, saved_chains.find_chain(name), given)
        assert trail.answer, trail.reason
        return trail

    return run
