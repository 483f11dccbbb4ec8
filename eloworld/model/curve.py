"""Elo's curve."""


def expected_points(lead: float, scale: float = 400.0) -> float:
    """The expected points of a player rated `lead` above its opponent."""
    exponent = -lead / scale
    odds: float = 10.0 ** (exponent if exponent < 300.0 else 300.0)
    return 1.0 / (1.0 + odds)
