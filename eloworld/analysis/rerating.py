"""Rating a run's recorded games again under other systems, and scoring each one's forecasts."""

import heapq
from collections.abc import Iterable, Mapping, Sequence
from math import isnan, log
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from eloworld.analysis.slices import Slicing
from eloworld.engine.records import AgentRow
from eloworld.engine.recount import Recount
from eloworld.errors import InputError
from eloworld.events import Game
from eloworld.history.log import LogReader
from eloworld.model.rating_book import Scorecard
from eloworld.scenario.ignored import warn_of_ignored_keys
from eloworld.scenario.loading import build_scenario
from eloworld.scenario.overrides import dotted, leaves, nest
from eloworld.scenario.settings import Scenario
from eloworld.store.database import Database
from eloworld.store.runs.catalog import Run

# A certain forecast that fails would make the log loss infinite.
SUREST = 1 - 1e-12
GAME_FIELDS = ("ended_at", "challenger_id", "opponent_id", "result", "neutral")
JOINS, PLAYS, LEAVES = range(3)  # their order at one time


class Score(NamedTuple):
    system: str
    games: int
    log_loss: float | None
    brier_score: float | None
    skill_correlation: float | None


class _Trial:
    def __init__(self, name: str, scenario: Scenario) -> None:
        self._name, self._slicing, self.recount = name, Slicing(scenario), Recount(scenario)
        self._cards: dict[int, Scorecard] = {}
        self._games, self._log_loss, self._brier = 0, 0.0, 0.0

    def enrol(self, agent: AgentRow) -> None:
        self._cards[agent.id] = agent.scorecard()
        self.recount.enrol(self._cards[agent.id], agent.joined_at)

    def play(self, time: float, first_id: int, second_id: int, points: float, *played: Any) -> None:
        expected = self.recount.play(first_id, second_id, points, time, played)
        if not self._games % 1000:
            self.recount.log.take()  # only the forecasts are wanted
        held = min(max(expected, 1 - SUREST), SUREST)
        self._games += 1
        self._log_loss -= points * log(held) + (1 - points) * log(1 - held)
        self._brier += (points - expected) ** 2

    def score(self, skills: Mapping[int, float]) -> Score:
        if not self._games:
            return Score(self._name, 0, None, None, None)
        ratings = np.array([self._cards[agent_id].rating for agent_id in skills])
        players = self._slicing.of(np.zeros(len(skills), np.intp), ratings)
        agreement = float(players.rank_correlation(ratings, np.array([*skills.values()]))[0])
        losses = self._log_loss / self._games, self._brier / self._games
        return Score(self._name, self._games, *losses, None if isnan(agreement) else agreement)


def rerate(
    database: Database, run: Run, systems: Sequence[str], settings: Mapping[str, Any] | None = None
) -> list[Score]:
    """Each forecast is made before its game. The correlation is over all who played."""
    settings = settings or {}
    for key in settings:
        if not key.startswith(("rating.", "grades.")) or key == "rating.system":
            raise InputError(f"{key}: only rating.* and grades.* change how games are rated")
    rules = {name: {**settings, "rating.system": name} for name in systems}
    if any(era.alters("rating", "system") for era in run.settings.timeline.changes()):
        rules["as run"] = dict(settings)
    trials = [_Trial(name, _overruled(run.settings, keys)) for name, keys in rules.items()]
    warn_of_ignored_keys([_overruled(run.settings, keys) for keys in rules.values()], settings)
    with database.read() as connection:
        log = LogReader(connection, run)
        agents = list(log.read(AgentRow))
        comings = [(agent.joined_at, JOINS, agent) for agent in agents]
        goings = sorted((each.left_at, LEAVES, each) for each in agents if each.left_at is not None)
        games = ((row[0], PLAYS, row) for row in log.rows(Game, GAME_FIELDS, log.whole))
        steps: list[Iterable[tuple[float, int, Any]]] = [comings, games, goings]
        for time, step, row in heapq.merge(*steps, key=itemgetter(0, 1)):
            for trial in trials:
                if step == PLAYS:
                    trial.play(*row)
                elif step == JOINS:
                    trial.enrol(row)
                else:
                    trial.recount.retire(row.id, time)
    played = (agent for agent in agents if agent.games > agent.initial_games)
    skills = {agent.id: agent.skill for agent in played if agent.skill is not None}
    for trial in trials:
        trial.recount.reach(run.time)
    return [trial.score(skills) for trial in trials]


def _overruled(scenario: Scenario, settings: Mapping[str, Any]) -> Scenario:
    """With these keys fixed for the whole run, whatever its changes set them to."""
    data, keys = scenario.model_dump(), dict(leaves(nest(settings)))
    for change in data["changes"].values():
        kept = {dotted(key): value for key, value in leaves(change["set"]) if key not in keys}
        change["set"] = kept
    return build_scenario(Scenario.from_data(data), settings)
