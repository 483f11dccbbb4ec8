"""Elo's curve, and how its forecasts are scored."""

from math import log

LEAST_CHANCE = 1e-12  # keeps the log loss of a certain forecast finite


def expected_points(lead: float, scale: float = 400.0) -> float:
    """The expected points of a player rated `lead` above its opponent."""
    exponent = -lead / scale
    odds: float = 10.0 ** (exponent if exponent < 300.0 else 300.0)
    return 1.0 / (1.0 + odds)


def log_loss(points: float, expected: float) -> float:
    chance = min(max(expected, LEAST_CHANCE), 1 - LEAST_CHANCE)
    return -points * log(chance) - (1 - points) * log(1 - chance)
