"""Every metric on a log of four agents and four games, small enough to work out on paper."""

from math import log, sqrt

import numpy as np
import pytest

import eloworld
from eloworld.analysis.metrics.built_in import agent_metrics, compute_metrics, store_metrics
from eloworld.analysis.metrics.definitions import FAMILIES
from eloworld.analysis.metrics.registry import METRICS, base_name
from eloworld.events import Game, Move, Pickup, Rejection
from eloworld.store import schema
from eloworld.store.runs.catalog import add_run, find_run, update_run

SCENARIO = {
    "until": 20,  # so that samples fall on whole times
    "world": {"width": 11, "height": 11},
    "game": {"dice": "logistic"},
    "grades": {
        "lo": {"up_to": 1400, "k": 1, "differential": 1},
        "hi": {"k": 1, "differential": 1},
    },
    "cohorts": {"a": {"count": 2}, "b": {"count": 2}},
}
# True ratings: 1400, 800, 2000 and 1700. The last agent is no newcomer.
AGENTS = """
    id name cohort skill initial_rating initial_games initial_x initial_y rating x y
    1  ann  a      0.5   1200           0             5         5         1250   5 5
    2  bob  a      0.25  1000           0             5         7         850    5 7
    3  cat  b      0.75  1400           0             8         9         1460   7 9
    4  dan  b      0.625 2300           100           2         1         2380   2 1
"""
GAMES = """
    seq ended_at c_id o_id result expected c_before c_after o_before o_after c_game o_game
    1   1.5      1    2    1      0.75     1200     1250    1000     950     1      1
    2   2.5      1    2    1      0.75     1250     1350    950      850     2      2
    3   3.5      3    1    0.5    0.25     1400     1500    1350     1250    1      3
    4   4.5      3    4    0      0.25     1500     1460    2300     2380    2      101
""".replace(" c_", " challenger_").replace(" o_", " opponent_")
REJECTIONS = """
    seq time challenger_id target_id challenger_rating target_rating
    5   5.5  2             4         850               2380
    6   6.5  2             4         850               2380
    7   7.5  4             1         2380              1250
"""
PICKUPS = """
    seq time agent_id rating spiteful
    8   8.5  1        1250   1
    9   9    1        1250   0
    10  9.5  3        1460   0
"""
MOVES = """
    time agent_id x y
    10.5 3        7 9
"""
TIES = [(1250, 850)] * 2 + [(1250, 1460), (1460, 2380)]
ENDS = np.array(TIES + [tie[::-1] for tie in TIES])
ALL, A, B, LO, HI = (None, None), ("a", None), ("b", None), (None, "lo"), (None, "hi")

