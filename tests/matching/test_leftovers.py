import pytest

from beanchain.matching import Item, explain_leftovers
from beanchain.matching.leftovers import is_slip
from beanchain.matching.names import commonplace, likeness


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Riverside Garden Center", "RIVERSIDE GARDEN CTR OAKTON OH"),
        ("Müller Bäckerei GmbH", "MUELLER BAECKEREI//BONN/DE"),
        ("Bookmart", "POS BOOK-MART #12"),
        ("Corner Shop", "CORNERSHOP 12"),
        ("Amberline", "AMBRLN MKTP US*2K4"),
        ("Joe's Diner", "SQ *JOES DINER"),
        ("Acme Tools", "ACME 0042 OAKTON"),
    ],
)
def test_a_bank_spells_a_name_in_its_own_way(name, text):
    assert likeness(name, text, frozenset({"oakton"})) > 0.5


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("City Garage", "CITY BAKERY 12"),
        ("Oakton Water", "CAR WASH OAKTON OH"),
        ("Oakton School Fund", "CAR WASH OAKTON OH"),
        ("Alder GmbH", "BIRCH GMBH"),
        ("", "ANYTHING"),
    ],
)
def test_a_shared_word_is_not_a_shared_name(name, text):
    common = commonplace(f"{shop} OAKTON OH" for shop in ("WASH", "BOOKS", "FUEL"))
    assert likeness(name, text, common) <= 0.5


def test_slips_of_the_hand():
    assert all(is_slip(8635, other) for other in (6835, 8685, 86350, -8635))
    assert not any(is_slip(8635, other) for other in (1200, 6836, 865))


def explain(lines, postings):
    left, right = (
        [Item(row, day, amount, name=name) for row, (day, amount, name) in enumerate(side)]
        for side in (lines, postings)
    )
    found = explain_leftovers(left, right, [], 3)
    sums = [tuple(sorted(item.amount for item in side) for side in each) for each in found.sums]
    return sorted((one.amount, other.amount) for one, other in found.pairs), sums


def test_a_typo_needs_the_same_name_and_a_near_date():
    lines = [(5, -8635, "ALDER"), (5, -1000, "BIRCH"), (5, -700, "CEDAR")]
    postings = [(4, -6835, "Alder"), (15, -1100, "Birch"), (5, -900, "Rowan")]
    assert explain(lines, postings) == ([(-8635, -6835)], [])


def test_of_two_purchases_at_one_shop_the_slip_is_the_typo():
    postings = [(5, -8000, "Alder"), (3, -6835, "Alder")]
    assert explain([(5, -8635, "ALDER")], postings) == ([(-8635, -6835)], [])


def test_a_refund_is_no_typo_of_a_purchase_but_a_wrong_sign_is():
    assert explain([(5, 2000, "ALDER")], [(5, -3500, "Alder")]) == ([], [])
    assert explain([(5, 2000, "ALDER")], [(5, -2000, "Alder")]) == ([(2000, -2000)], [])


def test_a_sum_under_one_name_is_not_taken_for_a_typo():
    postings = [(4, -2000, "Alder"), (5, -3050, "Alder")]
    assert explain([(5, -5050, "ALDER")], postings) == ([], [([-5050], [-3050, -2000])])


def test_a_deposit_of_several_checks_and_a_posting_paid_in_parts():
    postings = [(4, 2000, "Alder"), (5, 3050, "Birch"), (20, -900, "Cedar")]
    lines = [(5, 5050, "DEPOSIT"), (20, -400, "CEDAR"), (21, -500, "CEDAR")]
    assert explain(lines, postings) == ([], [([-500, -400], [-900]), ([5050], [2000, 3050])])
