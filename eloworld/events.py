"""Every event of a run, declared once.

Its table, the writer, the export, the log reader and the service all follow from here. Between
the engine and the store a row is a bare tuple, in the order of the fields. A public
event's docstring and annotations are what `eloworld schema` says of it.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Annotated, Any, NamedTuple, TypeVar

Row = tuple[Any, ...]
Int32 = Annotated[int, "stored in 32 bits"]
SEQ = "the event's number in its run"
AGENT = "the agent's `id` in `agents`"
USUAL_REASON = "differential"
DUEL_ROLES = ("challenger", "opponent")  # what a duel's columns call sides 1 and 2
E = TypeVar("E")


class Kind(NamedTuple):
    table: str
    noun: str
    agents: tuple[str, ...]  # the fields by which one agent's events are found quickly
    time: str
    is_public: bool  # if not, users read it through views


KINDS: dict[type[Any], Kind] = {}


def logged(
    table: str, noun: str, *agents: str, time: str = "time", is_public: bool = True
) -> Callable[[type[E]], type[E]]:
    """Give an event its table. One with a field `seq` is numbered, and is kept in that order."""

    def declare(event: type[E]) -> type[E]:
        KINDS[event] = Kind(table, noun, agents, time, is_public)
        return event

    return declare


class Seat(NamedTuple):
    """A game as one of its players saw it. Readers of the log know games only by these."""

    side: int  # from 1
    agent_id: int
    opponents: tuple[int, ...]
    points: float
    expected: float
    before: float
    after: float
    k: float | None
    game: int
    score: float | None
    skill: float | None
    threw: bool
    rank: int  # its side's place; sides that tie share the better one
    teammates: tuple[int, ...] = ()
    party: int | None = None

    @property
    def is_in_duel(self) -> bool:
        return len(self.opponents) == 1 and not self.teammates

    @property
    def outcome(self) -> float:
        """1 for first place alone, 0.5 for a shared first place, and else 0."""
        return outcome_of(self.rank, self.points)


def outcome_of(rank: int, points: float) -> float:
    return 1.0 if points == 1 else 0.5 if rank == 1 else 0.0


class HowPlayed(NamedTuple):
    """The last fields of a `Game`. Blanks stand for the usual values, which keeps rows small."""

    started_at: float
    x: int | None = None
    y: int | None = None
    accept_reason: str | None = None
    challenger_score: float | None = None
    opponent_score: float | None = None
    challenger_skill: float | None = None
    opponent_skill: float | None = None
    thrown_by: str | None = None
    neutral: bool | None = None


@logged("game_log", "game", "challenger_id", "opponent_id", time="ended_at", is_public=False)
class Game(NamedTuple):
    """A duel: two sides of one, in a single row."""

    seq: int
    ended_at: float
    challenger_id: int
    opponent_id: int
    result: float  # the challenger's points
    expected: float  # the points that the ratings forecast for the challenger
    challenger_before: float
    challenger_after: float
    challenger_k: float | None
    challenger_game: int  # how many games it has now played
    opponent_before: float
    opponent_after: float
    opponent_k: float | None
    opponent_game: int
    started_at: float
    x: Int32 | None
    y: Int32 | None
    accept_reason: str | None  # empty for USUAL_REASON
    challenger_score: float | None
    opponent_score: float | None
    challenger_skill: float | None  # null for the agent's initial skill
    opponent_skill: float | None
    thrown_by: str | None  # "challenger", "opponent" or "both"
    neutral: bool | None  # if true, `rating.advantage` did not apply

    @property
    def time(self) -> float:
        return self.ended_at

    def seats(self) -> tuple[Seat, ...]:
        """In order of side."""
        challenger = Seat(
            1, self.challenger_id, (self.opponent_id,), self.result, self.expected,
            self.challenger_before, self.challenger_after, self.challenger_k, self.challenger_game,
            self.challenger_score, self.challenger_skill, self.thrown_by in ("challenger", "both"),
            1 + (self.result == 0),
        )  # fmt: skip
        opponent = Seat(
            2, self.opponent_id, (self.challenger_id,), 1 - self.result, 1 - self.expected,
            self.opponent_before, self.opponent_after, self.opponent_k, self.opponent_game,
            self.opponent_score, self.opponent_skill, self.thrown_by in ("opponent", "both"),
            1 + (self.result == 1),
        )  # fmt: skip
        return challenger, opponent


class HowSeated(NamedTuple):
    """The last fields of a `TeamSeat`."""

    party: int | None = None
    score: float | None = None  # its side's
    skill: float | None = None  # null for the agent's initial skill
    threw: bool | None = None


@logged("seat_log", "game", "agent_id", time="ended_at", is_public=False)
class TeamSeat(NamedTuple):
    """A seat in any game but a duel. What is true of the whole game is in each of its rows."""

    seq: int
    ended_at: float
    started_at: float
    accept_reason: str | None
    neutral: bool | None
    sides: Int32
    players: Int32
    number: Int32  # from 1, in order of side
    side: Int32
    rank: Int32
    points: float
    expected: float
    # The means over the other sides. With only one, they follow from the two above, and are null.
    log_loss: float | None
    squared_error: float | None
    agent_id: int
    before: float
    after: float
    k: float | None
    game: int
    party: int | None
    score: float | None
    skill: float | None
    threw: bool | None


class TeamGame(NamedTuple):
    """A game of teams, or of more than two sides, as its rows are read together."""

    seq: int
    ended_at: float
    started_at: float
    accept_reason: str | None
    neutral: bool | None
    rows: tuple[TeamSeat, ...]

    @property
    def time(self) -> float:
        return self.ended_at

    def seats(self) -> tuple[Seat, ...]:
        """In order of side."""
        return tuple(map(self._seat, self.rows))

    def _seat(self, row: TeamSeat) -> Seat:
        opponents = tuple(each.agent_id for each in self.rows if each.side != row.side)
        teammates = (each.agent_id for each in self.rows if each.side == row.side and each != row)
        return Seat(
            row.side, row.agent_id, opponents, row.points, row.expected, row.before, row.after,
            row.k, row.game, row.score, row.skill, bool(row.threw), row.rank, (*teammates,),
            row.party,
        )  # fmt: skip


AnyGame = Game | TeamGame


def events_of(kind: type[Any], rows: Iterable[Row]) -> Iterator[Any]:
    """A table's rows, in order, as the events that they record."""
    made = map(kind._make, rows)
    if kind is not TeamSeat:
        return made
    games = (tuple(seats) for _, seats in groupby(made, itemgetter(0)))
    return (TeamGame._make((*seats[0][:5], seats)) for seats in games)


