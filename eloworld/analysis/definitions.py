"""Every metric's name, and how it is labelled. docs/metrics.md defines them in full."""

from collections.abc import Iterable
from typing import NamedTuple

from eloworld.errors import InputError, suggest
from eloworld.scenario.settings import Scenario


class Metric(NamedTuple):
    family: str
    title: str
    unit: str = ""

    @property
    def label(self) -> str:
        return f"{self.title} ({self.unit})" if self.unit else self.title


POINTS = "rating points"
METRICS = {
    "agents": Metric("outcomes", "Agents present"),
    "mean_rating": Metric("outcomes", "Mean rating", POINTS),
    "games": Metric("outcomes", "Games"),
    "games_per_agent": Metric("outcomes", "Games per agent"),
    "points_per_game": Metric("outcomes", "Points per game"),
    "points_per_agent": Metric("outcomes", "Points per agent"),
    "draw_share": Metric("outcomes", "Share of games drawn"),
    "opponent_gap": Metric("outcomes", "Opponent's lead", POINTS),
    "rejections": Metric("outcomes", "Rejections suffered"),
    "rejected_share": Metric("outcomes", "Share of own challenges refused"),
    "skill_correlation": Metric("ratings", "Rank correlation of rating and skill"),
    "rating_bias": Metric("ratings", "Rating above true rating", POINTS),
    "rating_error": Metric("ratings", "RMS rating error", POINTS),
    "relative_rating_error": Metric("ratings", "RMS error within the pool", POINTS),
    "rating_sd": Metric("ratings", "Spread of ratings", POINTS),
    "rating_drift": Metric("ratings", "Change since joining", POINTS),
    "brier_score": Metric("ratings", "Brier score"),
    "log_loss": Metric("ratings", "Log loss", "nats"),
    "calibration_error": Metric("ratings", "Calibration error", "points per game"),
    "points_above_forecast": Metric("ratings", "Result above forecast", "points per game"),
    "games_to_settle": Metric("ratings", "Games a newcomer needs to settle"),
    "settled_share": Metric("ratings", "Share of newcomers settled"),
    "distance_from_centre": Metric("space", "Distance from the centre", "cells"),
    "distance_from_centroid": Metric("space", "Distance from the centroid", "cells"),
    "groups": Metric("space", "Groups"),
    "largest_group_share": Metric("space", "Share in the largest group"),
    "grade_mobility": Metric("society", "Share changing grade per step"),
    "changed_grade_share": Metric("society", "Share outside their first grade"),
    "transition_to": Metric("society", "Share of steps ending in a grade"),
    "partners": Metric("society", "Different recent opponents"),
    "partner_variety": Metric("society", "Different opponents per game"),
    "rating_assortativity": Metric("society", "Assortativity by rating"),
    "cohort_assortativity": Metric("society", "Assortativity by cohort"),
    "communities": Metric("society", "Communities"),
    "modularity": Metric("society", "Modularity"),
    "social_capital": Metric("society", "Social capital", "effective contacts"),
    "refusal_share": Metric("society", "Share of challenges it refuses"),
    "downward_refusal_share": Metric("society", "Share of refusals aimed downward"),
    "rejects_cohort": Metric("society", "Share of a cohort's challenges refused"),
    "rejects_grade": Metric("society", "Share of a grade's challenges refused"),
    "relative_points": Metric("spite", "Points above the other agents' mean"),
    "pickups": Metric("spite", "Pickups"),
    "pickups_per_agent": Metric("spite", "Pickups per agent"),
    "spiteful_share": Metric("spite", "Share of pickups that are spiteful"),
}
# Their rows are named after the other party as well, as in "transition_to:B".
MATRICES = ("transition_to", "rejects_cohort", "rejects_grade")
OF_ITEMS = ("pickups", "pickups_per_agent", "spiteful_share")
FAMILIES = tuple(dict.fromkeys(metric.family for metric in METRICS.values()))


def usual_metrics(scenarios: Iterable[Scenario]) -> list[str]:
    """What is shown unasked: no matrices, and nothing about items where there are none."""
    has_items = any(scenario.items for scenario in scenarios)
    left_out = MATRICES if has_items else (*MATRICES, *OF_ITEMS)
    return [name for name in METRICS if name not in left_out]


def base_name(name: str) -> str:
    return name.partition(":")[0]


def choose_metrics(words: Iterable[str]) -> list[str]:
    """The metrics meant by names, families and "all", alone or between commas."""
    chosen: list[str] = []
    for word in (part.strip() for each in words for part in each.split(",")):
        meant = [name for name, each in METRICS.items() if word in (name, each.family, "all")]
        if not meant:
            raise InputError(f"no metric '{word}'; {suggest(word, [*FAMILIES, *METRICS])}")
        chosen += meant
    return list(dict.fromkeys(chosen))
