import pytest

from eloworld.analysis.intervals import Interval, mean_interval, paired_interval


def test_the_interval_is_students():
    margin = 2.776445 * (2.5 / 5) ** 0.5  # t for 4 degrees of freedom, from tables
    assert mean_interval([1, 2, None, 3, 4, 5]) == pytest.approx((5, 3, 3 - margin, 3 + margin))


def test_too_few_values_claim_nothing():
    assert mean_interval([None]) == (0, None, None, None)
    alone = mean_interval([7])
    assert alone == (1, 7, None, None)
    assert not alone.is_above(0) and not alone.is_below(10)


def test_equal_values_have_no_spread():
    assert mean_interval([0.1] * 3) == (3, 0.1, 0.1, 0.1)


def test_pairs_are_by_seed():
    values, baseline = {1: 11, 2: 102, 3: None, 4: 5, 5: 0}, {2: 100, 1: 10, 3: 0, 5: None}
    assert paired_interval(values, baseline) == mean_interval([1, 2])


@pytest.mark.parametrize(
    "mean, margin, text",
    [
        (1234.56, 35.2, "+1,235 ± 35"),
        (-0.03991, 0.00654, "-0.0399 ± 0.0065"),
        (388.5, 9.99, "+388 ± 10"),
        (1400, 1e-12, "+1,400 ± 0"),
        (-1e-13, 1e-12, "0 ± 0"),
    ],
)
def test_digits_follow_the_margin(mean, margin, text):
    assert Interval(2, mean, mean - margin, mean + margin).show(signed=True) == text
