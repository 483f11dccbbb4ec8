"""What the two sources claim, and what would show each claim true or false.

A measure, control or margin is fixed before its outcome is seen, and is not tuned afterwards.
A margin is the least difference from the control that deserves the claim's words.
"""

from dataclasses import dataclass, replace
from typing import Any

from eloworld.claims.verdicts import Prediction
from eloworld.claims.worlds import RULES, TIME_PRICES

# Cohorts of one size, so that the mean over them is the mean over their agents.
CLIMBERS = ("low", "medium", "high")
TWINS = tuple(f"random-{name}" for name in CLIMBERS)
SPITEFUL, PLAIN = ("spiteful",), ("plain",)
# More go to the claims that are noisy, and whose runs are cheap.
USUAL_SEEDS, MORE_SEEDS = 20, 40


@dataclass(frozen=True)
class Reading:
    """A metric, taken in one variant of the world. One named a share is read as a percentage."""

    variant: str
    metric: str
    cohorts: tuple[str | None, ...] = (None,)  # the mean over these; None is everybody
    at_start: bool = False
    relative: bool = False  # as a percentage of everybody's value

    def against(self, **change: Any) -> tuple["Reading", "Reading"]:
        """Itself and its control, which differs in one thing."""
        return self, replace(self, **change)


@dataclass(frozen=True)
class Claim:
    name: str
    statement: str
    measure: str
    control: str
    readings: tuple[Reading, Reading]  # of the measure, and of its control
    prediction: Prediction
    seeds: int = USUAL_SEEDS  # unless the user gives a number

    @property
    def source(self) -> str:
        return "slides" if any(self.name == each.name for each in SLIDES) else "post"

    @property
    def conditions(self) -> tuple[str, ...]:
        return RULES if self.source == "slides" else TIME_PRICES


SLIDES = (
    Claim(
        "strive",
        "Agents strive to raise their rating",
        "% of challenges aimed at a higher rating",
        "twins in the same world who choose at random",
        Reading("mixed", "climber_upward_share").against(metric="random_upward_share"),
        Prediction(above=5),
    ),
    Claim(
        "striving-pays",
        "Their striving does raise it",
        "rating points gained",
        "twins in the same world who choose at random",
        Reading("mixed", "rating_drift", CLIMBERS).against(cohorts=TWINS),
        Prediction(above=10),
    ),
    Claim(
        "protect",
        "Agents protect their rating",
        "% refused of challenges from a lower rating",
        "challenges from a higher rating",
        Reading("plain", "refusal_share_from_lower").against(metric="refusal_share_from_higher"),
        Prediction(above=5),
    ),
    Claim(
        "partners",
        "Agents vary their partners",
        "% of games against another opponent than the last",
        "no memory of recent opponents",
        Reading("plain", "changed_partner_share").against(variant="forgetful"),
        Prediction(above=5),
    ),
    Claim(
        "centre",
        "Agents converge on the centre",
        "mean distance from the centre at the end, in cells",
        "the uniform start",
        Reading("plain", "distance_from_centre").against(at_start=True),
        Prediction(below=-6.5),  # about half of the starting distance
        seeds=MORE_SEEDS,
    ),
    Claim(
        "one-group",
        "One large group forms",
        "% of agents in the largest group at the end",
        "the uniform start",
        Reading("plain", "largest_group_share").against(at_start=True),
        Prediction(above=33),
    ),
    Claim(
        "mobility",
        "Agents move between classes",
        "% of agents who end in another grade than they began in",
        "ratings frozen (K = 0)",
        Reading("plain", "changed_grade_share").against(variant="frozen"),
        Prediction(above=10),
    ),
    Claim(
        "late-mobility",
        "They still do so later on",
        "% of agents who end in another grade than they had at half time",
        "ratings frozen (K = 0)",
        Reading("plain", "late_changed_grade_share").against(variant="frozen"),
        Prediction(above=10),
    ),
    Claim(
        "standing",
        "Behaviour mirrors standing",
        "% of challenges refused by grades A to C",
        "grades D to F",
        Reading("plain", "upper_grades_refusal_share").against(metric="lower_grades_refusal_share"),
        Prediction(above=5),
    ),
    Claim(
        "proven-skill",
        "Rating proves skill",
        "rank correlation of rating with skill within a cohort, at the end",
        "the starting ratings, which are random within a cohort",
        Reading("plain", "skill_correlation", CLIMBERS).against(at_start=True),
        Prediction(above=0.5),
    ),
)

