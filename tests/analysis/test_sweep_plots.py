"""What the figures of a sweep's report show."""

import pytest
from matplotlib.figure import Figure

from eloworld.analysis.intervals import mean_interval
from eloworld.analysis.report.estimates import UNBOUNDED, fit
from eloworld.analysis.report.of_sweep import sweep_report
from tests.analysis.test_comparing import enrolled, finished, futures

pytestmark = pytest.mark.usefixtures("few_samples")
RATING = "cohorts.players.rating"


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
def test_two_keys_give_a_heat_map_a_curve_and_a_tradeoff(sqlite):
    sweep = enrolled(sqlite, f"{RATING}=1200,1000,1100", "rating.k=8,16", until=3)
    report = sweep_report(
        sqlite, finished(sqlite, sweep), metrics=["mean_rating"], against="agents",
        baseline={RATING: 1000}, start=1,
    )  # fmt: skip
    cells = [text.get_text() for text in report.figure("heatmap:mean_rating").axes[0].texts]
    assert cells == ["1,200*", "1,200*", "1,000", "1,000", "1,100*", "1,100*"]
    differences = report.figure("curve:mean_rating").axes[1].lines[0]
    assert differences.get_xydata().tolist() == [[1000, 0], [1100, 100], [1200, 200]]
    tradeoff = report.figure("tradeoff:mean_rating:agents").axes[0].lines[0]
    assert tradeoff.get_xydata().tolist() == [[8, 1000], [8, 1100], [8, 1200]]


@pytest.mark.slow
def test_futures_part_at_the_fork(sqlite):
    sweep = futures(sqlite, "reset={toward=0,keep=0}")
    report = sweep_report(sqlite, sweep, metrics=["rating_error"])
    panel = report.figure("over_time:rating_error").axes[1]
    first, second = panel.lines[1].get_xydata()[:2].tolist()
    assert first == [10, 0] and second[1] > 1000
    (marks,) = [each for each in panel.collections if each.get_gid() == "changes"]
    assert [line[0][0] for line in marks.get_segments()] == [10]


def test_few_seeds_do_not_flatten_a_plot_and_many_are_shown_whole():
    panel = Figure().subplots()
    assert fit(panel, "y", [mean_interval([0.2, 0.9])], (0, 1))
    assert panel.get_ylim() == pytest.approx((-0.06, 1.06))
    assert fit(panel, "y", [mean_interval([10, 12]), mean_interval([20, 22])], UNBOUNDED)
    assert 7 < panel.get_ylim()[0] < panel.get_ylim()[1] < 25
    assert not fit(panel, "y", [mean_interval([1, 9, 3, 7, 5])], UNBOUNDED)
