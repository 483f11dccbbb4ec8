"""Elo's curve."""


def expected_points(lead: float, scale: float = 400.0) -> float:
    """The expected points of a player rated `lead` above its opponent."""
    exponent = -lead / scale
    return 0.0 if exponent > 300 else 1.0 / (1.0 + float(10.0**exponent))