def noun_of(event: object) -> str:
    return KINDS[TeamSeat if isinstance(event, TeamGame) else type(event)].noun


def seats_by_side(game: AnyGame) -> list[list[Seat]]:
    return [list(seats) for _, seats in groupby(game.seats(), itemgetter(0))]


def seats_by_agent(game: AnyGame) -> dict[int, Seat]:
    return {seat.agent_id: seat for seat in game.seats()}


@logged("rejections", "rejection", "challenger_id", "target_id")
class Rejection(NamedTuple):
    """One row per rejected challenge."""

    seq: Annotated[int, SEQ]
    time: Annotated[float, "when it was rejected"]
    challenger_id: Annotated[int, "the agent that made the challenge"]
    target_id: Annotated[int, "the agent that rejected it"]
    x: Annotated[Int32, "the cell where they met"]
    y: Annotated[Int32, "the cell where they met"]
    challenger_rating: Annotated[float, "their ratings at the time"]
    target_rating: Annotated[float, "their ratings at the time"]
    reason: Annotated[str, "`differential`, or a reason given by the strategy"]


@logged("pickups", "pickup", "agent_id")
class Pickup(NamedTuple):
    """One row per item taken, with the terms as they stood when the agent set out."""

    seq: Annotated[int, SEQ]
    time: Annotated[float, "when it was taken"]
    agent_id: Annotated[int, AGENT]
    item: Annotated[str, "the item's name"]
    x: Annotated[Int32, "the item's cell"]
    y: Annotated[Int32, "the item's cell"]
    own_gain: Annotated[float, "the game points that the agent expected to gain"]
    spite_value: Annotated[float, "what the item is worth to a typical opponent, in game points"]
    opponents: Annotated[Int32, "the number of other agents present"]
    spite_gain: Annotated[float, "the agent's spite × `spite_value` / `opponents`"]
    time_cost: Annotated[float, "the cost of the detour, in game points"]
    spiteful: Annotated[
        bool, "true if only `spite_gain` made it worth taking; test it as `where spiteful`"
    ]
    item_id: Annotated[Int32, "the item's `id` in `items`"]
    returns_at: Annotated[float, "when the item respawns"]
    rating: Annotated[float, "the agent's rating at the time"]


