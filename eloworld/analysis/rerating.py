"""Rating a run's recorded games again under other systems, and scoring each one's forecasts."""

from collections.abc import Mapping, Sequence
from math import isnan, log
from typing import Any, NamedTuple

import numpy as np

from eloworld.analysis.slices import Slicing
from eloworld.engine.records import AgentRow, Log
from eloworld.engine.scorekeeper import Scorekeeper
from eloworld.errors import InputError
from eloworld.events import Game
from eloworld.history.log import LogReader
from eloworld.model.rating_book import Scorecard
from eloworld.scenario.loading import load_scenario
from eloworld.scenario.settings import Scenario
from eloworld.store.database import Database
from eloworld.store.runs.catalog import Run

# A certain forecast that fails would make the log loss infinite.
SUREST = 1 - 1e-12


class Score(NamedTuple):
    system: str
    games: int
    log_loss: float | None
    brier_score: float | None
    skill_correlation: float | None


class _Trial:
    def __init__(self, scenario: Scenario) -> None:
        self._name, self._log = scenario.rating.system, Log()
        self._keeper, self._slicing = Scorekeeper(scenario, self._log), Slicing(scenario)
        self._cards: dict[int, Scorecard] = {}
        self._games, self._log_loss, self._brier = 0, 0.0, 0.0

    def enrol(self, agent: AgentRow) -> None:
        self._cards[agent.id] = agent.scorecard()
        self._keeper.enrol(self._cards[agent.id], agent.joined_at)

    def play(self, first_id: int, second_id: int, points: float, time: float) -> None:
        expected = self._keeper.record(self._cards[first_id], self._cards[second_id], points, time)
        if not self._games % 1000:
            self._log.take()  # only the forecasts are wanted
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
    trials = [
        _Trial(load_scenario(run.settings, {**settings, "rating.system": name})) for name in systems
    ]
    skills = {}
    with database.read() as connection:
        log = LogReader(connection, run)
        for agent in log.read(AgentRow):
            if agent.games > agent.initial_games:
                skills[agent.id] = agent.skill
                for trial in trials:
                    trial.enrol(agent)
        for game in log.rows(Game, ("challenger_id", "opponent_id", "result", "ended_at")):
            for trial in trials:
                trial.play(*game)
    return [trial.score(skills) for trial in trials]
