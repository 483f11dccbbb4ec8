"""What the engine hands to the store: events, agents, totals and keyframes, a batch at a time."""

import marshal
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Annotated, NamedTuple

from eloworld.events import KINDS, Int32, Row
from eloworld.model.rating_book import Scorecard

# This version keeps no table of objects seen, and takes half of pickle's time.
MARSHAL_VERSION = 2
RESULTS = "its games in this run in which its side was first alone, shared first, or neither"


class AgentRow(NamedTuple):
    """One row per agent that has joined, including retired ones."""

    id: Annotated[int, "counts from 1 in each run"]
    name: Annotated[str, "the agent's name"]
    cohort: Annotated[str, "the name of its cohort"]
    strategy: Annotated[str | None, "its latest strategy; null in an import"]
    skill: Annotated[float | None, "its skill, as of `runs.time` or `left_at`; null in an import"]
    initial_skill: Annotated[float | None, "its skill when it joined; null in an import"]
    true_rating: Annotated[
        float | None, "the rating that corresponds to its skill; null except in the logistic game"
    ]
    whim: Annotated[
        float | None,
        "its chance of accepting a challenger outside the differential; null in an import",
    ]
    spite: Annotated[float | None, "the weight that it gives to denying items; null in an import"]
    initial_rating: Annotated[float, "its rating when it joined"]
    initial_games: Annotated[int, "the games that it had played before it joined"]
    initial_x: Annotated[Int32 | None, "its first cell; null where there is no map"]
    initial_y: Annotated[Int32 | None, "its first cell; null where there is no map"]
    joined_at: Annotated[float, "when it joined"]
    left_at: Annotated[float | None, "when it retired; null while it is present"]
    rating: Annotated[float, "its standing, as of `runs.time` or `left_at`"]
    grade: Annotated[str, "its standing, as of `runs.time` or `left_at`"]
    games: Annotated[int, "the games that it has played, including `initial_games`"]
    wins: Annotated[int, RESULTS]
    draws: Annotated[int, RESULTS]
    losses: Annotated[int, RESULTS]
    x: Annotated[Int32 | None, "its latest cell; null where there is no map"]
    y: Annotated[Int32 | None, "its latest cell; null where there is no map"]
    left_reason: Annotated[
        str | None,
        "why it retired: `lifetime`, `quit` or a change's name; null while present",
    ]
    waiting_since: Annotated[
        float | None, "when it entered the queue, if it is waiting now; otherwise null"
    ]
    activity: Annotated[float | None, "what divides its rest in a queue; null if none was set"]
    party: Annotated[int | None, "the `id` of the first member of the party that it joined in"]
    points: Annotated[float, "the sum of its points in this run's games"]
    deviation: Annotated[
        float | None,
        "its rating's uncertainty in points, as of `runs.time` or `left_at`, under Glicko-2 and"
        " Weng-Lin; otherwise null, as it is where a release before 0.3 wrote the row",
    ] = None

    def scorecard(self) -> Scorecard:
        """The agent as it joined."""
        return Scorecard(self.id, self.name, self.cohort, self.initial_rating, self.initial_games)


class ItemRow(NamedTuple):
    """One row per item on the map."""

    id: Annotated[Int32, "counts from 1 in each run"]
    name: Annotated[str, "copies of the same item share a name"]
    x: Annotated[Int32, "its cell"]
    y: Annotated[Int32, "its cell"]
    spite_value: Annotated[float, "what it is worth to a typical opponent, in game points"]


class Origin(NamedTuple):
    """What decides a run's log, beside its scenario."""

    seed: int
    spite_values: dict[str, float] = {}  # noqa: RUF012 - of a stored run's items, by name


@dataclass(slots=True)
class Totals:
    """One row per run, as of `runs.time`. Reading it is much faster than counting rows in the log.

    The points are a ledger: entry − exit + game + floor + reset is the sum of the present agents'
    ratings.
    """

    turns: Annotated[int, "the turns that agents took"] = 0
    events: Annotated[int, "the last `seq`"] = 0
    games: Annotated[int, "the games that have ended"] = 0
    draws: Annotated[int, "the games that were drawn"] = 0
    rejections: Annotated[int, "the challenges that were rejected"] = 0
    moves: Annotated[int, "the steps that changed a cell"] = 0
    pickups: Annotated[int, "the items taken"] = 0
    spiteful_pickups: Annotated[int, "the items taken out of spite"] = 0
    joined: Annotated[int, "the agents that have joined, which is also the last agent id"] = 0
    retired: Annotated[int, "the agents that have retired"] = 0
    entry_points: Annotated[float, "the rating points that agents joined with"] = 0.0
    exit_points: Annotated[float, "the rating points that agents retired with"] = 0.0
    game_points: Annotated[float, "the net rating points that games created"] = 0.0
    floor_points: Annotated[float, "the rating points that the floor added"] = 0.0
    reset_points: Annotated[float, "the net rating points that resets and plugins added"] = 0.0
    waits: Annotated[int, "the waits in the queue that have ended"] = 0
    abandoned: Annotated[int, "the waits that ended in abandoning the queue"] = 0
    skipped: Annotated[int, "the scheduled games not played, since a player was absent"] = 0
    team_seats: Annotated[int, "the seats in the games that were not duels"] = 0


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

    def add(self, event: Row) -> None:
        self.rows[type(event)].append((*event,))

    def take(self) -> "Log":
        """Empty the log into another. The lists in `rows` stay: the engine holds them."""
        rows = {kind: each.copy() for kind, each in self.rows.items()}
        taken = Log(replace(self.totals), rows, self.retired, self.keyframes)
        self.retired, self.keyframes = [], []
        for each in self.rows.values():
            each.clear()
        return taken

    def __len__(self) -> int:
        return sum(map(len, self.rows.values())) + len(self.retired)


@dataclass(slots=True)
class PackedRows:
    """Rows as bytes, which take a third of the memory, and can go to another process."""

    parcels: dict[type, list[bytes]] = field(default_factory=lambda: {kind: [] for kind in KINDS})
    count: int = 0

    def take_from(self, log: Log) -> None:
        for kind, rows in log.rows.items():
            if rows:
                self.parcels[kind].append(marshal.dumps(rows, MARSHAL_VERSION))
                self.count += len(rows)
                rows.clear()

    def unpack(self, kind: type) -> Iterator[Row]:
        return chain.from_iterable(map(marshal.loads, self.parcels[kind]))


@dataclass(frozen=True)
class Batch:
    """Everything up to `time` that is not yet stored. It is committed whole or not at all."""

    time: float
    log: Log
    present: list[Row]
    snapshot: bytes
    packed: PackedRows = field(default_factory=PackedRows)  # these come before the log's own
