"""Sizes past which an import is refused."""

from eloworld.files.tables import MAX_CELL
from eloworld.scenario.limits import MAX_AGENTS

MAX_FILES = 10_000
MAX_BYTES = 10_000_000_000  # of all files together, unpacked
MAX_IMPORTED_GAMES = 20_000_000
MAX_COLUMNS = 10_000  # or tags, or keys
MAX_PLAYERS = MAX_AGENTS
MAX_PLAYERS_IN_A_GAME = 1_000  # rating one takes time for each pair of sides
MAX_LINE = MAX_CELL  # characters, also of one game's moves in PGN
