"""The built-in metrics, each declared once. docs/metrics.md defines them in full."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from eloworld.analysis.sampling.agent_columns import is_simulated
from eloworld.analysis.sampling.sample import Sample
from eloworld.analysis.sampling.segments import anyone_drifts
from eloworld.analysis.sampling.slices import ratio
from eloworld.history.log import Array
from eloworld.store.runs.catalog import Run, has_map, has_waits

Source = TypeVar("Source")
FAMILIES: dict[str, dict[str, "Metric[Sample]"]] = {}
POINTS, PER_GAME, TIME = "rating points", "points per game", "time units"
NO_GAME = "no game was played"
Direction = Literal["lower", "higher"]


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
    meaning: str = ""  # one plain sentence
    better: Direction | None = None
    is_momentary: bool = False  # it describes one time, not all that has happened so far
    undefined_if: str = "no agent is there"  # in a run to which it applies
    inapplicable_if: str = ""

    @property
    def label(self) -> str:
        return f"{self.title} ({self.unit})" if self.unit else self.title

    @property
    def explanation(self) -> str:
        direction = f"{self.better.capitalize()} is better." if self.better else ""
        return f"{self.meaning} {direction}".strip()


@dataclass(frozen=True)
class OfEvents:
    """A total of `EventTally`, perhaps divided by another. Only those that are named are kept."""

    total: str
    per: str | None = "seats"

    def __call__(self, sample: Sample) -> Array:
        total = sample.events[self.total]
        return ratio(total, sample.events[self.per]) if self.per else total


def _of_careers(total: str, per: str = "agents") -> Callable[[Sample], Array]:
    return lambda s: ratio(s.careers[total], s.careers[per])


def _has_items(run: Run) -> bool:
    return bool(run.settings.items)


def _has_teams(run: Run) -> bool:
    return run.settings.match.size > 1


def _has_advantage(run: Run) -> bool:
    return any(each.game.advantage or each.rating.advantage for each in run.settings.timeline.rules)


def _may_quit(run: Run) -> bool:
    cohorts = (each for rules in run.settings.timeline.rules for each in rules.cohorts.values())
    return bool(run.totals.retired) or any(cohort.quitting for cohort in cohorts)


def _only(applies_to: Callable[[Run], bool], otherwise: str, *names: str) -> None:
    """Confine these metrics, or families, to the runs that have what they measure."""
    for family, metrics in FAMILIES.items():
        for name in metrics if family in names else metrics.keys() & names:
            metrics[name] = metrics[name]._replace(applies_to=applies_to, inapplicable_if=otherwise)


def _relative_points(sample: Sample) -> Any:
    each, agents = _of_careers("points")(sample), sample.careers["agents"][0]
    return (each - each[0]) * ratio(agents, agents - 1)


FAMILIES["outcomes"] = {
    "agents": Metric(
        "Agents present",
        Sample.count,
        meaning="How many players are on the ladder.",
        is_momentary=True,
    ),
    "mean_rating": Metric(
        "Mean rating",
        lambda s: s.mean(s.ratings),
        POINTS,
        meaning="The players' average rating.",
        is_momentary=True,
    ),
    "games": Metric("Games", OfEvents("games", None), meaning="How many games were played."),
    "games_per_agent": Metric(
        "Games per agent", _of_careers("games"), meaning="How many games each player got."
    ),
    "points_per_game": Metric(
        "Points per game",
        OfEvents("points"),
        meaning="The share of games won, a draw counting half.",
        undefined_if=NO_GAME,
    ),
    "points_per_agent": Metric(
        "Points per agent",
        _of_careers("points"),
        meaning="Each player's wins, a draw counting half.",
    ),
    "draw_share": Metric(
        "Share of games drawn",
        OfEvents("draws"),
        meaning="How often a game is drawn.",
        undefined_if=NO_GAME,
    ),
    "first_seat_points": Metric(
        "Points in the first seat",
        OfEvents("first_seat_points", "first_seats"),
        PER_GAME,
        _has_advantage,
        meaning="How well the first side does, as at home or with the white pieces.",
        undefined_if="no game of two sides was played in the first seat",
    ),
    "opponent_gap": Metric(
        "Opponent's lead",
        OfEvents("gap"),
        POINTS,
        meaning="How far above a player its opponents are rated.",
        undefined_if=NO_GAME,
    ),
    "rejections": Metric(
        "Own challenges rejected",
        OfEvents("rejections", None),
        meaning="How many challenges were turned down.",
    ),
    "rejected_share": Metric(
        "Share of own challenges rejected",
        OfEvents("rejections", "sent"),
        meaning="How often a player's challenge is turned down.",
        better="lower",
        undefined_if="no challenge was made",
    ),
    "quit_share": Metric(
        "Share who quit",
        _of_careers("quit"),
        is_shown=_may_quit,
        meaning="The share of players who gave up the ladder.",
        better="lower",
    ),
}
FAMILIES["ratings"] = {
    "skill_correlation": Metric(
        "Rank correlation of rating and skill",
        lambda s: s.rank_correlation(s.skills, s.ratings),
        meaning="How closely the ranking follows true skill; 1 is perfect.",
        better="higher",
        is_momentary=True,
        undefined_if="skills or ratings are all equal, or unknown",
    ),
    "rating_bias": Metric(
        "Rating minus true rating",
        lambda s: s.mean(s.errors),
        POINTS,
        meaning="How far players are overrated, or underrated if below 0.",
        is_momentary=True,
    ),
    "rating_error": Metric(
        "RMS rating error",
        lambda s: s.rms(s.errors),
        POINTS,
        meaning="How far a rating typically is from the player's true skill.",
        better="lower",
        is_momentary=True,
    ),
    "relative_rating_error": Metric(
        "RMS error, shared bias removed",
        lambda s: s.rms(s.errors - s.pool_bias),
        POINTS,
        meaning="The rating error, apart from a shift that everybody shares.",
        better="lower",
        is_momentary=True,
    ),
    "rating_sd": Metric(
        "Spread of ratings",
        lambda s: s.sd(s.ratings),
        POINTS,
        meaning="How far ratings typically are from their average.",
        is_momentary=True,
    ),
    "rating_drift": Metric(
        "Rating change since the start",
        lambda s: s.mean(s.drifts),
        POINTS,
        meaning="How far ratings have risen, or fallen if below 0.",
        is_momentary=True,
    ),
    "true_rating_change": Metric(
        "RMS change of true rating",
        lambda s: s.rms(s.true_rating_changes),
        POINTS,
        anyone_drifts,
        meaning="How far true strengths have moved since each player joined.",
        is_momentary=True,
    ),
    "brier_score": Metric(
        "Brier score",
        OfEvents("squared_error", "forecasts"),
        meaning="How far results are from the ratings' forecasts, squared.",
        better="lower",
        undefined_if=NO_GAME,
    ),
    "log_loss": Metric(
        "Log loss",
        OfEvents("log_loss", "forecasts"),
        "nats",
        meaning="How badly the ratings forecast results; tossing a coin scores 0.693.",
        better="lower",
        undefined_if=NO_GAME,
    ),
    "calibration_error": Metric(
        "Calibration error",
        OfEvents("binned_error"),
        PER_GAME,
        meaning="How far forecasts of, say, 70% are from coming true 70% of the time.",
        better="lower",
        undefined_if=NO_GAME,
    ),
    "points_above_forecast": Metric(
        "Result minus forecast",
        OfEvents("surplus"),
        PER_GAME,
        meaning="How much better players do than their ratings forecast.",
        undefined_if=NO_GAME,
    ),
    "games_to_settle": Metric(
        "Games a newcomer needs to settle",
        _of_careers("settling_games", "settled"),
        meaning="How many games a newcomer's rating takes to come near its level.",
        better="lower",
        undefined_if="no newcomer has settled",
    ),
    "settled_share": Metric(
        "Share of newcomers settled",
        _of_careers("settled", "newcomers"),
        meaning="The share of newcomers whose rating has come near its level.",
        better="higher",
        undefined_if="there is no newcomer",
    ),
}
FAMILIES["queue"] = {
    "mean_wait": Metric(
        "Mean wait",
        lambda s: ratio(s.waits.time_waited, s.waits.waits),
        TIME,
        meaning="How long a player waits for a game, on average.",
        better="lower",
        undefined_if="nobody waited",
    ),
    "wait_p95": Metric(
        "95th percentile of waits",
        lambda s: s.waits.percentile(95),
        TIME,
        meaning="How long the longest waits are: 1 in 20 is longer.",
        better="lower",
        undefined_if="nobody waited",
    ),
    "abandoned_share": Metric(
        "Share of waits abandoned",
        lambda s: ratio(s.waits.abandoned, s.waits.waits),
        meaning="How often a player gives up waiting.",
        better="lower",
        undefined_if="nobody waited",
    ),
    "queue_length": Metric(
        "Mean queue length",
        lambda s: ratio(s.waits.time_waited, s.elapsed),
        "agents",
        meaning="How many players are waiting, on average.",
    ),
}
FAMILIES["fairness"] = {
    "rating_gap": Metric(
        "Rating gap in games",
        OfEvents("absolute_gap"),
        POINTS,
        meaning="How far apart opponents are rated.",
        undefined_if=NO_GAME,
    ),
    "true_rating_gap": Metric(
        "True rating gap in games",
        OfEvents("true_gap"),
        POINTS,
        meaning="How far apart opponents are in true skill.",
        better="lower",
        undefined_if=NO_GAME,
    ),
    "side_gap": Metric(
        "True gap between sides",
        OfEvents("side_gap"),
        POINTS,
        _has_teams,
        meaning="How far apart the sides are in true strength.",
        better="lower",
        undefined_if=NO_GAME,
    ),
    "side_spread": Metric(
        "True spread within a side",
        OfEvents("side_spread"),
        POINTS,
        _has_teams,
        meaning="How far teammates differ in true skill.",
        better="lower",
        undefined_if=NO_GAME,
    ),
    "lopsided_share": Metric(
        "Share of games lopsided",
        OfEvents("lopsided"),
        meaning="How often the better side can expect to win 4 games in 5, or more.",
        better="lower",
        undefined_if=NO_GAME,
    ),
}
FAMILIES["space"] = {
    "distance_from_centre": Metric(
        "Distance from the centre",
        lambda s: s.distance_from(*s.centre),
        "cells",
        meaning="How far players stand from the middle of the map.",
        is_momentary=True,
    ),
    "distance_from_centroid": Metric(
        "Distance from the centroid",
        lambda s: s.distance_from(*s.centroid),
        "cells",
        meaning="How far players stand from the middle of the crowd.",
        is_momentary=True,
    ),
    "groups": Metric(
        "Groups",
        lambda s: s.distinct(s.groups),
        meaning="How many separate crowds stand on the map.",
        is_momentary=True,
    ),
    "largest_group_share": Metric(
        "Share in the largest group",
        lambda s: s.mean(s.groups == 1),
        meaning="The share of players who stand in the largest crowd.",
        is_momentary=True,
    ),
}
FAMILIES["society"] = {
    "grade_mobility": Metric(
        "Share changing grade per period",
        lambda s: s.transitions.mobility(),
        meaning="How often a player moves to another grade.",
        undefined_if="no agent stayed for a whole period",
    ),
    "changed_grade_share": Metric(
        "Share outside their starting grade",
        _of_careers("regraded"),
        meaning="The share of players who end in another grade than they began in.",
    ),
    "transition_to": Metric(
        "Share of periods ending in a grade",
        lambda s: s.transitions.matrix(),
        across="grades",
        meaning="Where the players of each grade go next.",
        undefined_if="no agent stayed for a whole period",
    ),
    "partners": Metric(
        "Different recent opponents",
        lambda s: s.mean(s.network.partners),
        meaning="How many different opponents a player has met lately.",
        is_momentary=True,
    ),
    "partner_variety": Metric(
        "Different opponents per game",
        lambda s: s.mean(s.network.variety),
        meaning="How seldom a player meets the same opponent again.",
        is_momentary=True,
        undefined_if="nobody present has played",
    ),
    "rating_assortativity": Metric(
        "Assortativity by rating",
        lambda s: s.network.assortativity(s, s.ratings),
        meaning="How strongly similar ratings play each other; 0 is at random.",
        is_momentary=True,
        undefined_if="those who met are all rated alike, or nobody met",
    ),
    "cohort_assortativity": Metric(
        "Assortativity by cohort",
        lambda s: s.network.kind_assortativity(s.cohorts),
        meaning="How strongly cohorts keep to themselves; 0 is not at all.",
        is_momentary=True,
        undefined_if="fewer than two cohorts have played",
    ),
    "communities": Metric(
        "Communities",
        Sample.count_communities,
        meaning="How many circles of players mostly play each other.",
        is_momentary=True,
        undefined_if="the network is too large",
    ),
    "modularity": Metric(
        "Modularity",
        lambda s: s.network.modularity(s.communities),
        meaning="How sharply those who play each other divide into circles.",
        is_momentary=True,
        undefined_if="nobody met, or the network is too large",
    ),
    "social_capital": Metric(
        "Social capital",
        lambda s: s.mean(s.network.effective_sizes()),
        "effective contacts",
        meaning="How many of a player's opponents do not play each other.",
        is_momentary=True,
    ),
    "refusal_share": Metric(
        "Share of received challenges rejected",
        OfEvents("refusals", "received"),
        meaning="How often a player turns a challenge down.",
        undefined_if="no challenge was made",
    ),
    "downward_refusal_share": Metric(
        "Share of rejections to lower ratings",
        OfEvents("snubs", "refusals"),
        meaning="How often the challenger who is turned down is rated lower.",
        undefined_if="no challenge was rejected",
    ),
    "rejects_cohort": Metric(
        "Share of a cohort's challenges rejected",
        OfEvents("refused_cohorts", None),
        across="cohorts",
        meaning="Which cohort turns down which.",
        undefined_if="no challenge was made",
    ),
    "rejects_grade": Metric(
        "Share of a grade's challenges rejected",
        OfEvents("refused_grades", None),
        across="grades",
        meaning="Which grade turns down which.",
        undefined_if="no challenge was made",
    ),
}
FAMILIES["spite"] = {
    "relative_points": Metric(
        "Points above the other agents' mean",
        _relative_points,
        meaning="How many more points a player has than the others.",
        undefined_if="there are fewer than two agents",
    ),
    "pickups": Metric(
        "Pickups",
        OfEvents("pickups", None),
        is_shown=_has_items,
        meaning="How many items were taken.",
    ),
    "pickups_per_agent": Metric(
        "Pickups per agent",
        _of_careers("pickups"),
        is_shown=_has_items,
        meaning="How many items each player took.",
    ),
    "spiteful_share": Metric(
        "Share of pickups that are spiteful",
        OfEvents("spiteful", "pickups"),
        is_shown=_has_items,
        meaning="How often an item is taken only to keep it from others.",
        undefined_if="no item was taken",
    ),
}

_only(has_waits, "there is no queue", "queue")
_only(
    has_map,
    "agents do not walk a map and challenge each other",
    *("space", "rejections", "rejected_share", "refusal_share", "downward_refusal_share"),
    *("rejects_cohort", "rejects_grade"),
)
OF_TRUE_RATINGS = (
    *("rating_bias", "rating_error", "relative_rating_error", "true_rating_gap"),
    *("true_rating_change", "side_gap", "side_spread"),
)
_only(
    is_simulated,
    "the games are imported, since nobody knows real players' skills or why they left",
    *(*OF_TRUE_RATINGS, "skill_correlation", "lopsided_share", "quit_share"),
)