FINAL = {
    "agents": {ALL: 4, A: 2, HI: 2},
    "mean_rating": {ALL: 1485, A: 1050, HI: 1920},
    "games": {ALL: 4, A: 3, B: 2, LO: 3, HI: 1},
    "games_per_agent": {ALL: 2, A: 2.5, B: 1.5, LO: 7 / 3},
    "points_per_game": {ALL: 0.5, A: 2.5 / 5, B: 1.5 / 3, HI: 0.5},
    "points_per_agent": {A: 1.25, B: 0.75, HI: 1},
    "draw_share": {ALL: 1 / 4, A: 1 / 5, HI: 0},
    "first_seat_points": {ALL: 2.5 / 4, A: 1, B: 0.25},
    "opponent_gap": {ALL: 0, A: 50 / 5, B: -50 / 3},
    "rejections": {ALL: 3, A: 2, B: 1},
    "rejected_share": {ALL: 3 / 7, A: 2 / 4, B: 1 / 3},
    "quit_share": {ALL: 0},
    "skill_correlation": {ALL: 0.8, A: 1, B: -1},
    "rating_bias": {ALL: 10, A: -50, B: 70},
    "rating_error": {A: sqrt((150**2 + 50**2) / 2)},
    "relative_rating_error": {A: sqrt((160**2 + 40**2) / 2)},
    "rating_sd": {A: 200, B: 460},
    "rating_drift": {ALL: 10, A: -50, B: 70},
    "true_rating_change": {ALL: 0},  # test_team_metrics.py has one that drifts
    "brier_score": {ALL: 1 / 16, B: 1 / 16},
    "log_loss": {ALL: -(3.5 * log(0.75) + 0.5 * log(0.25)) / 4},
    "calibration_error": {ALL: (0.5 + 0.5) / 8, A: (0.25 + 0.5) / 5},
    "points_above_forecast": {ALL: 0, A: -0.25 / 5, B: 0.25 / 3},
    "games_to_settle": {ALL: 2, A: 2, B: None},
    "settled_share": {ALL: 2 / 3, A: 1, B: 0, HI: None},
    **{name: {ALL: None} for name in FAMILIES["queue"]},  # test_waits.py has a queue
    "rating_gap": {ALL: (200 + 300 + 50 + 800) / 4, B: (50 + 800 + 800) / 3, HI: 800},
    "true_rating_gap": {ALL: (600 + 600 + 600 + 300) / 4, A: 600, B: 400},
    "side_gap": {ALL: (600 + 600 + 600 + 300) / 4},
    "side_spread": {ALL: 0},
    "lopsided_share": {ALL: 1},
    "distance_from_centre": {A: 1, B: (sqrt(20) + 5) / 2},
    "distance_from_centroid": {A: (np.hypot(0.25, 0.5) + np.hypot(0.25, 1.5)) / 2},
    "groups": {ALL: 2, A: 1, B: 2},
    "largest_group_share": {ALL: 0.75, A: 1, B: 0.5},
    "grade_mobility": {ALL: 1 / 80, A: 0, B: 1 / 40, LO: 1 / 44},
    "changed_grade_share": {ALL: 1 / 4, B: 1 / 2, LO: 1 / 3},
    "transition_to:lo": {LO: 43 / 44, HI: 0},
    "transition_to:hi": {LO: 1 / 44, HI: 1},
    "partners": {ALL: 1.5},
    "partner_variety": {A: (2 / 3 + 1 / 2) / 2, B: 1},
    "rating_assortativity": {ALL: np.corrcoef(*ENDS.T)[0, 1]},
    "cohort_assortativity": {ALL: 7 / 15},
    "communities": {ALL: 2, A: 1},
    "modularity": {ALL: 6 / 8 - (10 / 16) ** 2 - (6 / 16) ** 2},
    "social_capital": {ALL: 1.5},
    "refusal_share": {A: 1 / 4, B: 2 / 3},
    "downward_refusal_share": {ALL: 2 / 3, A: 0, B: 1},
    "rejects_cohort:a": {A: 0, B: 1},
    "rejects_cohort:b": {A: 1 / 2, B: 0},
    "rejects_grade:lo": {LO: 0, HI: 1},
    "rejects_grade:hi": {LO: 1, HI: 0},
    "relative_points": {ALL: 0, A: ((2.5 - 1.5 / 3) + (0 - 4 / 3)) / 2},
    "pickups": {ALL: 3, A: 2},
    "pickups_per_agent": {A: 1, B: 0.5},
    "spiteful_share": {ALL: 1 / 3, A: 1 / 2, B: 0},
}
# An event at a sample's very time belongs after it.
EARLIER = {
    (0, "mean_rating", ALL): 1475,
    (2, "mean_rating", A): 1100,
    (2, "games", ALL): 1,
    (2, "settled_share", A): 0,
    (3, "settled_share", A): 1,
    (3, "agents", HI): 1,
    (4, "agents", HI): 2,
    (4, "points_above_forecast", B): 0.25,
    (9, "pickups", ALL): 1,
    (10, "groups", ALL): 3,
    (11, "groups", ALL): 2,
}


def insert(connection, table, text, run_id):
    """Columns that play no part get a zero."""
    names, *lines = (line.split() for line in text.strip().splitlines())
    for line in lines:
        given = {"run_id": run_id, "x": 0, "y": 0, **dict(zip(names, line, strict=True))}
        given.setdefault("initial_skill", given.get("skill"))
        row = {}
        for column in table.c:
            if column.name in given or not column.nullable:
                value, kind = given.get(column.name, 0), column.type.python_type
                row[column.name] = kind(int(value) if kind is bool else value)
        connection.execute(table.insert(), row)


