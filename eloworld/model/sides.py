"""The sides of a game: how strong each is, and in what order they finish."""

from collections.abc import Callable, Sequence
from math import log

from eloworld.model.dice import Dice, judge
from eloworld.scenario.rules import Rules


def side_skill(skills: Sequence[float], parties: Sequence[int | None], rules: Rules) -> float:
    if len(skills) == 1:
        return skills[0]
    carry, bonus = rules.game.carry, rules.game.party_bonus / rules.game.skill_scale
    helped = [each + bonus if party else each for each, party in zip(skills, parties, strict=True)]
    return (1 - carry) * sum(helped) / len(helped) + carry * max(helped)


def roll_scores(
    skills: Sequence[float], dice: Dice, rules: Rules, random: Callable[[], float]
) -> list[float]:
    """Of more than two sides, a score is the true rating plus Gumbel noise: Plackett-Luce."""
    if len(skills) == 2:
        return list(dice.play(skills[0], skills[1], random)[:2])
    base, scale, noise = (
        rules.game.base_rating,
        rules.game.skill_scale,
        rules.rating.scale / log(10),
    )
    return [base + scale * each - noise * log(-log(random() or 2**-54)) for each in skills]


def places(
    scores: Sequence[float], thrown: Sequence[bool], skills: Sequence[float], dice: Dice
) -> list[int]:
    """Sides that throw the game share the last place. Only a game of two sides can be drawn."""
    if len(scores) == 2 and not any(thrown):
        points = judge(scores[0], scores[1], dice.margin(skills[0], skills[1]))
        return [1 + (points == 0), 1 + (points == 1)]
    results = [
        (not threw, 0 if threw else each) for each, threw in zip(scores, thrown, strict=True)
    ]
    return [1 + sum(other > result for other in results) for result in results]
