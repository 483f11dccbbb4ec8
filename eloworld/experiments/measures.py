"""The numbers by which claims are judged, each from one run. NaN means "nothing to measure"."""

from math import nan
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.stats import spearmanr

from eloworld.analysis.groups import find_groups
from eloworld.experiments.history import History
from eloworld.model.grades import GradeScale
from eloworld.model.resources import Resources
from eloworld.scenario.loading import load_scenario

Array = NDArray[Any]


def aims_upward(history: History, strategy: str) -> float:
    """Of the challenges made under a strategy, the percentage aimed at a higher rating."""
    challenger, rating, target_rating, _ = _challenges(history)
    is_theirs = history.agents["strategy"][challenger - 1] == strategy
    return _percent((target_rating > rating)[is_theirs])


def rating_gain(history: History, strategy: str) -> float:
    agents = history.agents
    return _mean((agents["rating"] - agents["initial_rating"])[agents["strategy"] == strategy])


def refuses_challengers(history: History, rated: str) -> float:
    """The percentage refused of the challenges that come from "lower" or from "higher"."""
    _, rating, target_rating, refused = _challenges(history)
    return _percent(refused[rating < target_rating if rated == "lower" else rating > target_rating])


def refusals_by_class(history: History, half: str) -> float:
    """The percentage refused of the challenges to the "upper" or the "lower" half of the grades."""
    _, _, target_rating, refused = _challenges(history)
    is_upper = _grade_levels(history, target_rating) >= len(history.scenario.grades) / 2
    return _percent(refused[is_upper == (half == "upper")])


def changes_partner(history: History) -> float:
    """Of the games that follow another, the percentage against a different opponent."""
    agent, opponent = _by_player(history, "opponent_id", "challenger_id")
    follows_another = agent[1:] == agent[:-1]
    return _percent((opponent[1:] != opponent[:-1])[follows_another])


def distance_from_centre(history: History, when: str) -> float:
    x, y = _places(history, when)
    world = history.scenario.world
    return _mean(np.hypot(x - (world.width - 1) / 2, y - (world.height - 1) / 2))


def largest_group(history: History, when: str) -> float:
    """The percentage of agents that it holds."""
    return _percent(find_groups(*_places(history, when)) == 1)


def changes_grade(history: History, since: float) -> float:
    """The percentage of agents who end in another grade than they had at this share of the run."""
    agent, rating = _by_player(history, "challenger_after", "opponent_after")
    _, ended = _by_player(history, "ended_at", "ended_at")
    ratings = history.agents["initial_rating"].astype(float)
    is_before = ended < since * history.scenario.until
    for agent_id, after in zip(agent[is_before], rating[is_before], strict=True):
        ratings[agent_id - 1] = after
    then, now = _grade_levels(history, ratings), _grade_levels(history, history.agents["rating"])
    return _percent(then != now)


def skill_agreement(history: History, when: str) -> float:
    """Spearman's correlation of rating with skill within a cohort, as the mean over cohorts."""
    agents = history.agents
    ratings = agents["initial_rating" if when == "start" else "rating"]
    cohorts = [agents["cohort"] == name for name in np.unique(agents["cohort"])]
    return _mean(np.array([spearmanr(ratings[c], agents["skill"][c]).statistic for c in cohorts]))


def points(history: History, cohort: str) -> float:
    """Points won by an agent of the cohort, as a percentage of the average agent's."""
    return _relative(history, history.agents["wins"] + history.agents["draws"] / 2, cohort)


def games_played(history: History, cohort: str) -> float:
    """Games played by an agent of the cohort, as a percentage of the average agent's."""
    agents = history.agents
    return _relative(history, agents["wins"] + agents["draws"] + agents["losses"], cohort)


def spiteful_share(history: History, cohort: str) -> float:
    """The percentage of the cohort's pickups that only spite made worth while."""
    return _percent(history.pickups["spiteful"][_taken_by(history, cohort)])


def estimate_error(history: History, estimate: str) -> float:
    """How far this estimate of the spite value lies from what plain takers expected to gain."""
    kinds = Resources(load_scenario(history.scenario, {"spite.estimate": estimate})).kinds
    values = {kind.name: kind.spite_value for kind in kinds}
    estimates = np.array([values[item] for item in history.pickups["item"]])
    return _mean(abs(estimates - history.pickups["own_gain"])[_taken_by(history, "plain")])


def distance_from_items(history: History, worth: str) -> float:
    """Steps from a game to the nearest of the three "most" or "least" valuable items."""
    items, games = history.items, history.games
    cheapest_first = np.argsort(items["spite_value"], kind="stable")
    chosen = cheapest_first[-3:] if worth == "most" else cheapest_first[:3]
    across, down = (abs(games[axis][:, None] - items[axis][chosen]) for axis in "xy")
    return _mean(np.maximum(across, down).min(axis=1))


def _challenges(history: History) -> tuple[Array, Array, Array, Array]:
    """For each challenge: who made it, both ratings, and whether it was refused."""
    games, refusals = history.games, history.rejections
    return (
        np.concatenate([games["challenger_id"], refusals["challenger_id"]]),
        np.concatenate([games["challenger_before"], refusals["challenger_rating"]]),
        np.concatenate([games["opponent_before"], refusals["target_rating"]]),
        np.repeat([False, True], [len(games["challenger_id"]), len(refusals["challenger_id"])]),
    )


def _by_player(history: History, challengers: str, opponents: str) -> tuple[Array, Array]:
    """Each agent's games in order: its id, and the column named for the seat that it had."""
    games = history.games
    agent = np.column_stack([games["challenger_id"], games["opponent_id"]]).ravel()
    values = np.column_stack([games[challengers], games[opponents]]).ravel()
    order = np.argsort(agent, kind="stable")
    return agent[order], values[order]


def _grade_levels(history: History, ratings: Array) -> Array:
    return np.searchsorted(GradeScale(history.scenario.grades).tops, ratings)


def _places(history: History, when: str) -> tuple[Array, Array]:
    prefix = "initial_" if when == "start" else ""
    return history.agents[f"{prefix}x"], history.agents[f"{prefix}y"]


def _taken_by(history: History, cohort: str) -> Array:
    is_theirs: Array = history.agents["cohort"][history.pickups["agent_id"] - 1] == cohort
    return is_theirs


def _relative(history: History, amounts: Array, cohort: str) -> float:
    average = _mean(amounts)
    return 100 * _mean(amounts[history.agents["cohort"] == cohort]) / average if average else nan


def _percent(flags: Array) -> float:
    return 100 * _mean(flags)


def _mean(values: Array) -> float:
    return float(values.mean()) if len(values) else nan
