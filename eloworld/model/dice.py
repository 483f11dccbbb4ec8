"""The games: how two skills and a roll become a result, and the odds in closed form."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from eloworld.model.curve import expected_points
from eloworld.scenario.rules import Rules


class Dice(ABC):
    advantage = 0.0  # the skill that the first seat is worth; callers add it

    @abstractmethod
    def play(
        self, skill: float, other: float, random: Callable[[], float]
    ) -> tuple[float, float, float]:
        """Both scores, and the first player's points."""

    @abstractmethod
    def odds(self, skill: float, other: float) -> tuple[float, float, float]:
        """The first player's chances to win, draw and lose."""

    @abstractmethod
    def margin(self, skill: float, other: float) -> float:
        """The greatest difference in scores that is a draw."""

    @abstractmethod
    def score_range(self, skill: float, other: float) -> tuple[float, float]: ...

    def expected(self, skill: float, other: float) -> float:
        win, draw, _ = self.odds(skill, other)
        return win + draw / 2

    def true_rating(self, skill: float) -> float | None:
        return None


def judge(score: float, other: float, margin: float) -> float:
    lead = score - other
    return 1.0 if lead > margin else 0.0 if lead < -margin else 0.5


def forfeit(throws: bool, other_throws: bool) -> float:
    """The first player's points in a game that at least one of the two throws."""
    return 0.5 + (other_throws - throws) / 2


class UniformDice(Dice):
    """A roll uniform in [skill, 1]; the slides add the skill to it, and Peck's program did not."""

    def __init__(self, adds_skill: bool, draw_margin: float) -> None:
        self._bonus, self._weight = float(adds_skill), 1.0 + adds_skill
        self._margin = draw_margin

    def play(
        self, skill: float, other: float, random: Callable[[], float]
    ) -> tuple[float, float, float]:
        score = self._weight * skill + (1.0 - skill) * random()
        other_score = self._weight * other + (1.0 - other) * random()
        return score, other_score, judge(score, other_score, self._margin)

    def odds(self, skill: float, other: float) -> tuple[float, float, float]:
        win, loss = self._wins(skill, other), self._wins(other, skill)
        return win, max(1.0 - win - loss, 0.0), loss

    def margin(self, skill: float, other: float) -> float:
        return self._margin

    def score_range(self, skill: float, other: float) -> tuple[float, float]:
        return self._bonus * skill + skill, self._bonus * skill + 1.0

    def _wins(self, skill: float, other: float) -> float:
        """The mean, over own scores, of the chance that the other's is over a margin lower."""
        span, other_span = 1.0 - skill, 1.0 - other
        # Own least and greatest score, measured from the least that can win.
        least = (self._bonus + 1.0) * (skill - other) - self._margin
        most = least + span
        if most <= 0.0:
            return 0.0
        if least >= other_span:
            return 1.0
        if most == least:
            return least / other_span
        start = least if least > 0.0 else 0.0
        end = most if most < other_span else other_span
        on_slope = (end - start) * (end + start) / (2.0 * other_span) if end > start else 0.0
        return (on_slope + (most - end)) / (most - least)


class LogisticDice(Dice):
    """Expected points follow Elo's curve exactly, so every skill has a true rating.

    A score is the player's expected points plus a roll: one uniform draw for the first player,
    and one minus it for the second. Draws come equally out of wins and losses.
    """

    def __init__(self, scenario: Rules) -> None:
        self._game, self._twice_draw_rate = scenario.game, 2.0 * scenario.game.draw_rate
        self._skill_gap = scenario.rating.scale / scenario.game.skill_scale
        self.advantage = scenario.game.advantage / scenario.game.skill_scale

    def expected(self, skill: float, other: float) -> float:
        return expected_points(skill - other, self._skill_gap)

    def play(
        self, skill: float, other: float, random: Callable[[], float]
    ) -> tuple[float, float, float]:
        chance = expected_points(skill - other, self._skill_gap)
        score = chance + random()
        return score, 2.0 - score, judge(score, 2.0 - score, self._draw_chance(chance))

    def odds(self, skill: float, other: float) -> tuple[float, float, float]:
        chance = self.expected(skill, other)
        draw = self._draw_chance(chance)
        return chance - draw / 2, draw, 1.0 - chance - draw / 2

    def margin(self, skill: float, other: float) -> float:
        return self._draw_chance(self.expected(skill, other))

    def score_range(self, skill: float, other: float) -> tuple[float, float]:
        chance = self.expected(skill, other)
        return chance, chance + 1.0

    def true_rating(self, skill: float) -> float:
        return self._game.base_rating + self._game.skill_scale * skill

    def _draw_chance(self, chance: float) -> float:
        return self._twice_draw_rate * (chance if chance < 0.5 else 1.0 - chance)


def make_dice(scenario: Rules) -> Dice:
    if scenario.game.dice == "logistic":
        return LogisticDice(scenario)
    return UniformDice(scenario.game.dice == "slides", scenario.game.draw_margin)


def skill_for_rating(rating: float, scenario: Rules) -> float:
    """The skill whose true rating this is, held in [0, 1]."""
    return min(max((rating - scenario.game.base_rating) / scenario.game.skill_scale, 0.0), 1.0)
