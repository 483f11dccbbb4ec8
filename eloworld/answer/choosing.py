"""The metrics and the groups that matter for a world and a change, before any is measured."""

from collections.abc import Iterable, Sequence

from eloworld.analysis.metrics.by_group import read_groups
from eloworld.analysis.metrics.registry import METRICS
from eloworld.analysis.metrics.selection import usual_metrics
from eloworld.analysis.sampling.fixed_groups import NEWCOMERS
from eloworld.answer.changes import edits_between
from eloworld.scenario.settings import Scenario
from eloworld.scenario.timeline import Edit
from eloworld.store.database import Database
from eloworld.store.runs.catalog import Run

RATING_RULES = ("rating", "grades", "reset", "changes")
BLIND_PAIRINGS = ("random", "round-robin", "fixtures")  # no rating decides who meets
ERROR, ERROR_LESS_SHIFT = "rating_error", "relative_rating_error"

# Each kind in the order in which it is told.
OF_RATINGS = (ERROR, ERROR_LESS_SHIFT, "skill_correlation")
OF_MATCHES = ("mean_wait", "side_gap", "true_rating_gap", "lopsided_share")
OF_THE_REST = (
    *("games_to_settle", "settled_share", "side_spread", "wait_p95", "abandoned_share"),
    *("rejected_share", "games_per_agent", "rating_sd", "mean_rating"),
)
GROUPS_AFTER_RATING = ("mean_rating", "points_per_game", "mean_wait", ERROR, "games_per_agent")
GROUPS_AFTER_MATCHING = ("mean_wait", "points_per_game", "mean_rating", ERROR, "games_per_agent")


def is_of_rating(edits: Iterable[Edit]) -> bool:
    """Whether they leave the players and the way that they meet as they are."""
    return all(key[0] in RATING_RULES and "differential" not in key for key, _, _ in edits)


def choose_metrics(runs: Sequence[Run], time: float) -> tuple[list[str], list[str]]:
    """For everybody, and for the groups."""
    worlds = [run.settings for run in runs]
    overall: tuple[str, ...]
    if not is_of_rating(e for each in worlds for e in edits_between(worlds[0], each, time)):
        overall, grouped = (*OF_MATCHES, *OF_RATINGS), GROUPS_AFTER_MATCHING
    else:
        # One-sided games are easy to forecast, so log loss compares ratings only on the same games.
        forecasts = ["log_loss"] * all(map(_pairs_blindly, worlds))
        overall, grouped = (*forecasts, *OF_RATINGS, *OF_MATCHES), GROUPS_AFTER_RATING
    usual = usual_metrics(runs)
    own = [name for name in usual if name in METRICS.plugins]
    suitable = set(usual) - ({"true_rating_gap"} if "side_gap" in usual else set())
    quitting = ["quit_share"] * any(map(anyone_quits, worlds))
    return (
        [name for name in (*own, *quitting, *overall, *OF_THE_REST) if name in suitable],
        [name for name in (*own, *quitting, *grouped) if name in suitable],
    )


def anyone_quits(world: Scenario) -> bool:
    return any(c.quitting for rules in world.timeline.rules for c in rules.cohorts.values())


def _pairs_blindly(world: Scenario) -> bool:
    schedules = (rules.schedule for rules in world.timeline.rules)
    return all(each and each.pairing in BLIND_PAIRINGS for each in schedules)


def choose_groups(database: Database, runs: Sequence[Run], time: float) -> list[str]:
    """By rating, or by skill if most ratings are level; and by cohort if there are several."""
    if not runs:
        return []
    found = (read_groups(database, runs[0], by, time) for by in ("rating", "skill"))
    by = next(([each.by] for each in found if each and not each.is_arbitrary), [])
    cohorts = {name for run in runs for name in run.settings.timeline.cohorts}
    # A calibrated world's newcomers are a group already.
    is_plain = len(cohorts - {NEWCOMERS} if runs[0].settings.calibration else cohorts) == 1
    return by if is_plain else [*by, "cohort"]
