"""The queue's metrics, against SQL on `waits` and against theory."""

import numpy as np
import pytest

import eloworld
from eloworld.analysis.metrics.built_in import compute_metrics
from eloworld.analysis.metrics.selection import Scope
from eloworld.analysis.report.of_run import run_report
from eloworld.model.grades import GradeScale
from tests.analysis.test_measuring_runs import overall, simulate

pytestmark = pytest.mark.usefixtures("few_samples")
NAMES = ["mean_wait", "wait_p95", "abandoned_share", "queue_length"]
WAITS = """
    select cohort, entered_at, coalesce(w.left_at, 99) as left_at, outcome,
        coalesce(w.rating, a.rating) as rating
    from waits w join agents a on a.id = w.agent_id"""


@pytest.mark.slow
@pytest.mark.parametrize("start, end", [(0, 40), (10, 30)])
def test_waits_agree_with_sql(database, monkeypatch, start, end):
    monkeypatch.setattr("eloworld.engine.simulation.KEYFRAME_LEAST_ROWS", 1)
    settings = {"queue.patience": [1, 9], "queue.widen": 5}
    run = simulate(database, "churn", settings, until=40, agents=25)
    waits = [
        wait | {"is_open": wait["left_at"] >= end}
        for wait in eloworld.query(WAITS, db=database)
        if wait["entered_at"] < end and wait["left_at"] >= start
    ]
    assert any(wait["is_open"] for wait in waits) and run.totals.abandoned
    rows = compute_metrics(database, run, NAMES, start, end)
    scale = GradeScale(run.settings.grades)
    for cohort, grade in (None, None), ("newcomers", None), (None, scale.names[1]):
        own = [
            wait
            for wait in waits
            if cohort in (None, wait["cohort"])
            and grade in (None, scale.names[np.searchsorted(scale.tops, wait["rating"])])
        ]
        lengths = [min(w["left_at"], end) - max(w["entered_at"], start) for w in own]
        expected = {
            "mean_wait": np.mean(lengths),
            "wait_p95": float(f"{np.percentile(lengths, 95, method='inverted_cdf'):.4g}"),
            "abandoned_share": np.mean(
                [w["outcome"] == "abandoned" and not w["is_open"] for w in own]
            ),
            "queue_length": sum(lengths) / (end - start),
        }
        found = {row.name: row.value for row in rows if row[:3] == (end, cohort, grade)}
        assert found == pytest.approx(expected)


@pytest.mark.slow
def test_littles_law_and_the_theory_of_impatient_equals(sqlite):
    """Arrivals at rate 2 with patience of rate 1 wait 1/5 on average, and 1 in 5 abandons."""
    players = {"count": 0, "rating": 1000, "arrivals": {"rate": 2}}
    players["quitting"] = {"per_game": 1, "per_abandon": 1}
    queue = {"patience": {"distribution": "exponential", "mean": 1}}
    data = eloworld.load_scenario("queue", until=1000).model_dump()
    data |= {"queue": queue, "cohorts": {"players": players}}
    run = eloworld.run(eloworld.Scenario.from_data(data), db=sqlite, seed=1)
    values = overall(compute_metrics(sqlite, run, [*NAMES, "quit_share"]))[1000]
    assert values["queue_length"] == pytest.approx(run.totals.joined / 1000 * values["mean_wait"])
    assert [values["mean_wait"], values["abandoned_share"]] == pytest.approx([0.2, 0.2], rel=0.1)
    assert values["quit_share"] == pytest.approx(run.totals.retired / run.totals.joined)


def test_those_whom_nobody_meets_are_not_hidden(sqlite):
    settings = {"queue.widen": 0, "cohorts.top.count": 1, "cohorts.players.count": 4}
    run = simulate(sqlite, "queue", settings, until=8)
    rows = compute_metrics(sqlite, run, ["mean_wait"], start=2)
    assert [row.value for row in rows if row.cohort == "top"][-1] == 6


@pytest.mark.slow
def test_a_queues_report_has_waits_for_a_map_and_marks_changes(sqlite):
    change = {"changes.wider": {"at": 5, "set": {"queue": {"window": 300}}}}
    report = run_report(sqlite, simulate(sqlite, "queue", change, until=10, agents=12), Scope())
    assert {"waits", "fairness"} <= report.figures.keys() and "map" not in report.figures
    (marks,) = report.figure("waits").axes[0].collections
    assert [line[0][0] for line in marks.get_segments()] == [5]
    with pytest.raises(eloworld.InputError, match="did you mean 'waits'"):
        report.figure("wait")
