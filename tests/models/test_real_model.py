"""A small model behind llama.cpp's server. Both are fetched on the first run."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

# Taken before the tests get a home of their own: the downloads need the user's settings and cache.
ENVIRONMENT = dict(os.environ)


@pytest.mark.full
@pytest.mark.model
def test_each_run_ends_in_an_answer_that_replays_or_in_a_reason():
    command = [sys.executable, "-m", "benchmarks.local_model", "--quick"]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], env=ENVIRONMENT)
    assert done.returncode == 0
