"""What the figures of a sweep's report show."""

import pytest
from matplotlib.figure import Figure

import eloworld
from eloworld.analysis.intervals import mean_interval
from eloworld.analysis.metrics.registry import METRICS
from eloworld.analysis.metrics.selection import Scope
from eloworld.analysis.report.drawing import COLOURS
from eloworld.analysis.report.metric_axis import MetricAxis
from eloworld.analysis.report.of_sweep import sweep_report
from tests.analysis.test_comparing import enrolled, finished, futures

pytestmark = pytest.mark.usefixtures("few_samples")
RATING = "cohorts.players.rating"


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
def test_two_keys_give_a_heat_map_a_curve_and_a_tradeoff(sqlite):
    sweep = enrolled(sqlite, f"{RATING}=1200,1000,1100", "rating.k=8,16", until=3)
    scope = Scope(["mean_rating"], baseline={RATING: 1000}, start=1)
    report = sweep_report(sqlite, finished(sqlite, sweep), scope, against="agents")
    cells = [text.get_text() for text in report.figure("heatmap:mean_rating").axes[0].texts]
    assert cells == ["1,200*", "1,200*", "1,000", "1,000", "1,100*", "1,100*"]
    differences = report.figure("curve:mean_rating").axes[1].lines[0]
    assert differences.get_xydata().tolist() == [[1000, 0], [1100, 100], [1200, 200]]
    tradeoff = report.figure("tradeoff:mean_rating:agents").axes[0].lines[0]
    assert tradeoff.get_xydata().tolist() == [[8, 1000], [8, 1100], [8, 1200]]


@pytest.mark.slow
def test_futures_part_at_the_fork(sqlite):
    sweep = futures(sqlite, "reset={toward=0,keep=0}")
    report = sweep_report(sqlite, sweep, Scope(["rating_error"]))
    panel = report.figure("over_time:rating_error").axes[1]
    first, second = panel.lines[1].get_xydata()[:2].tolist()
    assert first == [10, 0] and second[1] > 1000
    (marks,) = [each for each in panel.collections if each.get_gid() == "changes"]
    assert [line[0][0] for line in marks.get_segments()] == [10]


def test_few_seeds_do_not_flatten_a_plot_and_many_are_shown_whole():
    def cut(name, *samples):
        intervals = [mean_interval(each) for each in samples]
        return MetricAxis(name, METRICS[name]).draw_around(panel, "y", intervals)

    panel = Figure().subplots()
    assert cut("draw_share", [0.2, 0.9])
    assert panel.get_ylim() == pytest.approx((-0.06, 1.06))
    assert cut("mean_rating", [10, 12], [20, 22])
    assert 7 < panel.get_ylim()[0] < panel.get_ylim()[1] < 25
    assert not cut("mean_rating", [1, 9, 3, 7, 5])


@pytest.mark.slow
@pytest.mark.usefixtures("plain_figures")
def test_a_cohort_has_the_colour_of_its_place_whoever_else_is_drawn(sqlite):
    def colours(figure):
        [key] = figure.legends
        entries = zip(key.get_texts(), key.get_lines(), strict=True)
        return {text.get_text(): line.get_color() for text, line in entries}

    cohorts = {f"c{n}": {"count": 1 + n, "skill": [0, 1]} for n in range(8)}
    scenario = eloworld.load_scenario("flat", {"cohorts": cohorts}, until=3)
    expected = dict(zip(scenario.cohorts, COLOURS, strict=False)) | {"(all)": "black"}
    drawn = colours(eloworld.report(eloworld.run(scenario, db=sqlite)).figure("ratings"))
    assert len(drawn) == 7 and "c7" in drawn and drawn.items() <= expected.items()
    sweep = eloworld.sweep(scenario, {"cohorts.c1": [False, True]}, seeds=1, jobs=1, db=sqlite)
    report = eloworld.report(sweep, metric="mean_rating", cohort=["c2", "c7"])
    assert colours(report.figure("means:mean_rating")) == {n: expected[n] for n in ("c2", "c7")}