def write_log(database, scenario=SCENARIO):
    with database.write() as connection:
        settings = eloworld.Scenario.from_data(scenario)
        run_id = add_run(connection, settings, 1, [], name=None, origin="run")
        insert(connection, schema.agents, AGENTS, run_id)
        insert(connection, schema.events[Game], GAMES, run_id)
        insert(connection, schema.events[Rejection], REJECTIONS, run_id)
        insert(connection, schema.events[Pickup], PICKUPS, run_id)
        insert(connection, schema.events[Move], MOVES, run_id)
        connection.execute(schema.run_totals.update(), {"events": 10, "joined": 4})
        update_run(connection, run_id, time=20, status="finished")
    return find_run(database, run_id)


def test_every_metric_has_a_worked_answer():
    assert set(map(base_name, FINAL)) == set(METRICS.built_in)


def test_stored_metrics_match_the_worked_answers(database):
    store_metrics(database, write_log(database))
    stored = {
        (row["time"], row["name"], (row["cohort"], row["grade"])): row["value"]
        for row in eloworld.query("select * from metrics", db=database)
    }
    expected = {(20, name, who): each for name in FINAL for who, each in FINAL[name].items()}
    expected |= EARLIER
    assert {key: stored[key] for key in expected} == pytest.approx(expected, abs=1e-8)


def test_a_span_has_only_its_own_events(sqlite):
    """From the third game to just before the second pickup."""
    rows = compute_metrics(sqlite, write_log(sqlite), start=3.5, end=9)
    expected = {
        (3.5, "games", ALL): 0,
        (3.5, "mean_rating", A): 1100,
        (9, "games", ALL): 2,
        (9, "pickups", ALL): 1,
        (9, "rejected_share", ALL): 3 / 5,
        (9, "mean_rating", A): 1050,
        (9, "rating_drift", A): -50,
        (9, "games_per_agent", A): 0.5,
        (9, "points_per_agent", B): 0.75,
        (9, "changed_grade_share", ALL): 1 / 4,
        (9, "settled_share", ALL): None,
        (9, "grade_mobility", ALL): 1 / 80,
        (9, "partners", ALL): 1.5,
        (9, "groups", ALL): 3,
    }
    found = {(row.time, row.name, (row.cohort, row.grade)): row.value for row in rows}
    assert {key: found[key] for key in expected} == pytest.approx(expected)


def test_games_and_newcomers_are_judged_by_the_rules_of_their_time(sqlite):
    """On a scale of 1000, 600 points give 0.799 and everybody is soon within 250 of the truth."""
    changes = {"wide": {"at": 2.5, "set": {"rating": {"scale": 1000}}}}
    run = write_log(sqlite, {**SCENARIO, "changes": changes})
    assert compute_metrics(sqlite, run, ["lopsided_share"])[-5].value == 1 / 4
    assert [row["games_to_settle"] for row in agent_metrics(sqlite, run).dicts()][:2] == [1, 1]


def test_each_agents_values(database):
    rows = agent_metrics(database, write_log(database)).dicts()
    names = "name", "grade", "true_rating", "group", "community", "social_capital"
    assert [(*(row[name] for name in names), row["games_to_settle"]) for row in rows] == [
        ("ann", "lo", 1400, 1, 1, 2, 2),
        ("bob", "lo", 800, 1, 1, 1, 2),
        ("cat", "hi", 2000, 1, 2, 2, None),
        ("dan", "hi", 1700, 2, 2, 1, None),
    ]


def test_without_true_ratings_an_agent_settles_near_its_last_rating(sqlite):
    rows = agent_metrics(sqlite, write_log(sqlite, {**SCENARIO, "game": {}})).dicts()
    assert [row["games_to_settle"] for row in rows] == [0, 1, 0, None]


def test_settling_allows_for_the_bias_of_the_whole_pool(sqlite):
    shifted = {**SCENARIO, "game": {"dice": "logistic", "base_rating": 1200}}
    rows = agent_metrics(sqlite, write_log(sqlite, shifted)).dicts()
    assert [row["games_to_settle"] for row in rows] == [2, 2, None, None]


def test_a_log_that_lacks_an_agent_is_reported(sqlite):
    run = write_log(sqlite)
    with sqlite.write() as connection:
        connection.execute(schema.agents.delete().where(schema.agents.c.id == 2))
    with pytest.raises(eloworld.EloworldError, match="incomplete"):
        store_metrics(sqlite, run)
