from beanchain.evaluate.tallies import Gap
from beanchain.evaluate.trying import Result


def result(number, outcome):
    return Result(id=str(number), family="", question="", outcome=outcome, said="")


def originals(*outcomes):
    return {str(i): result(i, outcome) for i, outcome in enumerate(outcomes)}


def test_a_variant_is_compared_with_its_own_original():
    before = originals("right", "right", "declined", "wrong")
    gap = Gap.of([result(0, "right"), result(1, "wrong")], before, skipped=2)
    assert (gap.originals, gap.variants.accuracy, gap.points) == (100, 50, 50)
    assert gap.right_to_wrong == 1


def test_a_crash_stays_in_the_denominator():
    gap = Gap.of([result(0, "crashed"), result(1, "right")], originals("right", "right"), 0)
    assert gap.variants.accuracy == 50


def test_the_interval_is_near_the_binomial_one():
    varied = [result(i, "declined" if i < 40 else "right") for i in range(400)]
    low, high = Gap.of(varied, originals(*["right"] * 400), 0).interval
    assert 6.5 <= low <= 7.75 and 12.5 <= high <= 13.5  # 10 ± 2.9


def test_repeating_the_variants_of_a_case_does_not_narrow_the_interval():
    before = originals(*["right"] * 50)
    varied = [result(i, "wrong" if i < 5 else "right") for i in range(50)]
    assert Gap.of(varied * 20, before, 0).interval == Gap.of(varied, before, 0).interval
