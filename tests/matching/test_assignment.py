import random
from itertools import permutations

import pytest

from beanchain.matching import Item, pair_equal_amounts
from beanchain.matching.assignment import assign, lateness

NAMES = ("alder", "birch", "cedar")


def items(*days, name="", start=0, **fields):
    return [Item(row, day, -440, name=name, **fields) for row, day in enumerate(days, start)]


def days_of(pairs):
    return sorted((one.day, other.day) for one, other in pairs)


def worth(pairs):
    """What the assignment aims at, when every name is equally rare."""
    return (
        len(pairs),
        sum(one.name == other.name for one, other in pairs),
        -sum(other.optional for _, other in pairs),
        -sum(lateness(one.day - other.day) for one, other in pairs),
    )


@pytest.mark.parametrize("seed", range(150))
def test_no_other_assignment_is_better(seed):
    pick = random.Random(seed)
    left, right = (
        [
            Item(row, pick.randrange(9), -440, "", pick.choice([None, "a", "b"]), NAMES[row % 3])
            for row in range(6)
        ]
        for _ in range(2)
    )
    right = [item._replace(optional=pick.random() < 0.2) for item in right]

    def allowed(one, other):
        return abs(one.day - other.day) <= 2 and (one.side is None or one.side != other.side)

    best = max(
        worth([pair for pair in zip(left, order, strict=True) if allowed(*pair)])
        for order in permutations(right)
    )
    pairs = assign(left, right, 2)
    assert all(allowed(*pair) for pair in pairs)
    assert (
        len({one.row for one, _ in pairs}) == len({other.row for _, other in pairs}) == len(pairs)
    )
    assert worth(pairs) == best


def test_taking_the_nearest_first_would_strand_two_rows():
    assert days_of(assign(items(3, 6, 9), items(0, 3, 6), 3)) == [(3, 0), (6, 3), (9, 6)]


def test_twins_keep_their_order():
    assert days_of(assign(items(16, 17), items(14, 16), 3)) == [(16, 14), (17, 16)]


def test_a_whole_name_beats_a_shared_word_and_a_nearer_date():
    lines = items(5, name="ALDER DEPOT 0042")
    postings = items(5, name="Alder Corner") + items(2, name="Alder Depot", start=1)
    assert days_of(assign(lines, postings, 3)) == [(5, 2)]


def test_an_invoice_number_breaks_a_tie():
    lines = items(5, name="ALDER RE 7732")
    postings = items(5, name="Alder", text="7731") + items(3, name="Alder", text="7732", start=1)
    assert days_of(assign(lines, postings, 3)) == [(5, 3)]


def test_a_check_number_pairs_beyond_the_window():
    postings = items(1, reference="1042") + items(20, reference="1043", start=1)
    assert days_of(pair_equal_amounts(items(20, reference="1042"), postings, 3)) == [(20, 1)]


def test_a_row_past_the_edge_does_not_hide_a_gap_in_the_middle():
    lines = items(*range(1, 31))
    postings = items(*(day for day in range(1, 31) if day != 15))
    postings += items(-1, 0, 31, 32, start=100, optional=True)
    paired = {one.day for one, _ in pair_equal_amounts(lines, postings, 3)}
    assert set(range(1, 31)) - paired == {15}


def test_thousands_of_one_amount_all_find_their_pair():
    pick = random.Random(1)
    days = [pick.randrange(200) for _ in range(3000)]
    lines = items(*(day + pick.randrange(4) for day in days))
    assert len(pair_equal_amounts(lines, items(*days), 3)) == 3000
