"""Choosing a queue's window and the draw rate together, by simulating."""

from collections.abc import Callable
from functools import cache
from itertools import count
from typing import NamedTuple

import numpy as np

from eloworld.engine.simulation import Simulation
from eloworld.events import Game
from eloworld.fitting.ladder_statistics import LadderStatistics
from eloworld.fitting.replica import Pairing, Replica, rough
from eloworld.model.curve import expected_points
from eloworld.scenario.loading import build_scenario
from eloworld.scenario.settings import Scenario

GAMES_TO_JUDGE = 8_000
MOST_SEEDS = 40
GAP_AIM = 0.02  # as a share of the real gap
RANDOM_ENOUGH = 0.04  # so small an excess comes of ratings that are still spreading
DRAW_AIM = 0.002
OPENNESSES = (0.65, 0.4, 0.01)  # tried in turn, until one is too narrow
FIELDS = ("challenger_id", "opponent_id", "result", "challenger_before", "opponent_before")


class TrialRun(NamedTuple):
    pairing: Pairing
    statistics: LadderStatistics
    evenness: float  # the share of these games that a draw rate of 1 would draw
    seeds: int


def choose_pairing(
    replica: Replica, real: LadderStatistics, report: Callable[[str], None]
) -> TrialRun:
    """The closest that was simulated. Each window tried corrects the draw rate for the next."""
    from scipy.optimize import brentq

    tried: list[TrialRun] = []
    numbers = count(1)

    def draw_rate_after(last: TrialRun | None) -> float:
        evenness = max(last.evenness, 1e-9) if last else 0.5
        return round(min(real.draw_share / evenness, 1), 3)

    def attempt(window: float, last: TrialRun | None) -> TrialRun:
        report(f"simulation {next(numbers)}, with a window of {window:g}")
        return _try_pairing(replica, Pairing(window, draw_rate_after(last)))

    # The gap levels off as the window grows, but is nearly a straight line in the
    # openness, window / (window + real gap).
    @cache
    def excess(openness: float) -> float:
        window = rough(gap * openness / (1 - openness))
        tried.append(attempt(window, tried[-1] if tried else None))
        miss = tried[-1].statistics.rating_gap / gap - 1
        return miss if abs(miss) > GAP_AIM else 0.0

    low, high = replica.skill_range
    gap = max(real.rating_gap, 1.0)
    widest = 3 * max(high - low, gap, np.ptp([player.rating for player in replica.players]))
    wide = float(widest / (widest + gap))
    narrower = [each for each in OPENNESSES if each < wide]
    for narrow in narrower if excess(wide) > RANDOM_ENOUGH else ():
        if excess(narrow) <= 0:
            brentq(excess, narrow, wide, xtol=0.002, maxiter=10, disp=False)
            break
        wide = narrow
    best = min(tried, key=lambda each: abs(each.statistics.rating_gap - real.rating_gap))
    if abs(draw_rate_after(best) - best.pairing.draw_rate) * best.evenness > DRAW_AIM:
        return attempt(best.pairing.window, best)
    return best


def _try_pairing(replica: Replica, pairing: Pairing) -> TrialRun:
    """Whole runs from seed 1 on, as a sweep makes them, until there are games enough."""
    tables = replica.tables(pairing, replica.roster([f"p{each.id}" for each in replica.players]))
    del tables["extends"]
    scenario = build_scenario(Scenario.from_data(tables), {})
    games, spreads = list[list[float]](), list[float]()
    places = [Game._fields.index(name) for name in FIELDS]
    while len(games) < GAMES_TO_JUDGE and len(spreads) < MOST_SEEDS:
        simulation, has_more = Simulation(scenario, len(spreads) + 1), True
        while has_more:
            has_more = simulation.advance(scenario.until)
            games += ([row[at] for at in places] for row in simulation.log.take().rows[Game])
        spreads.append(float(np.std([each.rating for each in simulation.world.agents.values()])))
    first, second, points, rating, other_rating = np.array(games).T
    true = replica.true_ratings
    true_gaps = np.abs(true[first.astype(int) - 1] - true[second.astype(int) - 1]).tolist()
    evenness = 2 * np.mean([expected_points(-gap, scenario.rating.scale) for gap in true_gaps])
    statistics = LadderStatistics.of(points, rating - other_rating, float(np.mean(spreads)))
    return TrialRun(pairing, statistics, float(evenness), len(spreads))
