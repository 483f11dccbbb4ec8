"""The built-in metrics, each declared once. docs/metrics.md defines them in full."""

from collections.abc import Callable
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from eloworld.analysis.sampling.agent_columns import is_simulated
from eloworld.analysis.sampling.sample import Sample
from eloworld.analysis.sampling.slices import ratio
from eloworld.history.log import Array
from eloworld.store.runs.catalog import Run, has_map, has_waits

Source = TypeVar("Source")
FAMILIES: dict[str, dict[str, "Metric[Sample]"]] = {}
POINTS, PER_GAME, TIME = "rating points", "points per game", "time units"


class Metric(NamedTuple, Generic[Source]):
    """A built-in one reads a `Sample`, and gives a value for each slice or one for the world."""

    title: str
    value: Callable[[Source], Any]
    unit: str = ""
    is_shown: Callable[[Run], bool] = lambda _: True  # when no metric is asked for by name
    applies_to: Callable[[Run], bool] = lambda _: True  # otherwise it is null, and is not shown
    # A matrix is taken only at the end. Its rows name the other party too: "transition_to:B".
    across: Literal["cohorts", "grades"] | None = None
    family: str = ""

    @property
    def label(self) -> str:
        return f"{self.title} ({self.unit})" if self.unit else self.title


def _of_events(total: str, per: str = "seats") -> Callable[[Sample], Array]:
    return lambda s: ratio(s.events[total], s.events[per])


def _of_careers(total: str, per: str = "agents") -> Callable[[Sample], Array]:
    return lambda s: ratio(s.careers[total], s.careers[per])


def _has_items(run: Run) -> bool:
    return bool(run.settings.items)


def _may_quit(run: Run) -> bool:
    cohorts = (each for rules in run.settings.timeline.rules for each in rules.cohorts.values())
    return bool(run.totals.retired) or any(cohort.quitting for cohort in cohorts)


def _only(applies_to: Callable[[Run], bool], *names: str) -> None:
    """Confine these metrics, or families, to the runs that have what they measure."""
    for family, metrics in FAMILIES.items():
        for name in metrics if family in names else metrics.keys() & names:
            metrics[name] = metrics[name]._replace(applies_to=applies_to)


def _relative_points(sample: Sample) -> Any:
    each, agents = _of_careers("points")(sample), sample.careers["agents"][0]
    return (each - each[0]) * ratio(agents, agents - 1)