RETIRED, NEW_STRATEGY = "retired", "strategy "


@logged("adjustments", "rating change", "agent_id", is_public=False)
class Adjustment(NamedTuple):
    """A change of rating outside a game, or another act of a plugin's change."""

    seq: int
    time: float
    agent_id: int
    reason: str  # "floor", "reset", or the name of a change that called a plugin
    rating_before: float
    rating_after: float
    act: str | None = None  # unless it set the rating: RETIRED, or NEW_STRATEGY and a name

    @property
    def is_by_plugin(self) -> bool:
        return self.reason not in ("floor", "reset")

    @property
    def strategy(self) -> str | None:
        return None if self.act in (None, RETIRED) else str(self.act).removeprefix(NEW_STRATEGY)


@logged("moves", "move")
class Move(NamedTuple):
    """One row whenever an agent's cell changes, unless `record.moves` is false."""

    agent_id: Annotated[int, AGENT]
    time: Annotated[float, "when it moved"]
    x: Annotated[Int32, "the cell that it moved to"]
    y: Annotated[Int32, "the cell that it moved to"]
    target_id: Annotated[int | None, "the agent that it was after, or null"]


@logged("wait_log", "wait", "agent_id", time="left_at", is_public=False)
class Wait(NamedTuple):
    """Logged when it ends. One that is still open is in `agents.waiting_since`."""

    agent_id: int
    entered_at: float
    left_at: float
    outcome: str  # "matched", "abandoned" or "retired"
    rating: float  # on leaving
    opponent_id: int | None  # in a duel

    @property
    def time(self) -> float:
        return self.left_at


@logged("setting_changes", "change of a key")
class SettingChange(NamedTuple):
    """One row per scenario key that a change in mid-run gave a new value."""

    time: Annotated[float, "when the change was made"]
    number: Annotated[Int32, "its place among the rows of that time, from 1"]
    name: Annotated[str, "the change's name, as in `changes.NAME`"]
    key: Annotated[str, "the dotted key"]
    old: Annotated[str | None, "the value before, as TOML text; null if there was none"]
    new: Annotated[str | None, "the value after, as TOML text; null if there is none"]


class Join(NamedTuple):
    """Like `Leave`, this is read from the agent's own row."""

    time: float
    agent_id: int
    name: str
    cohort: str
    x: int | None
    y: int | None
    rating: float
    games: int
    skill: float | None


class Leave(NamedTuple):
    time: float
    agent_id: int


Numbered = Game | TeamGame | Rejection | Pickup | Adjustment
Logged = Numbered | Move | Wait | SettingChange
Event = Logged | Join | Leave
NUMBERED = tuple(event for event in KINDS if "seq" in event._fields)
UNNUMBERED = tuple(event for event in KINDS if event not in NUMBERED)


def key_of(event: type[Any]) -> tuple[str, ...]:
    """The fields that order a run's events of this kind, and tell them apart."""
    if "seq" in event._fields:
        return ("seq", "number") if event is TeamSeat else ("seq",)
    return KINDS[event].time, "number" if "number" in event._fields else "agent_id"
