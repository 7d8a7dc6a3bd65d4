from decimal import Decimal

import msgspec
import pytest

from beanchain.chain import Answer
from beanchain.evaluate.cases import Expected
from beanchain.evaluate.judge import fits
from beanchain.store import Column

COLUMNS = (Column("name", "text"), Column("amount", "decimal"))


def n(figure):
    return {"n": figure}


def judged(expected, *rows, verdict=None):
    rows = tuple((name, None if amount is None else Decimal(amount)) for name, amount in rows)
    return fits(msgspec.convert(expected, Expected), Answer("", COLUMNS, rows, verdict))


@pytest.mark.parametrize(
    ("key", "given", "right"),
    [
        ("782.19", "782.194", True),
        ("782.19", "782.20", False),
        ("782.19", "-782.19", False),
        ("14", "14.4", False),
        ("0.000000000000000002", "0", False),
        ("1", None, False),
    ],
)
def test_a_number_is_equal_within_half_its_last_place(key, given, right):
    assert judged({"rows": [[n(key)]]}, ("a", given)) is right


def test_text_is_equal_in_any_case_and_without_a_tags_sign():
    assert judged({"rows": [["Trip"]]}, ("#trip", "1"))
    assert not judged({"rows": [["Trip"]]}, ("trips", "1"))


def test_a_row_that_is_left_over_is_wrong_unless_it_is_zero():
    assert judged({"rows": [["a"]]}, ("a", "1"), ("b", "0"))
    assert not judged({"rows": [["a"]]}, ("a", "1"), ("b", "2"))


def test_each_expected_row_needs_a_row_of_its_own():
    assert not judged({"rows": [["a"], ["a"]]}, ("a", "1"), ("b", "1"))
    assert judged({"rows": [[n("1")], [n("1")], ["a"]]}, ("a", "1"), ("b", "1"), ("c", "1"))


def test_order_counts_only_when_asked_for():
    rows = ("b", "1"), ("a", "2")
    assert judged({"rows": [["a"], ["b"]]}, *rows)
    assert not judged({"rows": [["a"], ["b"]], "ordered": True}, *rows)


def test_zero_is_a_row_and_not_the_lack_of_one():
    assert judged({"rows": [[n("0")]]}, ("a", "0"), ("b", "0"))
    assert not judged({"rows": [[n("0")]]})


def test_cells_may_stand_anywhere_but_not_in_a_dump():
    expected = {"cells": ["amount", n("1"), n("2")]}
    assert judged(expected, ("a", "2"), ("b", "1"))
    assert not judged(expected, *[("a", str(i)) for i in range(61)])


def test_a_verdict_must_be_given():
    assert judged({"verdict": False}, verdict=False)
    assert not judged({"verdict": False})


def test_no_answer_fits_a_question_that_should_be_declined():
    assert not judged({"decline": True}, ("a", "0"))
