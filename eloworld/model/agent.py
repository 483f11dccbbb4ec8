"""An agent's state, all plain data, in two parts: what others can see and what they cannot."""

from dataclasses import dataclass, field
from typing import Any, Final, Protocol

# Where in its turn an agent's process is asleep.
RESTING: Final = 0
SEEKING: Final = 1
CHALLENGING: Final = 2
PLAYING: Final = 3
WAITING: Final = 4  # in the queue

NEVER: Final = 2**62


class Rated(Protocol):
    """What a rating system knows of an agent."""

    id: int
    name: str
    cohort: str
    rating: float
    games: int
    wins: int
    draws: int
    losses: int
    grade: str
    grade_k: float
    rating_state: Any


class Player(Rated, Protocol):
    """What a strategy knows of an agent. It may set its `memory`, `whim` and `differential`."""

    differential: float
    whim: float
    x: int
    y: int
    memory: dict[str, Any]


@dataclass(slots=True, eq=False)
class Agent:
    """Strategies are handed these, so true skill is not here. Times are in ticks."""

    id: int
    name: str
    cohort: str
    strategy: str
    whim: float
    x: int
    y: int
    rating: float
    games: int
    joined_at: int
    retires_at: int
    grade: str = ""
    grade_k: float = 0.0
    differential: float = 0.0
    wins: int = 0
    draws: int = 0
    losses: int = 0
    place_points: float = 0.0  # what its places in free-for-alls add to its wins and draws
    idle_since: float | None = None  # the time, not the tick, of its last game or its joining
    party: int = 0  # the id of its party's first member, if it joined in one
    rating_state: Any = None
    memory: dict[str, Any] = field(default_factory=dict)
    avoids: dict[int, int] = field(default_factory=dict)  # id: the tick from which it is free

    phase: int = RESTING
    wake: int = 0
    order: int = 0
    next_turn: int = 0
    partner: int = 0  # the other agent's id while busy
    busy_until: int = 0
    game_started: int = 0
    accept_reason: str = ""
    is_neutral: bool = False
    lineup: list[list[int]] | None = None  # the ids on each side of a team game that it leads
    entered_at: int = 0  # while WAITING, which it stays until `busy_until` at the most

    back_at: int = 0  # if not 0, it is on a break until then, or has quit
    has_quit: bool = False
    retired_by: str = ""  # the change that made it quit
    games_to_break: int = 0  # 0 until drawn
    losses_in_a_row: int = 0  # counted only while its cohort has `quitting`

    def quit(self, now: int) -> None:
        """Nobody can meet it from now on, and it retires as soon as it is free."""
        self.has_quit, self.retires_at, self.back_at = True, now, now + 1


@dataclass(slots=True, eq=False)
class Traits:
    """The hidden side of an agent."""

    skill: float
    initial_skill: float
    initial_rating: float
    initial_games: int
    initial_x: int
    initial_y: int
    learning_rate: float
    ceiling: float
    spite: float
    activity: float | None = None  # None counts as 1
    level: float | None = None  # the skill that it drifts around, if it drifts
    drifted_at: int = 0  # the tick up to which its skill has drifted

    def practise(self) -> None:
        """Learn from one more game. Practice never makes anyone worse."""
        if self.level is None:
            self.skill = self._learnt(self.skill)
        elif gained := self._learnt(self.level) - self.level:
            self.level, self.skill = self.level + gained, self.skill + gained

    def _learnt(self, skill: float) -> float:
        if self.ceiling <= skill:
            return skill
        return min(skill + self.learning_rate * (self.ceiling - skill), self.ceiling)
