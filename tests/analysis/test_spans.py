"""Measuring part of a run, and runs that lack something."""

from collections import Counter
from datetime import date

import pytest

import eloworld
from eloworld.analysis.metrics.built_in import (
    agent_metrics,
    compute_metrics,
    load_metrics,
    store_metrics,
)
from eloworld.analysis.metrics.selection import Scope
from eloworld.analysis.report.of_run import run_report
from eloworld.store import schema
from eloworld.store.metric_rows import read_metrics
from eloworld.store.runs.catalog import find_run, update_run
from tests.analysis.test_known_log import write_log
from tests.analysis.test_measuring_runs import TURNOVER, overall, simulate

pytestmark = pytest.mark.usefixtures("few_samples")
LEARNING = {"cohorts.players.learning": {"rate": 0.05}, "cohorts.players.lifetime": [5, 60]}


@pytest.fixture(autouse=True)
def many_keyframes(monkeypatch):
    monkeypatch.setattr("eloworld.engine.simulation.KEYFRAME_LEAST_ROWS", 1)


@pytest.mark.slow
@pytest.mark.parametrize(
    "preset, settings",
    [
        ("classic", {"changes.reset": {"at": 20, "reset": {"toward": 1000, "keep": 0}}}),
        ("flat", LEARNING),
        ("arena", {}),
        ("churn", {"queue.patience": 3}),
    ],
)
def test_an_earlier_end_gives_the_values_of_the_run_that_ended_then(sqlite, preset, settings):
    run = simulate(sqlite, preset, settings, until=20, agents=24)
    expected, agents = compute_metrics(sqlite, run), agent_metrics(sqlite, run).dicts()
    run = eloworld.resume(run, db=sqlite, until=50, settings={"cohorts.late": {"count": 2}})
    assert compute_metrics(sqlite, run, end=20) == expected
    assert agent_metrics(sqlite, run, end=20).dicts() == agents
    assert "late" in {row.cohort for row in compute_metrics(sqlite, run, ["games"])}


@pytest.mark.parametrize(
    "preset, settings, name, unknown",
    [
        ("classic", {"record.moves": False}, "groups", "places"),
        ("arena", {"cohorts.plain.learning": {"rate": 0.05}}, "skill_correlation", "skills"),
    ],
)
def test_what_the_log_lacks_at_an_earlier_end_is_null(
    sqlite, caplog, preset, settings, name, unknown
):
    run = simulate(sqlite, preset, settings, until=10, agents=12)
    assert overall(compute_metrics(sqlite, run, [name], end=5))[5] == {name: None}
    assert f"no {unknown} at time 5" in caplog.text


def test_a_span_under_turnover_agrees_with_sql(sqlite):
    run = simulate(sqlite, "inflation", TURNOVER, until=50, agents=20)
    seats = "from rating_changes where reason = 'game' and time >= 20 and time < 40"
    agents = "from agents where joined_at < 40 and coalesce(left_at, 99) >= 20"
    (expected,) = eloworld.query(
        f"""select (select count(*) / 2 {seats}) as games,
            (select sum(points) {seats}) / (select count(*) {agents}) as points_per_agent""",
        db=sqlite,
    )
    assert overall(compute_metrics(sqlite, run, expected, 20, 40))[40] == pytest.approx(expected)


def test_rows_that_lack_a_newer_metric_are_computed_again(sqlite):
    store_metrics(sqlite, run := write_log(sqlite))
    whole = Counter(read_metrics(sqlite, run))
    with sqlite.write() as connection:
        connection.execute(schema.metrics.delete().where(schema.metrics.c.name == "rating_gap"))
    assert overall(load_metrics(sqlite, run, True, ["rating_gap"]))[20]["rating_gap"] == 337.5
    assert Counter(read_metrics(sqlite, run)) == whole


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
def test_imported_games_get_dates_and_nothing_invented(sqlite):
    run = write_log(sqlite)
    unknown = dict.fromkeys(["skill", "initial_skill", "x", "y", "initial_x", "initial_y"])
    with sqlite.write() as connection:
        update_run(connection, run.id, origin="import", seed=None, epoch="1972-11-30")
        connection.execute(schema.agents.update(), unknown)
    run = find_run(sqlite)
    values = overall(compute_metrics(sqlite, run))[20]
    lacking = "skill_correlation rating_error true_rating_gap lopsided_share quit_share groups"
    assert {values[name] for name in lacking.split()} == {None}
    assert values["rating_gap"] == 337.5
    assert {row["group"] for row in agent_metrics(sqlite, run).dicts()} == {None}
    report = run_report(sqlite, run, Scope(start=date(1972, 12, 2)))
    assert "only from 1972-12-02 until 1972-12-20" in report.caveats[0]
    assert not report.figures.keys() & {"map", "groups", "skill", "rating_error"}
    axis = report.figure("drift").axes[0].xaxis
    assert axis.get_ticklabels() and axis.get_major_formatter().get_offset() == "1972-Dec"
