"""What the engine hands to the store: events, agents, totals and keyframes, a batch at a time."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from eloworld.events import KINDS, Event, Int32, Row
from eloworld.model.rating_book import Scorecard


class AgentRow(NamedTuple):
    id: int
    name: str
    cohort: str
    strategy: str | None  # null, like the other traits, for the players of imported games
    skill: float | None
    initial_skill: float | None
    true_rating: float | None
    whim: float | None
    spite: float | None
    initial_rating: float
    initial_games: int
    initial_x: Int32 | None  # null where there is no map
    initial_y: Int32 | None
    joined_at: float
    left_at: float | None
    rating: float
    grade: str
    games: int
    wins: int
    draws: int
    losses: int
    x: Int32 | None
    y: Int32 | None
    left_reason: str | None
    waiting_since: float | None

    def scorecard(self) -> Scorecard:
        """The agent as it joined."""
        return Scorecard(self.id, self.name, self.cohort, self.initial_rating, self.initial_games)


class ItemRow(NamedTuple):
    id: Int32
    name: str
    x: Int32
    y: Int32
    spite_value: float


class Origin(NamedTuple):
    """What decides a run's log, beside its scenario."""

    seed: int
    spite_values: dict[str, float] = {}  # noqa: RUF012 - of a stored run's items, by name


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
    reset_points: float = 0.0
    waits: int = 0  # that have ended
    abandoned: int = 0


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
    """The totals so far, and the rows not yet handed over."""

    totals: Totals = field(default_factory=Totals)
    rows: dict[type, list[Row]] = field(default_factory=lambda: {kind: [] for kind in KINDS})
    retired: list[Row] = field(default_factory=list)
    keyframes: list[Keyframe] = field(default_factory=list)

    def next_seq(self) -> int:
        self.totals.events += 1
        return self.totals.events

    def add(self, event: Event) -> None:
        self.rows[type(event)].append((*event,))

    def take(self) -> "Log":
        taken, empty = replace(self, totals=replace(self.totals)), Log()
        self.rows, self.retired, self.keyframes = empty.rows, empty.retired, empty.keyframes
        return taken

    def __len__(self) -> int:
        return sum(map(len, self.rows.values())) + len(self.retired)


@dataclass(frozen=True)
class Batch:
    """Everything up to `time` that is not yet stored. It is committed whole or not at all."""

    time: float
    log: Log
    present: list[Row]
    snapshot: bytes
