"""What a simulated run was given comes back from its games, and nothing else does."""

from dataclasses import replace
from math import log

import numpy as np
import pytest

from eloworld.fitting.calibration.ladder import FittedLadder
from eloworld.fitting.calibration.queue_world import _QueueWorld
from eloworld.fitting.calibration.trials import as_scenario, simulate

pytestmark = pytest.mark.slow

SD, HALF_LIFE, ADVANTAGE, RATE, STAY, DEFICIT = 100, 100, 50, 0.5, 200, 120


def exponential(mean):
    return {"distribution": "exponential", "mean": mean}


def world(is_lively, **tables):
    """A hundred players, who each have a game in a time unit."""
    player = {"rating": 1400, "skill": {"distribution": "normal", "mean": 0.5, "sd": 0.05}}
    cohorts = {"founders": player | {"count": 100}}
    if is_lively:
        life = {"drift": {"sd": SD, "half_life": HALF_LIFE}, "lifetime": exponential(STAY)}
        weaker = {"skill": player["skill"] | {"mean": 0.5 - DEFICIT / 2400}}
        cohorts["founders"] |= life
        cohorts["later"] = player | life | weaker | {"count": 0, "arrivals": {"rate": RATE}}
    return as_scenario(
        {
            "until": 500,
            "game": {"dice": "logistic", "draw_rate": 0.2, "advantage": ADVANTAGE * is_lively},
            "rating": {"k": 20},
            "grades": {"all": {"k": 20, "differential": 0}},
            "timing": {"game": 0.01},
            "memory": {"opponent_time": 0},
            "queue": {"window": 5_000, "rest": exponential(1)},
            "cohorts": cohorts,
            **tables,
        }
    )


def as_imported(record):
    """A file of games says neither how strong anybody is, nor who joined or left."""
    played = set(record.seats["agent_id"].tolist())
    unknown = {"skill": None, "joined_at": 0.0, "left_at": None}
    return replace(record, agents=[a._replace(**unknown) for a in record.agents if a.id in played])


def fitted(record, scenario):
    ladder = FittedLadder(record, scenario, False)
    return ladder.strengths, as_scenario(_QueueWorld(ladder).tables(1, 0.2))


@pytest.mark.parametrize("seen", [lambda record: record, as_imported], ids=["run", "file"])
def test_drift_advantage_and_turnover_come_back_within_their_errors(seen):
    [record] = simulate(scenario := world(True), 1, 1)
    strengths, found = fitted(seen(record), scenario)
    drift, newcomers = found.cohorts["players"].drift, found.cohorts["newcomers"]
    sd_error, half_life_error = strengths.drift.sd_error, strengths.drift.half_life_error
    assert abs(log(drift.sd / SD)) < 3 * sd_error < 0.6
    assert abs(log(drift.half_life / HALF_LIFE)) < 3 * half_life_error < 1.5
    assert abs(found.game.advantage - ADVANTAGE) < 3 * strengths.advantage_error < 10
    assert newcomers.arrivals.rate == pytest.approx(RATE, rel=0.3)
    assert found.cohorts["players"].lifetime.mean == pytest.approx(STAY, rel=0.3)
    # Ratings are right on average, so a newcomer's error is its deficit on those present.
    present = [agent for agent in record.agents if agent.left_at is None]
    error = 1400 - DEFICIT + np.mean([agent.rating - agent.true_rating for agent in present])
    truly = found.game.base_rating + found.game.skill_scale * newcomers.skill.mean
    assert truly == pytest.approx(error, abs=40)


@pytest.mark.parametrize("seen", [lambda record: record, as_imported], ids=["run", "file"])
def test_none_is_found_where_there_is_none(seen):
    scenario = world(False, until=150)
    for record in simulate(scenario, 10**6, 3):
        _, found = fitted(seen(record), scenario)
        [players] = found.cohorts.values()
        assert (players.drift, players.lifetime, found.game.advantage) == (None, None, 0)
        assert players.count == 100


@pytest.mark.parametrize("match", [{"size": 2}, {"sides": 6}], ids=["doubles", "races"])
def test_drift_comes_back_from_teams_and_races(match):
    [record] = simulate(scenario := world(True, match=match, until=600), 1, 1)
    strengths, found = fitted(record, scenario)
    assert found.match == scenario.match
    assert abs(log(strengths.drift.sd / SD)) < 3 * strengths.drift.sd_error < 1.2
    truth = np.array([agent.true_rating for agent in record.agents if agent.left_at is None])
    stays = [agent.left_at is None for agent in record.agents]
    misses = strengths.beliefs.now[stays] - truth
    assert misses.std() == pytest.approx(strengths.beliefs.variance[stays].mean() ** 0.5, rel=0.25)