POINTS = "points, as % of the average agent's"
POST = (
    Claim(
        "armor",
        "Armor is worth denying",
        f"a spiteful duellist's {POINTS}, with armor the only item",
        "its plain twin",
        Reading("duel-armor", "points_per_agent", SPITEFUL, relative=True).against(cohorts=PLAIN),
        Prediction(above=5),
        seeds=MORE_SEEDS,
    ),
    Claim(
        "ammo",
        "Ammo is not worth denying",
        f"a spiteful duellist's {POINTS}, with ammo the only item",
        "its plain twin",
        Reading("duel-ammo", "points_per_agent", SPITEFUL, relative=True).against(cohorts=PLAIN),
        Prediction(below=5),
        seeds=MORE_SEEDS,
    ),
    Claim(
        "few-opponents",
        "Spite grows as opponents dwindle",
        "% of a spiteful agent's pickups that are spiteful, with one opponent",
        "with 19 opponents",
        Reading("duel", "spiteful_share", SPITEFUL).against(variant="arena"),
        Prediction(above=5),
    ),
    Claim(
        "duel",
        "Spite pays one on one",
        f"a spiteful duellist's {POINTS}",
        "its plain twin",
        Reading("duel", "points_per_agent", SPITEFUL, relative=True).against(cohorts=PLAIN),
        Prediction(above=5),
        seeds=MORE_SEEDS,
    ),
    Claim(
        "crowd",
        "Spite matters little in a crowd",
        f"ten spiteful agents' {POINTS}",
        "ten plain twins",
        Reading("arena", "points_per_agent", SPITEFUL, relative=True).against(cohorts=PLAIN),
        Prediction(above=-5, below=5),
    ),
    Claim(
        "greed-time",
        "Taking everything wastes time",
        "games played by ten agents who take every item, as % of the average agent's",
        "ten twins who follow the post's rule",
        Reading("arena-greedy", "games_per_agent", PLAIN, relative=True).against(cohorts=SPITEFUL),
        Prediction(below=-5),
    ),
    Claim(
        "greed-crowd",
        "Taking everything loses points in a crowd",
        f"{POINTS}, of ten agents who take every item",
        "ten twins who follow the post's rule",
        Reading("arena-greedy", "points_per_agent", PLAIN, relative=True).against(cohorts=SPITEFUL),
        Prediction(below=-5),
    ),
    Claim(
        "greed-duel",
        "Taking everything loses points one on one",
        f"{POINTS}, of a duellist who takes every item",
        "its twin, who follows the post's rule",
        Reading("duel-greedy", "points_per_agent", PLAIN, relative=True).against(cohorts=SPITEFUL),
        Prediction(below=-5),
        seeds=MORE_SEEDS,
    ),
    Claim(
        "maximum",
        "The maximum is a better estimate than the mean",
        "the maximum's mean error, in points, against a plain duellist's own gain at its pickups",
        "the mean's error at the same pickups",
        Reading("duel", "max_estimate_error", PLAIN).against(metric="mean_estimate_error"),
        Prediction(below=-0.01),
        seeds=MORE_SEEDS,
    ),
    Claim(
        "maximum-pays",
        "The maximum wins more than the mean",
        f"a spiteful duellist's {POINTS}, using the maximum",
        "the same duel using the mean",
        Reading("duel", "points_per_agent", SPITEFUL, relative=True).against(variant="duel-mean"),
        Prediction(above=2.5),  # a lead of 5 over the twin is 2.5 over the average
        seeds=MORE_SEEDS,
    ),
    Claim(
        "near-items",
        "Players are found near valuable items",
        "steps from a game in a crowd to the nearest of the three most valuable items",
        "the three least valuable",
        Reading("arena", "best_item_steps").against(metric="worst_item_steps"),
        Prediction(below=-0.5),
    ),
    Claim(
        "near-items-unbidden",
        "They are found there even if idle agents do not head there",
        "steps from a game to the nearest of the three most valuable items, without haunting",
        "the three least valuable",
        Reading("arena-no-haunts", "best_item_steps").against(metric="worst_item_steps"),
        Prediction(below=-0.5),
        seeds=MORE_SEEDS,
    ),
)

CLAIMS = {claim.name: claim for claim in (*SLIDES, *POST)}
