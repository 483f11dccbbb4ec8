from math import nan

import pytest

from eloworld.analysis.intervals import Interval
from eloworld.claims.verdicts import Prediction, judge


@pytest.mark.parametrize(
    ("prediction", "low", "high", "verdict"),
    [
        (Prediction(above=5), 6, 9, "holds"),
        (Prediction(above=5), 4, 9, "unclear"),
        (Prediction(above=5), 5, 9, "unclear"),
        (Prediction(above=5), 1, 4, "does not hold"),
        (Prediction(below=-5), -9, -6, "holds"),
        (Prediction(below=-5), -9, -4, "unclear"),
        (Prediction(below=-5), -4, -1, "does not hold"),
        (Prediction(above=-5, below=5), -4, 4, "holds"),
        (Prediction(above=-5, below=5), -6, 6, "unclear"),
        (Prediction(above=-5, below=5), 4, 6, "unclear"),
        (Prediction(above=-5, below=5), 6, 9, "does not hold"),
        (Prediction(above=-5, below=5), -9, -6, "does not hold"),
    ],
)
def test_a_verdict_needs_the_whole_interval_on_one_side(prediction, low, high, verdict):
    assert prediction.verdict(Interval(9, (low + high) / 2, low, high)) == verdict


def test_the_interval_is_of_the_paired_differences():
    # Differences 1, 2, 3: standard error 1/√3, and Student's t for 2 degrees is 4.3027.
    result = judge(Prediction(above=-1), [101, 202, 303], [100, 200, 300])
    assert (result.value, result.control, result.verdict) == (202, 200, "holds")
    assert result.difference == pytest.approx((3, 2, -0.4841, 4.4841), abs=1e-4)


def test_a_seed_with_nothing_to_measure_is_left_out_of_both_sides():
    result = judge(Prediction(above=0), [2, nan, 2, 50], [1, 70, 1, nan])
    assert (result.value, result.control, result.difference.n) == (2, 1, 2)


@pytest.mark.parametrize("values", [[nan, nan], [9, nan]])
def test_without_an_interval_the_verdict_is_unclear(values):
    assert judge(Prediction(above=0), values, [0, 0]).verdict == "unclear"
