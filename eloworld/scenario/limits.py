"""Sizes past which input is refused at once."""

TICKS_PER_UNIT = 1_000_000
TICK = 1 / TICKS_PER_UNIT

MAX_AGENTS = 1_000_000  # present at one time
MAX_SIDE = 1_000_000
MAX_TIME = 1_000_000_000  # up to here a double still tells neighbouring ticks apart
MAX_MARGIN = 2  # the power of a difference in scores
MAX_RATING = 1_000_000_000
MAX_GAMES = 1_000_000_000
MIN_ACTIVITY, MAX_ACTIVITY = 0.000001, 1_000_000
MAX_SEATS = 100
MAX_ITEMS = 1_000
MAX_OPTION_TEXT = 10_000
MAX_SEED = 2**53 - 1  # the last whole number that JSON readers keep exact
MAX_NAME = 200
MAX_DEPTH = 50  # of a key: its dotted parts, and the tables and lists in its value
MAX_CHANGES = 100_000  # counting each repeat


def ticks(time: float) -> int:
    return round(time * TICKS_PER_UNIT)
