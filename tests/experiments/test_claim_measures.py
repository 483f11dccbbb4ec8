"""Each measure, on a history small enough to work out on paper."""

from math import isnan

import numpy as np
import pytest

import eloworld
from eloworld.experiments import measures as m
from eloworld.experiments.history import History, simulate
from eloworld.experiments.worlds import Testbed
from eloworld.model.resources import Resources
from eloworld.scenario.loading import load_scenario


def history(scenario="classic", **tables):
    names = "agents", "games", "rejections", "pickups", "items"
    columns = ({k: np.array(v) for k, v in tables.get(name, {}).items()} for name in names)
    return History(load_scenario(scenario), *columns)


CHALLENGES = history(
    agents={"strategy": ["climber", "random", "climber"]},
    games={
        "challenger_id": [1, 1, 2],
        "challenger_before": [900, 1700, 1000],
        "opponent_before": [1500, 1600, 400],
    },
    rejections={
        "challenger_id": [3, 3],
        "challenger_rating": [900, 900],
        "target_rating": [1501, 2600],
    },
)


def test_aim():
    assert m.aims_upward(CHALLENGES, "climber") == 75
    assert m.aims_upward(CHALLENGES, "random") == 0
    assert isnan(m.aims_upward(CHALLENGES, "farmer"))


def test_refusals_by_the_challengers_rating():
    assert m.refuses_challengers(CHALLENGES, "lower") == pytest.approx(200 / 3)
    assert m.refuses_challengers(CHALLENGES, "higher") == 0


def test_refusals_by_class_put_1500_in_grade_d():
    assert m.refusals_by_class(CHALLENGES, "upper") == pytest.approx(200 / 3)
    assert m.refusals_by_class(CHALLENGES, "lower") == 0


def test_rating_gain():
    agents = {"strategy": ["a", "b", "a"], "initial_rating": [9, 9, 9], "rating": [19, 0, 39]}
    assert m.rating_gain(history(agents=agents), "a") == 20


def test_a_change_of_seat_is_no_change_of_partner():
    # Agent 1 meets 2, 2, 3; agent 2 meets 1, 1; agent 3 meets 1.
    games = {"challenger_id": [1, 2, 1], "opponent_id": [2, 1, 3]}
    assert m.changes_partner(history(games=games)) == pytest.approx(100 / 3)


def test_places():
    # The centre of 50 × 20 cells is (24.5, 9.5).
    start = {"initial_x": [24, 25, 24, 25], "initial_y": [9, 9, 10, 10]}
    places = history(agents={**start, "x": [0, 2, 4, 7], "y": [0, 2, 0, 0]})
    assert m.distance_from_centre(places, "start") == pytest.approx(0.5**0.5)
    assert m.distance_from_centre(places, "end") == pytest.approx(
        (26.277 + 23.717 + 22.594 + 19.912) / 4, abs=1e-3
    )
    assert (m.largest_group(places, "start"), m.largest_group(places, "end")) == (100, 75)


def test_grade_changes_since_the_start_and_since_half_time():
    climb = history(
        agents={"initial_rating": [990, 1010, 700, 700], "rating": [1020, 1005, 700, 700]},
        games={
            "challenger_id": [1, 2, 2],
            "opponent_id": [2, 1, 3],
            "ended_at": [100, 400, 600],
            "challenger_after": [999, 980, 1005],
            "opponent_after": [1001, 1020, 700],
        },
    )
    assert m.changes_grade(climb, 0) == 25  # agent 1
    assert m.changes_grade(climb, 0.5) == 25  # agent 2
    assert m.changes_grade(climb, 1) == 0


def test_skill_agreement_gives_no_credit_for_the_order_of_cohorts():
    agents = {
        "cohort": ["a"] * 3 + ["b"] * 3,
        "skill": [1, 2, 3, 4, 5, 6],
        "initial_rating": [3, 2, 1, 6, 5, 4],
        "rating": [1, 2, 3, 4, 6, 5],
    }
    assert m.skill_agreement(history(agents=agents), "start") == pytest.approx(-1)
    assert m.skill_agreement(history(agents=agents), "end") == pytest.approx(0.75)


def test_points_and_games_are_relative_to_the_average_agent():
    agents = {"cohort": ["a", "b", "b"], "wins": [3, 0, 1], "draws": [2, 2, 0], "losses": [1, 2, 1]}
    assert m.points(history(agents=agents), "a") == 200
    assert m.points(history(agents=agents), "b") == 50
    assert m.games_played(history(agents=agents), "a") == 150


def test_pickups():
    armor = next(k for k in Resources(load_scenario("duel")).kinds if k.name == "armor")
    best, average = max(armor.gains.values()), sum(armor.gains.values()) / 3
    pickups = {
        "agent_id": [1, 1, 1, 1, 2],
        "item": ["armor"] * 5,
        "own_gain": [0, 0, 0, 0, best],
        "spiteful": [True, True, True, False, False],
    }
    duel = history("duel", agents={"cohort": ["spiteful", "plain"]}, pickups=pickups)
    assert (m.spiteful_share(duel, "spiteful"), m.spiteful_share(duel, "plain")) == (75, 0)
    assert m.estimate_error(duel, "max") == 0
    assert m.estimate_error(duel, "mean") == pytest.approx(best - average)


def test_distance_from_items():
    items = {"x": [0, 1, 2, 5, 9, 9, 9], "y": [0, 0, 0, 5, 7, 8, 9], "spite_value": range(7)}
    played = history(items=items, games={"x": [9, 6], "y": [9, 5]})
    assert m.distance_from_items(played, "most") == 1.5
    assert m.distance_from_items(played, "least") == 7


def test_a_history_is_what_a_run_stores(sqlite):
    scenario = load_scenario(Testbed("mixed", "classic").scenario(), until=30)
    eloworld.run(scenario, db=sqlite, seed=3)
    stored = eloworld.query("select id, rating, x from agents order by id", db=sqlite)
    agents = simulate(load_scenario(scenario, {"record.moves": False}), 3).agents
    for column in ("id", "rating", "x"):
        assert agents[column].tolist() == [row[column] for row in stored]
    assert (agents["strategy"] == "random").sum() == 36
