"""What the engine hands to the store. Rows are bare tuples, in the order of these columns."""

from dataclasses import dataclass, field
from typing import Any

Row = tuple[Any, ...]

# The tables of the log, each with its columns. In a game, an empty accept_reason stands for
# "differential" and a null skill for the agent's initial one: most rows are then much smaller.
COLUMNS: dict[str, tuple[str, ...]] = {
    "game_log": (
        *("seq", "started_at", "ended_at", "challenger_id", "opponent_id", "x", "y"),
        *("accept_reason", "challenger_score", "opponent_score", "result", "expected"),
        *("challenger_before", "challenger_after", "challenger_k", "challenger_game"),
        *("opponent_before", "opponent_after", "opponent_k", "opponent_game"),
        *("challenger_skill", "opponent_skill", "thrown_by"),
    ),
    "rejections": (
        *("seq", "time", "challenger_id", "target_id", "x", "y"),
        *("challenger_rating", "target_rating", "reason"),
    ),
    "pickups": (
        *("seq", "time", "agent_id", "item", "x", "y", "rating", "returns_at", "item_id"),
        *("own_gain", "spite_value", "opponents", "spite_gain", "time_cost", "spiteful"),
    ),
    "adjustments": ("seq", "time", "agent_id", "reason", "rating_before", "rating_after"),
    "moves": ("time", "agent_id", "x", "y", "target_id"),
}
AGENT_COLUMNS = (
    *("id", "name", "cohort", "strategy", "skill", "initial_skill", "true_rating", "whim", "spite"),
    *("initial_rating", "initial_games", "initial_x", "initial_y", "joined_at", "left_at"),
    *("rating", "grade", "games", "wins", "draws", "losses", "x", "y"),
)
ITEM_COLUMNS = ("id", "name", "x", "y", "spite_value")
USUAL_REASON = "differential"


@dataclass(slots=True)
class Totals:
    """Counts since the run began, and the ledger of the pool's rating points."""

    turns: int = 0
    events: int = 0  # the last seq
    games: int = 0
    draws: int = 0
    rejections: int = 0
    moves: int = 0
    pickups: int = 0
    spiteful_pickups: int = 0
    joined: int = 0  # the last agent id
    retired: int = 0
    entry_points: float = 0.0
    exit_points: float = 0.0
    game_points: float = 0.0
    floor_points: float = 0.0


@dataclass(frozen=True)
class Keyframe:
    """The visible state just before `time`, from which a replay can start. Lists are parallel."""

    time: float
    seq: int
    last_agent_id: int
    ids: list[int]
    xs: list[int]
    ys: list[int]
    ratings: list[float]
    games: list[int]
    skills: list[float]
    item_returns: list[float]  # for each item, when it is or was next there


@dataclass(slots=True)
class Log:
    """Rows not yet handed over."""

    game_log: list[Row] = field(default_factory=list)
    rejections: list[Row] = field(default_factory=list)
    pickups: list[Row] = field(default_factory=list)
    adjustments: list[Row] = field(default_factory=list)
    moves: list[Row] = field(default_factory=list)
    retired: list[Row] = field(default_factory=list)
    keyframes: list[Keyframe] = field(default_factory=list)

    def tables(self) -> dict[str, list[Row]]:
        return {name: getattr(self, name) for name in COLUMNS}

    def __len__(self) -> int:
        return sum(map(len, self.tables().values())) + len(self.retired)


@dataclass(frozen=True)
class Batch:
    """Everything up to `time` that is not yet stored. It is committed whole or not at all."""

    time: float
    log: Log
    present: list[Row]
    totals: Totals
    snapshot: bytes
