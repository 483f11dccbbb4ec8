"""How good the forecasts and the final ratings of one recount were."""

from math import isnan

import numpy as np

from eloworld.analysis.sampling.slices import Slicing
from eloworld.fitting.recorded import RecordedGames, Rerated, log_losses
from eloworld.scenario.settings import Scenario


def score(
    record: RecordedGames, rerated: Rerated, scenario: Scenario, skipped: int = 0
) -> dict[str, float | None]:
    """Of the games after those skipped. The correlation is over all who played."""
    scored = record.pairs.games >= skipped
    points, forecasts = record.points[scored], rerated.forecasts[scored]
    return {
        "games": len(record) - skipped,
        "log_loss": float(log_losses(points, forecasts).mean()) if len(points) else None,
        "brier_score": float(((points - forecasts) ** 2).mean()) if len(points) else None,
        "skill_correlation": _skill_correlation(record, rerated, scenario),
    }


def _skill_correlation(record: RecordedGames, rerated: Rerated, scenario: Scenario) -> float | None:
    known = [a for a in record.agents if a.games > a.initial_games and a.skill is not None]
    if not known:
        return None
    ratings = np.array([rerated.cards[agent.id].rating for agent in known])
    players = Slicing(scenario).of(np.zeros(len(known), np.intp), ratings)
    agreement = float(players.rank_correlation(ratings, np.array([a.skill for a in known]))[0])
    return None if isnan(agreement) else agreement
