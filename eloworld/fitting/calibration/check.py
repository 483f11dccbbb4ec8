"""Whether a world fitted on the earlier games picks the K that did best on the later ones."""

from collections.abc import Iterator
from math import sqrt

import numpy as np

from eloworld import progress
from eloworld.fitting.calibration.ladder import PLAYERS
from eloworld.fitting.calibration.trials import as_scenario, simulate
from eloworld.fitting.quick import QuickRecount
from eloworld.fitting.recorded import RecordedGames, log_losses
from eloworld.history.log import Array
from eloworld.scenario.calibration import Check, Verdict
from eloworld.scenario.overrides import Data, merge
from eloworld.scenario.sections import Rating

KS = (5, 10, 20, 40, 80)  # on the usual scale of 400
# The world's K passes if it is within this factor of the real best, and costs less log loss.
FACTOR, COST = 2, 0.007
FEWEST_GAMES = 200  # later ones, for a verdict
GAMES, MOST_SEEDS = 40_000, 20  # to simulate
UNCHECKED = Check(verdict="too short")


def check_world(tables: Data, later: RecordedGames) -> Check:
    """Real and simulated games are treated alike: played under the history's own rules, and then
    rated by Elo with each K, from the ratings at the split."""
    scale = Rating(**tables["rating"]).scale
    ks, world = [k * scale / 400 for k in KS], as_scenario(tables)
    rules = {key: tables[key] for key in ("rating", "grades", "changes")}
    rules |= {"until": max(later.end, world.until), "cohorts": {PLAYERS: {}}}
    elos = [as_scenario(merge(rules, {"rating": {"system": "elo", "k": k}})) for k in ks]

    def losses(record: RecordedGames, name: str) -> Iterator[Array]:
        for k, elo in zip(ks, elos, strict=True):
            progress.say(f"rating {name} with K = {k:g}")
            forecasts = record.rerate(QuickRecount(elo)).forecasts
            yield record.by_game(log_losses(record.points, forecasts))

    real, runs = np.array([*losses(later, "the real games")]), simulate(world, GAMES, MOST_SEEDS)
    parts = [np.array([*losses(run, f"simulation {n}")]) for n, run in enumerate(runs, 1)]
    simulated = np.hstack(parts).mean(axis=1).round(5)
    can_tell = later.is_worth(FEWEST_GAMES)
    return Check(
        verdict=judge(ks, real, int(simulated.argmin())) if can_tell else "too short",
        games=len(later),
        k=ks,
        real=real.mean(axis=1).round(5).tolist(),
        simulated=simulated.tolist(),
    )


def judge(ks: list[float], losses: Array, chosen: int) -> Verdict:
    """From each real game's loss under each K. Neither verdict is given on chance alone."""
    best, games = int(losses.mean(axis=1).argmin()), losses.shape[1]
    costs = losses - losses[best]
    is_worse = costs.mean(axis=1) > 2 * costs.std(axis=1, ddof=1) / sqrt(games)
    if 1 / FACTOR <= ks[chosen] / ks[best] <= FACTOR and costs[chosen].mean() < COST:
        return "agrees" if is_worse.any() else "too short"
    return "disagrees" if is_worse[chosen] else "too short"


def table(check: Check) -> Iterator[str]:
    """As lines of text, or none if there was no check."""
    if check.k:
        yield f"{'K':>6}  {'real':>7}  {'simulated':>9}  (log loss; * marks the least)"
    for k, real, simulated in zip(check.k, check.real, check.simulated, strict=True):
        marks = ["*" if k == best else " " for best in (check.real_k, check.simulated_k)]
        yield f"{k:>6g}  {real:>7.4f}{marks[0]} {simulated:>9.4f}{marks[1]}".rstrip()
