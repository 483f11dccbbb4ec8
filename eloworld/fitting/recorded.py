"""A run's games in memory, to be rated again by the engine's own code under any rules."""

from array import array
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple, Self

import numpy as np

from eloworld.engine.records import AgentRow
from eloworld.engine.recount import Recount
from eloworld.events import Game
from eloworld.history.log import Array, LogReader
from eloworld.model.rating_book import Scorecard
from eloworld.scenario.limits import TICK

GAME_FIELDS = {
    "challenger_id": np.int32,
    "opponent_id": np.int32,
    "result": np.float64,
    "ended_at": np.float64,
    "neutral": np.bool_,
}
GAMES_AT_ONCE = 1_000
# A certain forecast that fails would make the log loss infinite.
SUREST = 1 - 1e-12


class Rerated(NamedTuple):
    forecasts: Array  # the challenger's expected points, before each game
    cards: dict[int, Scorecard]  # everybody who joined, as they ended


@dataclass(frozen=True)
class RecordedGames:
    agents: list[AgentRow]
    games: Array  # with the GAME_FIELDS
    end: float

    @classmethod
    def read(cls, log: LogReader) -> Self:
        agents, rows = list(log.read(AgentRow)), log.rows(Game, [*GAME_FIELDS], log.whole)
        return cls(agents, np.fromiter(rows, [*GAME_FIELDS.items()]), log.run.time)

    def __len__(self) -> int:
        return len(self.games)

    @property
    def points(self) -> Array:
        return self.games["result"]

    def first(self, count: int) -> Self:
        """The record as it stood after this many games, at least one."""
        games = self.games[:count]
        end, seated = float(games["ended_at"][-1]), set(seats(games).tolist())
        agents = [agent for agent in self.agents if agent.joined_at < end or agent.id in seated]
        return replace(self, agents=agents, games=games, end=end)

    def after(self, earlier: Self, cards: dict[int, Scorecard]) -> Self:
        """The rest of the record, with its time counted from the end of `earlier`.

        Those who had joined by then start from their `cards`.
        """
        games, start = self.games[len(earlier) :].copy(), earlier.end
        games["ended_at"] -= start
        agents = []
        for agent in self.agents:
            if agent.left_at is None or agent.left_at >= start:
                card = cards.get(agent.id) or agent.scorecard()
                agents.append(
                    agent._replace(
                        initial_rating=card.rating,
                        initial_games=card.games,
                        joined_at=max(agent.joined_at - start, 0),
                        left_at=None if agent.left_at is None else agent.left_at - start,
                    )
                )
        return replace(self, agents=agents, games=games, end=max(self.end - start, TICK))

    def rerate(self, recount: Recount) -> Rerated:
        """Put every player and game through a new recount."""
        cards, forecasts = dict[int, Scorecard](), array("d")
        play = recount.play

        def games() -> Iterator[Any]:
            for start in range(0, len(self), GAMES_AT_ONCE):
                recount.log.take()  # only the forecasts are wanted
                yield from self.games[start : start + GAMES_AT_ONCE].tolist()

        def play_up_to(count: int) -> None:
            due = islice(unplayed, count - len(forecasts))
            forecasts.extend(play(*game) for game in due)

        unplayed = games()
        for time, is_leaving, games_before, agent in self._comings_and_goings:
            play_up_to(games_before)
            if is_leaving:
                recount.retire(agent.id, time)
            else:
                cards[agent.id] = agent.scorecard()
                recount.enrol(cards[agent.id], time)
        play_up_to(len(self))
        recount.reach(self.end)
        return Rerated(np.array(forecasts), cards)

    @cached_property
    def _comings_and_goings(self) -> list[tuple[float, bool, int, AgentRow]]:
        """At one time, agents join before the games and leave after them."""
        times = np.ascontiguousarray(self.games["ended_at"])
        steps = [(a.joined_at, False, int(times.searchsorted(a.joined_at)), a) for a in self.agents]
        for agent in self.agents:
            if (left := agent.left_at) is not None and left <= self.end:
                steps.append((left, True, int(times.searchsorted(left, "right")), agent))
        return sorted(steps)


def seats(games: Array) -> Array:
    """A player's id for each seat that it took."""
    return np.concatenate([games["challenger_id"], games["opponent_id"]])


def log_losses(points: Array, forecasts: Array) -> Array:
    held = forecasts.clip(1 - SUREST, SUREST)
    return np.asarray(-points * np.log(held) - (1 - points) * np.log(1 - held))
