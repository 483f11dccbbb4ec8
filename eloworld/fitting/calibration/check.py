"""Whether a world fitted on the earlier games picks the K that did best on the later ones."""

from collections.abc import Iterator
from math import sqrt

import numpy as np

from eloworld.engine.recount import Recount
from eloworld.fitting.calibration.ladder import PLAYERS
from eloworld.fitting.calibration.strengths import Report
from eloworld.fitting.calibration.trials import as_scenario, simulate
from eloworld.fitting.recorded import RecordedGames, log_losses
from eloworld.history.log import Array
from eloworld.scenario.calibration import Check, Verdict
from eloworld.scenario.overrides import Data, merge
from eloworld.scenario.sections import Rating

KS = (5, 10, 20, 40, 80)  # on the usual scale of 400
# The world's K passes if it is within this factor of the real best, and costs less log loss.
FACTOR, COST = 2, 0.007
FEWEST_GAMES = 200  # later ones, for a verdict
GAMES_FOR_EACH_K, MOST_SEEDS = 30_000, 10  # a sweep's seeds, unless fewer give enough games
UNCHECKED = Check(verdict="too short")


def check_world(tables: Data, later: RecordedGames, report: Report) -> Check:
    """Both start from the ratings at the split, and change to Elo with each K there."""
    scale = Rating(**tables["rating"]).scale
    ks, real, simulated = [k * scale / 400 for k in KS], [], []
    for k in ks:
        report(f"simulating K = {k:g}")
        world = merge(tables, {"rating": {"system": "elo", "k": k}})
        measures, _ = simulate(as_scenario(world), GAMES_FOR_EACH_K, MOST_SEEDS)
        simulated.append(round(measures.log_loss, 5))
        rules = {key: world[key] for key in ("rating", "grades", "changes")}
        recount = Recount(as_scenario(rules | {"until": later.end, "cohorts": {PLAYERS: {}}}))
        real.append(log_losses(later.points, later.rerate(recount).forecasts))
    return Check(
        verdict=judge(ks, np.array(real), int(np.argmin(simulated))),
        games=len(later),
        k=ks,
        real=np.mean(real, axis=1).round(5).tolist(),
        simulated=simulated,
    )


def judge(ks: list[float], losses: Array, chosen: int) -> Verdict:
    """From each real game's loss under each K. Neither verdict is given on chance alone."""
    best, games = int(losses.mean(axis=1).argmin()), losses.shape[1]
    if games < FEWEST_GAMES:
        return "too short"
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
