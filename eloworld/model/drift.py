"""True skill that wanders, as an Ornstein-Uhlenbeck process."""

from math import expm1, inf, log, sqrt

from eloworld.model.agent import Traits
from eloworld.scenario.limits import TICKS_PER_UNIT
from eloworld.scenario.quantity import standard_normal
from eloworld.scenario.rules import Rules
from eloworld.scenario.sections import Drift


class SkillDrift:
    def __init__(self, drift: Drift, rules: Rules) -> None:
        game = rules.game
        self._sd = drift.sd / game.skill_scale
        self._rate = log(2) / (drift.half_life * TICKS_PER_UNIT)
        self._toward = None
        if drift.toward is not None:
            self._toward = (drift.toward - game.base_rating) / game.skill_scale
        # Only the logistic game has a meaning for skills outside [0, 1].
        self._least, self._most = (-inf, inf) if game.dice == "logistic" else (0.0, 1.0)

    def after(self, ticks: int, skill: float, level: float, surprise: float) -> float:
        """The exact step. `surprise` is a standard normal draw, and `level` the agent's own."""
        centre, decay = level if self._toward is None else self._toward, self._rate * ticks
        skill += (skill - centre) * expm1(-decay) + self._sd * sqrt(-expm1(-2 * decay)) * surprise
        return min(max(skill, self._least), self._most)

    def update(self, traits: Traits, now: int, quantile: float) -> None:
        assert traits.level is not None
        elapsed, traits.drifted_at = now - traits.drifted_at, now
        traits.skill = self.after(elapsed, traits.skill, traits.level, standard_normal(quantile))


def make_drifts(rules: Rules) -> dict[str, SkillDrift]:
    """By cohort, for those that drift."""
    cohorts = rules.cohorts.items()
    return {name: SkillDrift(cohort.drift, rules) for name, cohort in cohorts if cohort.drift}
