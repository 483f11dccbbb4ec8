"""The built-in metrics, each declared once. docs/metrics.md defines them in full."""

from collections.abc import Callable
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from eloworld.analysis.sample import Sample
from eloworld.analysis.slices import ratio
from eloworld.history.log import Array
from eloworld.scenario.settings import Scenario

Source = TypeVar("Source")
FAMILIES: dict[str, dict[str, "Metric[Sample]"]] = {}
POINTS, PER_GAME = "rating points", "points per game"


class Metric(NamedTuple, Generic[Source]):
    """A built-in one reads a `Sample`, and gives a value for each slice or one for the world."""

    title: str
    value: Callable[[Source], Any]
    unit: str = ""
    is_shown: Callable[[Scenario], bool] = lambda _: True  # when no metric is asked for by name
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


def _has_items(scenario: Scenario) -> bool:
    return bool(scenario.items)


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
    "rating_drift": Metric("Rating change since joining", lambda s: s.mean(s.drifts), POINTS),
    "brier_score": Metric("Brier score", _of_events("squared_error")),
    "log_loss": Metric("Log loss", _of_events("surprise"), "nats"),
    "calibration_error": Metric("Calibration error", _of_events("binned_error"), PER_GAME),
    "points_above_forecast": Metric("Result minus forecast", _of_events("surplus"), PER_GAME),
    "games_to_settle": Metric(
        "Games a newcomer needs to settle", _of_careers("settling_games", "settled")
    ),
    "settled_share": Metric("Share of newcomers settled", _of_careers("settled", "newcomers")),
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
