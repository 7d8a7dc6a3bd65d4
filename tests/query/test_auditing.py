"""`--why`, `verify` and `-f sql` work for whatever can be asked."""

import pytest

from beanchain.audit.exporting import export
from tests.query.auditing import audit
from tests.query.generating import Generator, seeds
from tests.sampling import sampled


@pytest.fixture(scope="module")
def exported(untidy, tmp_path_factory):
    path = tmp_path_factory.mktemp("export") / "books.duckdb"
    export(untidy, path)
    return path


def answered(judge, generator):
    while not ((trail := judge.ask(judge.sensible(generator))).answer and trail.answer.rows):
        pass
    return trail


@pytest.mark.parametrize("seed", sampled(seeds(2), every=2))
def test_an_answer_can_be_traced_run_as_sql_and_verified(judge, untidy, exported, tmp_path, seed):
    generator = Generator(f"audit {seed}")
    trail = answered(judge, generator)
    row = generator.rng.randint(1, len(trail.answer.rows))
    assert not audit(untidy, trail, row, exported, tmp_path).notes, trail.reading
