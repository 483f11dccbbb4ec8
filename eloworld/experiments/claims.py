"""What the two sources claim, and what would show each claim true or false.

A measure, control or margin is fixed before its outcome is seen, and is not tuned afterwards.
A margin is the least difference from the control that deserves the claim's words.
"""

from collections.abc import Callable
from dataclasses import dataclass

from eloworld.experiments import measures as m
from eloworld.experiments.history import History
from eloworld.experiments.verdicts import Prediction
from eloworld.experiments.worlds import RULES, TIME_PRICES

above, below, within = Prediction.above, Prediction.below, Prediction.within


class Reading:
    """A measure, taken in one variant of the world."""

    def __init__(self, variant: str, measure: Callable[..., float], *arguments: object) -> None:
        self.variant, self._measure, self._arguments = variant, measure, arguments

    def take(self, history: History) -> float:
        return self._measure(history, *self._arguments)


@dataclass(frozen=True)
class Claim:
    name: str
    statement: str
    measure: str
    value: Reading
    control: str
    control_value: Reading
    prediction: Prediction

    @property
    def source(self) -> str:
        return "slides" if self in SLIDES else "post"

    @property
    def conditions(self) -> tuple[str, ...]:
        return RULES if self in SLIDES else TIME_PRICES


SLIDES = (
    Claim(
        "strive",
        "Agents strive to raise their rating",
        "% of challenges aimed at a higher rating",
        Reading("mixed", m.aims_upward, "climber"),
        "twins in the same world who choose at random",
        Reading("mixed", m.aims_upward, "random"),
        above(5),
    ),
    Claim(
        "striving-pays",
        "Their striving does raise it",
        "rating points gained",
        Reading("mixed", m.rating_gain, "climber"),
        "twins in the same world who choose at random",
        Reading("mixed", m.rating_gain, "random"),
        above(10),
    ),
    Claim(
        "protect",
        "Agents protect their rating",
        "% refused of challenges from a lower rating",
        Reading("plain", m.refuses_challengers, "lower"),
        "challenges from a higher rating",
        Reading("plain", m.refuses_challengers, "higher"),
        above(5),
    ),
    Claim(
        "partners",
        "Agents vary their partners",
        "% of games against another opponent than the last",
        Reading("plain", m.changes_partner),
        "no memory of recent opponents",
        Reading("forgetful", m.changes_partner),
        above(5),
    ),
    Claim(
        "centre",
        "Agents converge on the centre",
        "mean distance from the centre at the end, in cells",
        Reading("plain", m.distance_from_centre, "end"),
        "the uniform start",
        Reading("plain", m.distance_from_centre, "start"),
        below(-6.5),  # about half of the starting distance
    ),
    Claim(
        "one-group",
        "One large group forms",
        "% of agents in the largest group at the end",
        Reading("plain", m.largest_group, "end"),
        "the uniform start",
        Reading("plain", m.largest_group, "start"),
        above(33),
    ),
    Claim(
        "mobility",
        "Agents move between classes",
        "% of agents who end in another grade than they began in",
        Reading("plain", m.changes_grade, 0),
        "ratings frozen (K = 0)",
        Reading("frozen", m.changes_grade, 0),
        above(10),
    ),
    Claim(
        "late-mobility",
        "They still do so later on",
        "% of agents who end in another grade than they had at half time",
        Reading("plain", m.changes_grade, 0.5),
        "ratings frozen (K = 0)",
        Reading("frozen", m.changes_grade, 0.5),
        above(10),
    ),
    Claim(
        "standing",
        "Behaviour mirrors standing",
        "% of challenges refused by grades A to C",
        Reading("plain", m.refusals_by_class, "upper"),
        "grades D to F",
        Reading("plain", m.refusals_by_class, "lower"),
        above(5),
    ),
    Claim(
        "proven-skill",
        "Rating proves skill",
        "rank correlation of rating with skill within a cohort, at the end",
        Reading("plain", m.skill_agreement, "end"),
        "the starting ratings, which are random within a cohort",
        Reading("plain", m.skill_agreement, "start"),
        above(0.5),
    ),
)

