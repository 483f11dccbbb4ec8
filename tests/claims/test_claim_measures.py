"""What claims read, on the log of four agents that the built-in metrics are worked out on."""

from math import isnan

import pytest

import eloworld
from eloworld.analysis.metrics.custom import take_custom
from eloworld.analysis.metrics.registry import METRICS
from eloworld.claims.claims import CLAIMS, CLIMBERS, TWINS, Reading
from eloworld.claims.reproduction import plan_trials, take_readings
from eloworld.model.resources import Resources
from eloworld.store import schema
from eloworld.store.runs.catalog import find_run, update_run
from tests.analysis.test_known_log import insert, write_log

EVERYBODY = {
    "climber_upward_share": 3 / 4,  # agents 2 and 3 made four challenges
    "random_upward_share": 0,
    "refusal_share_from_lower": 2 / 3,
    "refusal_share_from_higher": 1 / 4,
    "upper_grades_refusal_share": 2 / 3,
    "lower_grades_refusal_share": 1 / 4,
    "changed_partner_share": 2 / 4,  # agent 1 meets 2, 2, 3; agent 2 meets 1, 1; agent 3 meets 1, 4
    "best_item_steps": None,
}


def test_every_claim_reads_a_metric_and_every_extra_metric_is_read():
    read = {reading.metric for claim in CLAIMS.values() for reading in claim.readings}
    assert read - set(METRICS.built_in) == set(METRICS.plugins)


def test_shares_match_the_worked_answers_beside_another_run(database):
    write_log(database)
    run, agents = write_log(database), schema.agents
    with database.write() as connection:
        connection.execute(agents.update(), {"strategy": "random"})
        climbers = agents.c.run_id == run.id, agents.c.id.in_([2, 3])
        connection.execute(agents.update().where(*climbers), {"strategy": "climber"})
    found = {name: take_custom(database, run, name)[None] for name in EVERYBODY}
    assert found == pytest.approx(EVERYBODY)


def test_a_grade_that_changed_after_half_time(sqlite):
    run = write_log(sqlite)
    with sqlite.write() as connection:
        update_run(connection, run.id, time=6)  # agent 3 rises at 3.5
    assert take_custom(sqlite, find_run(sqlite), "late_changed_grade_share") == {None: 1 / 4}


def test_steps_to_items(database):
    run = write_log(database)
    items = "id x y spite_value\n1 9 9 1\n2 4 6 2\n3 7 0 3\n4 2 3 4\n5 8 8 5"
    with database.write() as connection:
        insert(connection, schema.items, items, run.id)
        connection.execute(schema.metadata.tables["game_log"].update(), {"x": 0, "y": 0})
    assert take_custom(database, run, "best_item_steps") == {None: 3}
    assert take_custom(database, run, "worst_item_steps") == {None: 6}


def test_the_error_of_each_estimate(database):
    run = eloworld.run("duel", db=database, seed=1, until=50)
    armor = next(kind for kind in Resources(run.settings).kinds if kind.name == "armor")
    best, average = max(armor.gains.values()), sum(armor.gains.values()) / 3
    with database.write() as connection:
        connection.execute(
            schema.metadata.tables["pickups"].update(), {"item": "armor", "own_gain": best}
        )
    assert take_custom(database, run, "max_estimate_error")["plain"] == 0
    assert take_custom(database, run, "mean_estimate_error")["plain"] == pytest.approx(
        best - average
    )


def test_readings_of_built_in_metrics(sqlite):
    expected = {
        Reading("", "mean_rating"): 1485,
        Reading("", "mean_rating", at_start=True): 1475,
        Reading("", "largest_group_share"): 75,
        Reading("", "points_per_agent", ("a",), relative=True): 125,
        Reading("", "skill_correlation", ("a", "b")): 0,
    }
    assert take_readings(sqlite, write_log(sqlite), set(expected)) == pytest.approx(expected)


def test_nothing_to_measure_reads_as_nan(sqlite):
    readings = {Reading("", "best_item_steps"), Reading("", "games_to_settle", ("b",))}
    assert all(map(isnan, take_readings(sqlite, write_log(sqlite), readings).values()))


def test_cohorts_that_are_averaged_are_of_one_size():
    for trial in plan_trials([CLAIMS["striving-pays"]], seeds=2):
        cohorts = trial.world.scenario().cohorts
        assert {(cohorts[name].count, cohorts[name].strategy) for name in CLIMBERS} == {
            (13, "climber")
        }
        assert {(cohorts[name].count, cohorts[name].strategy) for name in TWINS} == {(12, "random")}
