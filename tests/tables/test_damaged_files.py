"""Whatever is done to a file, the readers give a result or a Problem, and nothing else."""

import random

import pytest

from beanchain.errors import Problem
from beanchain.settings import Settings
from beanchain.store import Database
from beanchain.tables import load_table, read_statement, store_statement
from tests.sampling import sampled
from tests.tables.test_bank_layouts import LAYOUTS
from tests.tables.test_directions import WORLD, marked
from tests.tables.test_ofx import CARD, SGML, XML
from tests.tables.test_other_formats import FORMATS
from tests.tables.test_spreadsheets import FILES

SAMPLES = [text.encode() for *_, text in LAYOUTS.values()]
SAMPLES += [SGML.encode(), XML.format(CARD.format("1", "-1")).encode()] * 4
SAMPLES += [text.encode() for text in (*FORMATS.values(), marked("X", "T", "J"))] * 4
SAMPLES += [*FILES.values(), *(text.encode(encoding) for encoding, text in WORLD.items())]
PIECES = [*(bytes([byte]) for byte in b'",;\t\n\r-.<>/()0 9\0\xff'), b"Total", b"Saldo", b"9" * 20]


def damaged(pick):
    data = bytearray(pick.choice(SAMPLES))
    for _ in range(pick.choice([1, 1, 2, 5, 20])):
        start = pick.randrange(len(data) + 1)
        end = start + pick.choice([0, 0, 1, 3, 40, 400])
        data[start:end] = pick.choice([b"", pick.choice(PIECES), data[start // 2 : start]])
    return bytes(data)


def load_statement(database, name, path):
    store_statement(database, name, read_statement(path), None)


@pytest.mark.parametrize("reader", [load_table, load_statement])
@pytest.mark.parametrize("seed", sampled(range(3), every=3))
def test_a_damaged_file_loads_or_is_refused_with_a_next_step(reader, seed, tmp_path):
    pick, path = random.Random(seed), tmp_path / "damaged.csv"
    database = Database.open(None, Settings())
    for number in range(80):
        path.write_bytes(damaged(pick))
        try:
            reader(database, f"file_{number}", path)
        except Problem as problem:
            assert "damaged.csv" in problem.reason
            assert problem.hint
        else:
            assert database.table(f"file_{number}").columns
