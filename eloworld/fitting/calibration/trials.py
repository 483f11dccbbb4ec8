"""Running a world as a sweep would, to compare it with real games."""

from collections.abc import Callable, Iterator
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from eloworld.engine.records import AgentRow, Log
from eloworld.engine.simulation import Simulation
from eloworld.events import Game, TeamSeat
from eloworld.fitting.calibration.ladder import NoWorldError
from eloworld.fitting.calibration.measures import Measures, RatedGames, WatchedRecount
from eloworld.fitting.recorded import RecordedGames
from eloworld.history.log import Array
from eloworld.history.seats import SHARED
from eloworld.scenario.overrides import Data
from eloworld.scenario.printing import USUAL_SPITE
from eloworld.scenario.settings import Scenario

GAMES_TO_JUDGE = 8_000
MOST_SEEDS = 40
DRAW_AIM = 0.002
SEAT_COLUMNS = ("seq", "time", "neutral", "side", "rank", "agent_id")
DUEL_FIELDS = ("seq", "ended_at", "neutral", "challenger_id", "opponent_id", "result")
_OF_SEAT = itemgetter(*(TeamSeat._fields.index(SHARED.get(name, name)) for name in SEAT_COLUMNS))
_OF_DUEL = itemgetter(*map(Game._fields.index, DUEL_FIELDS))


class Trial(NamedTuple):
    tables: Data  # the scenario, with its rosters and fixtures as rows
    scenario: Scenario
    measures: Measures
    games: int

    def draw_rate_for(self, share: float) -> float:
        """The draw rate that would give this share of draws, by this trial."""
        drawn = self.measures.draw_share
        return round(min(self.scenario.game.draw_rate * share / drawn if drawn else share, 1), 3)

    def with_draws(self, share: float, attempt: Callable[[float], "Trial"]) -> "Trial":
        """This trial, or another with a better draw rate."""
        rate = self.draw_rate_for(share)
        is_close = (
            abs(self.measures.draw_share - share) <= DRAW_AIM or self.scenario.match.sides > 2
        )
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
    scenario, parts, spreads = as_scenario(tables), [], []
    for record in simulate(scenario, GAMES_TO_JUDGE, MOST_SEEDS):
        forecasts, _ = record.rerate(recount := WatchedRecount(scenario))
        parts.append(RatedGames.of(record, recount, forecasts, np.full(len(record), True)))
        spreads.append(np.std([each.rating for each in recount.players.values()] or [0]))
    games = RatedGames(*map(np.concatenate, zip(*parts, strict=True)))
    return Trial(tables, scenario, Measures.of(games, float(np.mean(spreads))), len(games.ratings))


def simulate(scenario: Scenario, enough_duels: int, most_seeds: int) -> Iterator[RecordedGames]:
    """Whole runs from seed 1 on, until they have filled as many seats as so many duels do."""
    seats = 0
    for seed in range(1, most_seeds + 1):
        if seats < 2 * enough_duels and len(record := _run(scenario, seed)):
            seats += len(record.seats)
            yield record
    if not seats:
        raise NoWorldError("calibrating needs players who would meet again")


def _run(scenario: Scenario, seed: int) -> RecordedGames:
    simulation, has_more, parts, retired = Simulation(scenario, seed), True, [], []
    while has_more:
        has_more, log = simulation.advance(scenario.until), simulation.log.take()
        parts.append(_seats_in(log))
        retired += log.retired
    agents = sorted(map(AgentRow._make, [*retired, *simulation.present()]))
    columns = dict(zip(SEAT_COLUMNS, np.concatenate(parts).T, strict=True))
    return RecordedGames.of(agents, columns, scenario.until)


def _seats_in(log: Log) -> Array:
    seats = [*map(_OF_SEAT, log.rows[TeamSeat])]
    for seq, time, neutral, first, second, result in map(_OF_DUEL, log.rows[Game]):
        seats.append((seq, time, neutral, 1, 1 + (result == 0), first))
        seats.append((seq, time, neutral, 2, 1 + (result == 1), second))
    return np.array(seats, float).reshape(-1, len(SEAT_COLUMNS))