FAMILIES["outcomes"] = {
    "agents": Metric("Agents present", Sample.count),
    "mean_rating": Metric("Mean rating", lambda s: s.mean(s.ratings), POINTS),
    "games": Metric("Games", lambda s: s.events["games"]),
    "games_per_agent": Metric("Games per agent", _of_careers("games")),
    "points_per_game": Metric("Points per game", _of_events("points")),
    "points_per_agent": Metric("Points per agent", _of_careers("points")),
    "draw_share": Metric("Share of games drawn", _of_events("draws")),
    "opponent_gap": Metric("Opponent's lead", _of_events("gap"), POINTS),
    "rejections": Metric("Own challenges rejected", lambda s: s.events["rejections"]),
    "rejected_share": Metric("Share of own challenges rejected", _of_events("rejections", "sent")),
    "quit_share": Metric("Share who quit", _of_careers("quit"), is_shown=_may_quit),
}
FAMILIES["ratings"] = {
    "skill_correlation": Metric(
        "Rank correlation of rating and skill", lambda s: s.rank_correlation(s.skills, s.ratings)
    ),
    "rating_bias": Metric("Rating minus true rating", lambda s: s.mean(s.errors), POINTS),
    "rating_error": Metric("RMS rating error", lambda s: s.rms(s.errors), POINTS),
    "relative_rating_error": Metric(
        "RMS error, shared bias removed", lambda s: s.rms(s.errors - s.pool_bias), POINTS
    ),
    "rating_sd": Metric("Spread of ratings", lambda s: s.sd(s.ratings), POINTS),
    "rating_drift": Metric("Rating change since the start", lambda s: s.mean(s.drifts), POINTS),
    "brier_score": Metric("Brier score", _of_events("squared_error")),
    "log_loss": Metric("Log loss", _of_events("surprise"), "nats"),
    "calibration_error": Metric("Calibration error", _of_events("binned_error"), PER_GAME),
    "points_above_forecast": Metric("Result minus forecast", _of_events("surplus"), PER_GAME),
    "games_to_settle": Metric(
        "Games a newcomer needs to settle", _of_careers("settling_games", "settled")
    ),
    "settled_share": Metric("Share of newcomers settled", _of_careers("settled", "newcomers")),
}
FAMILIES["queue"] = {
    "mean_wait": Metric("Mean wait", lambda s: ratio(s.waits.time_waited, s.waits.waits), TIME),
    "wait_p95": Metric("95th percentile of waits", lambda s: s.waits.percentile(95), TIME),
    "abandoned_share": Metric(
        "Share of waits abandoned", lambda s: ratio(s.waits.abandoned, s.waits.waits)
    ),
    "queue_length": Metric(
        "Mean queue length", lambda s: ratio(s.waits.time_waited, s.elapsed), "agents"
    ),
}
FAMILIES["fairness"] = {
    "rating_gap": Metric("Rating gap in games", _of_events("absolute_gap"), POINTS),
    "true_rating_gap": Metric("True rating gap in games", _of_events("true_gap"), POINTS),
    "lopsided_share": Metric("Share of games lopsided", _of_events("lopsided")),
}
FAMILIES["space"] = {
    "distance_from_centre": Metric(
        "Distance from the centre", lambda s: s.distance_from(*s.centre), "cells"
    ),
    "distance_from_centroid": Metric(
        "Distance from the centroid", lambda s: s.distance_from(*s.centroid), "cells"
    ),
    "groups": Metric("Groups", lambda s: s.distinct(s.groups)),
    "largest_group_share": Metric("Share in the largest group", lambda s: s.mean(s.groups == 1)),
}
FAMILIES["society"] = {
    "grade_mobility": Metric("Share changing grade per period", lambda s: s.transitions.mobility()),
    "changed_grade_share": Metric("Share outside their starting grade", _of_careers("regraded")),
    "transition_to": Metric(
        "Share of periods ending in a grade", lambda s: s.transitions.matrix(), across="grades"
    ),
    "partners": Metric("Different recent opponents", lambda s: s.mean(s.network.partners)),
    "partner_variety": Metric("Different opponents per game", lambda s: s.mean(s.network.variety)),
    "rating_assortativity": Metric(
        "Assortativity by rating", lambda s: s.network.assortativity(s, s.ratings)
    ),
    "cohort_assortativity": Metric(
        "Assortativity by cohort", lambda s: s.network.kind_assortativity(s.cohorts)
    ),
    "communities": Metric("Communities", Sample.count_communities),
    "modularity": Metric("Modularity", lambda s: s.network.modularity(s.communities)),
    "social_capital": Metric(
        "Social capital", lambda s: s.mean(s.network.effective_sizes()), "effective contacts"
    ),
    "refusal_share": Metric(
        "Share of received challenges rejected", _of_events("refusals", "received")
    ),
    "downward_refusal_share": Metric(
        "Share of rejections to lower ratings", _of_events("snubs", "refusals")
    ),
    "rejects_cohort": Metric(
        "Share of a cohort's challenges rejected", lambda s: s.refusals("cohorts"), across="cohorts"
    ),
    "rejects_grade": Metric(
        "Share of a grade's challenges rejected", lambda s: s.refusals("grades"), across="grades"
    ),
}
FAMILIES["spite"] = {
    "relative_points": Metric("Points above the other agents' mean", _relative_points),
    "pickups": Metric("Pickups", lambda s: s.events["pickups"], is_shown=_has_items),
    "pickups_per_agent": Metric("Pickups per agent", _of_careers("pickups"), is_shown=_has_items),
    "spiteful_share": Metric(
        "Share of pickups that are spiteful", _of_events("spiteful", "pickups"), is_shown=_has_items
    ),
}

_only(has_waits, "queue")
_only(has_map, "space", "rejections", "rejected_share", "refusal_share", "downward_refusal_share")
_only(has_map, "rejects_cohort", "rejects_grade")
_only(is_simulated, "skill_correlation", "rating_bias", "rating_error", "relative_rating_error")
_only(is_simulated, "true_rating_gap", "lopsided_share", "quit_share")
