"""Running a world as a sweep would, to compare it with real games."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from eloworld.engine.simulation import Simulation
from eloworld.events import Game
from eloworld.fitting.calibration.ladder import TooFewPlayersError
from eloworld.fitting.calibration.measures import Measures
from eloworld.history.log import Array
from eloworld.scenario.overrides import Data
from eloworld.scenario.printing import USUAL_SPITE
from eloworld.scenario.settings import Scenario

GAMES_TO_JUDGE = 8_000
MOST_SEEDS = 40
DRAW_AIM = 0.002
FIELDS = ("result", "expected", "challenger_before", "opponent_before")


class Trial(NamedTuple):
    tables: Data  # the scenario, with its rosters and fixtures as rows
    scenario: Scenario
    measures: Measures
    seeds: int

    def draw_rate_for(self, share: float) -> float:
        """The draw rate that would give this share of draws, by this trial."""
        drawn = self.measures.draw_share
        return round(min(self.scenario.game.draw_rate * share / drawn if drawn else share, 1), 3)

    def with_draws(self, share: float, attempt: Callable[[float], "Trial"]) -> "Trial":
        """This trial, or another with a better draw rate."""
        rate = self.draw_rate_for(share)
        is_close = abs(self.measures.draw_share - share) <= DRAW_AIM
        return self if is_close or rate == self.scenario.game.draw_rate else attempt(rate)


def first_draw_rate(share: float) -> float:
    """Unequal players draw less often than equal ones, usually by about this much."""
    return round(min(1.4 * share, 1), 3)


def as_scenario(tables: Data) -> Scenario:
    """As it would be loaded from a file."""
    cohorts = {
        name: cohort | {"count": len(cohort["roster"])} if "roster" in cohort else cohort
        for name, cohort in tables["cohorts"].items()
    }
    return Scenario.from_data(tables | {"cohorts": cohorts, "spite": USUAL_SPITE})


def try_world(tables: Data) -> Trial:
    scenario = as_scenario(tables)
    return Trial(tables, scenario, *simulate(scenario, GAMES_TO_JUDGE, MOST_SEEDS))


def simulate(scenario: Scenario, enough_games: int, most_seeds: int) -> tuple[Measures, int]:
    """Whole runs from seed 1 on, until there are games enough; and how many that took."""
    parts, spreads, games = list[Array](), list[float](), 0
    places = [Game._fields.index(name) for name in FIELDS]
    while games < enough_games and len(spreads) < most_seeds:
        simulation, has_more = Simulation(scenario, len(spreads) + 1), True
        while has_more:
            has_more = simulation.advance(scenario.until)
            if rows := simulation.log.take().rows[Game]:
                parts.append(np.array([[row[at] for at in places] for row in rows]))
                games += len(rows)
        ratings = [each.rating for each in simulation.world.agents.values()]
        spreads.append(float(np.std(ratings or [0])))
    if not games:
        raise TooFewPlayersError("calibrating needs two players who would meet again")
    points, forecasts, first, second = np.concatenate(parts).T
    return Measures.of(points, forecasts, first - second, float(np.mean(spreads))), len(spreads)