POINTS = "points, as % of the average agent's"
POST = (
    Claim(
        "armor",
        "Armor is worth denying",
        f"a spiteful duellist's {POINTS}, with armor the only item",
        Reading("duel-armor", m.points, "spiteful"),
        "its plain twin",
        Reading("duel-armor", m.points, "plain"),
        above(5),
    ),
    Claim(
        "ammo",
        "Ammo is not worth denying",
        f"a spiteful duellist's {POINTS}, with ammo the only item",
        Reading("duel-ammo", m.points, "spiteful"),
        "its plain twin",
        Reading("duel-ammo", m.points, "plain"),
        below(5),
    ),
    Claim(
        "few-opponents",
        "Spite grows as opponents dwindle",
        "% of a spiteful agent's pickups that are spiteful, with one opponent",
        Reading("duel", m.spiteful_share, "spiteful"),
        "with 19 opponents",
        Reading("arena", m.spiteful_share, "spiteful"),
        above(5),
    ),
    Claim(
        "duel",
        "Spite pays one on one",
        f"a spiteful duellist's {POINTS}",
        Reading("duel", m.points, "spiteful"),
        "its plain twin",
        Reading("duel", m.points, "plain"),
        above(5),
    ),
    Claim(
        "crowd",
        "Spite matters little in a crowd",
        f"ten spiteful agents' {POINTS}",
        Reading("arena", m.points, "spiteful"),
        "ten plain twins",
        Reading("arena", m.points, "plain"),
        within(5),
    ),
    Claim(
        "greed-time",
        "Taking everything wastes time",
        "games played by ten agents who take every item, as % of the average agent's",
        Reading("arena-greedy", m.games_played, "plain"),
        "ten twins who follow the post's rule",
        Reading("arena-greedy", m.games_played, "spiteful"),
        below(-5),
    ),
    Claim(
        "greed-crowd",
        "Taking everything loses points in a crowd",
        f"{POINTS}, of ten agents who take every item",
        Reading("arena-greedy", m.points, "plain"),
        "ten twins who follow the post's rule",
        Reading("arena-greedy", m.points, "spiteful"),
        below(-5),
    ),
    Claim(
        "greed-duel",
        "Taking everything loses points one on one",
        f"{POINTS}, of a duellist who takes every item",
        Reading("duel-greedy", m.points, "plain"),
        "its twin, who follows the post's rule",
        Reading("duel-greedy", m.points, "spiteful"),
        below(-5),
    ),
    Claim(
        "maximum",
        "The maximum is a better estimate than the mean",
        "the maximum's mean error, in points, against a plain duellist's own gain at its pickups",
        Reading("duel", m.estimate_error, "max"),
        "the mean's error at the same pickups",
        Reading("duel", m.estimate_error, "mean"),
        below(-0.01),
    ),
    Claim(
        "maximum-pays",
        "The maximum wins more than the mean",
        f"a spiteful duellist's {POINTS}, using the maximum",
        Reading("duel", m.points, "spiteful"),
        "the same duel using the mean",
        Reading("duel-mean", m.points, "spiteful"),
        above(2.5),  # a lead of 5 over the twin is 2.5 over the average
    ),
    Claim(
        "near-items",
        "Players are found near valuable items",
        "steps from a game in a crowd to the nearest of the three most valuable items",
        Reading("arena", m.distance_from_items, "most"),
        "the three least valuable",
        Reading("arena", m.distance_from_items, "least"),
        below(-0.5),
    ),
    Claim(
        "near-items-unbidden",
        "They are found there even if idle agents do not head there",
        "steps from a game to the nearest of the three most valuable items, without haunting",
        Reading("arena-no-haunts", m.distance_from_items, "most"),
        "the three least valuable",
        Reading("arena-no-haunts", m.distance_from_items, "least"),
        below(-0.5),
    ),
)

CLAIMS = {claim.name: claim for claim in (*SLIDES, *POST)}
